"""What a screen of 500 nodes costs: unchanged, with one label changed, and laid out in full."""

import itertools
from collections.abc import Iterator

from benchmarks.report import Figure, duration
from benchmarks.timing import race
from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.style import Media
from talos.ui.css.styler import Styler
from talos.ui.layout.layouter import Layouter
from talos.ui.markup import parse_screen
from talos.ui.node import Node

_SIZE = 1280, 720
_ROW = '<div class="row"><p class="name">Item {0}</p><small>Kept for later</small><p>{0}</p><button>Use</button></div>'
_MARKUP = '<screen><main id="list">' + "".join(_ROW.format(n) for n in range(100)) + "</main></screen>"
_STYLE = "main {width: 80%; height: 90%; overflow: auto} .name {flex: 1}"


def measure() -> Iterator[Figure]:
    yield from _layout()


def _figure(work: str, seconds: float, target: float | None) -> Figure:
    if target is None:
        return Figure(f"500 nodes: {work}", duration(seconds))
    return Figure(f"500 nodes: {work}", duration(seconds), target=duration(target), met=seconds < target)


def _layout() -> Iterator[Figure]:
    styler, layouter, media = Styler([parse_stylesheet(_STYLE, "list.css")]), Layouter(), Media(*_SIZE)
    root, other, counter = _styled(styler), _styled(styler), itertools.count()
    rows = root.children[0]
    width = _SIZE[0]

    def settle() -> None:
        styler.restyle(root, media)
        layouter.lay_out(root, (width, _SIZE[1]))

    def relabel() -> None:
        rows.children[5].children[2].text = str(next(counter))
        settle()

    def scroll() -> None:
        rows.scroll = 0.0, next(counter) % 1000
        settle()

    def resize() -> None:
        nonlocal width
        width = _SIZE[0] + next(counter) % 100 + 1
        settle()

    works = {
        "style and layout with one label changed": (relabel, 1e-3),
        "scroll them all": (scroll, None),
        "a full layout, at a new size": (resize, 20e-3),
        "a full layout, from nothing": (lambda: Layouter().lay_out(other, _SIZE), 20e-3),
        "parse and style": (lambda: _styled(styler), None),
    }
    settle()
    for name, seconds in race({name: work for name, (work, _) in works.items()}).items():
        yield _figure(name, seconds, works[name][1])


def _styled(styler: Styler) -> Node:
    root = parse_screen(_MARKUP, "list").root
    styler.restyle(root, Media(*_SIZE))
    return root

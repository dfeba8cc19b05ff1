"""What a screen of 500 nodes costs: unchanged, with one label changed, and laid out in full."""

import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import talos
from benchmarks.report import Figure, duration
from benchmarks.timing import race
from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.style import Media
from talos.ui.css.styler import Styler
from talos.ui.layout.layouter import Layouter
from talos.ui.markup import parse_screen
from talos.ui.node import Node

_SIZE = 1280, 720
_ROW = '<div class="row"><p class="name">Item {0}</p><small>Kept</small><p id="n{0}">{0}</p><button>Use</button></div>'
_MARKUP = '<screen><main id="list">' + "".join(_ROW.format(n) for n in range(100)) + "</main></screen>"
_STYLE = "main {width: 80%; height: 90%; overflow: auto} .name {flex: 1}"


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, _game(Path(folder)) as game:
        yield from _playing(game)
    yield from _layout()


def _figure(work: str, seconds: float, target: float | None) -> Figure:
    if target is None:
        return Figure(f"500 nodes: {work}", duration(seconds))
    return Figure(f"500 nodes: {work}", duration(seconds), target=duration(target), met=seconds < target)


def _game(folder: Path) -> talos.Game:
    meta = {"ui": {"screens": {"list": "list.html"}, "styles": ["list.css"]}, "render": {"size": _SIZE}}
    files = {
        "talos.toml": 'name = "list"\nscene = "main.scene.json"\n',
        "main.scene.json": json.dumps({"format": 1, "meta": meta, "entities": []}),
        "list.html": _MARKUP,
        "list.css": _STYLE,
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return talos.load(folder, strict=True)


def _playing(game: talos.Game) -> Iterator[Figure]:
    counter = itertools.count()
    without, calls_without = race({"tick": game.step}, 0.5)["tick"], game.photos.frame().perf.draw_calls
    game.ui.push("list")
    game.step(2)
    yield _figure(
        "what an unchanged screen adds to a tick", max(0.0, race({"tick": game.step}, 0.5)["tick"] - without), 1e-4
    )
    game.photos.frame()
    calls = game.photos.frame().perf.draw_calls - calls_without
    yield Figure("500 nodes: draw calls while unchanged", str(calls), target="a few", met=calls <= 4)
    relabel = race({"set": lambda: game.ui.set("n5", "text", str(next(counter)))}, 0.5)["set"]
    yield _figure("change one label with `ui.set`", relabel, 1e-3)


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

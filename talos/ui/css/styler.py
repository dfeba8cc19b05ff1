"""Keeps the styles of a screen's nodes up to date, redoing only those that a change can reach."""

from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from talos.ui.css.cascade import ABOVE_ROOT, Computed, compute
from talos.ui.css.declarations import MOST_PROBLEMS, Declaration, read_inline
from talos.ui.css.properties import FIELDS, PROPERTIES
from talos.ui.css.selectors import Reach
from talos.ui.css.sheet import Rule, Stylesheet, default_theme
from talos.ui.css.style import Media
from talos.ui.css.transitions import advance, retarget
from talos.ui.css.values import Context
from talos.ui.node import LAYOUT, PAINT, STYLE, Node

_MOST_REMEMBERED = 2048
_INHERITED = frozenset(FIELDS[name] for name, each in PROPERTIES.items() if each.inherits)
_geometry = attrgetter(*(FIELDS[name] for name, each in PROPERTIES.items() if each.moves))


class _Rules:
    """The rules that hold for one screen in one view, the weakest first, and the styles that they have made."""

    def __init__(self, theme: list[Stylesheet], sheets: list[Stylesheet], media: Media) -> None:
        self.media = media
        self._rules: list[Rule] = []
        for origin in (theme, sheets):
            holding = (rule for sheet in origin for rule in sheet.rules if all(each(media) for each in rule.queries))
            self._rules += sorted(holding, key=lambda rule: rule.selector.specificity)
        self._buckets: dict[str, list[int]] = {}
        self._reach: dict[tuple[str, str], int] = {("", "[style"): Reach.SELF, ("", ":children"): Reach.BELOW}
        for index, rule in enumerate(self._rules):
            self._buckets.setdefault(rule.selector.bucket, []).append(index)
            for key, reach in rule.selector.reach.items():
                self._reach[key] = max(reach, self._reach.get(key, 0))
        self.made: dict[tuple[tuple[int, ...], str, Computed], Computed] = {}

    def reach(self, node: Node) -> int:
        """Return how far the changes noted on a node can be felt, or 0."""
        return max((self._reach.get((tag, each), 0) for each in node.changed for tag in ("", node.tag)), default=0)

    def match(self, node: Node) -> tuple[int, ...]:
        # As on the web, only `::name` selects a part or bare text.
        keys = [f"::{node.part}"] if node.part else ["", node.tag, f"#{node.id}", *(f".{c}" for c in node.classes)]
        found = (index for key in keys for index in self._buckets.get(key, ()))
        return tuple(sorted(index for index in found if self._rules[index].selector.test(node)))

    def declarations(self, matched: tuple[int, ...], inline: Iterable[Declaration]) -> list[Declaration]:
        found = [*(each for index in matched for each in self._rules[index].declarations), *inline]
        return sorted(found, key=attrgetter("important"))


class Styler:
    """Styles screens by a project's sheets, over the default theme unless `theme` is false."""

    def __init__(self, sheets: Iterable[Stylesheet] = (), theme: bool = True) -> None:
        self._theme, self._own = [default_theme()] if theme else [], list(sheets)
        self.sheets = self._theme + self._own
        self.fonts = [font for sheet in self.sheets for font in sheet.fonts]
        self.themes = sorted({name for sheet in self.sheets for name in sheet.themes})
        # Grows by the values that prove wrong only at a node, once their variables are known.
        self.problems = [problem for sheet in self.sheets for problem in sheet.problems]
        self._most_problems = len(self.problems) + MOST_PROBLEMS
        self._screens: WeakKeyDictionary[Node, _Rules] = WeakKeyDictionary()

    @property
    def tokens(self) -> dict[str, str]:
        """The variables of a screen's root, under no theme."""
        root = Node("screen")
        self.restyle(root, Context().media)
        return dict(sorted((root.computed or ABOVE_ROOT).heritage.variables.items()))

    def restyle(self, root: Node, media: Media, now: float = 0.0) -> bool:
        """Bring a screen's styles up to the time `now`, in seconds, and return whether any changed."""
        rules = self._screens.get(root)
        if rules is None or rules.media != media:
            rules = self._screens[root] = _Rules(self._theme, self._own + root.sheets, media)
            stale = {root: True}
        elif (root.dirty | root.dirty_below) & STYLE:
            stale = _stale(root, rules)
        else:
            return False
        sweep = _Sweep(self, rules, stale, now)
        sweep.visit(root, ABOVE_ROOT, {}, rematch=False, recompute=False)
        return sweep.changed

    def note(self, problem: str) -> None:
        """Add a problem, unless it is known."""
        if len(self.problems) < self._most_problems and problem not in self.problems:
            self.problems.append(problem)


def _marked(node: Node) -> Iterator[Node]:
    if node.dirty & STYLE:
        yield node
    if node.dirty_below & STYLE:
        for child in node.children:
            if (child.dirty | child.dirty_below) & STYLE:
                yield from _marked(child)


def _stale(root: Node, rules: _Rules) -> dict[Node, bool]:
    """Return the nodes to match afresh, each with whether all below it are to be too."""
    stale: dict[Node, bool] = {}
    for node in _marked(root):
        if reach := rules.reach(node):
            top = root if reach == Reach.SCREEN else (node.parent or node) if reach == Reach.SIBLINGS else node
            stale[top] = stale.get(top, False) or reach > Reach.SELF
            top.mark(STYLE)
    return stale


class _Sweep:
    """One pass down a screen's tree."""

    def __init__(self, styler: Styler, rules: _Rules, stale: dict[Node, bool], now: float) -> None:
        self._styler, self._rules, self._stale, self._now = styler, rules, stale, now
        self.changed = False

    def visit(self, node: Node, parent: Computed, moving: Mapping[str, Any], rematch: bool, recompute: bool) -> None:
        """Restyle a node and what needs it below. `moving` holds the inherited fields that are in transition."""
        old = new = node.computed
        if rematch or old is None or node in self._stale:
            node.matched, recompute = self._rules.match(node), True
        if recompute or new is None:
            new = node.computed = self._computed(node, parent)
        if old is not None and old is not new and old.style != new.style:
            retarget(node, old.style, new.style, self._now)
        shown = {field: value for field, value in moving.items() if field not in new.declared}
        if node.transitions:
            shown |= advance(node, new.style, self._now)
        self._show(node, new, shown)

        handed = {field: value for field, value in shown.items() if field in _INHERITED}
        rematch = rematch or self._stale.get(node, False)
        inherited = old is None or (old is not new and old.heritage != new.heritage)
        everywhere, node.handing = rematch or inherited or bool(handed) or node.handing, bool(handed)
        below = 0
        if everywhere or old is not new or node.dirty_below & STYLE:
            for child in node.children:
                borrows = old is not new and child.computed is not None and child.computed.borrows
                if everywhere or borrows or (child.dirty | child.dirty_below) & STYLE:
                    self.visit(child, new, handed, rematch, inherited or borrows)
                    below |= child.dirty | child.dirty_below
        node.changed.clear()
        # A node in transition stays marked, so that the next restyle comes back to it.
        node.dirty = node.dirty & ~STYLE | (STYLE if node.transitions else 0)
        node.dirty_below = node.dirty_below & ~STYLE | below

    def _computed(self, node: Node, parent: Computed) -> Computed:
        rules, text = self._rules, node.attributes.get("style", "")
        key = node.matched, text, parent
        if key not in rules.made:
            if len(rules.made) >= _MOST_REMEMBERED:
                rules.made.clear()
            inline, problems = read_inline(text, node.file or node.qualified, node.line or 1) if text else ((), ())
            for problem in problems:
                self._styler.note(problem)
            rules.made[key] = compute(rules.declarations(node.matched, inline), parent, rules.media, self._styler.note)
        return rules.made[key]

    def _show(self, node: Node, computed: Computed, shown: Mapping[str, Any]) -> None:
        style = replace(computed.style, **shown) if shown else computed.style
        if style is not node.style and style != node.style:
            node.dirty |= PAINT if _geometry(style) == _geometry(node.style) else PAINT | LAYOUT
            node.style, self.changed = style, True

"""Turns laid-out screens into marks, making again only those of the nodes that changed. It needs no OpenGL."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from talos.render.glyphs import Atlas
from talos.render.ui.boxes import ImageFinder, draw_box, draw_outline
from talos.render.ui.gradients import Ramps
from talos.render.ui.marks import NO_MASK, Pen, Run, faded, mask_of, merged
from talos.render.ui.words import draw_text

if TYPE_CHECKING:
    from talos.ui.css.style import Style
    from talos.ui.layout.box import Box
    from talos.ui.node import Node

Mask = tuple[float, ...]

# A group costs two draw calls, and each level of them a texture. Past these limits each mark fades by itself.
_MOST_GROUPS, _DEEPEST_GROUP = 8, 3


class _Drawn(NamedTuple):
    """A node's marks, and all that they were made from."""

    box: Box
    style: Style
    given: tuple[float, Mask, str | None]  # the opacity that no group applies for it, what cuts it, and its image
    inner_mask: Mask
    runs: list[Run]


class Drawing:
    """The marks of some screens. They point into `atlas` and `ramps`."""

    def __init__(self, find: ImageFinder) -> None:
        self.atlas, self.ramps, self._find = Atlas(), Ramps(), find
        self._drawn: dict[Node, _Drawn] = {}

    def tidy(self) -> bool:
        """Empty the atlas or the ramps if they are crowded. If so, return True: earlier marks are now meaningless."""
        if emptied := self.atlas.tidy() | self.ramps.tidy():
            self._drawn = {}
        return emptied

    def runs(self, screens: Iterable[Sequence[Node]]) -> list[Run]:
        """Return the marks of screens, bottom first, each given as its nodes from back to front."""
        before, self._drawn = self._drawn, {}
        runs: list[Run] = []
        masks: dict[int, Mask] = {}  # by the id of a box that clips
        fades = _Fades()
        for order in screens:
            for node in order:
                if (box := node.box) is None:
                    continue
                groups, opacity = fades[node]
                given = opacity, masks.get(id(box.clipper), NO_MASK), node.attributes.get("src")
                drawn = before.get(node)
                if drawn is None or drawn.box is not box or drawn.style is not node.style or drawn.given != given:
                    drawn = self._draw(box, node.style, given)
                self._drawn[node] = drawn
                if box.inner_clip is not None:
                    masks[id(box)] = drawn.inner_mask
                if groups is not fades.open and drawn.runs:
                    fades.enter(groups, runs)
                runs += drawn.runs
        fades.enter((), runs)
        return merged(runs)

    def _draw(self, box: Box, style: Style, given: tuple[float, Mask, str | None]) -> _Drawn:
        opacity, mask, source = given
        inner_mask = mask if box.inner_clip is None else mask_of(box, style) or mask
        if style.visibility != "visible" or opacity <= 0 or _out_of_sight(box, style):
            return _Drawn(box, style, given, inner_mask, [])
        pen = Pen(box, opacity, mask)
        draw_box(pen, box, style, source, self.ramps, self._find)
        if box.text is not None:
            pen.cut(box.inner_clip or box.clip, inner_mask)
            draw_text(pen, box.text, box.text_origin, style, self.atlas)
            pen.cut(box.clip, mask)
        draw_outline(pen, box, style)
        return _Drawn(box, style, given, inner_mask, pen.runs())


class _Fades(dict["Node | None", tuple[tuple["Node", ...], float]]):
    """For each node, the translucent nodes whose groups it is in, outermost first, and the opacity left over."""

    def __init__(self) -> None:
        self[None] = (), 1.0
        self._made = 0
        self.open: tuple[Node, ...] = ()
        self._starts: list[int] = []  # the first run of each

    def __missing__(self, node: Node) -> tuple[tuple[Node, ...], float]:
        groups, opacity = fade = self[node.parent]
        if (own := node.style.opacity) < 1:
            if own * opacity > 0 and self._made < _MOST_GROUPS and len(groups) < _DEEPEST_GROUP and _layered(node):
                self._made += 1
                fade = (*groups, node), opacity
            else:
                fade = groups, opacity * own
        self[node] = fade
        return fade

    def enter(self, groups: tuple[Node, ...], runs: list[Run]) -> None:
        """Make ready for runs that are in `groups`, folding up those of each group that ends here."""
        while self.open != groups[: len(self.open)]:
            start = self._starts.pop()
            runs[start:] = faded(runs[start:], self.open[-1].style.opacity)
            self.open = self.open[:-1]
        self._starts += [len(runs)] * (len(groups) - len(self.open))
        self.open = groups


def _layered(node: Node) -> bool:
    """Say whether a node in sight may paint one thing over another."""
    box, style = node.box, node.style
    if box is None or box.shown.empty:
        return False
    paints = style.background_color.a, style.background_image, style.border_image_source, style.text_shadow
    return bool(node.children) or sum(map(bool, (*paints, any(box.border), node.text, node.attributes.get("src")))) > 1


def _out_of_sight(box: Box, style: Style) -> bool:
    if box.clip.empty or box.transform.inverse() is None:
        return True
    # A shadow, an outline or text may show though the box does not.
    return box.shown.empty and not (style.box_shadow or style.outline_width or box.text is not None)

"""Turns laid-out screens into marks, making again only those of the nodes that changed. It needs no OpenGL."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from talos.render.glyphs import Atlas
from talos.render.ui.boxes import ImageFinder, draw_box, draw_outline
from talos.render.ui.gradients import Ramps
from talos.render.ui.marks import NO_MASK, Pen, Run, mask_of, merged
from talos.render.ui.words import draw_text

if TYPE_CHECKING:
    from talos.ui.css.style import Style
    from talos.ui.layout.box import Box
    from talos.ui.node import Node

Mask = tuple[float, ...]


class _Drawn(NamedTuple):
    """A node's marks, and all that they were made from."""

    box: Box
    style: Style
    given: tuple[float, Mask, str | None]  # its opacity with its ancestors', what cuts it, and its image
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
        opacities: dict[Node | None, float] = {None: 1.0}
        for order in screens:
            for node in order:
                if (box := node.box) is None:
                    continue
                mask = masks.get(id(box.clipper), NO_MASK)
                given = _opacity(node, opacities), mask, node.attributes.get("src")
                drawn = before.get(node)
                if drawn is None or drawn.box is not box or drawn.style is not node.style or drawn.given != given:
                    drawn = self._draw(box, node.style, given)
                self._drawn[node] = drawn
                if box.inner_clip is not None:
                    masks[id(box)] = drawn.inner_mask
                runs += drawn.runs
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


def _opacity(node: Node | None, known: dict[Node | None, float]) -> float:
    if node is not None and node not in known:
        known[node] = node.style.opacity * _opacity(node.parent, known)
    return known[node]


def _out_of_sight(box: Box, style: Style) -> bool:
    if box.clip.empty or box.transform.inverse() is None:
        return True
    # A shadow, an outline or text may show though the box does not.
    return box.shown.empty and not (style.box_shadow or style.outline_width or box.text is not None)

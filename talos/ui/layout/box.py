"""Where a node is: what layout leaves for hit tests, widgets and drawing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from talos.ui.layout.geometry import IDENTITY, Affine, Edges, Rect

if TYPE_CHECKING:
    from talos.ui.layout.text import TextBlock


class Box(Struct, frozen=True):
    """A node's rectangles.

    Layout space is the screen in logical pixels, after scrolling and before any transform. `transform` takes it to
    logical space, where the pointer is, and `scale` takes that to a picture's pixels. A node keeps the same
    object for as long as none of this changes.
    """

    layout: Rect  # the border box
    logical: Rect  # upright bounds of the transformed border box
    clip: Rect  # what the viewport and the clipping ancestors leave, in logical space
    border: Edges = Edges()
    padding: Edges = Edges()
    transform: Affine = IDENTITY  # the node's own and its ancestors'
    clipper: Box | None = None  # the nearest ancestor that clips
    scale: float = 1.0
    scroll: tuple[float, float] = (0.0, 0.0)  # the node's, kept within `scroll_range`
    scroll_range: tuple[float, float] = (0.0, 0.0)  # how far its content can be scrolled
    inner_clip: Rect | None = None  # if it clips: what is left to its text and children, in logical space
    text: TextBlock | None = None
    text_origin: tuple[float, float] = (0.0, 0.0)  # the text's top left corner, in layout space

    @property
    def device(self) -> Rect:
        return self.logical.scaled(self.scale)

    @property
    def padding_box(self) -> Rect:
        """In layout space."""
        return self.layout.inset(self.border)

    @property
    def content(self) -> Rect:
        """In layout space, and not moved by the node's own scrolling."""
        return self.padding_box.inset(self.padding)

    @property
    def shown(self) -> Rect:
        """The part of `logical` that is not clipped away."""
        return self.logical.intersection(self.clip)

    def to_layout(self, x: float, y: float) -> tuple[float, float] | None:
        """Undo the transforms on a logical point. Return None if they flatten the node."""
        inverse = self.transform.inverse()
        return None if inverse is None else inverse.apply(x, y)

    def contains(self, x: float, y: float) -> bool:
        """Say whether a logical point is on the node, as it is turned and clipped."""
        if not self.clip.contains(x, y) or not self._covers(self.layout, x, y):
            return False
        clipper = self.clipper
        while clipper is not None:
            # `clip` is upright, so it is too generous below a clipper that is turned.
            if (clipper.transform.b or clipper.transform.c) and not clipper._covers(clipper.padding_box, x, y):
                return False
            clipper = clipper.clipper
        return True

    def _covers(self, rect: Rect, x: float, y: float) -> bool:
        point = self.to_layout(x, y)
        return point is not None and rect.contains(*point)

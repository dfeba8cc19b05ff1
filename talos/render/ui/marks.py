"""Marks, the rows of floats that shaders/ui.glsl draws, and the pen that makes a node's. It needs no OpenGL."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.ui.layout.geometry import IDENTITY, Affine, Edges, Rect

if TYPE_CHECKING:
    from talos.assets.images import Image
    from talos.ui.css.style import Color, Style
    from talos.ui.layout.box import Box

Four = tuple[float, float, float, float]
Marks = NDArray[np.float32]

# What a mark's `option` and `detail` hold depends on its kind.
FLAT = 0  # the sides of a border as bits, or 0 for all; the blurs of the shape and of the hole
GLYPH = 1  # nothing; its rectangle in the atlas
IMAGE = 2  # the mipmap level, or -1 for square pixels; its rectangle in the image
LINEAR = 3  # the ramp's row; the start, and the direction over the length
RADIAL = 4  # the ramp's row; the centre, and one over each radius
ATTRIBUTES = dict.fromkeys(
    (
        *("quad", "matrix", "place"),  # `place` is the transform's offset, the kind and the option
        *("shape", "shape_rx", "shape_ry", "hole", "hole_rx", "hole_ry", "color", "detail"),
        *("clip", "mask_matrix", "mask_place", "mask_radii"),
    ),
    4,
)
WIDTH = 4 * len(ATTRIBUTES)
QUAD, COLOR, DETAIL, CLIP = slice(0, 4), slice(36, 40), slice(40, 44), slice(44, 48)
NO_MARKS: Marks = np.zeros((0, WIDTH), np.float32)
NO_MASK = (0.0,) * 12
_ZEROS: Four = (0.0, 0.0, 0.0, 0.0)


class Rounded(NamedTuple):
    """A rectangle and the radii of its corners, clockwise from the top left."""

    rect: Rect
    rx: tuple[float, ...] = _ZEROS
    ry: tuple[float, ...] = _ZEROS

    @classmethod
    def styled(cls, rect: Rect, style: Style, scale: float) -> Rounded:
        """Return a border box, given in device pixels, with a style's corners."""
        radii = (
            *(style.border_top_left_radius, style.border_top_right_radius),
            *(style.border_bottom_right_radius, style.border_bottom_left_radius),
        )
        rx, ry = (tuple(each.of(side / scale) * scale for each in radii) for side in rect[2:])
        return cls(rect, rx, ry).fitted()

    def fitted(self) -> Rounded:
        """Shrink all the corners alike until no two overlap."""
        rect, x, y = self
        wide, high = max(x[0] + x[1], x[2] + x[3]), max(y[0] + y[3], y[1] + y[2])
        share = min(rect.width / wide if wide > 0 else 1.0, rect.height / high if high > 0 else 1.0)
        return self if share >= 1 else Rounded(rect, tuple(r * share for r in x), tuple(r * share for r in y))

    def inset(self, edges: Edges) -> Rounded:
        """Move each side in, or out if negative. A square corner stays square."""
        top, right, bottom, left = edges
        rx = (max(0.0, r - by) if r else 0.0 for r, by in zip(self.rx, (left, right, right, left), strict=True))
        ry = (max(0.0, r - by) if r else 0.0 for r, by in zip(self.ry, (top, top, bottom, bottom), strict=True))
        return Rounded(self.rect.inset(edges), tuple(rx), tuple(ry)).fitted()

    def grown(self, by: float, dx: float = 0.0, dy: float = 0.0) -> Rounded:
        (x, y, width, height), rx, ry = self.inset(Edges(-by, -by, -by, -by))
        return Rounded(Rect(x + dx, y + dy, width, height), rx, ry)


_NO_SHAPE = Rounded(Rect())


class Run(NamedTuple):
    """Marks that follow one another, and the one image that they may show."""

    marks: Marks
    image: Image | Group | None = None


@dataclass(frozen=True, eq=False)
class Group:
    """Runs that are painted apart and then shown as one image, so that none shows through another as they fade."""

    runs: list[Run]
    area: tuple[int, ...]  # left, top, right, bottom


def faded(runs: list[Run], opacity: float) -> list[Run]:
    """Return what shows some runs as a group."""
    runs = merged(runs)
    if (area := extent([run.marks for run in runs])) is None:
        return []
    left, top, right, bottom = area
    rect = left, top, right - left, bottom - top
    row = *rect, *IDENTITY, IMAGE, -1, *rect, *_ZEROS * 5, *(opacity,) * 4, *rect, *rect, *NO_MASK
    return [Run(np.array([row], np.float32), Group(runs, area))]


def snapped(rect: Rect) -> Rect:
    """Move each edge to the nearest whole pixel. What has any width or height keeps a pixel of it."""
    x, y = math.floor(rect.x + 0.5), math.floor(rect.y + 0.5)
    width, height = math.floor(rect.right + 0.5) - x, math.floor(rect.bottom + 0.5) - y
    return Rect(x, y, width or float(rect.width > 0), height or float(rect.height > 0))


def mask_of(box: Box, style: Style) -> tuple[float, ...] | None:
    """Return how a box that clips cuts what is in it, or None if an upright rectangle says it all."""
    scale = box.scale
    pen = Pen(box, 1.0, NO_MASK)
    rect, rx, ry = Rounded.styled(pen.place(box.layout), style, scale).inset(pen.border)
    inverse = pen.matrix.inverse()
    if inverse is None or not (any(rx) or inverse.b or inverse.c):
        return None
    x, y = rect.centre
    return *inverse[:4], inverse.e - x, inverse.f - y, rect.width / 2, rect.height / 2, *map(min, rx, ry)


def bounds(marks: Marks) -> NDArray[np.int32]:
    """Return the left, top, right and bottom of the pixels that each mark can touch."""
    half, a, b = marks[:, 2:4] / 2, marks[:, 4:6], marks[:, 6:8]
    middle = marks[:, :2] + half
    centre = a * middle[:, :1] + b * middle[:, 1:] + marks[:, 8:10]
    reach = np.abs(a) * half[:, :1] + np.abs(b) * half[:, 1:] + 2
    low = marks[:, CLIP][:, :2]
    high = low + marks[:, CLIP][:, 2:]
    corners = [np.fmin(np.fmax(corner, low), high) for corner in (centre - reach, centre + reach)]
    return np.hstack(corners).astype(np.int32)


def extent(marks: list[Marks]) -> tuple[int, ...] | None:
    """Return the left, top, right and bottom of all that some marks can touch, or None if that is nothing."""
    boxes = bounds(np.concatenate([NO_MARKS, *marks]))
    boxes = boxes[(boxes[:, :2] < boxes[:, 2:]).all(axis=1)]
    return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()) if len(boxes) else None


def floods(mark: Marks, area: tuple[int, ...]) -> bool:
    """Say whether a mark is one flat colour over all of an area, given as its left, top, right and bottom."""
    quad, clip = mark[QUAD].tolist(), mark[CLIP].tolist()
    plain = *quad, *IDENTITY, FLAT, 0, *quad, *_ZEROS * 5, *mark[COLOR], *_ZEROS, *clip, *NO_MASK
    x, y, width, height = Rect(*quad).intersection(Rect(*clip))
    covers = x <= area[0] and y <= area[1] and x + width >= area[2] and y + height >= area[3]
    return covers and np.array_equal(mark, plain)


class Pen:
    """Makes one node's marks, in its own space: layout space in device pixels, which `matrix` takes to the picture."""

    def __init__(self, box: Box, opacity: float, mask: tuple[float, ...]) -> None:
        self.scale = scale = box.scale
        a, b, c, d, e, f = box.transform
        # A mere shift is added to every position instead, so that edges and glyphs still land on whole pixels.
        shifted = (a, b, c, d) == IDENTITY[:4]
        self.matrix = IDENTITY if shifted else Affine(a, b, c, d, e * scale, f * scale)
        self._shift = (e, f) if shifted else (0.0, 0.0)
        self.zoom = max(math.hypot(a, b), math.hypot(c, d))
        self.border = Edges(*map(self.stroke, box.border))
        self._opacity = opacity
        self._runs: list[Run] = []
        self.cut(box.clip, mask)

    def cut(self, clip: Rect, mask: tuple[float, ...]) -> None:
        """Keep the marks that follow within a rectangle of logical space, and a mask."""
        self.clip = Rect() if clip.empty else snapped(clip.scaled(self.scale))
        self._cut = (*self.clip, *mask)

    def point(self, x: float, y: float) -> tuple[float, float]:
        return (x + self._shift[0]) * self.scale, (y + self._shift[1]) * self.scale

    def place(self, rect: Rect) -> Rect:
        """Return a rectangle of layout space in whole pixels."""
        return snapped(Rect(*self.point(rect.x, rect.y), rect.width * self.scale, rect.height * self.scale))

    def stroke(self, width: float) -> float:
        """Return a line's width in whole pixels, so that all four sides of a box match."""
        return max(1, math.floor(width * self.scale + 0.01)) if width > 0 else 0

    def fill(
        self,
        shape: Rounded,
        color: Color,
        *,
        hole: Rounded = _NO_SHAPE,
        kind: int = FLAT,
        option: float = 0,
        detail: Four = _ZEROS,
        quad: Rect | None = None,
        image: Image | None = None,
    ) -> None:
        if color.a > 0 and not shape.rect.empty:
            row = self._row(quad or shape.rect, kind, option, shape, hole, color, detail)
            self._runs.append(Run(np.array([row], np.float32), image))

    def glyphs(self, boxes: Marks, color: Color) -> None:
        """Add glyphs, each given as its rectangle in the pen's space and then in the atlas."""
        if color.a > 0 and len(boxes):
            marks = np.empty((len(boxes), WIDTH), np.float32)
            marks[:] = self._row(Rect(), GLYPH, 0, _NO_SHAPE, _NO_SHAPE, color, _ZEROS)
            marks[:, QUAD], marks[:, DETAIL] = boxes[:, :4], boxes[:, 4:]
            self._runs.append(Run(marks))

    def runs(self) -> list[Run]:
        return merged(self._runs)

    def _row(
        self, quad: Rect, kind: int, option: float, shape: Rounded, hole: Rounded, color: Color, detail: Four
    ) -> tuple[float, ...]:
        alpha = color.a * self._opacity
        paint = color.r * alpha, color.g * alpha, color.b * alpha, alpha
        shapes = *shape.rect, *shape.rx, *shape.ry, *hole.rect, *hole.rx, *hole.ry
        return *quad, *self.matrix, kind, option, *shapes, *paint, *detail, *self._cut


def merged(runs: list[Run]) -> list[Run]:
    """Join runs into as few as keep the order. Only a change of image ends one."""
    groups: list[list[Marks]] = [[]]
    images: list[Image | Group | None] = [None]
    for marks, image in runs:
        if image is not None and image is not images[-1]:
            if images[-1] is not None:
                groups.append([])
                images.append(None)
            images[-1] = image
        groups[-1].append(marks)
    return [Run(np.concatenate(group), image) for group, image in zip(groups, images, strict=True) if group]

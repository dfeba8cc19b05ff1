"""Rectangles and plane transforms, in pixels. Y runs down."""

from typing import NamedTuple


class Rect(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def contains(self, x: float, y: float) -> bool:
        """The right and bottom edges are outside, so that two neighbours never share a point."""
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def intersection(self, other: "Rect") -> "Rect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Rect(x, y, max(0.0, min(self.right, other.right) - x), max(0.0, min(self.bottom, other.bottom) - y))

    def inset(self, edges: "Edges") -> "Rect":
        top, right, bottom, left = edges
        width, height = max(0.0, self.width - left - right), max(0.0, self.height - top - bottom)
        return Rect(self.x + left, self.y + top, width, height)

    def scaled(self, scale: float) -> "Rect":
        return Rect(self.x * scale, self.y * scale, self.width * scale, self.height * scale)


class Edges(NamedTuple):
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0
    left: float = 0.0


class Affine(NamedTuple):
    """As CSS's matrix(): (x, y) goes to (a x + c y + e, b x + d y + f)."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    def __matmul__(self, first: "Affine") -> "Affine":
        a, b, c, d, _, _ = self
        p, q, r, s, x, y = first
        return Affine(a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, *self.apply(x, y))

    def apply(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self
        return a * x + c * y + e, b * x + d * y + f

    def inverse(self) -> "Affine | None":
        """Return None if the transform flattens the plane, as scale(0) does."""
        a, b, c, d, e, f = self
        area = a * d - b * c
        if abs(area) < 1e-12:
            return None
        return Affine(d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area)

    def bounds(self, rect: Rect) -> Rect:
        """Return the smallest upright rectangle that holds the transformed one."""
        a, b, c, d, _, _ = self
        x, y = self.apply(*rect.centre)
        width, height = abs(a) * rect.width + abs(c) * rect.height, abs(b) * rect.width + abs(d) * rect.height
        return Rect(x - width / 2, y - height / 2, width, height)


IDENTITY = Affine()

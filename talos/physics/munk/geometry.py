"""Sweeps and overlaps of rounded convex figures in the plane. pymunk can cast nothing but rays and circles.

Two figures touch when the position of one is within their summed radii of the Minkowski difference of their cores,
so every question here is about a point and one rounded polygon.
"""

import math
from functools import lru_cache
from typing import NamedTuple

Point = tuple[float, float]
Core = tuple[Point, ...]

_LEVEL = 1e-6  # corners that are this near to being the farthest along a normal make one flat side
_GLANCING = 1e-6


class Figure(NamedTuple):
    """All that is within `radius` of a core: a point, a line, or the corners of a convex polygon."""

    core: Core
    radius: float = 0.0

    def placed(self, x: float, y: float, angle: float) -> "Figure":
        """Return it turned about the origin, and then moved."""
        if not (x or y or angle):
            return self
        cos, sin = math.cos(angle), math.sin(angle)
        return Figure(tuple((x + u * cos - v * sin, y + u * sin + v * cos) for u, v in self.core), self.radius)

    def bounds(self) -> tuple[float, float, float, float]:
        """Return its left, bottom, right and top."""
        xs, ys = zip(*self.core, strict=True)
        return min(xs) - self.radius, min(ys) - self.radius, max(xs) + self.radius, max(ys) + self.radius

    def thickness(self) -> float:
        """Return the narrowest gap that it could pass through."""
        widths = (max((x - u) * nx + (y - v) * ny for u, v in self.core) for x, y, nx, ny, _ in _sides(self.core))
        return 2 * self.radius + min(widths, default=0.0)


class Meeting(NamedTuple):
    """How far a sweep got, or how deep an overlap is, and the obstacle's outward normal there."""

    distance: float
    normal: Point


Side = tuple[float, float, float, float, float]  # its start, its outward normal and its length


def _sides(corners: Core) -> tuple[Side, ...]:
    sides = []
    for (x, y), (u, v) in zip(corners, corners[1:] + corners[:1], strict=True):
        if length := math.hypot(u - x, v - y):
            sides.append((x, y, (v - y) / length, (x - u) / length, length))
    return tuple(sides)


def hull(points: list[Point]) -> Core:
    """Return the corners of the points' convex hull, anticlockwise: one or two if that is all that there are."""
    ordered = sorted(set(points))
    corners: list[Point] = []
    for half in (ordered, ordered[::-1]):  # Andrew's monotone chain
        chain: list[Point] = []
        for x, y in half:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append((x, y))
        corners += chain[:-1]
    return tuple(corners or ordered)


@lru_cache(maxsize=128)  # a character meets the same few walls, several times in each tick
def _difference(obstacle: Core, mover: Core) -> tuple[Core, tuple[Side, ...]]:
    corners = hull([(x - u, y - v) for x, y in obstacle for u, v in mover])
    return corners, _sides(corners)


def _clearance(corners: Core, sides: tuple[Side, ...], px: float, py: float) -> Meeting:
    """Return the distance from a hull to a point, negative inside it, and the direction in which that grows."""
    height, normal = -math.inf, (0.0, 1.0)
    for x, y, nx, ny, length in sides:
        above = (px - x) * nx + (py - y) * ny
        if above >= 0 and 0 <= (py - y) * nx - (px - x) * ny <= length:
            return Meeting(above, (nx, ny))
        if above > height:
            height, normal = above, (nx, ny)
    if height < 0 and len(sides) > 2:
        return Meeting(height, normal)
    distance, x, y = min((math.hypot(px - x, py - y), x, y) for x, y in corners)
    return Meeting(distance, ((px - x) / distance, (py - y) / distance) if distance else normal)


def depth(mover: Figure, at: Point, obstacle: Figure) -> Meeting | None:
    """Return how far `mover`, with its origin `at`, must go along the normal to leave `obstacle`."""
    clear, normal = _clearance(*_difference(obstacle.core, mover.core), *at)
    inside = mover.radius + obstacle.radius - clear
    return Meeting(inside, normal) if inside > 0 else None


def cast(mover: Figure, at: Point, way: Point, reach: float, obstacle: Figure, gap: float = 0.0) -> Meeting | None:
    """Return where `mover` comes within `gap` of `obstacle`. If it is so near already, only going nearer is a hit."""
    corners, sides = _difference(obstacle.core, mover.core)
    (px, py), (dx, dy), radius = at, way, mover.radius + obstacle.radius + gap
    clear, normal = _clearance(corners, sides, px, py)
    if normal[0] * dx + normal[1] * dy > -_GLANCING or clear - radius > reach:
        return None
    if clear <= radius:
        return Meeting(0.0, normal)
    for x, y, nx, ny, length in sides:
        closing, above = -(dx * nx + dy * ny), (px - x) * nx + (py - y) * ny - radius
        if closing > 0 and above >= 0:
            travel = above / closing
            if -1e-9 <= (py + dy * travel - y) * nx - (px + dx * travel - x) * ny <= length + 1e-9:
                return Meeting(travel, (nx, ny)) if travel <= reach else None
    found = None
    for x, y in corners:
        along, aside = (x - px) * dx + (y - py) * dy, (x - px) * dy - (y - py) * dx
        if abs(aside) < radius and 0 <= (travel := along - math.sqrt(radius**2 - aside**2)) <= reach:
            reach, found = travel, Meeting(travel, ((px + dx * travel - x) / radius, (py + dy * travel - y) / radius))
    return found


def witness(mover: Figure, at: Point, obstacle: Figure, normal: Point) -> Point:
    """Return the point on `obstacle` that `mover` touches; between two flat sides, the middle of what they share."""
    nx, ny = normal
    front, left, right = _front(obstacle.core, nx, ny)
    _, last, first = _front(mover.core, -nx, -ny)
    shift = at[1] * nx - at[0] * ny
    along = min(max((max(left, shift - first) + min(right, shift - last)) / 2, left), right)
    out = front + obstacle.radius
    return nx * out - ny * along, ny * out + nx * along


def _front(core: Core, nx: float, ny: float) -> tuple[float, float, float]:
    """Return how far a core reaches along a normal, and from where to where across it."""
    front = max(x * nx + y * ny for x, y in core)
    across = [y * nx - x * ny for x, y in core if x * nx + y * ny > front - _LEVEL]
    return front, min(across), max(across)

"""The kernels for questions that need no search: a straight walk, a slide along walls, and a point by chance."""

from collections.abc import Container
from typing import Any

from talos.ecs import kernel
from talos.ecs.chance import draw
from talos.nav.search import HOP_POLY
from talos.nav.surface import END_HOP, FIRST_HOP, HIGH, LOW, SIZE, clamp, height, ray, slide

_SURFACE = "const f8[:, :, ::1], const i8[:, ::1], const f8[:, :, ::1]"
_TRIES = 1000


@kernel(f"i8({_SURFACE}, i8, f8, f8, b1, f8[::1])")
def walk(shapes: Any, polys: Any, detail: Any, poly: int, to_x: float, to_z: float, sliding: bool, at: Any) -> int:
    """Move the point `at[:3]` of a polygon. If a wall stops a straight walk, return 1 with its run in `at[3:]`."""
    x, z, edge = at[0], at[2], -1
    if sliding:
        poly, x, z = slide(shapes, polys, poly, x, z, to_x, to_z)
    else:
        share, poly, edge = ray(shapes, polys, poly, x, z, to_x, to_z)
        x, z = clamp(shapes, polys, poly, x + share * (to_x - x), z + share * (to_z - z))
    at[0], at[1], at[2] = x, height(polys, detail, poly, x, z), z
    if edge < 0:
        return 0
    at[3], at[4] = shapes[poly, edge + 1, 0] - shapes[poly, edge, 0], shapes[poly, edge + 1, 2] - shapes[poly, edge, 2]
    return 1


def _overlap(shapes: Any, poly: int, axis: int, middle: float, radius: float) -> tuple[float, float]:
    """Return where a polygon's box and a circle's start to overlap along an axis, and for how far."""
    low = max(shapes[poly, LOW, axis], middle - radius)
    return low, min(shapes[poly, HIGH, axis], middle + radius) - low


@kernel(f"void({_SURFACE}, const f8[:, ::1], i8, f8, i8, i8[::1], f8[::1], f8[::1])")
def scatter(
    shapes: Any, polys: Any, detail: Any, hops: Any, poly: int, radius: float, seed: int, met: Any, room: Any, at: Any
) -> None:
    """Move the point `at` of a polygon to any that it leads to within `radius`, each square metre being as likely.

    `met` and `room` have an item for each polygon, and `room` starts as zeros.
    """
    x, z, total, done, count = at[0], at[2], 0.0, 0, 1
    met[0], room[poly] = poly, 1.0
    while done < count:
        poly = met[done]
        done += 1
        total += _overlap(shapes, poly, 0, x, radius)[1] * _overlap(shapes, poly, 2, z, radius)[1]
        room[poly] = 1.0 + total
        size, first = polys[poly, SIZE], polys[poly, FIRST_HOP]
        for way in range(size + polys[poly, END_HOP] - first):
            onward = polys[poly, way] if way < size else int(hops[first + way - size, HOP_POLY])
            if onward >= 0 and room[onward] == 0.0:
                px, pz = clamp(shapes, polys, onward, x, z)
                if (px - x) * (px - x) + (pz - z) * (pz - z) < radius * radius:
                    met[count], room[onward] = onward, 1.0
                    count += 1
    # A point is drawn from the boxes, and drawn again unless it is in both the polygon and the circle.
    for attempt in range(_TRIES):
        share, pick = 1.0 + total * draw(seed, attempt, 0, 0), 0
        while pick < count - 1 and room[met[pick]] < share:
            pick += 1
        poly = met[pick]
        left, width = _overlap(shapes, poly, 0, x, radius)
        top, depth = _overlap(shapes, poly, 2, z, radius)
        px, pz = left + width * draw(seed, attempt, 0, 1), top + depth * draw(seed, attempt, 0, 2)
        in_x, in_z = clamp(shapes, polys, poly, px, pz)
        if in_x == px and in_z == pz and (px - x) * (px - x) + (pz - z) * (pz - z) <= radius * radius:
            at[0], at[1], at[2] = px, height(polys, detail, poly, px, pz), pz
            return


def prepare(mentions: Container[str]) -> None:
    """Make ready the kernels behind those of `game.nav`'s methods that some code names."""
    if "wall_between" in mentions or "slide" in mentions:
        walk.prepare()
    if "random_point" in mentions:
        scatter.prepare()

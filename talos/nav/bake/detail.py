"""Heights that follow the ground: each polygon's triangles are halved until they lie close to the floors under them."""

import math

import numpy as np

from talos.ecs import kernel
from talos.nav.bake.floors import Floors
from talos.nav.bake.level import Floats, Ints

_FINEST = 3.0  # cells: a triangle with no longer edge is left as it is
_STRIDE = 2.0  # cells between the points at which a triangle is tried
_DEEPEST = 128  # triangles waiting to be tried; each halving adds one, and a few dozen take any edge down to a cell


def follow_ground(
    floors: Floors, regions: Ints, vertices: Floats, polygons: Ints, owners: Ints, error: float, reach: float
) -> tuple[Floats, Ints]:
    """Return the triangles, in the grid's units, and where each polygon's start. `owners` are the polygons' regions.

    Where a polygon has strayed off its region, the nearest floor within `reach` up or down stands in.
    """
    rows, corners = np.nonzero(polygons[:, 2:] >= 0)
    fans = vertices[np.stack([polygons[rows, 0], polygons[rows, corners + 1], polygons[rows, corners + 2]], axis=1)]
    ends, room = np.zeros(len(fans) + 1, np.int32), len(fans) + len(regions) // 4
    ground = floors.grid.width, floors.starts, regions, floors.heights
    while True:
        found = np.empty((room + _DEEPEST, 9))
        if subdivide(fans.reshape(-1, 9), owners[rows], *ground, error, reach, found, ends):
            starts = ends[np.searchsorted(rows, np.arange(len(polygons) + 1))]
            return found[: ends[-1]].reshape(-1, 3, 3), starts
        room *= 4


def _ground(
    column: int, region: int, guess: float, reach: float, starts: Ints, regions: Ints, heights: Floats
) -> float:
    best = guess
    for floor in range(starts[column], starts[column + 1]):
        if regions[floor] == region:
            return float(heights[floor])
        if abs(heights[floor] - guess) < reach:
            best, reach = heights[floor], abs(heights[floor] - guess)
    return best


@kernel(
    "b1(const f8[:, ::1], const i4[::1], i8, const i4[::1], const i4[::1], const f8[::1], f8, f8, f8[:, ::1], i4[::1])"
)
def subdivide(
    fans: Floats,
    owners: Ints,
    width: int,
    starts: Ints,
    regions: Ints,
    heights: Floats,
    error: float,
    reach: float,
    found: Floats,
    ends: Ints,
) -> bool:
    """Halve triangles across their longest edges. Return False if `found`, which ends in a stack, is too short."""
    count, floor = 0, found.shape[0] - _DEEPEST
    for fan in range(fans.shape[0]):
        top, region = floor, owners[fan]
        for k in range(9):
            found[top, k] = fans[fan, k]
        while top >= floor:
            a, longest = 0, 0.0
            for k in range(0, 9, 3):
                dx, dz = found[top, (k + 3) % 9] - found[top, k], found[top, (k + 5) % 9] - found[top, k + 2]
                if dx * dx + dz * dz > longest:
                    a, longest = k, dx * dx + dz * dz
            b, c = (a + 3) % 9, (a + 6) % 9
            x, y, z = found[top, c], found[top, c + 1], found[top, c + 2]
            ax, ay, az = found[top, a] - x, found[top, a + 1] - y, found[top, a + 2] - z
            bx, by, bz = found[top, b] - x, found[top, b + 1] - y, found[top, b + 2] - z
            steps = int(math.sqrt(longest) / _STRIDE) + 1 if longest > _FINEST * _FINEST else 0
            close, i = True, 0
            while close and i < steps:
                for j in range(steps - i):
                    u, v = (i + 1 / 3) / steps, (j + 1 / 3) / steps
                    column, guess = int(z + u * az + v * bz) * width + int(x + u * ax + v * bx), y + u * ay + v * by
                    close &= abs(_ground(column, region, guess, reach, starts, regions, heights) - guess) <= error
                i += 1
            if close and count == floor:
                return False
            copy = count if close else top + 1
            for k in range(9):
                found[copy, k] = found[top, k]
            if close:
                count, top = count + 1, top - 1
                continue
            x, z = x + (ax + bx) / 2, z + (az + bz) / 2
            y = _ground(int(z) * width + int(x), region, y + (ay + by) / 2, reach, starts, regions, heights)
            found[top, a], found[top, a + 1], found[top, a + 2] = x, y, z
            top += 1
            found[top, b], found[top, b + 1], found[top, b + 2] = x, y, z
        ends[fan + 1] = count
    return True

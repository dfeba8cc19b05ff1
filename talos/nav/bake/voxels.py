"""Voxelising: triangles become spans of solid matter, in a list for each column."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from talos.ecs import kernel
from talos.errors import TalosError
from talos.nav.bake.level import Floats, Grid, Ints, NoSurfaceError
from talos.scene.navigation import NavSettings

MOST_SPANS = 20_000_000
FAR = 1e9
# A span's GROUND is the height of the highest face in it that is level enough, or -FAR, and its RISE is how far such
# a face climbs from the middle of a cell to a corner.
BOTTOM, TOP, GROUND, RISE = range(4)
ABOVE, SOLID = range(2)
_GRAZE = 2e-3  # a face that enters a cell by less than this share of it stays out


@dataclass(frozen=True, eq=False)
class Spans:
    """Row 0 is no span, and ends each list."""

    lowest: Ints  # (columns,)
    extents: NDArray[np.float32]  # (spans, 4)
    chain: Ints  # (spans, 2): the span ABOVE, and the SOLID that last added to this one


def voxelise(corners: Floats, solids: Ints, grid: Grid, settings: NavSettings) -> Spans:
    """Return the spans of triangles whose corners are given as (triangles, 3, 3)."""
    local = (corners - grid.origin) / grid.scale
    slopes = _slopes(local, grid.cell, settings.agent_slope)
    columns = grid.width * grid.depth
    room = min(2 * columns, MOST_SPANS)
    while True:
        lowest, latest = np.zeros((2, columns), np.int32)
        extents, chain = np.empty((room, 4), np.float32), np.zeros((room, 2), np.int32)
        row = np.full((grid.width, 2), (FAR, -FAR))
        used = rasterise(
            local, slopes, solids, settings.cell_height, np.empty((6, 2)), row, lowest, latest, extents, chain
        )
        if used:
            return Spans(lowest, extents[:used], chain[:used])
        if room == MOST_SPANS:
            raise TalosError(
                f'meta.nav: the level has too many floors for a "cellSize" of {grid.cell:g}: the most is '
                f'{MOST_SPANS:,} cells on all floors together; raise "cellSize"'
            )
        room = min(4 * room, MOST_SPANS)


def _slopes(local: Floats, cell: float, steepest: float) -> Floats:
    """Return each triangle's climb over a cell along x and z, or FAR if it is too steep. Moves upright ones a hair."""
    x, y, z = np.cross(local[:, 1] - local[:, 0], local[:, 2] - local[:, 0]).T
    lean = np.hypot(x, z)
    level = (y > 0) & (lean <= y * cell * math.tan(math.radians(steepest + 0.01)))
    if not level.any():
        raise NoSurfaceError(
            f'no face looks up within "agentSlope" ({steepest:g} degrees); raise it, or check that the faces of a '
            "model run counter-clockwise seen from outside"
        )
    # A wall's face that lies on a line of the grid belongs to the cell behind it.
    upright = np.flatnonzero(np.abs(y) < 1e-4 * lean)
    local[upright, :, 0] -= (2 * _GRAZE * x[upright] / lean[upright])[:, None]
    local[upright, :, 2] -= (2 * _GRAZE * z[upright] / lean[upright])[:, None]
    slopes = np.full((len(local), 2), FAR)
    slopes[level, 0], slopes[level, 1] = -x[level] / y[level], -z[level] / y[level]
    return slopes


def _cells(low: float, high: float) -> tuple[int, int]:
    first = int(low + _GRAZE)
    return first, max(first, int(high - _GRAZE)) + 1


def _within(start: float, end: float, cell: int) -> tuple[float, float]:
    """Return the shares of the way from `start` to `end` at which it enters and leaves a cell; reversed if never."""
    if abs(end - start) < 1e-9:
        return 0.0, 1.0 if cell - _GRAZE <= start <= cell + 1 else -1.0
    near, far = (cell - start) / (end - start), (cell + 1 - start) / (end - start)
    return max(min(near, far), 0.0), min(max(near, far), 1.0)


def _slice(corners: Floats, face: int, z: int, outline: Floats, row: Floats) -> tuple[int, int]:
    """Widen `row` to the heights that a triangle has in each cell of row `z`, and return the range of those cells."""
    count = 0
    for b in range(3):
        a = (b + 2) % 3
        enter, leave = _within(corners[face, a, 2], corners[face, b, 2], z)
        if enter <= leave:
            for axis in range(2):
                start = corners[face, a, axis]
                run = corners[face, b, axis] - start
                outline[count, axis], outline[count + 1, axis] = start + run * enter, start + run * leave
            count += 2
    left, right = FAR, 0.0
    for b in range(count):
        a = b - 1 if b else count - 1
        start, end, height = outline[a, 0], outline[b, 0], outline[a, 1]
        left, right, run = min(left, end), max(right, end), outline[b, 1] - height
        first, last = _cells(min(start, end), max(start, end))
        for x in range(first, last):
            enter, leave = _within(start, end, x)
            if enter <= leave:
                row[x, 0] = min(row[x, 0], height + min(run * enter, run * leave))
                row[x, 1] = max(row[x, 1], height + max(run * enter, run * leave))
    return _cells(left, right) if count else (1, 1)


@kernel(
    "i8(const f8[:, :, ::1], const f8[:, ::1], const i4[::1], f8, f8[:, ::1], f8[:, ::1], i4[::1], i4[::1],"
    " f4[:, ::1], i4[:, ::1])"
)
def rasterise(
    corners: Floats,
    slopes: Floats,
    solids: Ints,
    gap: float,
    outline: Floats,
    row: Floats,
    lowest: Ints,
    latest: Ints,
    extents: NDArray[np.float32],
    chain: Ints,
) -> int:
    """Add every triangle, joining spans less than `gap` apart. Return the rows used, or 0 if there are too few."""
    used = 1
    for face in range(corners.shape[0]):
        z0, z1, z2 = corners[face, 0, 2], corners[face, 1, 2], corners[face, 2, 2]
        near, far = _cells(min(z0, z1, z2), max(z0, z1, z2))
        along_x, along_z, solid = slopes[face, 0], slopes[face, 1], solids[face]
        base = corners[face, 0, 1] + (0.5 - corners[face, 0, 0]) * along_x + (0.5 - z0) * along_z
        for z in range(near, far):
            first, last = _slice(corners, face, z, outline, row)
            for x in range(first - 1, last + 1):  # an edge that grazes the next cell leaves heights there to clear
                bottom, top = row[x, 0], row[x, 1]
                row[x, 0], row[x, 1] = FAR, -FAR
                if x < first or x == last or bottom > top:
                    continue
                column, ground, rise = z * row.shape[0] + x, -FAR, 0.0
                if along_x < FAR:
                    ground = min(max(base + x * along_x + z * along_z, bottom), top)
                    rise = (abs(along_x) + abs(along_z)) / 2
                span = latest[column]
                if span and solid >= 0 and chain[span, SOLID] == solid:  # what is between two of its faces is in it
                    bottom, top = min(bottom, extents[span, BOTTOM]), max(top, extents[span, TOP])
                below, own, span = 0, 0, lowest[column]
                while span and extents[span, BOTTOM] < top + gap:
                    if extents[span, TOP] + gap <= bottom:
                        below = span
                    else:
                        bottom, top = min(bottom, extents[span, BOTTOM]), max(top, extents[span, TOP])
                        ground, rise, own = max(ground, extents[span, GROUND]), max(rise, extents[span, RISE]), span
                    span = chain[span, ABOVE]
                if not own:
                    if used == chain.shape[0]:
                        return 0
                    own, used = used, used + 1
                extents[own, BOTTOM], extents[own, TOP] = bottom, top
                extents[own, GROUND], extents[own, RISE] = ground, rise
                chain[own, ABOVE], chain[own, SOLID], latest[column] = span, solid, own
                if below:
                    chain[below, ABOVE] = own
                else:
                    lowest[column] = own
    return used

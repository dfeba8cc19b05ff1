"""Compacting: the cells that can be stood on, as a graph that the later stages walk."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from talos.nav.bake.filters import standing_room
from talos.nav.bake.level import Flags, Floats, Grid, Ints
from talos.nav.bake.voxels import GROUND, RISE, TOP, Spans
from talos.nav.mesh import BLOCKED
from talos.nav.mesh import GROUND as OPEN
from talos.scene.navigation import NavSettings


@dataclass(frozen=True, eq=False)
class Floors:
    """A row for each cell of each storey, in the order of their columns. Row 0 is nowhere, and leads only to itself."""

    grid: Grid
    columns: Ints
    starts: Ints  # (columns + 1,): column `c` has the rows from `starts[c]` up to `starts[c + 1]`
    heights: Floats  # of the middle of the cell, above the grid's origin
    links: Ints  # (floors, 4): the floor that is a step away to -x, +z, +x and -z
    areas: NDArray[np.uint8]

    def remove(self, doomed: Flags) -> None:
        """Block these floors and cut their links. They keep their rows, since their heights are still of use."""
        rows = np.flatnonzero(doomed)
        self.areas[rows] = BLOCKED
        self.links[self.links[rows], (2, 3, 0, 1)] = 0
        self.links[rows] = 0


def compact(spans: Spans, grid: Grid, settings: NavSettings) -> Floors:
    """Return the floors that pass the filters."""
    found, columns, steps = standing_room(spans, grid.width, settings)
    rows = np.zeros(len(spans.chain), np.int32)
    rows[found] = np.arange(len(found))
    extents = spans.extents.take(found, axis=0)
    extents[0] = 0
    heights = np.maximum(extents[:, GROUND], extents[:, TOP] - extents[:, RISE]).astype(np.float64)
    starts = np.zeros(len(spans.lowest) + 1, np.int32)
    np.cumsum(np.bincount(columns, minlength=len(spans.lowest)), out=starts[1:])
    areas = np.full(len(found), OPEN, np.uint8)
    areas[0] = BLOCKED
    return Floors(grid, columns, starts, heights, rows.take(steps), areas)

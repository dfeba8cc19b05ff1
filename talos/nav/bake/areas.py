"""Areas: the floors that a volume covers."""

import numpy as np
from numpy.typing import NDArray

from talos.nav.bake.floors import Floors
from talos.nav.bake.level import Volume


def covered(floors: Floors, volume: Volume, below: float, above: float, margin: float) -> NDArray[np.intp]:
    """Return the floors that have some of the box from `below` under them to `above` over them.

    The box is grown by `margin` cells, and is at least one wide, so that it cannot fall between their middles.
    """
    grid, axes, centre = floors.grid, volume.matrix[:3, :3], volume.matrix[:3, 3] - floors.grid.origin
    if not np.isfinite(volume.matrix).all():
        return np.empty(0, np.intp)
    reach = np.abs(axes).sum(axis=1) / 2 + grid.cell
    near, far = np.clip((centre[2] + np.array([-reach[2], reach[2]])) / grid.cell, 0, grid.depth - 1).astype(int)
    rows = np.arange(max(floors.starts[near * grid.width], 1), floors.starts[(far + 1) * grid.width])
    rows = rows[np.abs((floors.columns[rows] % grid.width + 0.5) * grid.cell - centre[0]) <= reach[0]]
    z, x = np.divmod(floors.columns[rows], grid.width)
    offsets = np.stack([(x + 0.5) * grid.cell, floors.heights[rows], (z + 0.5) * grid.cell], axis=1) - centre
    # Each pair of opposite faces cuts down the stretch of the upright line through the floor that is in the box.
    low, high = np.full(len(rows), -below), np.full(len(rows), above)
    for axis in range(3):
        normal = np.cross(axes[:, axis - 2], axes[:, axis - 1])
        if not normal.any():  # the box is flat, and these faces are only its edges
            normal = axes[:, axis].copy()
        if not normal.any():
            return np.empty(0, np.intp)
        normal /= np.linalg.norm(normal) * (-1 if normal[1] < 0 else 1)
        cell = grid.cell * (abs(normal[0]) + abs(normal[2]))  # as wide as a cell is in this direction
        half = max(abs(normal @ axes[:, axis]) / 2 + (margin - 1e-4) * cell, 0.5001 * cell)
        depth, upward = (offsets * normal).sum(axis=1), max(normal[1], 1e-12)
        low, high = np.maximum(low, (-half - depth) / upward), np.minimum(high, (half - depth) / upward)
    return np.compress(low <= high, rows)

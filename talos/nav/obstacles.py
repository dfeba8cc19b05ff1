"""Obstacles: whether upright boxes touch any of a level's triangles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.ecs import kernel
from talos.nav.poses import Floats

_BLOCK = 32  # triangles that are passed over together
_PAIRS_AT_ONCE = 1 << 14
_AXES = np.eye(3)


class Obstacles:
    """Triangles in blocks of near neighbours, so that a box is held against few of them."""

    def __init__(self, triangles: NDArray[Any]) -> None:
        _pair.prepare()  # now, though it may be a later bake that first has a box
        middles = triangles.mean(axis=1)
        strips = np.argsort(np.argsort(middles[:, 0], kind="stable")) // int(np.sqrt(len(triangles) * _BLOCK) + 1)
        self._triangles: Floats = triangles[np.lexsort((middles[:, 2], strips))].astype(np.float64)
        # The least x, y and z, and then the greatest with their signs turned, so that a union is a minimum.
        self._bounds = np.hstack([self._triangles.min(axis=1), -self._triangles.max(axis=1)])
        self._blocks = np.minimum.reduceat(self._bounds, np.arange(0, len(triangles), _BLOCK))

    def touch(self, centres: Floats, aheads: Floats, halves: Floats) -> NDArray[np.bool_]:
        """Return whether each box touches any. It faces a unit (x, z), and has half sizes ahead, up and aside."""
        axes = np.zeros((len(centres), 3, 3))
        axes[:, 0, ::2], axes[:, 1, 1], axes[:, 2, ::2] = aheads, 1.0, aheads[:, ::-1] * (-1, 1)
        reach = (abs(axes) * halves[:, :, None]).sum(axis=1)
        limits = np.hstack([centres + reach, reach - centres])
        pairs, hit = np.empty((_PAIRS_AT_ONCE + len(self._bounds), 2), np.int64), np.zeros(len(centres), np.bool_)
        done = np.zeros(1, np.int64)
        while done[0] < len(centres):
            boxes, triangles = pairs[: _pair(self._bounds, self._blocks, limits, done, pairs)].T
            offsets = self._triangles[triangles] - centres[boxes, None]
            corners = (offsets[:, :, None] * axes[boxes, None]).sum(axis=3) / halves[boxes, None]
            hit[boxes[_in_cube(corners)]] = True
        return hit


def _in_cube(corners: Floats) -> NDArray[np.bool_]:
    """Return whether each triangle touches the cube from -1 to 1: it does if no plane lies between them."""
    edges = corners - np.roll(corners, 1, axis=1)
    slanted = np.cross(edges[:, :, None], _AXES).reshape(-1, 9, 3)
    own = np.cross(edges[:, :1], edges[:, 1:2])
    normals = np.concatenate([np.broadcast_to(_AXES, corners.shape), own, slanted], axis=1)
    depths, reach = (normals[:, :, None] * corners[:, None]).sum(axis=3), abs(normals).sum(axis=2)
    return np.asarray(((depths.min(axis=2) <= reach) & (depths.max(axis=2) >= -reach)).all(axis=1))


def _overlap(bounds: Any, at: int, limits: Any, box: int) -> bool:
    for side in range(6):  # noqa: SIM110
        if bounds[at, side] > limits[box, side]:
            return False
    return True


@kernel("i8(const f8[:, ::1], const f8[:, ::1], const f8[:, ::1], i8[::1], i8[:, ::1])")
def _pair(bounds: Any, blocks: Any, limits: Any, done: Any, pairs: Any) -> int:
    """List the boxes from `done[0]` on with the triangles whose bounds they touch, while there is room. Count them."""
    count = 0
    while done[0] < len(limits) and count + len(bounds) <= len(pairs):
        box = done[0]
        for block in range(len(blocks)):
            if _overlap(blocks, block, limits, box):
                for at in range(block * _BLOCK, min((block + 1) * _BLOCK, len(bounds))):
                    if _overlap(bounds, at, limits, box):
                        pairs[count, 0], pairs[count, 1] = box, at
                        count += 1
        done[0] = box + 1
    return count

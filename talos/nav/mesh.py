"""The navigation mesh: convex polygons that an agent's feet may be on, as flat arrays that kernels can read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CORNERS = 6  # the most that a polygon has
BLOCKED, GROUND = 0, 63  # area ids; 1 to 59 are for `navarea`s, and 60 to 62 for links


@dataclass(frozen=True, eq=False)
class NavMesh:
    """Y is up. Corners run counter-clockwise seen from above, so `cross(b - a, c - a)` points up.

    Edge `k` runs from corner `k` to the next. Polygons that share an edge share both of its vertices. A corner may lie
    in line with those on either side of it.
    """

    vertices: NDArray[np.float64]  # (vertices, 3)
    polygons: NDArray[np.int32]  # (polygons, CORNERS): rows of `vertices`, and then -1
    sizes: NDArray[np.int32]  # (polygons,): how many corners each has
    neighbours: NDArray[np.int32]  # (polygons, CORNERS): the polygon across each edge, or -1
    areas: NDArray[np.uint8]  # (polygons,)
    detail: NDArray[np.float64]  # (triangles, 3, 3): triangles that tile each polygon and follow the ground's height
    detail_starts: NDArray[np.int32]  # (polygons + 1,): polygon `p` has `detail[starts[p] : starts[p + 1]]`


def find_neighbours(polygons: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return the polygon across each edge: the one that has the same two vertices the other way round."""
    owner, corner = np.nonzero(polygons >= 0)
    start = polygons[owner, corner].astype(np.int64)
    end = polygons[owner, (corner + 1) % np.bincount(owner)[owner]].astype(np.int64)
    keys, wanted = start << 32 | end, end << 32 | start
    order = np.argsort(keys, kind="stable")
    twin = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    # Where floors fold over one another an edge can have several twins, and only a pair that agrees is joined.
    joined = (keys[twin] == wanted) & (twin[twin] == np.arange(len(twin))) & (owner[twin] != owner)
    neighbours = np.full(polygons.shape, -1, np.int32)
    neighbours[owner[joined], corner[joined]] = owner[twin[joined]]
    return neighbours

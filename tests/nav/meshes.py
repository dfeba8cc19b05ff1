"""Navigation meshes from polygons that are listed by hand."""

import numpy as np

from talos.nav.mesh import CORNERS, GROUND, NavMesh, find_neighbours


def rectangle(x0, z0, x1, z1, y=0.0):
    return [(x0, y, z0), (x0, y, z1), (x1, y, z1), (x1, y, z0)]


def mesh_of(*outlines, areas=None):
    """Each outline is a convex list of (x, y, z), either way round. Those that share a whole edge are neighbours."""
    rows, fans = {}, []
    polygons = np.full((len(outlines), CORNERS), -1, np.int32)
    for polygon, outline in zip(polygons, outlines, strict=True):
        points = np.array(outline, float)
        if np.cross(points, np.roll(points, -1, 0)).sum(0)[1] < 0:
            points = points[::-1]
        polygon[: len(points)] = [rows.setdefault(tuple(point), len(rows)) for point in points]
        fans += [points[[0, k, k + 1]] for k in range(1, len(points) - 1)]
    sizes = (polygons >= 0).sum(1).astype(np.int32)
    return NavMesh(
        np.array(list(rows)),
        polygons,
        sizes,
        find_neighbours(polygons),
        np.array(areas or [GROUND] * len(outlines), np.uint8),
        np.array(fans),
        np.r_[0, np.cumsum(sizes - 2)].astype(np.int32),
    )

"""What a mesh is in a 2D world: its section by its own XY plane."""

import numpy as np
from numpy.typing import NDArray

from talos.physics.backend import Convex, Heightfield, Trimesh

Points = NDArray[np.float32]


def outline(shape: Convex) -> Points:
    """Return the corners of a hull as it is seen along Z, anticlockwise, a row of x and y for each."""
    points = np.unique(shape.vertices()[:, :2], axis=0).tolist()
    corners: list[list[float]] = []
    for side in (points, points[::-1]):  # Andrew's monotone chain
        chain: list[list[float]] = []
        for x, y in side:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append([x, y])
        corners += chain[:-1]
    return np.array(corners, np.float32).reshape(-1, 2)


def segments(shape: Trimesh | Heightfield) -> Points:
    """Return the lines in which a surface crosses the middle of its own depth, as an array of (n, 2 ends, x and y).

    A mesh that lies flat in XY gives its border.
    """
    if isinstance(shape, Heightfield):
        rows = shape.heights()
        middle = (rows[(len(rows) - 1) // 2] + rows[len(rows) // 2]) / 2
        across = np.linspace(-0.5, 0.5, shape.columns) * shape.scale[0] + shape.centre[0]
        profile = np.column_stack([across, middle * shape.scale[1]]).astype(np.float32)
        return np.stack([profile[:-1], profile[1:]], axis=1)
    vertices, triangles = shape.vertices(), shape.triangles()
    edges = triangles[:, [[0, 1], [1, 2], [2, 0]]]
    near, far = vertices[:, 2].min(), vertices[:, 2].max()
    if far - near < 1e-5:
        sides, uses = np.unique(np.sort(edges.reshape(-1, 2)), axis=0, return_counts=True)
        return np.ascontiguousarray(vertices[sides[uses == 1], :2])
    depth = vertices[:, 2] - (near + far) / 2
    # A corner on the plane counts as in front of it, so every triangle has two edges that cross, or none.
    crossing = edges[(depth[edges[..., 0]] >= 0) != (depth[edges[..., 1]] >= 0)]
    start, end = np.sort(crossing).T  # so that two triangles agree to the bit on the edge that they share
    share = (depth[start] / (depth[start] - depth[end]))[:, None]
    lines = (vertices[start, :2] + (vertices[end, :2] - vertices[start, :2]) * share).reshape(-1, 2, 2)
    return np.asarray(lines[np.abs(lines[:, 0] - lines[:, 1]).max(axis=1) > 1e-6], np.float32)

"""The solver's shapes as line segments: whole in 3D, and as the sections that collide in 2D."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.camera.lens import Floats
from talos.physics import sections
from talos.physics.backend import Box, Capsule, Convex, Cylinder, Heightfield, Shape, Sphere, Trimesh
from talos.render import wires


def outline(shape: Shape, planar: bool, sides: int = wires.SIDES) -> Floats:
    """Return a shape's edges about its own origin. Its rings have so many `sides`."""
    return _section(shape, sides) if planar else _solid(shape, sides)


def _solid(shape: Shape, sides: int) -> Floats:
    match shape:
        case Box():
            return wires.box(np.multiply(shape.half_extents, 2))
        case Sphere():
            return wires.sphere(shape.radius, sides)
        case Capsule():
            return wires.capsule(shape.radius, 2 * (shape.half_segment + shape.radius), sides)
        case Cylinder():
            return wires.cylinder(shape.radius, 2 * shape.half_height, sides)
        case Convex():
            return _hull(shape)
        case Trimesh():
            return _edges(shape.vertices().astype(np.float64), shape.triangles().astype(np.int64))
        case Heightfield():
            heights, (across, up, along) = shape.heights(), shape.scale
            x = np.linspace(-0.5, 0.5, heights.shape[1]) * across + shape.centre[0]
            z = np.linspace(-0.5, 0.5, heights.shape[0]) * along + shape.centre[1]
            grid = np.stack(np.broadcast_arrays(x, heights * up, z[:, None]), axis=-1)
            return np.concatenate([wires.path(line) for line in (*grid, *grid.swapaxes(0, 1))])


def _section(shape: Shape, sides: int) -> Floats:
    if isinstance(shape, Convex):
        corners = sections.outline(shape)
        flat = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    elif isinstance(shape, Trimesh | Heightfield):
        flat = sections.segments(shape)
    elif isinstance(shape, Box | Cylinder):
        x, y = shape.half_extents[:2] if isinstance(shape, Box) else (shape.radius, shape.half_height)
        return wires.path([(x, y, 0), (-x, y, 0), (-x, -y, 0), (x, -y, 0), (x, y, 0)])
    else:
        whole = _solid(shape, sides)
        return whole[(np.abs(whole[..., 2]) < 1e-9).all(axis=1)]
    return np.pad(flat.astype(np.float64), ((0, 0), (0, 0), (0, 1)))


def _edges(points: Floats, triangles: NDArray[np.int64]) -> Floats:
    pairs = np.sort(triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2))
    keys = np.unique(pairs[:, 0] * len(points) + pairs[:, 1])
    return points.take(np.column_stack(np.divmod(keys, len(points))), axis=0)


@lru_cache(maxsize=64)
def _hull(shape: Convex) -> Floats:
    """Return the edges of the hull that the solver makes."""
    import rapier3d

    hull: Any = rapier3d.SharedShape.convex_hull(shape.vertices()).as_convex_polyhedron()
    points, triangles = hull.to_trimesh()
    return _edges(np.asarray(points, np.float64), np.asarray(triangles, np.int64))

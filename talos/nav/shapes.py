"""The solver's shapes as triangles: their outsides in 3D, and in 2D what they take up of the floor."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.nav.poses import Floats
from talos.physics import sections
from talos.physics.backend import Box, Capsule, Convex, Cylinder, Heightfield, Shape, Sphere, Trimesh

Surface = tuple[Floats, NDArray[np.int64]]  # points, and three of them for each triangle, anticlockwise from outside
WALL_HEIGHT = 1.0  # of whatever stands on a 2D floor
_SIDES, _BANDS = 24, 6  # round a round shape, and from its equator to a pole
_ANGLES = np.arange(_SIDES) * (2 * np.pi / _SIDES)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(12)
_SQUARE = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])


@lru_cache(maxsize=256)
def solid_surface(shape: Shape) -> Surface:
    """Return the outside of a shape, about its own origin."""
    match shape:
        case Box(half_extents=(x, y, z)):
            return _turned(_SQUARE * (x, z), [(1.0, -y), (1.0, y)])
        case Cylinder():
            return _turned(_RING * shape.radius, [(1.0, -shape.half_height), (1.0, shape.half_height)])
        case Sphere() | Capsule():
            half = shape.half_segment if isinstance(shape, Capsule) else 0.0
            dome = [(across, half + up * shape.radius) for across, up in _RING[: _BANDS + 1]]
            return _turned(_RING * shape.radius, [*((across, -up) for across, up in reversed(dome)), *dome])
        case Convex():
            import rapier3d

            hull: Any = rapier3d.SharedShape.convex_hull(shape.vertices()).as_convex_polyhedron()
            points, triangles = hull.to_trimesh()
            return np.asarray(points, np.float64), np.asarray(triangles, np.int64)
        case Trimesh():
            mirrored = np.prod(shape.scale) < 0
            return shape.vertices().astype(np.float64), shape.triangles().astype(np.int64)[:, :: -1 if mirrored else 1]
        case Heightfield():
            return _terrain(shape)


@lru_cache(maxsize=256)
def flat_surface(shape: Shape) -> Surface:
    """Return a 2D shape in its own XY plane, with Z up from the floor: a lid over a solid, or a fence along a line."""
    match shape:
        case Trimesh() | Heightfield():
            ends = sections.segments(shape).astype(np.float64)
            rails = [np.insert(ends, 2, height, axis=2) for height in (0.0, WALL_HEIGHT)]
            firsts = 4 * np.arange(len(ends))[:, None, None]
            return np.concatenate(rails, axis=1).reshape(-1, 3), (firsts + np.array([(0, 1, 2), (1, 3, 2)])).reshape(
                -1, 3
            )
        case Box():
            outline = _SQUARE * shape.half_extents[:2]
        case Cylinder():
            outline = _SQUARE * (shape.radius, shape.half_height)
        case Sphere():
            outline = _RING * shape.radius
        case Capsule():
            outline = _RING * shape.radius + np.sign(_RING) * (0, shape.half_segment)
            outline = np.concatenate([outline, _SQUARE * (shape.radius, shape.half_segment)])
            outline = outline[np.argsort(np.arctan2(outline[:, 1], outline[:, 0]), kind="stable")]
        case Convex():
            outline = sections.outline(shape).astype(np.float64)
    return np.insert(outline, 2, WALL_HEIGHT, axis=1), _fan(len(outline))


def _fan(corners: int) -> NDArray[np.int64]:
    second = np.arange(1, corners - 1)
    return np.column_stack([np.zeros_like(second), second, second + 1])


def _turned(ring: Floats, profile: list[tuple[float, float]]) -> Surface:
    """Return a closed shape of rings in XZ, each with a scale and a height, from the lowest up."""
    count = len(ring)
    points = np.concatenate([np.insert(ring * scale, 1, height, axis=1) for scale, height in profile])
    here = np.arange(count * (len(profile) - 1))
    beside = here - here % count + (here + 1) % count
    sides = np.column_stack([here, here + count, beside, beside, here + count, beside + count]).reshape(-1, 3)
    return points, np.concatenate([_fan(count), sides, _fan(count)[:, ::-1] + len(here)])


def _terrain(shape: Heightfield) -> Surface:
    heights, (across, up, along) = shape.heights().astype(np.float64), shape.scale
    rows, columns = heights.shape
    x = np.linspace(-0.5, 0.5, columns) * across + shape.centre[0]
    z = np.linspace(-0.5, 0.5, rows) * along + shape.centre[1]
    points = np.stack(np.broadcast_arrays(x, heights * up, z[:, None]), axis=-1).reshape(-1, 3)
    firsts = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (firsts + np.array([(0, columns, 1), (1, columns, columns + 1)])).reshape(-1, 3)
    return points, triangles[:, :: -1 if across * along < 0 else 1]

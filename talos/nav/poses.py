"""Many entities' poses in the world as arrays, and the mesh's own axes in a scene that is seen from above."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.core.hierarchy import WorldTransform
from talos.core.transform import Transform
from talos.ecs import World

Floats = NDArray[np.float64]
Handles = NDArray[np.int64]


def placed(world: World, handles: Handles, field: str) -> Floats:
    """Return a field of each entity's `Transform` as it is in the world. The hierarchy must be up to date."""
    values = world.read(handles, Transform, field).astype(np.float64)
    if (children := world.has(handles, WorldTransform)).any():
        values[children] = world.read(handles[children], WorldTransform, field)
    return values


def rotated(rotations: Floats, points: Floats) -> Floats:
    """Return points turned by unit quaternions. There is no matrix product, which rounds by the processor."""
    axis, w = rotations[..., :3], rotations[..., 3:]
    twice = 2 * np.cross(axis, points)
    return points + w * twice + np.cross(axis, twice)


def product(first: Floats, second: Floats) -> Floats:
    """Return the quaternions that turn by `second` and then by `first`."""
    (a, v), (b, w) = np.split(first, [3], axis=-1), np.split(second, [3], axis=-1)
    return np.concatenate([v * b + w * a + np.cross(a, b), v * w - (a * b).sum(axis=-1, keepdims=True)], axis=-1)


def laid_flat(points: ArrayLike) -> Floats:
    """Return points of a 2D world on the mesh, whose floor is at a height of 0 and whose -Z is the world's +Y."""
    given = np.asarray(points, np.float64)
    flat = np.zeros(given.shape)
    flat[..., 0], flat[..., 2] = given[..., 0], 0.0 - given[..., 1]
    return flat


def stood_up(points: ArrayLike) -> Floats:
    """Undo `laid_flat`."""
    given = np.asarray(points, np.float64)
    upright = np.zeros(given.shape)
    upright[..., 0], upright[..., 1] = given[..., 0], 0.0 - given[..., 2]
    return upright

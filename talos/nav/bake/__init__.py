"""Baking a navigation mesh from triangles, by the method of Recast. `stages` has the steps in order."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from talos.nav.bake import cache
from talos.nav.bake.level import NoSurfaceError, Volume, grid_over
from talos.nav.bake.stages import KERNELS, build
from talos.nav.mesh import NavMesh
from talos.scene.navigation import NavSettings

__all__ = ["NoSurfaceError", "Volume", "bake", "prepare"]


def bake(
    vertices: ArrayLike,
    triangles: ArrayLike,
    volumes: Sequence[Volume],
    settings: NavSettings,
    solids: ArrayLike | None = None,
    cached: bool = True,
) -> NavMesh:
    """Return the mesh over triangles that run counter-clockwise seen from outside. Equal inputs give equal meshes.

    `solids` has a number for each triangle. A run with the same one, unless it is negative, is a closed convex shape
    that is filled. Raises `NoSurfaceError` if there is nowhere to stand, and `TalosError` if the level is too large.
    """
    corners = np.asarray(vertices, np.float64).reshape(-1, 3).take(np.asarray(triangles, np.intp).reshape(-1, 3), 0)
    if not len(corners):
        raise NoSurfaceError("it has no fixed collider; give the ground a collider, and no rigidbody that moves")
    numbers = np.full(len(corners), -1, np.int32)
    if solids is not None:
        numbers[:] = solids
    grid = grid_over(corners, settings.cell_size)
    if not cached:
        return build(corners, numbers, volumes, grid, settings)
    key = cache.key_of(corners, numbers, volumes, settings)
    if (mesh := cache.fetch(key)) is None:
        mesh = build(corners, numbers, volumes, grid, settings)
        cache.store(key, mesh)
    return mesh


def prepare() -> None:
    """Compile or load the kernels now, so that a later bake does not. A bake from the cache needs none of them."""
    for stage in KERNELS:
        stage.prepare()

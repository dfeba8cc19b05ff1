"""The box that entities' meshes fill in the world. It needs no OpenGL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from talos.assets.shapes import BUILT_IN_MESHES
from talos.camera.lens import Floats, axes
from talos.ecs import value_of
from talos.physics.components import Controller
from talos.render.instances import figures_of, fitted, meshes_of
from talos.render.palette import vertices_of

if TYPE_CHECKING:
    from talos.core.app import App


def mesh_boxes(app: App, handles: Sequence[int] | None = None) -> Floats:
    """Return (n, 2, 3): the least and greatest corner of each visible mesh of these entities, or of all."""
    boxes, figures = [np.zeros((0, 2, 3))], figures_of(app)
    if figures is not None:
        figures.begin()
    for pose, mesh, extras in meshes_of(app.world):
        rows = (mesh.visible if handles is None else mesh.visible & np.isin(mesh.handles, handles)).nonzero()[0]
        if not len(rows):
            continue
        poses = (pose.position, pose.rotation, pose.scale)
        position, rotation, scale = fitted(poses, mesh, extras[Controller]) if Controller in extras else poses
        symbols, which = np.unique(mesh.asset[rows], return_inverse=True)
        own = np.array([_own_box(app, value_of(symbol)) for symbol in symbols.tolist()])[which]
        if figures is not None and figures.among(mesh):
            figures.enclose(mesh.handles[rows], own)
        frames = axes(rotation[rows]) * scale[rows, :, None]
        centre = position[rows] + np.einsum("ni,nij->nj", own.mean(axis=1), frames)
        half = np.einsum("ni,nij->nj", (own[:, 1] - own[:, 0]) / 2, np.abs(frames))
        boxes.append(np.stack([centre - half, centre + half], axis=1))
    return np.concatenate(boxes)


def _own_box(app: App, asset: str) -> Floats:
    if asset in BUILT_IN_MESHES:
        return np.array([vertices_of(asset).min(axis=0), vertices_of(asset).max(axis=0)], np.float64)
    return np.array(app.assets.model(asset).bounds, np.float64)

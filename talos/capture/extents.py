"""How much room entities take up in a picture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from talos.camera.lens import Floats
from talos.capture.outlines import outline
from talos.core.hierarchy import world_pose
from talos.core.transform import Transform
from talos.render import wires
from talos.render.bounds import mesh_boxes

if TYPE_CHECKING:
    from talos.game import Game


def boxes(game: Game, handles: Sequence[int] | None) -> Floats:
    """Return the low and the high corner in the world of each thing that these entities, or all, draw: (n, 2, 3)."""
    found = mesh_boxes(game, handles)
    if "sprites" in game._plugins:
        from talos.sprites import extents

        found = np.concatenate([found, extents.boxes(game, handles)])
    return found[np.isfinite(found).all(axis=(1, 2))]


def extent(game: Game, family: Sequence[int], with_volumes: bool) -> tuple[Floats, Floats]:
    """Return a box around what a family draws. One that draws nothing is measured by its volumes, or is a metre."""
    points = boxes(game, family).reshape(-1, 3)
    if (with_volumes or not len(points)) and (queries := game._queries):
        members = set(family)
        volumes = [
            wires.placed(outline(shape, queries.planar), pose.position, pose.rotation).reshape(-1, 3)
            for part, shape, pose, _ in queries.placed()
            if part.entity in members
        ]
        points = np.concatenate([points, *volumes])
    if not len(points):
        place = world_pose(game.world, family[0])[0] if game.world.has(family[0], Transform) else (0, 0, 0)
        points = np.nan_to_num(np.array(place, np.float64), posinf=0, neginf=0) + np.array([[-0.5], [0.5]])
    return points.min(axis=0), points.max(axis=0)

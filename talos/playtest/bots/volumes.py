"""Upright boxes around a level's colliders, triggers and goals."""

from itertools import product
from typing import NamedTuple

import numpy as np

from talos.assets.solids import solid_of
from talos.core.hierarchy import Parent
from talos.core.transform import Transform
from talos.game.game import Game
from talos.math import Quat, Vec3
from talos.nav.poses import placed
from talos.physics.components import MODELLED, Collider, Goal, RigidBody, Trigger
from talos.physics.prisms import PRISM, prism

_CORNERS = list(product((0, 1), repeat=3))


class Box(NamedTuple):
    """Its least and its greatest corner, in the world."""

    low: Vec3
    high: Vec3

    @property
    def centre(self) -> Vec3:
        return (self.low + self.high) * 0.5

    @property
    def size(self) -> Vec3:
        return self.high - self.low


def having(game: Game, cls: type) -> list[int]:
    """Return the entities that have a component and a place, in entity order."""
    handles = game.world.query(cls, with_=[Transform]).handles()
    found: list[int] = handles[game.world._serials(handles).argsort()].tolist() if len(handles) else []
    return found


def box_of(game: Game, handle: int, cls: type[Collider | Trigger | Goal]) -> Box:
    """Return the box around an entity's volume."""
    volume: Collider | Trigger | Goal = game.world.get(handle, cls)
    game._hierarchy.propagate()
    position, rotation, scale = (
        placed(game.world, np.array([handle]), field)[0] for field in ("position", "rotation", "scale")
    )
    if volume.shape in MODELLED:
        solid = prism(volume.asset) if volume.asset.startswith(PRISM) else solid_of(game.assets, volume.asset)
        points = solid.vertices()
        ends = np.array([points.min(axis=0), points.max(axis=0)], np.float64)
    else:
        width = 2 * volume.radius
        size = (
            volume.size
            if volume.shape == "box"
            else (width, width if volume.shape == "sphere" else volume.height, width)
        )
        ends = np.outer((-0.5, 0.5), size)
    corners = np.take_along_axis(ends, np.array(_CORNERS), axis=0) * scale
    if volume.shape != "sphere":
        turn = Quat(*rotation.tolist())
        corners = corners @ np.array([turn.rotate(Vec3(*axis)) for axis in np.eye(3).tolist()])
    return Box(Vec3(*(position + corners.min(axis=0)).tolist()), Vec3(*(position + corners.max(axis=0)).tolist()))


def around(boxes: list[Box]) -> Box | None:
    """Return the box around those that are finite, if any is."""
    ends = np.array(boxes, np.float64).reshape(-1, 2, 3)
    ends = ends[np.isfinite(ends).all(axis=(1, 2))]
    return Box(Vec3(*ends[:, 0].min(axis=0).tolist()), Vec3(*ends[:, 1].max(axis=0).tolist())) if len(ends) else None


def bodies_of(game: Game) -> dict[int, list[int]]:
    """Return each rigid body that has colliders, with those in entity order."""
    world, parts = game.world, dict[int, list[int]]()
    own = world.query(Collider, with_=[Transform, RigidBody]).handles().tolist()
    riding = world.query(Collider, with_=[Transform, Parent], without=[RigidBody]).handles().tolist()
    for handle in sorted(own + riding, key=world._serial):
        if owner := body_of(game, handle):
            parts.setdefault(owner, []).append(handle)
    return parts


def body_of(game: Game, handle: int) -> int:
    """Return the entity whose rigid body this one rides on, which may be itself; or 0."""
    world = game.world
    while handle and handle in world:
        if world.has(handle, RigidBody):
            return handle
        handle = world.get(handle, Parent).handle if world.has(handle, Parent) else 0
    return 0

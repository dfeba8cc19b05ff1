"""Between a troupe and the world: what its entities' bodies tell it, and where its root motion takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.animation import tables as t
from talos.animation.components import Animator
from talos.animation.machine import MOVED
from talos.animation.troupe import Troupe
from talos.core.hierarchy import MAX_DEPTH, Parent, WorldTransform
from talos.core.transform import Transform, Velocity
from talos.ecs import World
from talos.physics.components import Controller

Handles = NDArray[np.int64]


def sense(world: World, troupe: Troupe) -> None:
    """Fill in a troupe's `senses`. A child's place in the world must be up to date."""
    handles, senses = troupe.handles, troupe.senses
    senses[:, t.TEMPO] = world.read(handles, Animator, "speed")
    scales = np.abs(_in_world(world, handles, "scale"))
    senses[:, t.SCALE] = 0.5 * (scales[:, 0] + scales[:, 2])
    if not troupe.graph.senses:
        return
    senses[:, t.POSITION : t.POSITION + 3] = np.nan_to_num(_in_world(world, handles, "position"))
    rows, movers = _carriers(world, handles, Velocity)
    senses[:, t.HAS_VELOCITY], senses[:, t.GROUNDED] = 0, 1
    if len(rows):
        senses[rows, t.HAS_VELOCITY], senses[rows, t.VELOCITY : t.VELOCITY + 3] = (
            1,
            world.read(movers, Velocity, "linear"),
        )
        walking = world.has(movers, Controller)
        if walking.any():
            rows, movers = rows[walking], movers[walking]
            senses[rows, t.GROUNDED] = world.read(movers, Controller, "grounded")
            senses[rows, t.VELOCITY : t.VELOCITY + 3] -= world.read(
                movers, Controller, "drift"
            )  # riding is not walking


def carry(world: World, troupe: Troupe, dt: float) -> None:
    """Move entities by this tick's root motion. A character is steered instead, so that walls still stop it."""
    moved = (troupe.happened & MOVED).nonzero()[0]
    if not len(moved):
        return
    handles, steps = troupe.handles[moved], np.insert(troupe.travel[moved], 1, 0.0, axis=1)
    rows, characters = _carriers(world, handles, Controller)
    if len(rows):
        own = handles[rows]
        way = _turned(_in_world(world, own, "rotation"), steps[rows] * _in_world(world, own, "scale")) / dt
        speeds = np.maximum(world.read(characters, Controller, "speed"), 1e-6)
        world.write(characters, Controller, "move", way[:, ::2] * (1, -1) / speeds[:, None])
        handles, steps = np.delete(handles, rows), np.delete(steps, rows, axis=0)
    if len(handles):
        way = _turned(world.read(handles, Transform, "rotation"), steps * world.read(handles, Transform, "scale"))
        world.write(handles, Transform, "position", world.read(handles, Transform, "position") + way)


def _in_world(world: World, handles: Handles, field: str) -> NDArray[Any]:
    values = world.read(handles, Transform, field)
    if (children := world.has(handles, WorldTransform)).any():
        values[children] = world.read(handles[children], WorldTransform, field)
    return values


def _carriers(world: World, handles: Handles, cls: type) -> tuple[NDArray[np.intp], Handles]:
    """Return the rows of the entities that have a component, or an ancestor with it, and the nearest that has."""
    nearest, found = handles.copy(), world.has(handles, cls)
    for _ in range(MAX_DEPTH):
        if found.all() or not (climbing := ~found & world.has(nearest, Parent)).any():
            break
        nearest[climbing] = world.read(nearest[climbing], Parent, "handle")
        found = world.has(nearest, cls)
    return found.nonzero()[0], nearest[found]


def _turned(rotations: NDArray[Any], vectors: NDArray[Any]) -> NDArray[Any]:
    axes = rotations[:, :3].astype(np.float64)
    twice = 2 * np.cross(axes, vectors)
    turned: NDArray[Any] = vectors + rotations[:, 3:] * twice + np.cross(axes, twice)
    return turned

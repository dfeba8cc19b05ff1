"""Between a troupe and the world: what its entities' bodies tell it, and where its root motion takes them."""

from collections.abc import Callable, Sequence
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


class Senses:
    """Fills in troupes' `senses`. Where each comes from is worked out again only when the world changes shape."""

    def __init__(self, world: World) -> None:
        self._world, self._parents = world, world.query(Parent)
        self._structure, self._mark = -1, 0
        self._nerves: dict[Troupe, _Nerves] = {}

    def fill(self, troupes: Sequence[Troupe]) -> None:
        """A child's place in the world must be up to date."""
        world = self._world
        if self._structure != world.structure or self._parents.written_since(self._mark):
            self._structure, self._mark, self._nerves = world.structure, world.mark(), {}
        self._nerves = {troupe: self._nerves.get(troupe) or _Nerves(world, troupe) for troupe in troupes}
        for troupe, nerves in self._nerves.items():
            nerves.feel(troupe.senses)


class _Nerves:
    """Reads what a troupe feels, for as long as no entity changes its parent or its kinds of component."""

    def __init__(self, world: World, troupe: Troupe) -> None:
        handles, self._moves = troupe.handles, troupe.graph.senses
        self._tempo, self._scale = world.reader(handles, Animator, "speed"), _in_world(world, handles, "scale")
        if self._moves:
            self._position = _in_world(world, handles, "position")
            self._moving, movers = _carriers(world, handles, Velocity)
            self._velocity, walking = world.reader(movers, Velocity, "linear"), world.has(movers, Controller)
            self._walking = self._moving[walking]
            self._grounded = world.reader(movers[walking], Controller, "grounded")
            self._drift = world.reader(movers[walking], Controller, "drift")

    def feel(self, senses: t.Table) -> None:
        scales, velocities = np.abs(self._scale()), senses[:, t.VELOCITY : t.VELOCITY + 3]
        senses[:, t.TEMPO], senses[:, t.SCALE] = self._tempo(), 0.5 * (scales[:, 0] + scales[:, 2])
        if not self._moves:
            return
        positions = self._position()
        senses[:, t.POSITION : t.POSITION + 3] = positions if np.isfinite(positions).all() else np.nan_to_num(positions)
        senses[:, t.HAS_VELOCITY], senses[:, t.GROUNDED] = 0, 1
        if len(self._moving):
            senses[self._moving, t.HAS_VELOCITY], velocities[self._moving] = 1, self._velocity()
        if len(self._walking):
            senses[self._walking, t.GROUNDED] = self._grounded()
            velocities[self._walking] -= self._drift()  # riding is not walking


def carry(world: World, troupe: Troupe, dt: float) -> None:
    """Move entities by this tick's root motion. A character is steered instead, so that walls still stop it."""
    moved = (troupe.happened & MOVED).nonzero()[0]
    if not len(moved):
        return
    handles, steps = troupe.handles[moved], np.insert(troupe.travel[moved], 1, 0.0, axis=1)
    rows, characters = _carriers(world, handles, Controller)
    if len(rows):
        own = handles[rows]
        way = _turned(_in_world(world, own, "rotation")(), steps[rows] * _in_world(world, own, "scale")()) / dt
        speeds = np.maximum(world.read(characters, Controller, "speed"), 1e-6)
        world.write(characters, Controller, "move", way[:, ::2] * (1, -1) / speeds[:, None])
        handles, steps = np.delete(handles, rows), np.delete(steps, rows, axis=0)
    if len(handles):
        way = _turned(world.read(handles, Transform, "rotation"), steps * world.read(handles, Transform, "scale"))
        world.write(handles, Transform, "position", world.read(handles, Transform, "position") + way)


def _in_world(world: World, handles: Handles, field: str) -> Callable[[], NDArray[Any]]:
    """Return what reads a field of some entities' poses in the world."""
    children = world.has(handles, WorldTransform)
    own, placed = world.reader(handles, Transform, field), world.reader(handles[children], WorldTransform, field)

    def mixed() -> NDArray[Any]:
        values = own()
        values[children] = placed()
        return values

    return placed if children.all() else mixed if children.any() else own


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

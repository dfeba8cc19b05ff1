"""Between a troupe and the world: what its entities' bodies tell it, and where its root motion takes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.animation import tables as t
from talos.animation.components import Animator
from talos.animation.machine import MOVED
from talos.animation.troupe import Troupe
from talos.core.hierarchy import MAX_DEPTH, Parent, WorldTransform
from talos.core.transform import Transform, Velocity
from talos.ecs import World, kernel
from talos.physics.components import Controller

Handles = NDArray[np.int64]

# A row of what is read: of the entity, and of the nearest at or above it that has a velocity.
_TEMPO, _SCALE, _POSITION, _HAS_VELOCITY, _VELOCITY, _GROUNDED, _DRIFT, _READ = 0, 1, 4, 7, 8, 11, 12, 15
_OWN = (
    (Animator, "speed", _TEMPO),
    (Transform, "scale", _SCALE),
    (Transform, "position", _POSITION),
    (WorldTransform, "scale", _SCALE),
    (WorldTransform, "position", _POSITION),
)
_MOVER = (
    (Velocity, None, _HAS_VELOCITY),
    (Velocity, "linear", _VELOCITY),
    (Controller, "grounded", _GROUNDED),
    (Controller, "drift", _DRIFT),
)
_LARGEST = float(np.finfo(np.float32).max)


class Senses:
    """Fills in troupes' `senses`. Where each comes from is worked out again only when the world changes shape."""

    def __init__(self, world: World) -> None:
        self._world, self._parents = world, world.query(Parent)
        self._structure, self._mark = -1, 0
        self._nerves: dict[Troupe, _Nerves] = {}

    def fill(self, troupes: Sequence[Troupe]) -> None:
        """A child's place in the world must be up to date."""
        world = self._world
        if self._structure != world._structure or self._parents._was_written(self._mark):
            self._structure, self._mark, self._nerves = world._structure, world._mark(), {}
        self._nerves = {troupe: self._nerves.get(troupe) or _Nerves(world, troupe) for troupe in troupes}
        for troupe, nerves in self._nerves.items():
            nerves.feel(troupe.senses)


class _Nerves:
    """Reads what a troupe feels, for as long as no entity changes its parent or its kinds of component."""

    def __init__(self, world: World, troupe: Troupe) -> None:
        self._handles, self._moves = troupe.handles, troupe.graph.senses
        self._read, self._pick_own = np.zeros((len(self._handles), _READ)), world.picker(*_OWN)
        if self._moves:
            self._read[:, _GROUNDED] = 1
            self._movers, self._pick_movers = np.zeros_like(self._handles), world.picker(*_MOVER)
            rows, movers = _carriers(world, self._handles, Velocity)
            self._movers[rows] = movers

    def feel(self, senses: t.Table) -> None:
        self._pick_own(self._handles, self._read)
        if self._moves:
            self._pick_movers(self._movers, self._read)
        sense(self._read, senses, bool(self._moves))


@kernel("void(const f8[:, ::1], f8[:, ::1], b1)")
def sense(read: t.Table, senses: t.Table, moves: bool) -> None:
    """Make senses of what was read from the world."""
    for row in range(len(read)):
        across = np.float32(abs(read[row, _SCALE])) + np.float32(abs(read[row, _SCALE + 2]))
        senses[row, t.TEMPO], senses[row, t.SCALE] = read[row, _TEMPO], np.float32(0.5) * across
        if moves:
            senses[row, t.HAS_VELOCITY], senses[row, t.GROUNDED] = read[row, _HAS_VELOCITY], read[row, _GROUNDED]
            for axis in range(3):
                at = read[row, _POSITION + axis]
                senses[row, t.POSITION + axis] = max(-_LARGEST, min(at, _LARGEST)) if at == at else 0.0
                if read[row, _HAS_VELOCITY]:  # less its drift, since riding is not walking
                    senses[row, t.VELOCITY + axis] = read[row, _VELOCITY + axis] - read[row, _DRIFT + axis]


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
    """Return a field of some entities' poses in the world."""
    values, children = world.read(handles, Transform, field), world.has(handles, WorldTransform)
    if children.any():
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

"""Hands the solver the forces and impulses that have been added to `RigidBody` components, and clears them."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.core.app import App
from talos.errors import TalosError
from talos.math import Vec3
from talos.physics.backend import Triple
from talos.physics.components import STRONGEST, RigidBody
from talos.physics.mirror import Mirror
from talos.physics.survey import blamed

_FIELDS = ("force", "torque", "impulse", "angular_impulse")


class Lever(Struct, frozen=True, array_like=True):
    """A push away from a body's centre of mass, whose turning effect waits until the solver knows where that is."""

    entity: int
    point: Triple
    push: Triple
    sudden: bool  # an impulse, not a force


class Loads(NamedTuple):
    """Validated values of `_FIELDS`, a row for each entity that has any."""

    entities: NDArray[np.int64]
    values: NDArray[np.float32]


class Forces:
    """What pushes bodies in the next step. It looks at no body while nobody writes to one."""

    def __init__(self, app: App) -> None:
        self._app, self._bodies = app, app.world.query(RigidBody)
        self.load([])

    def load(self, levers: list[Lever]) -> None:
        """Start again, on a world that may have been replaced."""
        self.levers, self._mark = levers, -1

    def gather(self) -> Loads | None:
        """Return what has been added, in the order of handles. Raises `TalosError` for a bad value."""
        if not self._bodies._was_written(self._mark):
            return None
        entities, values = [], []
        for (rows,) in self._bodies.tables(readonly=True):
            columns = [getattr(rows, name) for name in _FIELDS]
            if any(map(np.count_nonzero, columns)):
                table = np.stack(columns, axis=1)
                pushed = table.any(axis=(1, 2))
                entities.append(rows.handles[pushed])
                values.append(table[pushed])
        if not entities:
            self._mark = self._app.world._mark()
            return None
        order = np.concatenate(entities).argsort()
        loads = Loads(np.concatenate(entities)[order], np.concatenate(values)[order])
        for row, field, _ in np.argwhere(~(np.abs(loads.values) <= STRONGEST))[:1].tolist():
            x, y, z = loads.values[row, field].tolist()
            cause = (
                f"{_FIELDS[field]} is [{x:g}, {y:g}, {z:g}]; physics needs finite numbers, none beyond {STRONGEST:g}"
            )
            raise blamed(self._app, int(loads.entities[row]), TalosError(cause))
        return loads

    def apply(self, loads: Loads | None, mirror: Mirror) -> None:
        """Push the dynamic bodies of a solver that is up to date. Other bodies take no notice."""
        backend, bodies, world = mirror.backend, mirror.bodies, self._app.world
        if loads:
            for entity, (force, torque, impulse, twist) in zip(
                loads.entities.tolist(), loads.values.tolist(), strict=True
            ):
                if entity in bodies and bodies[entity].kind == "dynamic":
                    if any(force) or any(torque):
                        backend.apply_force(entity, (*force,), (*torque,))
                    if any(impulse):
                        backend.apply_impulse(entity, Vec3(*impulse))
                    if any(twist):
                        backend.apply_angular_impulse(entity, Vec3(*twist))
            spent = loads.entities[world.has(loads.entities, RigidBody)]
            for name in _FIELDS:
                world.write(spent, RigidBody, name, np.zeros((len(spent), 3), np.float32))
            self._mark = world._mark()
        if self.levers:
            levers, self.levers = self.levers, []
            backend.refresh()
            for lever in levers:
                if lever.entity in bodies and bodies[lever.entity].kind == "dynamic":
                    turn = (Vec3(*lever.point) - backend.inertia(lever.entity).centre).cross(Vec3(*lever.push))
                    if lever.sudden:
                        backend.apply_angular_impulse(lever.entity, turn)
                    else:
                        backend.apply_force(lever.entity, (0.0, 0.0, 0.0), (turn.x, turn.y, turn.z))

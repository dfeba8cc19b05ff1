"""The special parameters of a system. These classes are what it gets as Python; the compiler mirrors each."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, TypeVarTuple

import numpy as np

from talos.ecs.chance import draw
from talos.ecs.channels import Signal
from talos.ecs.grid import FOUND, Grid, begin, collect, cover
from talos.ecs.kinds import detached
from talos.ecs.schema import Schema
from talos.math.floats import single

if TYPE_CHECKING:
    from talos.ecs.world import World

C = TypeVar("C")
Cs = TypeVarTuple("Cs")


class Self:
    """The entity that a system is visiting. Changes wait until the system ends, and are then made in order."""

    def __init__(self, world: "World", handle: int, run: int) -> None:
        self.handle = handle
        self._world, self._run, self._draws = world, run, 0

    def despawn(self, other: int | None = None) -> None:
        """Despawn this entity, or another."""
        self._world.despawn(self.handle if other is None else other)

    def spawn(self, *components: Any) -> None:
        """Spawn an entity."""
        values = [self._world._detach(value) for value in components]
        self._world._deferral.submit(lambda: self._world.spawn(*values))

    def add(self, *components: Any, to: int | None = None) -> None:
        """Add components to this entity or another, or replace them. One that is gone by then is passed over."""
        if (handle := self.handle if to is None else to) in self._world:
            self._world.add(handle, *components)

    def remove(self, *classes: type, of: int | None = None) -> None:
        """Remove components of this entity or another."""
        if (handle := self.handle if of is None else of) in self._world:
            self._world.remove(handle, *classes)

    def emit(self, event: Any) -> None:
        """Emit an instance of an `@event` class, or just a name."""
        value = Signal(event) if isinstance(event, str) else self._world._detach(event)
        self._world._deferral.submit(lambda: self._world.emit(value, sender=self.handle))

    def random(self) -> float:
        """Return a number from 0 up to 1. The same seed gives the same numbers, on any number of threads."""
        self._draws += 1
        with np.errstate(over="ignore"):
            return draw(self._world.seed, self._run, self.handle, self._draws - 1)

    def uniform(self, low: float, high: float) -> float:
        """Return a number from `low` up to `high`."""
        return low + (high - low) * self.random()

    def randint(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + int((high - low + 1) * self.random())


class Lookup(Generic[C]):
    """`targets: Lookup[Health]` reaches any entity's component: `if handle in targets: targets[handle].hp -= 1`."""

    def __init__(self, world: "World", cls: type[C]) -> None:
        self._world, self._cls = world, cls

    def __contains__(self, handle: int) -> bool:
        return handle in self._world and bool(self._world.has(handle, self._cls))

    def __getitem__(self, handle: int) -> C:
        return self._world.get(handle, self._cls)


class Near(Generic[*Cs]):
    """`flock: Near[Transform, Velocity]` finds entities by the first component's `position`.

    What it gives are read-only copies from when the system started, so the order of visits does not matter.
    """

    def __init__(self, grid: Grid, schemas: Sequence[Schema]) -> None:
        self._grid, self._schemas = grid, schemas

    def within(self, point: Sequence[float], radius: float) -> Iterator[tuple[int, *Cs]]:
        """Give `(handle, component, ...)` for each entity within `radius`, the visited one included."""
        grid = self._grid
        x, y, z = (*map(single, point), 0.0)[:3]
        box = cover(grid.address, x, y, z, radius)
        count, cursor, found = 1, begin(box), [0] * FOUND
        while count:
            count, cursor = collect(grid.address, (x, y, z, radius), box, cursor, found)
            for at in found[:count]:
                values = (
                    detached(schema, {field.name: field.decode(grid.copies[field][at]) for field in schema.numeric})
                    for schema in self._schemas
                )
                yield int(grid.sorting.handles[at]), *values

    def nearest(self, point: Any, radius: float, skip: int = 0) -> int:
        """Return the handle of the nearest entity within `radius` other than `skip`, or 0 if there is none."""
        best, least = 0, np.inf
        found: Any
        for found in self.within(point, radius):
            distance = found[1].position.distance_squared(point)
            if distance < least and found[0] != skip:
                best, least = found[0], distance
        return best


class Events(list[C]):
    """`hits: Events[Hit]` holds the events that this system has not had yet, oldest first."""

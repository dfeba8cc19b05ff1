"""Runner: one system bound to one world."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from talos.ecs.fields import Field
from talos.ecs.grid import Grid
from talos.ecs.layout import Root
from talos.ecs.query import Query
from talos.ecs.readers import Readers
from talos.ecs.registry import Registry
from talos.ecs.system import Param, System
from talos.errors import MissingComponentError

if TYPE_CHECKING:
    from talos.ecs.world import World


class Runner(ABC):
    """What running a system takes, whether it is compiled or not."""

    def __init__(self, system: System, name: str, world: "World", registry: Registry, readers: Readers) -> None:
        self.system, self.name, self.world, self.registry = system, name, world, registry
        self.storage, self._sortings = readers.storage, readers.sortings
        for param in system.params:
            for schema in param.schemas:
                registry.register(schema.cls)
        taken, needed, barred = (
            [schema.cls for schema in part]
            for part in (system.components, (*system.with_, *system.changed, *system.written), system.without)
        )
        self.query = world.query(*taken, with_=needed, without=barred) if taken or needed else None
        self.tracker = readers.tracker(name, system.changed) if system.changed else None
        self.takes_self = any(param.sort == "self" for param in system.params)
        self.grids: dict[str, tuple[Grid, Query]] = {}

    @property
    @abstractmethod
    def writes(self) -> list[Field]:
        """The fields that it may write, as far as that is known."""

    @abstractmethod
    def run(self, dt: float) -> None:
        """Run it once."""

    def bind(self) -> Callable[[float], None]:
        """Return the quickest way to run it; raises MissingComponentError if the world lacks one of its resources."""
        for param in self.system.params:
            if param.sort == "resource" and not self.world.has_resource(cls := param.schemas[0].cls):
                remedy = f"the world has no {cls.__name__}; call world.set_resource({cls.__name__}()) first"
                raise MissingComponentError(str(self.system.error(remedy)))
        return self.run

    def add_grid(self, param: Param, copied: Callable[[Field], Any]) -> Grid:
        """Give a `Near` parameter its grid, which copies the fields that `copied` picks."""
        fields = [field for schema in param.schemas for field in schema.fields]
        grid = Grid(param.schemas[0].field("position"), fields, [f for f in fields if f.numeric and copied(f)])
        self.grids[param.name] = grid, self.world.query(*(schema.cls for schema in param.schemas))
        return grid

    def begin(self) -> int:
        """Build the grids, and return the number that this run's random draws go by."""
        if self.grids and (self.query is None or len(self.query)):
            for grid, query in self.grids.values():
                grid.build(query._matches, self._sortings)
        self.storage.state[Root.RUNS] += self.takes_self
        return self.storage.state[Root.RUNS]

"""Runs a system as plain Python, for a debugger. The results are those of the compiled system."""

from typing import Any

from talos.ecs.fields import Field
from talos.ecs.params import Events, Lookup, Near, Self
from talos.ecs.runner import Runner
from talos.ecs.system import Param


class InterpretedRunner(Runner):
    """Calls the system's own function with views."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        for param in self.system.params:
            if param.sort == "near":
                self.add_grid(param, copied=lambda _: True)

    @property
    def writes(self) -> list[Field]:
        """None that is known: only the compiler finds out."""
        return []

    def run(self, dt: float) -> None:
        """Run it once."""
        world, params, run = self.world, self.system.params, self.begin()
        shared = [self._shared(param, float(dt)) for param in params]
        with world._deferral:
            handles = [0]
            if self.query is not None:
                chosen = self.tracker.changed(self.query._matches) if self.tracker else self.query.handles()
                handles = chosen.tolist()
            try:
                for handle in handles:
                    me = Self(world, handle, run)
                    self.system.function(*(self._own(p, me, value) for p, value in zip(params, shared, strict=True)))
            finally:
                if self.tracker and self.query is not None:
                    self.tracker.remember(self.query._matches)

    def _own(self, param: Param, me: Self, shared: Any) -> Any:
        if param.sort == "component":
            return self.world.get(me.handle, param.schemas[0].cls)
        return me if param.sort == "self" else shared

    def _shared(self, param: Param, dt: float) -> Any:
        """Return the argument that is the same for every entity."""
        match param.sort:
            case "resource":
                return self.world.resource(param.schemas[0].cls)
            case "lookup":
                return Lookup(self.world, param.schemas[0].cls)
            case "near":
                return Near(self.grids[param.name][0], param.schemas)
            case "events":
                channel = self.registry.channel(param.schemas[0].cls)
                return Events(channel.values(channel.unread(f"{self.name}:{param.name}")))
            case _:
                return dt

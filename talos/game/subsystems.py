"""The engine's own plugins, each imported and built only once a game has a use for it."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from talos.core.plugin import Plugin
from talos.core.schedule import Rank
from talos.ecs import is_component
from talos.scene.meta import Meta


@dataclass(frozen=True)
class Subsystem:
    """A package of the engine: `talos.<name>.components`, and a plugin in `talos.<name>.plugin`."""

    name: str
    plugin: str
    rank: Rank
    always: bool = False

    @cached_property
    def components(self) -> tuple[type, ...]:
        """The components whose use calls for this subsystem."""
        module = import_module(f"talos.{self.name}.components")
        members = [member for member in vars(module).values() if isinstance(member, type) and is_component(member)]
        return tuple(member for member in members if member.__module__ == module.__name__)

    def make(self, meta: Meta) -> Plugin:
        """Return a new plugin for a scene with these settings."""
        plugin: Plugin = getattr(import_module(f"talos.{self.name}.plugin"), self.plugin)(meta)
        return plugin


SUBSYSTEMS = (
    Subsystem("physics", "PhysicsPlugin", Rank.PHYSICS),
    # Every game has a view, and looking through `game.camera` must not change what a snapshot holds.
    Subsystem("camera", "CameraPlugin", Rank.CAMERA, always=True),
)

"""The engine's own plugins, each imported and built only once a game has a use for it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from talos.core.app import App
from talos.core.plugin import Plugin
from talos.core.schedule import Rank
from talos.ecs import is_component
from talos.game.mentions import used_by
from talos.scene.meta import Meta


@dataclass(frozen=True)
class Subsystem:
    """A package of the engine: `talos.<name>.components`, and a plugin in `talos.<name>.plugin`."""

    name: str
    plugin: str
    rank: Rank
    always: bool = False
    contexts: tuple[str, ...] = ()  # the handles that it adds to `ctx`, which are None while it is off
    modules: tuple[str, ...] = ("components",)  # those of its package that declare components
    verbs: tuple[str, ...] = ()  # names, besides its components', by which code shows that it will need it

    @cached_property
    def components(self) -> tuple[type, ...]:
        """The components whose use calls for this subsystem."""
        homes = [f"talos.{self.name}.{module}" for module in self.modules]
        members = (each for home in homes for each in vars(import_module(home)).values() if isinstance(each, type))
        return tuple(dict.fromkeys(cls for cls in members if is_component(cls) and cls.__module__ in homes))

    def make(self, meta: Meta) -> Plugin:
        """Return a new plugin for a scene with these settings."""
        plugin: Plugin = getattr(import_module(f"talos.{self.name}.plugin"), self.plugin)(meta)
        return plugin


SUBSYSTEMS = (
    Subsystem(
        "physics",
        "PhysicsPlugin",
        Rank.PHYSICS,
        contexts=("body", "controller", "vehicle"),
        modules=("components", "vehicle"),
    ),
    Subsystem("nav", "NavPlugin", Rank.NAV, contexts=("nav",), verbs=("rebake",)),
    Subsystem("sprites", "SpritePlugin", Rank.SPRITES, contexts=("sprite",)),
    Subsystem("animation", "AnimationPlugin", Rank.ANIMATION, contexts=("animator",)),
    Subsystem("rigging", "RiggingPlugin", Rank.RIGGING),
    # Every game has a view, and looking through `game.camera` must not change what a snapshot holds.
    Subsystem("camera", "CameraPlugin", Rank.CAMERA, always=True),
    Subsystem("particles", "ParticlesPlugin", Rank.PARTICLES, contexts=("particles",), verbs=("particles",)),
    Subsystem("audio", "AudioPlugin", Rank.AUDIO, contexts=("audio",), verbs=("audio",)),
    Subsystem("ui", "UiPlugin", Rank.UI, modules=()),
)


class Subsystems(Plugin):
    """Switches the subsystems on and off. Which are on is saved, as the parts that a snapshot has."""

    name = "subsystems"

    def build(self, game: App) -> None:
        self._app, self._meta, self._scanned = game, Meta(), -1
        self._used: dict[object, set[str]] = {}
        game.add_system(lambda game, dt: self.ready(), "input", name=self.name)

    def ready(self) -> None:
        """Catch the components that were spawned straight into the world."""
        world = self._app.world
        if self._scanned != world._structure:
            self._scanned = world._structure
            if wanted := [cls for subsystem in self._asleep() for cls in subsystem.components]:
                met = {schema.cls for schema in world._schemas()}
                self.require([cls for cls in wanted if cls in met and len(world.query(cls))])

    def restart(self, meta: Meta, components: Iterable[type], mentions: Container[str]) -> None:
        """Start afresh with a scene's settings and components, and the names that the project's code mentions."""
        self._meta = meta
        self._sleep(SUBSYSTEMS)
        self.wake(["nav"] if meta.nav is not None else [])  # first, so that it compiles beside the others
        self.wake(["ui"] if meta.ui is not None else [])
        self.require(components)
        self.expect(mentions)
        self.wake([each.name for each in SUBSYSTEMS if each.always])  # last, so that a camera finds physics ready

    def expect(self, mentions: Container[str]) -> None:
        """Switch on the subsystems whose components some code mentions, so that none compiles in mid-play."""
        self.require(cls for each in self._asleep() for cls in each.components if cls.__name__ in mentions)
        self.wake([each.name for each in self._asleep() if any(verb in mentions for verb in each.verbs)])

    def expect_from(self, code: object) -> None:
        """Do as `expect` for a function or a class, which may have been written outside the project's modules."""
        if self._asleep():
            key = getattr(code, "__code__", code if isinstance(code, type) else type(code))
            if key not in self._used:
                self._used[key] = used_by(code if hasattr(code, "__code__") else key)
            self.expect(self._used[key])

    def require(self, components: Iterable[type]) -> None:
        """Switch on the subsystems that these components need."""
        if asleep := self._asleep():
            used = set(components)
            self.wake([subsystem.name for subsystem in asleep if not used.isdisjoint(subsystem.components)])

    def wake(self, names: Container[str]) -> None:
        """Switch on the subsystems named."""
        for subsystem in self._asleep():
            if subsystem.name in names:
                self._app._add_plugin(subsystem.make(self._meta), subsystem.rank)

    def keep(self, names: Container[str]) -> None:
        """Switch off the subsystems that are neither named nor always on."""
        self._sleep(each for each in SUBSYSTEMS if each.name not in names and not each.always)

    def _sleep(self, subsystems: Iterable[Subsystem]) -> None:
        for plugin in filter(None, [self._app._plugins.get(subsystem.name) for subsystem in subsystems]):
            self._app.remove_plugin(plugin)

    def _asleep(self) -> list[Subsystem]:
        return [subsystem for subsystem in SUBSYSTEMS if subsystem.name not in self._app._plugins]

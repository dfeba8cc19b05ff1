"""`Game`: wires a project, a scene and the plugins that it needs around the core. It holds no subsystem's logic."""

import weakref
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import msgspec
import numpy as np

from talos.core.arguments import Numbers
from talos.core.callbacks import check_callback
from talos.core.closed import Closed
from talos.core.identity import Tags
from talos.core.schedule import Rank
from talos.ecs import value_of
from talos.errors import DeadEntityError, TalosError, suggest
from talos.game import state
from talos.game.blame import blaming
from talos.game.casts import Casts, Entities
from talos.game.cvars import Cvars
from talos.game.display import Display
from talos.game.entity import Entity
from talos.game.history.keeper import History
from talos.game.history.log import Drive, Teleport
from talos.game.library import Level, Library
from talos.game.meshes import MeshesPlugin
from talos.game.overrides import components_of, overrides_of
from talos.game.scripts import Scripts, ScriptView
from talos.game.session import Session, SessionPlugin
from talos.game.snapshot import Snapshot
from talos.game.spawner import Placing, Spawner
from talos.game.store import Store
from talos.game.subsystems import Subsystems
from talos.game.teleport import Teleports
from talos.game.timing import Target, Timing
from talos.math import Vec3
from talos.scene.environment import EnvironmentPlugin
from talos.scene.meta import Meta
from talos.scene.project import Project
from talos.scene.reading import convert

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.animation.handle import AnimatorHandle
    from talos.audio.handle import GameMixer
    from talos.camera.handle import CameraHandle
    from talos.camera.plugin import CameraPlugin
    from talos.capture.photos import Overlays
    from talos.capture.studio import Studio
    from talos.feel.asking import Words
    from talos.feel.views import FeelView
    from talos.game.debug import Debug
    from talos.game.reloading.outcome import Reloaded
    from talos.game.reloading.reloader import Fallback
    from talos.nav.navigator import Navigator
    from talos.nav.path import Path as Route
    from talos.particles.handle import Bursts
    from talos.physics.plugin import PhysicsPlugin
    from talos.sprites.tiles import MapHandle
    from talos.ui.handle import UiHandle


class Description(msgspec.Struct, frozen=True):
    """An entity's authored components, what has been written over them, and its behaviours, all in JSON's terms."""

    components: list[dict[str, Any]]
    overrides: dict[str, dict[str, Any]]
    scripts: list[ScriptView]


class Game(Closed, Casts):
    """A world that ticks. Any number can live in one process, and they share nothing.

    With `strict`, an exception in a behaviour's hook comes out of `step`, rather than only disabling the behaviour.
    """

    _instead = "state goes in the HUD, a behaviour or a resource, and a setting in game.session or the scene's meta"
    _open = True

    def __init__(
        self,
        seed: int | None = None,
        physics: str = "rapier",
        *,
        strict: bool = False,
        _start: tuple[Library, Level] | None = None,
        _for_replay: bool = False,
    ) -> None:
        meta = convert({"seed": 0 if seed is None else seed, "physics": physics}, Meta)
        self._library = _start[0] if _start else Library(Project(Path.cwd().resolve(), "Talos"))
        super().__init__(meta.seed, self._library.project.root)
        self.strict = strict
        self._chosen_seed = seed  # wins over every scene's
        self._has_root = _start is not None  # else the working folder only stands in for a project
        self.project, self._modules, self._catalog = self._library.project, self._library.modules, self._library.catalog
        weakref.finalize(self, self._modules.close)  # for a game that nobody closes
        self._spawner = Spawner(self)
        self.cvars = Cvars(self)
        self.display = Display(self)
        self._studio: Studio | None = None
        self._fallback: Fallback | None = None
        self._bare = self._level = self._library.empty(meta)
        self.assets = self._bare.scene.assets
        self.world._on_register(self._learn)
        self.history = History(self, self._tick)
        self.history._for_replay = _for_replay
        self._subsystems = self._add_plugin(Subsystems(), Rank.CORE)
        self._meshes = self._add_plugin(MeshesPlugin(), Rank.CORE)  # before physics, so that it is restored first
        self.meshes = self._meshes.handle
        self._teleports = self._add_plugin(Teleports(), Rank.CORE)
        self._timing = self._add_plugin(Timing(), Rank.CORE)
        self._environment = self._add_plugin(EnvironmentPlugin(), Rank.CORE)
        self.environment = self._environment.handle
        self._session = self._add_plugin(SessionPlugin(), Rank.CORE)
        self.session, self.save = Session(self, self._session), Store(self)
        self._scripts = self._add_plugin(Scripts(), Rank.BEHAVIORS)
        self._open = False
        try:
            self._enter(_start[1] if _start else self._bare)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __getitem__(self, id: str) -> Entity:
        return self.entity(id)

    def __contains__(self, entity: object) -> bool:
        if isinstance(entity, Entity):
            return entity.alive and entity == self.entity(entity.handle)
        return isinstance(entity, str) and bool(self._ids.handle_of(entity))

    @property
    def meta(self) -> Meta:
        """The running scene's settings."""
        return self._level.scene.meta

    @property
    def scene_path(self) -> str | None:
        """The running scene's file, relative to the project's root; None for a game that is all code."""
        return self._level.scene.path

    @property
    def behavior_budget(self) -> float:
        """The seconds of processor time that one call of a hook may use; 0 for no limit. It is not saved."""
        return self._scripts.budget.seconds

    @behavior_budget.setter
    def behavior_budget(self, seconds: float) -> None:
        self._scripts.budget.seconds = seconds

    @property
    def camera(self) -> "CameraHandle":
        """The view: `follow(entity)` and more."""
        return cast("CameraPlugin", self._plugins["camera"]).handle

    @cached_property
    def particles(self) -> "Bursts":
        """Effects that need no entity: `emit("sparks", position)`."""
        from talos.particles.handle import Bursts

        return Bursts(self, lambda: self._subsystems.wake(["particles"]))

    @cached_property
    def audio(self) -> "GameMixer":
        """Sound: `play("jump")`, `music("theme")`, `bus("sfx", 0.5)` and more."""
        from talos.audio.handle import GameMixer

        return GameMixer(self)

    @cached_property
    def nav(self) -> "Navigator":
        """The navigation mesh: `nearest(point)`, `paths(starts, goals)`, `rebake()` and more."""
        from talos.nav.navigator import Navigator

        return Navigator(self)

    @cached_property
    def ui(self) -> "UiHandle":
        """Screens: `push("pause")`, `pop()`, `set(id, "text", ...)`, `activate(id)` and more."""
        from talos.ui.handle import UiHandle

        return UiHandle(self, lambda op, args, act: self.history._log(Drive(op, args), act))

    def animator(self, entity: "Entity | str") -> "AnimatorHandle":
        """Return what a behaviour of that entity has as `ctx.animator`."""
        from talos.animation.handle import handle_for

        return handle_for(self, entity)

    def path(self, start: Numbers, goal: Numbers) -> "Route":
        """Return the route between two points over the navigation mesh, which is baked now if it has not been."""
        return self.nav.path(start, goal)

    @cached_property
    def debug(self) -> "Debug":
        """Lines, shapes and text to draw over the world, which are no part of the game's state."""
        from talos.game.debug import Debug

        return Debug(self)

    def entity(self, which: Entity | str | int) -> Entity:
        """Return a living entity, given its id or its handle."""
        if isinstance(which, str):
            if handle := self._ids.handle_of(which):
                return Entity(self, handle, which)
            raise TalosError(f'there is no entity "{which}"{suggest(which, self._ids.named())}')
        if isinstance(which, Entity):
            if which not in self:
                raise DeadEntityError(f'entity "{which.id}" was despawned, or belongs to another game')
            return which
        if not isinstance(which, int | np.integer):
            raise TalosError(f"an entity is given by its id or its handle, not {which!r}")
        return Entity(self, int(which), self._ids.id_of(int(which)))

    def find(self, tag: str) -> list[Entity]:
        """Return the entities that have `tag`, in entity order."""
        handles: list[int] = []
        for (tags,) in self.world.query(Tags).tables(readonly=True):
            names = tags.names
            for symbol in set(names.tolist()) if len(tags) < 500 else np.unique(names).tolist():  # whichever is quicker
                if tag in value_of(symbol):
                    handles += tags.handles[names == symbol].tolist()
        return [self.entity(handle) for handle in sorted(handles, key=self.world._serial)]

    def tilemap(self, which: Entity | str | int) -> "MapHandle":
        """Return the tiles and objects of an entity's `Tilemap`, to read and to paint."""
        from talos.sprites.tiles import MapHandle

        return MapHandle(self, self.entity(which).handle)

    def _describe(self, handle: int) -> Description:
        """Return what observers are shown of an entity, besides its identity and transform."""
        return Description(components_of(self, handle), overrides_of(self.world, handle), self._scripts.views(handle))

    def spawn(
        self,
        *parts: object,
        id: str | None = None,
        name: str | None = None,
        tags: Iterable[str] = (),
        parent: Entity | str | None = None,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        scale: Numbers | float | None = None,
    ) -> Entity:
        """Spawn an entity with a transform, and copies of these components and behaviours."""
        return self._spawner.spawn(parts, Placing(id, name, tags, parent, position, rotation, scale))

    def instantiate(
        self,
        prefab: str,
        *,
        id: str | None = None,
        name: str | None = None,
        tags: Iterable[str] = (),
        parent: Entity | str | None = None,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        scale: Numbers | float | None = None,
    ) -> Entity:
        """Spawn a copy of one of the scene's prefabs. Without an `id`, the copies of `crate` are `crate#1` and on."""
        prefabs = self._level.blueprints.prefabs
        if prefab not in prefabs:
            raise TalosError(f'the scene has no prefab "{prefab}"{suggest(str(prefab), prefabs)}')
        placing = Placing(id, name, tags, parent, position, rotation, scale)
        return self._spawner.instantiate(prefabs[prefab], id or prefab, placing)

    def load_scene(self, path: str | Path) -> None:
        """Start a scene of the project at frame 0, and run the project's `entry` on it.

        A scene with a mistake is refused, and changes nothing. Systems and plugins stay, but for those of `entry`.
        """
        self._require_idle("load a scene")
        if self._owner is self._level:
            raise TalosError("the project's entry runs for every scene, so it cannot load one; set scene in talos.toml")
        self._enter(self._library.level(str(path)))

    def reload(self, *paths: str | Path) -> "Reloaded":
        """Take up the project's files that have changed, and `paths` even if they have not. State is kept.

        A broken edit raises nothing: the old version runs on, and the answer's `errors` give the file and line.
        """
        from talos.game.reloading.reloader import reload

        return reload(self, paths)

    def after(self, seconds: float, event: str, data: object = None, *, repeat: bool = False) -> int:
        """Raise an event after `seconds` of play, or with `repeat` every `seconds`. Return an id for `cancel`."""
        return self._timing.after(seconds, event, data, repeat, 0, False)

    def tween(
        self,
        target: Target,
        field: str,
        to: object,
        seconds: float,
        *,
        ease: str = "linear",
        delay: float = 0.0,
        loop: str = "once",
        done: str | None = None,
    ) -> int:
        """Move a field of one entity or many `to` a value, and then raise the event `done`. Return an id."""
        return self._timing.tween(target, field, to, seconds, ease, delay, loop, done)

    def cancel(self, which: int | str) -> bool:
        """Stop a timer or a tween by its id, or every timer of an event. Return whether any was running."""
        return self._timing.cancel(which)

    def _teleport(self, entity: Entity, position: Vec3, yaw: float | None) -> Vec3:
        """Do the work of `Entity.teleport`, and tell the game."""

        def move() -> Vec3:
            landed = self._teleports.move(entity, position, yaw)
            for callback in self._on_teleport:
                callback(entity.handle)
            return landed

        return self.history._log(Teleport(entity.handle, (position.x, position.y, position.z), yaw), move)

    def capture(self, width: int | None = None, height: int | None = None, *, overlays: "Overlays" = ()) -> "Image":
        """Return a picture of the game as it is, HUD included, by default at `render.size`, or else the window's."""
        return self.photos.frame(width=width, height=height, overlays=overlays).image

    @property
    def photos(self) -> "Studio":
        """Captures of every kind, with their buffers: `frame`, `at`, `views`, `clip` and `material`."""
        if self._studio is None:
            from talos.capture.studio import Studio

            self._studio = Studio(self, self._require_idle)
        return self._studio

    def feel(self, section: "Words" = (), *, entities: "Entities | None" = None, fields: "Words" = ()) -> "FeelView":
        """Measure the player, the camera, the animators and the sound. `entities` and `fields` narrow the animators."""
        from talos.feel.reading import feel

        return feel(self, section, entities, fields)

    def snapshot(self) -> Snapshot:
        """Return this moment as a value. Raises `TalosError`, naming the field, if something cannot be saved."""
        self._require_idle("take a snapshot")
        return state.capture(self)

    def state_hash(self) -> str:
        """Return a digest of all that affects later ticks. Games that have the same one have the same future."""
        return self.snapshot().digest()

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or on, to a snapshot's moment, and to its scene. One that is refused changes nothing."""
        self._require_idle("restore")
        if not isinstance(snapshot, Snapshot):
            raise TalosError(f"restore takes a Snapshot, not {snapshot!r}; read a file with Snapshot.load(path)")
        level = self._level_of(snapshot.scene)
        if level is self._level and self._plugins.keys() >= snapshot._plugins.keys():
            self._restore(level, snapshot)
            return
        # Plugins that do not exist yet cannot check their parts, so this way must be undone if they refuse.
        way_back, loads = (self._level, self.snapshot()), self.input._loads
        try:
            self._restore(level, snapshot)
        except TalosError:
            self._restore(*way_back)
            self.history._overlook(loads)
            raise

    def rewind(self, frame: int) -> None:
        """Go back to a frame of the last 30 seconds, as its tick left it. A refused rewind changes nothing."""
        self._require_idle("rewind")
        self.history._go_back(frame)

    @property
    def replaying(self) -> bool:
        """Whether ticks are being run again, for a rewind or from a replay. Write no file while they are."""
        return self.history._rerunning or self.history._for_replay or self.history._source is not None

    def between_ticks(self, request: Callable[[], object]) -> None:
        """Call `request()` when the tick in hand ends, or now if there is none. It may restore, rewind or load."""
        check_callback(request, ())
        self.history._between_ticks(request)

    def outside(self, name: str, read: Callable[[], object]) -> Any:
        """Return the plain data that `read()` gets from outside the game; in a rewind or a replay, what it got then."""
        return self.history._outside(name, read)

    def _ready(self) -> None:
        """Let every plugin catch up with what has been spawned, without running a tick."""
        super()._ready()
        self.history._disturb()

    def close(self) -> None:
        """Dispose of the behaviours, and release the plugins and the renderer. Closing twice is harmless."""
        try:
            if not self._closed:
                self._scripts.detach_all()
                self.save._flush()
        finally:
            self._close_offscreen()
            super().close()
            self._library.sources.close()
            if self._fallback is not None:
                self._fallback.version.library.modules.close()
            self._modules.close()

    def _advance(self, watched: bool) -> None:
        if self.history._busy:
            raise TalosError("cannot step from between_ticks; the next tick comes when it returns")
        self.history._tick(watched)

    def _expect_from(self, function: object) -> None:
        self._subsystems.expect_from(function)

    def _learn(self, cls: type) -> None:
        self._catalog.learn(cls)  # whichever is the catalog by now, since a reload brings another

    def _physics(self) -> "PhysicsPlugin | None":
        return cast("PhysicsPlugin | None", self._plugins.get("physics"))

    def _level_of(self, scene: str | None) -> Level:
        if scene == self.scene_path:
            return self._level
        return self._bare if scene is None else self._library.level(scene)

    def _restore(self, level: Level, snapshot: Snapshot) -> None:
        if level is not self._level:
            self._scripts.load([])  # a restore runs no hooks
            self._enter(level)
        self._subsystems.wake(snapshot._plugins)
        apply = state.check(self, snapshot)
        self._subsystems.keep(snapshot._plugins)
        apply()

    def _enter(self, level: Level) -> None:
        self._scripts.detach_all()
        self._scripts.load([])
        self._teleports.load(None)
        self._timing.clear()
        self._session.clear()
        self._withdraw(self._level)
        self._meshes.load({})
        self._close_offscreen()
        self._level, meta, self.assets = level, level.scene.meta, level.scene.assets
        self.picture_size = meta.render.size or self.project.size
        self._environment.start(meta.environment)
        self._reset(meta.seed if self._chosen_seed is None else self._chosen_seed, meta.tick_rate, meta.input, meta.hud)
        self._subsystems.restart(meta, level.blueprints.classes, self._modules.mentions)
        self._spawner.populate(level.blueprints)
        with blaming(self.project.root):
            if level.setup is not None:
                with self._adding(level, Rank.GAME):
                    level.setup(self)
            self._ready()

    def _close_offscreen(self) -> None:
        if self._studio is not None:
            self._studio._close()

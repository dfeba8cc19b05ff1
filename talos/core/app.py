"""`App`: the world, the fixed tick, and the services that every plugin may use."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from talos.core.callbacks import check_callback
from talos.core.collisions import Collisions
from talos.core.events import EventLog
from talos.core.goals import Goals
from talos.core.hierarchy import Hierarchy
from talos.core.hud import Hud, HudField
from talos.core.identity import Ids
from talos.core.input import BUILT_IN, Controls, InputMap
from talos.core.plugin import Plugin
from talos.core.profiler import Profiler
from talos.core.schedule import Phase, Rank, Schedule, Step, name_of
from talos.core.sketch import Sketch
from talos.core.unwired import Tally
from talos.core.view import View
from talos.ecs import System, World
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

P = TypeVar("P", bound=Plugin)
TICK_RATE = 60.0
_PLUGIN_METHODS = {
    "build": ["game"],
    "ready": [],
    "save": [],
    "migrate": ["data", "version"],
    "check": ["data"],
    "load": ["data"],
    "close": [],
}


class App:
    """The base of `Game`, and all that the engine's own plugins see of it."""

    assets: "Assets"  # the running scene's; a `Game` sets it as it enters one

    def __init__(self, seed: int = 0, root: Path = Path()) -> None:
        self.seed = seed
        self.frame = 0  # the tick that is running, or else the last one that ran
        self.dt = 1 / TICK_RATE
        self._halted = self._covered = False  # paused by the game's code, and by a screen
        self._held = 0  # the ticks that have passed in a pause
        self._darkness = 0.0  # how far pictures are faded to black
        self.alpha = 1.0  # in the draw phase: how far the picture is from the tick before the last to the last
        self.picture_size = (1280, 720)  # of a capture that names none, and so the pixels that the camera counts in
        self.world = World(seed=seed)
        self.world.set_resource(View())
        self.world.set_resource(Collisions())  # type: ignore[call-arg]  # an array's default is to be empty
        self.rng = Random(seed)
        self._ids = Ids(self.world)
        self._hierarchy = Hierarchy(self.world)
        self.events = EventLog(self.world, self._ids, lambda: (self.frame, self.time))
        self.input = Controls(self.world, self._first_playable, self.events._post, lambda: self.picture_size)
        self.unwired = Tally(lambda: self.events._muted)
        self.hud = Hud(partial(self.unwired.count, "hud_set"))
        self.goals = Goals(self.events, lambda: self.frame)
        self.profiler = Profiler(root)
        self._sketch = Sketch(self)
        self._plugins: dict[str, Plugin] = {}
        self._contexts: dict[str, Callable[[Any], object]] = {}
        self._playable: tuple[type, ...] = ()  # without a `Spawn`, the player is the first entity of the first kind
        self._schedule = Schedule()
        self._undo: list[tuple[object, Callable[[], object]]] = []
        self._on_commit: list[Callable[[], object]] = []
        self._on_teleport: list[Callable[[int], object]] = []
        self._owner: object = self
        self._rank = Rank.GAME
        self._player: tuple[object, int] = (None, 0)
        self._ticking = self._closed = False
        with self._adding(self, Rank.HIERARCHY):
            self.add_system(lambda app, dt: self._hierarchy.update(), "late", name="hierarchy")

    @property
    def paused(self) -> bool:
        """Whether the game is in its own pause, under which a tick runs its input phase alone."""
        return self._halted or self._covered

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._halted = paused

    @property
    def time(self) -> float:
        """Seconds of play."""
        return (self.frame - self._held) * self.dt

    @property
    def player(self) -> int:
        """The handle of the entity that the first player drives, or 0."""
        return self.input._roster.entity_of(1)

    def add_system(
        self,
        system: System | Callable[[Any, float], object],
        phase: Phase = "update",
        before: object = None,
        after: object = None,
        *,
        name: str | None = None,
    ) -> None:
        """Run a compiled system, or a function of `(game, dt)`, in every tick.

        `before` and `after` each take a system already in that phase, its name, or a list of those.
        """
        run: Callable[[], object]
        if isinstance(system, System):
            runner = self.world._prepare(system)
            if phase == "draw" and (runner.writes or runner.takes_self):
                raise system.error('the "draw" phase runs for each picture, so it may change nothing; use "late"')
            run = lambda: self.world.run(system, dt=self.dt)  # noqa: E731
        elif callable(system) and not isinstance(system, type):
            check_callback(system, ("game", "dt"))
            run = lambda: system(self, self.dt)  # noqa: E731
        else:
            raise TalosError(f"add_system takes a @talos.system or a function of (game, dt), not {system!r}")
        self._schedule.add(Step(name or name_of(system), system, run, self._rank, self._owner), phase, before, after)
        if self._rank is Rank.GAME and not isinstance(system, System):
            self._expect_from(system)

    @property
    def _systems_changed(self) -> int:
        """A number that rises whenever a system is added or taken away."""
        return self._schedule.version

    def _system_names(self) -> frozenset[str]:
        """Return the names of the systems in every phase."""
        return frozenset(step.name for steps in self._schedule.steps.values() for step in steps)

    @contextmanager
    def _only_systems(self, names: frozenset[str]) -> Iterator[None]:
        """Leave out of ticks, meanwhile, the game's own systems that are here now and are not among `names`."""
        steps = (step for steps in self._schedule.steps.values() for step in steps)
        resting = [(step, step.run) for step in steps if step.rank is Rank.GAME and step.name not in names]
        for step, _ in resting:
            step.run = lambda: None
        try:
            yield
        finally:
            for step, run in resting:
                step.run = run

    def add_plugin(self, plugin: P) -> P:
        """Build `plugin` into this game, and return it."""
        return self._add_plugin(plugin, Rank.GAME)

    def _add_plugin(self, plugin: P, rank: Rank) -> P:
        """Do as `add_plugin`. The engine's own plugins have a higher `rank`, so that their systems go first."""
        if not isinstance(plugin, Plugin):
            raise TalosError(f"add_plugin takes an instance of a talos.Plugin subclass, not {plugin!r}")
        if plugin.name in self._plugins:
            raise TalosError(f'a plugin named "{plugin.name}" is here already; add it once, or give this one a name')
        for method, parameters in _PLUGIN_METHODS.items():
            check_callback(getattr(plugin, method), parameters)
        self._plugins[plugin.name] = plugin
        try:
            with self._adding(plugin, rank):
                plugin.build(self)
        except BaseException:
            self._withdraw(plugin)
            del self._plugins[plugin.name]
            raise
        if rank is Rank.GAME:
            self._undo.append((self._owner, partial(self.remove_plugin, plugin)))
        return plugin

    def remove_plugin(self, plugin: Plugin) -> None:
        """Take away `plugin` and all that its `build` added, and close it. It is harmless if it is not here."""
        if self._plugins.get(plugin.name) is plugin:
            self._withdraw(plugin)
            self._plugins.pop(plugin.name).close()

    def plugin(self, cls: type[P]) -> P | None:
        """Return the active plugin of that class, if there is one."""
        found = self._plugins.get(cls.name)
        if isinstance(found, cls):
            return found
        return next((other for other in self._plugins.values() if isinstance(other, cls)), None)

    def add_context(self, name: str, factory: Callable[[Any], object]) -> None:
        """Give behaviours `ctx.<name>`: `factory(entity)`, or None from it where the entity has no such thing.

        A handle is made afresh each time that it is asked for, so it must keep no state of its own.
        """
        if name in self._contexts:
            raise TalosError(f"ctx.{name} is taken; choose another name for this handle")
        check_callback(factory, ("entity",))
        self._contexts[name] = factory
        self._undo.append((self._owner, partial(self._contexts.pop, name)))

    def on_commit(self, callback: Callable[[], object]) -> None:
        """Call `callback()` at the end of every tick, when its state is final."""
        check_callback(callback, ())
        self._on_commit.append(callback)
        self._undo.append((self._owner, partial(self._on_commit.remove, callback)))

    def _when_teleported(self, callback: Callable[[int], object]) -> None:
        """Call `callback(handle)` when an entity has been put somewhere outright, rather than moved there."""
        check_callback(callback, ("handle",))
        self._on_teleport.append(callback)
        self._undo.append((self._owner, partial(self._on_teleport.remove, callback)))

    def _ready(self) -> None:
        """Let every plugin catch up with what has been spawned, without running a tick."""
        self._hierarchy.update()
        for plugin in tuple(self._plugins.values()):
            plugin.ready()

    def step(self, ticks: int = 1, until: Callable[[], object] | None = None) -> int:
        """Run `ticks` ticks, or stop after the first that makes `until()` true. Return how many ran."""
        self._require_idle("step")
        if not hasattr(ticks, "__index__") or ticks < 0:
            raise TalosError(f"step takes a whole number of ticks, 0 or more, not {ticks!r}")
        if until is not None and not callable(until):
            raise TalosError(f"step's until is a function, such as lambda: game.hud['won'], not {until!r}")
        for ran in range(1, ticks + 1):
            self._advance(ran == ticks or until is not None or bool(self._on_commit))
            for callback in self._on_commit:
                callback()
            if until is not None and until():
                return ran
        return ticks

    def _draw(self, alpha: float = 1.0) -> None:
        """Run the draw phase, for a picture `alpha` of the way between the last two ticks."""
        self.alpha = 1.0 if self.paused else alpha
        self.profiler._begin_picture()
        self._hierarchy.propagate()
        with self._sketch.picture():
            self._run("draw")

    def close(self) -> None:
        """Close every plugin, the newest first. Closing twice is harmless."""
        if not self._closed:
            self._closed = True
            self.profiler.recorder._finish()
            for plugin in reversed(self._plugins.values()):
                plugin.close()

    def _expect_from(self, function: object) -> None:
        """Get ready whatever a function system will need; a `Game` has subsystems to switch on."""

    def _reset(self, seed: int, tick_rate: float, input: InputMap | None, hud: Mapping[str, HudField]) -> None:
        """Go to frame 0 with no entities. Resources, systems and the ring of events stay."""
        self.seed, self.frame, self.dt = seed, 0, 1 / tick_rate
        self.world.despawn(self.world.handles())
        self.world.seed = seed
        self.world.set_resource(View())
        self.world.set_resource(Collisions())  # type: ignore[call-arg]
        self.rng.seed(seed)
        self._ids.reset({})
        self.input._use(input or BUILT_IN)
        self.hud._lay_out(hud)
        self.unwired._clear()
        self.goals._replace(())
        self.events._queued, self.events._touches = [], []

    def _advance(self, watched: bool) -> None:
        """Run one of `step`'s ticks. `watched` says that other code may run before the next."""
        self._tick()

    def _tick(self) -> None:
        start = perf_counter()
        self._ticking = True
        try:
            self.frame += 1
            held = self.paused  # a tick is held or not as a whole, whatever its hooks ask for
            self._held += held
            self._hierarchy.update()
            self.input._advance()
            self.events._deliver()
            self._run("input")
            if not held:
                self._run("update")
                self._run("physics")
                self._run("late")
            self._hierarchy.update()
            for name, data, handle in self.world._take_emitted():
                self.events.emit(name, data, handle)
            if not held:  # typed events wait for the systems that have not had their turn
                self.world.end_tick()
        finally:
            self._ticking = False
            self.profiler._ticked(start)

    def _run(self, phase: Phase) -> None:
        spans, log = self.profiler._spans, self.profiler._log
        start = last = perf_counter()
        for step in self._schedule.steps[phase]:
            step.run()
            now = perf_counter()
            log += (step.name, "", last, now)
            spans[step.name], last = (now - last) * 1000, now
        spans[phase] = (last - start) * 1000
        log += (phase, "", start, last)

    def _require_idle(self, verb: str) -> None:
        if self._closed:
            raise TalosError(f"cannot {verb}: this game is closed; load it again")
        if self._ticking:
            raise TalosError(f"cannot {verb} in the middle of a tick; do it between calls to game.step()")

    def _first_playable(self) -> int:
        key = self.world._structure, self._playable
        if self._player[0] != key:
            self._player = key, next(filter(None, map(self._first, self._playable)), 0)
        return self._player[1]

    def _first(self, cls: type) -> int:
        handles = self.world.query(cls).handles()
        return int(handles[self.world._serials(handles).argmin()]) if len(handles) else 0

    @contextmanager
    def _adding(self, owner: object, rank: Rank) -> Iterator[None]:
        """Credit to `owner` whatever is added meanwhile, so that `_withdraw` can take it away again."""
        outer = self._owner, self._rank
        self._owner, self._rank = owner, rank
        try:
            yield
        finally:
            self._owner, self._rank = outer

    def _withdraw(self, owner: object) -> None:
        self._schedule.remove(owner)
        mine = [undo for who, undo in self._undo if who is owner]
        self._undo = [entry for entry in self._undo if entry[0] is not owner]
        for undo in reversed(mine):
            undo()

"""Runs behaviours: their hooks in entity order, what happens when one raises, and their part of a snapshot."""

from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter
from threading import get_ident
from time import perf_counter
from traceback import format_exception
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from talos.core.events import ScriptErrorRecord
from talos.core.plugin import Plugin
from talos.errors import TalosError
from talos.game.behavior import Behavior
from talos.game.blame import blame
from talos.game.budget.call import Call, Overrun
from talos.game.budget.policy import Budget
from talos.game.budget.watchdog import WATCHDOG
from talos.game.context import Context, Script
from talos.game.entity import Entity
from talos.game.values import Sharing, decode, encode, show

if TYPE_CHECKING:
    from talos.game.game import Game

_ORDER = attrgetter("order")


class ScriptView(msgspec.Struct, frozen=True):
    """A behaviour as observers see it; `state` is a copy, in JSON's terms."""

    module: str
    state: dict[str, Any]
    enabled: bool


class _Saved(msgspec.Struct):
    handle: int
    id: str
    cls: str
    module: str
    order: tuple[int, int]
    enabled: bool
    started: bool
    listeners: list[tuple[str, str]]
    state: dict[str, Any]


class _Roster:
    """Scripts in entity order. Only those that have a hook are on its roster, so idle ones cost nothing."""

    def __init__(self) -> None:
        self.scripts: list[Script] = []

    def enrol(self, script: Script, wanted: bool = True) -> None:
        index = bisect_left(self.scripts, script.order, key=_ORDER)
        present = index < len(self.scripts) and self.scripts[index] is script
        self.scripts[index : index + present] = [script] if wanted else []


class Scripts(Plugin):
    """Every behaviour in a game."""

    name = "behaviors"

    def build(self, game: "Game") -> None:
        self._game, self._history, self.budget = game, game.history, Budget(game)
        self._meter = self.budget.meter
        self._clear()
        game.add_system(self._hear, "input", name="behaviors.on_event")
        game.add_system(self._update, "update", name="behaviors")
        game.add_system(self._touch, "physics", name="behaviors.on_touch")

    def attach(self, entity: Entity, behavior: Behavior, module: str | None = None) -> None:
        """Put `behavior` on `entity`, after any that it has."""
        others = self._by_handle.get(entity.handle)
        order = self._game.world._serial(entity.handle), others[-1].order[1] + 1 if others else 0
        self._enrol(Script(entity, behavior, module or self._game._modules.name_of(type(behavior)), order))

    def detach(self, handle: int, cls: type[Behavior] = Behavior) -> None:
        """Take an entity's behaviours of that class away, and let each dispose."""
        leaving = [script for script in self._by_handle.get(handle, ()) if isinstance(script.behavior, cls)]
        # All leave before any disposes, since a dispose hook may despawn its own entity.
        for script in leaving:
            self._by_handle[handle].remove(script)
            for roster in (self._new, self._updating, self._listening, self._waiting):
                roster.enrol(script, False)
        if leaving and not self._by_handle[handle]:
            del self._by_handle[handle]
        for script in leaving:
            running, script.enabled = script.enabled and script.started, False
            if running:
                self._guard(script, "dispose", script.behavior.dispose)

    def detach_all(self) -> None:
        """End the scene for every behaviour, in entity order."""
        for handle in sorted(self._by_handle, key=lambda handle: self._by_handle[handle][0].order):
            self.detach(handle)

    def listen(self, script: Script) -> None:
        """Note that `script` has begun to listen for an event."""
        self._listening.enrol(script, script.enabled)

    def on(self, handle: int) -> list[Behavior]:
        """Return an entity's behaviours."""
        return [script.behavior for script in self._by_handle.get(handle, ())]

    def handles(self) -> list[int]:
        """Return the living entities that have behaviours."""
        return [handle for handle in self._by_handle if handle in self._game.world]

    def views(self, handle: int) -> list[ScriptView]:
        """Return an entity's behaviours as observers see them."""
        scripts = self._by_handle.get(handle, ())
        return [ScriptView(script.module, show(vars(script.behavior)), script.enabled) for script in scripts]

    def save(self) -> list[_Saved]:
        scripts = sorted((script for scripts in self._by_handle.values() for script in scripts), key=_ORDER)
        sharing = Sharing()
        return [self._save(script, sharing) for script in scripts]

    def exposed(self) -> object:
        return [
            (handle, id(script), script.enabled, script.listeners, vars(script.behavior))
            for handle, scripts in self._by_handle.items()
            for script in scripts
        ]

    def check(self, data: Any) -> None:
        self._revive(data)

    def load(self, data: Any) -> None:
        self._clear()
        for script in self._revive(data):
            self._enrol(script)

    def close(self) -> None:
        WATCHDOG.forget(self._meter)

    def _clear(self) -> None:
        self._by_handle: dict[int, list[Script]] = {}
        self._new, self._updating, self._listening = _Roster(), _Roster(), _Roster()
        self._waiting = _Roster()
        self._swept = -1

    def _enrol(self, script: Script) -> None:
        script.ctx = Context(self._game, script)
        object.__setattr__(script.behavior, "_entity", script.entity)
        cls = type(script.behavior)
        if not self._by_handle:
            WATCHDOG.watch(self._meter)
        self._by_handle.setdefault(script.entity.handle, []).append(script)
        self._new.enrol(script, not script.started)
        self._updating.enrol(script, cls.update is not Behavior.update)
        self._waiting.enrol(script, cls.while_paused is not Behavior.while_paused)
        self._listening.enrol(script, cls.on_event is not Behavior.on_event or bool(script.listeners))

    def _hear(self, game: "Game", dt: float) -> None:
        paused = game.paused  # as the tick began
        self._sweep()
        if self._new.scripts:
            starting, self._new.scripts = self._new.scripts, []
            try:
                for script in starting:
                    self._start(script)
            finally:  # in a strict game an error leaves the loop, and the rest must not be forgotten
                for script in starting:
                    self._new.enrol(script, script.enabled and not script.started)
        for message in game.events._arrived:
            for script in tuple(self._by_handle.get(message.to, ()) if message.to else self._listening.scripts):
                self._call(script, "onEvent", script.behavior.on_event, message.name, message.data)
                for name, method in tuple(script.listeners):
                    if name == message.name:
                        self._call(script, "listener", getattr(script.behavior, method), message.data)
        if paused:
            self._wait()

    def _wait(self) -> None:
        for script in tuple(self._waiting.scripts):
            self._call(script, "update", script.behavior.while_paused)

    def _update(self, game: "Game", dt: float) -> None:
        for script in tuple(self._updating.scripts):
            self._call(script, "update", script.behavior.update, dt)

    def _touch(self, game: "Game", dt: float) -> None:
        touches, game.events._touches = game.events._touches, []
        for touch in touches:
            pair = touch.a, touch.b
            if not any(handle in self._by_handle for handle in pair) or not all(h in game.world for h in pair):
                continue
            for me, other in zip(pair, (game.entity(touch.b), game.entity(touch.a)), strict=True):
                for script in tuple(self._by_handle.get(me, ())):
                    if touch.trigger:
                        self._call(script, "onTrigger", script.behavior.on_trigger, other, touch.entering)
                    else:
                        self._call(script, "onCollision", script.behavior.on_collision, other, touch.entering)

    def _sweep(self) -> None:
        """Let go of the behaviours of entities that a kernel, or `game.world`, has despawned."""
        world = self._game.world
        if self._swept != world._structure and self._by_handle:
            structure = world._structure
            handles = np.fromiter(self._by_handle, np.int64, len(self._by_handle))
            gone = handles[~world.alive(handles)].tolist()
            for handle in sorted(gone, key=lambda handle: self._by_handle[handle][0].order):
                self.detach(handle)
            self._swept = structure

    def _start(self, script: Script) -> None:
        if script.enabled and not script.started and script.entity.handle in self._game.world:
            script.started = True
            self._guard(script, "init", script.behavior.init)

    def _call(self, script: Script, phase: str, hook: Callable[..., object], *arguments: object) -> None:
        if not script.started:
            self._start(script)
        if script.enabled and script.entity.handle in self._game.world:
            self._guard(script, phase, hook, *arguments)

    def _guard(self, script: Script, phase: str, hook: Callable[..., object], *arguments: object) -> None:
        start = perf_counter()
        meter = self._meter
        call = meter.call = Call(meter.call, get_ident(), phase)
        try:
            try:
                if self._history._answers:
                    self.budget.foresee(script, call)
                hook(script.ctx, *arguments)
            finally:
                meter.call = call.outer
                if call.tidy is not None:
                    call.tidy()
            if call.overran_ms:  # it caught what was to stop it, so what it did next depends on the machine
                raise Overrun
        except (Exception, Overrun) as error:
            script.enabled = False
            if call.overran_ms or isinstance(error, Overrun):
                self.budget.report(script, call, error)
                return
            message, trace = blame(error, self._game.project.root), "".join(format_exception(error))
            self._game.events._record(ScriptErrorRecord, script.entity.id, script.module, phase, message, trace)
            if self._game.strict:
                raise
        finally:
            self._game.profiler._log += (f"{script.module}:{phase}", script.entity.id, start, perf_counter())

    def _save(self, script: Script, sharing: Sharing) -> _Saved:
        entity, cls, state = script.entity, type(script.behavior), {}
        for name, value in vars(script.behavior).items():
            try:
                state[name] = encode(self._game, value, sharing)
            except (TalosError, RecursionError) as error:
                cause = error if isinstance(error, TalosError) else "it contains itself; break the loop"
                raise TalosError(f'entity "{entity.id}", {cls.__name__}.{name}: {cause}') from None
        header = entity.handle, entity.id, self._game._modules.name_of(cls), script.module, script.order
        return _Saved(*header, script.enabled, script.started, script.listeners, state)

    def _revive(self, data: Any) -> list[Script]:
        game, scripts = self._game, []
        shared: dict[int, Any] = {}
        for saved in msgspec.convert(data, list[_Saved]):
            cls = game._modules.find_class(saved.cls)
            if not issubclass(cls, Behavior):
                raise TalosError(f'"{saved.cls}" was saved as a behaviour, and is not one')
            # A field or a listener that the class has lost since is dropped, and a new field takes its default.
            kept = {name: decode(game, value, shared) for name, value in saved.state.items() if name in cls._defaults}
            behavior = cls(**kept)
            listeners = [(name, method) for name, method in saved.listeners if callable(getattr(cls, method, None))]
            entity = Entity(game, saved.handle, saved.id)
            scripts.append(Script(entity, behavior, saved.module, saved.order, saved.enabled, saved.started, listeners))
        return scripts

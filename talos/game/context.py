"""`ctx`: what a behaviour's hooks are given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from talos.core.events import LogRecord, ScriptWarningRecord
from talos.core.input import Actions
from talos.core.plain import plain
from talos.errors import TalosError, suggest
from talos.game.behavior import Behavior
from talos.game.subsystems import SUBSYSTEMS

if TYPE_CHECKING:
    from talos.game.entity import Entity
    from talos.game.game import Game
    from talos.game.session import Session
    from talos.game.store import Store
    from talos.ui.handle import UiHandle


@dataclass(slots=True, eq=False)
class Script:
    """One behaviour on one entity."""

    entity: "Entity"
    behavior: Behavior
    module: str
    order: tuple[int, int]  # the entity's serial, then this script's place on it
    enabled: bool = True
    started: bool = False
    listeners: list[tuple[str, str]] = field(default_factory=list)  # event and method, by name, so they can be saved
    ctx: "Context" = field(init=False)


class Bus:
    """`ctx.events`."""

    def __init__(self, game: "Game", script: Script) -> None:
        self._game, self._script = game, script

    def emit(self, name: str, data: object = None) -> None:
        """Raise an event, which behaviours hear at the start of the next tick."""
        self._game.events.emit(name, data, by=self._script.entity.handle)

    def on(self, name: str, method: Callable[["Context", Any], object]) -> None:
        """Call `method(ctx, data)`, a method of this behaviour, for each event called `name`."""
        listener = self._listener(name, method)
        if listener not in self._script.listeners:
            self._script.listeners.append(listener)
            self._game._scripts.listen(self._script)

    def off(self, name: str, method: Callable[["Context", Any], object]) -> None:
        """Undo `on`. It is harmless if that was never called."""
        listener = self._listener(name, method)
        if listener in self._script.listeners:
            self._script.listeners.remove(listener)

    def _listener(self, name: str, method: Callable[..., object]) -> tuple[str, str]:
        called = getattr(method, "__name__", "")
        if not isinstance(name, str) or getattr(self._script.behavior, called, None) != method:
            raise TalosError(
                'events.on takes a name and a method of this behaviour, as in ctx.events.on("hit", self.on_hit); '
                "other functions cannot be saved"
            )
        return name, called


class Context:
    """A behaviour's entity, its game, and the handles that plugins add, such as `body`, `controller` and `camera`."""

    __slots__ = ("_script", "_warned", "entity", "events", "game", "hud", "rng")

    def __init__(self, game: "Game", script: Script) -> None:
        self.game = game
        self.entity = script.entity
        self.hud = game.hud
        self.rng = game.rng
        self.events = Bus(game, script)
        self._script = script
        self._warned: tuple[str, ...] = ()

    @property
    def input(self) -> Actions:
        """The actions of the player who drives this entity; for any other entity, the first player's."""
        controls = self.game.input
        return controls._actions_for(self.entity.handle) or controls.actions

    @property
    def frame(self) -> int:
        """The number of this tick; the first is 1."""
        return self.game.frame

    @property
    def time(self) -> float:
        """Seconds of play."""
        return self.game.time

    @property
    def session(self) -> "Session":
        """Pausing, the time scale, changes of scene, save slots and rewinding."""
        return self.game.session

    @property
    def save(self) -> "Store":
        """Settings and scores, kept in the user's data folder."""
        return self.game.save

    @property
    def ui(self) -> "UiHandle":
        """The stack of screens, and what is on them."""
        return self.game.ui

    def after(
        self, seconds: float, event: str, data: object = None, *, repeat: bool = False, private: bool = False
    ) -> int:
        """Do as `game.after`, for as long as this entity lives. Only its own behaviours hear a `private` event."""
        return self.game._timing.after(seconds, event, data, repeat, self.entity.handle, private)

    def tween(
        self,
        field: str,
        to: object,
        seconds: float,
        *,
        ease: str = "linear",
        delay: float = 0.0,
        loop: str = "once",
        done: str | None = None,
    ) -> int:
        """Do as `game.tween`, for this entity."""
        return self.game.tween(self.entity, field, to, seconds, ease=ease, delay=delay, loop=loop, done=done)

    def cancel(self, which: int | str) -> bool:
        """Stop a timer or a tween by its id, or this entity's timers of an event. Return whether any was running."""
        return self.game._timing.cancel(which, self.entity.handle)

    def log(self, message: object, data: object = None) -> None:
        """Put a `log` record among the game's events."""
        self.game.events._record(LogRecord, self.entity.id, str(message), plain(data, "the data of a log record"))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self.game._contexts and any(name in subsystem.verbs for subsystem in SUBSYSTEMS):
            self.game._subsystems.expect([name])  # only code outside the project mentions it, such as a library's
        factory = self.game._contexts.get(name)
        if factory is None and not any(name in subsystem.contexts for subsystem in SUBSYSTEMS):
            if hasattr(type(self.game), name) or name in vars(self.game):
                raise AttributeError(f'ctx has no "{name}", but the game has: use ctx.game.{name}')
            if hasattr(type(self.entity), name):
                raise AttributeError(f'ctx has no "{name}", but its entity has: use ctx.entity.{name}')
            known = [*self.game._contexts, *(other for other in dir(self) if not other.startswith("_"))]
            raise AttributeError(f'ctx has no "{name}" in this scene{suggest(name, known)}')
        handle = factory(self.entity) if factory else None
        if handle is None and name not in self._warned:
            self._warned += (name,)
            message = f"ctx.{name} is None, because this entity lacks the component; add it, or test for None"
            self.game.events._record(ScriptWarningRecord, self.entity.id, self._script.module, "null-handle", message)
        return handle

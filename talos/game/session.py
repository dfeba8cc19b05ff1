"""`ctx.session`: pausing, the pace of play, changes of scene, save slots, rewinding and quitting."""

from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from talos.core.plugin import Plugin
from talos.errors import TalosError
from talos.game.history.packing import pack, unpack
from talos.game.notices import report
from talos.game.scenes import Fade, Scenes
from talos.game.snapshot import Snapshot
from talos.game.timing import ticks_in
from talos.game.userdata import delete_file, folder_of, slot_file, slot_name, slots_in

if TYPE_CHECKING:
    from talos.game.game import Game

SLOWEST, FASTEST = 0.1, 10.0


class _Saved(msgspec.Struct):
    paused: bool = False
    held: Annotated[int, msgspec.Meta(ge=0)] = 0
    time_scale: Annotated[float, msgspec.Meta(ge=SLOWEST, le=FASTEST)] = 1.0
    fade: Fade = Fade()


class SessionPlugin(Plugin):
    """Keeps the session's state, and moves its fade on in every tick, paused or not."""

    name = "session"

    def build(self, game: "Game") -> None:
        self._game = game
        self.time_scale = 1.0
        self.quitting = False  # about the run, not the world: no snapshot has it, and no restore takes it back
        self.scenes = Scenes(game)
        game.add_system(lambda game, dt: self.scenes.advance(), "input", name=self.name)

    def clear(self) -> None:
        """Start again, for a new scene."""
        self.load({})

    def save(self) -> _Saved:
        return _Saved(self._game._halted, self._game._held, self.time_scale, self.scenes.fade)

    def check(self, data: Any) -> None:
        msgspec.convert(data, _Saved)

    def load(self, data: Any) -> None:
        saved = msgspec.convert(data, _Saved)
        self._game.paused, self._game._held = saved.paused, min(saved.held, self._game.frame)
        self.time_scale, self.scenes.fade = saved.time_scale, saved.fade


class Session:
    """`ctx.session` and `game.session`.

    What replaces the world happens when the tick in hand ends, and an event tells how it went. Between ticks it
    happens at once, and a failure is a `TalosError`.
    """

    __slots__ = ("_game", "_plugin")

    def __init__(self, game: "Game", plugin: SessionPlugin) -> None:
        self._game, self._plugin = game, plugin

    @property
    def paused(self) -> bool:
        """Whether time and the world stand still."""
        return self._game.paused

    def pause(self) -> None:
        """Hold time and the world from the next tick on. Frames still count, and input and events still arrive."""
        self._game.paused = True

    def resume(self) -> None:
        """Let time and the world go on, from the next tick."""
        self._game.paused = False

    @property
    def time_scale(self) -> float:
        """Seconds of play in a real second. It sets how often ticks run, and each is as long as ever."""
        return self._plugin.time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        given: object = scale
        if not isinstance(given, Real) or not SLOWEST <= scale <= FASTEST:
            raise TalosError(f"time_scale is from {SLOWEST:g} to {FASTEST:g}, not {scale!r}; to stop time, use pause()")
        self._plugin.time_scale = float(scale)

    @property
    def _pace(self) -> float:
        """How fast a host should run ticks: `time_scale`, but 1 in a pause, so that a menu answers as usual."""
        return 1.0 if self._game.paused else self._plugin.time_scale

    @property
    def quitting(self) -> bool:
        """Whether `quit` has been called."""
        return self._plugin.quitting

    def quit(self) -> None:
        """End the run after this tick, as closing the window does. A replay, or code that calls `step`, plays on."""
        self._plugin.quitting |= not self._game.replaying

    def restart(self, fade: float = 0.0) -> None:
        """Start this scene again, exactly as a fresh load would."""
        self._plugin.scenes.ask(None, ticks_in(fade, self._game.dt, "fade"))

    def load_scene(self, path: str | Path, fade: float = 0.3) -> None:
        """Fade to black for `fade` seconds while a scene's files are read, start it, and fade back in."""
        if not isinstance(path, str | Path):
            raise TalosError(f'load_scene takes a path in the project, such as "scenes/two.scene.json", not {path!r}')
        self._plugin.scenes.ask(str(path), ticks_in(fade, self._game.dt, "fade"))

    def rewind(self, seconds: float) -> None:
        """Go back by `seconds`, or as far as is kept, but not past a restore or a change of scene."""
        game = self._game
        ticks = round(ticks_in(seconds, game.dt, "rewind"))

        def go_back() -> None:
            left, hands = game.frame, game.input._save()
            game.rewind(max(game.history.earliest, left - ticks))
            loads = game.input._loads
            game.input._carry(hands)
            game.history._overlook(loads)
            game.events._post("rewound", {"seconds": (left - game.frame) * game.dt})

        self._attempt(go_back, "rewind-failed", {})

    def slots(self) -> list[str]:
        """Return the names of this game's save slots, the newest first."""
        return list(self._game.outside("talos.slots", lambda: slots_in(folder_of(self._game.project))))

    def save_slot(self, name: str) -> None:
        """Save the whole game under a name, which may be any text."""
        game, path, ticking = self._game, self._path(name), self._game.history._busy

        def save() -> None:
            game.outside("talos.save_slot", lambda: None if game.replaying else game.snapshot().save(path))
            if ticking:  # from outside, saving is only reading, which must not change the game
                game.events._post("slot-saved", {"slot": name})

        self._attempt(save, "slot-save-failed", {"slot": name})

    def load_slot(self, name: str, *, solver: bool = True) -> None:
        """Go to the moment that a slot holds. For a file from someone else, pass `solver=False`."""
        game, path = self._game, self._path(name)

        def read() -> bytes:
            if slot_name(path.name) not in slots_in(path.parent):
                raise TalosError(f'nothing is saved in the slot "{name}"')
            return pack(Snapshot.load(path, solver=solver))

        def load() -> None:
            hands = game.input._save()
            game.restore(unpack(game.outside("talos.load_slot", read)))
            game.input._carry(hands)
            game.events._post("slot-loaded", {"slot": name})

        self._attempt(load, "slot-load-failed", {"slot": name})

    def delete_slot(self, name: str) -> None:
        """Delete a slot. It is harmless if there is none."""
        game, path = self._game, self._path(name)
        self._attempt(
            lambda: game.outside("talos.delete_slot", lambda: None if game.replaying else delete_file(path)),
            "slot-delete-failed",
            {"slot": name},
        )

    def _path(self, name: str) -> Path:
        return folder_of(self._game.project) / slot_file(name)

    def _attempt(self, action: Callable[[], object], failure: str, data: dict[str, object]) -> None:
        def guarded() -> None:
            try:
                action()
            except TalosError as error:
                report(self._game, failure, data, error)

        self._game.between_ticks(guarded if self._game.history._busy else action)

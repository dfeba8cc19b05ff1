"""`Budget`: how long a hook may run, and how a stop enters the history's log."""

from contextlib import suppress
from functools import partial
from numbers import Real
from traceback import format_exception
from typing import TYPE_CHECKING

from talos.core.events import ScriptErrorRecord
from talos.errors import TalosError
from talos.game.behavior import HOOKS
from talos.game.blame import blame
from talos.game.budget.call import Call, Overrun
from talos.game.budget.watchdog import Meter
from talos.game.history.packing import pack, unpack

if TYPE_CHECKING:
    from talos.game.context import Script
    from talos.game.game import Game

_FOR_INIT = 5  # times the budget, since `init` may build a level
_FOR_REPLAYS = 10  # a hook that finished when it was recorded should finish on a slower machine too
_OUTCOME = "talos.budget.outcome"


class Budget:
    """What is behind `game.behavior_budget`. It is a setting, and no part of a snapshot."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self.seconds = game.project.behavior_budget
        self.meter = Meter(self._allowance)

    @property
    def seconds(self) -> float:
        """The processor time that one call of a hook may use; 0 for no limit."""
        return self._seconds

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        given: object = seconds
        if not isinstance(given, Real) or not seconds >= 0:
            raise TalosError(f"a budget is a number of seconds, or 0 for no limit, not {seconds!r}")
        self._seconds = float(seconds)

    def foresee(self, script: "Script", call: Call) -> None:
        """Stop a call before it starts, if the log that is being played says that it was stopped."""
        name = _name(script, call)
        if any(reading.name == name for reading in self._game.history._answers):
            raise Overrun

    def report(self, script: "Script", call: Call, error: BaseException) -> None:
        """Log that a call was stopped, and leave a `script_error`: in a replay, the same one as the first time."""
        game = self._game
        advice = TalosError(
            f"{HOOKS.get(call.phase, call.phase)} was stopped after {call.overran_ms / 1000:.1f} s; end the loop, "
            "spread the work over several ticks, or raise behavior_budget in talos.toml"
        ).with_traceback(error.__traceback__)
        found = blame(advice, game.project.root), "".join(format_exception(advice)), round(call.overran_ms, 1)
        message, trace, ms = game.outside(_name(script, call), lambda: found)
        game.events._record(ScriptErrorRecord, script.entity.id, script.module, "budget", message, trace, ms)
        if game.history._busy:  # asked for twice over, so that it comes after all else that the tick asks for
            game.between_ticks(partial(game.between_ticks, self._settle))
        else:
            game.history._disturb()
        if game.strict:
            raise TalosError(message) from error

    def _settle(self) -> None:
        """How far the hook got depends on the machine, so the log holds the state that its tick left."""
        game = self._game
        if not (game.history.seconds or game.history._sink or game.replaying):
            return
        with suppress(TalosError):  # a game that cannot be saved can be neither rewound nor recorded
            now = game.snapshot()
            logged = unpack(game.outside(_OUTCOME, lambda: pack(now)))
            if logged.digest() != now.digest():
                loads = game.input._loads
                game.restore(logged)
                game.history._overlook(loads)

    def _allowance(self, call: Call) -> float:
        seconds = self._seconds * (_FOR_INIT if call.phase == "init" else 1)
        return seconds * (_FOR_REPLAYS if self._game.replaying else 1)


def _name(script: "Script", call: Call) -> str:
    serial, place = script.order
    return f"talos.budget.{serial}.{place}.{call.phase}"

"""Plays a replay into a game, in place of its controls, and checks each tick against it."""

from typing import TYPE_CHECKING

import msgspec

from talos.errors import TalosError
from talos.game.history import divergence
from talos.game.history.divergence import Divergence, Marker
from talos.game.history.log import Turn
from talos.game.history.packing import unpack
from talos.game.history.replay import Replay, Tick, short_hash

if TYPE_CHECKING:
    from talos.game.game import Game


class Playback:
    """Puts `game` where the replay began. From then on, each of its ticks takes what came from outside from there."""

    def __init__(self, game: "Game", replay: Replay) -> None:
        self._game, self.replay, self._start = game, replay, unpack(replay.start)
        self.played = 0
        self.divergence: Divergence | None = None
        game.history._source = self
        try:
            if game.snapshot() != self._start:  # a game that is there already keeps its solver, which pymunk needs
                game.restore(self._start)
        except TalosError as error:
            game.history._source = None
            raise TalosError(f"cannot start the replay: {error}") from None
        game.history._start_afresh()

    @property
    def done(self) -> bool:
        """Whether every tick has been played."""
        return self.played == len(self.replay.ticks)

    @property
    def explained(self) -> bool:
        """Whether it has diverged, and playing on would tell no more."""
        return self.divergence is not None and self.divergence.checkpoint is not None

    @property
    def crash(self) -> str | None:
        """What the recorded run ended by raising, if it did."""
        turn = self.replay.ticks[-1].turn if self.replay.ticks else None
        return turn.error if turn else None

    def next_turn(self) -> Turn:
        """Return the log of the tick that is about to run."""
        if self.done:
            raise TalosError(f"the replay ends at frame {self._game.frame}, so there is no tick to run")
        self.played += 1
        return self.replay.ticks[self.played - 1].turn or Turn()

    def ticked(self, error: str | None) -> bool:
        """Check the tick that has just ended. Return whether the recorded run went on after such an error."""
        tick = self.replay.ticks[self.played - 1]
        if error is not None:
            return not self.done and tick.turn is not None and tick.turn.error is not None
        try:
            self._check(tick)
        except (msgspec.DecodeError, LookupError, TypeError, ValueError) as error:
            raise TalosError(f"the replay is damaged at frame {tick.frame} ({error}); use another copy") from None
        return False

    def _check(self, tick: Tick) -> None:
        if self.divergence is None and tick.hash and short_hash(snapshot := self._game.snapshot()) != tick.hash:
            places = divergence.places(self._recorded_marks(), snapshot) if tick.marks else []
            self.divergence = Divergence(tick.frame, bool(tick.marks), places)
        if (found := self.divergence) is not None and found.checkpoint is None and tick.checkpoint:
            found.checkpoint = tick.frame
            found.changes = divergence.changes(unpack(tick.checkpoint), self._game.snapshot(), found.places)

    def _recorded_marks(self) -> divergence.Marks:
        marks: dict[str, bytes | None] = dict(Marker().marks(self._start))
        for tick in self.replay.ticks[: self.played]:
            if tick.marks:
                marks |= msgspec.msgpack.decode(tick.marks, type=dict[str, bytes | None])
        return {place: mark for place, mark in marks.items() if mark is not None}

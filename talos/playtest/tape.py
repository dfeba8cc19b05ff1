"""The tape: a game's input tick by tick, with a snapshot every few seconds to branch from and to cut clips at."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from talos.core.input.signals import Signal
from talos.errors import TalosError
from talos.game.game import Game
from talos.game.loading import load_apart
from talos.game.snapshot import Snapshot

Turn = Sequence[Signal]
_LONGEST_CLIP = 12.0  # seconds


@dataclass(frozen=True, eq=False, repr=False)
class Leg:
    """The input from one snapshot to the next, and the digest of that. Legs form a tree, whose root is the start."""

    before: "Leg | None"
    turns: list[Turn]
    end: int  # ticks from the start
    digest: str

    def line(self) -> list["Leg"]:
        """Return the legs from the start to this one."""
        legs = [self]
        while (before := legs[-1].before) is not None:
            legs.append(before)
        return legs[::-1]


class Moment(NamedTuple):
    """Somewhere to go back to: the last few legs that led there, each with the snapshot at its end."""

    recent: tuple[tuple[Leg, Snapshot], ...]

    @property
    def leg(self) -> Leg:
        return self.recent[-1][0]


class Clip(NamedTuple):
    """A few seconds that can be played again. Without a `start`, they are all since the game was loaded."""

    start: Snapshot | None
    turns: list[Turn]


@contextmanager
def open_game(path: str) -> Iterator[Game]:
    """Load a game that has no saves and writes none, and keeps no history, whose checkpoints go by the wall clock."""
    with (
        tempfile.TemporaryDirectory(prefix="talos-playtest-") as saves,
        load_apart(path, None, Path(saves), strict=False, for_replay=True) as game,
    ):
        game.history.seconds = 0
        yield game


def feed(game: Game, turns: Sequence[Turn]) -> Iterator[int]:
    """Play taped input, and yield after each tick how many have run."""
    for count, turn in enumerate(turns, 1):
        game.input._save().queue += turn
        game.step()
        yield count


class Tape:
    """Steps a game. While the game holds something that cannot be saved, no moment is added, and `problem` says why."""

    def __init__(self, game: Game) -> None:
        self._game, self._turns, self._queued = game, list[Turn](), len(game.input._save().queue)
        self.moment: Moment | None = None
        self.problem = ""
        self.start = self.mark()

    def step(self) -> None:
        """Run a tick on the input that has been queued since the last."""
        self._turns.append(self._game.input._save().queue[self._queued :] or ())
        self._game.step()
        self._queued = len(self._game.input._save().queue)  # the game's own code queued these, and will again

    def mark(self) -> Moment | None:
        """Return this moment. It must come straight after a tick, before any input is queued."""
        if self.moment is not None and not self._turns:
            return self.moment
        game = self._game
        try:
            snapshot = game.snapshot()
        except TalosError as error:
            self.problem = str(error)
            return None
        before, recent = (self.moment.leg, self.moment.recent) if self.moment else (None, ())
        leg = Leg(before, self._turns, len(self._turns) + (before.end if before else 0), snapshot.digest())
        while len(recent) > 1 and (leg.end - recent[1][0].end) * game.dt > _LONGEST_CLIP:
            recent = recent[1:]
        self.moment, self._turns = Moment((*recent, (leg, snapshot))), []
        if game.meta.physics == "pymunk":  # it drifts from an unbroken run, but two restores agree, as a clip needs
            game.restore(snapshot)
        return self.moment

    def go(self, moment: Moment) -> None:
        """Go back to a moment, and tape a new branch from there."""
        self._game.restore(moment.recent[-1][1])
        self.moment, self._turns, self._queued = moment, [], len(self._game.input._save().queue)

    def clip(self, ticks: int) -> Clip:
        """Return at least the last `ticks` ticks, as far as they are kept."""
        if self.moment is None:
            return Clip(None, list(self._turns))
        recent, turns = list(self.moment.recent), list(self._turns)
        while len(recent) > 1 and len(turns) < ticks:
            turns = recent.pop()[0].turns + turns
        return Clip(recent[-1][1], turns)

"""Makes replays: of a whole run as it is played, and of the last seconds before a crash."""

from typing import TYPE_CHECKING

import msgspec

from talos.errors import TalosError
from talos.game.history.divergence import Marker
from talos.game.history.log import Restore, Turn
from talos.game.history.packing import pack
from talos.game.history.replay import Replay, Tick, short_hash
from talos.game.snapshot import Snapshot
from talos.version import VERSION

if TYPE_CHECKING:
    from talos.game.game import Game

_NEAREST = 60  # ticks between checkpoints
_BYTES_A_TICK = 500  # and further apart, so that they add no more than this to the file
_LARGEST = 1 << 30


class Recording:
    """Records every tick from now on, until the game holds what cannot be saved; then `problem` says so."""

    def __init__(self, game: "Game") -> None:
        try:
            start = game.snapshot()
        except TalosError as error:
            raise TalosError(f"cannot record a replay: {error}") from None
        self._game, self._marker = game, Marker()
        self._replay = Replay(VERSION, game._chosen_seed, pack(start), [])
        self._marks = self._marker.marks(start)
        self._last: Snapshot | None = None  # what the last tick left, unless it has a checkpoint
        self._due, self._size = _NEAREST, 0
        self.problem: str | None = None
        game.history._start_afresh()
        game.history._sink = self

    def ticked(self, turn: Turn) -> None:
        """Take a tick that has just ended."""
        if self.problem is not None:
            return
        if turn.error is not None or any(isinstance(entry, Restore) for entry in turn.entries):
            self._keep_checkpoint()  # a restore would hide whatever has gone wrong since the last one
        tick = Tick(self._game.frame, None if turn == Turn() else turn)
        if turn.error is None:
            try:
                self._last = self._game.snapshot()
            except TalosError as error:
                self.spoil(str(error))
                return
            old, self._marks = self._marks, self._marker.marks(self._last)
            marks = {
                place: mark for place in {**old, **self._marks} if (mark := self._marks.get(place)) != old.get(place)
            }
            tick.hash, tick.marks = short_hash(self._last), msgspec.msgpack.encode(marks)
        self._replay.ticks.append(tick)
        self._size += len(msgspec.msgpack.encode(tick))
        self._due -= 1
        if self._due <= 0:
            self._keep_checkpoint()
        if self._size > _LARGEST:
            self.spoil(f"it has reached {_LARGEST >> 30} GiB, the most that is recorded")

    def spoil(self, problem: str) -> None:
        """End with the ticks so far."""
        self.problem = self.problem or f"the replay ends before frame {self._game.frame}: {problem}"
        self._game.history._sink = None

    def finish(self) -> Replay:
        """Stop recording, and return the replay."""
        self._game.history._sink = None
        self._keep_checkpoint()
        return self._replay

    def _keep_checkpoint(self) -> None:
        if self._last is not None:
            self._replay.ticks[-1].checkpoint = packed = pack(self._last)
            self._last, self._due = None, max(_NEAREST, len(packed) // _BYTES_A_TICK)
            self._size += len(packed)


def recent(game: "Game") -> Replay | None:
    """Return what history holds as a replay, up to the tick that failed if one did. Only checkpoints have hashes."""
    stretches = list(game.history._timeline.stretches)
    unsaved = [index for index, stretch in enumerate(stretches) if stretch.checkpoint is None]
    start, restore = b"", None
    ticks: list[Tick] = []
    for stretch in stretches[max(unsaved, default=-1) + 1 :]:
        assert stretch.checkpoint is not None
        packed = pack(stretch.checkpoint)
        if not start or not ticks:
            start = packed
        elif stretch.cause == "time" and restore is None:
            ticks[-1].hash, ticks[-1].checkpoint = short_hash(stretch.checkpoint), packed
        else:
            restore = Restore(packed)
        failed = [game.history._failed] if game.history._failed and stretch is stretches[-1] else []
        for frame, turn in enumerate([*stretch.turns, *failed], stretch.start + 1):
            ticks.append(Tick(frame, turn))
            if restore is not None:
                rest = turn or Turn()
                ticks[-1].turn, restore = Turn([restore, *rest.entries], rest.readings, rest.error), None
    return Replay(VERSION, game._chosen_seed, start, ticks) if ticks else None

"""The recent past as stretches, each a checkpoint and the log of the ticks after it, kept within a budget."""

from collections import deque
from dataclasses import dataclass, field, replace
from typing import Literal

from talos.game.history.log import Turn
from talos.game.snapshot import Snapshot

# Why a stretch begins: only to keep re-runs short; because Python wrote to the game; or with a restore or a scene.
Cause = Literal["time", "write", "jump"]
_OVERHEAD = 400  # bytes of Python objects for each column of a checkpoint, and for each tick that has a log


@dataclass(eq=False)
class Stretch:
    """Frames `start` to `end`. Without a checkpoint they cannot be reached, and `problem` says why."""

    start: int
    cause: Cause
    checkpoint: Snapshot | None
    systems: frozenset[str]  # those that ran in it
    problem: str = ""
    turns: list[Turn | None] = field(default_factory=list)
    size: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.turns)

    def weigh(self) -> int:
        """Return about how many bytes it holds."""
        size = sum(map(_weight, filter(None, self.turns)))
        if (saved := self.checkpoint) is not None:
            world = saved._world
            size += len(world.free) + len(world.serials) + len(saved._core.data)
            size += sum(len(part.data) for part in saved._plugins.values())
            size += sum(len(seen.handles) + len(seen.values) for seen in world.seen.values())
            for table in (*world.tables, *world.resources, *(channel.table for channel in world.channels)):
                columns = [column for fields in table.components.values() for column in fields.values()]
                size += len(table.handles) + sum(len(column.data) for column in columns) + _OVERHEAD * len(columns)
        return size


def _weight(turn: Turn) -> int:
    return _OVERHEAD * (1 + len(turn.entries)) + sum(len(reading.value) for reading in turn.readings)


class Timeline:
    """Stretches, oldest first. A restore can bring a frame's number round again, and then the latest one counts."""

    def __init__(self) -> None:
        self.stretches: deque[Stretch] = deque()
        self.size = 0
        self._ticks = 0

    def copy(self) -> "Timeline":
        """Return one that shares the checkpoints, and that cutting this one leaves whole."""
        twin = Timeline()
        twin.stretches = deque(replace(each, turns=each.turns.copy()) for each in self.stretches)
        twin.size, twin._ticks = self.size, self._ticks
        return twin

    def begin(self, stretch: Stretch) -> None:
        """Add a stretch, which takes the ticks from now on."""
        stretch.size = stretch.weigh()
        self.size += stretch.size
        self.stretches.append(stretch)

    def add(self, turn: Turn | None) -> None:
        """Add a tick to the last stretch."""
        last = self.stretches[-1]
        last.turns.append(turn)
        self._ticks += 1
        if turn is not None:
            last.size += (weight := _weight(turn))
            self.size += weight

    def trim(self, ticks: int, budget: int) -> None:
        """Let go of what the last `ticks` do not need, then of what `budget` has no room for."""
        stretches = self.stretches
        while len(stretches) > 1 and self._ticks - len(stretches[0].turns) > ticks:
            self._drop()
        while len(stretches) > 1 and self.size > budget:
            if not self._thin():
                self._drop()

    def find(self, frame: int) -> Stretch | None:
        """Return the stretch that has the latest `frame`, as its tick left it if that is still kept."""
        found = None
        for stretch in reversed(self.stretches):
            if stretch.start <= frame <= stretch.end and (found is None or stretch.checkpoint is not None):
                found = stretch
                if frame > stretch.start or stretch.cause == "jump":
                    break
                if stretch.cause == "time" and stretch.checkpoint is not None:
                    break
            elif found is not None:
                break
        return found

    def earliest(self, now: int) -> int:
        """Return the oldest frame from which every one up to `now` can be reached, with no jump between."""
        for stretch in reversed(self.stretches):
            if stretch.checkpoint is None:
                break
            now = min(now, stretch.start)
            if stretch.cause == "jump":
                break
        return now

    def spans(self) -> list[tuple[int, int]]:
        """Return the first and last of each run of frames that can be reached."""
        spans: list[tuple[int, int]] = []
        for start, end in sorted((each.start, each.end) for each in self.stretches if each.checkpoint is not None):
            if spans and start <= spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans

    def cut(self, stretch: Stretch, frame: int) -> None:
        """Forget all that came after `frame` of `stretch`."""
        while self.stretches[-1] is not stretch:
            self._forget(self.stretches.pop())
        self._forget(stretch)
        del stretch.turns[frame - stretch.start :]
        stretch.size = stretch.weigh()
        self.size, self._ticks = self.size + stretch.size, self._ticks + len(stretch.turns)

    def _thin(self) -> bool:
        """Join the two shortest neighbours that only time divides. That loses no frame; it lengthens a re-run."""
        pairs = zip(self.stretches, list(self.stretches)[1:-1], strict=False)
        joinable = [(a, b) for a, b in pairs if b.cause == "time" and a.checkpoint and a.systems == b.systems]
        if not joinable:
            return False
        first, second = min(joinable, key=lambda pair: len(pair[0].turns) + len(pair[1].turns))
        self.stretches.remove(second)
        self.size -= first.size + second.size
        first.turns += second.turns
        first.size = first.weigh()
        self.size += first.size
        return True

    def _drop(self) -> None:
        self._forget(self.stretches.popleft())

    def _forget(self, stretch: Stretch) -> None:
        self.size -= stretch.size
        self._ticks -= len(stretch.turns)

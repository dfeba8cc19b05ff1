"""Records a running game into the trace, after every tick. It only reads, and runs on the game's thread."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.api.feed import Feed
from talos.api.live.numbers import Scrubber
from talos.api.trace import KEYFRAME_EVERY, MOST_DELTAS, POSE, SCALED, TURNED, Row, Trace, Traced
from talos.core.hierarchy import WorldTransform
from talos.core.identity import BARE, Identity
from talos.core.transform import Static, Transform
from talos.ecs import kernel, symbol_of
from talos.ecs.columns import Columns
from talos.ecs.layout import SLOT_MASK
from talos.game import Game

_CHANGES = int(Row.CHANGES)


def _differs(now: Any, was: Any) -> Any:
    return (now != was) & ((now == now) | (was == was))  # a NaN that stays one has not moved


@kernel(
    "i8(const i8[::1], const i8[:, ::1], const f4[:, ::1], const f4[:, ::1], const f4[:, ::1],"
    " i8[::1], f4[:, ::1], i8[:, ::1], f4[:, ::1], b1, i8)"
)
def _collect(
    handles: Any,
    whose: Any,
    positions: Any,
    rotations: Any,
    scales: Any,
    owners: Any,
    seen: Any,
    rows: Any,
    poses: Any,
    keyframe: bool,
    count: int,
) -> int:
    """Add the entities of a table that differ from what was `seen` in their slots. Return the count, kept or not."""
    for row in range(len(handles)):
        slot = np.uint64(handles[row] & SLOT_MASK)
        moved = turned = scaled = keyframe or owners[slot] != handles[row]
        for axis in range(3):
            moved |= _differs(positions[row, axis], seen[slot, axis])
            scaled |= _differs(scales[row, axis], seen[slot, 7 + axis])
        for axis in range(4):
            turned |= _differs(rotations[row, axis], seen[slot, 3 + axis])
        if not (moved | turned | scaled):
            continue
        at, count = np.uint64(count), count + 1
        if count > len(rows):
            owners[slot] = 0  # so that it is listed whole once there is room
            continue
        owners[slot] = handles[row]
        for axis in range(3):
            poses[at, axis] = seen[slot, axis] = positions[row, axis]
            poses[at, 7 + axis] = seen[slot, 7 + axis] = scales[row, axis]
        for axis in range(4):
            poses[at, 3 + axis] = seen[slot, 3 + axis] = rotations[row, axis]
        for column in range(_CHANGES):
            rows[at, column] = whose[row, column]
        rows[at, _CHANGES] = TURNED * turned | SCALED * scaled
    return count


class Tracer:
    """Make it after whatever publishes the game's events into `feed`, so that a tick's events are there first."""

    def __init__(self, game: Game, feed: Feed, scrubber: Scrubber) -> None:
        self.trace = Trace(scrubber, feed._give_way)
        self._game, self._feed = game, feed
        self._collect: Callable[..., int] = _collect.prepare()
        query = game.world.query
        self._queries = (  # only a child has a `WorldTransform`
            query(Transform, Identity, without=[Static, WorldTransform]),
            query(Transform, without=[Static, WorldTransform, Identity]),
            query(WorldTransform, Identity, without=[Static]),
            query(WorldTransform, without=[Static, Identity]),
        )
        self._tables: list[tuple[NDArray[Any], ...]] = []
        self._owners, self._seen = np.zeros(0, np.int64), np.zeros((0, POSE), np.float32)  # by slot
        self._rows, self._poses = np.empty((MOST_DELTAS, len(Row)), np.int64), np.empty((MOST_DELTAS, POSE), np.float32)
        self._structure = self._frame = self._loads = -1
        self._scene = game.meta
        self._seq = 0
        self._mark = game.world._mark()
        self.catch_up()
        game.on_commit(self.catch_up)

    def catch_up(self) -> None:
        """Record the tick that has just run, or begin again if the game was restored, rewound or loaded."""
        game = self._game
        if game.input._loads != self._loads or game.meta is not self._scene or not 0 <= game.frame - self._frame <= 1:
            self._structure = -1
            self.trace.restart(self._traced(keyframe=True))
            self._loads, self._scene = game.input._loads, game.meta
        elif game.frame != self._frame:
            self.trace.append(self._traced(keyframe=game.frame % KEYFRAME_EVERY == 0))
        self._frame = game.frame
        if self._feed._last_seq != self._seq:
            # A tick that ends in a restore has raised events in a past that is no longer traced.
            self.trace.add_events(
                [event for event in self._feed._events_after(self._seq, 0) if event.frame == game.frame]
            )
            self._seq = self._feed._last_seq

    def _traced(self, keyframe: bool) -> Traced:
        game, count = self._game, 0
        game._hierarchy.propagate()
        reshaped = self._structure != game.world._structure
        if reshaped:
            self._find_tables()
        if keyframe or reshaped or any(query._was_written(self._mark) for query in self._queries):
            for table in self._tables:
                count = self._collect(*table, self._owners, self._seen, self._rows, self._poses, keyframe, count)
        self._mark = game.world._mark()
        kept = min(count, MOST_DELTAS)
        return Traced(game.frame, keyframe, self._rows[:kept].copy(), self._poses[:kept].copy(), count - kept)

    def _find_tables(self) -> None:
        """Take views of the tables, which hold until the world's structure next changes."""
        self._tables = [
            (poses.handles, self._whose(poses, *identities), poses.position, poses.rotation, poses.scale)
            for query in self._queries
            for poses, *identities in query.tables(readonly=True)
        ]
        self._structure = self._game.world._structure
        slots = max((int((handles & SLOT_MASK).max()) + 1 for handles, *_ in self._tables), default=0)
        if slots > len(self._owners):
            more = 2 * slots - len(self._owners)
            self._owners, self._seen = np.pad(self._owners, (0, more)), np.pad(self._seen, ((0, more), (0, 0)))

    def _whose(self, table: Columns, identities: Columns | None = None) -> NDArray[np.int64]:
        """Return the columns of `Row` that name each entity, since it may be gone by the time that someone reads."""
        world, handles = self._game.world, table.handles
        whose = np.empty((len(handles), _CHANGES), np.int64)
        whose[:, Row.SERIAL] = whose[:, Row.NUMBER] = world._serials(handles)
        whose[:, Row.STEM] = symbol_of(BARE)
        if identities is not None:
            named = identities.stem != symbol_of("")
            np.copyto(whose[:, Row.STEM], identities.stem, where=named)
            np.copyto(whose[:, Row.NUMBER], identities.number, where=named)
        return whose

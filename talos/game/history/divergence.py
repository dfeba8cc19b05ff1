"""Says where a run parts from its replay: by small marks at the very tick, and by values at a checkpoint."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import msgspec
import numpy as np

from talos.ecs.cells import ColumnState
from talos.ecs.storage import slot_of
from talos.game.history import contents
from talos.game.history.contents import Piece
from talos.game.snapshot import Snapshot

Marks = dict[str, bytes]
_ENTITIES = "which entities exist, or what components they have"
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SHOWN, _WIDEST = 8, 60
_ABSENT = "absent"


@dataclass
class Divergence:
    """`places` differ at `frame`, the first that does unless the replay has no hash for every tick."""

    frame: int
    first: bool
    places: list[str]
    checkpoint: int | None = None  # the frame at which `changes` were found
    changes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"diverges {'at' if self.first else 'by'} frame {self.frame}{', in:' if self.places else '.'}"]
        lines += _listed(self.places)
        if self.changes:
            lines += [f"At frame {self.checkpoint}, the next checkpoint:", *_listed(self.changes)]
        return "\n".join(lines)


def _listed(items: list[str]) -> list[str]:
    return [f"  {item}" for item in items[:_SHOWN]] + ["  and more"] * (len(items) > _SHOWN)


class Marker:
    """Gives each place in a snapshot a few bytes that change when it does.

    A column's mark is two sums of its rows' hashes, the second weighted by each entity's slot. So when one row
    differs, the ratio of the two differences says whose it is.
    """

    def __init__(self) -> None:
        self._last: dict[str, tuple[list[Piece], bytes]] = {}

    def marks(self, snapshot: Snapshot) -> Marks:
        """Return the mark of every place."""
        marks = {_ENTITIES: _crc([(table.handles, list(table.components)) for table in snapshot._world.tables])}
        marks |= {place: _crc(value) for place, value in contents.loose(snapshot)}
        last, self._last = self._last, {}
        for name, pieces in contents.columns(snapshot).items():
            known = last.get(name)
            self._last[name] = known if known and known[0] == pieces else (pieces, _sums(pieces))
            marks[name] = self._last[name][1]
        return marks


def _crc(value: object) -> bytes:
    return zlib.crc32(msgspec.msgpack.encode(value)).to_bytes(4, "little")


def _weights(handles: bytes) -> np.ndarray:
    return np.asarray(slot_of(np.frombuffer(handles, np.int64)) + 1, np.uint64)


def _sums(pieces: list[Piece]) -> bytes:
    weights = _weights(b"".join(handles for handles, _ in pieces))
    if contents.is_numeric(pieces[0][1]):
        data = b"".join(column.data for _, column in pieces)
        words = np.frombuffer(data, np.uint8 if pieces[0][1].kind == "bool" else np.uint32).reshape(len(weights), -1)
    else:
        rows = (row for _, column in pieces for row in contents.values(column))
        words = np.frombuffer(b"".join(map(_crc, rows)), np.uint32).reshape(-1, 1)
    hashes = weights * _MIX
    for word in words.T:
        hashes = (hashes ^ word) * _MIX
        hashes ^= hashes >> np.uint64(29)
    return np.array([hashes.sum(), hashes @ weights], np.uint64).tobytes()


def places(recorded: Marks, snapshot: Snapshot) -> list[str]:
    """Return the places at which a snapshot differs from the one that had these marks."""
    marks, columns, ids = Marker().marks(snapshot), contents.columns(snapshot), contents.ids(snapshot)
    differing = [place for place in {**marks, **recorded} if marks.get(place) != recorded.get(place)]
    exact: list[str] = []
    vague: list[str] = []
    for place in differing:
        if place not in columns:
            (exact if place.startswith("entity ") or place == _ENTITIES else vague).append(place)
        elif _ENTITIES not in differing:  # or else every column that they have differs
            handle = _odd_one(columns[place], marks[place], recorded.get(place, b""))
            exact.append(f'entity "{ids[handle]}", {place}' if handle else f"{place}, of several entities")
    return exact + vague


def _odd_one(pieces: list[Piece], ours: bytes, theirs: bytes) -> int:
    if len(ours) != len(theirs):
        return 0
    handles = b"".join(handles for handles, _ in pieces)
    plain, weighted = np.frombuffer(ours, np.uint64) - np.frombuffer(theirs, np.uint64)
    found = np.frombuffer(handles, np.int64)[_weights(handles) * plain == weighted]
    return int(found[0]) if len(found) == 1 else 0


def changes(recorded: Snapshot, snapshot: Snapshot, suspects: list[str]) -> list[str]:
    """Return how some places differ between two snapshots, with those that `suspects` name first."""
    found = list(islice(_changes(recorded, snapshot, suspects), 10_000))
    found.sort(key=lambda change: change[0] not in suspects)
    return [f"{place}: {how}" for place, how in found[: _SHOWN + 1]]


def _changes(recorded: Snapshot, snapshot: Snapshot, suspects: list[str]) -> Iterator[tuple[str, str]]:
    before, after = dict(contents.loose(recorded)), dict(contents.loose(snapshot))
    loose = [
        (place, _how(old, new))
        for place in {**before, **after}
        if _crc(old := before.get(place, _ABSENT)) != _crc(new := after.get(place, _ABSENT))
    ]
    yield from (change for change in loose if change[0].startswith("entity "))
    ids = contents.ids(recorded), contents.ids(snapshot)
    were, are = (set(each.values()) for each in ids)
    yield from ((f'entity "{id}"', "was there, and now is not") for id in ids[0].values() if id not in are)
    yield from ((f'entity "{id}"', "is there now, and was not") for id in ids[1].values() if id not in were)
    olds, news = contents.columns(recorded), contents.columns(snapshot)
    for name in sorted({**olds, **news}, key=lambda name: not any(name in suspect for suspect in suspects)):
        if olds.get(name) != news.get(name):
            then, now = _cells(olds.get(name, []), ids[0]), _cells(news.get(name, []), ids[1])
            for id in {**then, **now}:
                if id in were and id in are and repr(old := then.get(id, _ABSENT)) != repr(new := now.get(id, _ABSENT)):
                    yield f'entity "{id}", {name}', _how(old, new)
    yield from (change for change in loose if not change[0].startswith("entity "))


def _cells(pieces: list[Piece], ids: dict[int, str]) -> dict[str, object]:
    return {
        ids[handle]: value
        for handles, column in pieces
        for handle, value in zip(np.frombuffer(handles, np.int64).tolist(), contents.values(column), strict=True)
    }


def _how(old: object, new: object) -> str:
    was, now = _text(old), _text(new)
    return "differs" if isinstance(old, bytes) or was == now else f"was {was}, and is now {now}"


def _text(value: object) -> str:
    if isinstance(value, ColumnState):
        rows = contents.values(value)
        value = rows[0] if len(rows) == 1 else rows
    if isinstance(value, tuple) and all(isinstance(part, float) for part in value):
        return f"({', '.join(f'{part:.8g}' for part in value)})"
    text = _ABSENT if value is _ABSENT else f"{value:.9g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= _WIDEST else f"{text[:_WIDEST]}..."

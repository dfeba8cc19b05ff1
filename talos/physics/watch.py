"""Finds the entities whose fields differ from what physics last saw, whoever wrote them and however."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.ecs import World, kernel, schema_of, slot_of, table_of

Handles = NDArray[np.int64]
Words = NDArray[np.uint32]
NOBODY: Handles = np.empty(0, np.int64)


@kernel("void(const u4[:, ::1], const i8[::1], const u4[:, ::1], i8, i8[::1])")
def flag_differences(words: Words, slots: Handles, seen: Words, bit: int, flags: Handles) -> None:
    """Set `bit` for each row that is not what its slot held. Bits are compared, so a NaN is found only once."""
    for row in range(len(slots)):
        difference = 0
        for word in range(words.shape[1]):
            difference |= words[row, word] ^ seen[slots[row], word]
        if difference:
            flags[row] |= bit


def _words(column: NDArray[Any]) -> Words:
    cells = column.astype(np.uint32) if column.dtype == np.bool_ else np.ascontiguousarray(column).view(np.uint32)
    return cells.reshape(len(column), -1)


class Changes(NamedTuple):
    """Entities that differ or are new, with a bit in `flags` for each field that does; and those no longer there."""

    handles: Handles = NOBODY
    flags: Handles = NOBODY
    gone: Handles = NOBODY


NO_CHANGES = Changes()


class Seen(Struct, array_like=True):
    """A saved watch."""

    handles: bytes
    fields: list[bytes]


class Watch:
    """Some fields of one component, as last seen on the entities that have one of `among`, or on all."""

    def __init__(self, world: World, cls: type, fields: Sequence[str], among: Sequence[type] = ()) -> None:
        self._world, self._cls, self._fields = world, cls, tuple(fields)
        self._all = world.query(cls)
        narrowed = [world.query(cls, with_=[one], without=list(among[:n])) for n, one in enumerate(among)]
        self._queries = narrowed or [self._all]
        self._columns = [schema_of(cls).field(name) for name in fields]
        self._owners: Handles = NOBODY  # by slot, as are the rows of `_seen`
        self._seen: list[Words] = [np.empty((0, max(field.size // 4, 1)), np.uint32) for field in self._columns]
        self._mark = self._version = -1

    def bit(self, field: str) -> int:
        """Return the bit of `Changes.flags` that stands for a field."""
        return 1 << self._fields.index(field)

    def written_since(self, mark: int) -> bool:
        """Return whether anyone may have written the component since `mark`."""
        return self._all.written_since(mark)

    def changes(self) -> Changes:
        """Return what differs. Asking changes nothing."""
        if not self._all.written_since(self._mark):
            return NO_CHANGES
        written = [query for query in self._queries if query.written_since(self._mark)]
        found = [
            self._compare(rows)
            for query in written
            for (rows,) in query.tables(readonly=True)
            if table_of(rows).written_since(self._mark, self._columns)
        ]
        gone = self._gone() if any(query.version > self._version for query in written) else NOBODY
        found = [changes for changes in found if len(changes[0])]
        if not found:
            return Changes(gone=gone) if len(gone) else NO_CHANGES
        return Changes(np.concatenate([one[0] for one in found]), np.concatenate([one[1] for one in found]), gone)

    def accept(self, changes: Changes, mark: int, structure: int) -> None:
        """Take as seen all that `changes` returned, as of the world's present mark and structure."""
        if changes is not NO_CHANGES:
            self._owners[slot_of(changes.gone)] = 0
            self.look(changes.handles)
        self._mark, self._version = mark, structure

    def look(self, handles: Handles) -> None:
        """Take these entities as seen."""
        if len(handles):
            slots = self._slots(handles)
            self._owners[slots] = handles
            for name, seen in zip(self._fields, self._seen, strict=True):
                seen[slots] = _words(self._world.read(handles, self._cls, name))

    def write(self, handles: Handles, **columns: NDArray[np.float32]) -> None:
        """Write fields of entities that have been seen, without that counting as a change.

        Nobody else may have written the component since `accept`.
        """
        slots = slot_of(handles)
        for name, values in columns.items():
            self._world.write(handles, self._cls, name, values)
            self._seen[self._fields.index(name)][slots] = values.view(np.uint32)
        self._mark = self._world.mark()

    def save(self) -> Seen:
        """Return what has been seen, in the order of slots."""
        slots = np.flatnonzero(self._owners)
        return Seen(self._owners[slots].tobytes(), [seen[slots].tobytes() for seen in self._seen])

    def load(self, saved: Seen) -> None:
        """Take back, in a new watch, what `save` returned."""
        handles = np.frombuffer(saved.handles, np.int64)
        if len(handles):
            slots = self._slots(handles)
            self._owners[slots] = handles
            for data, seen in zip(saved.fields, self._seen, strict=True):
                seen[slots] = np.frombuffer(data, np.uint32).reshape(len(slots), -1)

    def _compare(self, rows: Any) -> tuple[Handles, Handles]:
        handles = rows.handles
        slots = self._slots(handles)
        flags = np.negative(self._owners[slots] != handles, dtype=np.int64)  # a newcomer differs in every field
        for index, name in enumerate(self._fields):
            flag_differences(_words(getattr(rows, name)), slots, self._seen[index], 1 << index, flags)
        rows = flags.nonzero()[0]
        return handles[rows], flags[rows]

    def _gone(self) -> Handles:
        members = np.concatenate([query.handles() for query in self._queries])
        slots = self._slots(members) if len(members) else NOBODY
        others = self._owners.copy()
        others[slots[others[slots] == members]] = 0
        return others[others != 0]

    def _slots(self, handles: Handles) -> Handles:
        slots: Handles = np.ascontiguousarray(slot_of(handles), np.int64)
        if (needed := int(slots.max()) + 1) > len(self._owners):
            extra = 2 * needed - len(self._owners)
            self._owners = np.pad(self._owners, (0, extra))
            self._seen = [np.pad(seen, ((0, extra), (0, 0))) for seen in self._seen]
        return slots

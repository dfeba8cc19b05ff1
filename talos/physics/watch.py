"""Finds the entities whose fields differ from what physics last saw, whoever wrote them and however."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.ecs import Columns, World, kernel, schema_of, slot_of, stamped_since, table_of

Handles = NDArray[np.int64]
Words = NDArray[np.uint32]
Cells = NDArray[np.float32]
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


@kernel("void(const f4[:, :], const i8[:, ::1], f4[:, ::1], f4[:, ::1])")
def scatter(values: Cells, routes: Handles, column: Cells, seen: Cells) -> None:
    """Copy rows of `values`. A route is the row there, the row in `column`, and the slot in `seen`."""
    for route in range(len(routes)):
        for axis in range(values.shape[1]):
            value = values[routes[route, 0], axis]
            column[routes[route, 1], axis] = value
            seen[routes[route, 2], axis] = value


class Changes(NamedTuple):
    """Entities that differ or are new, and those that are no longer there."""

    handles: Handles = NOBODY
    flags: Handles = NOBODY  # a bit for each field that differs
    words: Sequence[Words] = ()  # each field as it is now
    gone: Handles = NOBODY

    def only(self, chosen: NDArray[Any]) -> "Changes":
        """Return the changes to some of the entities, given as a mask or as indices."""
        return Changes(self.handles[chosen], self.flags[chosen], [field[chosen] for field in self.words])


NO_CHANGES = Changes()


class Seen(Struct, array_like=True):
    """A saved watch."""

    handles: bytes
    fields: list[bytes]


class _Sheet:
    """One table's watched columns. It is good until rows come or go."""

    def __init__(self, rows: Columns, names: Sequence[str]) -> None:
        self.table, self.handles, self.slots = table_of(rows), rows.handles, slot_of(rows.handles)
        self.handle_words = _words(self.handles)
        columns = [getattr(rows, name) for name in names]
        self._columns = [column if column.dtype == np.bool_ else _words(column) for column in columns]

    def fields(self) -> list[Words]:
        return [cells.astype(np.uint32)[:, None] if cells.ndim == 1 else cells for cells in self._columns]


def _words(column: NDArray[Any]) -> Words:
    return column.view(np.uint32).reshape(len(column), -1)


class Watch:
    """Some fields of one component, as last seen on the entities that have one of `among`, or on all."""

    def __init__(self, world: World, cls: type, fields: Sequence[str], among: Sequence[type] = ()) -> None:
        self._world, self._names = world, tuple(fields)
        self._fields = [schema_of(cls).field(name) for name in fields]
        narrowed = [world.query(cls, with_=[one], without=list(among[:n])) for n, one in enumerate(among)]
        self._queries = narrowed or [world.query(cls)]
        self._owners: Handles = NOBODY  # by slot, as are the rows of `_seen`
        self._seen: list[Words] = [np.empty((0, max(field.size // 4, 1)), np.uint32) for field in self._fields]
        self._mark = self._structure = -1
        self._sheets: list[_Sheet] = []
        self._stamps: list[memoryview] = []  # of all the sheets
        self._listed = self._version = -1  # the world's structure when they were last checked, and last made
        self._routed: tuple[int, bytes] | None = None
        self._routes: list[tuple[Columns, Handles]] = []

    def bit(self, field: str) -> int:
        """Return the bit of `Changes.flags` that stands for a field."""
        return 1 << self._names.index(field)

    def written_since(self, mark: int) -> bool:
        """Return whether anyone may have written these fields since `mark`, entities that have gone aside."""
        self._catch_up()
        return stamped_since(mark, self._stamps)

    def stamps(self) -> list[memoryview]:
        """Return what `written_since` reads. It is good until the world's structure changes."""
        self._catch_up()
        return self._stamps

    def changes(self) -> Changes:
        """Return what differs. Asking changes nothing."""
        found: Sequence[Changes] = ()
        if self.written_since(self._mark):
            written = [sheet for sheet in self._sheets if sheet.table.written_since(self._mark, self._fields)]
            found = [changes for changes in map(self._compare, written) if changes]
        gone = self._gone() if self._version > self._structure else NOBODY
        if not found:
            return Changes(gone=gone) if len(gone) else NO_CHANGES
        if len(found) == 1:
            return Changes(*found[0][:3], gone)
        handles, flags, words, _ = zip(*found, strict=True)
        fields = [np.concatenate(field) for field in zip(*words, strict=True)]
        return Changes(np.concatenate(handles), np.concatenate(flags), fields, gone)

    def take(self, changes: Changes) -> None:
        """Take some changes as seen."""
        if len(changes.gone):
            self._owners[slot_of(changes.gone)] = 0
        if len(changes.handles):
            slots = slot_of(changes.handles)
            self._owners[slots] = changes.handles
            for seen, words in zip(self._seen, changes.words, strict=True):
                seen[slots] = words

    def rest(self, mark: int, structure: int) -> None:
        """Note that every change has been taken, as of the world's present mark and structure."""
        self._mark, self._structure = mark, structure

    def write(self, handles: Handles, *fields: Cells) -> None:
        """Write the first fields of entities that have been seen, without that counting as a change.

        Nobody else may have written the component since `rest`.
        """
        self._catch_up()
        if self._routed != (key := (self._version, handles.tobytes())):
            self._routed, self._routes = key, self._route(handles)
        for field, values, words in zip(self._fields, fields, self._seen, strict=False):
            seen = words.view(np.float32)
            for rows, routes in self._routes:
                column = table_of(rows).columns[field]  # borrowing a view would cost more than the copy
                scatter(values, routes, column.cells, seen)
                column.touch()
        self._mark = self._world.mark()

    def save(self) -> Seen:
        """Return what has been seen, in the order of slots."""
        slots = np.flatnonzero(self._owners)
        return Seen(self._owners[slots].tobytes(), [seen[slots].tobytes() for seen in self._seen])

    def load(self, saved: Seen) -> None:
        """Take back, in a new watch, what `save` returned."""
        if len(handles := np.frombuffer(saved.handles, np.int64)):
            words = [np.frombuffer(data, np.uint32).reshape(len(handles), -1) for data in saved.fields]
            self._make_room(slot_of(handles))
            self.take(Changes(handles, words=words))

    def _route(self, handles: Handles) -> list[tuple[Columns, Handles]]:
        """Return each table that holds some of `handles`, with the routes that `scatter` takes."""
        source = np.full(len(self._owners), -1)
        source[slot_of(handles)] = np.arange(len(handles))
        found = []
        for (rows,) in [table for query in self._queries for table in query.tables()]:
            slots = slot_of(rows.handles)
            if len(chosen := (source[slots] >= 0).nonzero()[0]):
                routes = np.empty((len(chosen), 3), np.int64)
                routes[:, 0], routes[:, 1], routes[:, 2] = source[slots[chosen]], chosen, slots[chosen]
                found.append((rows, routes))
        return found

    def _catch_up(self) -> None:
        if self._listed != (structure := self._world.structure):
            self._listed = structure
            if self._version != (version := max(query.version for query in self._queries)):
                tables = [rows for query in self._queries for (rows,) in query.tables(readonly=True)]
                self._version, self._sheets = version, [_Sheet(rows, self._names) for rows in tables]
                self._stamps = [stamp for sheet in self._sheets for stamp in sheet.table.stamps(self._fields)]
                for sheet in self._sheets:
                    self._make_room(sheet.slots)

    def _compare(self, sheet: _Sheet) -> Changes | None:
        flags, fields = np.zeros(len(sheet.slots), np.int64), sheet.fields()
        # A newcomer to its slot differs in every field.
        flag_differences(sheet.handle_words, sheet.slots, _words(self._owners), -1, flags)
        for index, words in enumerate(fields):
            flag_differences(words, sheet.slots, self._seen[index], 1 << index, flags)
        different = flags.nonzero()[0]
        return Changes(sheet.handles, flags, fields).only(different) if len(different) else None

    def _gone(self) -> Handles:
        others = self._owners.copy()
        for sheet in self._sheets:
            others[sheet.slots[others[sheet.slots] == sheet.handles]] = 0
        gone: Handles = others[others != 0]
        return gone

    def _make_room(self, slots: Handles) -> None:
        if (needed := int(slots.max()) + 1) > len(self._owners):
            self._owners = _grown(self._owners, 2 * needed)
            self._seen = [_grown(seen, 2 * needed) for seen in self._seen]


def _grown(rows: NDArray[Any], count: int) -> NDArray[Any]:
    grown = np.zeros((count, *rows.shape[1:]), rows.dtype)
    grown[: len(rows)] = rows
    return grown

"""Finds the entities whose fields differ from what physics last saw, whoever wrote them and however."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.ecs import World, kernel, schema_of, slot_of
from talos.ecs.layout import SLOT_MASK, Col, Head
from talos.ecs.memory import octets, singles, words
from talos.ecs.table import Table

Handles = NDArray[np.int64]
Words = NDArray[np.uint32]
Cells = NDArray[np.float32]
NOBODY: Handles = np.empty(0, np.int64)
_NO_WORDS: Words = np.empty((0, 0), np.uint32)


@kernel("i8(const i8[:, ::1], const i8[::1], const i8[::1], const u4[:, ::1], i8[:, ::1], u4[:, ::1], i8)")
def find_differences(
    sheets: Handles, starts: Handles, owners: Handles, seen: Words, found: Handles, now: Words, mark: int
) -> int:
    """List the rows that are not what their slots held, and return how many. Bits are compared, so NaN is found once.

    A sheet is the address of a table and of each of its watched columns, and one that nobody has written since `mark`
    is passed over. Fields begin at `starts` in `seen` and `now`. `found` gets a row of handles and a row of flags.
    """
    count, fields = 0, len(starts) - 1
    for sheet in range(len(sheets)):
        head = words(sheets[sheet, 0])
        latest = head[Head.SHAPED]
        for field in range(fields):
            latest = max(latest, words(sheets[sheet, 1 + field])[Col.WRITTEN])
        for row in range(head[Head.COUNT] if latest >= mark else 0):
            handle = words(head[Head.HANDLES])[row]
            slot = handle & SLOT_MASK
            flags = 0 if owners[slot] == handle else -1  # a newcomer to its slot differs in every field
            for field in range(fields):
                column, at = words(sheets[sheet, 1 + field]), starts[field]
                cell = column[Col.CELLS] + row * column[Col.BYTES]
                for word in range(at, starts[field + 1]):
                    if column[Col.BYTES] == 1:
                        now[count, word] = octets(cell)[0] != 0
                    else:
                        now[count, word] = np.float32(singles(cell)[word - at]).view(np.uint32)
                    if now[count, word] != seen[slot, word]:
                        flags |= 1 << field
            if flags:
                found[0, count], found[1, count] = handle, flags
                count += 1
    return count


@kernel("void(const f4[:, :], const f4[:, :], const i8[:, ::1], const i8[:, ::1], u4[:, ::1], i8)")
def scatter(first: Cells, second: Cells, routes: Handles, sheets: Handles, seen: Words, stamp: int) -> None:
    """Copy rows of two fields to their columns, which are stamped as written, and to `seen`.

    A route is the row that is given, a sheet, the row in that sheet's table, and the slot in `seen`.
    """
    for route in range(len(routes)):
        given, row, slot, at = routes[route, 0], routes[route, 2], routes[route, 3], 0
        for field in range(2):
            values, column = second if field else first, words(sheets[routes[route, 1], 1 + field])
            column[Col.WRITTEN] = max(column[Col.WRITTEN], stamp)
            cell = singles(column[Col.CELLS] + row * column[Col.BYTES])
            for axis in range(values.shape[1]):
                cell[axis] = values[given, axis]
                seen[slot, at + axis] = np.float32(values[given, axis]).view(np.uint32)
            at += values.shape[1]


class Changes(NamedTuple):
    """Entities that differ or are new, and those that are no longer there."""

    handles: Handles = NOBODY
    flags: Handles = NOBODY  # a bit for each field that differs
    words: Words = _NO_WORDS  # the fields as they are now, side by side
    gone: Handles = NOBODY

    def only(self, chosen: NDArray[Any]) -> "Changes":
        """Return the changes to some of the entities, given as a mask or as indices."""
        return Changes(self.handles[chosen], self.flags[chosen], self.words[chosen])


NO_CHANGES = Changes()


class Seen(Struct, array_like=True):
    """A saved watch."""

    handles: bytes
    fields: list[bytes]


class Watch:
    """Some fields of one component, as last seen on the entities that have one of `among`, or on all."""

    def __init__(self, world: World, cls: type, fields: Sequence[str], among: Sequence[type] = ()) -> None:
        self._world, self._names = world, tuple(fields)
        self._fields = [schema_of(cls).field(name) for name in fields]
        narrowed = [world.query(cls, with_=[one], without=list(among[:n])) for n, one in enumerate(among)]
        self._queries = narrowed or [world.query(cls)]
        starts = [0, *accumulate(max(field.size // 4, 1) for field in self._fields)]
        self.spans = [slice(*ends) for ends in pairwise(starts)]  # of each field in `Changes.words`
        self._starts = np.array(starts, np.int64)
        self._owners: Handles = NOBODY  # by slot, as are the rows of `_seen`
        self._seen: Words = np.empty((0, starts[-1]), np.uint32)
        self._mark = self._structure = -1
        self._listed = self._version = -1  # the world's structure when the tables were last checked, and last listed
        self._routed: tuple[int, bytes] | None = None
        self._routes = NOBODY
        self._find, self._scatter = find_differences.prepare(), scatter.prepare()

    def bit(self, field: str) -> int:
        """Return the bit of `Changes.flags` that stands for a field."""
        return 1 << self._names.index(field)

    def stamps(self) -> list[int]:
        """Return what `stamped_since` takes to tell of writes to these fields, until the world's structure changes."""
        self._catch_up()
        return self._stamps

    def changes(self) -> Changes:
        """Return what differs. Asking changes nothing."""
        self._catch_up()
        count = self._find(self._sheets, self._starts, self._owners, self._seen, self._found, self._now, self._mark)
        gone = self._gone() if self._version > self._structure else NOBODY
        if not count:
            return Changes(gone=gone) if len(gone) else NO_CHANGES
        return Changes(self._found[0, :count].copy(), self._found[1, :count].copy(), self._now[:count].copy(), gone)

    def take(self, changes: Changes) -> None:
        """Take some changes as seen."""
        if len(changes.gone):
            self._owners[slot_of(changes.gone)] = 0
        if len(changes.handles):
            slots = slot_of(changes.handles)
            self._owners[slots], self._seen[slots] = changes.handles, changes.words

    def rest(self, mark: int, structure: int) -> None:
        """Note that every change has been taken, as of the world's present mark and structure."""
        self._mark, self._structure = mark, structure

    def write(self, handles: Handles, first: Cells, second: Cells) -> None:
        """Write the first two fields of entities that have been seen, without that counting as a change.

        Nobody else may have written the component since `rest`.
        """
        self._catch_up()
        if self._routed != (key := (self._version, handles.tobytes())):
            self._routed, self._routes = key, self._route(handles)
        self._mark = self._world._mark()
        self._scatter(first, second, self._routes, self._sheets, self._seen, self._mark - 1)  # as of before the mark

    def save(self) -> Seen:
        """Return what has been seen, in the order of slots."""
        slots = np.flatnonzero(self._owners)
        seen = self._seen[slots]
        return Seen(self._owners[slots].tobytes(), [seen[:, span].tobytes() for span in self.spans])

    def load(self, saved: Seen) -> None:
        """Take back, in a new watch, what `save` returned."""
        if len(handles := np.frombuffer(saved.handles, np.int64)):
            fields = [np.frombuffer(data, np.uint32).reshape(len(handles), -1) for data in saved.fields]
            self._make_room(slot_of(handles))
            self.take(Changes(handles, words=np.concatenate(fields, axis=1)))

    def _route(self, handles: Handles) -> Handles:
        """Return the routes that `scatter` takes, for those of `handles` that are watched."""
        source, slots = np.full(len(self._owners), -1), slot_of(self._handles)
        source[slot_of(handles)] = np.arange(len(handles))
        chosen = (source[slots] >= 0).nonzero()[0]
        firsts = np.array([0, *accumulate(map(len, self._tables))])
        sheets, routes = firsts.searchsorted(chosen, "right") - 1, np.empty((len(chosen), 4), np.int64)
        routes.T[:] = source[slots[chosen]], sheets, chosen - firsts[sheets], slots[chosen]
        return routes

    def _catch_up(self) -> None:
        if self._listed != (structure := self._world._structure):
            self._listed = structure
            if self._version != (version := max(query._membership for query in self._queries)):
                self._version = version
                self._list([table for query in self._queries for table in query._matches if len(table)])

    def _list(self, tables: list[Table]) -> None:
        """Take in the tables that have rows. What is made of them is good until rows come or go."""
        fields, self._tables = self._fields, tables
        sheets = [[table.address, *map(table.addresses.__getitem__, fields)] for table in tables]
        self._sheets = np.array(sheets, np.int64).reshape(len(tables), 1 + len(fields))
        self._stamps = [stamp for table in tables for stamp in table.stamp_addresses(fields)]
        self._handles = np.concatenate([NOBODY, *(table.handles[: len(table)] for table in tables)])
        self._found = np.empty((2, len(self._handles)), np.int64)
        self._now = np.empty((len(self._handles), self._seen.shape[1]), np.uint32)
        if tables:
            self._make_room(slot_of(self._handles))

    def _gone(self) -> Handles:
        others, slots = self._owners.copy(), slot_of(self._handles)
        others[slots[others[slots] == self._handles]] = 0
        gone: Handles = others[others != 0]
        return gone

    def _make_room(self, slots: Handles) -> None:
        if (needed := int(slots.max()) + 1) > len(self._owners):
            self._owners = _grown(self._owners, 2 * needed)
            self._seen = _grown(self._seen, 2 * needed)


def _grown(rows: NDArray[Any], count: int) -> NDArray[Any]:
    grown = np.zeros((count, *rows.shape[1:]), rows.dtype)
    grown[: len(rows)] = rows
    return grown

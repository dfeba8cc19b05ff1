"""Storage: a world's memory. It owns the tables and the slots, and makes room when a kernel runs out."""

import weakref
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from talos.ecs.fields import NDArray
from talos.ecs.kinds import Kind
from talos.ecs.layout import SLOT_BITS, SLOT_MASK, Head, Link, Op, Root, Slot
from talos.ecs.memory import address_of
from talos.ecs.structural import restructure
from talos.ecs.table import Column, Table
from talos.errors import DeadEntityError, TalosError

MOST_ENTITIES = 1 << 27
_FIRST_ROOM = 64


def slot_of(handles: Any) -> Any:
    """Return a small number for each handle, which no two living entities share: an index for side arrays."""
    return handles & SLOT_MASK


def as_handles(handles: Any) -> NDArray:
    """Return a handle, or a sequence of them, as a contiguous array."""
    array = np.asarray(handles)
    if array.size and (array.dtype.kind not in "iu" or array.ndim > 1):
        raise TalosError(f"expected a handle, or an array of handles, not {handles!r:.80}")
    return np.ascontiguousarray(array, np.int64).reshape(-1)


def dead(handle: object) -> DeadEntityError:
    """Return the error for a handle that leads nowhere."""
    return DeadEntityError(f"entity {handle} was despawned, or never existed; test for that with `handle in world`")


class Storage:
    """Tables and slots, and structural changes that happen at once."""

    def __init__(self) -> None:
        self._header = np.zeros(Root.SIZE, np.int64)
        self.root, self.state = address_of(self._header), self._header.data
        self.state[Root.CLOCK] = 1
        self.restructure = restructure.prepare()
        self.kinds: list[Kind] = []
        self.tables: list[Table] = []
        self.on_table: Callable[[Table], None] = lambda _: None
        self._by_numbers: dict[frozenset[int], Table] = {}
        self._with_objects: list[Table] = []
        self._directory: NDArray = np.zeros(0, np.int64)
        self._link_room = _FIRST_ROOM
        self.lent: set[Column] = set()
        self.slots: NDArray = np.zeros((0, Slot.SIZE), np.int64)
        self.serials: NDArray = np.zeros(0, np.int64)
        self.free: NDArray = np.zeros(0, np.int64)
        self.reserve_slots(_FIRST_ROOM)
        self.table_for(())

    def add_kind(self, kind: Kind) -> None:
        """Take in a component, which has the next number."""
        self.kinds.append(kind)
        if len(self.kinds) > self._link_room:
            self._link_room *= 2
            for table in self.tables:
                table.widen(self._link_room)

    def table_for(self, numbers: Iterable[int]) -> Table:
        """Return the table of a set of components, making it if need be."""
        key = frozenset(numbers)
        table = self._by_numbers.get(key)
        if table is None:
            kinds = sorted((self.kinds[number] for number in key), key=lambda kind: kind.schema.name)
            table = self._by_numbers[key] = Table(kinds, len(self.tables), self.state)
            table.widen(self._link_room)
            self.tables.append(table)
            if table.index == len(self._directory):
                self._directory = np.resize(self._directory, 2 * len(self.tables))
                self.state[Root.TABLES] = address_of(self._directory)
            self._directory[table.index] = table.address
            if table.objects:
                self._with_objects.append(table)
            self.on_table(table)
        return table

    def neighbour(self, table: Table, number: int) -> Table:
        """Return the table that differs by one component, and link the two so that kernels find it."""
        other = self.table_for(table.numbers ^ {number})
        table.links[number, Link.OTHER], other.links[number, Link.OTHER] = other.address, table.address
        return other

    def reserve_slots(self, needed: int) -> None:
        """Make room for `needed` slots in all."""
        if needed > MOST_ENTITIES:
            raise TalosError(f"a world holds at most {MOST_ENTITIES:,} entities, and this would make {needed:,}")
        if needed <= len(self.serials):
            return
        room, used = min(max(needed, 2 * len(self.serials)), MOST_ENTITIES), self.state[Root.SLOT_COUNT]
        slots, serials, free = np.zeros((room, Slot.SIZE), np.int64), np.zeros(room, np.int64), np.zeros(room, np.int64)
        slots[:used], serials[:used] = self.slots[:used], self.serials[:used]
        free[: self.state[Root.FREE_COUNT]] = self.free[: self.state[Root.FREE_COUNT]]
        self.slots, self.serials, self.free = slots, serials, free
        for word, array in ((Root.SLOTS, slots), (Root.SERIALS, serials), (Root.FREE, free)):
            self.state[word] = address_of(array)
        self.state[Root.SLOT_ROOM] = room

    def place(self, handle: Any) -> int:
        """Return where an entity is, or -1 if it is not alive."""
        try:
            return self.restructure(self.root, Op.LOCATE, 0, handle, 0)  # type: ignore[no-any-return]
        except OverflowError:
            return -1
        except TypeError:
            raise TalosError(f"expected an entity's handle, not {handle!r:.80}") from None

    def locate(self, handle: Any) -> tuple[Table, int]:
        """Return a living entity's table and row."""
        place = self.place(handle)
        if place < 0:
            raise dead(handle)
        return self.tables[place >> SLOT_BITS], place & SLOT_MASK

    def alive(self, handles: NDArray) -> NDArray:
        """Return whether each handle's entity is alive."""
        slots = np.minimum(slot_of(handles), len(self.slots) - 1)
        return (self.slots[slots, Slot.HANDLE] == handles) & (handles > 0)  # type: ignore[no-any-return]

    def require(self, handles: NDArray) -> None:
        """Raise DeadEntityError unless all are alive."""
        done = self.restructure(self.root, Op.VERIFY, 0, address_of(handles), len(handles))
        if done < len(handles):
            raise dead(handles[done])

    def group(self, handles: NDArray) -> list[tuple[Table, Any, NDArray]]:
        """Split living entities by table: the table, which of the handles are in it, and their rows."""
        self.require(handles)
        places = self.slots[slot_of(handles), Slot.PLACE]
        homes, rows = places >> SLOT_BITS, places & SLOT_MASK
        indices = np.bincount(homes).nonzero()[0].tolist()
        if len(indices) == 1:
            return [(self.tables[indices[0]], slice(None), rows)]
        return [(self.tables[home], chosen := homes == home, rows[chosen]) for home in indices]

    def spawn(self, table: Table, count: int) -> int:
        """Spawn entities with the staged values, and return the last one's handle."""
        self.reserve_slots(self.state[Root.SLOT_COUNT] + count - self.state[Root.FREE_COUNT])
        table.reserve(count)
        handle: int = self.restructure(self.root, Op.SPAWN, table.address, 0, count)
        return handle

    def change(self, op: int, number: int, handles: NDArray) -> None:
        """Despawn, add the staged value or remove, for each living entity of `handles`."""
        while len(handles := handles[self.restructure(self.root, op, number, address_of(handles), len(handles)) :]):
            source, _ = self.locate(handles[0])
            self.neighbour(source, number).reserve(min(len(handles), len(source)))
        self.release_orphans()

    def release_orphans(self) -> None:
        """Let go of the objects that moves have left past the ends of tables."""
        if self.state[Root.ORPHANS]:
            self.state[Root.ORPHANS] = 0
            for table in self._with_objects:
                count, reach = len(table), table.head[Head.REACH]
                if reach > count:
                    table.head[Head.REACH] = 0
                    for column in table.objects:
                        column.cells[count:reach] = None

    def lend(self, column: Column) -> NDArray:
        """Return a column's cells for writing. It counts as written for as long as any view of them exists."""
        column.touch()
        if not column.field.numeric:
            return column.cells
        lease = column.lease() if column.lease else None
        if lease is None:
            # Slices of an array that was made from a buffer keep that very array alive, so it tells when they are gone.
            lease = np.asarray(column.cells.data)
            column.lease = weakref.ref(lease)
            self.lent.add(column)
        return lease

    def mark(self) -> int:
        """Start a new stretch of time, and return it."""
        self.state[Root.CLOCK] = clock = self.state[Root.CLOCK] + 1
        if self.lent:
            self.lent = {column for column in self.lent if column.lease and column.lease() is not None}
            for column in self.lent:
                column.touch()
        return clock

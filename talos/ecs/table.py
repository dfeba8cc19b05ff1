"""Table: the rows of all entities that have one set of components, as a column for each field."""

import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from talos.ecs.fields import ArrayField, Field, NDArray
from talos.ecs.kinds import Kind
from talos.ecs.layout import WORD, Col, Head, Link, Root
from talos.ecs.memory import Slab, address_of

_FIRST_ROOM = 16


class Column:
    """One field's cells in one table."""

    def __init__(self, field: Field, slab: Slab, words: memoryview, world: memoryview) -> None:
        self.field, self._slab, self.words, self._world = field, slab, words, world
        self.cells = self.frozen = np.empty((0, *field.shape), field.dtype)
        self.lease: weakref.ref[NDArray] | None = None  # the array that writable views are cut from
        self._span = np.zeros(2, np.int64) if isinstance(field, ArrayField) else None

    def resize(self, count: int, room: int) -> None:
        """Move to new memory. A view that someone still holds keeps the old memory alive."""
        cells = self._slab.take((room, *self.field.shape), self.field.dtype)
        cells[:count] = self.cells[:count]
        self.cells, self.frozen, self.lease = cells, cells.view(), None
        self.frozen.flags.writeable = False
        self.words[Col.CELLS] = address_of(cells if self._span is None else self._span)

    def touch(self) -> None:
        """Record a write."""
        self.words[Col.WRITTEN] = self._world[Root.CLOCK]

    def put(self, row: int, value: Any) -> None:
        """Write a checked value."""
        self.cells[row] = self.field.encode(value)
        self.words[Col.WRITTEN] = self._world[Root.CLOCK]
        if self._span is not None:  # kernels see a resource's array as its address and its length
            self._span[:] = address_of(value), len(value)


class Table:
    """Columns, and the header through which kernels reach them. A resource, and each kind of event, has one too."""

    def __init__(self, kinds: Sequence[Kind], index: int, world: memoryview) -> None:
        self.kinds, self.index = tuple(kinds), index
        self.numbers = frozenset(kind.number for kind in kinds)
        self.names = tuple(kind.schema.name for kind in kinds)
        count = sum(len(kind.schema.fields) for kind in kinds)
        self._header = np.zeros(Head.SIZE + count * Col.SIZE, np.int64)
        self.address, self.head = address_of(self._header), self._header.data
        self.handles: NDArray = np.empty(0, np.int64)
        self.links: NDArray = np.zeros((0, Link.SIZE), np.int64)
        self.columns: dict[Field, Column] = {}
        self.addresses: dict[Field, int] = {}  # of each column's `Col`
        self._starts: dict[int, int] = {}
        at = Head.SIZE
        for kind in kinds:
            self._starts[kind.number] = self.address + at * WORD
            for position, field in enumerate(kind.schema.fields):
                words = self.head[at : at + Col.SIZE]
                words[Col.BYTES], words[Col.STAGED] = field.size, kind.staged.get(field, 0)
                words[Col.COMPONENT], words[Col.FIELD] = kind.number, position
                self.columns[field] = Column(field, kind.slabs[field], words, world)
                self.addresses[field] = self.address + at * WORD
                at += Col.SIZE
        self.objects = [column for column in self.columns.values() if not column.field.numeric]
        self.head[Head.INDEX], self.head[Head.COLUMNS], self.head[Head.OBJECTS] = index, count, bool(self.objects)

    def __len__(self) -> int:
        return self.head[Head.COUNT]

    def reserve(self, extra: int) -> None:
        """Make room for `extra` more rows."""
        count, room = len(self), self.head[Head.ROOM]
        if count + extra > room:
            self.resize(count, max(_FIRST_ROOM, 2 * room, count + extra))

    def resize(self, count: int, room: int) -> None:
        """Move to new memory with exactly `room` rows, keeping the first `count`."""
        handles = np.zeros(room, np.int64)
        handles[:count] = self.handles[:count]
        for column in self.columns.values():
            column.resize(count, room)
        self.handles = handles
        self.head[Head.HANDLES], self.head[Head.ROOM], self.head[Head.COUNT] = address_of(handles), room, count

    def widen(self, components: int) -> None:
        """Make room in the links for a world with that many components."""
        links = np.zeros((components, Link.SIZE), np.int64)
        links[: len(self.links)] = self.links
        for number, start in self._starts.items():
            links[number, Link.COLUMNS] = start
        self.links, self.head[Head.LINKS] = links, address_of(links)

    def written_since(self, mark: int, fields: Sequence[Field]) -> bool:
        """Return whether rows came or went, or one of `fields` was written, since `mark`."""
        if self.head[Head.SHAPED] >= mark:
            return True
        for field in fields:  # noqa: SIM110 - every plugin asks each tick, and a generator takes three times as long
            if self.columns[field].words[Col.WRITTEN] >= mark:
                return True
        return False

    def stamps(self, fields: Sequence[Field]) -> list[memoryview]:
        """Return the words that `written_since` reads, each as a view of one item that lasts as long as the table."""
        written = (self.columns[field].words[Col.WRITTEN : Col.WRITTEN + 1] for field in fields)
        return [self.head[Head.SHAPED : Head.SHAPED + 1], *written]

    def stamp_addresses(self, fields: Sequence[Field]) -> list[int]:
        """Return where those words are, for `stamped_since`."""
        return [self.address + Head.SHAPED * WORD, *(self.addresses[field] + Col.WRITTEN * WORD for field in fields)]

    def put_objects(self, kind: Kind, row: int, value: Any) -> None:
        """Write the fields of a value that cannot be staged."""
        for field in kind.schema.objects:
            self.columns[field].put(row, field.check(getattr(value, field.name)))

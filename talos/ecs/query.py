"""Query: the entities that have some components and lack others."""

from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from talos.ecs.changes import Tracker
from talos.ecs.columns import Columns
from talos.ecs.deferral import Deferral
from talos.ecs.fields import NDArray
from talos.ecs.kinds import Kind
from talos.ecs.layout import Head, Root
from talos.ecs.memory import address_of
from talos.ecs.schema import schema_of
from talos.ecs.stamps import stamped_since
from talos.ecs.storage import Storage
from talos.ecs.table import Table
from talos.ecs.views import Views
from talos.errors import TalosError

_STRUCTURE = Root.STRUCTURE


class Query:
    """A live set of entities. Looping gives `(handle, view, ...)`, and holds structural changes back until it ends."""

    def __init__(
        self,
        storage: Storage,
        views: Views,
        deferral: Deferral,
        shown: Sequence[Kind],
        needed: Sequence[Kind],
        barred: Sequence[Kind],
    ) -> None:
        self._storage, self._deferral, self._shown = storage, deferral, tuple(shown)
        self._get = views.get
        self._needed = frozenset(kind.number for kind in (*shown, *needed))
        self._barred = frozenset(kind.number for kind in barred)
        self._fields = [field for kind in shown for field in kind.schema.fields]
        self._matches: list[Table] = []
        self._stamps: list[int] = []
        self._written_since = stamped_since(self._stamps)
        self._state, self._tallied, self._count, self._version = storage.state, -1, 0, 0
        self._listing = np.zeros(2, np.int64)  # for kernels: how many tables, and the address of their addresses
        for table in storage.tables:
            self._consider(table)

    def _consider(self, table: Table) -> None:
        """Take in a new table if it matches."""
        if self._needed <= table.numbers and self._barred.isdisjoint(table.numbers):
            # In order of name and not of age, so that the order is the same after a restore. In a new list, because
            # a loop may be going over the old one.
            self._matches = self._matches.copy()
            insort(self._matches, table, key=lambda match: match.names)
            self._stamps += table.stamp_addresses(self._fields)
            self._written_since = stamped_since(self._stamps)
            self._addresses = np.array([match.address for match in self._matches], np.int64)
            self._listing[:] = len(self._addresses), address_of(self._addresses)

    def __len__(self) -> int:
        if self._tallied != self._state[_STRUCTURE]:
            self._tally()
        return self._count

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        with self._deferral:
            for table in self._matches:
                yield from self._rows(table.handles[: len(table)].tolist())

    def _rows(self, handles: list[int]) -> Iterator[tuple[Any, ...]]:
        """Return what a loop gives for each of some matching entities."""
        return zip(handles, *(map(self._get, handles, repeat(kind.schema.cls)) for kind in self._shown), strict=True)

    def handles(self) -> NDArray:
        """Return a new array of the handles, in the order of a loop."""
        return np.concatenate([np.empty(0, np.int64), *(table.handles[: len(table)] for table in self._matches)])

    def tables(self, readonly: bool = False) -> Iterator[tuple[Columns, ...]]:
        """Give each table's `Columns`, one for each component. Taking a field counts as a write, unless `readonly`.

        The numpy views are good only until the next structural change.
        """
        lender = None if readonly else self._storage
        with self._deferral:
            for table in self._matches:
                if count := table.head[Head.COUNT]:
                    yield tuple([Columns(lender, table, kind.schema, slice(0, count)) for kind in self._shown])

    @property
    def _membership(self) -> int:
        """A number that changes whenever the set of entities may have."""
        if self._tallied != self._state[_STRUCTURE]:
            self._tally()
        return self._version

    def _stamp_addresses(self) -> list[int]:
        """Return what `stamped_since` takes to answer as `_was_written`, until the world's structure changes."""
        return self._stamps.copy()

    def _was_written(self, mark: int, cls: type | None = None) -> bool:
        """Return whether rows came or went since `mark`, or a column was written: of `cls`, or of any shown."""
        if cls is None:
            return self._written_since(mark)
        fields = schema_of(cls).fields
        for table in self._matches:  # noqa: SIM110 - plugins ask each tick, and a generator is slower
            if table.written_since(mark, fields):
                return True
        return False

    def _tally(self) -> None:
        count = latest = 0
        for table in self._matches:
            count += table.head[Head.COUNT]
            if table.head[Head.VERSION] > latest:
                latest = table.head[Head.VERSION]
        self._tallied, self._count, self._version = self._state[_STRUCTURE], count, latest


class ChangedQuery:
    """The entities of a query whose watched components are new or different since it was last looped over."""

    def __init__(self, query: Query, deferral: Deferral, tracker: Tracker) -> None:
        self._query, self._deferral, self._tracker = query, deferral, tracker

    def __len__(self) -> int:
        return len(self.handles())

    def handles(self) -> NDArray:
        """Return the handles that a loop would give now, without counting them as seen."""
        return self._tracker.changed(self._query._matches)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        with self._deferral:
            handles = self.handles()
            self._tracker.remember(self._query._matches)
            yield from self._query._rows(handles.tolist())

    def tables(self, readonly: bool = False) -> Iterator[tuple[Columns, ...]]:
        """Refuse: changed entities are scattered over their tables."""
        raise TalosError("a query with `changed` has no tables; loop over it, or give its handles() to world.read")

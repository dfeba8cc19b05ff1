"""Copies of a component's columns, which the game's thread takes cheaply and any thread may then read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.ecs import schema_of, value_of

Handles = NDArray[np.int64]
Rows = NDArray[np.intp]
ABSENT = -1
_NO_ROWS = np.empty(0, np.intp)


class Members:
    """Some entities, in any order. The index that finds them is built by the first reader, not by the game."""

    def __init__(self, handles: Handles) -> None:
        self.handles = handles
        self._alone: tuple[int | None, Rows] = None, _NO_ROWS

    @cached_property
    def _sorted(self) -> tuple[Rows, Handles]:
        order = np.argsort(self.handles, kind="stable")
        return order, self.handles[order]

    def rows_of(self, handles: Handles) -> Rows:
        """Return the place of each of `handles` here, or ABSENT."""
        if not len(self.handles):
            return np.full(len(handles), ABSENT)
        order, ascending = self._sorted
        nearest = ascending.searchsorted(handles)
        rows = order.take(nearest, mode="clip")
        rows[ascending.take(nearest, mode="clip") != handles] = ABSENT
        return rows

    def rows_of_one(self, handle: int) -> Rows:
        """Return `rows_of` one entity, and remember it: a client that drives a game reads the same one at each step."""
        last, rows = self._alone
        if last != handle:
            self._alone = _, rows = handle, self.rows_of(np.array([handle]))
        return rows

    def hold(self, handles: Handles) -> NDArray[np.bool_]:
        return self.rows_of(handles) > ABSENT


class Chunks:
    """One field's copy from each table. The first reader joins them, so the game copies only the tables it wrote."""

    def __init__(self, chunks: Sequence[NDArray[Any]]) -> None:
        self.chunks = chunks

    @cached_property
    def cells(self) -> NDArray[Any]:
        return self.chunks[0] if len(self.chunks) == 1 else np.concatenate(self.chunks)


class Joined(Mapping[str, NDArray[Any]]):
    """Columns by name, each joined when it is first asked for."""

    def __init__(self, fields: dict[str, Chunks]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._fields[name].cells

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)


class Frozen:
    """One component of every entity that has it. A column of objects holds their JSON, so that it cannot change."""

    def __init__(self, cls: type, members: Members, columns: Mapping[str, NDArray[Any]]) -> None:
        self.schema = schema_of(cls)
        self.members = members
        self.columns = columns

    def gather(self, field: str, rows: Rows) -> NDArray[Any]:
        """Return a field at `rows`, with its default where a row is ABSENT."""
        column = self.columns[field]
        cells = column.take(rows, axis=0) if len(column) else np.empty((len(rows), *column.shape[1:]), column.dtype)
        if np.count_nonzero(absent := rows == ABSENT):
            declared = self.schema.field(field)
            cells[absent] = declared.encode(declared.default())
        return cells

    def of(self, field: str, handles: Handles) -> NDArray[Any]:
        """Return a field of some entities, with its default for those that lack the component."""
        return self.gather(field, self.members.rows_of(handles))

    def having(self, field: str, test: Callable[[Any], object]) -> Handles:
        """Return the entities whose shared `field` passes `test`, which sees each distinct value once."""
        passing = [symbol for symbol in set(self.columns[field].tolist()) if test(value_of(symbol))]
        return self.members.handles[Members(np.array(passing, np.int64)).hold(self.columns[field])]

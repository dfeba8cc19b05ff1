"""Copies of a component's columns, which the game's thread takes cheaply and any thread may then read."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.ecs import World, schema_of, value_of
from talos.ecs.columns import Columns, table_of
from talos.ecs.table import stamped_since
from talos.game.objects import Bag
from talos.game.values import show

Handles = NDArray[np.int64]
Rows = NDArray[np.intp]
ABSENT = -1
_Source = tuple[list[NDArray[Any]], list[memoryview]]  # one field in each table, and when each was written


class Members:
    """Some entities, in any order. The index that finds them is built by the first reader, not by the game."""

    def __init__(self, handles: Handles) -> None:
        self.handles = handles

    @cached_property
    def _sorted(self) -> tuple[Rows, Handles]:
        order = np.argsort(self.handles, kind="stable")
        return order, self.handles[order]

    def rows_of(self, handles: Handles) -> Rows:
        """Return the place of each of `handles` here, or ABSENT."""
        if not len(self.handles):
            return np.full(len(handles), ABSENT)
        order, ascending = self._sorted
        nearest = np.minimum(np.searchsorted(ascending, handles), len(order) - 1)
        return np.where(ascending[nearest] == handles, order[nearest], ABSENT)

    def hold(self, handles: Handles) -> NDArray[np.bool_]:
        return self.rows_of(handles) > ABSENT


class Frozen:
    """One component of every entity that has it. A column of objects holds their JSON, so that it cannot change."""

    def __init__(self, cls: type, members: Members, columns: dict[str, NDArray[Any]]) -> None:
        self.schema = schema_of(cls)
        self.members = members
        self.columns = columns
        self._symbols: dict[str, dict[Any, int]] = {}

    def gather(self, field: str, rows: Rows) -> NDArray[Any]:
        """Return a field at `rows`, with its default where a row is ABSENT."""
        column = self.columns[field]
        cells = column.take(rows, axis=0) if len(column) else np.empty((len(rows), *column.shape[1:]), column.dtype)
        if (absent := rows == ABSENT).any():
            declared = self.schema.field(field)
            cells[absent] = declared.encode(declared.default())
        return cells

    def of(self, field: str, handles: Handles) -> NDArray[Any]:
        """Return a field of some entities, with its default for those that lack the component."""
        return self.gather(field, self.members.rows_of(handles))

    def symbols(self, field: str) -> dict[Any, int]:
        """Return the symbol of each value that a shared field holds. `symbol_of` would keep a client's text."""
        if field not in self._symbols:
            self._symbols[field] = {value_of(symbol): symbol for symbol in np.unique(self.columns[field]).tolist()}
        return self._symbols[field]

    def having(self, field: str, test: Callable[[Any], object]) -> Handles:
        """Return the entities whose shared `field` passes `test`, which sees each distinct value once."""
        passing = [symbol for value, symbol in self.symbols(field).items() if test(value)]
        return self.members.handles[np.isin(self.columns[field], passing)]


class Freezer:
    """Takes the copies of one component. A column that nobody has written is shared with the copy before."""

    def __init__(self, world: World, cls: type) -> None:
        self._cls = cls
        self._schema = schema_of(cls)
        self._world = world
        self._query = world.query(cls)
        self._structure = self._version = -1
        self._tables: list[Columns] = []
        self._sources: dict[str, _Source] = {}
        self._frozen = Frozen(cls, Members(np.empty(0, np.int64)), {})

    def freeze(self, since: int, objects: bool) -> Frozen:
        """Return the component as it is now, given the world's mark from the last call.

        Columns of objects cost Python for each entity, so they are left out unless `objects` asks for them.
        """
        last = self._frozen
        members = last.members if self._structure == self._world.structure else self._survey()
        columns = {
            name: _copy(cells)
            for name, (cells, stamps) in self._sources.items()
            if members is not last.members or stamped_since(since, stamps)
        }
        # A list can be changed in place, which no column records as a write.
        for field in self._schema.objects if objects and (self._tables or members is not last.members) else ():
            to_json = Bag.shown if field.base is Bag else show
            shown = (to_json(cell) for table in self._tables for cell in getattr(table, field.name))
            columns[field.name] = np.fromiter(shown, object, len(members.handles))
        if members is not last.members:
            self._frozen = Frozen(self._cls, members, columns)
        elif columns:
            self._frozen = Frozen(self._cls, members, last.columns | columns)
        return self._frozen

    def _survey(self) -> Members:
        """Find the columns again, since a view of one is good only until the world's structure changes."""
        self._structure, version = self._world.structure, self._query.version
        self._tables = tables = [table for (table,) in self._query.tables(readonly=True)]
        for field in self._schema.numeric:
            cells = [getattr(table, field.name) for table in tables] or [np.empty((0, *field.shape), field.dtype)]
            stamps = [stamp for table in tables for stamp in table_of(table).stamps([field])]
            self._sources[field.name] = cells, stamps
        if version == self._version:
            return self._frozen.members
        self._version = version
        return Members(_copy([table.handles for table in tables] or [np.empty(0, np.int64)]))


def _copy(cells: list[NDArray[Any]]) -> NDArray[Any]:
    return cells[0].copy() if len(cells) == 1 else np.concatenate(cells)

"""Copies of a component's columns, which the game's thread takes cheaply and any thread may then read."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.ecs import World, schema_of, value_of
from talos.game.objects import Bag
from talos.game.values import show

Handles = NDArray[np.int64]
Rows = NDArray[np.intp]
ABSENT = -1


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
        declared = self.schema.field(field)
        cells = np.empty((len(rows), *declared.shape), declared.dtype)
        cells[:] = declared.encode(declared.default())
        present = rows != ABSENT
        cells[present] = self.columns[field][rows[present]]
        return cells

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
    """Takes the copies of one component, and hands out the last one again while nobody has written it."""

    def __init__(self, world: World, cls: type) -> None:
        self._cls = cls
        self._schema = schema_of(cls)
        self._query = world.query(cls)
        self._version: object = None
        self._frozen = Frozen(cls, Members(np.empty(0, np.int64)), {})

    def freeze(self, since: int, objects: bool) -> Frozen:
        """Return the component as it is now, given the world's mark from the last call.

        Columns of objects cost Python for each entity, so they are left out unless `objects` asks for them.
        """
        query, schema = self._query, self._schema
        same_members = self._version == query.version
        # A list can be changed in place, which no column records as a write.
        if same_members and not query.written_since(since) and not (objects and schema.objects and len(query)):
            return self._frozen
        tables = [table for (table,) in query.tables(readonly=True)]
        members = self._frozen.members
        if not same_members:
            members = Members(np.concatenate([table.handles for table in tables] or [np.empty(0, np.int64)]))
        columns = {
            field.name: np.concatenate(
                [getattr(table, field.name) for table in tables] or [np.empty((0, *field.shape), field.dtype)]
            )
            for field in schema.numeric
        }
        for field in schema.objects if objects else ():
            to_json = Bag.shown if field.base is Bag else show
            shown = (to_json(cell) for table in tables for cell in getattr(table, field.name))
            columns[field.name] = np.fromiter(shown, object, len(members.handles))
        self._version, self._frozen = query.version, Frozen(self._cls, members, columns)
        return self._frozen

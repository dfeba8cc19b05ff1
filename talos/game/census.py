"""Reads the entities of a saved world straight from its columns: with no game, no classes, and on any thread."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from talos.core.identity import BARE
from talos.ecs import WorldState
from talos.ecs.cells import ColumnState

Rows = NDArray[np.intp]


class Census:
    """Each array has a row for every entity, in entity order. Components and fields go by their saved names."""

    def __init__(self, world: WorldState) -> None:
        self._tables = world.tables
        handles = [np.frombuffer(table.handles, np.int64) for table in world.tables]
        serials = np.frombuffer(world.serials, np.int64)
        order = np.argsort(serials, kind="stable")
        self.handles, self._serials = np.concatenate([serials[:0], *handles])[order], serials[order]
        self._rows = np.split(np.argsort(order, kind="stable"), np.cumsum([len(each) for each in handles], dtype=int))

    @cached_property
    def ids(self) -> list[str]:
        """Every entity's id."""
        stems = self.shared("talos.identity", "stem", str, "")
        numbers = self.numbers("talos.identity", "number", 0, np.int64)
        for row in np.flatnonzero((stems == "") | (numbers != 0)).tolist():
            stems[row] = f"{stems[row]}#{numbers[row]}" if stems[row] else f"{BARE}#{self._serials[row]}"
        return list(stems.tolist())

    def has(self, *components: str) -> NDArray[np.bool_]:
        """Return which entities have any of these components."""
        found = np.zeros(len(self.handles), bool)
        for table, rows in zip(self._tables, self._rows, strict=False):
            found[rows] = any(name in table.components for name in components)
        return found

    def numbers(self, component: str, field: str, default: Sequence[float] | int, dtype: Any = np.float32) -> Any:
        """Return a numeric field, with `default` for the entities that lack it."""
        cells = np.full((len(self.handles), *np.shape(default)), default, dtype)
        for rows, column in self._columns(component, field):
            cells[rows] = np.frombuffer(column.data, dtype).reshape(len(rows), *np.shape(default))
        return cells

    def shared(self, component: str, field: str, kind: Any, default: object) -> NDArray[Any]:
        """Return the values of a shared field, which are of type `kind`."""
        cells = np.empty(len(self.handles), object)
        cells.fill(default)
        for rows, column in self._columns(component, field):
            values = msgspec.msgpack.decode(column.values, type=list.__class_getitem__(kind))
            places = np.searchsorted(np.frombuffer(column.symbols, np.int64), np.frombuffer(column.data, np.int64))
            cells[rows] = np.fromiter(values, object, len(values))[places]
        return cells

    def objects(self, component: str, field: str) -> dict[int, Any]:
        """Return a field of Python objects as plain data, by row."""
        found: dict[int, Any] = {}
        for rows, column in self._columns(component, field):
            found.update(zip(rows.tolist(), msgspec.msgpack.decode(column.data), strict=True))
        return found

    def _columns(self, component: str, field: str) -> Iterator[tuple[Rows, ColumnState]]:
        for table, rows in zip(self._tables, self._rows, strict=False):
            if column := table.components.get(component, {}).get(field):
                yield rows, column

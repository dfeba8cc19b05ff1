"""Columns and Batch: runs of rows as numpy arrays."""

from typing import Any

import numpy as np

from talos.ecs.fields import NDArray
from talos.ecs.layout import SLOT_BITS, SLOT_MASK
from talos.ecs.schema import Schema, schema_of
from talos.ecs.storage import Storage
from talos.ecs.table import Table
from talos.errors import MissingComponentError, TalosError


class NoSuchFieldError(TalosError, AttributeError):
    """A field that the component lacks."""


class Columns:
    """One component in a run of rows: each field is a numpy view, and `handles` says whose the rows are.

    A view is good until the next structural change. After that it is still safe, but may be another entity's
    row, or a copy that the world no longer reads.
    """

    __slots__ = ("_source",)
    _source: tuple[Storage | None, Table, Schema, slice]

    def __init__(self, lender: Storage | None, table: Table, schema: Schema, rows: slice) -> None:
        object.__setattr__(self, "_source", (lender, table, schema, rows))

    @property
    def handles(self) -> NDArray:
        """The entity of each row; read-only."""
        _, table, _, rows = self._source
        handles = table.handles[rows]
        handles.flags.writeable = False
        return handles

    def __len__(self) -> int:
        rows = self._source[3]
        return int(rows.stop - rows.start)

    def __getattr__(self, name: str) -> Any:
        lender, table, schema, rows = self._source
        field = schema.by_name.get(name)
        if field is None:
            raise NoSuchFieldError(schema.no_such_field(name))
        column = table.columns[field]
        return column.frozen[rows] if lender is None else lender.lend(column)[rows]

    def __setattr__(self, name: str, value: Any) -> None:
        cells = self.__getattr__(name)
        field = self._source[2].by_name[name]
        if field.kind in ("enum", "shared") and not isinstance(value, np.ndarray):
            value = field.encode(field.check(value))
        try:
            cells[...] = value
        except (TypeError, ValueError) as error:
            raise TalosError(f"{field}: {error}") from None


def table_of(columns: Columns) -> Table:
    """Return the table that some columns are in. It lives as long as its world, so it serves as a key."""
    return columns._source[1]


class Batch:
    """Entities that were spawned together. `batch[Velocity].linear` is a numpy view of their rows."""

    def __init__(self, storage: Storage, handles: NDArray) -> None:
        self._storage = storage
        self.handles = handles

    def __len__(self) -> int:
        return len(self.handles)

    def __getitem__(self, cls: type) -> Columns:
        schema = schema_of(cls, "component")
        if not len(self):
            kind = next(kind for kind in self._storage.kinds if kind.schema is schema)
            return Columns(None, self._storage.table_for([kind.number]), schema, slice(0, 0))
        place = self._storage.place(self.handles[0])
        table, start = self._storage.tables[max(0, place >> SLOT_BITS)], place & SLOT_MASK
        rows = slice(start, start + len(self))
        if rows.stop > len(table) or not np.array_equal(table.handles[rows], self.handles):
            raise TalosError(
                "this batch's rows have moved apart since it was spawned; "
                "use `world.read` and `world.write` with its handles, or `world.query(...).tables()`"
            )
        if all(kind.schema is not schema for kind in table.kinds):
            raise MissingComponentError(f"this batch has no {cls.__name__}")
        return Columns(self._storage, table, schema, rows)

"""Tracker: finds the entities whose components differ from what one reader last saw.

It compares values, and uses the record of written columns only to skip work. So what it finds depends on the game's
state alone, and not on who took a numpy view.
"""

from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from talos.ecs.fields import Field, NDArray
from talos.ecs.schema import Schema
from talos.ecs.storage import Storage, slot_of
from talos.ecs.table import Table
from talos.errors import TalosError


class Seen(msgspec.Struct, frozen=True):
    """What a reader last saw: handles, and the bytes of each one's values."""

    handles: bytes
    values: bytes


class Tracker:
    """One reader's copy, by slot, of the components that it watches."""

    def __init__(self, storage: Storage, watched: Sequence[Schema], seen: Seen | None) -> None:
        for schema in watched:
            if schema.objects:
                raise TalosError(f"`changed` cannot compare {schema.objects[0]}, which holds Python objects")
        self._storage, self.watched = storage, watched
        self._fields: list[Field] = [field for schema in watched for field in schema.fields]
        self._width = sum(field.size for field in self._fields)
        self._mark = 0
        self._handles: NDArray
        self._values: NDArray
        self.load(seen)

    @property
    def mark(self) -> int:
        """When it last counted what it found as seen."""
        return self._mark

    def _fit(self) -> None:
        if extra := len(self._storage.slots) - len(self._handles):
            self._handles = np.pad(self._handles, (0, extra))
            self._values = np.pad(self._values, ((0, extra), (0, 0)))

    def _written(self, tables: Iterable[Table]) -> Iterable[tuple[NDArray, NDArray]]:
        self._fit()
        for table in tables:
            if (count := len(table)) and table.written_since(self._mark, self._fields):
                parts = [table.columns[field].cells[:count].reshape(count, -1).view(np.uint8) for field in self._fields]
                yield table.handles[:count], np.hstack([np.empty((count, 0), np.uint8), *parts])

    def changed(self, tables: Iterable[Table]) -> NDArray:
        """Return the handles in `tables` that are new, or whose values differ."""
        found = [np.empty(0, np.int64)]
        for handles, values in self._written(tables):
            slots = slot_of(handles)
            found.append(handles[(self._handles[slots] != handles) | (self._values[slots] != values).any(axis=1)])
        return np.concatenate(found)

    def remember(self, tables: Sequence[Table]) -> None:
        """Count all that is in `tables` as seen, and forget the entities that have left them."""
        for handles, values in self._written(tables):
            self._values[slot_of(handles)] = values
        if any(table.written_since(self._mark, ()) for table in tables):
            self._handles[:] = 0
            for table in tables:
                self._handles[slot_of(table.handles[: len(table)])] = table.handles[: len(table)]
        self._mark = self._storage.mark()

    def save(self) -> Seen | None:
        """Return what it has seen, if anything."""
        slots = self._handles.nonzero()[0]
        return Seen(self._handles[slots].tobytes(), self._values[slots].tobytes()) if len(slots) else None

    def load(self, seen: Seen | None) -> None:
        """Go back to what it had seen. If the components have changed shape since, everything is new again."""
        self._mark = 0
        self._handles = np.zeros(len(self._storage.slots), np.int64)
        self._values = np.zeros((len(self._handles), self._width), np.uint8)
        handles = np.frombuffer(seen.handles if seen else b"", np.int64)
        if seen and len(seen.values) == len(handles) * self._width:
            self._handles[slot_of(handles)] = handles
            self._values[slot_of(handles)] = np.frombuffer(seen.values, np.uint8).reshape(len(handles), self._width)

"""A whole world as data, and back."""

from collections.abc import Callable, Sequence
from typing import Annotated

import msgspec
import numpy as np

from talos.ecs.cells import ColumnState, load_column, save_column
from talos.ecs.changes import Seen
from talos.ecs.declare import declared
from talos.ecs.fields import Field, NDArray
from talos.ecs.layout import SLOT_BITS, WORD, Head, Root, Slot
from talos.ecs.readers import Readers
from talos.ecs.registry import Registry
from talos.ecs.schema import Role, Schema, schema_of
from talos.ecs.storage import MOST_ENTITIES, Storage, slot_of
from talos.ecs.table import Table
from talos.errors import TalosError

Resolver = Callable[[str, Role], type | None]
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 62)]


class TableState(msgspec.Struct, frozen=True):
    """A table's handles, and its columns by component and field."""

    handles: bytes
    components: dict[str, dict[str, ColumnState]]


class ChannelState(msgspec.Struct, frozen=True):
    """The waiting events of one class."""

    table: TableState
    old: Count
    cursors: dict[str, Count]


class WorldState(msgspec.Struct, frozen=True):
    """All that a world holds. Arrays are little-endian bytes."""

    seed: Annotated[int, msgspec.Meta(ge=0, le=(1 << 63) - 1)]
    runs: Count
    spawned: Count
    slots: Count
    free: bytes  # the handles that the next spawns get, last first
    serials: bytes  # of the entities, table after table
    tables: list[TableState]
    resources: list[TableState]
    channels: list[ChannelState]
    seen: dict[str, Seen]


def _save_table(table: Table) -> TableState:
    count = len(table)
    components = {
        kind.schema.name: {f.name: save_column(f, table.columns[f].cells[:count]) for f in kind.schema.fields}
        for kind in table.kinds
    }
    return TableState(table.handles[:count].tobytes(), components)


def _filled(tables: list[Table]) -> list[Table]:
    return sorted((table for table in tables if len(table)), key=lambda table: table.names)


def save(storage: Storage, registry: Registry, readers: Readers) -> WorldState:
    """Return a world's state. Empty tables, and the order in which classes were met, leave no trace in it."""
    words, tables = storage.state, _filled(storage.tables)
    return WorldState(
        seed=words[Root.SEED],
        runs=words[Root.RUNS],
        spawned=words[Root.SPAWNED],
        slots=words[Root.SLOT_COUNT],
        free=(-storage.slots[storage.free[: words[Root.FREE_COUNT]], Slot.HANDLE]).tobytes(),
        serials=b"".join(storage.serials[slot_of(table.handles[: len(table)])].tobytes() for table in tables),
        tables=[_save_table(table) for table in tables],
        resources=[_save_table(table) for table in _filled([entry.table for entry in registry.resources.values()])],
        channels=[
            ChannelState(_save_table(channel.table), channel.old, dict(sorted(channel.cursors.items())))
            for channel in registry.channels.values()
            if len(channel.table)
        ],
        seen=readers.save(),
    )


def _require(holds: object, what: str) -> None:
    if not holds:
        raise TalosError(f"the saved world is damaged: {what}")


def _words(data: bytes) -> NDArray:
    _require(len(data) % WORD == 0, "an array is cut off")
    return np.frombuffer(data, np.int64)


class _Rows:
    """A saved table, checked and decoded."""

    def __init__(self, saved: TableState, schemas: list[Schema]) -> None:
        self.schemas, self.handles = schemas, _words(saved.handles)
        self.columns: dict[Field, NDArray] = {
            field: load_column(field, columns.get(field.name), len(self.handles))
            for schema, columns in zip(schemas, saved.components.values(), strict=True)
            for field in schema.fields
        }

    def pour(self, table: Table) -> None:
        count = len(self.handles)
        table.reserve(count)
        table.handles[:count] = self.handles
        for field, cells in self.columns.items():
            if field.kind == "array":
                table.columns[field].put(0, cells[0])
            else:
                table.columns[field].cells[:count] = cells
        table.head[Head.COUNT] = count


class Restoration:
    """A saved state that has been checked through, so that applying it cannot fail half way."""

    def __init__(self, saved: WorldState, registry: Registry, resolve: Resolver | None) -> None:
        self._saved, self._registry, self._resolve = saved, registry, resolve
        self._tables = [self._rows(table, "component") for table in saved.tables]
        self._resources = [self._rows(table, "resource") for table in saved.resources]
        self._channels = [self._rows(channel.table, "event") for channel in saved.channels]
        self._free, self._serials = _words(saved.free), _words(saved.serials)
        self._living = np.concatenate([self._free[:0], *(rows.handles for rows in self._tables)])
        self._check()

    def _rows(self, saved: TableState, role: Role) -> _Rows:
        _require(role == "component" or len(saved.components) == 1, f"a {role} has no one class")
        return _Rows(saved, [self._schema(name, role) for name in saved.components])

    def _schema(self, name: str, role: Role) -> Schema:
        if schema := self._registry.named.get((role, name)):
            return schema
        own = [cls for cls in declared(name) if cls.__module__.startswith("talos.ecs.")]
        found: Sequence[type | None] = own or ([self._resolve(name, role)] if self._resolve else declared(name))
        for cls in filter(None, found):
            if schema_of(cls).role == role:
                return schema_of(cls)
        raise TalosError(f'the saved world has the {role} "{name}", which nothing declares; import its class first')

    def _check(self) -> None:
        saved, handles = self._saved, np.concatenate([self._living, self._free])
        _require(0 <= saved.slots <= min(MOST_ENTITIES, len(handles) + (1 << 16)), "it counts too many slots")
        _require((handles >> SLOT_BITS > 0).all() and (slot_of(handles) < saved.slots).all(), "a handle is impossible")
        _require(np.bincount(slot_of(handles), minlength=1).max() <= 1, "two entities share a slot")
        _require(len(self._serials) == len(self._living), "spawn numbers are missing")
        for group in (self._tables, self._resources, self._channels):
            _require(len({frozenset(rows.schemas) for rows in group}) == len(group), "a table is there twice")
        _require(all(len(rows.handles) == 1 for rows in self._resources), "a resource has no one value")
        for channel, rows in zip(saved.channels, self._channels, strict=True):
            marks = [channel.old, *channel.cursors.values()]
            _require(0 <= min(marks) <= max(marks) <= len(rows.handles), "events are missing")
        for seen in saved.seen.values():
            _require((slot_of(_words(seen.handles)) < saved.slots).all(), "a handle is impossible")

    def apply(self, storage: Storage, readers: Readers) -> None:
        """Put the state in place."""
        saved, registry, words = self._saved, self._registry, storage.state
        # Meeting a class may wake a plugin, which may write to the world, so all are met before anything is replaced.
        homes = [storage.table_for(registry.component(s.cls).number for s in rows.schemas) for rows in self._tables]
        homes += [registry.resource(rows.schemas[0].cls).table for rows in self._resources]
        channels = [registry.channel(rows.schemas[0].cls) for rows in self._channels]
        self._clear(storage)
        for rows, table in zip(self._tables + self._resources, homes, strict=True):
            rows.pour(table)
        for rows, channel, marks in zip(self._channels, channels, saved.channels, strict=True):
            rows.pour(channel.table)
            channel.old, channel.cursors = marks.old, dict(marks.cursors)
        for rows, table in zip(self._tables, homes, strict=False):
            storage.slots[slot_of(rows.handles), Slot.PLACE] = table.index << SLOT_BITS | np.arange(len(rows.handles))
        storage.slots[slot_of(self._living), Slot.HANDLE] = self._living
        storage.serials[slot_of(self._living)] = self._serials
        storage.slots[slot_of(self._free), Slot.HANDLE] = -self._free
        storage.free[: len(self._free)] = slot_of(self._free)
        words[Root.SLOT_COUNT], words[Root.FREE_COUNT] = saved.slots, len(self._free)
        words[Root.ALIVE], words[Root.SPAWNED] = len(self._living), saved.spawned
        words[Root.SEED], words[Root.RUNS] = saved.seed, saved.runs
        readers.load(saved.seen)

    def _clear(self, storage: Storage) -> None:
        words, registry = storage.state, self._registry
        storage.reserve_slots(self._saved.slots)
        storage.slots[: words[Root.SLOT_COUNT]] = 0
        storage.serials[: words[Root.SLOT_COUNT]] = 0
        words[Root.STRUCTURE] += 1
        for entry in registry.resources.values():
            entry.table.head[Head.COUNT] = 0
        for channel in registry.channels.values():
            channel.old, channel.cursors = 0, {}
        for table in (*storage.tables, *(channel.table for channel in registry.channels.values())):
            for column in table.objects:
                column.cells[: len(table)] = None
            table.head[Head.COUNT] = 0
            table.head[Head.SHAPED], table.head[Head.VERSION] = words[Root.CLOCK], words[Root.STRUCTURE]

"""Witness: tells whether anything has changed a world since a moment, without looking at its entities."""

from collections.abc import Callable

from talos.ecs.layout import Col, Head, Root
from talos.ecs.readers import Readers
from talos.ecs.registry import Registry
from talos.ecs.storage import Storage
from talos.ecs.table import Column, Table

_COUNT, _STRUCTURE, _SEED, _RUNS = map(int, (Head.COUNT, Root.STRUCTURE, Root.SEED, Root.RUNS))


class Witness:
    """Every write stamps a table's header with the clock, so the headers are all that most worlds need compared.

    Three things change with no stamp, and are compared by value: columns of which someone holds a numpy view, the
    arrays of resources, and the objects of object columns. `encode` turns those objects into something comparable.
    """

    def __init__(self, storage: Storage, registry: Registry, readers: Readers, encode: Callable[[object], object]):
        self._storage, self._registry, self._readers, self._encode = storage, registry, readers, encode
        self._counted = (0, 0)
        self._tables: list[Table] = []
        self._heads: list[memoryview] = []
        self._objects: list[tuple[memoryview, Column]] = []
        self._arrays: list[tuple[memoryview, Column]] = []
        self._mark, self._stamps = 0, b""
        self._lent: dict[Column, bytes] = {}
        self._rest: object = None

    def look(self) -> None:
        """Remember the world as it is."""
        storage, resources = self._storage, self._registry.resources
        if self._counted != (counted := (len(storage.tables), len(resources))):
            self._counted, self._tables = counted, self._all_tables()
            self._heads = [table.head for table in self._tables]
            unstamped = [(table.head, column) for table in self._tables for column in table.objects]
            self._arrays = [each for each in unstamped if each[1].field.kind == "array"]
            self._objects = [each for each in unstamped if each[1].field.kind != "array"]
        self._mark = storage.mark()
        self._stamps = b"".join(self._heads)
        if storage.lent or self._lent:
            self._lent = {column: column.cells.tobytes() for column in storage.lent}
        self._rest = self._unstamped()

    def changed(self) -> bool:
        """Return whether the world may differ from what `look` saw. Writing a value over itself may count."""
        same = self._counted == (len(self._storage.tables), len(self._registry.resources))
        if not (same and self._stamps == b"".join(self._heads)) and self._written():
            return True
        for column, cells in self._lent.items():
            if column.cells.tobytes() != cells:
                return True
        return self._rest != self._unstamped()

    def _all_tables(self) -> list[Table]:
        return [*self._storage.tables, *(entry.table for entry in self._registry.resources.values())]

    def _written(self) -> bool:
        """Look closer: a header also changes when a table grows, or a held view is stamped again."""
        tables = self._all_tables()
        if any(len(table) for table in tables if table not in self._tables):
            return True
        return any(
            table.head[Head.SHAPED] >= self._mark
            or any(c.words[Col.WRITTEN] >= self._mark and c not in self._lent for c in table.columns.values())
            for table in tables
        )

    def _unstamped(self) -> object:
        words = self._storage.state
        arrays = [column.cells[0].tobytes() for head, column in self._arrays if head[_COUNT]]
        objects = [self._encode(each.cells[:count].tolist()) for head, each in self._objects if (count := head[_COUNT])]
        channels = [
            (count, channel.old, dict(channel.cursors))
            for channel in self._registry.channels.values()
            if (count := channel.table.head[_COUNT])
        ]
        return words[_STRUCTURE], words[_SEED], words[_RUNS], arrays, objects, channels, self._readers.marks()

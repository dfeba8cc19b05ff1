"""Takes the copies that a state is made of, on the game's thread: only the columns that were written since the last."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.api.live.frozen import Chunks, Frozen, Joined, Members
from talos.ecs import World, schema_of
from talos.ecs.fields import Field
from talos.ecs.table import Table
from talos.game.objects import Bag
from talos.game.values import show


class Freezer:
    """Copies the components in `always`, and each that a scene can name once the world has it."""

    def __init__(self, world: World, always: Iterable[type]) -> None:
        self._world = world
        self._kinds = {cls: _Kind(world, cls) for cls in always}
        self._frozen: dict[type, Frozen] = {}
        self._mark = world._mark()
        self._structure = -1
        self._stamps: list[memoryview] = []  # when each column was written, and beside it, which column that is
        self._columns: list[tuple[_Kind, Field, int]] = []
        self._with_objects: list[_Kind] = []

    def freeze(self, objects: bool) -> dict[type, Frozen]:
        """Return each component as it is now. One that has not changed is the same object as last time.

        Columns of objects cost Python for each entity, so they are left out unless `objects` asks for them.
        """
        since, self._mark = self._mark, self._world._mark()
        if self._structure != self._world._structure:
            self._survey(since)
        changed = set()
        for index in (np.frombuffer(b"".join(self._stamps), np.int64) >= since).nonzero()[0].tolist():
            kind, field, place = self._columns[index]
            kind.copy(field, place)
            changed.add(kind)
        for kind in self._with_objects if objects else ():  # a list can be changed in place, which is not a write
            kind.show_objects()
            changed.add(kind)
        if changed:
            self._frozen = self._frozen | {kind.cls: kind.frozen() for kind in changed}
        return self._frozen

    def _survey(self, since: int) -> None:
        """Catch up with entities and components that came or went."""
        world, kinds = self._world, self._kinds
        self._structure = world._structure
        for schema in world._schemas():
            if schema.role == "component" and not schema.internal and schema.cls not in kinds:
                kinds[schema.cls] = _Kind(world, schema.cls)
        changed = [kind for kind in kinds.values() if kind.survey(since)]
        self._frozen = self._frozen | {kind.cls: kind.frozen() for kind in changed}
        self._stamps = [stamp for kind in kinds.values() for stamp in kind.stamps]
        self._columns = [column for kind in kinds.values() for column in kind.columns]
        self._with_objects = [kind for kind in kinds.values() if kind.schema.objects and kind.tables]


class _Kind:
    """One component's latest copies, by field and by table."""

    def __init__(self, world: World, cls: type) -> None:
        self.cls, self.schema = cls, schema_of(cls)
        self.tables: list[Table] = []
        self.stamps: list[memoryview] = []
        self.columns: list[tuple[_Kind, Field, int]] = []
        self._query = world.query(cls)
        self._version = -1
        self._members = Members(np.empty(0, np.int64))
        self._fields: dict[str, Chunks] = {}

    def frozen(self) -> Frozen:
        return Frozen(self.cls, self._members, Joined(self._fields.copy()))

    def survey(self, since: int) -> bool:
        """Copy the tables that rows have come to or left. Return whether there may have been any."""
        if self._version == (version := self._query._membership):
            return False
        kept = {table: place for place, table in enumerate(self.tables) if not table.written_since(since, ())}
        tables, fields, was = [table for table in self._query._matches if len(table)], self.schema.numeric, self._fields
        self._version, self._members, self._fields = version, Members(self._query.handles()), {}
        for field in fields:
            chunks = [was[field.name].chunks[kept[t]] if t in kept else _cells(t, field).copy() for t in tables]
            self._fields[field.name] = Chunks(chunks or [np.empty((0, *field.shape), field.dtype)])
        if tables != self.tables:
            self.tables = tables
            self.stamps = [stamp for table in tables for stamp in table.stamps(fields)[1:]]
            self.columns = [(self, field, place) for place in range(len(tables)) for field in fields]
        return True

    def copy(self, field: Field, place: int) -> None:
        chunks = list(self._fields[field.name].chunks)
        chunks[place] = _cells(self.tables[place], field).copy()
        self._fields[field.name] = Chunks(chunks)

    def show_objects(self) -> None:
        for field in self.schema.objects:
            to_json = Bag.shown if field.base is Bag else show
            shown = (to_json(cell) for table in self.tables for cell in _cells(table, field))
            self._fields[field.name] = Chunks([np.fromiter(shown, object, len(self._members.handles))])


def _cells(table: Table, field: Field) -> NDArray[Any]:
    return table.columns[field].frozen[: len(table)]

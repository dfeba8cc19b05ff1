"""Entities: the half of a world that spawns, changes and reads entities."""

import copy
from collections.abc import Sequence
from functools import partial
from operator import index
from typing import Any, TypeVar

import numpy as np

from talos.ecs.columns import Batch
from talos.ecs.deferral import Deferral
from talos.ecs.fields import NDArray
from talos.ecs.kinds import Kind, Unborn
from talos.ecs.layout import SLOT_BITS, WORD, Op, Root, Slot
from talos.ecs.picking import Picker, pick, picker
from talos.ecs.registry import Registry
from talos.ecs.schema import schema_of_value
from talos.ecs.storage import Storage, as_handles, dead, slot_of
from talos.ecs.table import Table
from talos.ecs.views import lacks
from talos.errors import TalosError

C = TypeVar("C")
Handles = int | Sequence[int] | NDArray
_ONE = int, np.integer
_SHORTCUTS = {"spawn": Op.SPAWN, "despawn": Op.DESPAWN, "add": Op.ADD, "remove": Op.REMOVE, "get": None}


class Entities:
    """Entities and their components. A handle is an int, and never leads to another entity once its own is gone."""

    def __init__(self) -> None:
        self._storage = storage = Storage()
        self._state, self._root, self._restructure = storage.state, storage.root, storage.restructure
        self._one = storage.root + Root.ONE * WORD
        self._registry = Registry(storage)
        self._kinds = self._registry.components
        self._deferral = Deferral(storage.state)
        self._unborn = self._registry.component(Unborn)
        self._views = self._registry.views
        for name, op in _SHORTCUTS.items():
            if getattr(type(self), name) is getattr(Entities, name):  # unless a subclass has its own
                setattr(self, name, self._views.shortcut(getattr(self, name), op))
        self._recipes: dict[tuple[type, ...], tuple[list[Kind], Table]] = {}
        self._pickers: dict[object, Picker] = {}
        pick.prepare()

    def __len__(self) -> int:
        return self._state[Root.ALIVE]

    def __contains__(self, handle: object) -> bool:
        try:
            return self._restructure(self._root, Op.LOCATE, 0, handle, 0) >= 0  # type: ignore[arg-type, no-any-return]
        except (TypeError, OverflowError):
            return False

    @property
    def _structure(self) -> int:
        """A number that rises whenever an entity comes, goes, or gains or loses a component."""
        return self._state[Root.STRUCTURE]

    @property
    def _spawned(self) -> int:
        """How many entities have ever been spawned, which is the newest one's `serial`."""
        return self._state[Root.SPAWNED]

    def spawn(self, *components: Any) -> int:
        """Make an entity and return its handle. Inside a loop the handle works at once, but no query sees it yet."""
        kinds, table = self._stage(components)
        handle: int = self._restructure(self._root, Op.SPAWN, table.address, 0, 1) or self._storage.spawn(table, 1)
        if table.objects:
            for kind, value in zip(kinds, components, strict=True):
                table.put_objects(kind, len(table) - 1, value)
        if self._state[Root.DEFERRING]:
            self._deferral.queue.append(partial(self._change, Op.REMOVE, self._unborn, None, handle))
        return handle

    def spawn_batch(self, count: int, *components: Any) -> Batch:
        """Make `count` entities, each with its own copy of the components."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise TalosError(f"spawn_batch takes how many to spawn first, not {count!r}")
        kinds, table = self._stage(components)
        rows = slice(len(table), len(table) + count)
        if count:
            self._storage.spawn(table, int(count))
            for kind, value in zip(kinds, components, strict=True):
                for field in kind.schema.objects:
                    table.columns[field].cells[rows] = field.copies(getattr(value, field.name), count)  # type: ignore[attr-defined]
        handles = table.handles[rows].copy()
        if self._state[Root.DEFERRING]:
            self._deferral.queue.append(partial(self._change, Op.REMOVE, self._unborn, None, handles.copy()))
        return Batch(self._storage, handles)

    def despawn(self, handles: Handles, /) -> None:
        """Remove one entity, or an array of them. One that is already gone is passed over."""
        self._submit(Op.DESPAWN, self._unborn, None, self._accept(handles, living=False))

    def add(self, handles: Handles, /, *components: Any) -> None:
        """Give components to one entity, or to an array of them, replacing any of the same class."""
        kinds = [self._kind_of(value) for value in components]
        handles = self._accept(handles, living=True)
        for kind, value in zip(kinds, components, strict=True):
            kind.stage(value)  # a value that does not fit is refused before anything changes
        for kind, value in zip(kinds, components, strict=True):
            self._submit(Op.ADD, kind, self._detach(value), handles)

    def remove(self, handles: Handles, /, *classes: type) -> None:
        """Take components from one entity, or from an array of them. One that it lacks is passed over."""
        kinds = [self._registry.component(cls) for cls in classes]
        handles = self._accept(handles, living=True)
        for kind in kinds:
            self._submit(Op.REMOVE, kind, None, handles)

    def get(self, handle: int, cls: type[C], /) -> C:
        """Return a live view of an entity's component; raises DeadEntityError or MissingComponentError."""
        return self._views.get(handle, cls)  # type: ignore[no-any-return]

    def copy(self, handle: int, cls: type[C]) -> C:
        """Return an entity's component as a plain value, which no longer follows it."""
        return copy.copy(self.get(handle, cls))

    @staticmethod
    def _detach(value: C) -> C:
        """Return a component, or a view of one, as a plain value of its own."""
        return copy.copy(value)

    def has(self, handles: Handles, cls: type) -> Any:
        """Return whether an entity has a component. For an array, return an array, with False for the dead."""
        kind = self._kinds.get(cls) or self._registry.component(cls)
        if isinstance(handles, _ONE):
            place = self._storage.place(handles)
            if place < 0:
                raise dead(handles)
            return kind.number in self._storage.tables[place >> SLOT_BITS].numbers
        handles = as_handles(handles)
        found = np.zeros((len(handles), 1))
        self.picker((kind.schema.cls, None, 0))(handles, found)
        return found[:, 0] != 0

    def alive(self, handles: Handles) -> NDArray:
        """Return whether each handle of an array is alive."""
        return self._storage.alive(as_handles(handles))

    def components(self, handle: int) -> list[type]:
        """Return the classes of an entity's components, by name."""
        return [kind.schema.cls for kind in self._storage.locate(handle)[0].kinds if kind is not self._unborn]

    def read(self, handles: Handles, cls: type, name: str) -> NDArray:
        """Return a new array of one field's cells, with a row for each handle."""
        handles, kind = as_handles(handles), self._registry.component(cls)
        field = kind.schema.field(name)
        cells = np.empty((len(handles), *field.shape), field.dtype)
        for table, chosen, rows in self._groups(handles, kind):
            cells[chosen] = table.columns[field].cells.take(rows, axis=0)
        return cells

    def picker(self, *wanted: tuple[type, str | None, int]) -> Picker:
        """Return `pick(handles, out)`, which copies fields of floats or bools into a float64 array, a row a handle.

        Each of `wanted` is a component, a field and its first column; None for the field writes a 1. What an entity
        lacks is left as it was, so a later entry overrides an earlier one only where it applies.
        """
        if wanted not in self._pickers:
            steps = [(self._registry.component(cls), name, column) for cls, name, column in wanted]
            self._pickers[wanted] = picker(self._storage, steps)
        return self._pickers[wanted]

    def write(self, handles: Handles, cls: type, name: str, values: Any) -> None:
        """Write one field of many entities, from an array with a row for each handle, or from one value."""
        handles, kind = as_handles(handles), self._registry.component(cls)
        field = kind.schema.field(name)
        cells = np.empty((len(handles), *field.shape), field.dtype)
        coded = field.kind in ("enum", "shared") and not isinstance(values, np.ndarray)
        try:
            cells[...] = field.encode(field.check(values)) if coded else values
        except (TypeError, ValueError) as error:
            raise TalosError(f"{field}: {error}") from None
        for table, chosen, rows in self._groups(handles, kind):
            table.columns[field].cells[rows] = cells[chosen]
            table.columns[field].touch()

    def handles(self) -> NDArray:
        """Return every handle, in the order in which the entities were spawned."""
        handles = self._storage.slots[: self._state[Root.SLOT_COUNT], Slot.HANDLE]
        slots = (handles > 0).nonzero()[0]
        return handles[slots[np.argsort(self._storage.serials[slots], kind="stable")]]

    def _serial(self, handle: int) -> int:
        """Return an entity's spawn number: 1 for the world's first."""
        self._storage.locate(handle)
        return int(self._storage.serials[slot_of(handle)])

    def _serials(self, handles: Handles) -> NDArray:
        """Return the spawn number of each handle."""
        handles = as_handles(handles)
        self._storage.require(handles)
        return self._storage.serials[slot_of(handles)]  # type: ignore[no-any-return]

    def _by_serial(self, serial: int) -> int:
        """Return the handle of the entity with a spawn number, or 0 if it is gone."""
        slots = (self._storage.serials[: self._state[Root.SLOT_COUNT]] == serial).nonzero()[0]
        return max(0, int(self._storage.slots[slots[0], Slot.HANDLE])) if len(slots) else 0

    def _kind_of(self, value: Any) -> Kind:
        return self._kinds.get(type(value)) or self._registry.component(schema_of_value(value, "component").cls)

    def _groups(self, handles: NDArray, kind: Kind) -> list[tuple[Table, Any, NDArray]]:
        groups = self._storage.group(handles)
        for table, chosen, _ in groups:
            if kind.number not in table.numbers:
                raise lacks(handles[chosen][0], kind.schema)
        return groups

    def _stage(self, components: tuple[Any, ...]) -> tuple[list[Kind], Table]:
        """Stage the values of a new entity, and return their kinds and the table that it goes to."""
        classes = tuple(map(type, components))
        recipe = self._recipes.get(classes)
        if recipe is None:
            kinds = [self._kind_of(value) for value in components]
            if twice := next((kind for kind in kinds if kinds.count(kind) > 1), None):
                raise TalosError(f"an entity has one of each component, and {twice.schema.cls.__name__} is given twice")
            recipe = self._recipes[classes] = kinds, self._storage.table_for(kind.number for kind in kinds)
            self._views.add_recipe(classes, recipe[1])
        kinds, table = recipe
        for at, kind in enumerate(kinds):
            kind.stage(components[at])
        if self._state[Root.DEFERRING]:
            return kinds, self._storage.neighbour(table, self._unborn.number)
        return recipe

    def _accept(self, handles: Handles, living: bool) -> int | NDArray:
        """Return a handle as an int, or several as an array that is ours to keep."""
        if hasattr(handles, "__index__") and not isinstance(handles, np.ndarray):
            if living:
                self._storage.locate(handles)
            return index(handles) if living or handles in self else 0
        array = as_handles(handles).copy()  # it may be a table's own column, which is about to be reordered
        if living:
            self._storage.require(array)
        return array

    def _submit(self, op: int, kind: Kind, value: Any, handles: int | NDArray) -> None:
        if self._state[Root.DEFERRING]:
            self._deferral.queue.append(partial(self._change, op, kind, value, handles))
        else:
            self._change(op, kind, value, handles)

    def _change(self, op: int, kind: Kind, value: Any, handles: int | NDArray) -> None:
        """Make one change now, to whichever of the entities are still alive."""
        storage = self._storage
        if op == Op.ADD:
            kind.stage(value)
        if isinstance(handles, int):
            self._state[Root.ONE] = handles
            if not self._restructure(self._root, op, kind.number, self._one, 1):
                storage.change(op, kind.number, np.array([handles]))
            if op == Op.ADD and kind.schema.objects and handles in self:
                table, row = storage.locate(handles)
                table.put_objects(kind, row, value)
            storage.release_orphans()
            return
        storage.change(op, kind.number, handles)
        if op == Op.ADD and kind.schema.objects:
            handles = handles[storage.alive(handles)]
            for field in kind.schema.objects:
                cells = field.copies(getattr(value, field.name), len(handles))  # type: ignore[attr-defined]
                self.write(handles, kind.schema.cls, field.name, cells)

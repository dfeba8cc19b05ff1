"""Views: objects that look like a component or a resource, and read and write its columns."""

from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np

from talos.ecs import shortcuts
from talos.ecs.fields import Field
from talos.ecs.kinds import HANDLE_NAME, Kind, detached
from talos.ecs.memory import address_of
from talos.ecs.schema import Schema
from talos.ecs.shortcuts import Access, Getter
from talos.ecs.storage import Storage
from talos.ecs.table import Table
from talos.errors import MissingComponentError

Locator = Callable[[Any], tuple[Table, int]]


def lacks(handle: object, schema: Schema) -> MissingComponentError:
    """Return the error for an entity that lacks a component."""
    name = schema.cls.__name__
    return MissingComponentError(f"entity {handle} has no {name}; test for that with `world.has(handle, {name})`")


def value_at(schema: Schema, table: Table, row: int) -> Any:
    """Return a copy of one row's values."""
    return detached(schema, {field.name: field.decode(table.columns[field].cells[row]) for field in schema.fields})


class _Owner(int):
    """The address of a block of words, which keeps alive whatever they point to."""

    owns: object


def _bind(code: Callable[..., Any], block: Any, *owned: object) -> Any:
    owner = _Owner(address_of(block))
    owner.owns = block, owned
    return MethodType(code, owner)


def _accessor(kind: Kind, field: Field, locate: Locator) -> property:
    def read(view: Any) -> Any:
        table, row = locate(view)
        return field.decode(table.columns[field].cells[row])

    def write(view: Any, value: Any) -> None:
        checked = field.check(value)
        table, row = locate(view)
        table.columns[field].put(row, checked)

    access = kind.access[field]
    access[[Access.SLOW_READ, Access.SLOW_WRITE]] = kind.pointer_to(read), kind.pointer_to(write)
    getter, setter = (_bind(code.prepare(), access, kind) for code in (shortcuts.read, shortcuts.write))
    return property(getter, setter, doc=field.description)


def _view_class(kind: Kind, locate: Locator) -> type[Any]:
    schema = kind.schema

    def equals(view: Any, other: Any) -> Any:
        if not isinstance(other, schema.cls):
            return NotImplemented
        return all(getattr(view, field.name) == getattr(other, field.name) for field in schema.fields)

    members = {
        "__slots__": (HANDLE_NAME,),
        "__schema__": schema,
        "__qualname__": schema.cls.__qualname__,
        "__module__": schema.cls.__module__,
        "__setattr__": object.__setattr__,
        "__eq__": equals,
        "__copy__": lambda view: value_at(schema, *locate(view)),
        "__deepcopy__": lambda view, _: value_at(schema, *locate(view)),
    }
    accessors = {field.name: _accessor(kind, field, locate) for field in schema.fields}
    return type(schema.cls.__name__, (schema.cls,), members | accessors)


def resource_view(kind: Kind, table: Table, storage: Storage) -> Any:
    """Return the view of a resource, which is the one row of its table."""
    kind.kept.append(storage)
    for field, column in table.columns.items():
        kind.access[field][Access.FIXED] = address_of(np.asarray(column.words))
    return object.__new__(_view_class(kind, lambda _: (table, 0)))


class Views:
    """Makes the views of one world's components. Each finds its entity afresh whenever it is used."""

    def __init__(self, storage: Storage, kind_of: Callable[[Any], Kind]) -> None:
        self._storage, self._kind_of = storage, kind_of
        self._classes: dict[type, tuple[int, type]] = {}
        slow, getter = self._get_slowly, np.zeros(Getter.SIZE, np.int64)
        getter[: Getter.SCRATCH] = storage.root, id(self._classes), id(HANDLE_NAME), id(slow)
        self.get: Callable[[int, type], Any] = _bind(shortcuts.get.prepare(), getter, slow)

    def add(self, kind: Kind) -> None:
        """Make the class of a component's views."""
        kind.view = _view_class(kind, lambda view: self.find(getattr(view, HANDLE_NAME), kind))
        self._classes[kind.schema.cls] = kind.number, kind.view

    def find(self, handle: int, kind: Kind) -> tuple[Table, int]:
        """Return where an entity's component is; raises DeadEntityError or MissingComponentError."""
        table, row = self._storage.locate(handle)
        if kind.number not in table.numbers:
            raise lacks(handle, kind.schema)
        return table, row

    def _get_slowly(self, handle: int, cls: type) -> Any:
        kind = self._kind_of(cls)
        self.find(handle, kind)
        view = object.__new__(kind.view)
        setattr(view, HANDLE_NAME, handle)
        return view

"""Views: objects that look like a component or a resource, and read and write its columns."""

from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np

from talos.ecs import shortcuts
from talos.ecs.fields import Field
from talos.ecs.kinds import Kind, detached
from talos.ecs.layout import WORD
from talos.ecs.memory import address_of, words
from talos.ecs.schema import Schema
from talos.ecs.shortcuts import Access, Class
from talos.ecs.storage import Storage
from talos.ecs.table import Table
from talos.errors import MissingComponentError

HANDLE_NAME = "_handle"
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
    """Makes the views of one world's components, each of which finds its entity afresh, and binds the shortcuts."""

    def __init__(self, storage: Storage, kind_of: Callable[[Any], Kind]) -> None:
        self._storage, self._kind_of = storage, kind_of
        self._classes: dict[type, int] = {}
        self._recipes: dict[type | None, Any] = {}
        self.get: Callable[[int, type], Any] = self.shortcut(self._get_slowly)

    def shortcut(self, method: Callable[..., Any], op: int | None = None) -> Any:
        """Return machine code that stands for `get`, or for the method of a structural change, and falls back on it."""
        pointers = [id(item) for item in (self._classes, self._recipes, None, method)]
        desk = np.array([self._storage.root, *pointers, op or 0], np.int64)
        return _bind((shortcuts.get if op is None else shortcuts.edit).prepare(), desk, method, self)

    def add(self, kind: Kind) -> None:
        """Make the class of a component's views."""
        kind.view = _view_class(kind, lambda view: self.find(getattr(view, HANDLE_NAME), kind))
        # Where a slot lies in an object is Python's business, so look for it.
        probe, marker = object.__new__(kind.view), object()
        setattr(probe, HANDLE_NAME, marker)
        handle_at = words(id(probe))[: kind.view.__basicsize__ // WORD].index(id(marker))
        kind.block[[Class.VIEW, Class.HANDLE_AT]] = kind.pointer_to(kind.view), handle_at
        for access in kind.access.values():
            access[Access.HANDLE_AT] = handle_at
        self._classes[kind.schema.cls] = address_of(kind.block)

    def add_recipe(self, classes: tuple[type, ...], table: Table) -> None:
        """Let `edit` find the table for a spawn with components of these classes."""
        node = self._recipes
        for cls in classes:
            node = node.setdefault(cls, {})
        node[None] = table.address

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

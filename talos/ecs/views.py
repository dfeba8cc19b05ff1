"""Views: objects that look like a component or a resource, and read and write its columns."""

from collections.abc import Callable
from typing import Any

from talos.ecs.fields import Field
from talos.ecs.kinds import Kind, detached
from talos.ecs.schema import Schema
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


def _accessor(field: Field, locate: Locator) -> property:
    def read(view: Any) -> Any:
        table, row = locate(view)
        return field.decode(table.columns[field].cells[row])

    def write(view: Any, value: Any) -> None:
        table, row = locate(view)
        table.columns[field].put(row, field.check(value))

    return property(read, write, doc=field.description)


def _view_class(schema: Schema, locate: Locator) -> type[Any]:
    def equals(view: Any, other: Any) -> Any:
        if not isinstance(other, schema.cls):
            return NotImplemented
        return all(getattr(view, field.name) == getattr(other, field.name) for field in schema.fields)

    members = {
        "__slots__": ("_handle",),
        "__schema__": schema,
        "__qualname__": schema.cls.__qualname__,
        "__module__": schema.cls.__module__,
        "__setattr__": object.__setattr__,
        "__eq__": equals,
        "__copy__": lambda view: value_at(schema, *locate(view)),
        "__deepcopy__": lambda view, _: value_at(schema, *locate(view)),
    }
    return type(schema.cls.__name__, (schema.cls,), members | {f.name: _accessor(f, locate) for f in schema.fields})


def component_view_class(kind: Kind, storage: Storage) -> type[Any]:
    """Return the class of a component's views in one world. Each finds its entity afresh whenever it is used."""

    def locate(view: Any) -> tuple[Table, int]:
        table, row = storage.locate(view._handle)  # noqa: SLF001
        if kind.number not in table.numbers:
            raise lacks(view._handle, kind.schema)  # noqa: SLF001
        return table, row

    return _view_class(kind.schema, locate)


def view_of(kind: Kind, handle: int) -> Any:
    """Return a view of one entity's component."""
    view = object.__new__(kind.view)
    view._handle = handle  # noqa: SLF001
    return view


def resource_view(schema: Schema, table: Table) -> Any:
    """Return the view of a resource, which is the one row of its table."""
    place = table, 0
    return object.__new__(_view_class(schema, lambda _: place))

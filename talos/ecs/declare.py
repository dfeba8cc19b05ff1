"""The decorators that declare components, resources and events."""

import copy
import dataclasses
import re
import typing
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar, dataclass_transform, get_origin, overload

from talos.ecs.fields import ArrayField, Field, make_field
from talos.ecs.schema import Role, Schema
from talos.errors import TalosError

C = TypeVar("C")

_declared: dict[str, list[weakref.ref[type]]] = {}


def declared(name: str) -> list[type]:
    """Return the classes that are declared under `name` and still exist, newest first."""
    return [cls for ref in reversed(_declared.get(name, [])) if (cls := ref()) is not None]


def _fields(cls: type, role: Role) -> list[Field]:
    try:
        hints = typing.get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise TalosError(
            f"{cls.__name__}: {error}; define a field's type before the class, outside functions"
        ) from None
    fields = [
        make_field(cls.__name__, name, hint)
        for name, hint in hints.items()
        if (get_origin(hint) or hint) is not ClassVar
    ]
    for field in fields:
        if isinstance(field, ArrayField) and role != "resource":
            raise TalosError(f"{field}: only a resource can hold an Array")
        if field.name == "handles" and role == "component":
            raise TalosError(f"{field}: the name is taken by the column of handles; choose another")
    return fields


def _prepare_defaults(cls: type, fields: list[Field]) -> None:
    """Check each default, and let a list or an array be one, by giving each instance a copy of its own."""
    for field in fields:
        default = vars(cls).get(field.name, dataclasses.MISSING)
        if default is dataclasses.MISSING and isinstance(field, ArrayField):
            default = ()
        if default is dataclasses.MISSING or isinstance(default, dataclasses.Field):
            continue
        default = field.check(default)
        if not field.numeric and copy.deepcopy(default) is not default:
            default = dataclasses.field(default_factory=partial(copy.deepcopy, default))
        setattr(cls, field.name, default)


def _check_on_creation(cls: type, fields: list[Field]) -> None:
    # Bare numbers are left to be checked when they are stored, which keeps the commonest constructors at full speed.
    checked = [field for field in fields if field.kind != "object" and (field.bounds or not field.plain)]
    checks = [(field.name, vars(cls).get(field.name, dataclasses.MISSING), field.check) for field in checked]
    own = getattr(cls, "__post_init__", None)

    def post_init(self: object) -> None:
        for name, default, check in checks:
            value = getattr(self, name)
            if value is not default:
                setattr(self, name, check(value))
        if own:
            own(self)

    if checks:
        cls.__post_init__ = post_init  # type: ignore[attr-defined]


def _declare(cls: type[C], role: Role, name: str | None, internal: bool) -> type[C]:
    if not isinstance(cls, type):
        raise TalosError(f'@talos.{role} goes on a class; to name one, write @talos.{role}(name="...")')
    fields = _fields(cls, role)
    if not dataclasses.is_dataclass(cls) or "__dataclass_fields__" not in vars(cls):
        _prepare_defaults(cls, fields)
        _check_on_creation(cls, fields)
        try:
            cls = dataclasses.dataclass(cls, slots=True)
        except TypeError as error:
            raise TalosError(f"{cls.__name__}: {error}; put the fields with no default first") from None
    declarations = {entry.name: entry for entry in dataclasses.fields(cls)}  # type: ignore[arg-type]
    fields = [field for field in fields if field.name in declarations]
    for field in fields:
        field.declaration = declarations[field.name]
    name = name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", cls.__name__).lower()
    cls.__schema__ = Schema(cls, name, role, fields, internal)  # type: ignore[attr-defined]
    _declared[name] = [*(ref for ref in _declared.get(name, []) if ref()), weakref.ref(cls)]
    return cls


def _decorate(cls: type[C] | None, role: Role, name: str | None, internal: bool) -> Any:
    declare = partial(_declare, role=role, name=name, internal=internal)
    return declare if cls is None else declare(cls)


@overload
def component(cls: type[C], /) -> type[C]: ...
@overload
def component(*, name: str | None = None, internal: bool = False) -> Callable[[type[C]], type[C]]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def component(cls: type[C] | None = None, /, *, name: str | None = None, internal: bool = False) -> Any:
    """Declare a component: data that an entity can have. Its annotated fields become columns; with none it is a tag.

    `name` is what scenes and snapshots call it, by default the class's name in snake_case. An `internal` one is
    saved, but is neither written in scenes nor shown.
    """
    return _decorate(cls, "component", name, internal)


@overload
def resource(cls: type[C], /) -> type[C]: ...
@overload
def resource(*, name: str | None = None, internal: bool = False) -> Callable[[type[C]], type[C]]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def resource(cls: type[C] | None = None, /, *, name: str | None = None, internal: bool = False) -> Any:
    """Declare a resource: data of which a world has one."""
    return _decorate(cls, "resource", name, internal)


@overload
def event(cls: type[C], /) -> type[C]: ...
@overload
def event(*, name: str | None = None, internal: bool = False) -> Callable[[type[C]], type[C]]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def event(cls: type[C] | None = None, /, *, name: str | None = None, internal: bool = False) -> Any:
    """Declare an event: data that one system emits and others read."""
    return _decorate(cls, "event", name, internal)

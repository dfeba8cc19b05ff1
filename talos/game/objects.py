"""Plain Python objects as an entity's components, as `talos.esper` keeps them, and how observers see them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any

from talos.ecs import component, is_component
from talos.errors import TalosError, suggest

_SCALARS = (bool, int, float, str)
_DEPTH = 4  # objects refer to each other freely, so showing all that one reaches could take for ever


@dataclass
class Bag:
    """One entity's objects, by class.

    `parts` is no field, so a saved world holds empty bags. Objects may be shared among entities, which a column
    cannot record: the plugin that filled the bags saves them all together, and fills them again.
    """

    def __init__(self, parts: dict[Any, Any] | None = None) -> None:
        self.parts = {} if parts is None else parts

    def shown(self) -> dict[str, dict[str, Any]]:
        """Return each object as JSON, under the names that it would have as a declared component."""
        return {name: _props(value) for name, value in self._named().items()}

    def write(self, name: str, props: dict[str, Any]) -> None:
        """Set attributes of the object that is shown as `name`, all or none: those that hold a number or text."""
        part = self._named()[name]
        held = _fields(part) if _is_open(part) else {}
        names = {_camel(key): key for key, item in held.items() if type(item) in _SCALARS and not key.startswith("_")}
        for key, value in props.items():
            if key not in names:
                raise TalosError(f'"{key}" is no number, bool or text of it that can be written{suggest(key, names)}')
            if len(kinds := {type(value), type(held[names[key]])}) > 1 and kinds != {int, float}:
                raise TalosError(f'prop "{key}": must be like {held[names[key]]!r}, not {value!r}')
        for key, value in props.items():
            object.__setattr__(part, names[key], float(value) if type(held[names[key]]) is float else value)

    def _named(self) -> dict[str, object]:
        undeclared = ((cls, value) for cls, value in self.parts.items() if not is_component(cls))
        return {_snake(getattr(cls, "__name__", None) or str(cls)): value for cls, value in undeclared}


@component(name="talos.objects", internal=True)
class Objects:
    """The components of an entity whose classes are not declared."""

    bag: Bag = field(default_factory=Bag)


@lru_cache(maxsize=1024)
def _slots_of(cls: type) -> list[MemberDescriptorType]:
    """Return the slots of a class and of its bases."""
    members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
    return [member for member in members if type(member) is MemberDescriptorType and member.__name__ != "__dict__"]


def attributes_of(value: object) -> dict[str, Any]:
    """Return what an instance itself holds, in slots or in its dict. No property is run."""
    cls: type = type(value)
    found = {}
    for slot in _slots_of(cls) if hasattr(value, "__slots__") else ():
        with suppress(AttributeError):
            found[slot.__name__] = slot.__get__(value)
    return {**found, **getattr(value, "__dict__", {})}


def _is_open(value: object) -> bool:
    """Return whether an object takes new values for its attributes."""
    frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
    return not frozen and (hasattr(value, "__dict__") or bool(attributes_of(value))) and not isinstance(value, tuple)


def _fields(value: object) -> dict[str, Any]:
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=False))
    # A class's own numbers and text are its instances' defaults: `class Position: x = 0.0`.
    inherited = (item for base in reversed(type(value).__mro__[:-1]) for item in vars(base).items())
    return {name: item for name, item in inherited if type(item) in _SCALARS} | attributes_of(value)


def _props(value: object) -> dict[str, Any]:
    from talos.game.values import show  # which imports `Entity`, whose module needs this one

    fields = _fields(value)
    props = {_camel(name): show(item, _DEPTH) for name, item in fields.items() if not name.startswith("_")}
    plain = show(value, _DEPTH) if not props else {}
    return props if plain in ({}, f"<{type(value).__name__}>") else {"value": plain}


@lru_cache(maxsize=4096)
def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


@lru_cache(maxsize=4096)
def _camel(name: str) -> str:
    first, *rest = name.rstrip("_").split("_")
    return first + "".join(part.capitalize() for part in rest)

"""Plain Python objects as an entity's components, as `talos.esper` keeps them, and how observers see them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any

from talos.ecs import component, is_component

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
        return {
            _snake(getattr(cls, "__name__", None) or str(cls)): _props(value)
            for cls, value in self.parts.items()
            if not is_component(cls)
        }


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


def _props(value: object) -> dict[str, Any]:
    from talos.game.values import show  # which imports `Entity`, whose module needs this one

    if isinstance(value, tuple) and hasattr(value, "_fields"):
        fields = dict(zip(value._fields, value, strict=False))
    else:
        # A class's own numbers and text are its instances' defaults: `class Position: x = 0.0`.
        inherited = (item for base in reversed(type(value).__mro__[:-1]) for item in vars(base).items())
        fields = {name: item for name, item in inherited if type(item) in (bool, int, float, str)}
        fields |= attributes_of(value)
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

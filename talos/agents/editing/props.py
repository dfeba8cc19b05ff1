"""One property of a component or a behaviour: how it is described to an agent, and how an agent's value is read."""

from contextlib import suppress
from dataclasses import MISSING, dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from talos.agents.coercion import coerce
from talos.ecs.fields import Field
from talos.game.entity import Entity
from talos.game.values import show
from talos.math import Quat, Vec2, Vec3

_WORDS = {float: "float", int: "int", bool: "bool", str: "string", Vec2: "vec2", Vec3: "vec3", Quat: "quat"}


class PropInfo(msgspec.Struct, omit_defaults=True):
    """What an agent needs to know to set a property."""

    name: str
    kind: str
    default: Any = msgspec.UNSET
    hint: str = ""
    options: tuple[Any, ...] = ()
    required: bool = False
    readonly: bool = False


@dataclass(frozen=True)
class Prop:
    """`name` is its key in a scene, and `type` its annotation. `refers` says that its text is an entity's id."""

    name: str
    type: Any
    default: Any = None
    hint: str = ""
    required: bool = False
    readonly: bool = False
    refers: bool = False

    @staticmethod
    def of_component(field: Field) -> "Prop":
        """Describe a component's field."""
        handle = field.kind == "handle"
        default = None if field.required or handle else field.to_json(field.default())
        hint = "; ".join(filter(None, [field.description, *(f"{word} {limit}" for _, word, limit in field.bounds)]))
        kind = Entity if handle else field.json_type if field.kind == "array" else field.base
        # A field that outlives what it names holds the id as text, and says so.
        refers = handle or field.description.startswith("The id of")
        return Prop(field.json_name, kind, default, hint.replace(".;", ";"), field.required, field.runtime, refers)

    @staticmethod
    def of_behavior(name: str, annotation: Any, default: Any) -> "Prop":
        """Describe a behaviour's field."""
        required = default is MISSING
        kind = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
        return Prop(name, kind, None if required else show(default), required=required, refers=_holds_entities(kind))

    @property
    def info(self) -> PropInfo:
        """How it is listed."""
        options = self._options()
        word = "enum" if options else "object" if self.type is Entity else _WORDS.get(self.type) or _spelt(self.type)
        default = msgspec.UNSET if self.default is None else self.default
        return PropInfo(self.name, word, default, self.hint, options, self.required, self.readonly)

    def read(self, value: Any) -> Any:
        """Return an agent's value as a scene spells it. What does not fit is left for the loader to refuse."""
        if isinstance(value, str) and self.type is not str and not self.refers and len(numbers := _numbers(value)) > 1:
            if self.type is Quat and "[" not in value:
                return [*numbers[1:], numbers[0]]  # as text, a quaternion has w first
            if str not in get_args(self.type) or any(get_origin(each) is tuple for each in _members(self.type)):
                return numbers
        if options := self._options():
            return self._choose(value, options)
        kind = list[float] if self.type in (Vec2, Vec3, Quat) else self.type
        with suppress(TypeError, NameError):  # a type that msgspec cannot describe
            return coerce(value, kind)
        return value

    def _options(self) -> tuple[Any, ...]:
        if isinstance(self.type, type) and issubclass(self.type, Enum):
            return tuple(show(member) for member in self.type)
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    def _choose(self, value: Any, options: tuple[Any, ...]) -> Any:
        named = {name: show(member) for name, member in getattr(self.type, "__members__", {}).items()}
        if all(isinstance(option, str) for option in options):
            named |= {str(number): option for number, option in enumerate(options)}
        return (named | {str(option): option for option in options}).get(str(value), value)


def _numbers(text: str) -> list[Any]:
    numbers = coerce(text, list[float])
    return numbers if isinstance(numbers, list) and all(isinstance(each, int | float) for each in numbers) else []


def _members(kind: Any) -> list[Any]:
    """Return a type and all that it is made of."""
    return [kind, *(member for inner in get_args(kind) for member in _members(inner))]


def _holds_entities(kind: Any) -> bool:
    return any(member is Entity for member in _members(kind))


def _spelt(kind: Any) -> str:
    """Return an annotation as one would write it, without modules and bounds."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _spelt(inner[0])
    if origin in (Union, UnionType):
        return " | ".join(map(_spelt, inner))
    if origin is not None:
        return f"{_spelt(origin)}[{', '.join(map(_spelt, inner))}]"
    return "..." if kind is ... else "None" if kind is NoneType else getattr(kind, "__name__", repr(kind))

"""Saves the values in a behaviour's fields so that each comes back with the very type that it had.

A value goes by its own type, not its field's annotation: nothing stops `x: float` from holding an int.
"""

import dataclasses
from collections import deque
from enum import Enum
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from talos.errors import TalosError
from talos.game.entity import Entity
from talos.math import Quat, Vec2, Vec3

if TYPE_CHECKING:
    from talos.game.game import Game

_SCALARS = (type(None), bool, float, str, bytes)
_VECTORS: dict[str, type] = {kind.__name__: kind for kind in (Vec2, Vec3, Quat)}
_COLLECTIONS: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_NUMERIC = "biuf"


def encode(game: "Game", value: Any) -> Any:
    """Return a scalar as it is, and anything else as a list that starts with its kind."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**63 else ["int", hex(value)]
    if kind in _VECTORS.values():
        return [kind.__name__, list(value)]
    if kind in _COLLECTIONS.values():
        items = [encode(game, item) for item in value]
        return [kind.__name__, sorted(items, key=msgspec.msgpack.encode) if kind in (set, frozenset) else items]
    if kind is dict:
        return ["dict", [[encode(game, key), encode(game, item)] for key, item in value.items()]]
    if kind is deque:
        return ["deque", encode(game, list(value)), value.maxlen]
    if kind is Entity:
        return ["entity", value.handle, value.id]
    return _encode_object(game, value)


def _encode_object(game: "Game", value: Any) -> Any:
    kind = type(value)
    if isinstance(value, Enum):
        return ["enum", game.modules.name_of(kind), encode(game, value.value)]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in _NUMERIC:
        return ["numpy", value.dtype.str, list(value.shape) if kind is np.ndarray else None, value.tobytes()]
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return ["record", game.modules.name_of(kind), encode(game, dict(zip(kind._fields, value, strict=True)))]
    if dataclasses.is_dataclass(kind):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
        return ["record", game.modules.name_of(kind), encode(game, {**fields, **getattr(value, "__dict__", {})})]
    raise TalosError(
        f"a {kind.__name__} cannot be saved; keep numbers, text, vectors, entities, enums, dataclasses, "
        "numpy arrays, and lists, sets and dicts of those"
    )


def decode(game: "Game", data: Any) -> Any:
    """Return the value that `encode` gave `data` for. No constructor of a user's class is run."""
    match data:
        case ["int", str(digits)]:
            return int(digits, 16)
        case [str(kind), list(items)] if kind in _VECTORS:
            return _VECTORS[kind](*items)
        case [str(kind), list(items)] if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](decode(game, item) for item in items)
        case ["dict", list(pairs)]:
            return {decode(game, key): decode(game, item) for key, item in pairs}
        case ["deque", items, longest]:
            return deque(decode(game, items), longest)
        case ["entity", int(handle), str(id)]:
            return Entity(game, handle, id)
        case ["numpy", str(dtype), shape, bytes(raw)] if np.dtype(dtype).kind in _NUMERIC:
            array = np.frombuffer(raw, dtype)
            return array[0] if shape is None else array.reshape(shape).copy()
        case ["enum" | "record", str(name), content]:
            return _decode_object(game.modules.find_class(name), decode(game, content))
        case list() | dict():
            raise TalosError("a saved value is damaged")
    return data


def _decode_object(kind: Any, content: Any) -> Any:
    if issubclass(kind, Enum):
        return kind(content)
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        content = {**getattr(kind, "_field_defaults", {}), **content}
        return tuple.__new__(kind, [content[name] for name in kind._fields])
    if not dataclasses.is_dataclass(kind):
        raise TalosError(f"{kind.__name__} was saved as an enum, a dataclass or a named tuple, and is none of them")
    value: object = object.__new__(kind)  # type: ignore[arg-type]
    for name, item in content.items():
        object.__setattr__(value, name, item)
    return value


def show(value: Any, depth: int = 32) -> Any:
    """Return `value` as JSON would have it, for observers. It never fails: what has no such form is named."""
    if type(value) in (type(None), bool, float, str):
        return value
    if depth == 0:
        return "..."
    if isinstance(value, Enum):
        return show(value.value, depth - 1)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Entity):
        return value.id
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist(), depth - 1)
    if dataclasses.is_dataclass(type(value)):
        value = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {str(show(key, depth - 1)): show(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple | deque | set | frozenset):
        items = [show(item, depth - 1) for item in value]
        return sorted(items, key=str) if isinstance(value, set | frozenset) else items
    return f"<{type(value).__name__}>"

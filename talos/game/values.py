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
_MUTABLE = frozenset((list, dict, set, deque, np.ndarray))
_NUMERIC = "biuf"


class Sharing:
    """The mutable values that one save has met, so that one which is held twice comes back as one."""

    def __init__(self) -> None:
        self._met: dict[int, tuple[object, list[Any]]] = {}  # each value is kept, so that its id stays its own
        self._arrays: dict[int, list[Any]] = {}
        self._count = 0

    def recall(self, value: object) -> list[Any] | None:
        """Return the saved form of a value that has been met, having marked it as shared wherever it stands."""
        if id(value) not in self._met:
            return None
        data = self._met[id(value)][1]
        if data[0] != "shared":
            self._count += 1
            data[:] = "shared", self._count, list(data)
        return data

    def remember(self, value: object, data: list[Any]) -> None:
        """Note a value's saved form. Raises `TalosError` for an array that overlaps another."""
        self._met[id(value)] = value, data
        if isinstance(value, np.ndarray):
            others = self._arrays.setdefault(id(value if value.base is None else value.base), [])
            if value.flags.writeable and any(np.shares_memory(value, other) for other in others):
                raise TalosError("this array shares memory with another, and would come back apart; keep a .copy()")
            others.append(value)


def encode(game: "Game", value: Any, sharing: Sharing | None = None) -> Any:
    """Return a scalar as it is, and anything else as a list that starts with its kind."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**63 else ["int", hex(value)]
    if kind in _VECTORS.values():
        return [kind.__name__, list(value)]
    if kind is Entity:
        return ["entity", value.handle, value.id]
    if sharing is None or not _is_mutable(kind):
        return _encode_object(game, value, sharing)
    if (data := sharing.recall(value)) is None:
        sharing.remember(value, data := _encode_object(game, value, sharing))
    return data


def _is_mutable(kind: Any) -> bool:
    if kind in _MUTABLE or not dataclasses.is_dataclass(kind):
        return kind in _MUTABLE
    options = getattr(kind, "__dataclass_params__")  # noqa: B009
    return not (options.frozen and options.eq)  # one without `eq` is known by which it is


def _encode_object(game: "Game", value: Any, sharing: Sharing | None) -> Any:
    kind = type(value)
    if kind in (set, frozenset):
        # Put in order before any item is marked as shared, or the marks would follow the set's own order.
        value = sorted(value, key=lambda item: msgspec.msgpack.encode(encode(game, item)))
    if kind in _COLLECTIONS.values():
        return [kind.__name__, [encode(game, item, sharing) for item in value]]
    if kind is dict:
        return ["dict", [[encode(game, key, sharing), encode(game, item, sharing)] for key, item in value.items()]]
    if kind is deque:
        return ["deque", encode(game, list(value), sharing), value.maxlen]
    if isinstance(value, Enum):
        return ["enum", game._modules.name_of(kind), encode(game, value.value)]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in _NUMERIC:
        return ["numpy", value.dtype.str, list(value.shape) if kind is np.ndarray else None, value.tobytes()]
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        fields = dict(zip(kind._fields, value, strict=True))
    elif dataclasses.is_dataclass(kind):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
        fields |= getattr(value, "__dict__", {})
    else:
        raise TalosError(
            f"a {kind.__name__} cannot be saved; keep numbers, text, vectors, entities, enums, dataclasses, "
            "numpy arrays, and lists, sets and dicts of those"
        )
    return ["record", game._modules.name_of(kind), encode(game, fields, sharing)]


def decode(game: "Game", data: Any, shared: dict[int, Any] | None = None) -> Any:
    """Return the value that `encode` gave `data` for. No constructor of a user's class is run.

    Values that were saved with one `Sharing` are decoded with one `shared`, which starts empty.
    """
    if not isinstance(data, list | dict):
        return data
    shared = {} if shared is None else shared
    match data:
        case ["int", str(digits)]:
            return int(digits, 16)
        case [str(kind), list(items)] if kind in _VECTORS:
            return _VECTORS[kind](*items)
        case [str(kind), list(items)] if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](decode(game, item, shared) for item in items)
        case ["dict", list(pairs)]:
            return {decode(game, key, shared): decode(game, item, shared) for key, item in pairs}
        case ["deque", items, longest]:
            return deque(decode(game, items, shared), longest)
        case ["entity", int(handle), str(id)]:
            return Entity(game, handle, id)
        case ["numpy", str(dtype), shape, bytes(raw)] if np.dtype(dtype).kind in _NUMERIC:
            array = np.frombuffer(raw, dtype)
            return array[0] if shape is None else array.reshape(shape).copy()
        case ["enum" | "record", str(name), content]:
            return _decode_object(game._modules.find_class(name), decode(game, content, shared))
        case ["shared", int(number), content]:
            if number not in shared:
                shared[number] = decode(game, content, shared)
            return shared[number]
    raise TalosError("a saved value is damaged")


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
        if hasattr(value, "__dict__") or hasattr(kind, name):  # a class with slots has no room for a field it has lost
            object.__setattr__(value, name, item)
    for field in dataclasses.fields(kind):
        if field.name not in content:
            object.__setattr__(value, field.name, _default(kind, field))
    return value


def _default(kind: Any, field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    if field.default is dataclasses.MISSING:
        raise TalosError(f"{kind.__name__}.{field.name} is not in the saved state and has no default; give it one")
    return field.default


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

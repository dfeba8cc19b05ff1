"""Plain objects as data and back, without pickle: what is shared stays shared, and cycles stay cycles.

Each mutable object is a numbered node, and a reference to it is `["@", number]`. No constructor is run.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from random import Random
from types import MemberDescriptorType, MethodType, SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from talos.ecs import schema_of
from talos.ecs.views import HANDLE_NAME
from talos.errors import TalosError
from talos.esper.context import is_declared
from talos.game import Entity, values
from talos.game.objects import attributes_of
from talos.math import Quat, Vec2, Vec3

if TYPE_CHECKING:
    from talos.game import Game

_SCALARS = frozenset((type(None), bool, float, str, bytes))
_LEAVES = (int, frozenset, Vec2, Vec3, Quat, Entity)  # immutable, and known to `values`
_MAPPINGS: dict[str, type] = {kind.__name__: kind for kind in (dict, defaultdict, OrderedDict, Counter)}
_HEAP_TYPE = 1 << 9
_ORIGIN = _HEAP_TYPE | 1 << 8 | 1 << 7  # and the flags for immutable and uninstantiable, which only C can set
_SERVICES = ("world", "rng", "hud", "input", "events", "goals")


@lru_cache(maxsize=1024)
def is_plain(cls: type) -> bool:
    """Return whether an instance is no more than its attributes. One with a `__del__` owns something else too."""
    made_by: object = cls.__new__
    in_python = all(base.__flags__ & _ORIGIN == _HEAP_TYPE for base in cls.__mro__[:-1])
    return cls is SimpleNamespace or (in_python and made_by is object.__new__ and not hasattr(cls, "__del__"))


def _is_frozen(cls: type) -> bool:
    """Return whether a class is a frozen dataclass, whose instances are saved by value."""
    return bool(getattr(getattr(cls, "__dataclass_params__", None), "frozen", False))


def _services(game: "Game") -> dict[str, object]:
    return {"game": game, **{name: getattr(game, name) for name in _SERVICES}}


class Writer:
    """Turns values into data. `anchors` are objects that outlive a restore, and are saved by name alone."""

    def __init__(self, game: "Game", anchors: Mapping[str, object]) -> None:
        self.nodes: list[Any] = []
        self._game = game
        self._seen = {id(value): ["anchor", name] for name, value in {**_services(game), **anchors}.items()}
        self._waiting: deque[tuple[int, Any, str]] = deque()

    def write(self, value: Any, place: str) -> Any:
        """Return the data for a value, and add a node for each new object that it reaches."""
        try:
            data = self._value(value, place)
            while self._waiting:  # rather than recursion, which a long chain of objects would exhaust
                number, value, place = self._waiting.popleft()
                self.nodes[number] = self._node(value, place)
        except RecursionError:
            raise TalosError(f"{place} cannot be saved: it is nested too deeply") from None
        return data

    def has_node(self, value: object) -> bool:
        """Return whether an object is one of those written so far."""
        return self._seen.get(id(value), [None])[0] == "@"

    def _value(self, value: Any, place: str) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return value
        if kind in _LEAVES or isinstance(value, Enum | np.generic):
            data = self._leaf(value, place)
            return ["leaf", data] if isinstance(data, list) else data
        if id(value) in self._seen:
            return self._seen[id(value)]
        if (data := self._immutable(value, place)) is not None:
            return data
        reference: list[Any] = ["@", len(self.nodes)]
        self._seen[id(value)] = reference
        self._waiting.append((len(self.nodes), value, place))
        self.nodes.append(None)
        return reference

    def _immutable(self, value: Any, place: str) -> Any:
        kind: type = type(value)
        name_of = self._game._modules.name_of
        if kind is tuple or (isinstance(value, tuple) and hasattr(kind, "_fields")):
            return ["tuple", name_of(kind), [self._value(item, place) for item in value]]
        if isinstance(value, type):
            return ["class", name_of(value)]
        if kind is MethodType and getattr(value.__self__, value.__name__, None) == value:
            return ["method", self._value(value.__self__, place), value.__name__]
        if "__schema__" in vars(kind) and (cls := schema_of(kind).cls) is not kind:
            world, handle = self._game.world, getattr(value, HANDLE_NAME, 0)
            if is_declared(cls) and not (handle in world and world.has(handle, cls)):
                raise TalosError(f"{place} cannot be saved: it is a view of a {cls.__name__} that is gone; drop it")
            return ["view", name_of(cls), handle]
        if _is_frozen(kind) and is_plain(kind):
            return ["frozen", name_of(kind), self._attributes(value, place)]
        return None

    def _node(self, value: Any, place: str) -> Any:
        kind: type = type(value)
        if kind in (list, deque):
            return [kind.__name__, getattr(value, "maxlen", None), [self._value(item, place) for item in value]]
        if kind in _MAPPINGS.values():
            pairs = [[self._value(key, place), self._value(item, place)] for key, item in value.items()]
            return [kind.__name__, self._value(getattr(value, "default_factory", None), place), pairs]
        if kind in (set, np.ndarray):
            return ["leaf", self._leaf(value, place), None]
        if kind is Random:
            return ["random", self._leaf(value.getstate(), place), None]
        if is_plain(kind):
            return ["object", self._game._modules.name_of(kind), self._attributes(value, place)]
        raise TalosError(
            f"{place} cannot be saved: it holds a {kind.__name__}, which is not plain data. Keep a name or a number "
            "for it instead; a processor may list the attribute in its __unsaved__"
        )

    def _attributes(self, value: object, place: str) -> dict[str, Any]:
        return {name: self._value(item, f"{place[:200]}.{name}") for name, item in attributes_of(value).items()}

    def _leaf(self, value: Any, place: str) -> Any:
        try:
            return values.encode(self._game, value)
        except TalosError as error:
            raise TalosError(f"{place}: {error}") from None


class Reader:
    """Turns a `Writer`'s data back into values. In a `rehearsal` the world is not yet restored, so views are None."""

    def __init__(self, game: "Game", anchors: Mapping[str, object], nodes: list[Any], rehearsal: bool) -> None:
        self._game, self._anchors, self._rehearsal = game, {**_services(game), **anchors}, rehearsal
        self._objects = [self._shell(kind, detail) for kind, detail, _ in nodes]
        # Mappings last, because hashing a key may read its attributes.
        for value, node in sorted(zip(self._objects, nodes, strict=True), key=lambda pair: pair[1][0] in _MAPPINGS):
            self._fill(value, *node)

    def read(self, data: Any) -> Any:
        """Return the value that `Writer.write` gave `data` for."""
        match data:
            case ["@", int(number)]:
                return self._objects[number]
            case ["anchor", str(name)]:
                return self._anchors[name]
            case ["leaf", inner]:
                return values.decode(self._game, inner)
            case ["tuple", str(name), list(items)]:
                return tuple.__new__(self._game._modules.find_class(name), map(self.read, items))
            case ["class", str(name)]:
                return self._game._modules.find_class(name)
            case ["method", owner, str(name)]:
                return self._method(self.read(owner), name)
            case ["view", str(name), int(handle)]:
                return self._view(self._game._modules.find_class(name), handle)
            case ["frozen", str(name), dict(attributes)]:
                return self._fill(self._shell("object", name), "object", name, attributes)
            case list() | dict():
                raise TalosError("a saved value is damaged")
        return data

    def _method(self, owner: object, name: str) -> Any:
        if owner is None and self._rehearsal:  # a view's
            return None
        method = getattr(owner, name, None)
        if not isinstance(method, MethodType):
            raise TalosError(f"{type(owner).__name__} no longer has the method {name}; put it back")
        return method

    def _view(self, cls: type, handle: int) -> Any:
        schema_of(cls)
        if self._rehearsal:
            return None
        return self._game.world.get(handle, cls) if handle else self._game.world.resource(cls)

    def _shell(self, kind: str, detail: Any) -> Any:
        if kind == "object":
            return blank(self._game._modules.find_class(detail))
        if kind == "leaf":
            return values.decode(self._game, detail)
        if kind == "random":
            generator = Random(0)
            generator.setstate(values.decode(self._game, detail))
            return generator
        return [] if kind == "list" else deque(maxlen=detail) if kind == "deque" else _MAPPINGS[kind]()

    def _fill(self, value: Any, kind: str, detail: Any, content: Any) -> Any:
        if kind == "object":
            for name, item in content.items():
                put(value, name, self.read(item))
        elif kind in _MAPPINGS:
            for key, item in content:
                value[self.read(key)] = self.read(item)
            if detail is not None:
                value.default_factory = self.read(detail)
        elif content is not None:
            value.extend(map(self.read, content))
        return value


def blank(cls: type) -> Any:
    """Return an instance with no attributes."""
    if not is_plain(cls):
        raise TalosError(f"{cls.__name__} was saved as a plain class, and is not one")
    return SimpleNamespace() if cls is SimpleNamespace else object.__new__(cls)


def put(value: object, name: str, item: Any) -> None:
    """Set an attribute as `attributes_of` found it, past any property and any `__setattr__`."""
    slot = getattr(type(value), name, None)
    if isinstance(slot, MemberDescriptorType):
        slot.__set__(value, item)
    else:
        vars(value)[name] = item

"""Fields: how each kind of annotation is checked, stored in a column, and shown as JSON."""

import copy
import dataclasses
import enum
import numbers
import operator
import struct
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

import msgspec
import numpy as np

from talos.ecs.markers import Array, IsHandle, Runtime, Shared
from talos.ecs.symbols import FrozenDict, symbol_of, value_of
from talos.errors import TalosError, suggest
from talos.math import Quat, Vec2, Vec3
from talos.math.floats import Floats, shortest, single

NDArray = np.ndarray[Any, Any]
_BOUNDS = {
    "gt": (operator.gt, "above"),
    "ge": (operator.ge, "at least"),
    "lt": (operator.lt, "below"),
    "le": (operator.le, "at most"),
}
_INT_LIMIT = 1 << 63


def _number(value: Any) -> Any:
    """Give msgspec a numpy number as a Python one."""
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"cannot hold a {type(value).__name__}")


def decode_maths(kind: type, value: Any) -> Any:
    """Build a vector or a rotation for msgspec, which meets them inside other values."""
    if isinstance(kind, type) and issubclass(kind, Floats):
        return kind.of(value)
    if isinstance(value, kind):
        return value
    raise TypeError(f"a {kind.__name__} cannot be made from saved data")


class Field:
    """One field of a component. Each subclass is one way of storing values."""

    kind: str
    code: ClassVar[str] = "q"  # as `struct` spells one number of a cell
    dtype: np.dtype[Any] = np.dtype(np.int64)
    shape: tuple[int, ...] = ()
    plain: ClassVar[bool] = False  # a value packs as it is
    numeric: ClassVar[bool] = True  # the column holds numbers, which kernels can reach

    def __init__(self, owner: str, name: str, base: Any, notes: tuple[Any, ...]) -> None:
        self.owner, self.name, self.base = owner, name, base
        first, *rest = name.rstrip("_").split("_")
        self.json_name = first + "".join(part.capitalize() for part in rest)
        self.runtime = Runtime in notes
        self.metas = tuple(note for note in notes if isinstance(note, msgspec.Meta))
        self.description = next((meta.description for meta in self.metas if meta.description), "")
        self.bounds = [
            (test, word, limit)
            for meta in self.metas
            for key, (test, word) in _BOUNDS.items()
            if (limit := getattr(meta, key)) is not None
        ]
        self.cell = struct.Struct(f"={self.shape[0] if self.shape else 1}{self.code}")
        self.size = self.cell.size
        self.declaration: dataclasses.Field[Any] = dataclasses.field()

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}"

    @property
    def required(self) -> bool:
        """Whether it has no default."""
        return self.declaration.default is self.declaration.default_factory is dataclasses.MISSING

    @property
    def json_type(self) -> Any:
        """The type that msgspec checks JSON against."""
        return Annotated[(self.base, *self.metas)] if self.metas else self.base

    def default(self) -> Any:
        """Return a fresh default value."""
        factory = self.declaration.default_factory
        return self.declaration.default if factory is dataclasses.MISSING else factory()

    def check(self, value: Any) -> Any:
        """Return `value` as the field holds it; raises TalosError naming the field if it cannot."""
        try:
            return self.coerce(value)
        except (TypeError, ValueError, OverflowError) as error:
            raise TalosError(f"{self}: {error}") from None

    def coerce(self, value: Any) -> Any:
        """Like `check`, but raises TypeError or ValueError with the cause alone."""
        return value

    def from_json(self, value: Any) -> Any:
        """Like `coerce`, for a value read from a document."""
        return self.coerce(msgspec.convert(value, self.json_type, dec_hook=decode_maths))

    def to_json(self, value: Any) -> Any:
        """Return a value as plain JSON types."""
        return msgspec.to_builtins(value, enc_hook=repr)

    def encode(self, value: Any) -> Any:
        """Return what a column's cell holds for a checked value."""
        return value

    def decode(self, cell: Any) -> Any:
        """Return the value that a column's cell stands for."""
        return cell.item()

    def _within_bounds(self, number: Any) -> None:
        for test, word, limit in self.bounds:
            # A limit such as 0.01 is stored as a float32 just beyond it, which has to pass when it is read back.
            if not test(number, limit) and not (self.code == "f" and number == single(limit) and test(limit, limit)):
                raise ValueError(f"must be {word} {limit:g}, not {number:g}")


class FloatField(Field):
    """A float, stored as float32."""

    kind, code, dtype, plain = "float", "f", np.dtype(np.float32), True

    def coerce(self, value: Any) -> float:
        if not isinstance(value, float | numbers.Real):
            raise TypeError(f"must be a number, not {value!r}")
        self._within_bounds(value)
        return float(value)

    def from_json(self, value: Any) -> float:
        number = self.coerce(msgspec.convert(value, float))
        if not np.isfinite(single(number)):
            raise ValueError(f"must be a finite number that fits 32 bits, not {number:g}")
        return number

    def to_json(self, value: float) -> float:
        return shortest(value)

    def encode(self, value: float) -> float:
        return single(value)


class IntField(Field):
    """An int, stored in 64 bits."""

    kind, plain = "int", True

    def coerce(self, value: Any) -> int:
        if not isinstance(value, int | np.integer):
            raise TypeError(f"must be a whole number, not {value!r}")
        if not -_INT_LIMIT <= value < _INT_LIMIT:
            raise ValueError(f"{value} does not fit 64 bits")
        self._within_bounds(value)
        return int(value)


class HandleField(IntField):
    """A handle, which is stored as an int."""

    kind = "handle"

    def coerce(self, value: Any) -> int:
        if not isinstance(value, int | np.integer):
            raise TypeError(f"must be a handle, such as an entity's .handle, not {value!r}")
        return super().coerce(value)


class BoolField(Field):
    """A bool."""

    kind, code, dtype = "bool", "?", np.dtype(np.bool_)

    def coerce(self, value: Any) -> bool:
        if not isinstance(value, int | np.integer | np.bool_):
            raise TypeError(f"must be True or False, not {value!r}")
        return bool(value)


class VectorField(Field):
    """A Vec2, Vec3 or Quat, stored as a row of float32. Bounds hold for each axis."""

    code, dtype = "f", np.dtype(np.float32)

    def __init__(self, owner: str, name: str, base: type[Floats], notes: tuple[Any, ...]) -> None:
        self.kind, self.shape = base.__name__.lower(), (len(base._AXES),)
        super().__init__(owner, name, base, notes)

    @property
    def json_type(self) -> Any:
        axes = tuple.__class_getitem__((float,) * self.shape[0])
        return Annotated[axes, msgspec.Meta(description=self.description or None)]

    def coerce(self, value: Any) -> Any:
        if type(value) is not self.base:
            try:
                value = self.base.of(value)
            except (TypeError, ValueError):
                raise TypeError(f"must be {self.shape[0]} numbers, not {value!r}") from None
        if self.bounds:
            for number in value:
                self._within_bounds(number)
        return value

    def from_json(self, value: Any) -> Any:
        vector = self.coerce(value)
        if any(isinstance(number, bool) for number in value) or not np.isfinite(vector).all():
            raise ValueError(f"must be {self.shape[0]} finite numbers, not {value!r}")
        return vector

    def to_json(self, value: Any) -> list[float]:
        return [shortest(number) for number in value]

    def decode(self, cell: NDArray) -> Any:
        return tuple.__new__(self.base, cell.tolist())


class EnumField(Field):
    """An enum. The column holds a member's value if all the values are ints, and else the symbol of its name."""

    kind = "enum"

    def coerce(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.base.__members__:
            return self.base[value]
        try:
            return self.base(value)
        except ValueError:
            names = suggest(str(value), self.base.__members__)
            raise ValueError(f"{value!r} is not a {self.base.__name__}{names}") from None

    def from_json(self, value: Any) -> Any:
        return self.coerce(value)

    def encode(self, value: enum.Enum) -> int:
        return enum_code(value)

    def decode(self, cell: Any) -> Any:
        return self.check(cell.item() if is_numbered(self.base) else value_of(cell.item()))


def is_numbered(kind: type[enum.Enum]) -> bool:
    """Return whether every value of an enum is an int."""
    return all(isinstance(member.value, int) for member in kind)


def enum_code(member: enum.Enum) -> int:
    """Return the number that a column holds for an enum's member."""
    return int(member.value) if is_numbered(type(member)) else symbol_of(member.name)


class SharedField(Field):
    """A `Literal`, or a value marked `Shared`. The column holds its symbol."""

    kind = "shared"

    def __init__(self, owner: str, name: str, base: Any, notes: tuple[Any, ...]) -> None:
        super().__init__(owner, name, base, notes)
        self.choices = get_args(base) if get_origin(base) is Literal else None
        self.value_of: Callable[[int], Any] = cache(self._own_value) if _names_a_games_class(base) else value_of

    def coerce(self, value: Any) -> Any:
        if self.choices is not None:
            if value not in self.choices:
                raise ValueError(f"cannot be {value!r}{suggest(str(value), map(str, self.choices))}")
            return self.choices[self.choices.index(value)]
        if type(value) is not self.base or self.metas:
            # The round trip makes equal values one value: a list becomes the tuple, and 1 the 1.0, that was declared.
            value = msgspec.convert(msgspec.to_builtins(value, enc_hook=_number), self.json_type, dec_hook=decode_maths)
        if type(value) is dict:
            value = FrozenDict(value)
        hash(value)
        return value

    def from_json(self, value: Any) -> Any:
        return self.coerce(value)

    def encode(self, value: Any) -> int:
        return symbol_of(value)

    def decode(self, cell: Any) -> Any:
        return self.value_of(cell.item())

    def _own_value(self, symbol: int) -> Any:
        """The symbol may have been made first for another import of the class, to which this one's are not equal."""
        value = value_of(symbol)
        return value if type(value) is self.base else self.coerce(value)


def _names_a_games_class(annotation: Any) -> bool:
    if get_origin(annotation) is not None:
        return any(map(_names_a_games_class, get_args(annotation)))
    return isinstance(annotation, type) and annotation.__module__.partition(".")[0] not in ("builtins", "talos")


class ObjectField(Field):
    """Any other value, kept as the Python object that it is."""

    kind, dtype, numeric = "object", np.dtype(object), False

    def decode(self, cell: Any) -> Any:
        return cell

    def copies(self, value: Any, count: int) -> NDArray:
        """Return a column's worth of one value. Each row gets its own copy, unless the value is immutable."""
        cells = np.empty(count, object)
        if copy.deepcopy(value) is value:
            cells.fill(value)
        else:
            for row in range(count):
                cells[row] = copy.deepcopy(value)
        return cells


class ArrayField(ObjectField):
    """A resource's array of numbers or vectors."""

    kind = "array"

    def __init__(self, owner: str, name: str, base: Any, notes: tuple[Any, ...]) -> None:
        super().__init__(owner, name, base, notes)
        self.element = make_field(owner, name, next(iter(get_args(base)), float))
        if not self.element.numeric:
            raise TalosError(f"{self}: an Array holds floats, ints, bools, vectors, enums or handles")

    @property
    def json_type(self) -> Any:
        return list.__class_getitem__(self.element.json_type)

    def coerce(self, value: Any) -> NDArray:
        element = self.element
        if not isinstance(value, np.ndarray):
            value = [element.encode(element.coerce(item)) for item in value]
        cells = np.array(value, element.dtype, order="C").view()  # a view of a copy, which nobody can resize
        if not cells.size:
            return cells.reshape(0, *element.shape)
        if cells.ndim == 0 or cells.shape[1:] != element.shape:
            raise ValueError(f"must have the shape {('n', *element.shape)}, not {cells.shape}")
        return cells

    def to_json(self, value: NDArray) -> list[Any]:
        return [self.element.to_json(self.element.decode(cell)) for cell in value]


def make_field(owner: str, name: str, annotation: Any) -> Field:
    """Return the field that an annotation declares."""
    base, notes = annotation, ()
    if get_origin(annotation) is Annotated:
        base, notes = annotation.__origin__, annotation.__metadata__
    kind: type[Field] = ObjectField
    if Shared in notes or get_origin(base) is Literal:
        kind = SharedField
    elif IsHandle in notes:
        kind = HandleField
    elif (get_origin(base) or base) is Array:
        kind = ArrayField
    elif base in (Vec2, Vec3, Quat):
        kind = VectorField
    elif isinstance(base, enum.EnumType):
        kind = EnumField
    elif base in (float, int, bool):
        kind = {float: FloatField, int: IntField, bool: BoolField}[base]
    return kind(owner, name, base, notes)

"""A column as saved data, and back."""

import copy
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from talos.ecs.fields import ArrayField, Field, NDArray, ObjectField, decode_maths, enum_code
from talos.ecs.symbols import symbol_of, value_of
from talos.errors import TalosError

_PLAIN = frozenset(["float", "int", "handle", "bool", "vec2", "vec3", "quat"])
_SHORT = 2048  # bytes of a column so short that looking it up is quicker than working on it
_MANY = 1024  # bytes of symbols, from which a list is long, as a large scene's ids are


class ColumnState(msgspec.Struct, frozen=True, omit_defaults=True):
    """One column: little-endian numbers, or MessagePack for objects, and what each symbol in it stands for."""

    kind: str
    data: bytes
    symbols: bytes = b""  # ascending 64-bit numbers
    values: bytes = b""  # a MessagePack list, in the order of `symbols`

    def meanings(self) -> dict[int, Any]:
        """Return each symbol's value as plain data; for an enum, the member's name."""
        values = msgspec.msgpack.decode(self.values) if self.values else []
        return dict(zip(np.frombuffer(self.symbols, np.int64).tolist(), values, strict=True))


def _decode(field: Field, data: bytes, kind: Any) -> Any:
    try:
        return msgspec.msgpack.decode(data, type=kind, dec_hook=decode_maths)
    except (msgspec.MsgspecError, TypeError) as error:
        raise TalosError(f"{field}: {error}") from None


def _save_objects(field: Field, values: list[Any]) -> bytes:
    # A set has no order of its own to keep, and a dict has.
    order = "deterministic" if "set[" in repr(field.base).lower() else None
    try:
        data = msgspec.msgpack.encode(values, order=order)  # type: ignore[arg-type]
        if repr(again := _decode(field, data, list.__class_getitem__(field.base))) == repr(values) or again == values:
            return data
        cause = "it would not come back the same"
    except (TypeError, ValueError, OverflowError, RecursionError, TalosError) as error:
        cause = str(error).removeprefix(f"{field}: ")
    raise TalosError(
        f"{field} cannot be saved: {cause}. Annotate it with its exact type, made of numbers, strings, "
        "containers, enums and dataclasses"
    )


def _distinct(cells: NDArray) -> NDArray:
    if len(cells) < 2 or (cells == cells[0]).all():
        return cells[:1]
    ascending = np.sort(cells)  # several times quicker than np.unique
    return ascending.compress(np.append(True, ascending[1:] != ascending[:-1]))


def _values(symbols: bytes) -> tuple[bytes, bytes]:
    return symbols, msgspec.msgpack.encode(list(map(value_of, np.frombuffer(symbols, np.int64).tolist())))


def _renumbered(field: Field, values: bytes) -> NDArray:
    return np.array(list(map(symbol_of, _decode(field, values, list.__class_getitem__(field.base)))), np.int64)


_remembered_values = lru_cache(maxsize=16)(_values)
_remembered_few = lru_cache(maxsize=512)(_values)  # apart, so that many short lists do not push out the long ones
_remembered_numbers = lru_cache(maxsize=16)(_renumbered)


def _symbols(field: Field, cells: NDArray) -> tuple[bytes, bytes]:
    if field.kind == "enum":
        names = dict(sorted((enum_code(member), member.name) for member in field.base))
        return np.array(list(names), np.int64).tobytes(), msgspec.msgpack.encode(list(names.values()))
    symbols = _distinct(cells).tobytes()
    return (_remembered_values if len(symbols) > _MANY else _remembered_few)(symbols)


def save_column(field: Field, cells: NDArray) -> ColumnState:
    """Return the saved form of a column's rows."""
    if field.kind in _PLAIN:
        return ColumnState(field.kind, cells.tobytes())
    if isinstance(field, ArrayField):
        inner = save_column(field.element, cells[0])
        return ColumnState(f"{inner.kind}[]", inner.data, inner.symbols, inner.values)
    if isinstance(field, ObjectField):
        return ColumnState(field.kind, _save_objects(field, cells.tolist()))
    return (_save_short if cells.nbytes <= _SHORT else _save_coded)(field, cells.tobytes())


def _save_coded(field: Field, data: bytes) -> ColumnState:
    return ColumnState(field.kind, data, *_symbols(field, np.frombuffer(data, np.int64)))


_save_short = lru_cache(maxsize=1024)(_save_coded)


def _load_numbers(field: Field, saved: ColumnState) -> NDArray:
    if len(saved.data) % field.size:
        raise TalosError(f"{field}: the saved column is cut off")
    cells = np.frombuffer(saved.data, field.dtype).reshape(-1, *field.shape)
    if field.kind == "bool":
        return cells.view(np.uint8) != 0  # type: ignore[no-any-return]
    if field.kind in _PLAIN or not len(cells):
        return cells
    return _load_symbols(field, saved, cells)


def _load_symbols(field: Field, saved: ColumnState, cells: NDArray) -> NDArray:
    # A value's number changes when its enum is renumbered, or its class gains a field.
    then, held = np.frombuffer(saved.symbols, np.int64, len(saved.symbols) // 8), _distinct(cells)
    if field.kind == "shared":
        now = (_remembered_numbers if len(saved.symbols) > _MANY else _renumbered)(field, saved.values)
        if len(now) != len(then) or not np.array_equal(then, held):
            raise TalosError(f"{field}: the saved column holds a symbol that has no value")
    else:
        names = dict(zip(then.tolist(), _decode(field, saved.values, list[str]), strict=False))
        then = held  # a member that is gone does no harm unless a row holds it
        now = np.array([field.encode(field.check(names[code])) if code in names else code for code in held.tolist()])
    return cells if np.array_equal(now, then) else now[np.searchsorted(then, cells)]


def forget_loaded() -> None:
    """Have the next load read its values afresh, as it must once the classes that they are of may have changed."""
    _load_short.cache_clear()
    _remembered_numbers.cache_clear()


def _objects(values: list[Any]) -> NDArray:
    return np.fromiter(values, object, len(values))


def load_column(field: Field, saved: ColumnState | None, count: int) -> NDArray:
    """Return a column's rows. A field that is newer than the saved state takes its default."""
    if saved and field.numeric and len(saved.data) <= _SHORT and len(saved.symbols) + len(saved.values) <= 4 * _SHORT:
        return _load_short(field, saved, count)
    return _load(field, saved, count)


def _load(field: Field, saved: ColumnState | None, count: int) -> NDArray:
    if saved is None:
        if field.required:
            raise TalosError(f"{field} is not in the saved state and has no default; give it one")
        default = field.encode(field.check(field.default()))
        if field.numeric:
            return np.full((count, *field.shape), default, field.dtype)
        return _objects([field.check(copy.deepcopy(default)) for _ in range(count)])
    kind = f"{field.element.kind}[]" if isinstance(field, ArrayField) else field.kind
    if saved.kind != kind:
        raise TalosError(f"{field} was saved as {saved.kind}, and is now declared as {kind}")
    if isinstance(field, ArrayField):
        cells = _objects([field.check(_load_numbers(field.element, saved))])
    elif isinstance(field, ObjectField):
        cells = _objects(_decode(field, saved.data, list.__class_getitem__(field.base)))
    else:
        cells = _load_numbers(field, saved)
    if len(cells) != count:
        raise TalosError(f"{field}: the saved column has {len(cells)} rows, not {count}")
    return cells


_load_short = lru_cache(maxsize=2048)(_load)  # most columns are alike from one snapshot to the next; rows are copied

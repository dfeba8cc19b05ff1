"""A column as saved data, and back."""

import copy
from typing import Any

import msgspec
import numpy as np

from talos.ecs.fields import ArrayField, Field, NDArray, ObjectField, decode_maths, enum_code
from talos.ecs.symbols import symbol_of, value_of
from talos.errors import TalosError


class ColumnState(msgspec.Struct, frozen=True, omit_defaults=True):
    """One column: little-endian numbers, or MessagePack for objects, and what each symbol in it stands for."""

    kind: str
    data: bytes
    symbols: list[tuple[int, bytes]] = []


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


def _distinct(cells: NDArray) -> list[int]:
    uniform = len(cells) < 2 or (cells == cells[0]).all()
    return sorted(set((cells[:1] if uniform else cells).tolist()))


def _symbols(field: Field, cells: NDArray) -> list[tuple[int, bytes]]:
    if field.kind == "enum":
        return [(enum_code(member), member.name.encode()) for member in field.base]
    if field.kind != "shared":
        return []
    return [(symbol, msgspec.msgpack.encode(value_of(symbol))) for symbol in _distinct(cells)]


def save_column(field: Field, cells: NDArray) -> ColumnState:
    """Return the saved form of a column's rows."""
    if isinstance(field, ArrayField):
        inner = save_column(field.element, cells[0])
        return ColumnState(f"{inner.kind}[]", inner.data, inner.symbols)
    if isinstance(field, ObjectField):
        return ColumnState(field.kind, _save_objects(field, cells.tolist()))
    return ColumnState(field.kind, cells.tobytes(), _symbols(field, cells))


def _load_numbers(field: Field, saved: ColumnState) -> NDArray:
    if len(saved.data) % field.size:
        raise TalosError(f"{field}: the saved column is cut off")
    cells = np.frombuffer(saved.data, field.dtype).reshape(-1, *field.shape)
    if field.kind == "bool":
        return cells.view(np.uint8) != 0  # type: ignore[no-any-return]
    # A value's number changes when its enum is renumbered, or its class gains a field.
    loaded = cells
    for symbol, text in saved.symbols:
        if field.kind == "shared":
            now = symbol_of(_decode(field, text, field.base))
        elif (cells == symbol).any():
            now = field.encode(field.check(text.decode(errors="replace")))
        else:
            continue
        if now != symbol:
            loaded = np.where(cells == symbol, now, loaded)
    if field.kind == "shared" and not dict(saved.symbols).keys() >= set(_distinct(cells)):
        raise TalosError(f"{field}: the saved column holds a symbol that has no value")
    return loaded


def _objects(values: list[Any]) -> NDArray:
    return np.fromiter(values, object, len(values))


def load_column(field: Field, saved: ColumnState | None, count: int) -> NDArray:
    """Return a column's rows. A field that is newer than the saved state takes its default."""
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

"""Symbols: 64-bit numbers that stand for shared values, and are the same in every process."""

import hashlib
from collections.abc import Hashable
from typing import Any

import msgspec

from talos.errors import TalosError

FNV_START = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3
_MASK = (1 << 64) - 1

_values: dict[int, Any] = {}
_symbols: dict[tuple[type, Hashable], int] = {}


class FrozenDict(dict[Any, Any]):
    """A dict as a shared value: sorted by key, hashable, and closed to changes."""

    def __init__(self, items: dict[Any, Any]) -> None:
        if not all(isinstance(key, str) for key in items):
            raise TypeError("a shared dict's keys are text")
        super().__init__((key, _frozen(items[key])) for key in sorted(items))
        hash(tuple(self.values()))
        # Of the encoding, since True and 1.0 are equal, and yet make different symbols.
        self._hash = hash(msgspec.msgpack.encode(self))

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise TalosError("a shared dict cannot be changed in place; assign the field a new one")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def _frozen(value: Any) -> Any:
    """Return a value of a dict in a form that cannot change, and that a saved state gives back."""
    if type(value) in (list, tuple):
        return tuple(map(_frozen, value))
    return FrozenDict(value) if type(value) is dict else value


def _digest(value: Hashable) -> int:
    if isinstance(value, str):
        # FNV-1a, because a kernel must work out the same number from a string of its own.
        digest = FNV_START
        for character in value:
            digest = ((digest ^ ord(character)) * FNV_PRIME) & _MASK
        return digest - (1 << 64) if digest >> 63 else digest
    text = type(value).__name__.encode() + msgspec.msgpack.encode(value, order="deterministic")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little", signed=True)


def symbol_of(value: Any) -> int:
    """Return the symbol of an immutable value, and remember the value for as long as the process lives."""
    if type(value) is dict:
        value = FrozenDict(value)
    key = (type(value), value)
    symbol = _symbols.get(key)
    if symbol is None:
        symbol = _digest(value)
        held = _values.setdefault(symbol, value)
        if held != value and not _twins(held, value):
            raise TalosError(f"{value!r} cannot be told from {_values[symbol]!r} as a shared value; change one")
        _symbols[key] = symbol
    return symbol


def _twins(a: object, b: object) -> bool:
    """Whether they differ only in which import of a module made their classes, as for a reload or another game."""
    return repr(a) == repr(b) if type(a) is type(b) else type(a).__qualname__ == type(b).__qualname__


def known_symbol(value: Hashable) -> int | None:
    """Return the symbol of a value that has one. Unlike `symbol_of`, it remembers nothing of a stranger's text."""
    return _symbols.get((type(value), value))


def value_of(symbol: int) -> Any:
    """Return the value that `symbol` stands for."""
    try:
        return _values[symbol]
    except KeyError:
        raise TalosError(f"a shared field holds {symbol}, which stands for no value; assign it a value") from None

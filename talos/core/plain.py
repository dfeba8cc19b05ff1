"""Plain data: values that read the same after a snapshot, and on the wire, as they did before."""

from typing import Any

import msgspec
import numpy as np

from talos.errors import TalosError


def _unwrap(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, tuple):
        return list(value)
    raise TypeError(f"a {type(value).__name__} is not plain data")


def plain(value: object, what: str) -> Any:
    """Return a copy of `value` made of None, booleans, numbers, text, lists and dicts. `what` names it in an error."""
    if value is None or type(value) in (float, bool) or (type(value) is str and value.isascii()):
        return value
    try:
        builtins = msgspec.to_builtins(value, str_keys=True, enc_hook=_unwrap, order="deterministic")
        return msgspec.msgpack.decode(msgspec.msgpack.encode(builtins))
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise TalosError(
            f"{what} cannot be saved: {error}; use numbers, text, vectors, lists and dicts, and an entity's id"
        ) from None

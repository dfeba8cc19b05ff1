"""Raw memory, for the few modules that walk a world's words.

The compiler turns each pointer function into an instruction or two. They work in Python too, through ctypes.
"""

import ctypes
import math
from typing import Any

import numpy as np

_CACHE_LINE = 64
_SLAB_BYTES = 1 << 19


def words(address: int) -> Any:
    """Return the memory at `address` as int64s."""
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))


def singles(address: int) -> Any:
    """Return the memory at `address` as float32s."""
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_float))


def octets(address: int) -> Any:
    """Return the memory at `address` as bytes."""
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_uint8))


def copy_bytes(target: int, source: int, count: int) -> None:
    """Copy `count` bytes; the two ranges may overlap."""
    ctypes.memmove(target, source, count)


def address_of(array: np.ndarray[Any, Any]) -> int:
    """Return where an array's data starts."""
    return int(array.__array_interface__["data"][0])


def aligned(shape: tuple[int, ...], dtype: np.dtype[Any]) -> np.ndarray[Any, Any]:
    """Return zeros that start on a cache line, so that no SIMD load straddles two. Untouched pages cost nothing."""
    if dtype.hasobject:
        return np.empty(shape, dtype)
    size = math.prod(shape) * dtype.itemsize
    block = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -address_of(block) % _CACHE_LINE
    return block[start : start + size].view(dtype).reshape(shape)


class Slab:
    """Hands out one field's small columns side by side, so that a loop over many small tables streams through memory.

    Nothing is handed out twice, so a stale view stays harmless.
    """

    def __init__(self) -> None:
        self._block, self._used = np.empty(0, np.uint8), 0

    def take(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> np.ndarray[Any, Any]:
        """Return zeros that start on a cache line."""
        size = math.prod(shape) * dtype.itemsize
        if dtype.hasobject or size > _SLAB_BYTES // 16:
            return aligned(shape, dtype)
        if self._used + size > len(self._block):
            grown = min(4 * max(size, len(self._block)), _SLAB_BYTES)
            self._block, self._used = aligned((grown,), np.dtype(np.uint8)), 0
        start, self._used = self._used, self._used + size + -size % _CACHE_LINE
        return self._block[start : start + size].view(dtype).reshape(shape)


def call_python(name: str, *args: float) -> int:
    """Call a function of Python's C API with pointers, 64-bit ints and doubles. It must not give a double."""
    kinds = [ctypes.c_double if isinstance(arg, float) else ctypes.c_int64 for arg in args]
    return int(ctypes.PYFUNCTYPE(ctypes.c_int64, *kinds)((name, ctypes.pythonapi))(*args))


def float_of(address: int) -> float:
    """Return the Python object at `address` as a float."""
    return float(ctypes.PYFUNCTYPE(ctypes.c_double, ctypes.c_int64)(("PyFloat_AsDouble", ctypes.pythonapi))(address))


def int_of(address: int) -> int:
    """Return the Python object at `address` as a 64-bit int."""
    return call_python("PyLong_AsLongLong", address)

"""Raw memory, for the few modules that walk a world's words.

The compiler turns each of these into an instruction or two. They work in Python too, through ctypes.
"""

import ctypes
from typing import Any

import numpy as np

_CACHE_LINE = 64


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
    size = int(np.prod(shape)) * dtype.itemsize
    block = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -address_of(block) % _CACHE_LINE
    return block[start : start + size].view(dtype).reshape(shape)


def call_python(name: str, *args: int) -> int:
    """Call a function of Python's C API whose arguments and result are all pointers or 64-bit ints."""
    prototype = ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(args))
    return int(prototype((name, ctypes.pythonapi))(*args))

"""Plain functions that are compiled in place of everyday ones which numba lacks, or has for fewer arguments."""

import builtins
import math
from typing import Any

import numpy as np


def clip(a: Any, a_min: Any, a_max: Any) -> Any:
    """Stand for `np.clip` of one number."""
    return min(max(a, a_min), a_max)


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    """Stand for `math.isclose`."""
    if math.isinf(a) or math.isinf(b):
        return a == b
    return abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)


def log(x: float, base: float | None = None) -> float:
    """Stand for `math.log`, which may have a base."""
    if base is None:
        return math.log(x)
    return math.log(x) / math.log(base)


def hypot(x: float, y: float, z: float | None = None) -> float:
    """Stand for `math.hypot` of two or three numbers."""
    if z is None:
        return math.hypot(x, y)
    return math.hypot(math.hypot(x, y), z)


def fmod(x: float, y: float) -> Any:
    """Stand for `math.fmod`."""
    return np.fmod(float(x), float(y))


def cbrt(x: float) -> Any:
    """Stand for `math.cbrt`."""
    return np.cbrt(float(x))


def any_of(items: Any) -> bool:
    """Stand for `any`."""
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    """Stand for `all`."""
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


SUBSTITUTES: dict[Any, Any] = {
    np.clip: clip, math.isclose: isclose, math.log: log, math.hypot: hypot, math.fmod: fmod, math.cbrt: cbrt,
    builtins.any: any_of, builtins.all: all_of,
}  # fmt: skip

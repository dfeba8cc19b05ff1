"""Checks the positions, rotations and scales that game code and scenes give, so that no NaN gets into the world."""

from collections.abc import Sequence
from math import hypot
from numbers import Real
from typing import Any

from talos.errors import TalosError
from talos.math import Quat, Vec3

Numbers = Sequence[float]
_LARGEST = 3e38  # a float32 holds it


def _numbers(value: Any, count: int, what: str) -> list[float]:
    try:
        numbers = [number + 0.0 for number in value]
        if len(numbers) == count and all(-_LARGEST < number < _LARGEST for number in numbers):
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    raise TalosError(f"{what} takes {count} finite numbers, not {value!r}")


def as_vector(value: Numbers, what: str) -> Vec3:
    """Return three finite numbers as a vector."""
    return Vec3(*_numbers(value, 3, what))


def as_scale(value: Numbers | float) -> Vec3:
    """Return a scale for each axis, given those or one for all."""
    return as_vector([float(value)] * 3 if isinstance(value, Real) else value, "scale")  # type: ignore[arg-type]


def as_rotation(value: Numbers) -> Quat:
    """Return x, y, z and w as a unit quaternion."""
    numbers = _numbers(value, 4, "rotation, a quaternion x, y, z, w,")
    length = hypot(*numbers)
    if length < 1e-6:
        raise TalosError("rotation is all zeros; for no rotation, use [0, 0, 0, 1]")
    # One that is a unit already is kept bit for bit.
    return Quat(*numbers) if abs(length - 1) < 1e-6 else Quat(*(number / length for number in numbers))

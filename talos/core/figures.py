"""Measured numbers as they are reported: to a hundredth of a millimetre, which is all that a float32 pose holds."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float, float]
_DIGITS = 5


def figure(value: float) -> float:
    """Return a measure with its noise rounded off, and with no sign on a zero."""
    return round(float(value), _DIGITS) + 0.0


def point(values: Iterable[float]) -> Point:
    """Return three measures as a tuple."""
    x, y, z = map(figure, values)
    return x, y, z


def points(rows: NDArray[np.float64]) -> list[Point]:
    """Do as `point` for each row of an array."""
    return [(x, y, z) for x, y, z in (rows.round(_DIGITS) + 0.0).tolist()]

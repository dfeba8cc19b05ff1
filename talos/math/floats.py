"""The base of every maths type: an immutable tuple of numbers rounded to float32, as a column stores them."""

from array import array
from collections.abc import Iterable
from typing import ClassVar, Self

_SINGLE_DIGITS = 9  # enough to tell any two float32 apart


def single(value: float) -> float:
    """Return `value` rounded to float32."""
    return array("f", (value,))[0]


def shortest(value: float) -> float:
    """Return the shortest decimal that rounds to the same float32, for showing: 0.1, not 0.10000000149."""
    rounded = single(value)
    for digits in range(6, _SINGLE_DIGITS + 1):
        if single(short := float(f"{rounded:.{digits}g}")) == rounded:
            return short
    return rounded


class Floats(tuple[float, ...]):
    """A fixed number of float32 values with named axes."""

    __slots__ = ()
    _AXES: ClassVar[str]

    @classmethod
    def of(cls, values: Iterable[float]) -> Self:
        """Make one from any sequence of the right length; raises TypeError or ValueError otherwise."""
        numbers = array("f", iter(values))
        if len(numbers) != len(cls._AXES):
            raise ValueError(f"a {cls.__name__} is {len(cls._AXES)} numbers, not {len(numbers)}")
        return tuple.__new__(cls, numbers)

    def __getnewargs__(self) -> tuple[float, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(shortest(value)) for value in self)})"

    def __setattr__(self, name: str, value: object) -> None:
        kind = type(self).__name__
        raise AttributeError(f"a {kind} cannot be changed; assign a whole new one, such as `v = v.with_x(1)`")

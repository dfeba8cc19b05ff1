"""Vec2 and Vec3.

Kernels compile these very methods, so they keep to what numba understands. The operators work in float32; every
other method works in float64 and rounds when it makes a vector.
"""

import math
import operator
from array import array
from collections.abc import Callable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from talos.math.floats import Floats, single

_new = tuple.__new__


def _divide(a: float, b: float) -> float:
    """Divide as compiled code does, where a zero gives an infinity or a NaN."""
    return a / b if b else a * math.copysign(math.inf, b)


class Vector(Floats):
    """What Vec2 and Vec3 share. `*` and `/` take a number, or another vector to work axis by axis."""

    __slots__ = ()

    def _combine(self, how: Callable[[float, float], float], other: Any, scalars: bool) -> Any:
        if type(other) is not type(self):
            if scalars and (type(other) is float or isinstance(other, Real)):
                other = (single(float(other)),) * len(self)
            else:
                try:
                    other = self.of(other)
                except (TypeError, ValueError):
                    return NotImplemented
        return _new(type(self), array("f", map(how, self, other)))

    def __add__(self, other: Sequence[float]) -> Self:  # type: ignore[override]
        return self._combine(operator.add, other, False)  # type: ignore[no-any-return]

    def __radd__(self, other: Sequence[float]) -> Self:
        return self._combine(operator.add, other, False)  # type: ignore[no-any-return]

    def __sub__(self, other: Sequence[float]) -> Self:
        return self._combine(operator.sub, other, False)  # type: ignore[no-any-return]

    def __rsub__(self, other: Sequence[float]) -> Self:
        return self._combine(lambda a, b: b - a, other, False)  # type: ignore[no-any-return]

    def __mul__(self, other: float | Sequence[float]) -> Self:  # type: ignore[override]
        return self._combine(operator.mul, other, True)  # type: ignore[no-any-return]

    def __rmul__(self, other: float | Sequence[float]) -> Self:  # type: ignore[override]
        return self._combine(operator.mul, other, True)  # type: ignore[no-any-return]

    def __truediv__(self, other: float | Sequence[float]) -> Self:
        return self._combine(_divide, other, True)  # type: ignore[no-any-return]

    def __neg__(self) -> Self:
        return _new(type(self), map(operator.neg, self))

    if TYPE_CHECKING:

        def dot(self, other: Sequence[float]) -> float: ...

    def length_squared(self) -> float:
        """Return the square of the length, which is cheaper than the length."""
        return self.dot(self)

    def length(self) -> float:
        """Return the length."""
        return math.sqrt(self.dot(self))

    def distance(self, other: Self) -> float:
        """Return the distance to another point."""
        return (self - other).length()

    def distance_squared(self, other: Self) -> float:
        """Return the square of the distance to another point."""
        return (self - other).length_squared()

    def normalized(self) -> Self:
        """Return the same direction with length 1. A zero vector stays zero."""
        length = self.length()
        return self / length if length > 0 else self

    def clamp_length(self, most: float) -> Self:
        """Return the vector, shortened if it is longer than `most`."""
        length = self.length()
        return self * (most / length) if length > most and length > 0 else self

    def lerp(self, other: Self, share: float) -> Self:
        """Return the point that is `share` of the way to `other`."""
        return self + (other - self) * share

    def move_toward(self, other: Self, step: float) -> Self:
        """Return the point at most `step` nearer to `other`, never past it."""
        gap = other - self
        return self + gap.clamp_length(step) if gap.length() > step else other

    def project(self, onto: Self) -> Self:
        """Return the part of the vector that lies along `onto`."""
        size = onto.dot(onto)
        return onto * (self.dot(onto) / size if size > 0 else 0.0)

    def reflect(self, normal: Self) -> Self:
        """Return the vector as it bounces off a surface with the unit `normal`."""
        return self - normal * (2.0 * self.dot(normal))

    def angle_to(self, other: Self) -> float:
        """Return the angle between two directions, from 0 to pi radians."""
        sizes = self.length() * other.length()
        return math.acos(max(-1.0, min(1.0, self.dot(other) / sizes))) if sizes > 0 else 0.0


class Vec2(Vector):
    """A point or a direction in a plane."""

    __slots__ = ()
    _AXES = "xy"
    if TYPE_CHECKING:
        x: float
        y: float
    else:
        x, y = (property(operator.itemgetter(axis)) for axis in range(2))

    def __new__(cls, x: float = 0.0, y: float = 0.0) -> Self:
        """Make one, rounding to float32."""
        return _new(cls, array("f", (x, y)))

    @staticmethod
    def from_angle(angle: float) -> "Vec2":
        """Return the unit vector `angle` radians anticlockwise from +X."""
        return Vec2(math.cos(angle), math.sin(angle))

    def dot(self, other: Sequence[float]) -> float:
        """Return the dot product."""
        return self.x * other[0] + self.y * other[1]

    def cross(self, other: Sequence[float]) -> float:
        """Return the cross product's Z: positive when `other` is to the left."""
        return self.x * other[1] - self.y * other[0]

    def angle(self) -> float:
        """Return the direction in radians, anticlockwise from +X."""
        return math.atan2(self.y, self.x)

    def rotated(self, angle: float) -> "Vec2":
        """Return the vector turned anticlockwise by `angle` radians."""
        cos, sin = math.cos(angle), math.sin(angle)
        return Vec2(self.x * cos - self.y * sin, self.x * sin + self.y * cos)

    def perpendicular(self) -> "Vec2":
        """Return the vector turned a quarter anticlockwise."""
        return Vec2(-self.y, self.x)

    def with_x(self, x: float) -> "Vec2":
        """Return a copy with another X."""
        return Vec2(x, self.y)

    def with_y(self, y: float) -> "Vec2":
        """Return a copy with another Y."""
        return Vec2(self.x, y)


class Vec3(Vector):
    """A point or a direction in space: metres, +Y up, -Z forward."""

    __slots__ = ()
    _AXES = "xyz"
    if TYPE_CHECKING:
        x: float
        y: float
        z: float
    else:
        x, y, z = (property(operator.itemgetter(axis)) for axis in range(3))

    def __new__(cls, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Self:
        """Make one, rounding to float32."""
        return _new(cls, array("f", (x, y, z)))

    def dot(self, other: Sequence[float]) -> float:
        """Return the dot product."""
        return self.x * other[0] + self.y * other[1] + self.z * other[2]

    def cross(self, other: Sequence[float]) -> "Vec3":
        """Return the cross product, by the right-hand rule."""
        x, y, z = other[0], other[1], other[2]
        return Vec3(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)

    def with_x(self, x: float) -> "Vec3":
        """Return a copy with another X."""
        return Vec3(x, self.y, self.z)

    def with_y(self, y: float) -> "Vec3":
        """Return a copy with another Y."""
        return Vec3(self.x, y, self.z)

    def with_z(self, z: float) -> "Vec3":
        """Return a copy with another Z."""
        return Vec3(self.x, self.y, z)

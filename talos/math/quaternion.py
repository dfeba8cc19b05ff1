"""Quat: a rotation. Kernels compile these very methods, so they keep to what numba understands."""

import math
import operator
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, overload

from talos.math.floats import Floats
from talos.math.vectors import Vec3

_UP = Vec3(0, 1, 0)
_NEARLY_ALIGNED = 0.9995  # past this cosine, slerp divides by a sine too small to trust
_TINY = 1e-6


class Quat(Floats):
    """A rotation as `x, y, z, w`; with no arguments, none. `a * b` turns by `b` and then `a`; `q * v` turns a Vec3."""

    __slots__ = ()
    _AXES = "xyzw"
    if TYPE_CHECKING:
        x: float
        y: float
        z: float
        w: float
    else:
        x, y, z, w = (property(operator.itemgetter(axis)) for axis in range(4))

    def __new__(cls, x: float = 0.0, y: float = 0.0, z: float = 0.0, w: float = 1.0) -> Self:
        """Make one, rounding to float32."""
        return tuple.__new__(cls, array("f", (x, y, z, w)))

    @staticmethod
    def from_axis_angle(axis: Sequence[float], angle: float) -> "Quat":
        """Return a turn of `angle` radians about `axis`, anticlockwise seen from its tip."""
        x, y, z = axis[0], axis[1], axis[2]
        length = math.sqrt(x * x + y * y + z * z)
        if length == 0:
            return Quat()
        scale = math.sin(angle / 2) / length
        return Quat(x * scale, y * scale, z * scale, math.cos(angle / 2))

    @staticmethod
    def from_yaw(yaw: float) -> "Quat":
        """Return a turn about +Y; 0 faces -Z."""
        return Quat(0.0, math.sin(yaw / 2), 0.0, math.cos(yaw / 2))

    @staticmethod
    def from_euler(pitch: float, yaw: float, roll: float) -> "Quat":
        """Return a roll about Z, then a pitch about X, then a yaw about Y, in radians."""
        about_x = Quat(math.sin(pitch / 2), 0.0, 0.0, math.cos(pitch / 2))
        about_z = Quat(0.0, 0.0, math.sin(roll / 2), math.cos(roll / 2))
        return Quat.from_yaw(yaw) * about_x * about_z

    @staticmethod
    def between(start: Vec3, end: Vec3) -> "Quat":
        """Return the shortest turn that points the direction `start` along `end`."""
        a, b = start.normalized(), end.normalized()
        axis, cosine = a.cross(b), a.dot(b)
        if cosine < 0 and axis.length() < _TINY:
            side = a.cross(_UP if abs(a.y) < abs(a.x) else Vec3(1.0, 0.0, 0.0))
            return Quat.from_axis_angle(side, math.pi)
        return Quat.from_axis_angle(axis, math.atan2(axis.length(), cosine))

    @staticmethod
    def look_at(direction: Sequence[float], up: Sequence[float] = _UP) -> "Quat":
        """Return the rotation whose forward (-Z) is `direction`, with its top as near `up` as can be."""
        x, y, z = direction[0], direction[1], direction[2]
        level = math.sqrt(x * x + z * z)
        facing = Quat.from_euler(math.atan2(y, level), math.atan2(-x, -z) if level > 0 else 0.0, 0.0)
        top = facing.inverse().rotate(up)
        if abs(top.x) + abs(top.y) < _TINY:
            return facing
        return facing * Quat.from_axis_angle((0.0, 0.0, 1.0), math.atan2(-top.x, top.y))

    @overload  # type: ignore[override]
    def __mul__(self, other: "Quat") -> "Quat": ...
    @overload
    def __mul__(self, other: Vec3) -> Vec3: ...
    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Quat):
            return self.after(other)
        if isinstance(other, tuple | list) and len(other) == len(Vec3._AXES):
            return self.rotate(other)
        return NotImplemented

    def __add__(self, other: object) -> Any:
        raise TypeError("rotations combine with `*`, not `+`")

    def after(self, first: "Quat") -> "Quat":
        """Return the rotation that turns by `first` and then by this one: `self * first`."""
        a, b = self, first
        return Quat(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
        )

    def rotate(self, vector: Sequence[float]) -> Vec3:
        """Return `vector` turned: `self * vector`."""
        x, y, z, w = self.x, self.y, self.z, self.w
        vx, vy, vz = vector[0], vector[1], vector[2]
        tx, ty, tz = 2.0 * (y * vz - z * vy), 2.0 * (z * vx - x * vz), 2.0 * (x * vy - y * vx)
        return Vec3(vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx)

    def inverse(self) -> "Quat":
        """Return the rotation that undoes this one."""
        return Quat(-self.x, -self.y, -self.z, self.w)

    def dot(self, other: "Quat") -> float:
        """Return the dot product."""
        return self.x * other.x + self.y * other.y + self.z * other.z + self.w * other.w

    def length(self) -> float:
        """Return the length, which is 1 for a rotation."""
        return math.sqrt(self.dot(self))

    def normalized(self) -> "Quat":
        """Return it with length 1, which many products in a row drift from. Four zeros become no rotation."""
        size = self.length()
        return Quat(self.x / size, self.y / size, self.z / size, self.w / size) if size > 0 else Quat()

    def slerp(self, other: "Quat", share: float) -> "Quat":
        """Return the rotation `share` of the way to `other`, by the short way round."""
        cosine = self.dot(other)
        a, b = 1.0 - share, 1.0 * share
        if abs(cosine) < _NEARLY_ALIGNED:
            angle = math.acos(abs(cosine))
            a, b = math.sin(a * angle), math.sin(b * angle)
        b = -b if cosine < 0 else b
        p, q = self, other
        return Quat(p.x * a + q.x * b, p.y * a + q.y * b, p.z * a + q.z * b, p.w * a + q.w * b).normalized()

    def angle_to(self, other: "Quat") -> float:
        """Return the turn between two rotations, from 0 to pi radians."""
        turn = self.inverse().after(other)
        return 2.0 * math.atan2(math.sqrt(turn.x * turn.x + turn.y * turn.y + turn.z * turn.z), abs(turn.w))

    def forward(self) -> Vec3:
        """Return where -Z points."""
        return self.rotate((0.0, 0.0, -1.0))

    def right(self) -> Vec3:
        """Return where +X points."""
        return self.rotate((1.0, 0.0, 0.0))

    def up(self) -> Vec3:
        """Return where +Y points."""
        return self.rotate((0.0, 1.0, 0.0))

    def yaw(self) -> float:
        """Return the heading about +Y in radians; 0 faces -Z."""
        x, y, z, w = self.x, self.y, self.z, self.w
        return math.atan2(2.0 * (x * z + w * y), 1.0 - 2.0 * (x * x + y * y))

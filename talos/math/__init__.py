"""Vectors and rotations that give the same results in Python and in compiled systems."""

from talos.math.quaternion import Quat
from talos.math.vectors import Vec2, Vec3

__all__ = ["Quat", "Vec2", "Vec3"]

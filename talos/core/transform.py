"""Where an entity is, and how it moves."""

from talos.ecs import component
from talos.math import Quat, Vec3


@component
class Transform:
    """An entity's pose, local to its parent. For an entity without a parent it is the world pose."""

    position: Vec3 = Vec3(0, 0, 0)
    rotation: Quat = Quat()
    scale: Vec3 = Vec3(1, 1, 1)


@component
class Velocity:
    """Metres and radians a second. It moves a body; on anything else it is data for the game's own systems."""

    linear: Vec3 = Vec3(0, 0, 0)
    angular: Vec3 = Vec3(0, 0, 0)


@component(name="talos.static", internal=True)
class Static:
    """Marks an entity that its author promises will not move."""

"""The collisions of one physics step, as arrays. Every game has the resource, so a system needs no body to run."""

from talos.ecs import Array, Handle, resource
from talos.math import Vec3


@resource(name="talos.collisions")
class Collisions:
    """The pairs of colliders that met or parted in the latest physics step, a row for each `collision` event.

    The normal points from `a` to `b`. A parting has `entering` false, and zeros for its point, normal and impulse.
    """

    a: Array[Handle]
    b: Array[Handle]
    point: Array[Vec3]
    normal: Array[Vec3]
    impulse: Array[float]
    entering: Array[bool]

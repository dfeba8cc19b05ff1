"""`ctx.body` and `ctx.controller`. They only read and write components, so they keep no state."""

from collections.abc import Sequence

from talos.core.transform import Velocity
from talos.ecs import World
from talos.math import Vec2, Vec3
from talos.physics.components import Controller, RigidBody
from talos.physics.queries import vector_argument


class _Mover:
    def __init__(self, world: World, entity: int) -> None:
        self._world, self._entity = world, entity

    @property
    def velocity(self) -> Vec3:
        """Metres a second, in the world."""
        return self._motion().linear

    @velocity.setter
    def velocity(self, value: Sequence[float]) -> None:
        self._writable().linear = vector_argument("a velocity", value)

    def _motion(self) -> Velocity:
        """Return the entity's `Velocity`, or before its first tick the one that it will be given."""
        world, entity = self._world, self._entity
        if world.has(entity, Velocity):
            return world.get(entity, Velocity)
        return Velocity(world.get(entity, RigidBody).velocity) if world.has(entity, RigidBody) else Velocity()

    def _writable(self) -> Velocity:
        if not self._world.has(self._entity, Velocity):
            self._world.add(self._entity, self._motion())
        return self._world.get(self._entity, Velocity)


class BodyHandle(_Mover):
    """`ctx.body`: the entity's rigid body."""

    @property
    def angular_velocity(self) -> Vec3:
        """Radians a second about each axis of the world."""
        return self._motion().angular

    @angular_velocity.setter
    def angular_velocity(self, value: Sequence[float]) -> None:
        self._writable().angular = vector_argument("an angular velocity", value)

    def apply_impulse(self, impulse: Sequence[float]) -> None:
        """Strike a dynamic body through its centre of mass, in newton-seconds. A kinematic body takes no notice."""
        blow, body = vector_argument("an impulse", impulse), self._world.get(self._entity, RigidBody)
        if body.kind == "dynamic":
            self.velocity = self.velocity + blow / body.mass


class ControllerHandle(_Mover):
    """`ctx.controller`: the entity's character."""

    @property
    def grounded(self) -> bool:
        """Whether it stands on something."""
        return self._world.get(self._entity, Controller).grounded

    def move(self, direction: Sequence[float]) -> None:
        """Walk along a direction in the world until told otherwise. Length 1 is full speed; its y is ignored."""
        way = vector_argument("the direction to move in", direction)
        self._world.get(self._entity, Controller).move = Vec2(way.x, -way.z)

    def stop(self) -> None:
        """Undo `move`."""
        self.move((0, 0, 0))

    def jump(self) -> None:
        """Jump in this tick, if it stands on something."""
        self._world.get(self._entity, Controller).jump = True

"""`ctx.body` and `ctx.controller`. They only read and write components, so they keep no state."""

from collections.abc import Sequence

from talos.core.app import App
from talos.core.transform import Velocity
from talos.ecs import World
from talos.errors import TalosError
from talos.math import Vec2, Vec3
from talos.physics.components import Controller, RigidBody
from talos.physics.queries import vector_argument
from talos.physics.steering import Space, stick_on_map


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

    def __init__(self, app: App, entity: int, space: Space) -> None:
        super().__init__(app.world, entity)
        self._app, self._space, self._controller = app, space, app.world.get(entity, Controller)

    @property
    def grounded(self) -> bool:
        """Whether it stands on something."""
        return self._controller.grounded

    @property
    def blocked(self) -> bool:
        """Whether its last move ran into something."""
        return self._controller.blocked

    def direction(self, stick: Sequence[float]) -> Vec3:
        """Return the direction in the world that a move stick means to it, by its `inputBasis`."""
        try:
            pushed = Vec2.of(stick)
        except (TypeError, ValueError):
            raise TalosError(f'a stick is two numbers, such as ctx.input.axis("move"), not {stick!r}') from None
        return self._space.to_world(*stick_on_map(self._app, pushed, self._controller, self._space))

    def move(self, direction: Sequence[float]) -> None:
        """Walk along a direction in the world until told otherwise. Length 1 is full speed; it cannot walk upwards."""
        self._controller.move = self._space.to_map(vector_argument("the direction to move in", direction))

    def stop(self) -> None:
        """Undo `move`."""
        self.move((0, 0, 0))

    def jump(self) -> None:
        """Jump, to its full height unless `end_jump` follows. Coyote time and the jump buffer apply."""
        self._controller.jump = True

    def end_jump(self) -> None:
        """Cut a jump short, as letting go of the button does."""
        self._controller.end_jump = True

    def drop(self) -> None:
        """Fall through the one-way platform that it stands on, if it stands on one."""
        self._controller.drop = True

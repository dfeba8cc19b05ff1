"""`ctx.body` and `ctx.controller`. They keep no state of their own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from talos.core.app import App
from talos.core.closed import Closed
from talos.core.transform import Velocity
from talos.ecs import World
from talos.errors import TalosError
from talos.math import Vec2, Vec3
from talos.physics.components import STRONGEST, Controller, RigidBody
from talos.physics.forces import Lever
from talos.physics.recipes import vector_argument
from talos.physics.steering import Space, stick_on_map

if TYPE_CHECKING:
    from talos.physics.plugin import PhysicsPlugin


def _load(name: str, value: Sequence[float]) -> Vec3:
    """Return what a caller gave as a force or an impulse, or raise `TalosError`."""
    try:
        vector = Vec3.of(value)
    except (TypeError, ValueError):
        raise TalosError(f"{name} is three numbers, such as (0, 1, 0), not {value!r}") from None
    if not all(abs(part) <= STRONGEST for part in vector):
        raise TalosError(f"{name} is {list(vector)}; physics needs finite numbers, none beyond {STRONGEST:g}")
    return vector


class _Mover(Closed):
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
    """`ctx.body` and `entity.body`. Vectors and points are in the world. A kinematic body ignores every push."""

    _instead = 'write a prop with entity.set("rigidbody", ...), or move the entity'

    def __init__(self, app: App, entity: int, physics: "PhysicsPlugin") -> None:
        super().__init__(app.world, entity)
        self._physics, self._unwired, self._ids = physics, app.unwired, app._ids

    @property
    def asleep(self) -> bool:
        """Whether it has come to rest, and is not being simulated."""
        return self._physics.is_asleep(self._entity)

    @property
    def angular_velocity(self) -> Vec3:
        """Radians a second about each axis of the world."""
        return self._motion().angular

    @angular_velocity.setter
    def angular_velocity(self, value: Sequence[float]) -> None:
        self._writable().angular = vector_argument("an angular velocity", value)

    def apply_force(self, force: Sequence[float], point: Sequence[float] | None = None) -> None:
        """Push it during the next step, in newtons: at a point, or through its centre of mass."""
        push = _load("a force", force)
        self._lever(push, point, sudden=False)
        self._pushed().force += push

    def apply_torque(self, torque: Sequence[float]) -> None:
        """Turn it during the next step, in newton-metres."""
        self._pushed().torque += _load("a torque", torque)

    def apply_impulse(self, impulse: Sequence[float], point: Sequence[float] | None = None) -> None:
        """Strike it, in newton-seconds. `velocity` changes at once; the spin from a `point` comes in the next step."""
        blow, body = _load("an impulse", impulse), self._pushed()
        if body.kind == "dynamic":
            velocity = vector_argument("the velocity that this impulse gives", self.velocity + blow / body.mass)
            self._lever(blow, point, sudden=True)
            self.velocity = velocity

    def apply_angular_impulse(self, impulse: Sequence[float]) -> None:
        """Spin it in the next step, in newton-metre-seconds."""
        self._pushed().angular_impulse += _load("an angular impulse", impulse)

    def _pushed(self) -> RigidBody:
        body = self._world.get(self._entity, RigidBody)
        if body.kind != "dynamic":
            self._unwired.count("body_push", f'the kinematic body "{self._ids.id_of(self._entity)}" was pushed')
        return body

    def _lever(self, push: Vec3, point: Sequence[float] | None, sudden: bool) -> None:
        if point is not None:
            x, y, z = vector_argument("a point", point)
            self._physics.add_lever(Lever(self._entity, (x, y, z), (push.x, push.y, push.z), sudden))


class ControllerHandle(_Mover):
    """`ctx.controller`: the entity's character."""

    _instead = 'write a prop with entity.set("controller", ...), or move the entity'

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

"""Characters: turns input or a script's wishes into a stride, and lets them push and be carried."""

import math
from collections.abc import Iterable

import numpy as np

from talos.core.app import App
from talos.core.hierarchy import Parent, world_pose
from talos.core.transform import Transform, Velocity
from talos.core.view import View
from talos.ecs import World
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import Backend, Motion, RayHit
from talos.physics.components import Controller
from talos.physics.mirror import Mirror
from talos.physics.recipes import upright
from talos.physics.survey import blamed
from talos.physics.walking import ZERO, Walker

_AIR_CONTROL = 0.5
_FASTEST_FALL = 200.0  # metres a second; a character that has left the level stays within the solver's range for long


class _Character:
    """What holds for one character until its components are next read afresh. Views are slow to make and to read."""

    def __init__(self, world: World, backend: Backend, entity: int) -> None:
        self.entity, self.parented = entity, world.has(entity, Parent)
        self.settings = settings = world.copy(entity, Controller)
        self.controller = world.get(entity, Controller)
        self.transform, self.velocity = world.get(entity, Transform), world.get(entity, Velocity)
        self.walker = Walker(
            backend, entity, settings.radius, settings.height, settings.step_height, settings.max_slope
        )


class Characters:
    """Moves every character, in entity order. All their state is in their components."""

    def __init__(self, app: App, mirror: Mirror, gravity: float) -> None:
        self._app, self._world, self._mirror, self._gravity = app, app.world, mirror, gravity
        self._query = app.world.query(Controller, with_=[Transform])
        self._order: tuple[int, list[int]] = (-1, [])
        self._known: dict[int, _Character] = {}

    def __len__(self) -> int:
        return len(self._query)

    def forget(self, entities: Iterable[int]) -> None:
        """Note that these entities' components have changed."""
        for entity in entities:
            self._known.pop(entity, None)

    def move(self, dt: float, disturbed: bool) -> Motion | None:
        """Send each character's body on its way, and return where those that changed will be after the step.

        Unless something has `disturbed` the level, one that stands still on fixed ground is left alone.
        """
        if self._order[0] != (version := self._query.version):
            self._order = version, sorted(self._query.handles().tolist(), key=self._world.serial)
        # Every wish is checked before anybody moves.
        wishes = [(one, *self._wish(one)) for one in map(self._character, self._order[1])]
        moved = {
            one.entity: row
            for one, wish, jump in wishes
            if (disturbed or jump or wish != ZERO or not self._rests(one)) and (row := self._move(one, wish, jump, dt))
        }
        if not moved:
            return None
        return Motion(
            np.array(list(moved), np.int64),
            *(np.array(column, np.float32) for column in zip(*moved.values(), strict=True)),
        )

    def _character(self, entity: int) -> _Character:
        if entity not in self._known:
            self._known[entity] = _Character(self._world, self._mirror.backend, entity)
        return self._known[entity]

    def _rests(self, one: _Character) -> bool:
        return self._mirror.is_fixed(one.controller.ground) and one.velocity.linear == ZERO

    def _wish(self, one: _Character) -> tuple[Vec3, bool]:
        """Return the level velocity that a character wants, and whether it wants to jump."""
        settings = one.settings
        x, y = one.controller.move
        if not math.isfinite(x + y):
            raise blamed(self._app, one.entity, TalosError(f"its controller's move is [{x:g}, {y:g}]; make it finite"))
        speed, jump = settings.speed, one.controller.jump
        actions = self._app.input.actions
        if actions.readings and settings.input == "auto" and one.entity == self._app.player:
            stick = actions.axis("move")
            if settings.input_basis == "camera" and any(stick):
                stick = stick.rotated(self._world.resource(View).rotation.yaw())
            x, y, jump = x + stick.x, y + stick.y, jump or actions.pressed("jump")
            speed *= settings.sprint if actions.held("sprint") else 1.0
        speed /= max(math.hypot(x, y), 1.0)
        return Vec3(x * speed, 0, 0.0 - y * speed) if x or y else ZERO, jump

    def _move(self, one: _Character, wish: Vec3, jump: bool, dt: float) -> tuple[Vec3, Quat, Vec3, Vec3] | None:
        mirror, settings, controller = self._mirror, one.settings, one.controller
        if one.parented:
            start, facing, _ = world_pose(self._world, one.entity)
        else:
            start, facing = one.transform.position, one.transform.rotation
        velocity = before = one.velocity.linear
        stood_on = controller.ground
        if before != wish or jump:
            grip = settings.acceleration * (1.0 if stood_on else _AIR_CONTROL)
            rise = math.sqrt(2 * abs(self._gravity) * settings.jump_height) if jump and stood_on else before.y
            velocity = before.with_y(0).move_toward(wish, grip * dt).with_y(max(rise, -_FASTEST_FALL))

        stride = one.walker.stride(start, velocity, bool(stood_on), self._gravity, dt)
        feet, velocity = stride.feet, stride.velocity
        for wall in stride.walls:
            velocity = self._meet(wall, velocity, settings.push_force * dt)

        rotation = facing
        if stride.ground and (platform := mirror.body_of(stride.ground)):
            offset, turn = mirror.backend.carry(platform, feet)
            feet = one.walker.ride(feet, offset, platform) if offset != ZERO else feet
            rotation = (Quat.from_yaw(yaw) * rotation).normalized() if (yaw := turn.yaw()) else rotation
        if wish != ZERO and settings.turn_speed:
            rotation = _turned(rotation, wish, settings.turn_speed * dt)

        if jump:
            controller.jump = False
        if stood_on != stride.ground:
            controller.ground, controller.grounded = stride.ground, bool(stride.ground)
        if (feet, rotation, velocity) == (start, facing, before):
            return None
        mirror.backend.sweep_body(one.entity, upright(feet, rotation))
        return feet, rotation, velocity, ZERO

    def _meet(self, wall: RayHit, velocity: Vec3, impulse: float) -> Vec3:
        """Push what was walked into, if it can be pushed, and return a velocity that goes no faster than it gives."""
        mirror, speed, gives = self._mirror, -velocity.dot(wall.normal), 0.0
        body = mirror.body_of(wall.handle)
        if speed > 0 and body and mirror.bodies[body].kind == "dynamic":
            # Through its centre of mass, so that a crate slides and does not tip.
            gives = max(mirror.backend.push(body, -wall.normal, speed, impulse), 0.0)
        return velocity + wall.normal * max(speed - gives, 0.0)


def _turned(rotation: Quat, way: Vec3, most: float) -> Quat:
    """Return a rotation that is at most `most` radians nearer to facing `way`."""
    yaw = rotation.yaw()
    left = math.remainder(math.atan2(-way.x, -way.z) - yaw, math.tau)
    return Quat.from_yaw(yaw + max(-most, min(most, left)))

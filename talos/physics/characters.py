"""Characters: turns input or a script's wishes into a stride, and lets them push and be carried."""

import math

import numpy as np

from talos.core.app import App
from talos.core.hierarchy import world_pose
from talos.core.transform import Transform, Velocity
from talos.core.view import View
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import Motion, RayHit
from talos.physics.components import Controller
from talos.physics.mirror import Mirror
from talos.physics.recipes import upright
from talos.physics.survey import blamed
from talos.physics.walking import ZERO, Walker

_AIR_CONTROL = 0.5
_FASTEST_FALL = 200.0  # metres a second; a character that has left the level stays within the solver's range for long


class Characters:
    """Moves every character, in entity order. All their state is in their components."""

    def __init__(self, app: App, gravity: float) -> None:
        self._app, self._world, self._gravity = app, app.world, gravity
        self._query = app.world.query(Controller, with_=[Transform])
        self._order: tuple[int, list[int]] = (-1, [])

    def __len__(self) -> int:
        return len(self._query)

    def move(self, mirror: Mirror, dt: float) -> Motion | None:
        """Send each character's body on its way, and return where those that changed will be after the step."""
        if self._order[0] != self._query.version:
            self._order = self._query.version, sorted(self._query.handles().tolist(), key=self._world.serial)
        wishes = [(entity, self._wish(entity)) for entity in self._order[1]]
        moved = {entity: row for entity, wish in wishes if (row := self._move(mirror, entity, *wish, dt))}
        if not moved:
            return None
        position, rotation, linear = (np.array(column, np.float32) for column in zip(*moved.values(), strict=True))
        return Motion(np.array(list(moved), np.int64), position, rotation, linear, np.zeros_like(linear))

    def _wish(self, entity: int) -> tuple[Vec3, bool]:
        """Return the level velocity that a character wants, and whether it wants to jump."""
        controller = self._world.get(entity, Controller)
        x, y = controller.move
        if not math.isfinite(x + y):
            raise blamed(self._app, entity, TalosError(f"its controller's move is [{x:g}, {y:g}]; make it finite"))
        speed, jump = controller.speed, controller.jump
        if controller.input == "auto" and entity == self._app.player:
            actions = self._app.input.actions
            stick = actions.axis("move")
            if controller.input_basis == "camera" and any(stick):
                stick = stick.rotated(self._world.resource(View).rotation.yaw())
            x, y, jump = x + stick.x, y + stick.y, jump or actions.pressed("jump")
            speed *= controller.sprint if actions.held("sprint") else 1.0
        speed /= max(math.hypot(x, y), 1.0)
        return Vec3(x * speed, 0, 0.0 - y * speed), jump

    def _move(self, mirror: Mirror, entity: int, wish: Vec3, jump: bool, dt: float) -> tuple[Vec3, Quat, Vec3] | None:
        world, backend = self._world, mirror.backend
        controller = world.get(entity, Controller)
        start, facing, _ = world_pose(world, entity)
        before, standing = world.get(entity, Velocity).linear, controller.grounded
        grip = controller.acceleration * (1.0 if standing else _AIR_CONTROL)
        rise = math.sqrt(2 * abs(self._gravity) * controller.jump_height) if jump and standing else before.y
        velocity = before.with_y(0).move_toward(wish, grip * dt).with_y(max(rise, -_FASTEST_FALL))

        limits = controller.step_height, controller.max_slope
        walker = Walker(backend, entity, controller.radius, controller.height, *limits)
        stride = walker.stride(start, velocity, standing, self._gravity, dt)
        feet, velocity = stride.feet, stride.velocity
        for wall in stride.walls:
            velocity = self._meet(mirror, wall, velocity, controller.push_force * dt)

        rotation = facing
        if stride.ground and (platform := mirror.body_of(stride.ground)):
            offset, turn = backend.carry(platform, feet)
            feet = walker.ride(feet, offset, platform) if offset != ZERO else feet
            rotation = (Quat.from_yaw(yaw) * rotation).normalized() if (yaw := turn.yaw()) else rotation
        if wish != ZERO and controller.turn_speed:
            rotation = _turned(rotation, wish, controller.turn_speed * dt)

        if controller.jump:
            controller.jump = False
        if controller.ground != stride.ground or standing != bool(stride.ground):
            controller.ground, controller.grounded = stride.ground, bool(stride.ground)
        if (feet, rotation, velocity) == (start, facing, before):
            return None
        backend.sweep_body(entity, upright(feet, rotation))
        return feet, rotation, velocity

    @staticmethod
    def _meet(mirror: Mirror, wall: RayHit, velocity: Vec3, impulse: float) -> Vec3:
        """Push what was walked into, if it can be pushed, and return a velocity that goes no faster than it gives."""
        speed, gives = -velocity.dot(wall.normal), 0.0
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

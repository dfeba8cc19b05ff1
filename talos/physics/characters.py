"""Characters: turns their orders into strides, and lets them push and be carried."""

import math
from collections.abc import Iterable

import numpy as np

from talos.core.app import App
from talos.core.hierarchy import Parent, world_pose
from talos.core.transform import Transform, Velocity
from talos.core.view import View
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import Motion, RayHit
from talos.physics.components import Controller
from talos.physics.feeler import TINY, ZERO, along, glance
from talos.physics.jumping import Jumper, forget_jumps
from talos.physics.mirror import Mirror
from talos.physics.recipes import upright
from talos.physics.steering import Space, Wish, read_wish
from talos.physics.survey import blamed
from talos.physics.walking import Stride, Walker
from talos.scene.meta import Meta

_FASTEST_FALL = 200.0  # metres a second; a character that has left the level stays within the solver's range for long

Row = tuple[Vec3, Quat, Vec3]  # feet, rotation and velocity


class _Character:
    """What holds for one character until its components are next read afresh. Views are slow to make and to read."""

    def __init__(self, app: App, mirror: Mirror, entity: int, gravity: float) -> None:
        world = app.world
        self.entity, self.parented = entity, world.has(entity, Parent)
        self.settings = settings = world.copy(entity, Controller)
        self.controller = world.get(entity, Controller)
        self.transform, self.velocity = world.get(entity, Transform), world.get(entity, Velocity)
        self.gravity = gravity * settings.gravity_scale
        self.walker = Walker(mirror, entity, settings)
        self.jumper = Jumper(settings, self.controller, self.gravity, app.dt)


class Characters:
    """Moves every character, in entity order. All their state is in their components."""

    def __init__(self, app: App, mirror: Mirror, meta: Meta) -> None:
        self._app, self._world, self._mirror = app, app.world, mirror
        self._gravity, self._space = meta.gravity[1], Space.of(meta)
        self._query = app.world.query(Controller, Velocity, with_=[Transform])
        self._view = app.world.resource(View)
        self._order: tuple[int, list[int]] = (-1, [])
        self._known: dict[int, _Character] = {}
        self._quiet: int | None = None  # the world's mark when all were last found at rest
        self._obeying: list[int] = []  # those that input could wake

    def __len__(self) -> int:
        return len(self._query)

    def forget(self, entities: Iterable[int]) -> None:
        """Note that these entities' components have changed."""
        for entity in entities:
            self._known.pop(entity, None)

    def move(self, dt: float, disturbed: bool) -> Motion | None:
        """Send each character's body on its way, and return where those that changed will be after the step.

        Unless something has `disturbed` the level, one that has settled and has no orders is left alone.
        """
        inside = self._view.inside
        if self._quiet is not None and not (disturbed or inside) and self._still_quiet(self._quiet):
            return None
        self._quiet = None
        if self._order[0] != (version := self._query._membership):
            self._order = version, sorted(self._query.handles().tolist(), key=self._world._serial)
        everyone = list(map(self._character, self._order[1]))
        # Every wish is checked before anybody moves.
        wishes = [(one, self._wish(one)) for one in everyone]
        busy = [
            (one, wish)
            for one, wish in wishes
            if disturbed or not _rests(one, wish) or (one.entity == inside and self._looks_away(one))
        ]
        if not busy:
            self._quiet = self._world._mark()
            self._obeying = [one.entity for one in everyone if one.settings.input == "auto"]
            return None
        moved = {one.entity: row for one, wish in busy if (row := self._move(one, wish, dt, disturbed))}
        if not moved:
            return None
        rows = np.array([(*feet, *turn, *velocity, 0, 0, 0) for feet, turn, velocity in moved.values()], np.float32)
        return Motion(np.array(list(moved), np.int64), rows[:, :3], rows[:, 3:7], rows[:, 7:10], rows[:, 10:])

    def _still_quiet(self, mark: int) -> bool:
        for actions in map(self._app.input._actions_for, self._obeying):
            if actions and (actions._readings or actions._steer):
                return False
        return not self._query._was_written(mark)

    def _looks_away(self, one: _Character) -> bool:
        rotation = one.transform.rotation
        return self._facing(one, rotation, ZERO, 0.0) != rotation

    def _character(self, entity: int) -> _Character:
        if entity not in self._known:
            self._known[entity] = _Character(self._app, self._mirror, entity, self._gravity)
        return self._known[entity]

    def _wish(self, one: _Character) -> Wish:
        try:
            return read_wish(self._app, one.entity, one.settings, one.controller, self._space)
        except TalosError as error:
            raise blamed(self._app, one.entity, error) from None

    def _move(self, one: _Character, wish: Wish, dt: float, disturbed: bool) -> Row | None:
        controller = one.controller
        if one.parented:
            start, facing, _ = world_pose(self._world, one.entity)
        else:
            start, facing = one.transform.position, one.transform.rotation
        before = start, facing, one.velocity.linear
        if wish.jump or wish.drop:
            controller.jump = controller.drop = False

        after = (self._glide if self._space is Space.TOP_DOWN else self._walk)(one, wish, before, dt)
        # What disturbed the level has yet to move in this step, so a character looks once more in the next.
        settled = after == before and not disturbed and self._has_firm_ground(controller)
        if controller.settled != settled:
            controller.settled = settled
        if after == before:
            return None
        feet, rotation, _ = after
        self._mirror.backend.sweep_body(one.entity, upright(feet, rotation if self._space is Space.SOLID else Quat()))
        return after

    def _has_firm_ground(self, controller: Controller) -> bool:
        """Whether what is underfoot cannot move without the level being disturbed."""
        if not (ground := controller.ground):
            return self._space is Space.TOP_DOWN
        body = self._mirror.body_of(ground)
        return not body or self._mirror.bodies[body].kind == "kinematic"

    def _glide(self, one: _Character, wish: Wish, before: Row, dt: float) -> Row:
        feet, rotation, velocity = before
        if velocity != wish.velocity:
            velocity = velocity.with_z(0).move_toward(wish.velocity, one.settings.acceleration * dt)
        stride = one.walker.glide(feet, velocity, dt)
        if not one.controller.grounded or one.controller.end_jump:
            one.controller.grounded, one.controller.end_jump = True, False
        return stride.feet, rotation, self._meet_walls(one, stride, velocity, dt)

    def _walk(self, one: _Character, wish: Wish, before: Row, dt: float) -> Row:
        settings, controller = one.settings, one.controller
        feet, rotation, velocity = before
        stood_on, drift, rise = controller.ground, controller.drift, velocity.y
        drops = wish.drop or (wish.pressed and wish.down)
        if drops and stood_on and (sunk := one.walker.dip(feet, stood_on)):
            feet, stood_on, took_off = sunk, 0, False
            forget_jumps(controller)
        else:
            rise, took_off = one.jumper.rise(wish, bool(stood_on), rise)
        if took_off and stood_on:
            rise += max(drift.y, 0.0)
        if velocity != wish.velocity or rise:
            grip = settings.acceleration * (1.0 if stood_on else settings.air_control)
            level = Vec3(velocity.x, 0, velocity.z if self._space is Space.SOLID else 0)
            velocity = level.move_toward(wish.velocity, grip * dt).with_y(max(rise, -_FASTEST_FALL))

        # In the air it keeps the speed of the platform that it left, so a jump on a train lands where it began.
        drifting = drift != ZERO and (rise > 0 or not stood_on)
        travel = velocity + drift.with_y(0) if drifting else velocity
        stride = one.walker.stride(feet, travel, bool(stood_on), one.gravity, dt)
        velocity = velocity if velocity.y == stride.rise else velocity.with_y(stride.rise)
        feet, velocity = stride.feet, self._meet_walls(one, stride, velocity, dt)

        carried = ZERO
        if not stride.ground:
            one.jumper.leave_ground(rise) if stood_on else one.jumper.fall()
            carried = ZERO if stride.walls else drift
        elif platform := self._mirror.body_of(stride.ground):
            offset, turn = self._mirror.backend.carry(platform, feet)
            if offset != ZERO:
                # A tick that was flown has had its share of the platform's travel already.
                feet = one.walker.ride(feet, offset - drift.with_y(0) * dt if drifting else offset, platform)
                carried = (offset / dt).clamp_length(_FASTEST_FALL)
            if self._space is Space.SOLID and (yaw := turn.yaw()):
                rotation = (Quat.from_yaw(yaw) * rotation).normalized()
        if carried != drift:
            controller.drift = carried
        if controller.ground != stride.ground:
            controller.ground, controller.grounded = stride.ground, bool(stride.ground)
        return feet, self._facing(one, rotation, wish.velocity, dt), velocity

    def _facing(self, one: _Character, rotation: Quat, way: Vec3, dt: float) -> Quat:
        """Return a rotation that is nearer to facing its way, or in first person faces where it looks."""
        if self._space is not Space.SOLID or not (speed := one.settings.turn_speed):
            return rotation
        if one.entity == self._view.inside:
            return _turned(rotation, self._view.rotation.yaw(), math.pi)
        return rotation if way == ZERO else _turned(rotation, math.atan2(-way.x, -way.z), speed * dt)

    def _meet_walls(self, one: _Character, stride: Stride, velocity: Vec3, dt: float) -> Vec3:
        if one.controller.blocked != bool(stride.walls):
            one.controller.blocked = bool(stride.walls)
        for wall in stride.walls:
            velocity = self._meet(wall, velocity, one.settings.push_force * dt)
        return velocity

    def _meet(self, wall: RayHit, velocity: Vec3, impulse: float) -> Vec3:
        """Push what was walked into, if it can be pushed, and return a velocity that goes no faster than it gives."""
        mirror, speed, gives = self._mirror, -velocity.dot(wall.normal), 0.0
        body = mirror.body_of(wall.handle)
        if speed > 0 and body and mirror.bodies[body].kind == "dynamic":
            # Through its centre of mass, so that a crate slides and does not tip.
            gives = max(mirror.backend.push(body, -wall.normal, speed, impulse), 0.0)
        return along(velocity, wall.normal, max(speed - gives, 0.0)) if gives else glance(velocity, wall.normal)


def halt(controller: Controller) -> None:
    """Make a character forget its ground and its jump, as one that has been put somewhere else must."""
    controller.ground, controller.drift = 0, ZERO
    controller.grounded = controller.blocked = controller.settled = controller.drop = False
    forget_jumps(controller)


def _rests(one: _Character, wish: Wish) -> bool:
    controller = one.controller
    if not controller.settled or wish.velocity != ZERO or wish.jump or wish.pressed or wish.drop:
        return False
    return not controller.end_jump and one.velocity.linear == ZERO


def _turned(rotation: Quat, wanted: float, most: float) -> Quat:
    """Return a rotation whose yaw is at most `most` radians nearer to `wanted`."""
    yaw = rotation.yaw()
    left = math.remainder(wanted - yaw, math.tau)
    return Quat.from_yaw(yaw + max(-most, min(most, left))) if abs(left) > TINY else rotation

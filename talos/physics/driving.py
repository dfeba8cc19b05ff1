"""Drives every vehicle: from input to its controls, and from its springs and tyres to a force on its body."""

import math
from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter
from typing import get_args

from talos.core.app import App
from talos.core.hierarchy import Parent, generations, world_pose
from talos.core.transform import Transform, Velocity
from talos.ecs import World, schema_of
from talos.errors import TalosError
from talos.math import Quat, Vec2, Vec3
from talos.physics import handling
from talos.physics.backend import Inertia, Part, Role, Triple
from talos.physics.chassis import Chassis, Tread
from talos.physics.components import Controller, RigidBody
from talos.physics.handling import Footing, Travel
from talos.physics.mirror import Mirror
from talos.physics.survey import blamed
from talos.physics.vehicle import DEFAULT_MASS, ROLES, Corner, Vehicle, Wheel

_ZERO = Vec3(0, 0, 0)
_CORNERS = {corner: index for index, corner in enumerate(get_args(Corner))}
_LEAN = 0.3  # the share of the way to tipping over that the hardest turn takes a car
_LEVELLING, _AIR_DAMPING = 8.0, 3.0  # in the air: rad/s² for each radian of tilt, and a share of its tumble a second
_controls_of = attrgetter(*ROLES)
_settings_of = attrgetter(*(field.name for field in schema_of(Vehicle).fields if not field.runtime))


class _Car:
    """What holds for one vehicle until its settings or its colliders change. None of it is state."""

    def __init__(self, world: World, mirror: Mirror, entity: int) -> None:
        replace(world.copy(entity, Vehicle))  # kernels write unchecked; building it again runs its checks
        mirror.survey.reader.check_vehicle(entity)
        self.entity, self.vehicle = entity, world.get(entity, Vehicle)
        self.settings = _settings_of(self.vehicle)
        family = (Part(each, Role.SOLID) for level in generations(world, entity) for each in level)
        parts = {part.entity: spec for part in family if (spec := mirror.parts.get(part)) and spec.body == entity}
        self.members = {entity, *parts}
        self.chassis = Chassis(entity, self.vehicle, list(parts.values()))
        self.lengths = [self.chassis.ride] * 4  # of its rays, in this tick

    def feel(self, mirror: Mirror, position: Vec3, rotation: Quat, mass: float) -> list[Tread | None]:
        """Find the ground under each wheel, and note it on the vehicle."""
        treads = self.chassis.treads(mirror, position, rotation, mass)
        self.lengths = [tread.hit.distance if tread else self.chassis.reach for tread in treads]
        tractions = [tread.traction for tread in treads if tread]
        self.vehicle.wheels_on_ground = len(tractions)
        self.vehicle.traction = sum(tractions) / len(tractions) if tractions else 1.0
        return treads


class Driver:
    """Moves every vehicle on a dynamic body, in entity order. All their state is in their components."""

    def __init__(self, app: App, mirror: Mirror, gravity: Triple) -> None:
        self._app, self._world, self._mirror, self._gravity = app, app.world, mirror, Vec3(*gravity)
        self._vehicles = app.world.query(Vehicle, with_=[Transform])
        self._bodiless = app.world.query(Vehicle, with_=[Transform], without=[RigidBody, Controller])
        self._wheels = app.world.query(Wheel, Parent, Transform)
        self._structure = -1
        self.entities: list[int] = []
        self._known: dict[int, _Car] = {}
        self._running: dict[int, _Car] = {}
        self._deaf: dict[int, object] = {}  # the controls that the last tick left on each that code cannot drive

    def equip(self) -> None:
        """Catch up with the vehicles that have come and gone, and give a body to any that has none."""
        world = self._world
        if self._structure != world._structure:
            if len(self._bodiless):
                world.add(self._bodiless.handles(), RigidBody(mass=DEFAULT_MASS))
            if self.entities or len(self._vehicles):
                self.entities = sorted(self._vehicles.handles().tolist(), key=world._serial)
                self._known = {entity: self._known[entity] for entity in self.entities if entity in self._known}
            self._structure = world._structure

    def forget(self, entities: Collection[int]) -> None:
        """Note that these entities' physical components have changed."""
        if self._known:
            parts = (self._mirror.parts.get(Part(entity, Role.SOLID)) for entity in entities)
            changed = {*entities, *(part.body for part in parts if part)}
            self._known = {entity: car for entity, car in self._known.items() if changed.isdisjoint(car.members)}

    def park(self) -> None:
        """Fit every vehicle and show its wheels, without moving it."""
        for car in self._start():
            position, rotation, _ = world_pose(self._world, car.entity)
            inertia = self._mirror.backend.inertia(car.entity)
            self._balance(car, position, rotation, inertia)
            car.feel(self._mirror, position, rotation, inertia.mass)
        self.show(0.0)

    def drive(self, dt: float) -> None:
        """Push each vehicle for the coming step. A bad value raises `TalosError` before any is pushed."""
        cars = self._start()
        for entity, left in self._deaf.items():
            if (controls := self._deaf_controls(entity)) and controls != left:
                cause = f'the vehicle "{self._app._ids.id_of(entity)}" ignores the controls that code gave it'
                self._app.unwired.count("vehicle_ignored", cause)
        for car in cars:
            self._obey(car)
            self._push(car, dt)
        self._deaf = {entity: controls for entity in self.entities if (controls := self._deaf_controls(entity))}

    def show(self, dt: float) -> None:
        """After the step: note each vehicle's speed, and pose the entities that show its wheels."""
        world, scales = self._world, {}
        for entity, car in self._running.items():
            _, rotation, scales[entity] = world_pose(world, entity)
            aside, _, astern = rotation.inverse().rotate(world.get(entity, Velocity).linear)
            car.vehicle.speed = 0.0 - astern
            car.vehicle.slip = math.atan2(0.0 - aside, abs(astern)) if math.hypot(aside, astern) > 1 else 0.0
        for _, wheel, parent, transform in self._wheels if len(self._wheels) else ():
            if parent.handle in scales:
                _pose(wheel, transform, self._running[parent.handle], scales[parent.handle], dt)

    def _start(self) -> Collection[_Car]:
        """Return the vehicles that run, each checked and fitted."""
        self._running = {}
        for entity in self.entities:
            try:
                self._mirror.survey.reader.require("vehicle")
                if (body := self._mirror.bodies.get(entity)) is None:
                    continue  # it has just gone with its parent
                if body.kind != "kinematic":
                    self._running[entity] = self._checked(entity)
                else:
                    self._world.get(entity, Vehicle).axles = Vec2(0, 0)
            except TalosError as error:
                raise blamed(self._app, entity, error) from None
        return self._running.values()

    def _deaf_controls(self, entity: int) -> object:
        """Return the controls of a vehicle that is idle or follows its player, so that writing them does nothing."""
        if car := self._running.get(entity):
            return _controls_of(car.vehicle) if car.vehicle.obeying and car.vehicle.input == "auto" else None
        idle = entity in self._mirror.bodies and self._world.has(entity, Vehicle)
        return _controls_of(self._world.get(entity, Vehicle)) if idle else None

    def _checked(self, entity: int) -> _Car:
        car = self._known.get(entity)
        if car is None or car.settings != _settings_of(car.vehicle):
            car = self._known[entity] = _Car(self._world, self._mirror, entity)
        one = car.vehicle
        if not math.isfinite(one.throttle + one.brake + one.steer + one.boost_time + one.steer_angle):
            raise TalosError("its vehicle's throttle, brake, steer, steer_angle and boost_time must be finite")
        return car

    def _obey(self, car: _Car) -> None:
        one = car.vehicle
        actions = self._app.input._actions_for(car.entity) if one.input == "auto" else None
        if actions is not None:
            throttle, brake, steer = (actions.axis(role).x for role in ("throttle", "brake", "steer"))
            one.drive(throttle, brake, steer, actions.held("handbrake"))
        elif one.obeying and one.input == "auto":  # its player has gone to another entity
            one.drive()
        one.obeying = actions is not None
        # One axis may serve for both pedals.
        throttle, brake = _share(one.throttle), max(_share(one.brake), _share(-one.throttle))
        one.throttle, one.brake, one.steer = throttle, brake, max(-1.0, min(one.steer, 1.0))

    def _balance(self, car: _Car, position: Vec3, rotation: Quat, inertia: Inertia) -> None:
        """Note where the axles are from the centre of mass."""
        chassis = car.chassis
        behind = (position - inertia.centre).dot(rotation.forward()) - chassis.mounts[0].z
        share = max(0.1, min(1 - behind / chassis.wheelbase, 0.9))
        car.vehicle.axles = Vec2((1 - share) * chassis.wheelbase, share * chassis.wheelbase)

    def _push(self, car: _Car, dt: float) -> None:
        """Work out, for each kilogram, the force and the torque of its springs and tyres; and apply them."""
        mirror, entity, chassis, one = self._mirror, car.entity, car.chassis, car.vehicle
        position, rotation, _ = world_pose(self._world, entity)
        motion, inertia = self._world.get(entity, Velocity), mirror.backend.inertia(entity)
        gravity = self._gravity * mirror.bodies[entity].gravity_scale
        weight = gravity.length()
        self._balance(car, position, rotation, inertia)
        treads = car.feel(mirror, position, rotation, inertia.mass)
        if not any(treads):
            handling.advance(one, Travel(motion.linear.dot(rotation.forward()), 0, 0), Footing(0, 0, 0), dt)
            self._level(entity, rotation.up(), motion.angular, gravity, inertia)
            return

        force, torque, up, loads = chassis.springs(mirror, one, treads, motion, inertia.centre, weight, dt)
        right = rotation.forward().cross(up).normalized()
        ahead = up.cross(right)
        # Tyres answer to where gravity and the springs are about to take it, so a car that holds still does not creep.
        linear, turn = motion.linear + (gravity + force) * dt, -motion.angular.dot(up)
        for body in (tread.body for tread, _ in loads if tread.body):
            here, before = (mirror.backend.velocity_at(body, inertia.centre + step) for step in (_ZERO, ahead))
            linear, turn = linear - here / len(loads), turn - (before - here).dot(right) / len(loads)
        pressed = min(2 * force.dot(up) / weight, 1.0) if weight else 1.0
        agility = inertia.spin_from(up).dot(up) * inertia.mass
        was = Travel(linear.dot(ahead), linear.dot(right), turn)
        now = handling.advance(one, was, Footing(pressed * any(treads[:2]), pressed * any(treads[2:]), agility), dt)

        grip = ahead * ((now.ahead - was.ahead) / dt) + right * ((now.aside - was.aside) / dt)
        # Tyres push at the ground, which would roll a tall car over; so they act only low enough to make it lean.
        lever = min(chassis.ride, _LEAN * chassis.track / 2 * weight / max(one.grip, grip.length()))
        torque += grip.cross(up) * lever - up * ((now.turn - was.turn) / dt / agility if agility else 0.0)
        mirror.backend.apply_force(entity, _triple((force + grip) * inertia.mass), _triple(torque * inertia.mass))
        for tread, load in loads:
            if tread.body and (ground := mirror.bodies[tread.body]).kind == "dynamic":
                blow = (tread.hit.normal * load + grip / len(loads)) * (-dt * min(inertia.mass, 4 * ground.mass))
                mirror.backend.apply_impulse(tread.body, blow, tread.hit.point)

    def _level(self, entity: int, up: Vec3, spin: Vec3, gravity: Vec3, inertia: Inertia) -> None:
        """Ease a car in flight towards landing on its wheels. One that is over on its side is left there."""
        sky = -gravity.normalized()
        if up.dot(sky) > 0.3:
            wanted = up.cross(sky) * _LEVELLING - (spin - up * spin.dot(up)) * _AIR_DAMPING
            if (gives := inertia.spin_from(wanted).dot(wanted)) > 1e-12:
                self._mirror.backend.apply_force(entity, (0, 0, 0), _triple(wanted * (wanted.dot(wanted) / gives)))


def stop(world: World, entity: int) -> None:
    """If an entity that has been teleported is a vehicle, let it start from rest."""
    if world.has(entity, Vehicle):
        vehicle = world.get(entity, Vehicle)
        handling.end_drift(vehicle)
        vehicle.boost_time = vehicle.speed = vehicle.slip = vehicle.steer_angle = 0.0
        vehicle.gear = 1


def _pose(wheel: Wheel, transform: Transform, car: _Car, scale: Vec3, dt: float) -> None:
    index, chassis, one = _CORNERS[wheel.corner], car.chassis, car.vehicle
    front, radius = index < 2, chassis.radius
    if front or not one.handbrake or one.drifting:
        wheel.roll = (wheel.roll - one.speed * dt / radius) % math.tau
    (x, y, z), (wide, high, long) = chassis.mounts[index], (factor or 1.0 for factor in scale)
    transform.position = Vec3(x / wide, (y - car.lengths[index] + radius) / high, z / long)
    transform.rotation = _wheel_turn(one.steer_angle if front else 0.0, wheel.roll)
    transform.scale = Vec3(2 * radius / wide, wheel.width * radius / high, 2 * radius / long)


def _wheel_turn(steer: float, roll: float) -> Quat:
    """Return what lays a cylinder on its side, rolls it and steers it: three rotations, multiplied out for speed."""
    a, b, c, d = math.sin(roll / 2), math.cos(roll / 2), -math.sin(steer / 2), math.cos(steer / 2)
    x, y, z, w = (part * math.sqrt(0.5) for part in (d * a, c * b, -c * a, d * b))
    return Quat(x + y, y - x, z + w, w - z)


def _share(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0


def _triple(vector: Vec3) -> Triple:
    return vector.x, vector.y, vector.z

"""A car's chassis: wheels fitted to its colliders, and the springs by which they hold it off the ground."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec import structs

from talos.core.transform import Velocity
from talos.math import Quat, Vec3
from talos.physics.backend import Box, Capsule, Convex, Cylinder, PartSpec, RayHit, Shape, Sieve, Sphere
from talos.physics.mirror import Mirror
from talos.physics.vehicle import Vehicle

_STEEPEST = 0.5  # the cosine of the sharpest angle at which a wheel can meet the ground
_DEBRIS = 0.05  # of the car's mass; a wheel would fire anything lighter away, so it does not stand on it
_FULL_GRIP_FRICTION = 0.5  # a collider's default
_LEAST_TRACTION = 0.02


class Tread(NamedTuple):
    """Where a wheel meets the ground. `body` is what that ground rides on, or 0."""

    hit: RayHit
    body: int
    traction: float


class Support(NamedTuple):
    """What a car's springs do, for each kilogram of it; the ground's mean normal; and each wheel's part of the push."""

    force: Vec3
    torque: Vec3
    up: Vec3
    loads: list[tuple[Tread, float]]


class Chassis:
    """The wheels of one car, in its body's frame: front left, front right, rear left, rear right."""

    def __init__(self, entity: int, car: Vehicle, parts: Sequence[PartSpec]) -> None:
        corners = np.array([corner for part in parts for corner in _corners(part)])
        low, high = corners.min(axis=0), corners.max(axis=0)
        (width, height, length), (x, y, z) = (high - low).tolist(), ((low + high) / 2).tolist()
        self.wheelbase, self.track = car.wheelbase or 0.65 * length, car.track or 0.9 * width
        self.radius = car.wheel_radius or 0.09 * length
        self.clearance = car.clearance or 0.75 * self.radius
        # Rays start halfway up the body, so that they still find the ground when its underside is on it.
        self.mounts = [
            Vec3(x + side * self.track / 2, y, z + end * self.wheelbase / 2) for end in (-1, 1) for side in (-1, 1)
        ]
        self.ride = height / 2 + self.clearance  # a ray's length at rest
        self.reach = self.ride + self.clearance  # and with the wheel hanging
        self._sieve = Sieve(frozenset({entity}), mask=parts[0].mask, layer=parts[0].layer)

    def treads(self, mirror: Mirror, position: Vec3, rotation: Quat, mass: float) -> list[Tread | None]:
        """Return what each wheel stands on."""
        down, (x, y, z) = -rotation.up(), position
        starts = (Vec3(x + dx, y + dy, z + dz) for dx, dy, dz in map(rotation.rotate, self.mounts))
        return [self._tread(mirror, start, down, mass) for start in starts]

    def springs(
        self,
        mirror: Mirror,
        car: Vehicle,
        treads: Sequence[Tread | None],
        motion: Velocity,
        centre: Vec3,
        weight: float,
        dt: float,
    ) -> Support:
        """Return the sum of the springs' pushes, about the centre of mass. It is in floats, as vectors are slow."""
        (vx, vy, vz), (wx, wy, wz), (cx, cy, cz), (front, rear) = motion.linear, motion.angular, centre, car.axles
        rows, loads = [], []
        for tread, far in zip(treads, (rear, rear, front, front), strict=True):
            if tread:
                (px, py, pz), (nx, ny, nz) = tread.hit.point, tread.hit.normal
                x, y, z = px - cx, py - cy, pz - cz
                tx, ty, tz = y * nz - z * ny, z * nx - x * nz, x * ny - y * nx  # the torque of a unit push
                rising = vx * nx + vy * ny + vz * nz + wx * tx + wy * ty + wz * tz
                if tread.body:
                    rising -= mirror.backend.velocity_at(tread.body, tread.hit.point).dot(tread.hit.normal)
                load = self._lift(car, tread, rising, weight, dt) * far / (front + rear) / 2
                rows.append((nx * load, ny * load, nz * load, tx * load, ty * load, tz * load, nx, ny, nz))
                loads.append((tread, load))
        total = [math.fsum(column) for column in zip(*rows, strict=True)]
        return Support(Vec3(*total[:3]), Vec3(*total[3:6]), Vec3(*total[6:]).normalized(), loads)

    def _lift(self, car: Vehicle, tread: Tread, rising: float, weight: float, dt: float) -> float:
        """Return a spring's push, as the acceleration that four such would give the car.

        It is loaded with `weight` beforehand, so that the ride height is the same for any mass and gravity. It is
        softened where a tick is too long to follow it.
        """
        rate = min(math.tau * car.spring_frequency, 0.35 / dt)
        damping = min(2 * car.spring_damping * rate, 0.4 / dt)
        squeeze = min(self.ride - tread.hit.distance, self.clearance)
        # A small car has too little travel for such a spring, which must be slack by the time that its wheel hangs.
        stiffness = rate * rate if squeeze > 0 else max(rate * rate, min(weight / self.clearance, (0.35 / dt) ** 2))
        return max(weight + stiffness * squeeze - damping * rising, 0.0)

    def _tread(self, mirror: Mirror, start: Vec3, down: Vec3, mass: float) -> Tread | None:
        sieve = self._sieve
        while (hit := mirror.backend.raycast(start, down, self.reach, sieve)) is not None:
            part = mirror.parts[hit.handle, hit.role]  # type: ignore[index]  # a `Part` is this tuple, and slow to make
            body = mirror.bodies.get(part.body)
            if hit.distance and not (body and body.kind == "dynamic" and body.mass < _DEBRIS * mass):
                traction = max(min(part.friction / _FULL_GRIP_FRICTION, 1.0), _LEAST_TRACTION)
                return Tread(hit, part.body, traction) if hit.normal.dot(down) < -_STEEPEST else None
            sieve = structs.replace(sieve, hidden=sieve.hidden | {hit.handle})
        return None


def _corners(part: PartSpec) -> list[Vec3]:
    """Return the corners of the box around a part, in its body's frame."""
    turn, origin = Quat(*part.pose.rotation), Vec3(*part.pose.position)
    return [origin + turn.rotate(corner) for corner in product(*zip(*_bounds(part.shape), strict=True))]


def _bounds(shape: Shape) -> tuple[Sequence[float], Sequence[float]]:
    match shape:
        case Box():
            half = Vec3(*shape.half_extents)
        case Sphere():
            half = Vec3(shape.radius, shape.radius, shape.radius)
        case Capsule():
            half = Vec3(shape.radius, shape.radius + shape.half_segment, shape.radius)
        case Cylinder():
            half = Vec3(shape.radius, shape.half_height, shape.radius)
        case _:
            assert isinstance(shape, Convex), "no other shape is ever on a dynamic body"
            return shape.vertices().min(axis=0).tolist(), shape.vertices().max(axis=0).tolist()
    return -half, half

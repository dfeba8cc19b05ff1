"""Drives a car round the course, knowing only what the car reports. The rivals use it, and so does the autoplay."""

import math
from typing import NamedTuple

import course

import talos
from talos import Vehicle

TIGHT = 1 / 52  # a bend worth drifting


class Controls(NamedTuple):
    throttle: float
    brake: float
    steer: float
    handbrake: bool


def controls(entity: talos.Entity, node: int, lane: float, drifts: bool) -> Controls:
    """Return how to follow a line `lane` metres right of the centre, from the node that the car is at."""
    car, speed = entity[Vehicle], entity.velocity.length()
    grip = car.grip * car.traction * (car.drift.grip if drifts else 1.0)

    # The fastest that it can go and still brake for each bend ahead.
    bends = [course.bend(node + step) for step in range(12)]
    safe = min(
        math.sqrt(0.8 * grip / max(abs(bend), 1e-4) + 1.4 * car.brake_decel * step * course.SPACING)
        for step, bend in enumerate(bends)
    )

    # The circle that touches its path and passes through a point down the road, which is further off at speed.
    way = course.place(node + 2 + int(speed / 14), lane) - entity.position.with_y(0)
    path = talos.Quat.look_at(entity.velocity.with_y(0)) if car.speed > 5 else entity.rotation
    curve = 2 * way.dot(path.right()) / way.length_squared()

    side = car.drifting
    if side:
        tightest = grip / speed**2
        steer = side * (2 * (side * curve / tightest - 0.15) / 0.85 - 1)
        sliding = side * bends[2] > TIGHT / 2.5 and side * steer > -1.6
    else:
        steer = curve * car.turn_radius(speed)
        sliding = drifts and speed > 15 and bends[2] * math.copysign(1, steer) > TIGHT and abs(steer) > 0.4
    return Controls(float(speed < safe), float(speed > safe + 1), max(-1.0, min(steer, 1.0)), sliding)

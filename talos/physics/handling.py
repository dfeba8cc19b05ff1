"""How a car handles: what its engine, brakes and tyres do to its motion over the ground, in one tick.

All of it is in the ground's plane and for each kilogram, so a car handles as its props say whatever it weighs. A tyre
does not slip until its grip is used up, and full steering asks for just that grip; so the figures that a car reports
are the ones that it drives by.
"""

import math
from typing import NamedTuple

from talos.physics.vehicle import Drift, Vehicle

_STOPPED = 0.3  # metres a second; below it the gear may change, and a car with no pedal down holds its place
_FADE = 0.6  # the share of its acceleration that an engine has lost at top speed
_GOVERNOR = 5.0  # m/s² by which it slows when it is over its top speed
_HANDBRAKE = 0.4  # its share of the full brake
# Each axle's grip, against its share of a steady turn. The rear has more, so that a slide straightens itself.
_FRONT_GRIP, _REAR_GRIP = 1.25, 1.6
# In a slide, how fast (a second) its turning is eased towards what the wheel asks, so that it does not spin. With the
# handbrake off, that includes swinging its nose back to its path, so a drift ends where the car was going.
_EASING, _LOCKED_EASING, _STRAIGHTENING = 10.0, 3.0, 4.0
_SLIDE_KEEPS = 0.7  # the share of the speed scrubbed off in a slide that the throttle gives back
_SWEEPS, _SETTLED = 8, 1e-6  # the two axles are solved in turn, until the rear's push is under this many m/s
_DRIFT_STEER = 0.25  # how far the wheel must be turned to begin a drift
_DRIFT_WIDEST = 0.15  # the share of a drift's tightest turn that is left at full opposite lock


class Travel(NamedTuple):
    """Motion over the ground: metres a second ahead and to the right, and radians a second to the right."""

    ahead: float
    aside: float
    turn: float


class Footing(NamedTuple):
    """How much of its grip each axle has, from 0 in the air to 1, and the car's mass over its inertia in yaw."""

    front: float
    rear: float
    agility: float


def top_speed(car: Vehicle) -> float:
    """Return the speed that full throttle now takes it to."""
    return car.top_speed * (car.boost_speed if car.boost_time > 0 else 1.0)


def braking(car: Vehicle) -> float:
    """Return the deceleration of full brake, on the ground that it is on."""
    return car.brake_decel * car.traction


def tightest_turn(car: Vehicle, speed: float) -> float:
    """Return the radius of the tightest circle that it can now hold, given its speed along its nose."""
    if car.drifting and car.drift:
        return _drift_radius(car, car.drift, speed / max(math.cos(car.slip), 0.1))
    return car.turn_radius(speed)


def advance(car: Vehicle, travel: Travel, footing: Footing, dt: float) -> Travel:
    """Return its travel after one tick, and update its gear, its steering, its drift and its boost."""
    ahead = travel.ahead
    grounded = (footing.front + footing.rear) / 2
    _shift(car, ahead)
    if drift := car.drift:
        _charge(car, drift, travel, grounded > 0, dt)
    elif car.drifting:
        end_drift(car)
    _steer(car, ahead, dt)
    if grounded and drift and car.drifting:
        travel = _slide(car, drift, travel, grounded, dt)
    elif grounded:
        travel = _corner(car, travel._replace(ahead=_pedal(car, ahead, grounded * dt)), footing, dt)
    if car.boost_time:
        car.boost_time = max(car.boost_time - dt, 0.0)
    return travel


def end_drift(car: Vehicle) -> None:
    """Leave a drift, with no boost."""
    car.drifting, car.drift_charge, car.drift_tier = 0, 0.0, 0


def _shift(car: Vehicle, ahead: float) -> None:
    if car.brake and not car.throttle and ahead < _STOPPED and car.reverse_speed:
        car.gear = -1
    elif ahead > (-_STOPPED if car.throttle else _STOPPED):
        car.gear = 1


def _steer(car: Vehicle, speed: float, dt: float) -> None:
    """Turn the wheels towards what is asked, where 1 is the angle of the tightest turn at this speed."""
    front, rear = car.axles
    lock = math.atan2(front + rear, math.sqrt(max(car.turn_radius(speed) ** 2 - rear**2, 0.0)))
    angle = _clamp(car.steer_angle, lock)
    car.steer_angle = angle + _clamp(car.steer * lock - angle, car.steer_speed * lock * dt)


def _pedal(car: Vehicle, ahead: float, dt: float) -> float:
    """Return its speed after the engine and the brakes have worked for `dt`."""
    way = -1 if car.gear < 0 else 1
    go, stop = (car.throttle, car.brake) if way > 0 else (car.brake, car.throttle)
    locked = car.handbrake and not car.drifting
    boosted = car.boost_time > 0 and way > 0 and not stop
    speed, top = ahead * way, top_speed(car) if way > 0 else car.reverse_speed
    if boosted:
        go = 1.0
    if speed < -_STOPPED:  # it is rolling against its gear, so the pedal that would drive it stops it first
        go, stop = 0.0, max(go, stop)
    if stop or locked or (not go and abs(speed) < _STOPPED):
        share = 1.0 if not stop and abs(speed) < _STOPPED else max(stop, _HANDBRAKE * locked)
        return ahead - _clamp(ahead, max(braking(car) * share, car.coast_decel * car.traction) * dt)
    wanted = top * go
    if go and speed < wanted:
        push = car.acceleration * go * (1 - _FADE * max(speed, 0.0) / top) + boosted * car.boost_acceleration
        return way * min(speed + push * car.traction * dt, wanted)
    drag = car.coast_decel + (_GOVERNOR if speed > top else 0.0)
    return way * (speed - _clamp(speed - wanted, drag * dt))


def _corner(car: Vehicle, travel: Travel, footing: Footing, dt: float) -> Travel:
    """Take out each axle's sideways slip, as far as its grip allows."""
    ahead, aside, turn = travel
    (front, rear), agility, angle = car.axles, footing.agility, car.steer_angle
    cos, sin, length = math.cos(angle), math.sin(angle), front + rear
    grip = car.grip * car.traction * dt
    front_most = grip * _FRONT_GRIP * footing.front * rear / length / cos
    rear_most = grip * _REAR_GRIP * footing.rear * front / length
    if car.handbrake and abs(ahead) > _STOPPED:
        rear_most *= car.handbrake_grip
    front_given = rear_given = 0.0
    for sweep in range(_SWEEPS):
        slip = (aside + turn * front) * cos - ahead * sin
        push = _clamp(front_given - slip / (1 + (front * cos) ** 2 * agility), front_most) - front_given
        front_given += push
        ahead, aside, turn = ahead - push * sin, aside + push * cos, turn + push * cos * front * agility
        push = _clamp(rear_given - (aside - turn * rear) / (1 + rear**2 * agility), rear_most) - rear_given
        rear_given += push
        aside, turn = aside + push, turn - push * rear * agility
        if sweep and abs(push) < _SETTLED:
            break
    if abs(aside - turn * rear) > _STOPPED:
        steered = _clamp(ahead * sin / cos / length, abs(ahead) / car.turn_radius(ahead))
        easing = _LOCKED_EASING
        if ahead > abs(aside) / 2 and not car.handbrake:
            easing, steered = _EASING, steered + math.atan2(aside - turn * rear, ahead) * _STRAIGHTENING
            scrubbed = math.hypot(travel.ahead, travel.aside) - math.hypot(ahead, aside)
            ahead += max(scrubbed, 0.0) * _SLIDE_KEEPS * car.throttle
        turn += (steered - turn) * min(easing * car.traction * min(footing.front, footing.rear) * dt, 1.0)
    return Travel(ahead, aside, turn)


def _charge(car: Vehicle, drift: Drift, travel: Travel, grounded: bool, dt: float) -> None:
    """Begin, prolong or end a drift. Letting go earns the boost of its tier; a crash that stops it earns none."""
    if not car.drifting:
        if car.handbrake and grounded and abs(car.steer) >= _DRIFT_STEER and travel.ahead >= drift.min_speed:
            car.drifting = 1 if car.steer > 0 else -1
    elif travel.ahead < drift.min_speed / 2:
        end_drift(car)
    elif not car.handbrake:
        if tier := sum(car.drift_charge >= needed for needed in drift.tiers):
            car.boost_time = max(car.boost_time, drift.boosts[tier - 1])
        end_drift(car)
    elif grounded:
        car.drift_charge += dt
        car.drift_tier = sum(car.drift_charge >= needed for needed in drift.tiers)


def _slide(car: Vehicle, drift: Drift, travel: Travel, grounded: float, dt: float) -> Travel:
    """Bend its path as the steering says, and hold its nose at an angle inside that path."""
    side, dt = car.drifting, dt * grounded
    speed = _pedal(car, math.hypot(travel.ahead, travel.aside), dt)
    inwards = (car.steer * side + 1) / 2
    bend = side * speed / _drift_radius(car, drift, speed) * (_DRIFT_WIDEST + (1 - _DRIFT_WIDEST) * inwards)
    slip = math.atan2(-travel.aside, travel.ahead)
    wanted = bend + (side * math.radians(drift.angle) * (1 + inwards) / 2 - slip) * min(4.0, 0.5 / dt)
    turn = travel.turn + (wanted - travel.turn) * min(12.0 * dt, 1.0)
    slip -= bend * dt
    return Travel(speed * math.cos(slip), -speed * math.sin(slip), turn)


def _drift_radius(car: Vehicle, drift: Drift, speed: float) -> float:
    return car.turn_radius(speed / math.sqrt(drift.grip))


def _clamp(value: float, most: float) -> float:
    return max(-most, min(value, most))

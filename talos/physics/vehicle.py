"""The components of a car: `Vehicle`, its optional `Drift`, and `Wheel`, which shows one of its wheels."""

import math
from itertools import pairwise
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from talos.ecs import Runtime, Shared, component
from talos.errors import TalosError
from talos.math import Vec2

DEFAULT_MASS = 1200.0  # of the body that a vehicle is given if it has none
ROLES = ("throttle", "brake", "steer", "handbrake")  # the actions that drive a car
Corner = Literal["front-left", "front-right", "rear-left", "rear-right"]

Rate = Annotated[float, Meta(ge=0.01, le=1000)]
Fitted = Annotated[float, Meta(ge=0, le=1000)]
Seconds = Annotated[float, Meta(gt=0, le=1000)]


class Drift(Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """Makes the handbrake, held in a turn, a steerable slide that charges a boost."""

    min_speed: Annotated[Rate, Meta(description="Metres a second needed to begin one.")] = 8.0
    angle: Annotated[float, Meta(ge=0, le=60, description="Degrees from its path to its nose, at most.")] = 30.0
    grip: Annotated[float, Meta(ge=0.1, le=10, description="Multiplies the vehicle's grip meanwhile.")] = 1.4
    tiers: Annotated[tuple[Seconds, ...], Meta(description="Seconds of drift that reach each tier.")] = (0.6, 1.3, 2.2)
    boosts: Annotated[tuple[Seconds, ...], Meta(description="Seconds of boost for each tier.")] = (0.6, 1.1, 1.8)


@component
class Vehicle:
    """A car on four sprung rays, fitted to the colliders on its dynamic body. Its nose is its -Z."""

    input: Annotated[Literal["auto", "script"], Meta(description="auto obeys the player's input.")] = "auto"
    top_speed: Annotated[Rate, Meta(description="Metres a second.")] = 36.0
    reverse_speed: Annotated[Fitted, Meta(description="Metres a second; 0 is a car with no reverse.")] = 9.0
    acceleration: Annotated[Rate, Meta(description="m/s² from rest; two fifths of it near top speed.")] = 9.0
    brake_decel: Annotated[Rate, Meta(description="m/s² at full brake.")] = 13.0
    coast_decel: Annotated[Fitted, Meta(description="m/s² with no pedal down.")] = 1.5
    grip: Annotated[Rate, Meta(description="m/s² sideways in its tightest turn.")] = 14.0
    steer_lock: Annotated[float, Meta(ge=1, le=60, description="Degrees that the wheels turn at low speed.")] = 35.0
    steer_speed: Annotated[Rate, Meta(description="Full turns of the wheel, from centre to lock, a second.")] = 6.0
    handbrake_grip: Annotated[float, Meta(ge=0, le=1, description="The share that locked rear tyres keep.")] = 0.3
    boost_speed: Annotated[float, Meta(ge=1, le=10, description="Multiplies its top speed in a boost.")] = 1.3
    boost_acceleration: Annotated[Fitted, Meta(description="m/s² that a boost adds.")] = 12.0
    wheelbase: Annotated[Fitted, Meta(description="Between the axles; 0 is 65% of its length.")] = 0.0
    track: Annotated[Fitted, Meta(description="Between an axle's wheels; 0 is 90% of its width.")] = 0.0
    wheel_radius: Annotated[Fitted, Meta(description="0 is 9% of its length.")] = 0.0
    clearance: Annotated[Fitted, Meta(description="From its underside to the ground; 0 is 3/4 of a radius.")] = 0.0
    spring_frequency: Annotated[float, Meta(ge=0.2, le=10, description="Bounces a second; more is stiffer.")] = 1.8
    spring_damping: Annotated[float, Meta(ge=0.05, le=2, description="1 settles without a bounce.")] = 0.6
    drift: Annotated[Drift | None, Shared, Meta(description="With one, the handbrake drifts.")] = None

    throttle: Annotated[float, Runtime, Meta(description="0 to 1. In reverse gear it brakes.")] = 0.0
    brake: Annotated[float, Runtime, Meta(description="0 to 1. From rest it drives backwards.")] = 0.0
    steer: Annotated[float, Runtime, Meta(description="-1 is full left and 1 full right.")] = 0.0
    handbrake: Annotated[bool, Runtime] = False
    boost_time: Annotated[float, Runtime, Meta(description="Seconds of boost left. Code may grant some.")] = 0.0

    speed: Annotated[float, Runtime, Meta(description="Metres a second along its nose.")] = 0.0
    steer_angle: Annotated[float, Runtime, Meta(description="Of the front wheels; radians, positive right.")] = 0.0
    gear: Annotated[int, Runtime, Meta(description="1, or -1 in reverse.")] = 1
    wheels_on_ground: Annotated[int, Runtime] = 0
    traction: Annotated[float, Runtime, Meta(description="The share of its grip that the ground allows.")] = 1.0
    slip: Annotated[float, Runtime, Meta(description="Radians from its path to its nose, positive right.")] = 0.0
    drifting: Annotated[int, Runtime, Meta(description="1 in a drift to the right, -1 to the left, else 0.")] = 0
    drift_charge: Annotated[float, Runtime, Meta(description="Seconds that this drift has lasted.")] = 0.0
    drift_tier: Annotated[int, Runtime, Meta(description="How many of the drift's tiers it has reached.")] = 0
    axles: Annotated[Vec2, Runtime, Meta(description="Metres ahead of and behind its centre of mass.")] = Vec2(0, 0)
    obeying: Annotated[bool, Runtime, Meta(description="Whether a player's input set its controls.")] = False

    def __post_init__(self) -> None:
        if self.drift is None:
            return
        try:  # a struct's constructor checks nothing
            drift = msgspec.convert(msgspec.to_builtins(self.drift), Drift)
        except (msgspec.ValidationError, TypeError) as error:
            raise TalosError(f"drift: {error}") from None
        if len(drift.tiers) != len(drift.boosts) or any(early >= late for early, late in pairwise(drift.tiers)):
            raise TalosError("a drift's tiers must rise, and its boosts must list one time for each of them")

    def drive(self, throttle: float = 0.0, brake: float = 0.0, steer: float = 0.0, handbrake: bool = False) -> None:
        """Set all four controls, which then stay so. Each is cut to its range when the car next moves."""
        self.throttle, self.brake, self.steer, self.handbrake = throttle, brake, steer, handbrake

    def turn_radius(self, speed: float) -> float:
        """Return the radius of its tightest circle at a speed, on the ground that it is on, without a drift."""
        rear_circle = (self.axles.x + self.axles.y) / math.tan(math.radians(self.steer_lock))
        return max(math.hypot(rear_circle, self.axles.y), speed * speed / (self.grip * self.traction))


@component
class Wheel:
    """On a child of a vehicle: moves, turns and scales it so that a `cylinder` mesh is that wheel."""

    corner: Corner = "front-left"
    width: Annotated[float, Meta(gt=0, le=10, description="As a share of its radius.")] = 0.8
    roll: Annotated[float, Runtime, Meta(description="Radians about its axle.")] = 0.0

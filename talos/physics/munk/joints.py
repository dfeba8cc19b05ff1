"""Joints, each made of a few of pymunk's constraints."""

import math

import pymunk
from msgspec import structs
from pymunk import Body, Constraint, Vec2d

from talos.physics.backend import JointSpec
from talos.physics.munk.pieces import angle_of

_MENDED = 0.3  # the share of a joint's error that each step corrects
_ENDLESS = 1e5  # metres of rail for a slider with no limits


def _frame(spec: JointSpec) -> JointSpec:
    return structs.replace(spec, motor_speed=0.0, motor_force=0.0)


class Linkage:
    """One joint in a space. `other` is the space's static body for a joint to the world."""

    def __init__(self, space: pymunk.Space, spec: JointSpec, body: Body, other: Body, dt: float) -> None:
        self._space, self.spec, self._body, self._other, self._dt = space, spec, body, other, dt
        self._anchor, self._other_anchor = Vec2d(*spec.anchor[:2]), Vec2d(*spec.other_anchor[:2])
        movable = [each for each in (body, other) if each.body_type == Body.DYNAMIC]
        # A constraint that can move neither end divides by zero, and pymunk carries on with the NaN.
        self._moves, self._turns = bool(movable), any(each.moment < math.inf for each in movable)
        self._mass = min((each.mass for each in movable), default=0.0)
        self._sign = math.copysign(1, spec.axis[2])
        # pymunk counts whole turns, and a rotation does not: choose the count that the bodies are at.
        rest = angle_of(spec.rest)
        middle = self._sign * sum(spec.limits) / 2 if spec.kind == "hinge" and spec.limits else 0.0
        self._rest = rest + math.tau * round((body.angle - other.angle - rest - middle) / math.tau)
        self._axis = Vec2d(*spec.axis[:2]).rotated(rest)  # in `other`'s frame
        self._holds = self._make_holds() if self._moves else []
        for constraint in self._holds:
            constraint.error_bias = (1 - _MENDED) ** (1 / dt)
            # Every fixed part is on the one static body, and a joint to the world must not switch them all off.
            constraint.collide_bodies = spec.collide or not spec.other
        self._motor = self._make_motor()
        space.add(*self._holds, *self._motor)

    def retune(self, spec: JointSpec) -> bool:
        """Take a spec that differs only in its motor, and return True. The rest keeps the impulses that it has."""
        if _frame(spec) != _frame(self.spec):
            return False
        self.spec = spec
        self._space.remove(*self._motor)
        self._motor = self._make_motor()
        self._space.add(*self._motor)
        self.wake()
        return True

    def remove(self) -> None:
        """Take it out of the space, which wakes its bodies."""
        self._space.remove(*self._motor, *self._holds)
        for constraint in self._holds:
            constraint.collide_bodies = True  # a body lists it until it is collected

    def wake(self) -> None:
        """Keep both bodies from sleeping for now."""
        for body in (self._body, self._other):
            if body.body_type == Body.DYNAMIC:
                body.activate()

    def _make_holds(self) -> list[Constraint]:
        spec, pair = self.spec, (self._other, self._body)
        ends = (*pair, self._other_anchor, self._anchor)
        if spec.kind == "distance":
            rod = pymunk.PinJoint(*ends)
            rod.distance = spec.length
            return [rod]
        if spec.kind == "rope":
            return [pymunk.SlideJoint(*ends, 0, spec.length)]
        if spec.kind == "spring":
            # pymunk's spring is explicit, and one that swings faster than the ticks come blows up.
            stiffness = min(spec.stiffness, self._mass / (2 * self._dt**2))
            return [pymunk.DampedSpring(*ends, spec.length, stiffness, spec.damping)]
        holds: list[Constraint] = []
        if spec.kind == "slider":
            low, high = spec.limits or (-_ENDLESS, _ENDLESS)
            rail = (self._other_anchor + self._axis * end for end in (low, max(high, low + 1e-6)))
            holds.append(pymunk.GrooveJoint(*pair, next(rail), next(rail), self._anchor))
        else:
            holds.append(pymunk.PivotJoint(*ends))
        if self._turns and spec.kind in ("fixed", "slider"):
            holds.append(pymunk.GearJoint(*pair, self._rest, 1))
        elif self._turns and spec.kind == "hinge" and spec.limits:
            low, high = sorted(self._rest + self._sign * limit for limit in spec.limits)
            holds.append(pymunk.RotaryLimitJoint(*pair, low, high))
        return holds

    def _make_motor(self) -> list[Constraint]:
        """pymunk has no linear motor, and its limits act only once they are passed.

        So a motor here is a constraint that holds the joint at its far limit, and may correct its error no faster than
        the motor's speed. It runs at that speed, and stops exactly at the limit.
        """
        spec, pair = self.spec, (self._other, self._body)
        if not spec.motor_force or not {"hinge": self._turns, "slider": self._moves}.get(spec.kind):
            return []
        target = (spec.limits or (-_ENDLESS, _ENDLESS))[spec.motor_speed > 0]
        motor: Constraint
        if spec.kind == "slider":
            motor = pymunk.PinJoint(*pair, self._other_anchor + self._axis * (target + 3 * _ENDLESS), self._anchor)
            motor.distance = 3 * _ENDLESS
        elif spec.limits:
            motor = pymunk.GearJoint(*pair, self._rest + self._sign * target, 1)
        else:
            motor = pymunk.SimpleMotor(*pair, -self._sign * spec.motor_speed)
        motor.max_force, motor.max_bias, motor.error_bias = spec.motor_force, abs(spec.motor_speed), 0.0
        return [motor]

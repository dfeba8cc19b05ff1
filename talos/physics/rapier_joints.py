"""The protocol's joints as Rapier's generic one, whose first body is the `other` and whose axis is its frames' X."""

import rapier3d as rp

from talos.math import Quat
from talos.physics.backend import JointKind, JointSpec, Triple

_Axes = rp.JointAxesMask
_LOCKED: dict[JointKind, rp.JointAxesMask] = {
    "fixed": _Axes.LOCKED_FIXED_AXES,
    "hinge": _Axes.LOCKED_REVOLUTE_AXES,
    "slider": _Axes.LOCKED_PRISMATIC_AXES,
    "ball": _Axes.LOCKED_SPHERICAL_AXES,
}
# What leaves the plane is locked already, and a second lock would only fight the first.
_LOCKED_IN_PLANE: dict[JointKind, rp.JointAxesMask] = {
    "fixed": _Axes.LIN_X | _Axes.LIN_Y | _Axes.ANG_Z,
    "hinge": _Axes.LIN_Y | _Axes.LIN_Z,
    "slider": _Axes.LIN_Y | _Axes.ANG_Z,
    "ball": _Axes.LIN_X | _Axes.LIN_Y,
}
_GRIP = 1e5  # a motor's damping: so high that only its force limits it
_ROD = 1e7  # the stiffness, for each kilogram, that stands in for the least length that Rapier cannot limit


def generic(spec: JointSpec, entity: int, planar: bool) -> rp.GenericJoint:
    """Return the joint that `entity` names."""
    turn = _onto(spec.axis) if spec.kind in ("hinge", "slider") else Quat()
    rest = (Quat(*spec.rest) * turn).normalized()
    depth = 0.0 if planar else 1.0
    frames = [
        rp.Isometry3((x, y, z * depth), (q.x, q.y, q.z, q.w))
        for (x, y, z), q in ((spec.other_anchor, rest), (spec.anchor, turn))
    ]
    joint = rp.GenericJoint.builder((_LOCKED_IN_PLANE if planar else _LOCKED).get(spec.kind, _Axes.empty()))
    joint = joint.local_frame1(frames[0]).local_frame2(frames[1]).contacts_enabled(spec.collide).user_data(entity)
    free = rp.JointAxis.ANG_X if spec.kind == "hinge" else rp.JointAxis.LIN_X
    if spec.kind not in _LOCKED:
        joint = joint.coupled_axes(_Axes.LIN_AXES)
    if spec.kind == "spring":
        joint = joint.motor_position(free, spec.length, spec.stiffness, spec.damping)
        joint = joint.motor_model(free, rp.MotorModel.FORCE_BASED)
    elif spec.kind == "distance":
        joint = joint.motor_position(free, spec.length, _ROD, _GRIP)
    elif spec.kind == "rope":
        joint = joint.limits(free, 0.0, spec.length)
    if spec.limits:
        joint = joint.limits(free, *spec.limits)
    if spec.motor_force:
        joint = joint.motor_velocity(free, spec.motor_speed, _GRIP).motor_max_force(free, spec.motor_force)
    return joint.build()


def _onto(axis: Triple) -> Quat:
    """Return the least turn that takes +X to a unit vector; it is about Z for one in the XY plane."""
    x, y, z = axis
    return Quat(0, -z, y, 1 + x).normalized() if x > -1 + 1e-6 else Quat(0, 0, 1, 0)

"""Kernels that turn joints towards goals, and read joints' poses. All is in the model's frame.

Each works from the matrices as they stand, and writes only local rotations: the caller places the rig again, if it
returns true. Component `which[i]` of the columns given is about figure `rows[i]`, and its `joints[i]`.
"""

import math
from typing import Any

from talos.animation.rig import ROTATION
from talos.ecs import kernel
from talos.math import Quat, Vec3

_INTS, _FLOATS, _VECTORS = "const i8[::1]", "const f4[::1]", "const f4[:, ::1]"
_MATRICES = "const f4[:, :, :, ::1]"
_POSES = f"{_INTS}, {_MATRICES}, f4[:, :, ::1]"
_BOUND = f"{_INTS}, {_INTS}, const i8[:, ::1]"
_STRAIGHT = 1e-3  # the sine of an angle below which a limb has no way of bending of its own
_PASSES = 4  # turning a spine moves the head, and so changes the turn that is needed


def _row(rows: Any, n: int) -> Vec3:
    return Vec3(rows[n, 0], rows[n, 1], rows[n, 2])


def _axis(matrices: Any, node: int, axis: int) -> Vec3:
    """Return one of a node's axes, or for 3 its position."""
    return Vec3(matrices[node, 0, axis], matrices[node, 1, axis], matrices[node, 2, axis])


def _flat(vector: Vec3, normal: Vec3) -> Vec3:
    return vector - normal * vector.dot(normal)


def _turn(parents: Any, matrices: Any, local: Any, node: int, turn: Quat) -> None:
    """Turn a node about its own position, by a rotation that is given in the model's frame."""
    above, axis = parents[node], Vec3(turn.x, turn.y, turn.z)
    if above >= 0:
        x, y, z = _axis(matrices, above, 0), _axis(matrices, above, 1), _axis(matrices, above, 2)
        x, y, z = x.normalized(), y.normalized(), z.normalized()
        axis = Vec3(x.dot(axis), y.dot(axis), z.dot(axis)) * math.copysign(1.0, x.cross(y).dot(z))
    own = Quat(local[node, ROTATION], local[node, ROTATION + 1], local[node, ROTATION + 2], local[node, ROTATION + 3])
    new = Quat(axis.x, axis.y, axis.z, turn.w).after(own).normalized()
    local[node, ROTATION], local[node, ROTATION + 1] = new.x, new.y
    local[node, ROTATION + 2], local[node, ROTATION + 3] = new.z, new.w


@kernel(f"b1({_POSES}, {_BOUND}, const f4[:, :, ::1], {_VECTORS}, {_FLOATS}, {_VECTORS}, {_FLOATS}, {_INTS})")
def look(
    parents: Any, matrices: Any, local: Any, which: Any, rows: Any, joints: Any, unturns: Any,
    goals: Any, weights: Any, forwards: Any, limits: Any, chains: Any,
) -> bool:  # fmt: skip
    """Point each joint's front at its goal."""
    turned = False
    for i in range(len(rows)):
        n, nodes, joint = which[i], matrices[rows[i]], joints[i, 0]
        if not weights[n] > 0.0:
            continue
        turned, limit, facing = True, math.radians(limits[n]), Vec3(0.0, 0.0, 0.0)
        for along in range(3):
            facing += _axis(nodes, joint, along) * _row(unturns[i], along).dot(_row(forwards, n))
        count, node = 0, joint
        while count < chains[n] and node >= 0:
            count, node = count + 1, parents[node]
        eye, share = _axis(nodes, joint, 3), Quat(0.0, 0.0, 0.0, 1.0)
        for _ in range(_PASSES if count > 1 else 1):
            wanted = (_row(goals, n) - eye).normalized()
            whole = Quat.between(facing, wanted)
            axis = Vec3(whole.x, whole.y, whole.z)
            angle = 2.0 * math.atan2(axis.length(), whole.w) * wanted.length()
            if angle > limit:  # it gives up on what is behind it, rather than snap from one shoulder to the other
                angle = limit * min(1.0, 2.0 * max(math.pi - angle, 0.0) / max(math.pi - limit, 1e-6))
            share = Quat.from_axis_angle(axis, angle * weights[n] / count)
            eye, node = _axis(nodes, joint, 3), joint
            for _link in range(count):
                pivot = _axis(nodes, node, 3)
                eye, node = pivot + share.rotate(eye - pivot), parents[node]
        node = joint
        for _link in range(count):  # turns about one axis add up, whatever their order
            _turn(parents, nodes, local[rows[i]], node, share)
            node = parents[node]
    return turned


@kernel(f"b1({_POSES}, {_BOUND}, {_VECTORS}, {_FLOATS}, {_VECTORS}, const b1[::1])")
def reach(
    parents: Any, matrices: Any, local: Any, which: Any, rows: Any, joints: Any,
    goals: Any, weights: Any, poles: Any, keeps: Any,
) -> bool:  # fmt: skip
    """Put the end of each limb (an end, a middle and a root) at its goal, or as near as its bones allow."""
    turned = False
    for i in range(len(rows)):
        n, nodes, pose = which[i], matrices[rows[i]], local[rows[i]]
        end, middle, root = _axis(nodes, joints[i, 0], 3), _axis(nodes, joints[i, 1], 3), _axis(nodes, joints[i, 2], 3)
        upper, lower, span = middle - root, end - middle, end + (_row(goals, n) - end) * weights[n] - root
        first, second = upper.length(), lower.length()
        if not (first * second > 0.0 and weights[n] > 0.0):
            continue
        turned, pole = True, _row(poles, n)
        hinge = lower.normalized().cross(upper.normalized())
        now = math.atan2(hinge.length(), -upper.dot(lower) / (first * second))
        for hint in (pole, Vec3(0.0, 0.0, 1.0), Vec3(0.0, 1.0, 0.0)):
            if hinge.length() < _STRAIGHT:
                hinge = lower.normalized().cross(hint.normalized())
        cosine = (first * first + second * second - span.length_squared()) / (2.0 * first * second)
        bend = Quat.from_axis_angle(hinge, math.acos(min(max(cosine, -1.0), 1.0)) - now)
        swing, along = Quat.between(upper + bend.rotate(lower), span), span.normalized()
        out, wanted = _flat(swing.rotate(upper), along), _flat(pole, along)
        if out.length() > _STRAIGHT * first and wanted.length() > _STRAIGHT * pole.length():
            twist = math.atan2(out.cross(wanted).dot(along), out.dot(wanted))
            swing = Quat.from_axis_angle(along, twist * weights[n]).after(swing)
        _turn(parents, nodes, pose, joints[i, 1], bend)
        _turn(parents, nodes, pose, joints[i, 2], swing)
        if keeps[n]:
            _turn(parents, nodes, pose, joints[i, 0], swing.after(bend).inverse())
    return turned


@kernel(f"void({_MATRICES}, {_BOUND}, {_VECTORS}, {_VECTORS}, f4[:, ::1], f4[:, ::1])")
def hold(
    matrices: Any, which: Any, rows: Any, joints: Any, offsets: Any, turns: Any, positions: Any, rotations: Any
) -> None:
    """Write the pose of something held at each joint. The joint's scale, and any mirroring, is left out."""
    for i in range(len(rows)):
        n, nodes, joint = which[i], matrices[rows[i]], joints[i, 0]
        frame = Quat.look_at(-_axis(nodes, joint, 2).normalized(), _axis(nodes, joint, 1).normalized())
        at = _axis(nodes, joint, 3) + frame.rotate(_row(offsets, n))
        turn = frame.after(Quat(turns[n, 0], turns[n, 1], turns[n, 2], turns[n, 3])).normalized()
        positions[n, 0], positions[n, 1], positions[n, 2] = at.x, at.y, at.z
        rotations[n, 0], rotations[n, 1], rotations[n, 2], rotations[n, 3] = turn.x, turn.y, turn.z, turn.w

"""Brings each look-at's and reach's goal and weight up to date, once a tick.

They are kept in the component, in the model's frame, so a restored game makes the same pose from them alone. One whose
target is gone fades out, and keeps its last goal meanwhile.
"""

import math
from typing import Any

from talos.core.hierarchy import WorldTransform
from talos.core.transform import Transform
from talos.ecs import Lookup, system
from talos.math import Vec3
from talos.rigging.components import LookAt, Reach

_FARTHEST = 1e12


def _goal(part: Any, transforms: Any, placed: Any) -> tuple[Vec3, bool]:
    """Return where a component's target is in its model's frame, and whether it is anywhere."""
    point, owner, target = part.point, part.owner, part.found
    if owner not in transforms or (part.target != "" and target not in transforms):
        return point, False
    if part.target != "":
        point += placed[target].position if target in placed else transforms[target].position
    position, rotation, scale = transforms[owner].position, transforms[owner].rotation, transforms[owner].scale
    if owner in placed:
        position, rotation, scale = placed[owner].position, placed[owner].rotation, placed[owner].scale
    if scale.x == 0 or scale.y == 0 or scale.z == 0:
        return point, False
    goal = rotation.inverse().rotate(point - position) / scale
    return goal, goal.length() < _FARTHEST  # which a NaN is not


def _faded(part: Any, there: bool, dt: float) -> float:
    wanted = min(part.weight, 1.0) if there and part.weight > 0 else 0.0
    most = dt / part.fade if part.fade > 0 else 1.0
    return float(min(max(wanted, part.applied - most), part.applied + most))


@system
def aim_looks(look: LookAt, transforms: Lookup[Transform], placed: Lookup[WorldTransform], dt: float) -> None:
    goal, there = _goal(look, transforms, placed)
    if there:
        look.goal = goal.lerp(look.goal, math.exp(-dt / look.damp)) if look.damp > 0 and look.applied > 0 else goal
    look.applied = _faded(look, there, dt)


@system
def aim_reaches(reach: Reach, transforms: Lookup[Transform], placed: Lookup[WorldTransform], dt: float) -> None:
    goal, there = _goal(reach, transforms, placed)
    if there:
        reach.goal = goal
    reach.applied = _faded(reach, there, dt)

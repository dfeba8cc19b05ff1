"""Describes one animator for `game.feel()`. Only the fields that were asked for are measured."""

from typing import TYPE_CHECKING, Any

import numpy as np

from talos.animation.measures.facts import feet_of, skeleton_of
from talos.animation.measures.looping import Repertoire
from talos.animation.measures.skeleton import Doubles
from talos.animation.measures.views import GAIT, AnimatorFeel
from talos.core.figures import figure, point, points
from talos.core.hierarchy import world_pose
from talos.math import Quat, Vec3

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.animation.troupe import Troupe
    from talos.core.app import App

Fields = dict[str, Any]

_PROBE = 0.1  # metres from a joint, so that one which only turns is seen to move
_MOST_POINTS = 32
_LISTS = ("clips", "strides", "loop_seams", "loop_ranges")
_LEFT_OUT_IF_EMPTY = ("strides", "loop_ranges")


class Reporter:
    """It lasts for one answer, in which the members of a troupe that have one size share their lists."""

    def __init__(self, app: "App", animation: "AnimationPlugin", fields: frozenset[str]) -> None:
        self._app, self._animation, self._fields = app, animation, fields
        self._lists: dict[tuple[Troupe, float], Fields] = {}

    def describe(self, handle: int) -> AnimatorFeel:
        """Measure the animator of an entity that is in a troupe."""
        app, fields, found = self._app, self._fields, self._animation.find(handle)
        id = app._ids.id_of(handle)
        if found is None:
            return AnimatorFeel(id)
        (troupe, row), (position, rotation, scale) = found, world_pose(app.world, handle)
        rig = troupe.rig
        known: Fields = {
            "position": point(position),
            "states": list(troupe.graph.names),
            "joints": len(rig.joints),
            "rig_joints": [rig.names[joint] for joint in rig.joints.tolist()],
            "pops": self._animation.inspector.pops.of(handle, app.frame),
            **self._repertoire(troupe, float(troupe.scales[row])),
        }
        if not fields.isdisjoint(("pose", "bind_deviation")):
            known |= _pose(troupe, row, scale)
        if not fields.isdisjoint(GAIT):
            known |= _feet(troupe, row, position, rotation, scale)
        return AnimatorFeel(id, **{field: value for field, value in known.items() if field in fields})

    def _repertoire(self, troupe: "Troupe", scale: float) -> Fields:
        if (troupe, scale) not in self._lists:
            repertoire = Repertoire(troupe, scale)
            lists = {name: getattr(repertoire, name)() for name in _LISTS if name in self._fields}
            self._lists[troupe, scale] = {k: v for k, v in lists.items() if v or k not in _LEFT_OUT_IF_EMPTY}
        return self._lists[troupe, scale]


def _pose(troupe: "Troupe", row: int, scale: Vec3) -> Fields:
    skeleton, size = skeleton_of(troupe.rig), np.array(scale)[:, None]
    bind, now = skeleton.matrices[skeleton.joints] * size, troupe.matrices[row, skeleton.joints] * size
    # How far to go along each joint's own axes for that to be the probe's length at bind.
    reach = _PROBE / np.maximum(np.linalg.norm(bind[:, :, :3], axis=1, keepdims=True), 1e-12)
    moved = now - bind
    shifts = np.concatenate([moved[:, :, 3:], moved[:, :, 3:] + moved[:, :, :3] * reach], axis=2)
    # Off every axis, since a twist about a bone leaves a point on that bone where it was.
    probes: Doubles = now[:, :, 3] + (now[:, :, :3] * reach).sum(axis=2) / np.sqrt(3)
    chosen = np.linspace(0, len(probes) - 1, min(len(probes), _MOST_POINTS)).round().astype(int)
    return {
        "bind_deviation": figure(np.linalg.norm(shifts, axis=1).max(initial=0.0)),
        "pose": points(probes[chosen]),
    }


def _feet(troupe: "Troupe", row: int, position: Vec3, rotation: Quat, scale: Vec3) -> Fields:
    feet = feet_of(troupe.rig, troupe.settings.feet)
    places = troupe.matrices[row, list(feet.joints), :, 3] * np.array(scale)
    return {
        "feet": [point(position + rotation.rotate(Vec3(*place))) for place in places.tolist()],
        "foot_joints": [troupe.rig.names[joint] for joint in feet.joints],
        "feet_from": "animator" if feet.method == "animator" else "auto",
        "feet_method": feet.method,
        "feet_confidence": feet.confidence,
        "feet_reason": feet.reason,
        "feet_unknown": list(feet.unknown),
    }

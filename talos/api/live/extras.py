"""The fields that subsystems add to an entity.

To add one, declare it on `EntitySnapshot` and give it a row in `EXTRAS`. Each component that a scene can name is
published as it is, so a field is worked out on the reader's thread, and costs nothing until it is read.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from talos.animation.components import Animator
from talos.api.live.animators import anim_views
from talos.api.live.frozen import Handles
from talos.api.live.physical import Pose, vehicle_view
from talos.api.live.sprites import sprite_views
from talos.core.transform import Velocity
from talos.math import Quat, Vec3
from talos.physics.vehicle import Vehicle
from talos.sprites.components import Sprite
from talos.wire import VehicleView

if TYPE_CHECKING:
    from talos.api.live.published import Published


class Extra(NamedTuple):
    """`views` is given entities that have `component`, and returns the field of each, or None to leave it out."""

    component: type
    views: Callable[[Published, Handles], Sequence[object]]


def _vehicles(state: Published, handles: Handles) -> list[VehicleView | None]:
    vehicles = state.components[Vehicle]
    turns, velocities = state.pose("rotation", handles).tolist(), state.components[Velocity].of("linear", handles)
    return [
        vehicle_view(vehicles, row, Pose(Quat(*turn), Vec3(*linear)), state.driving, state.scrubber)
        for row, turn, linear in zip(vehicles.members.rows_of(handles), turns, velocities.tolist(), strict=True)
    ]


EXTRAS = {
    "anim": Extra(Animator, anim_views),
    "vehicle": Extra(Vehicle, _vehicles),
    "sprite": Extra(Sprite, sprite_views),
}

"""Physics on the wire: casts rays, copies a step's contacts, and describes vehicles."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
from msgspec import UNSET

from talos.api.live.frozen import Frozen
from talos.api.live.numbers import Scrubber
from talos.api.live.roster import Roster
from talos.core.input.bindings import InputMap
from talos.ecs.kinds import detached
from talos.game import Game
from talos.math import Quat, Vec3
from talos.physics import handling
from talos.physics.backend import ContactPoint
from talos.physics.vehicle import ROLES, Vehicle
from talos.wire import BoundAction, ContactRecord, DriftView, HitView, RaycastRequest, VehicleView

_BATCH = 250


class Pose(NamedTuple):
    """How a vehicle stands and moves in one published state."""

    rotation: Quat
    velocity: Vec3


def cast(game: Game, ray: RaycastRequest, scrub: Scrubber) -> HitView | None:
    """Cast one ray. An excluded id that the scene lacks excludes nothing, since it may have just been despawned."""
    excluded = [handle for id in set(ray._ids()) if (handle := game._ids.handle_of(id))]
    hit = game.raycast(*ray._line(), excluded, ray.triggers, exclude_tags=ray._tags())
    if hit is None:
        return None
    *point, x, y, z, distance = _short([*hit.point, *hit.normal, hit.distance], scrub)
    return HitView(hit.entity.id, (point[0], point[1], point[2]), (x, y, z), distance, game.frame)


def cast_all(game: Game, rays: Sequence[RaycastRequest], scrub: Scrubber) -> list[HitView | None]:
    """Cast one request's rays, which the `rays` overlay then shows until the next."""
    with game._queries.rays.pinning(game.frame) if game._queries else nullcontext():
        return [cast(game, ray, scrub) for ray in rays]


def contact_records(
    points: Sequence[ContactPoint], roster: Roster, frame: int, scrub: Scrubber
) -> Iterator[list[ContactRecord]]:
    """Yield contacts in batches, so that a pile's never hold the GIL for long."""
    for start in range(0, len(points), _BATCH):
        batch = points[start : start + _BATCH]
        sides = np.array([(each.a.entity, each.b.entity) for each in batch], np.int64)
        numbers = np.array([(*each.point, *each.normal, each.depth, each.impulse) for each in batch], np.float32)
        columns = (scrub.rows(part) for part in (numbers[:, :3], numbers[:, 3:6], numbers[:, 6], numbers[:, 7]))
        distinct, which = np.unique(sides, return_inverse=True)  # a box rests on four points
        ids = np.array(roster.ids_of(distinct), object)[which.reshape(sides.shape)].T.tolist()
        yield list(map(ContactRecord, *ids, *columns, [frame] * len(batch)))


def driving_actions(map: InputMap) -> dict[str, BoundAction]:
    """Return the action for each of a vehicle's controls that the context in which a scene starts binds."""
    bindings = map.contexts[map.active]
    return {role: BoundAction(role, bindings[role].kind) for role in ROLES if role in bindings}


def vehicle_view(
    vehicles: Frozen, row: int, pose: Pose, actions: Mapping[str, BoundAction], scrub: Scrubber
) -> VehicleView | None:
    """Describe one row's vehicle; None if it is not running."""
    fields = {field.name: field.decode(vehicles.columns[field.name][row]) for field in vehicles.schema.fields}
    car: Vehicle = detached(vehicles.schema, fields)
    if not any(car.axles):
        return None
    forward = pose.rotation.normalized().forward()
    speed = pose.velocity.dot(forward)
    try:
        radius = handling.tightest_turn(car, speed)
    except (ZeroDivisionError, ValueError):  # a kernel has written a setting that the next tick will refuse
        radius = math.nan
    steering = car.steer_angle, math.radians(car.steer_lock), sum(car.axles), radius
    pedals = handling.braking(car), handling.top_speed(car), car.throttle, car.brake
    speed, x, y, z, angle, lock, wheelbase, radius, braking, top, throttle, brake, slip, charge, boost = _short(
        [speed, *forward, *steering, *pedals, car.slip, car.drift_charge, car.boost_time], scrub
    )
    return VehicleView(
        *(car.input, dict(actions), speed, (x, y, z), angle, lock, wheelbase, radius, braking, top, throttle, brake),
        gear=-1 if car.gear < 0 else 1,
        wheels_on_ground=car.wheels_on_ground,
        drift=DriftView(bool(car.drifting), slip, charge, car.drift_tier, boost) if car.drift else UNSET,
    )


def _short(numbers: Sequence[float], scrub: Scrubber) -> list[float]:
    with np.errstate(over="ignore"):
        return scrub.rows(np.array(numbers, np.float32) + np.float32(0))  # adding 0 takes the sign off a zero

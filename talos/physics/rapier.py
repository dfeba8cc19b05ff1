"""The backend on Rapier, in three dimensions."""

import os
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, wraps
from importlib.metadata import version
from operator import attrgetter
from typing import Any, ParamSpec, TypeVar, cast

import msgspec
import numpy as np
import rapier3d as rp
from numpy.typing import NDArray

from talos.math import Quat, Vec3
from talos.physics.backend import (
    BodySpec,
    Box,
    Contact,
    Motion,
    Part,
    PartSpec,
    Pose,
    RayHit,
    Role,
    Shape,
    Sieve,
    SolverError,
    Sphere,
    Triple,
)

P = ParamSpec("P")
R = TypeVar("R")

# By default Rapier ignores pairs without a dynamic body, so a character would pass through a fixed trigger unseen.
_ANY_MOVING_PAIR = rp.ActiveCollisionTypes.all() - rp.ActiveCollisionTypes.FIXED_FIXED
_HEADER = 2  # the words of magic and version before the numbers in a `to_bytes`
_WORKERS = "RAYON_NUM_THREADS"
_triple = cast("Callable[[Vec3], Triple]", tuple)  # to a type checker, a Vec3 may have any length
_NO_FLAGS = rp.QueryFilterFlags.empty()
_ALREADY_TOUCHING = rp.ShapeCastOptions(1e-4, 0.0, True, True)  # with a reach of 0 Rapier looks at nothing


class _Saved(msgspec.Struct, array_like=True):
    world: bytes
    specs: list[tuple[int, BodySpec]]
    unweighed: list[int]


def _guarded(method: Callable[P, R]) -> Callable[P, R]:
    """Turn a Rust panic, which is a `BaseException` of a class that cannot be imported, into `SolverError`."""

    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return method(*args, **kwargs)
        except BaseException as error:
            if type(error).__name__ != "PanicException" and not isinstance(error, rp.RapierError):
                raise
            raise SolverError(f"the physics solver failed in {method.__name__}: {error}") from None

    return call


@cache
def _shared_workers() -> int:
    """Start Rapier's shared pool with one worker, unless it has started already, and return its size.

    The machine's cores must not reach the simulation. A world with a pool of its own hands every step to another
    thread, which can cost more than a small scene's step; with the shared pool it stays on the caller's.
    """
    before = os.environ.get(_WORKERS)
    os.environ[_WORKERS] = "1"
    try:
        return rp.PhysicsWorld().num_threads
    finally:
        if before is None:
            del os.environ[_WORKERS]
        else:
            os.environ[_WORKERS] = before


@lru_cache(maxsize=256)
def _shape(shape: Shape) -> rp.SharedShape:
    if isinstance(shape, Box):
        return rp.SharedShape.cuboid(*shape.half_extents)
    if isinstance(shape, Sphere) or not shape.half_segment:
        return rp.SharedShape.ball(shape.radius)
    return rp.SharedShape.capsule_y(shape.half_segment, shape.radius)


def _isometry(pose: Pose) -> rp.Isometry3:
    return rp.Isometry3(pose.position, pose.rotation)


def _floats(bodies: list[rp.RigidBody], name: str, encode: Callable[[Any], bytes], width: int) -> NDArray[np.float32]:
    """Return one attribute of every body, a row of float32 for each.

    Rapier has no bulk reads. Joining each value's own encoding takes half as long as going through Python floats.
    """
    data = b"".join(map(encode, map(attrgetter(name), bodies)))
    return np.ndarray((len(bodies), _HEADER + width), np.float32, data)[:, _HEADER:]


class Rapier:
    """Implements `Backend`. Each body and collider holds its entity as user data, so a restored world names them."""

    name = "rapier3d"
    version = version("rapier3d")

    def __init__(self, gravity: Triple, dt: float) -> None:
        world = rp.PhysicsWorld(gravity=gravity)
        world.integration_parameters.dt = dt
        self._dt = dt
        self._adopt(world, {}, ())

    def _adopt(self, world: rp.PhysicsWorld, specs: dict[int, BodySpec], unweighed: Iterable[int]) -> None:
        if _shared_workers() != 1:
            world.set_num_threads(1)
        world.physics_pipeline.counters.disable()
        self._events = rp.ChannelEventCollector()
        world.event_handler = self._events  # type: ignore[assignment]  # the stubs leave out their own collector
        self._world, self._queries = world, world.query_pipeline
        self._specs = specs
        self._stale = False  # whether queries lag behind; never between ticks, so it is not saved
        self._filters: dict[Sieve, rp.QueryFilter] = {}
        self._unweighed = dict.fromkeys(unweighed)  # bodies whose mass or parts have changed
        self._body_handles = {body.user_data: handle for handle, body in world.rigid_bodies}
        self._bodies = {entity: world.rigid_bodies[handle] for entity, handle in self._body_handles.items()}
        self._dynamic = {h: self._bodies[e] for e, h in self._body_handles.items() if self._bodies[e].is_dynamic}
        self._parts = {h: Part(c.user_data // len(Role), Role(c.user_data % len(Role))) for h, c in world.colliders}
        self._colliders = {part: handle for handle, part in self._parts.items()}
        self._awake: list[rp.RigidBodyHandle] = world.active_bodies()
        self._stirred = self._awake
        self._reading: tuple[list[rp.RigidBody], NDArray[np.int64]] | None = None

    @_guarded
    def set_body(self, entity: int, spec: BodySpec) -> None:
        kind = rp.RigidBodyType.DYNAMIC if spec.kind == "dynamic" else rp.RigidBodyType.KINEMATIC_POSITION_BASED
        if entity not in self._bodies:
            self._body_handles[entity] = self._world.add_body(rp.RigidBody.new_body(kind).user_data(entity))
            self._bodies[entity] = self._world.rigid_bodies[self._body_handles[entity]]
        handle, body = self._body_handles[entity], self._bodies[entity]
        body.body_type, body.gravity_scale, body.ccd_enabled = kind, spec.gravity_scale, spec.ccd
        body.linear_damping, body.angular_damping = spec.linear_damping, spec.angular_damping
        self._forget(entity)
        self._specs[entity] = spec
        self._unweighed[entity] = None
        if spec.kind == "dynamic":
            self._dynamic[handle] = body

    @_guarded
    def remove_body(self, entity: int) -> None:
        self._forget(entity)
        del self._bodies[entity]
        self._world.remove_body(self._body_handles.pop(entity))

    def _forget(self, entity: int) -> None:
        self._dynamic.pop(self._body_handles[entity], None)
        self._specs.pop(entity, None)
        self._unweighed.pop(entity, None)
        self._filters.clear()
        self._reading = None

    @_guarded
    def place_body(self, entity: int, pose: Pose) -> None:
        self._bodies[entity].position, self._stale = _isometry(pose), True

    @_guarded
    def sweep_body(self, entity: int, pose: Pose) -> None:
        self._bodies[entity].set_next_kinematic_position(_isometry(pose))

    @_guarded
    def set_velocity(self, entity: int, linear: Triple, angular: Triple) -> None:
        body: Any = self._bodies[entity]  # the stubs leave out that a setter takes a tuple
        body.linvel, body.angvel = linear, angular

    @_guarded
    def push(self, entity: int, direction: Vec3, speed: float, impulse: float) -> float:
        body = self._bodies[entity]
        needed = (speed - body.linvel.dot(_triple(direction))) * body.mass
        if needed > 0:
            body.apply_impulse(_triple(direction * min(needed, impulse)))
        return body.linvel.dot(_triple(direction))

    @_guarded
    def carry(self, entity: int, point: Vec3) -> tuple[Vec3, Quat]:
        body = self._bodies[entity]
        now = body.position
        then = body.predict_position_using_velocity(self._dt) if body.is_dynamic else body.next_position
        if then.bitwise_equal(now):
            return Vec3(0, 0, 0), Quat()
        moved = then.transform_point(now.inverse().transform_point(_triple(point)))
        return Vec3(*moved.to_tuple()) - point, Quat(*(then.rotation * now.rotation.inverse()).quaternion)

    @_guarded
    def add_part(self, part: Part, spec: PartSpec) -> None:
        solid = part.role is Role.SOLID
        builder = (
            rp.Collider.new(_shape(spec.shape))
            .position(_isometry(spec.pose))
            .sensor(not solid)
            .density(0.0)
            .friction(spec.friction)
            .restitution(spec.restitution)
            .user_data(part.entity * len(Role) + part.role)
            .active_events(rp.ActiveEvents.COLLISION_EVENTS)
        )
        if not solid or (spec.body and self._specs[spec.body].kind == "character"):
            builder = builder.active_collision_types(_ANY_MOVING_PAIR)
            builder = builder.friction_combine_rule(rp.CoefficientCombineRule.MIN)
        handle = self._world.add_collider(builder, self._body_handles[spec.body] if spec.body else None)
        self._parts[handle], self._colliders[part], self._stale = part, handle, True
        if spec.body:
            self._unweighed[spec.body] = None

    @_guarded
    def move_part(self, part: Part, pose: Pose) -> None:
        collider, self._stale = self._world.colliders[self._colliders[part]], True
        if collider.parent is None:
            collider.position = _isometry(pose)
        else:
            collider.position_wrt_parent = _isometry(pose)

    @_guarded
    def remove_part(self, part: Part) -> None:
        handle = self._colliders.pop(part)
        del self._parts[handle]
        if (parent := self._world.colliders[handle].parent) is not None:
            self._unweighed[self._world.rigid_bodies[parent].user_data] = None
        self._world.remove_collider(handle)

    def _weigh(self) -> None:
        """Spread each changed body's mass evenly through its solid parts."""
        for entity in self._unweighed:
            body, mass = self._bodies[entity], self._specs[entity].mass
            solids = [collider for h in body.colliders if not (collider := self._world.colliders[h]).is_sensor]
            volume = sum(collider.volume for collider in solids)
            for collider in solids:
                collider.density = mass / volume
            body.set_additional_mass(0.0 if solids else mass)
            body.recompute_mass_properties_from_colliders(self._world.colliders)
        self._unweighed.clear()

    @_guarded
    def step(self) -> list[Contact]:
        self._weigh()
        self._world.step()
        self._stale = False
        if not (quarantine := self._world.quarantine).is_empty():
            culprit = next((self._world.rigid_bodies[handle].user_data for handle in quarantine.bodies), 0)
            raise SolverError("a body's state stopped being finite; look for extreme masses, sizes or speeds", culprit)
        before, awake = self._awake, self._world.active_bodies()
        if awake != before:
            # A body that has just fallen asleep is read once more, for its last pose and its velocity of zero.
            self._awake, self._stirred, self._reading = awake, list(dict.fromkeys(awake + before)), None
        elif self._stirred is not before:
            self._stirred, self._reading = before, None
        events = self._events.drain_collision_events()
        return [self._contact(event) for event in events if not event.removed]

    def _contact(self, event: rp.CollisionEvent) -> Contact:
        a, b = self._parts[event.collider1], self._parts[event.collider2]
        if event.sensor or not event.started:
            return Contact(a, b, event.started)
        pair = self._world.narrow_phase.contact_pair(event.collider1, event.collider2)
        points = [(m, point) for m in pair.manifolds for point in m.points] if pair else []
        if not pair or not points:
            return Contact(a, b, True)
        manifold, deepest = min(points, key=lambda found: found[1].dist)
        # A manifold's points are from before the step, so only on a collider that stood still are they where they were.
        one, two = self._world.colliders[pair.collider1], self._world.colliders[pair.collider2]
        collider, local = (two, deepest.local_p2) if two.parent is None else (one, deepest.local_p1)
        point, normal = collider.position.transform_point(local).to_tuple(), manifold.data.normal.to_tuple()
        a, b = self._parts[pair.collider1], self._parts[pair.collider2]
        return Contact(a, b, True, point, normal, pair.total_impulse_magnitude())

    @_guarded
    def motion(self) -> Motion:
        if self._reading is None:
            bodies = [body for body in map(self._dynamic.get, self._stirred) if body is not None]
            self._reading = bodies, np.array([body.user_data for body in bodies], np.int64)
        bodies, entities = self._reading
        poses = _floats(bodies, "position", rp.Isometry3.to_bytes, 7)  # a quaternion, then a translation
        linear, angular = (_floats(bodies, name, rp.Vec3.to_bytes, 3) for name in ("linvel", "angvel"))
        return Motion(entities, poses[:, 4:], poses[:, :4], linear, angular)

    @_guarded
    def refresh(self) -> None:
        self._weigh()
        if self._stale:  # it visits every collider
            self._world.update_query_pipeline()
            self._stale = False

    @_guarded
    def raycast(self, origin: Vec3, direction: Vec3, reach: float, sieve: Sieve) -> RayHit | None:
        ray = rp.Ray(_triple(origin), _triple(direction))
        found = self._queries.cast_ray_and_get_normal(ray, reach, True, self._filter(sieve))
        if found is None:
            return None
        handle, hit = found
        normal = Vec3(*hit.normal.to_tuple()) if hit.toi else -direction
        point = Vec3(*ray.point_at(hit.toi).to_tuple())
        return RayHit(self._parts[handle].entity, point, normal, hit.toi)

    @_guarded
    def sweep(
        self, shape: Shape, centre: Vec3, direction: Vec3, reach: float, sieve: Sieve, gap: float = 0.0
    ) -> RayHit | None:
        pose, options = rp.Isometry3(_triple(centre)), rp.ShapeCastOptions(reach, gap, False, True)
        found = self._queries.cast_shape(pose, _triple(direction), _shape(shape), options, self._filter(sieve))
        if found is None:
            return None
        handle, hit = found
        point, normal = Vec3(*hit.witness1.to_tuple()), Vec3(*hit.normal1.to_tuple())
        return RayHit(self._parts[handle].entity, point, normal, hit.time_of_impact)

    @_guarded
    def overlap(self, shape: Shape, centre: Vec3, sieve: Sieve) -> RayHit | None:
        pose, down = rp.Isometry3(_triple(centre)), (0.0, -1.0, 0.0)
        found = self._queries.cast_shape(pose, down, _shape(shape), _ALREADY_TOUCHING, self._filter(sieve))
        if found is None:
            return None
        handle, hit = found
        point, normal = Vec3(*hit.witness1.to_tuple()), Vec3(*hit.normal1.to_tuple())
        depth = (point - centre - Vec3(*hit.witness2.to_tuple())).dot(normal)
        return RayHit(self._parts[handle].entity, point, normal, max(depth, 0.0))

    def _filter(self, sieve: Sieve) -> rp.QueryFilter:
        if (known := self._filters.get(sieve)) is not None:
            return known
        flags = _NO_FLAGS if sieve.triggers else rp.QueryFilterFlags.EXCLUDE_SENSORS
        if not sieve.dynamic:
            flags |= rp.QueryFilterFlags.EXCLUDE_DYNAMIC
        if not sieve.kinematic:
            flags |= rp.QueryFilterFlags.EXCLUDE_KINEMATIC
        if not sieve.hidden and len(sieve.exclude) <= 1 and sieve.exclude <= self._bodies.keys():
            # The usual case, a character that looks past itself, needs no call back into Python.
            body = next((self._body_handles[entity] for entity in sieve.exclude), None)
            self._filters[sieve] = rp.QueryFilter(flags, exclude_rigid_body=body)
            return self._filters[sieve]
        bodies = {self._body_handles[entity] for entity in sieve.exclude if entity in self._bodies}

        def passes(handle: rp.ColliderHandle, collider: rp.Collider) -> bool:
            entity = self._parts[handle].entity
            return entity not in sieve.exclude and entity not in sieve.hidden and collider.parent not in bodies

        return rp.QueryFilter(flags, predicate=passes)

    @_guarded
    def save(self) -> bytes:
        saved = _Saved(self._world.snapshot(), sorted(self._specs.items()), list(self._unweighed))
        return msgspec.msgpack.encode(saved)

    @_guarded
    def load(self, data: bytes) -> None:
        saved = msgspec.msgpack.decode(data, type=_Saved)
        self._adopt(rp.PhysicsWorld.restore(saved.world), dict(saved.specs), saved.unweighed)

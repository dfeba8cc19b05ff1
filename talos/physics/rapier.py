"""The backend on Rapier, in three dimensions."""

import os
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
import numpy as np
import rapier3d as rp
from numpy.typing import NDArray

from talos.math import Quat, Vec3
from talos.physics.backend import (
    BodySpec,
    Contact,
    Inertia,
    JointSpec,
    Motion,
    Part,
    PartSpec,
    Pose,
    Role,
    SolverError,
    Triple,
)
from talos.physics.rapier_casts import Casts, groups, guarded
from talos.physics.rapier_joints import generic

# By default Rapier ignores pairs without a dynamic body, so a character would pass through a fixed trigger unseen.
_ANY_MOVING_PAIR = rp.ActiveCollisionTypes.all() - rp.ActiveCollisionTypes.FIXED_FIXED
_WORKERS = "RAYON_NUM_THREADS"
_ROLES = len(Role)
# Rapier has no bulk reads, and a body's own encoding is the cheapest way to its state. These are the words at which
# the pinned version puts each part of it; a test compares them with the attributes.
_ROTATION, _POSITION, _LINEAR, _ANGULAR, _WORDS = slice(6, 10), slice(10, 13), slice(24, 27), slice(27, 30), 30
_HEAD = np.dtype(f"S{4 * _WORDS}")
_KINDS = {
    "dynamic": rp.RigidBodyType.DYNAMIC,
    "kinematic": rp.RigidBodyType.KINEMATIC_POSITION_BASED,
    "character": rp.RigidBodyType.KINEMATIC_VELOCITY_BASED,
}
_UNITS = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_DYNAMIC_SOLIDS = rp.QueryFilter(rp.QueryFilterFlags.ONLY_DYNAMIC | rp.QueryFilterFlags.EXCLUDE_SENSORS)
_ASTRAY = 1e-4  # metres by which a character's body may miss its place
_ONE_WAY_CONE = 0.8  # radians from a one-way part's +Y within which it stops things


class _Saved(msgspec.Struct, array_like=True):
    world: bytes = b""
    specs: list[tuple[int, BodySpec]] = []
    unweighed: list[int] = []
    forced: list[int] = []
    depths: list[tuple[int, float]] = []
    gliding: list[tuple[int, bool]] = []


class _OneWay:
    """Rapier's hook for the pairs that have a one-way part. What it decides for a pair is saved with the pair."""

    def modify_solver_contacts(self, pair: rp.ContactModificationContext) -> None:
        first, second = pair.colliders[pair.collider1], pair.colliders[pair.collider2]
        allowed = rp.Vec3(0.0, 1.0, 0.0)
        if first.active_hooks.is_empty():
            allowed = (first.rotation.inverse() * second.rotation).transform_vector(-allowed)
        pair.update_as_oneway_platform(allowed, _ONE_WAY_CONE)


@cache
def _shared_workers() -> tuple[int, int]:
    """Start Rapier's shared pool with one worker, unless it has started already. Return its size, and this process.

    The machine's cores must not reach the simulation. A world with a pool of its own hands every step to another
    thread, which can cost more than a small scene's step; with the shared pool it stays on the caller's.
    """
    before = os.environ.get(_WORKERS)
    os.environ[_WORKERS] = "1"
    try:
        return rp.PhysicsWorld().num_threads, os.getpid()
    finally:
        if before is None:
            del os.environ[_WORKERS]
        else:
            os.environ[_WORKERS] = before


def _part_of(collider: rp.Collider) -> Part:
    entity, role = divmod(collider.user_data, _ROLES)
    return Part(entity, Role(role))


class Rapier(Casts):
    """Implements `Backend`. Each body, collider and joint holds its entity, so a restored world names them."""

    name = "rapier3d"
    version = version("rapier3d")
    _spin = staticmethod(Casts._vector)
    _turns = (True, True, True)

    def __init__(self, gravity: Triple, dt: float) -> None:
        world = rp.PhysicsWorld(gravity=self._vector(gravity))
        world.integration_parameters.dt = dt
        world.integration_parameters.contact_clustering = False  # or every impulse on a mesh reads as 0
        self._dt = dt
        self._adopt(world, _Saved())

    def _adopt(self, world: rp.PhysicsWorld, saved: _Saved) -> None:
        if _shared_workers() != (1, os.getpid()):  # a forked child has the pool, but not its worker
            world.set_num_threads(1)
        world.physics_pipeline.counters.disable()
        self._events = rp.ChannelEventCollector()
        world.event_handler = self._events  # type: ignore[assignment]  # the stubs leave out their own collector
        self._world, self._queries, self._filters = world, world.query_pipeline, {}
        self._specs = dict(saved.specs)
        self._depths = dict(saved.depths)  # in 2D, the z of each body
        self._unweighed = dict.fromkeys(saved.unweighed)  # bodies whose mass or parts have changed
        self._forced = dict.fromkeys(saved.forced)  # Rapier's forces last until they are taken off
        self._gliding = dict(saved.gliding)  # characters with a velocity, and whether it is meant for the next step
        self._stale = False  # whether queries lag behind; never between ticks, so it is not saved
        self._body_handles = {body.user_data: handle for handle, body in world.rigid_bodies}
        self._ground = self._body_handles.pop(0, None)
        self._bodies = {entity: world.rigid_bodies[handle] for entity, handle in self._body_handles.items()}
        self._dynamic = {h: (e, self._bodies[e]) for e, h in self._body_handles.items() if self._bodies[e].is_dynamic}
        self._parts = {handle: _part_of(collider) for handle, collider in world.colliders}
        self._colliders = {part: handle for handle, part in self._parts.items()}
        self._one_way = {_part_of(collider) for _, collider in world.colliders if not collider.active_hooks.is_empty()}
        self._hook()
        self._joints = {entity: h for h, joint in world.impulse_joints if (entity := joint.data.user_data)}
        self._awake: list[rp.RigidBodyHandle] = world.active_bodies()
        self._stirred = self._awake
        self._reading: tuple[list[rp.RigidBody], NDArray[np.int64]] | None = None

    def _hook(self) -> None:
        world: Any = self._world  # the stubs want all three hooks, though Rapier does not
        world.physics_hooks = _OneWay() if self._one_way else None
        self._filters.clear()

    def _isometry(self, pose: Pose) -> rp.Isometry3:
        return rp.Isometry3(self._vector(pose.position), pose.rotation)

    def _anchor(self) -> rp.RigidBodyHandle:
        """Return the body that stands for the world in a joint."""
        if self._ground is None:
            self._ground = self._world.add_body(rp.RigidBody.fixed())
        return self._ground

    @guarded
    def set_body(self, entity: int, spec: BodySpec) -> None:
        kind = _KINDS[spec.kind]
        if entity not in self._bodies:
            self._body_handles[entity] = self._world.add_body(rp.RigidBody.new_body(kind).user_data(entity))
            self._bodies[entity] = self._world.rigid_bodies[self._body_handles[entity]]
        handle, body = self._body_handles[entity], self._bodies[entity]
        body.body_type, body.gravity_scale, body.ccd_enabled = kind, spec.gravity_scale, spec.ccd
        body.linear_damping, body.angular_damping = spec.linear_damping, spec.angular_damping
        body.enabled_rotations = (False, False, False) if spec.lock_rotation else self._turns
        if spec.can_sleep != (entity not in self._specs or self._specs[entity].can_sleep):
            body.activation = rp.RigidBodyActivation() if spec.can_sleep else rp.RigidBodyActivation.cannot_sleep()
        if entity in self._specs:
            self._world.wake_up(handle, True)  # Rapier's setters leave a sleeper deaf to its new settings
        self._forget(entity)
        self._specs[entity] = spec
        if spec.kind == "dynamic":
            self._dynamic[handle], self._unweighed[entity] = (entity, body), None
        elif spec.kind == "character":
            self._gliding[entity] = False

    @guarded
    def remove_body(self, entity: int) -> None:
        self._forget(entity)
        self._forced.pop(entity, None)
        self._depths.pop(entity, None)
        del self._bodies[entity]
        self._world.remove_body(self._body_handles.pop(entity))

    def _forget(self, entity: int) -> None:
        self._dynamic.pop(self._body_handles[entity], None)
        self._specs.pop(entity, None)
        self._unweighed.pop(entity, None)
        self._gliding.pop(entity, None)
        self._filters.clear()
        self._reading = None

    @guarded
    def place_body(self, entity: int, pose: Pose) -> None:
        self._bodies[entity].position, self._stale = self._isometry(pose), True
        if self._specs[entity].kind != "dynamic":
            for handle in self._bodies[entity].colliders:
                self._wake_around(handle)

    def _wake_around(self, handle: rp.ColliderHandle) -> None:
        """Wake what a solid has been put into, unless it is on a dynamic body, which does that itself.

        Rapier never solves a contact that began while neither side was awake, so the solid would be a ghost.
        """
        colliders = self._world.colliders
        collider = colliders[handle]
        if not self._dynamic or collider.is_sensor or collider.parent in self._dynamic:
            return
        pose = collider.position  # which, on a body, follows only at the next step
        if collider.parent is not None and (mount := collider.position_wrt_parent) is not None:
            pose = self._world.rigid_bodies[collider.parent].position * mount
        near: list[rp.ColliderHandle] = []
        self._queries.intersect_aabb_conservative(collider.shape.compute_aabb(pose), near.append, _DYNAMIC_SOLIDS)
        for other in sorted(filter(self._parts.__contains__, near), key=self._parts.__getitem__):
            if (body := colliders[other].parent) is not None:
                self._world.wake_up(body, True)

    @guarded
    def sweep_body(self, entity: int, pose: Pose) -> None:
        body = self._bodies[entity]
        if self._specs[entity].kind != "character":
            body.set_next_kinematic_position((self._vector(pose.position), pose.rotation))
            return
        target = self._isometry(pose)
        # A write to any body has Rapier visit every contact, sleeping or not, so one that is on course is left alone.
        if body.rotation.quaternion != target.rotation.quaternion:
            body.rotation = target.rotation
        travel = target.translation - body.translation.to_tuple()
        if (travel - (body.linvel * self._dt).to_tuple()).norm() > _ASTRAY:
            body.linvel = travel / self._dt
        self._gliding[entity] = True

    @guarded
    def set_velocity(self, entity: int, linear: Triple, angular: Triple) -> None:
        body: Any = self._bodies[entity]  # the stubs leave out that a setter takes a tuple
        spin = (0.0, 0.0, 0.0) if self._specs[entity].lock_rotation else self._spin(angular)
        body.linvel, body.angvel = self._vector(linear), spin

    @guarded
    def push(self, entity: int, direction: Vec3, speed: float, impulse: float) -> float:
        body, way = self._bodies[entity], self._vector(direction)
        needed = (speed - body.linvel.dot(way)) * body.mass
        if needed > 0:
            body.apply_impulse(self._vector(direction * min(needed, impulse)))
        return body.linvel.dot(way)

    @guarded
    def apply_impulse(self, entity: int, impulse: Vec3, point: Vec3 | None = None) -> None:
        self._weigh()
        if point is None:
            self._bodies[entity].apply_impulse(self._vector(impulse))
        else:
            self._bodies[entity].apply_impulse_at_point(self._vector(impulse), self._vector(point))

    @guarded
    def apply_angular_impulse(self, entity: int, impulse: Vec3) -> None:
        self._weigh()
        self._bodies[entity].apply_torque_impulse(self._spin(impulse))

    @guarded
    def apply_force(self, entity: int, force: Triple, torque: Triple) -> None:
        body, self._forced[entity] = self._bodies[entity], None
        body.add_force(self._vector(force))
        body.add_torque(self._spin(torque))

    @guarded
    def inertia(self, entity: int) -> Inertia:
        body = self._bodies[entity]
        own = body.mass_properties
        frame, turns = body.rotation * own.principal_inertia_local_frame, body.enabled_rotations
        xx = xy = xz = yy = yz = zz = 0.0
        for unit, moment in zip(_UNITS, own.principal_inertia.to_tuple(), strict=True):
            if moment:
                a, b, c = frame.transform_vector(unit).to_tuple()
                a, b, c = a * turns[0], b * turns[1], c * turns[2]
                xx, xy, xz = xx + a * a / moment, xy + a * b / moment, xz + a * c / moment
                yy, yz, zz = yy + b * b / moment, yz + b * c / moment, zz + c * c / moment
        x, y, z = Vec3(xx, xy, xz), Vec3(xy, yy, yz), Vec3(xz, yz, zz)
        centre = body.position.transform_point(own.local_com)
        return Inertia(body.mass, Vec3(centre.x, centre.y, centre.z + self._depths.get(entity, 0.0)), (x, y, z))

    @guarded
    def velocity_at(self, entity: int, point: Vec3) -> Vec3:
        return Vec3(*self._bodies[entity].velocity_at_point(self._vector(point)).to_tuple())

    def is_asleep(self, entity: int) -> bool:
        return self._bodies[entity].is_sleeping

    @guarded
    def set_joint(self, entity: int, spec: JointSpec) -> None:
        joints, joint = self._world.impulse_joints, generic(spec, entity, self.planar)
        ends = self._body_handles[spec.other] if spec.other else self._anchor(), self._body_handles[spec.body]
        held = joints.get(self._joints[entity]) if entity in self._joints else None
        if held and (held.body1, held.body2, held.data.contacts_enabled) == (*ends, spec.collide):
            held.data = joint
            for end in ends:
                self._world.wake_up(end, True)
            return
        if held:
            self.remove_joint(entity)
        self._joints[entity] = joints.insert(*ends, joint, True)

    @guarded
    def remove_joint(self, entity: int) -> None:
        self._world.impulse_joints.remove(self._joints.pop(entity), True)

    @guarded
    def carry(self, entity: int, point: Vec3) -> tuple[Vec3, Quat]:
        body = self._bodies[entity]
        now = body.position
        moving = body.is_dynamic or self._gliding.get(entity)
        then = body.predict_position_using_velocity(self._dt) if moving else body.next_position
        if then.bitwise_equal(now):
            return Vec3(0, 0, 0), Quat()
        moved = then.transform_point(now.inverse().transform_point((point.x, point.y, point.z)))
        travel = self._vector(Vec3(*moved.to_tuple()) - point)
        return Vec3(*travel), Quat(*(then.rotation * now.rotation.inverse()).quaternion)

    @guarded
    def add_part(self, part: Part, spec: PartSpec) -> None:
        solid = part.role is Role.SOLID
        builder = (
            rp.Collider.new(self._shape(spec.shape))
            .position(self._isometry(spec.pose))
            .sensor(not solid)
            .density(0.0)
            .friction(spec.friction)
            .restitution(spec.restitution)
            .collision_groups(groups(spec.layer, spec.mask))
            .user_data(part.entity * _ROLES + part.role)
            .active_events(rp.ActiveEvents.COLLISION_EVENTS)
        )
        if not solid or (spec.body and self._specs[spec.body].kind == "character"):
            builder = builder.active_collision_types(_ANY_MOVING_PAIR)
            builder = builder.friction_combine_rule(rp.CoefficientCombineRule.MIN)
        if spec.one_way:
            builder = builder.active_hooks(rp.ActiveHooks.MODIFY_SOLVER_CONTACTS)
            self._one_way.add(part)
            self._hook()
        handle = self._world.add_collider(builder, self._body_handles[spec.body] if spec.body else None)
        self._parts[handle], self._colliders[part], self._stale = part, handle, True
        self._reweigh(spec.body)
        self._wake_around(handle)

    @guarded
    def move_part(self, part: Part, pose: Pose) -> None:
        collider, self._stale = self._world.colliders[self._colliders[part]], True
        if collider.parent is None:
            collider.position = self._isometry(pose)
        else:
            collider.position_wrt_parent = self._isometry(pose)
            self._reweigh(self._world.rigid_bodies[collider.parent].user_data)
        self._wake_around(self._colliders[part])

    @guarded
    def remove_part(self, part: Part) -> None:
        handle = self._colliders.pop(part)
        del self._parts[handle]
        if part in self._one_way:
            self._one_way.remove(part)
            self._hook()
        if (parent := self._world.colliders[handle].parent) is not None:
            self._reweigh(self._world.rigid_bodies[parent].user_data)
        self._world.remove_collider(handle)

    def _reweigh(self, body: int) -> None:
        if body and self._specs[body].kind == "dynamic":
            self._unweighed[body] = None

    def _weigh(self) -> None:
        """Spread each changed body's mass evenly through its solid parts."""
        for entity in self._unweighed:
            body, mass, colliders = self._bodies[entity], self._specs[entity].mass, self._world.colliders
            if solids := [collider for handle in body.colliders if not (collider := colliders[handle]).is_sensor]:
                self._spread(mass, solids)
            body.set_additional_mass(0.0 if solids else mass)
            body.recompute_mass_properties_from_colliders(colliders)
        self._unweighed.clear()

    def _spread(self, mass: float, solids: list[rp.Collider]) -> None:
        density = mass / sum(collider.volume for collider in solids)
        for collider in solids:
            collider.density = density

    @guarded
    def step(self) -> list[Contact]:
        self._weigh()
        for entity, meant in self._gliding.items():
            if not meant:
                self._bodies[entity].linvel = self._bodies[entity].angvel = rp.Vec3(0.0, 0.0, 0.0)
        self._gliding = {entity: False for entity, meant in self._gliding.items() if meant}
        self._world.step()
        self._stale = False
        for entity in self._forced:
            self._bodies[entity].reset_forces(False)
            self._bodies[entity].reset_torques(False)
        self._forced.clear()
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
        a, b, normal = self._parts[pair.collider1], self._parts[pair.collider2], manifold.data.normal.to_tuple()
        return Contact(a, b, True, self._placer(pair)(deepest), self._vector(normal), pair.total_impulse_magnitude())

    @guarded
    def motion(self) -> Motion:
        if self._reading is None:
            found = list(filter(None, map(self._dynamic.get, self._stirred)))
            self._reading = [body for _, body in found], np.array([entity for entity, _ in found], np.int64)
        bodies, entities = self._reading
        rows = np.fromiter(map(rp.RigidBody.to_bytes, bodies), _HEAD, len(bodies)).view(np.float32).reshape(-1, _WORDS)
        return Motion(entities, rows[:, _POSITION], rows[:, _ROTATION], rows[:, _LINEAR], rows[:, _ANGULAR])

    @guarded
    def refresh(self) -> None:
        self._weigh()
        if self._stale:  # it visits every collider
            self._world.update_query_pipeline()
            self._stale = False

    @guarded
    def save(self) -> bytes:
        specs, depths, gliding = sorted(self._specs.items()), sorted(self._depths.items()), list(self._gliding.items())
        saved = _Saved(self._world.snapshot(), specs, list(self._unweighed), list(self._forced), depths, gliding)
        return msgspec.msgpack.encode(saved)

    @guarded
    def load(self, data: bytes) -> None:
        saved = msgspec.msgpack.decode(data, type=_Saved)
        self._adopt(rp.PhysicsWorld.restore(saved.world), saved)

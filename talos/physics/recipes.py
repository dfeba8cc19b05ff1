"""Reads an entity's components into the specs that a solver takes. All that reaches one is checked here."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from talos.assets.store import Assets
from talos.core.hierarchy import Parent, ancestors, generations, parent_of, world_pose
from talos.core.transform import Transform, Velocity
from talos.ecs import Schema, World, schema_of
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import CAPABILITIES, BodySpec, Capsule, Heightfield, PartSpec, Pose, Role, Trimesh, Triple
from talos.physics.components import LARGEST, SMALLEST, Collider, Controller, Goal, RigidBody, Trigger
from talos.physics.shaping import Volume, shape_of

PHYSICAL: tuple[type, ...] = (Collider, Trigger, Goal, RigidBody, Controller)
_STILL = (0.0, 0.0, 0.0)


class Recipe(Struct, frozen=True):
    """All that the solver should hold for one entity. The default holds nothing."""

    pose: Pose = Pose()
    body: BodySpec | None = None
    parts: tuple[tuple[Role, PartSpec], ...] = ()
    linear: Triple = _STILL
    angular: Triple = _STILL


def checked_vector(name: str, vector: Sequence[float]) -> Triple:
    """Return three numbers that a solver can work with, or raise `TalosError`."""
    x, y, z = vector
    if not (abs(x) <= LARGEST and abs(y) <= LARGEST and abs(z) <= LARGEST):
        raise TalosError(f"{name} is [{x:g}, {y:g}, {z:g}]; physics needs finite numbers, none beyond {LARGEST:g}")
    return x, y, z


def vector_argument(name: str, value: Sequence[float]) -> Vec3:
    """Return what a caller gave as a vector, or raise `TalosError`."""
    try:
        vector = Vec3.of(value)
    except (TypeError, ValueError):
        raise TalosError(f"{name} is three numbers, such as (0, 1, 0), not {value!r}") from None
    checked_vector(name, vector)
    return vector


def checked_velocity(linear: Sequence[float], angular: Sequence[float]) -> tuple[Triple, Triple]:
    """Return a linear and an angular velocity, or raise `TalosError`."""
    return checked_vector("velocity", linear), checked_vector("angular velocity", angular)


def checked_pose(position: Sequence[float], rotation: Sequence[float]) -> Pose:
    """Return a pose with its rotation normalised, or raise `TalosError`."""
    x, y, z, w = rotation
    size = math.hypot(x, y, z, w)
    if not SMALLEST < size < LARGEST:
        raise TalosError(f"rotation is [{x:g}, {y:g}, {z:g}, {w:g}]; it must be a quaternion, such as [0, 0, 0, 1]")
    return Pose(checked_vector("position", position), (x / size, y / size, z / size, w / size))


def flattened(pose: Pose) -> Pose:
    """Return a pose with only its turn about Z."""
    x, y, z, w = pose.rotation
    if not (x or y):
        return pose
    if math.hypot(z, w) < 1e-3:  # seen from behind, which counts as a half turn about its own Y
        z, w = -x, y
    size = math.hypot(z, w)
    return Pose(pose.position, (0.0, 0.0, z / size, w / size))


class Reader:
    """Reads a world for one value of `meta.physics`, and refuses by name what that cannot do."""

    def __init__(self, world: World, physics: str, assets: Assets) -> None:
        self.world, self.physics, self._assets = world, physics, assets
        self.planar, self._lacks = CAPABILITIES[physics].planar, CAPABILITIES[physics].lacks

    def require(self, feature: str, words: str = "") -> None:
        """Raise `TalosError` if the backend lacks a feature, which the message calls `words`."""
        if feature in self._lacks:
            able = " or ".join(f'"{name}"' for name, other in CAPABILITIES.items() if feature not in other.lacks)
            what = words or f'"{feature}"'
            raise TalosError(f'physics "{self.physics}" cannot do {what}; remove it, or set meta.physics to {able}')

    def pose(self, position: Sequence[float], rotation: Sequence[float]) -> Pose:
        """Return a pose that the solver can take, or raise `TalosError`."""
        pose = checked_pose(position, rotation)
        return flattened(pose) if self.planar else pose

    def body_above(self, entity: int) -> int:
        """Return the nearest body among an entity, which may be dead, and its ancestors; or 0."""
        world = self.world
        for handle in [entity, *ancestors(world, entity)] if entity in world else ():
            if not world.has(handle, Transform):
                break
            if world.has(handle, RigidBody) or world.has(handle, Controller):
                return handle
        return 0

    def check_vehicle(self, entity: int) -> None:
        """Raise `TalosError` if a vehicle on this entity, which is a body or a character, could not be driven."""
        world = self.world
        if world.has(entity, Controller):
            raise TalosError("a vehicle cannot be a character too; remove the entity's controller")
        family = (each for level in generations(world, entity) for each in level)
        if not any(world.has(each, Collider) and self.body_above(each) == entity for each in family):
            raise TalosError("a vehicle is fitted to its collider; give it one, such as a box of size [1.8, 0.6, 4]")

    def recipe(self, entity: int) -> Recipe:
        """Return what an entity's components ask for now; it may be dead. Raises `TalosError` if that cannot be."""
        world = self.world
        has = world.components(entity) if entity in world else ()
        found: dict[type, Any] = {cls: checked_value(world, entity, cls) for cls in PHYSICAL if cls in has}
        orphan = Parent in has and not parent_of(world, entity)  # it goes with its parent, before any step
        if not found or orphan or Transform not in has:
            return Recipe()
        position, rotation, scale = world_pose(world, entity)
        pose = self.pose(position, rotation)
        body, parts = None, []
        if controller := found.get(Controller):
            if RigidBody in found or Collider in found:
                raise TalosError("a controller is its own body and capsule; remove the entity's rigidbody and collider")
            pose, body = upright(position, Quat(*pose.rotation)), BodySpec("character")
            pose = flattened(pose) if self.planar else pose
            parts.append((Role.SOLID, _capsule_of(controller, entity)))
        elif rigid := found.get(RigidBody):
            body = self._body(rigid)
        owner = entity if body else self.body_above(entity) if Parent in has else 0
        offset = Pose() if body else self._mount(entity, owner) if owner else pose
        for cls, role in ((Collider, Role.SOLID), (Trigger, Role.TRIGGER), (Goal, Role.GOAL)):
            if volume := found.get(cls):
                parts.append((role, self._part(volume, scale, offset, owner)))
        return Recipe(pose, body, tuple(parts), *(_velocity_of(world, entity) if body else ()))

    def _body(self, rigid: RigidBody) -> BodySpec:
        if rigid.ccd:
            self.require("ccd")
        checked_vector("velocity", rigid.velocity)
        damping = rigid.linear_damping, rigid.angular_damping
        return BodySpec(
            rigid.kind, rigid.mass, rigid.gravity_scale, rigid.ccd, *damping, rigid.can_sleep, rigid.lock_rotation
        )

    def _part(self, volume: Volume, scale: Vec3, pose: Pose, body: int) -> PartSpec:
        self.require(volume.shape)
        checked_vector("scale", scale)
        shape, world = shape_of(volume, scale, self._assets, self.planar), self.world
        if not isinstance(volume, Collider):
            return PartSpec(shape, pose, body, layer=volume.layer, mask=volume.mask)
        if volume.one_way:
            self.require("one_way", '"oneWay"')
        hollow = isinstance(shape, Trimesh | Heightfield)
        if hollow and body and world.has(body, RigidBody) and world.get(body, RigidBody).kind == "dynamic":
            raise TalosError(
                f"a {volume.shape} has no inside, so it cannot be on a dynamic body; "
                'use "convex" (several, on children, for a hollow shape), or make the body kinematic'
            )
        surface = volume.friction, volume.restitution
        return PartSpec(shape, pose, body, *surface, volume.layer, volume.mask, volume.one_way)

    def _mount(self, entity: int, body: int) -> Pose:
        """Return an entity's pose on an ancestor, from local transforms alone, so that it holds as that moves."""
        world, chain = self.world, [entity, *ancestors(self.world, entity)]
        position, rotation, scale = Vec3(0, 0, 0), Quat(), world_pose(world, body)[2]
        for link in (world.get(handle, Transform) for handle in reversed(chain[: chain.index(body)])):
            position += rotation.rotate(scale * link.position)
            rotation, scale = rotation * link.rotation, scale * link.scale
        return self.pose(position, rotation)


def upright(feet: Vec3, rotation: Quat) -> Pose:
    """Return a character's pose in the solver, which never leans, however its entity does."""
    half = rotation.yaw() / 2
    return Pose((feet.x, feet.y, feet.z), (0.0, math.sin(half), 0.0, math.cos(half)))


def checked_value(world: World, entity: int, cls: type[Any]) -> Any:
    """Return a component's value, which is shared and not to be changed, or raise `TalosError`."""
    # Kernels and numpy views write columns unchecked; building the value again runs its declaration's checks.
    try:
        view = world.get(entity, cls)
        schema = schema_of(cls)
        return _built(schema, *[getattr(view, field.name) for field in schema.fields])
    except TalosError as error:
        raise TalosError(f"{schema_of(cls).name}: {error}") from None


@lru_cache(maxsize=256)  # a level repeats a few values many times over
def _built(schema: Schema, *fields: object) -> Any:
    return schema.cls(*fields)


def _velocity_of(world: World, entity: int) -> tuple[Triple, Triple]:
    if not world.has(entity, Velocity):
        return _STILL, _STILL
    velocity = world.get(entity, Velocity)
    return checked_velocity(velocity.linear, velocity.angular)


def _capsule_of(controller: Controller, entity: int) -> PartSpec:
    half = controller.height / 2
    capsule = Capsule(controller.radius, max(half - controller.radius, 0.0))
    return PartSpec(capsule, Pose((0.0, half, 0.0)), entity, layer=controller.layer, mask=controller.mask)

"""Reads an entity's components into the specs that a solver takes. All that reaches one is checked here."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from talos.core.hierarchy import Parent, ancestors, parent_of, world_pose
from talos.core.transform import Transform, Velocity
from talos.ecs import World, schema_of
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import BodySpec, Box, Capsule, PartSpec, Pose, Role, Shape, Sphere, Triple
from talos.physics.components import LARGEST, SMALLEST, Collider, Controller, Goal, RigidBody, Trigger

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


def read_recipe(world: World, entity: int) -> Recipe:
    """Return what an entity's components ask for now; it may be dead. Raises `TalosError` if that cannot be."""
    if entity not in world or not world.has(entity, Transform):
        return Recipe()
    found: dict[type, Any] = {cls: _checked(world, entity, cls) for cls in PHYSICAL if world.has(entity, cls)}
    orphan = world.has(entity, Parent) and not parent_of(world, entity)  # it goes with its parent, before any step
    if not found or orphan:
        return Recipe()
    position, rotation, scale = world_pose(world, entity)
    pose = checked_pose(position, rotation)
    body, parts = None, []
    if controller := found.get(Controller):
        _check_company(found)
        pose, body = upright(position, Quat(*pose.rotation)), BodySpec("character")
        parts.append((Role.SOLID, _capsule_of(controller, entity)))
    elif rigid := found.get(RigidBody):
        damping = rigid.linear_damping, rigid.angular_damping
        body = BodySpec(rigid.kind, rigid.mass, rigid.gravity_scale, rigid.ccd, *damping)
    owner, offset = (entity, Pose()) if body else _mount(world, entity, pose)
    for cls, role in ((Collider, Role.SOLID), (Trigger, Role.TRIGGER), (Goal, Role.GOAL)):
        if volume := found.get(cls):
            surface = (volume.friction, volume.restitution) if cls is Collider else ()
            parts.append((role, PartSpec(_scaled(volume, scale), offset, owner, *surface)))
    return Recipe(pose, body, tuple(parts), *(_velocity_of(world, entity) if body else ()))


def check_authored(components: Iterable[object], transform: Transform) -> None:
    """Raise `TalosError` for what `read_recipe` would refuse in an entity yet to be spawned, parents aside."""
    found = {type(part): part for part in components if type(part) in PHYSICAL}
    if found:
        checked_pose(transform.position, transform.rotation)
        _check_company(found)
    for part in found.values():
        if isinstance(part, Collider | Trigger | Goal):
            _scaled(part, transform.scale)
        elif isinstance(part, RigidBody):
            checked_vector("velocity", part.velocity)


def _check_company(classes: Container[type]) -> None:
    if Controller in classes and (RigidBody in classes or Collider in classes):
        raise TalosError("a controller is its own body and capsule; remove the entity's rigidbody and collider")


def upright(feet: Vec3, rotation: Quat) -> Pose:
    """Return a character's pose in the solver, which never leans, however its entity does."""
    half = rotation.yaw() / 2
    return Pose((feet.x, feet.y, feet.z), (0.0, math.sin(half), 0.0, math.cos(half)))


def _checked(world: World, entity: int, cls: type[Any]) -> Any:
    # Kernels and numpy views write columns unchecked; building the value again runs its declaration's checks.
    try:
        return replace(world.copy(entity, cls))
    except TalosError as error:
        raise TalosError(f"{schema_of(cls).name}: {error}") from None


def _velocity_of(world: World, entity: int) -> tuple[Triple, Triple]:
    if not world.has(entity, Velocity):
        return _STILL, _STILL
    velocity = world.get(entity, Velocity)
    return checked_velocity(velocity.linear, velocity.angular)


def _capsule_of(controller: Controller, entity: int) -> PartSpec:
    half = controller.height / 2
    capsule = Capsule(controller.radius, max(half - controller.radius, 0.0))
    return PartSpec(capsule, Pose((0.0, half, 0.0)), entity, layer=controller.layer, mask=controller.mask)


def _mount(world: World, entity: int, pose: Pose) -> tuple[int, Pose]:
    """Return the nearest ancestor that is a body and the entity's pose on it; or 0, and its pose in the world."""
    chain = [entity]
    for above in ancestors(world, entity):
        if not world.has(above, Transform):
            break
        if world.has(above, RigidBody) or world.has(above, Controller):
            # Built from local transforms alone, so that it stays the very same while the body moves.
            position, rotation, scale = Vec3(0, 0, 0), Quat(), world_pose(world, above)[2]
            for link in (world.get(handle, Transform) for handle in reversed(chain)):
                position += rotation.rotate(scale * link.position)
                rotation, scale = rotation * link.rotation, scale * link.scale
            return above, checked_pose(position, rotation)
        chain.append(above)
    return 0, pose


def _scaled(volume: Collider | Trigger | Goal, scale: Vec3) -> Shape:
    """Return a volume's shape at a scale. A round shape stays round, and takes the largest scale across it."""
    x, y, z = (abs(factor) for factor in checked_vector("scale", scale))
    shape: Shape
    if volume.shape == "box":
        extents = volume.size.x * x / 2, volume.size.y * y / 2, volume.size.z * z / 2
        shape, sizes = Box(extents), list(extents)
    elif volume.shape == "sphere":
        shape = Sphere(volume.radius * max(x, y, z))
        sizes = [shape.radius]
    else:
        radius, half = volume.radius * max(x, z), volume.height * y / 2
        shape, sizes = Capsule(radius, max(half - radius, 0.0)), [radius, half]
    if not all(SMALLEST / 4 <= size <= LARGEST for size in sizes):
        raise TalosError(
            f"a scale of [{scale.x:g}, {scale.y:g}, {scale.z:g}] makes its {volume.shape} too thin or too large for "
            f"physics; keep every side from {SMALLEST:g} to {LARGEST:g} metres"
        )
    return shape

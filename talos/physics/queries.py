"""Rays, sweeps and overlaps that see the world as it is now, and leave the solver as it was.

Telling the solver of a change early would alter later steps. So whatever has changed since it was last told is
hidden from the query, and looked for in a scratch solver that never steps.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct, structs

from talos.core.app import App
from talos.math import Vec3
from talos.physics.backend import (
    UNTURNED,
    Backend,
    ContactPoint,
    Part,
    PartSpec,
    Pose,
    Quad,
    RayHit,
    Shape,
    Sieve,
    Sphere,
)
from talos.physics.components import SMALLEST
from talos.physics.mirror import Mirror
from talos.physics.raylog import RayLog
from talos.physics.rays import Line
from talos.physics.recipes import Recipe


class _Pending(Struct):
    """The changes that the solver had not been told of at one moment."""

    structure: int
    mark: int
    entities: frozenset[int] = frozenset()
    bodies: dict[int, tuple[int, str]] = {}  # the body that each of them rides on, and its kind
    scratch: Backend | None = None


class Queries:
    """Casts against one mirror's solver."""

    def __init__(self, app: App, mirror: Mirror, make_backend: Callable[[], Backend]) -> None:
        self._app, self._mirror, self._make_backend = app, mirror, make_backend
        self._pending: _Pending | None = None
        self.planar, self.rays = mirror.backend.planar, RayLog()

    def forget(self) -> None:
        """Note that the solver has been told of every change."""
        self._pending = None

    def cast_rays(self, lines: Sequence[Line], sieve: Sieve) -> list[RayHit | None]:
        """Return the first hit of each ray."""
        cast = _cast_flat if self._mirror.backend.planar else _cast
        found = [[cast(solver, line, sifted) for line in lines] for solver, sifted in self._solvers(sieve)]
        hits = found[0] if len(found) == 1 else list(map(_nearest, zip(*found, strict=True)))
        self.rays.note(self._app.frame, lines, hits)
        return hits

    def sweep(
        self, shape: Shape, origin: Vec3, direction: Vec3, reach: float, sieve: Sieve, rotation: Quad = UNTURNED
    ) -> RayHit | None:
        """Return the first hit of a shape that moves along a unit direction."""
        turn, solvers = self._in_plane(rotation), self._solvers(sieve)
        if self._mirror.backend.planar:
            if (way := _flattened(direction)) is None:
                return _nearest(_at_once(solver.overlap(shape, origin, sifted, turn)) for solver, sifted in solvers)
            direction = way
        if len(solvers) == 1:
            return solvers[0][0].sweep(shape, origin, direction, reach, solvers[0][1], 0.0, turn)
        return _nearest(solver.sweep(shape, origin, direction, reach, sifted, 0.0, turn) for solver, sifted in solvers)

    def overlaps(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> list[RayHit]:
        """Return every part that a shape is in, with the depth as its distance, in the order of handles and roles."""
        turn, solvers = self._in_plane(rotation), self._solvers(sieve)
        hits = [hit for solver, sifted in solvers for hit in solver.overlaps(shape, centre, sifted, turn)]
        return sorted(hits, key=lambda hit: (hit.handle, hit.role)) if hits else hits

    def is_clear(self, shape: Shape, centre: Vec3, sieve: Sieve) -> bool:
        """Return whether an unturned shape is in nothing, which is quicker to tell than what it is in."""
        for solver, sifted in self._solvers(sieve):  # noqa: SIM110 - a generator is slower
            if solver.overlap(shape, centre, sifted):
                return False
        return True

    def contacts(self, entity: int = 0) -> list[ContactPoint]:
        """Return the latest step's contact points, but for those of entities that have gone since.

        Given an entity, return only those of its collider and of the colliders on its body, each with its side as `a`.
        """
        world, parts = self._app.world, self._mirror.parts
        points = [each for each in self._mirror.backend.contact_points() if each.a in parts and each.b in parts]
        if entity:
            own = {part for part, spec in parts.items() if entity in (part.entity, spec.body)}
            points = [each if each.a in own else _flipped(each) for each in points if each.a in own or each.b in own]
        touching = {each.a.entity for each in points} | {each.b.entity for each in points}
        gone = {handle for handle in touching if handle not in world}
        return [each for each in points if each.a.entity not in gone and each.b.entity not in gone]

    def placed(self) -> Iterator[tuple[Part, Shape, Pose, str]]:
        """Yield every part with its shape, its pose in the world, and the kind of body that it rides on or ""."""
        pending, mirror = self._catch_up(), self._mirror
        moving = {part.entity for part, spec in mirror.parts.items() if spec.body} | pending.entities
        yield from (
            (part, spec.shape, spec.pose, "") for part, spec in mirror.parts.items() if part.entity not in moving
        )
        for entity in sorted(moving):
            recipe = mirror.survey.reader.recipe(entity)
            for role, spec in recipe.parts:
                kind = pending.bodies[entity][1] if entity in pending.entities else mirror.bodies[spec.body].kind
                yield Part(entity, role), spec.shape, _in_world(entity, recipe, spec), kind

    def _in_plane(self, rotation: Quad) -> Quad:
        """Return as much of a rotation as the solver takes: in 2D, its turn about Z."""
        if not self._mirror.backend.planar:
            return rotation
        size = math.hypot(rotation[2], rotation[3])
        return (0.0, 0.0, rotation[2] / size, rotation[3] / size) if size > SMALLEST else UNTURNED

    def _solvers(self, sieve: Sieve) -> list[tuple[Backend, Sieve]]:
        """Return the solvers that between them hold the world as it is now, and the sieve for each."""
        pending, solver = self._catch_up(), self._mirror.backend
        if not pending.entities:
            return [(solver, sieve)]
        solvers = [(solver, structs.replace(sieve, hidden=sieve.hidden | pending.entities))]
        if pending.scratch is not None:
            # In the scratch solver every part is fixed, so those that ride on a body are sieved here.
            passes = {"": True, "dynamic": sieve.dynamic, "kinematic": sieve.kinematic, "character": sieve.kinematic}
            riders = {e for e, (body, kind) in pending.bodies.items() if body in sieve.exclude or not passes[kind]}
            solvers.append((pending.scratch, structs.replace(sieve, hidden=sieve.hidden | riders)))
        return solvers

    def _catch_up(self) -> _Pending:
        world, survey, pending = self._app.world, self._mirror.survey, self._pending
        self._app._hierarchy.propagate()
        if pending and pending.structure == world._structure and not survey.written_since(pending.mark):
            return pending
        plan = survey.plan()
        pending = _Pending(world._structure, world._mark())
        if plan:
            recipes = {**plan.rebuilt, **{entity: survey.reader.recipe(entity) for entity in plan.moved}}
            pending.entities = frozenset(recipes)
            for entity, recipe in recipes.items():
                for role, spec in recipe.parts:
                    pending.scratch = pending.scratch or self._make_backend()
                    pose = _in_world(entity, recipe, spec)
                    pending.scratch.add_part(Part(entity, role), structs.replace(spec, pose=pose, body=0))
                    body = recipes[spec.body].body if spec.body in recipes else self._mirror.bodies.get(spec.body)
                    pending.bodies[entity] = spec.body, body.kind if body else ""
            if pending.scratch:
                pending.scratch.refresh()
        self._pending = pending
        return pending


def _in_world(entity: int, recipe: Recipe, spec: PartSpec) -> Pose:
    """A part is where its entity is, but for a character's capsule, which is straight above."""
    lift = spec.pose.position[1] if spec.body == entity else 0.0
    x, y, z = recipe.pose.position
    return Pose((x, y + lift, z), recipe.pose.rotation)


def _cast(solver: Backend, line: Line, sieve: Sieve) -> RayHit | None:
    return solver.raycast(*line, sieve)


def _cast_flat(solver: Backend, line: Line, sieve: Sieve) -> RayHit | None:
    """Cast a ray's shadow on the plane. One straight along Z, as a 2D camera's is, picks what is at its origin."""
    origin, direction, reach = line
    if (way := _flattened(direction)) is not None:
        return solver.raycast(origin, way, reach, sieve)
    hit = solver.overlap(Sphere(SMALLEST), origin, sieve)
    return hit and structs.replace(hit, point=origin, normal=-direction, distance=0.0)


def _flattened(direction: Vec3) -> Vec3 | None:
    length = math.hypot(direction.x, direction.y)
    return Vec3(direction.x / length, direction.y / length, 0) if length > SMALLEST else None


def _at_once(hit: RayHit | None) -> RayHit | None:
    return hit and structs.replace(hit, distance=0.0)


def _nearest(hits: Iterable[RayHit | None]) -> RayHit | None:
    return min(filter(None, hits), key=lambda hit: hit.distance, default=None)


def _flipped(contact: ContactPoint) -> ContactPoint:
    x, y, z = contact.normal
    return structs.replace(contact, a=contact.b, b=contact.a, normal=(0.0 - x, 0.0 - y, 0.0 - z))

"""The half of the Rapier backend that only looks: rays, sweeps, overlaps and contact points."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import ParamSpec, TypeVar, cast

import rapier3d as rp

from talos.math import Vec3
from talos.physics.backend import (
    EVERY_LAYER,
    UNTURNED,
    ContactPoint,
    Part,
    Quad,
    RayHit,
    Shape,
    Sieve,
    SolverError,
    Triple,
)
from talos.physics.rapier_shapes import solid

P = ParamSpec("P")
R = TypeVar("R")
Placing = tuple[Triple, Quad]  # Rapier takes plain tuples several times faster than its own `Isometry3`

_NO_FLAGS = rp.QueryFilterFlags.empty()
_ALREADY_TOUCHING = rp.ShapeCastOptions(1e-4, 0.0, True, True)  # with a reach of 0 Rapier looks at nothing
_vec3 = cast("Callable[[Triple], Vec3]", partial(tuple.__new__, Vec3))  # for numbers that are float32 already
_TOUCHING = 1e-3  # a manifold also holds points that are only near
_UNROLLED = 0.995  # the cosine of a tenth of a radian


def guarded(method: Callable[P, R]) -> Callable[P, R]:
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


@lru_cache(maxsize=256)
def groups(layer: int, mask: int) -> rp.InteractionGroups:
    """Return a layer and a mask as Rapier takes them."""
    return rp.InteractionGroups(rp.Group(layer), rp.Group(mask))


class Casts:
    """Answers the protocol's queries from the state that `Rapier` keeps."""

    planar = False
    _shape = staticmethod(solid)
    _vector = staticmethod(cast("Callable[[Vec3 | Triple], Triple]", tuple))  # to mypy a Vec3 may have any length

    _world: rp.PhysicsWorld
    _queries: rp.QueryPipeline
    _filters: dict[Sieve, rp.QueryFilter]
    _body_handles: dict[int, rp.RigidBodyHandle]
    _parts: dict[rp.ColliderHandle, Part]
    _one_way: set[Part]

    @guarded
    def raycast(self, origin: Vec3, direction: Vec3, reach: float, sieve: Sieve) -> RayHit | None:
        ray = rp.Ray(self._vector(origin), self._vector(direction))
        found = self._queries.cast_ray_and_get_normal(ray, reach, True, self._filter(sieve))
        if found is None:
            return None
        handle, hit = found
        normal = hit.normal.to_tuple() if hit.toi else self._vector(-direction)
        return self._hit(handle, ray.point_at(hit.toi).to_tuple(), normal, hit.toi, origin)

    @guarded
    def sweep(
        self,
        shape: Shape,
        centre: Vec3,
        direction: Vec3,
        reach: float,
        sieve: Sieve,
        gap: float = 0.0,
        rotation: Quad = UNTURNED,
    ) -> RayHit | None:
        pose, options = (self._vector(centre), rotation), rp.ShapeCastOptions(reach, gap, False, True)
        way = self._vector(direction)
        found = self._queries.cast_shape(pose, way, self._shape(shape), options, self._filter(sieve))
        if found is None:
            return None
        handle, hit = found
        return self._hit(handle, hit.witness1.to_tuple(), hit.normal1.to_tuple(), hit.time_of_impact, centre)

    @guarded
    def overlap(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> RayHit | None:
        return self._way_out(self._shape(shape), (self._vector(centre), rotation), self._filter(sieve), centre)

    @guarded
    def overlaps(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> list[RayHit]:
        pose, probe = (self._vector(centre), rotation), self._shape(shape)
        handles: list[rp.ColliderHandle] = []

        def note(handle: rp.ColliderHandle) -> bool:
            handles.append(handle)
            return True

        def way_out(handle: rp.ColliderHandle) -> RayHit:
            hit = self._way_out(probe, pose, rp.QueryFilter(predicate=lambda other, _: other == handle), centre)
            return hit or self._hit(handle, self._vector(centre), (0.0, 1.0, 0.0), 0.0, centre)

        self._queries.intersect_shape(pose, probe, note, self._filter(sieve))
        return [way_out(handle) for handle in sorted(set(handles), key=self._parts.__getitem__)]

    def _way_out(self, shape: rp.SharedShape, pose: Placing, among: rp.QueryFilter, centre: Vec3) -> RayHit | None:
        found = self._queries.cast_shape(pose, (0.0, -1.0, 0.0), shape, _ALREADY_TOUCHING, among)
        if found is None:
            return None
        handle, hit = found
        point, normal = hit.witness1.to_tuple(), hit.normal1.to_tuple()
        deepest = rp.Isometry3(*pose).transform_point(hit.witness2.to_tuple()).to_tuple()
        depth = (_vec3(point) - _vec3(deepest)).dot(normal)
        return self._hit(handle, point, normal, max(depth, 0.0), centre)

    def _hit(self, handle: rp.ColliderHandle, point: Triple, normal: Triple, distance: float, origin: Vec3) -> RayHit:
        entity, role = self._parts[handle]
        if self.planar:
            point, normal = (point[0], point[1], origin.z), self._vector(normal)
        return RayHit(entity, _vec3(point), _vec3(normal), distance, role)

    def _filter(self, sieve: Sieve) -> rp.QueryFilter:
        if (known := self._filters.get(sieve)) is not None:
            return known
        flags = _NO_FLAGS if sieve.triggers else rp.QueryFilterFlags.EXCLUDE_SENSORS
        if not sieve.dynamic:
            flags |= rp.QueryFilterFlags.EXCLUDE_DYNAMIC
        if not sieve.kinematic:
            flags |= rp.QueryFilterFlags.EXCLUDE_KINEMATIC
        layers = None if sieve.layer is None else groups(sieve.layer, sieve.mask)
        masked = layers is None and sieve.mask != EVERY_LAYER  # Rapier's own test would also ask the part's mask
        skipped = set() if sieve.one_way else self._one_way
        bodies = [self._body_handles[entity] for entity in sieve.exclude if entity in self._body_handles]
        if not (sieve.hidden or masked or skipped) and len(bodies) == len(sieve.exclude) <= 1:
            # The usual case, a character that looks past itself, needs no call back into Python.
            self._filters[sieve] = rp.QueryFilter(flags, layers, exclude_rigid_body=bodies[0] if bodies else None)
            return self._filters[sieve]
        excluded = set(bodies)

        def passes(handle: rp.ColliderHandle, collider: rp.Collider) -> bool:
            part = self._parts[handle]
            if part.entity in sieve.exclude or part.entity in sieve.hidden or part in skipped:
                return False
            if masked and not collider.collision_groups.memberships.bits & sieve.mask:
                return False
            return collider.parent not in excluded

        return rp.QueryFilter(flags, layers, predicate=passes)

    @guarded
    def contact_points(self) -> list[ContactPoint]:
        found = []
        for pair in self._world.narrow_phase.contact_pairs():
            if pair.has_any_active_contact:
                a, b = self._parts.get(pair.collider1), self._parts.get(pair.collider2)
                if a and b:
                    found.append(self._points_of(pair, a, b))
        found = sorted(filter(None, found), key=lambda points: sorted((points[0].a, points[0].b)))
        return [point for points in found for point in points]

    def _points_of(self, pair: rp.ContactPair, a: Part, b: Part) -> list[ContactPoint]:
        place_of = self._placer(pair)
        one, two = self._world.colliders[pair.collider1].position, self._world.colliders[pair.collider2].position
        found: dict[Triple, ContactPoint] = {}
        for manifold in pair.manifolds:
            normal = self._vector(manifold.data.normal.to_tuple())
            depth_of = _gauge(manifold, one, two)
            for point in manifold.points if manifold.data.num_active_contacts else ():
                if point.impulse > 0 or point.dist < _TOUCHING:
                    # Points coincide on a mesh's seams, and in 2D at the front and the back of a prism.
                    x, y, z = at = place_of(point)
                    key = (x + 0.0005) // 0.001, (y + 0.0005) // 0.001, (z + 0.0005) // 0.001
                    impulse = point.impulse + (found[key].impulse if key in found else 0.0)
                    found[key] = ContactPoint(a, b, at, normal, depth_of(point), impulse)
        return list(found.values())

    def _placer(self, pair: rp.ContactPair) -> Callable[[rp.ContactData], Triple]:
        """Return a function that gives each of a pair's points in the world."""
        # A manifold's points are from before the step, so only on a collider that stood still are they where they were.
        two = self._world.colliders[pair.collider2]
        still = two.parent is None
        place = (two if still else self._world.colliders[pair.collider1]).position.transform_point
        return lambda point: self._vector(place(point.local_p2 if still else point.local_p1).to_tuple())


def _gauge(manifold: rp.ContactManifold, one: rp.Isometry3, two: rp.Isometry3) -> Callable[[rp.ContactData], float]:
    """Return a function that gives the depth of each of a manifold's points, for colliders at these poses."""
    # Rapier keeps a manifold while its pair hardly moves, so a resting body's `dist` is still that of its landing.
    normal = manifold.data.normal
    if -one.transform_vector(manifold.local_n1).dot(two.transform_vector(manifold.local_n2)) < _UNROLLED:
        return lambda point: -point.dist  # a roll has carried the points away, and gets a new manifold for that reason
    return lambda point: normal.dot(
        cast("rp.Vec3", one.transform_point(point.local_p1) - two.transform_point(point.local_p2))
    )

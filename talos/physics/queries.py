"""Rays and sweeps that see the world as it is now, and leave the solver as it was.

Telling the solver of a change early would alter later steps. So whatever has changed since it was last told is
hidden from the query, and looked for in a scratch solver that never steps.
"""

import math
from collections.abc import Callable, Sequence

from msgspec import Struct, structs

from talos.core.app import App
from talos.errors import TalosError
from talos.math import Vec3
from talos.physics.backend import Backend, Part, PartSpec, Pose, RayHit, Sieve, Sphere
from talos.physics.components import LARGEST, SMALLEST
from talos.physics.mirror import Mirror
from talos.physics.recipes import checked_vector, read_recipe

Cast = Callable[[Backend, Sieve], RayHit | None]


class _Pending(Struct):
    """The changes that the solver had not been told of at one moment."""

    structure: int
    mark: int
    entities: frozenset[int] = frozenset()
    bodies: dict[int, int] = {}  # what each of them rides on
    scratch: Backend | None = None


class Queries:
    """Casts against one mirror's solver."""

    def __init__(self, app: App, mirror: Mirror, make_backend: Callable[[], Backend]) -> None:
        self._app, self._mirror, self._make_backend = app, mirror, make_backend
        self._pending: _Pending | None = None

    def forget(self) -> None:
        """Note that the solver has been told of every change."""
        self._pending = None

    def raycast(self, origin: Sequence[float], direction: Sequence[float], reach: float, sieve: Sieve) -> RayHit | None:
        """Return the first hit of a ray."""
        start, way, reach = _checked_line(origin, direction, reach)
        return self._nearest(lambda backend, sieve: backend.raycast(start, way, reach, sieve), sieve)

    def sweep_sphere(
        self, origin: Sequence[float], direction: Sequence[float], radius: float, reach: float, sieve: Sieve
    ) -> RayHit | None:
        """Return the first hit of a moving sphere."""
        start, way, reach = _checked_line(origin, direction, reach)
        if not SMALLEST <= radius <= LARGEST:
            raise TalosError(f"a sweep's radius must be from {SMALLEST:g} to {LARGEST:g} metres, not {radius!r}")
        ball = Sphere(float(radius))
        return self._nearest(lambda backend, sieve: backend.sweep(ball, start, way, reach, sieve), sieve)

    def _nearest(self, cast: Cast, sieve: Sieve) -> RayHit | None:
        pending = self._catch_up()
        hit = cast(self._mirror.backend, structs.replace(sieve, hidden=pending.entities))
        if pending.scratch is None:
            return hit
        # In the scratch solver every part is fixed, so those that ride on a body are sieved here.
        riders = (e for e, body in pending.bodies.items() if body in sieve.exclude or (body and not sieve.dynamic))
        fresh = cast(pending.scratch, structs.replace(sieve, hidden=frozenset(riders)))
        return fresh if fresh and (hit is None or fresh.distance < hit.distance) else hit

    def _catch_up(self) -> _Pending:
        world, survey, pending = self._app.world, self._mirror.survey, self._pending
        self._app.hierarchy.propagate()
        if pending and pending.structure == world.structure and not survey.written_since(pending.mark):
            return pending
        plan = survey.plan()
        pending = _Pending(world.structure, world.mark())
        if plan:
            recipes = {**plan.rebuilt, **{entity: read_recipe(world, entity) for entity in plan.moved}}
            pending.entities = frozenset(recipes)
            for entity, recipe in recipes.items():
                for role, spec in recipe.parts:
                    # A part is where its entity is, but for a character's capsule, which is straight above.
                    lift = spec.pose.position[1] if spec.body == entity else 0.0
                    x, y, z = recipe.pose.position
                    pending.scratch = pending.scratch or self._make_backend()
                    pose = Pose((x, y + lift, z), recipe.pose.rotation)
                    pending.scratch.add_part(Part(entity, role), PartSpec(spec.shape, pose))
                    pending.bodies[entity] = spec.body
            if pending.scratch:
                pending.scratch.refresh()
        self._pending = pending
        return pending


def vector_argument(name: str, value: Sequence[float]) -> Vec3:
    """Return what a caller gave as a vector, or raise `TalosError`."""
    try:
        vector = Vec3.of(value)
    except (TypeError, ValueError):
        raise TalosError(f"{name} is three numbers, such as (0, 1, 0), not {value!r}") from None
    checked_vector(name, vector)
    return vector


def _checked_line(origin: Sequence[float], direction: Sequence[float], reach: float) -> tuple[Vec3, Vec3, float]:
    way = vector_argument("a cast's direction", direction)
    length = math.hypot(*way)
    if not length:
        raise TalosError("a cast's direction has no length; (0, -1, 0) is straight down")
    if not reach >= 0:
        raise TalosError(f"a cast's distance must be 0 or more, not {reach!r}")
    # Rapier measures a ray in units of its direction.
    unit = Vec3(way.x / length, way.y / length, way.z / length)
    return vector_argument("a cast's origin", origin), unit, min(float(reach), 4 * LARGEST)

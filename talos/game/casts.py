"""What game code asks of physics: rays, sweeps, overlaps and contacts, in entities rather than handles."""

from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from talos.core.app import App
from talos.core.arguments import Numbers, as_rotation, as_vector
from talos.core.identity import Tags, make_tags
from talos.ecs import value_of
from talos.errors import TalosError
from talos.game.entity import Entity
from talos.math import Vec3
from talos.physics.backend import EVERY_LAYER, UNTURNED, Box, Capsule, Cylinder, Quad, RayHit, Shape, Sieve, Sphere
from talos.physics.components import LARGEST, SMALLEST, Collider
from talos.physics.rays import Hits, Line, checked_line, checked_lines, checked_point, gathered

if TYPE_CHECKING:
    from talos.game.game import Game
    from talos.physics.plugin import PhysicsPlugin
    from talos.physics.queries import Queries

Entities = Iterable[Entity | str | int] | Entity | str | int
Words = Iterable[str] | str


class Hit(NamedTuple):
    """What a ray or a swept shape met first, and the surface's outward normal there."""

    entity: Entity
    point: Vec3
    normal: Vec3
    distance: float


class Overlap(NamedTuple):
    """Something that a shape is in. The shape is free of it after moving `depth` along `normal`."""

    entity: Entity
    point: Vec3
    normal: Vec3
    depth: float


class Contact(NamedTuple):
    """A point at which two colliders touch. The normal is from `a` to `b`, and the impulse is in newton-seconds."""

    a: Entity
    b: Entity
    point: Vec3
    normal: Vec3
    depth: float
    impulse: float


class Casts(App):
    """The part of `Game` that asks where things are. Every answer is of the world as it is now, and changes nothing.

    A query passes over the entities in `exclude`, those with any of `exclude_tags`, the colliders that ride on either,
    and colliders whose `layer` has no bit of `mask`. It meets triggers and goals only with `triggers`.
    """

    _tagged: tuple[tuple[int, frozenset[str]], int, frozenset[int]] | None = None

    def raycast(
        self,
        origin: Numbers,
        direction: Numbers,
        max_distance: float = 1000.0,
        exclude: Entities = (),
        triggers: bool = False,
        *,
        exclude_tags: Words = (),
        mask: int = EVERY_LAYER,
    ) -> Hit | None:
        """Return the first collider along a ray, or None."""
        line, sieve = _line(origin, direction, max_distance), self._sieve(exclude, exclude_tags, mask, triggers)
        queries = self._queries
        return self._hit(queries.cast_rays([line], sieve)[0]) if queries else None

    def raycast_batch(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = 1000.0,
        exclude: Entities = (),
        triggers: bool = False,
        *,
        exclude_tags: Words = (),
        mask: int = EVERY_LAYER,
    ) -> Hits:
        """Cast a ray for each row, and return arrays. One origin, direction or distance serves for every ray."""
        lines = checked_lines(origins, directions, max_distance)
        sieve, queries = self._sieve(exclude, exclude_tags, mask, triggers), self._queries
        return gathered(queries.cast_rays(lines, sieve) if queries else [None] * len(lines))

    def sweep(
        self,
        shape: Collider | float,
        origin: Numbers,
        direction: Numbers,
        max_distance: float = 1000.0,
        exclude: Entities = (),
        triggers: bool = False,
        *,
        rotation: Numbers = UNTURNED,
        exclude_tags: Words = (),
        mask: int = EVERY_LAYER,
    ) -> Hit | None:
        """Return the first thing that a moving shape, or a ball of that radius, touches; and how far its centre got."""
        probe, line, turn = _probe(shape), _line(origin, direction, max_distance), _turn(rotation)
        sieve, queries = self._sieve(exclude, exclude_tags, mask, triggers), self._queries
        return self._hit(queries.sweep(probe, *line, sieve, turn)) if queries else None

    def overlap(
        self,
        shape: Collider | float,
        position: Numbers,
        exclude: Entities = (),
        triggers: bool = False,
        *,
        rotation: Numbers = UNTURNED,
        exclude_tags: Words = (),
        mask: int = EVERY_LAYER,
    ) -> list[Overlap]:
        """Return each entity that a shape, or a ball of that radius, is in, once and in entity order."""
        probe, centre = _probe(shape), checked_point("position", as_vector(position, "position"))
        turn, sieve, queries = _turn(rotation), self._sieve(exclude, exclude_tags, mask, triggers), self._queries
        hits = queries.overlaps(probe, centre, sieve, turn) if queries else []
        found = {hit.handle: hit for hit in reversed(hits)}  # an entity's collider speaks for it before its trigger
        ordered = (found[handle] for handle in sorted(found, key=self.world._serial))
        return [Overlap(self._entity(hit.handle), hit.point, hit.normal, hit.distance) for hit in ordered]

    def contacts(self, entity: Entity | str | int | None = None) -> list[Contact]:
        """Return where colliders touched in the latest step. Given an entity, only its own, each with it as `a`."""
        own = 0 if entity is None else self._entity(entity).handle
        queries, named = self._queries, dict[int, Entity]()
        found = []
        for touch in queries.contacts(own) if queries else ():
            handles = touch.a.entity, touch.b.entity
            a, b = (named.get(each) or named.setdefault(each, self._entity(each)) for each in handles)
            found.append(Contact(a, b, Vec3(*touch.point), Vec3(*touch.normal), touch.depth, touch.impulse))
        return found

    @property
    def _queries(self) -> "Queries | None":
        """For the engine: the same questions in handles, or None while the game has no physics."""
        physics = cast("PhysicsPlugin | None", self._plugins.get("physics"))
        return physics.queries if physics else None

    def _entity(self, which: Entity | str | int) -> Entity:
        return cast("Game", self).entity(which)

    def _hit(self, hit: RayHit | None) -> Hit | None:
        return None if hit is None else Hit(self._entity(hit.handle), hit.point, hit.normal, hit.distance)

    def _sieve(self, exclude: Entities, tags: Words, mask: int, triggers: bool) -> Sieve:
        if not isinstance(mask, int | np.integer) or not -EVERY_LAYER - 1 <= mask <= EVERY_LAYER:
            raise TalosError(f"a mask is a set of 32 bits, such as 0b101 or ~0b10, not {mask!r}")
        named = exclude if isinstance(exclude, Iterable) and not isinstance(exclude, str) else [exclude]
        handles = frozenset(self._entity(each).handle for each in named)
        if words := [tags] if isinstance(tags, str) else make_tags(tags).names:
            handles |= self._having_any(frozenset(words))
        return Sieve(handles, triggers=bool(triggers), mask=int(mask) & EVERY_LAYER)

    def _having_any(self, tags: frozenset[str]) -> frozenset[int]:
        """Return the entities with one of these tags. The last answer is kept, since rays come in runs."""
        query, key = self.world.query(Tags), (self.world._structure, tags)
        if self._tagged is None or self._tagged[0] != key or query._was_written(self._tagged[1]):
            handles: list[int] = []
            for (rows,) in query.tables(readonly=True):
                wanted = [symbol for symbol in np.unique(rows.names).tolist() if not tags.isdisjoint(value_of(symbol))]
                handles += rows.handles[np.isin(rows.names, wanted)].tolist()
            self._tagged = key, self.world._mark(), frozenset(handles)
        return self._tagged[2]


def _line(origin: Numbers, direction: Numbers, reach: float) -> Line:
    return checked_line(as_vector(origin, "origin"), as_vector(direction, "direction"), reach)


def _turn(rotation: Numbers) -> Quad:
    x, y, z, w = as_rotation(rotation)
    return x, y, z, w


def _probe(shape: Collider | float) -> Shape:
    """Return the solver's shape for a query's."""
    if isinstance(shape, Real) and SMALLEST <= float(shape) <= LARGEST:
        return Sphere(float(shape))
    if not isinstance(shape, Collider):
        raise TalosError(
            f"a query's shape is a Collider, or a ball's radius from {SMALLEST:g} to {LARGEST:g} metres, not {shape!r}"
        )
    if shape.shape == "box":
        return Box((shape.size.x / 2, shape.size.y / 2, shape.size.z / 2))
    if shape.shape == "sphere":
        return Sphere(shape.radius)
    if shape.shape == "capsule":
        return Capsule(shape.radius, max(shape.height / 2 - shape.radius, 0.0))
    if shape.shape == "cylinder":
        return Cylinder(shape.radius, shape.height / 2)
    raise TalosError(f'a query cannot use a "{shape.shape}"; give it a box, a sphere, a capsule or a cylinder')

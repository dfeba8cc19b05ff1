"""What a character's capsule can feel: casts that pass one-way platforms, and the way out of whatever it is in."""

import math

from msgspec import structs

from talos.math import Vec3
from talos.physics.backend import Capsule, Part, RayHit, Role, Sieve
from talos.physics.components import Controller
from talos.physics.mirror import Mirror

UP, DOWN, ZERO = Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(0, 0, 0)

SKIN = 0.02  # the swept capsule is this much thinner than the character, since a cast from a touch has no normal
NUDGE = 0.001  # it rests this far outside the distance that counts as a hit, so that it can slide along
TINY = 1e-4
MOST_SLIDES = 5
GRAZING = 0.05  # a normal with less y than this is a wall's, met by rounding on the way up or down it
_HEAD_ON = 0.03  # radians
_SIDEWAYS = Vec3(1, 0, 0)
_FROM_ABOVE = 0.5  # the least y of a normal with which a one-way platform holds a character


def capsule_of(settings: Controller) -> Capsule:
    """Return the shape that is cast for a character."""
    return Capsule(settings.radius - SKIN, max(settings.height / 2 - settings.radius, 0.0))


def solids_for(entity: int, settings: Controller) -> Sieve:
    """Return a sieve for all that can stop a character."""
    return Sieve(exclude=frozenset([entity]), mask=settings.mask, layer=settings.layer)


def along(start: Vec3, direction: Vec3, distance: float) -> Vec3:
    """Return `start + direction * distance`, in a third of the time."""
    (x, y, z), (dx, dy, dz) = start, direction
    return Vec3(x + dx * distance, y + dy * distance, z + dz * distance)


def glance(move: Vec3, normal: Vec3) -> Vec3:
    """Return what is left of a move that meets a surface. Casts' normals are noisy, so nearly head on is head on."""
    left = along(move, normal, -min(move.dot(normal), 0.0))
    return left if left.dot(left) > _HEAD_ON**2 * move.dot(move) else ZERO


class Feeler:
    """One character's casts. A move begins with `forget`, or with `escape`, which finds the platforms it is passing."""

    def __init__(self, mirror: Mirror, entity: int, settings: Controller) -> None:
        self._mirror, self._backend, self._entity = mirror, mirror.backend, entity
        self._shape = capsule_of(settings)
        self.solids = self._everything = solids_for(entity, settings)
        self.two_way = structs.replace(self.solids, one_way=False)
        self._fixed = structs.replace(self.two_way, dynamic=False, kinematic=False)

    def forget(self) -> None:
        """Feel every platform again, as at the start of a tick."""
        self.solids = self._everything

    def is_clear(self, start: Vec3, end: Vec3) -> bool:
        """Return whether the capsule goes from one place to another, and arrives, touching nothing."""
        x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
        length = math.hypot(x, y, z)
        if length > self._shape.radius:  # too far to trust a cast alone
            return False
        if length and self.sweep(start, Vec3(x / length, y / length, z / length), length):
            return False
        return self._backend.overlap(self._shape, end, self.solids) is None

    def escape(self, centre: Vec3) -> Vec3:
        """Leave whatever the character was put in, or has moved into it. The solver moves dynamic bodies instead."""
        self.forget()
        if self._backend.overlap(self._shape, centre, self.solids) is None:
            return centre
        centre = self.leave_the_level(centre)
        for inside in self._backend.overlaps(self._shape, centre, self.solids):
            if self._shoves(inside):
                # What is fixed wins, so that a lift or a door never presses a character through a wall.
                way = inside.normal if inside.normal.length() > 0.5 else _SIDEWAYS  # from the very middle there is none
                centre = self.leave_the_level(self.slide(centre, way * (inside.distance + SKIN), self._fixed)[0])
        passing = [hit.handle for hit in self._backend.overlaps(self._shape, centre, self.solids)]
        self.solids = structs.replace(self.solids, hidden=frozenset(filter(self.is_one_way, passing)))
        return centre

    def leave_the_level(self, centre: Vec3) -> Vec3:
        """Get out of all that is fixed. Every move ends with this, since once in a while a cast misses."""
        for _ in range(MOST_SLIDES):
            inside = self._backend.overlap(self._shape, centre, self._fixed)
            if inside is None:
                break
            centre = along(centre, inside.normal, inside.distance + SKIN)
        return centre

    def _shoves(self, inside: RayHit) -> bool:
        part = self._mirror.parts[Part(inside.handle, Role.SOLID)]
        if part.one_way:
            # Feet that have barely gone in, or that a lift has just risen past, are on top.
            risen = self._backend.carry(part.body, inside.point)[0].y if part.body else 0.0
            return inside.normal.y > _FROM_ABOVE and inside.distance <= SKIN + max(risen, 0.0)
        kind = self._mirror.bodies[part.body].kind if part.body else None
        # Of two characters only one gives way; two in the very same place would otherwise drift off together.
        return kind == "kinematic" or (kind == "character" and part.body < self._entity)

    def is_one_way(self, entity: int) -> bool:
        """Return whether an entity is a one-way platform."""
        part = self._mirror.parts.get(Part(entity, Role.SOLID))
        return part is not None and part.one_way

    def sweep(self, centre: Vec3, direction: Vec3, reach: float, sieve: Sieve | None = None) -> RayHit | None:
        """Return the first thing that stops the capsule."""
        sieve = sieve or self.solids
        while hit := self._backend.sweep(self._shape, centre, direction, reach, sieve, SKIN - NUDGE):
            if hit.normal.y > _FROM_ABOVE or not self.is_one_way(hit.handle):
                break
            sieve = structs.replace(sieve, hidden=sieve.hidden | {hit.handle})
        return hit

    def headroom(self, centre: Vec3, most: float) -> float:
        """Return how far the capsule can rise, up to `most`. Walls that it only brushes do not count."""
        ceiling = self.sweep(centre, UP, most + NUDGE)
        return max(ceiling.distance - NUDGE, 0.0) if ceiling and ceiling.normal.y < -GRAZING else most

    def ray_down(self, origin: Vec3, reach: float) -> RayHit | None:
        """Return the first surface below a point, or None if the point is inside something."""
        hit = self._backend.raycast(origin, DOWN, reach, self.solids)
        return hit if hit and hit.distance else None

    def approach(self, centre: Vec3, move: Vec3, sieve: Sieve | None = None) -> tuple[Vec3, Vec3, RayHit | None]:
        """Move as far as the first thing in the way. Return the new centre, the rest of the move, and that thing."""
        length = move.length()
        if length < TINY / 10:
            return centre, ZERO, None
        direction = along(ZERO, move, 1 / length)
        hit = self.sweep(centre, direction, length, sieve)
        if hit is None and length > self._shape.radius / 2:
            hit = self._backstop(centre, direction, length, sieve or self.solids)
        if hit is None:
            return centre + move, ZERO, None
        stop = along(along(centre, direction, hit.distance), hit.normal, NUDGE)
        return stop, along(ZERO, direction, length - hit.distance), hit

    def _backstop(self, centre: Vec3, direction: Vec3, reach: float, sieve: Sieve) -> RayHit | None:
        """Check a long move with a ray. Rapier's cast can miss what it starts next to; a ray does not."""
        radius, half = self._shape.radius + SKIN, self._shape.half_segment
        lead = along(centre, UP, math.copysign(half, direction.y) if direction.y else 0.0)
        hit = self._backend.raycast(lead, direction, reach + radius / 2, sieve)
        if hit is None or not hit.distance or self.is_one_way(hit.handle):
            return None
        return RayHit(hit.handle, hit.point, hit.normal, max(hit.distance - radius, 0.0))

    def slide(self, centre: Vec3, rest: Vec3, sieve: Sieve | None = None) -> tuple[Vec3, list[RayHit]]:
        """Move, glancing off whatever is in the way. Return the new centre and what was met."""
        hits: list[RayHit] = []
        whole = rest
        for _ in range(MOST_SLIDES):
            centre, rest, hit = self.approach(centre, rest, sieve)
            if hit is None:
                break
            rest = glance(rest, hit.normal)
            if hits and rest.dot(hits[-1].normal) < -TINY / 10:  # between two surfaces, only their crease is free
                crease = hit.normal.cross(hits[-1].normal).normalized()
                rest = crease * rest.dot(crease)
            hits.append(hit)
            if rest.dot(whole) <= 0:  # or it would shuttle to and fro in a blunt corner
                break
        return centre, hits

"""How a character's capsule gets about: along walls, up steps and slopes, off ledges and under ceilings.

It needs only a backend's queries. Rapier's own controller stalls under gravity, sinks into large boxes and stays
inside whatever it starts in, and other solvers have none.
"""

import math

from msgspec import Struct

from talos.math import Vec3
from talos.physics.backend import Backend, Capsule, RayHit, Sieve

UP, DOWN, ZERO = Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(0, 0, 0)

_SKIN = 0.02  # the swept capsule is this much thinner than the character, since a cast from a touch has no normal
_NUDGE = 0.001  # it rests this far outside the distance that counts as a hit, so that it can slide along
_TINY = 1e-4
_GRAZING = 0.05  # a normal with less y than this is a wall's, met by rounding on the way up or down it
_MOST_SLIDES = 5
_LOOK = 0.1  # how far above an edge the ray starts that finds the surface behind it


class Stride(Struct):
    """The end of one tick's movement."""

    feet: Vec3
    velocity: Vec3
    ground: int  # the entity underfoot, or 0
    walls: list[RayHit]  # what it walked into, with level normals


class Walker:
    """One character's shape and limits, in one solver."""

    def __init__(self, backend: Backend, entity: int, radius: float, height: float, step: float, slope: float) -> None:
        self._backend, self._entity = backend, entity
        self._radius, self._step = radius, step
        self._half_segment = max(height / 2 - radius, 0.0)
        self._shape = Capsule(radius - _SKIN, self._half_segment)
        self._to_centre = Vec3(0, height / 2, 0)
        self._steepest = math.cos(math.radians(slope)) - _TINY  # the least y of a normal that can be stood on
        self._gradient = math.tan(math.radians(slope))
        self._solids = Sieve(exclude=frozenset([entity]))
        self._level = Sieve(exclude=frozenset([entity]), dynamic=False)

    def stride(self, feet: Vec3, velocity: Vec3, standing: bool, gravity: float, dt: float) -> Stride:
        """Move for one tick. The velocity that comes back has had gravity and ceilings applied, but not walls."""
        centre = start = feet + self._to_centre
        centre = self._escape(centre)
        standing = standing and velocity.y <= 0
        across = Vec3(velocity.x * dt, 0, velocity.z * dt)
        centre, walls = self._walk(centre, across) if standing else self._advance(centre, across)
        # It keeps to the ground down any step or slope that it could have come up.
        footing = self._footing(centre, max(self._step, across.length() * self._gradient) + _SKIN) if standing else None
        if footing:
            centre, rise, ground = self._settle(centre, footing), 0.0, footing.handle
        else:
            centre, rise, ground = self._fly(centre, velocity.y, gravity, dt)
        return Stride(feet + (centre - start), velocity.with_y(rise), ground, walls)

    def ride(self, feet: Vec3, offset: Vec3, platform: int) -> Vec3:
        """Return where a platform that moves by `offset` takes the character; a wall may hold it back."""
        centre = feet + self._to_centre
        return feet + (self._slide(centre, offset, Sieve(exclude=frozenset([self._entity, platform])))[0] - centre)

    def _sweep(self, centre: Vec3, direction: Vec3, reach: float, sieve: Sieve | None = None) -> RayHit | None:
        return self._backend.sweep(self._shape, centre, direction, reach, sieve or self._solids, _SKIN - _NUDGE)

    def _escape(self, centre: Vec3) -> Vec3:
        """Leave whatever the character was put in, or has moved into it. The solver moves dynamic bodies instead."""
        for _ in range(_MOST_SLIDES):
            inside = self._backend.overlap(self._shape, centre, self._level)
            if inside is None:
                break
            centre += inside.normal * (inside.distance + _SKIN)
        return centre

    def _walk(self, centre: Vec3, across: Vec3) -> tuple[Vec3, list[RayHit]]:
        """Advance on the ground; if that is blocked, try it again from a step higher."""
        reached, walls = self._advance(centre, across)
        if not walls or not self._step:
            return reached, walls
        lift = self._step + _SKIN
        if (ceiling := self._sweep(centre, UP, lift)) and ceiling.normal.y < -_GRAZING:
            lift = max(ceiling.distance - _NUDGE, 0.0)
        over, higher_walls = self._advance(centre + UP * lift, across)
        if (over - reached).dot(across.normalized()) < _TINY:
            return reached, walls
        tread, base = self._footing(over, lift + _SKIN), self._footing(centre, _SKIN)
        # Heights are those of the points of contact: a round foot on an edge hangs below the surface it is on.
        floor = base.point.y if base else centre.y - self._to_centre.y
        if tread is None or tread.point.y - floor > self._step + _NUDGE:
            return reached, walls
        return self._settle(over, tread), higher_walls

    def _advance(self, centre: Vec3, rest: Vec3) -> tuple[Vec3, list[RayHit]]:
        """Move on the level, up slopes that can be stood on, and along anything steeper as if it were upright."""
        walls: list[RayHit] = []
        for _ in range(_MOST_SLIDES):
            centre, rest, hit = self._approach(centre, rest)
            if hit is None:
                break
            normal = hit.normal
            if normal.y >= self._steepest:
                rest = rest.with_y(-(rest.x * normal.x + rest.z * normal.z) / normal.y)
                continue
            rest, normal = rest.with_y(0), normal.with_y(0)
            if normal.length() < _TINY:  # a flat ceiling, met on the way up a slope
                break
            normal = normal.normalized()
            rest -= normal * min(rest.dot(normal), 0.0)
            cornered = any(rest.dot(wall.normal) < -_TINY for wall in walls)
            walls.append(RayHit(hit.handle, hit.point, normal, hit.distance))
            if cornered:
                break
        return centre, walls

    def _slide(self, centre: Vec3, rest: Vec3, sieve: Sieve | None = None) -> tuple[Vec3, list[RayHit]]:
        """Move, glancing off whatever is in the way."""
        hits: list[RayHit] = []
        for _ in range(_MOST_SLIDES):
            centre, rest, hit = self._approach(centre, rest, sieve)
            if hit is None:
                break
            rest -= hit.normal * min(rest.dot(hit.normal), 0.0)
            if hits and rest.dot(hits[-1].normal) < 0:  # between two surfaces, only their crease is free
                crease = hit.normal.cross(hits[-1].normal).normalized()
                rest = crease * rest.dot(crease)
            hits.append(hit)
        return centre, hits

    def _approach(self, centre: Vec3, move: Vec3, sieve: Sieve | None = None) -> tuple[Vec3, Vec3, RayHit | None]:
        """Move as far as the first thing in the way. Return the new centre, the rest of the move, and that thing."""
        length = move.length()
        if length < _TINY / 10:
            return centre, ZERO, None
        direction = move / length
        hit = self._sweep(centre, direction, length, sieve)
        if hit is None:
            return centre + move, ZERO, None
        return centre + direction * hit.distance + hit.normal * _NUDGE, direction * (length - hit.distance), hit

    def _fly(self, centre: Vec3, rise: float, gravity: float, dt: float) -> tuple[Vec3, float, int]:
        """Rise or fall. Return the new centre, the new upward speed, and the entity landed on."""
        climb = (rise + gravity * dt / 2) * dt  # exact under constant gravity, so a jump is as high at any tick rate
        if climb <= 0 and (footing := self._footing(centre, _NUDGE - climb)):
            return self._settle(centre, footing), 0.0, footing.handle
        reached, hits = self._slide(centre, UP * climb)
        if climb > 0 and any(hit.normal.y < -0.5 for hit in hits):
            return reached, 0.0, 0
        if climb < 0 and len(hits) > 1 and centre.y - reached.y < -climb / 10:
            return centre, 0.0, hits[0].handle  # wedged between steep slopes: it stands, so that it can jump out
        return reached, rise + gravity * dt, 0

    def _footing(self, centre: Vec3, reach: float) -> RayHit | None:
        """Return what the character would stand on within `reach` below. Its distance is how far to drop."""
        swept = self._sweep(centre, DOWN, reach + _NUDGE)
        below = self._plane_below(centre, reach)
        if swept is None:
            return below
        drop = swept.distance - _NUDGE
        # A ray is exact. A cast is not: against a very large box, or from above a box's diagonal, it can go right in.
        if below and (
            (below.handle == swept.handle and below.normal.dot(swept.normal) > 0.999)
            or drop > below.distance + self._radius * (1 / below.normal.y - 1)
        ):
            return below
        if swept.normal.y >= self._steepest or self._is_ledge(swept):
            return RayHit(swept.handle, swept.point, swept.normal, drop)
        return below if below and below.distance < drop + _SKIN else None

    def _plane_below(self, centre: Vec3, reach: float) -> RayHit | None:
        """Return the footing on the face straight below, taking it for an endless plane."""
        longest = self._half_segment + self._radius / self._steepest + reach
        hit = self._backend.raycast(centre, DOWN, longest, self._solids)
        if hit is None or not hit.distance or hit.normal.y < self._steepest:
            return None
        drop = hit.distance - self._half_segment - self._radius / hit.normal.y
        (x, y, z), (nx, ny, nz), radius = centre, hit.normal, self._radius
        touch = Vec3(x - nx * radius, y - drop - self._half_segment - ny * radius, z - nz * radius)
        return RayHit(hit.handle, touch, hit.normal, drop) if drop <= reach else None

    def _is_ledge(self, hit: RayHit) -> bool:
        """Whether a steep contact is only the round foot on the edge of a surface that can be stood on."""
        if hit.normal.y < _GRAZING:
            return False
        origin = hit.point - hit.normal.with_y(0).normalized() * _SKIN + UP * _LOOK
        top = self._backend.raycast(origin, DOWN, 2 * _LOOK, self._solids)
        return top is not None and top.distance > 0 and top.normal.y >= self._steepest

    @staticmethod
    def _settle(centre: Vec3, footing: RayHit) -> Vec3:
        # Rounding must not make a character that stands still tremble.
        return centre + DOWN * footing.distance if abs(footing.distance) > _TINY else centre

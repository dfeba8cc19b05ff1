"""How a character's capsule gets about: along walls, up steps and slopes, off ledges and under ceilings.

It needs only a backend's queries, and is the same in two dimensions. Rapier's own controller stalls under gravity,
sinks into large boxes and stays inside whatever it starts in, and other solvers have none.
"""

import math

from msgspec import Struct, structs

from talos.math import Vec3
from talos.physics.backend import RayHit
from talos.physics.components import Controller
from talos.physics.feeler import DOWN, GRAZING, MOST_SLIDES, NUDGE, SKIN, TINY, UP, ZERO, Feeler, along, glance
from talos.physics.mirror import Mirror

_OVERHEAD = -0.5  # a normal with less y than this is a ceiling's, and ends a jump
_LOOK = 0.1  # how far above an edge the ray starts that finds the surface behind it
_NOISE = SKIN / 4  # a cast against an edge is this unsure, which must not make one that stands there tremble
_DIP = 5 * SKIN  # deep enough into a one-way platform that it no longer holds


class Stride(Struct):
    """The end of one tick's movement."""

    feet: Vec3
    rise: float  # the upward speed that gravity and ceilings have left
    ground: int  # the entity underfoot, or 0
    walls: list[RayHit]  # what it walked into, with level normals


class Walker:
    """One character's shape and limits, in one solver."""

    def __init__(self, mirror: Mirror, entity: int, settings: Controller) -> None:
        self._mirror, self._feeler = mirror, Feeler(mirror, entity, settings)
        self._radius, self._step = settings.radius, settings.step_height
        self._half_height = settings.height / 2
        self._half_segment = max(self._half_height - self._radius, 0.0)
        slope = math.radians(settings.max_slope)
        self._steepest = math.cos(slope) - TINY  # the least y of a normal that can be stood on
        self._gradient = math.tan(slope)

    def stride(self, feet: Vec3, velocity: Vec3, standing: bool, gravity: float, dt: float) -> Stride:
        """Move for one tick, under gravity."""
        x, rise, z = velocity
        start = along(feet, UP, self._half_height)
        standing = standing and rise <= 0
        if standing and (stride := self._stroll(feet, start, x * dt, z * dt)):
            return stride
        centre, across = self._feeler.escape(start), Vec3(x * dt, 0, z * dt)
        centre, walls = self._walk(centre, across) if standing else self._advance(centre, across)
        # It keeps to the ground down any step or slope that it could have come up.
        reach = max(self._step, math.hypot(x, z) * dt * self._gradient) + SKIN
        if standing and (footing := self._footing(centre, reach)):
            still = not (x or z) and abs(footing.distance) < _NOISE
            centre, rise, ground = centre if still else self._settle(centre, footing), 0.0, footing.handle
        else:
            centre, rise, ground = self._fly(centre, rise, gravity, dt)
        return Stride(self._feet_at(feet, start, centre), rise, ground, walls)

    def glide(self, feet: Vec3, velocity: Vec3, dt: float) -> Stride:
        """Move for one tick in a plane that is seen from above, where everything is a wall."""
        start = along(feet, UP, self._half_height)
        centre, walls = self._feeler.slide(self._feeler.escape(start), along(ZERO, velocity, dt))
        return Stride(self._feet_at(feet, start, centre), velocity.y, 0, walls)

    def ride(self, feet: Vec3, offset: Vec3, platform: int) -> Vec3:
        """Return where a platform that moves by `offset` takes the character; a wall may hold it back."""
        start, solids = along(feet, UP, self._half_height), self._feeler.solids
        others = structs.replace(solids, exclude=solids.exclude | {platform})
        return self._feet_at(feet, start, self._feeler.slide(start, offset, others)[0])

    def dip(self, feet: Vec3, ground: int) -> Vec3 | None:
        """Return the feet sunk into the one-way platform that they are on; None if it is none, or the way is barred."""
        centre, feeler = along(feet, UP, self._half_height), self._feeler
        if not feeler.is_one_way(ground):
            return None
        barred = feeler.sweep(centre, DOWN, _DIP, feeler.two_way)
        return None if barred and barred.normal.y > GRAZING else along(feet, DOWN, _DIP)

    def _stroll(self, feet: Vec3, start: Vec3, dx: float, dz: float) -> Stride | None:
        """Take the usual step, over open and even ground, in three casts. Return None if it is not one."""
        (x, y, z), feeler = start, self._feeler
        feeler.forget()
        end, slack = Vec3(x + dx, y, z + dz), math.hypot(dx, dz) * self._gradient + 2 * NUDGE
        hit = feeler.ray_down(end, self._half_segment + self._radius / self._steepest + slack)
        if hit is None or (upness := hit.normal.y) < self._steepest:
            return None
        drop = hit.distance - self._half_segment - self._radius / upness
        if abs(drop) > TINY:
            if abs(drop) > slack or not (dx or dz):
                return None
            end = Vec3(x + dx, y - drop, z + dz)
        if not feeler.is_clear(start, end):
            return None
        return Stride(Vec3(end[0], feet[1] + (end[1] - y), end[2]), 0.0, hit.handle, [])

    def _walk(self, centre: Vec3, across: Vec3) -> tuple[Vec3, list[RayHit]]:
        """Advance on the ground; if that is blocked, try it again from a step higher."""
        reached, walls = self._advance(centre, across)
        if not walls or not self._step:
            return reached, walls
        lift = self._feeler.headroom(centre, self._step + SKIN)
        over, higher_walls = self._advance(along(centre, UP, lift), across)
        if (over - reached).dot(across.normalized()) < TINY:
            return reached, walls
        tread, base = self._footing(over, lift + SKIN), self._footing(centre, SKIN)
        # Heights are those of the points of contact: a round foot on an edge hangs below the surface it is on.
        floor = base.point.y if base else centre.y - self._half_height
        if tread is None or tread.point.y - floor > self._step + NUDGE:
            return reached, walls
        return self._settle(over, tread), higher_walls

    def _advance(self, centre: Vec3, rest: Vec3) -> tuple[Vec3, list[RayHit]]:
        """Move on the level, up slopes that can be stood on, and along anything steeper as if it were upright."""
        walls: list[RayHit] = []
        whole = rest
        for _ in range(MOST_SLIDES):
            centre, rest, hit = self._feeler.approach(centre, rest)
            if hit is None:
                break
            normal = hit.normal
            if normal.y >= self._steepest:
                rest = rest.with_y(-(rest.x * normal.x + rest.z * normal.z) / normal.y)
                continue
            level = normal.with_y(0)
            if normal.y < 0 and level.length() < GRAZING:  # a flat ceiling, met on the way up a slope
                break
            # Held off a sloping ceiling downwards, it would worm its way in further with every tick.
            centre = along(centre, DOWN, normal.y * NUDGE)
            rest, normal = rest.with_y(0), level.normalized()
            rest = glance(rest, normal)
            cornered = rest.dot(whole) <= 0 or any(rest.dot(wall.normal) < -TINY for wall in walls)
            walls.append(RayHit(hit.handle, hit.point, normal, hit.distance))
            if cornered:
                break
        return centre, walls

    def _fly(self, centre: Vec3, rise: float, gravity: float, dt: float) -> tuple[Vec3, float, int]:
        """Rise or fall. Return the new centre, the new upward speed, and the entity landed on."""
        climb = (rise + gravity * dt / 2) * dt  # exact under constant gravity, so a jump is as high at any tick rate
        if climb <= 0 and (footing := self._footing(centre, NUDGE - climb)):
            return self._settle(centre, footing), 0.0, footing.handle
        reached, hits = self._feeler.slide(centre, Vec3(0, climb, 0))
        jammed = len(hits) > 1 and (reached.y - centre.y) / climb < 0.1
        if climb > 0 and (jammed or any(hit.normal.y < _OVERHEAD for hit in hits)):
            return reached, 0.0, 0
        if jammed:  # wedged between steep slopes: it stands, so that it can jump out, and on the one that may move
            return centre, 0.0, min((hit.handle for hit in hits), key=self._mirror.is_fixed)
        return reached, rise + gravity * dt, 0

    def _footing(self, centre: Vec3, reach: float) -> RayHit | None:
        """Return what the character would stand on within `reach` below. Its distance is how far to drop."""
        swept = self._feeler.sweep(centre, DOWN, reach + NUDGE)
        below = self._plane_below(centre, reach)
        if swept is None:
            return below
        drop = swept.distance - NUDGE
        # A ray is exact. A cast is not: against a very large box, or from above a box's diagonal, it can go right in.
        if below and (_same_face(below, swept) or drop > below.distance + self._radius * (1 / below.normal.y - 1)):
            return below
        if swept.normal.y >= self._steepest or self._is_ledge(swept):
            return RayHit(swept.handle, swept.point, swept.normal, drop)
        return below if below and below.distance < drop + SKIN else None

    def _plane_below(self, centre: Vec3, reach: float) -> RayHit | None:
        """Return the footing on the face straight below, taking it for an endless plane."""
        hit = self._feeler.ray_down(centre, self._half_segment + self._radius / self._steepest + reach)
        if hit is None or hit.normal.y < self._steepest:
            return None
        (x, y, z), (nx, ny, nz), radius = centre, hit.normal, self._radius
        drop = hit.distance - self._half_segment - radius / ny
        touch = Vec3(x - nx * radius, y - drop - self._half_segment - ny * radius, z - nz * radius)
        return RayHit(hit.handle, touch, hit.normal, drop) if drop <= reach else None

    def _is_ledge(self, hit: RayHit) -> bool:
        """Whether a steep contact is only the round foot on the edge of a surface that can be stood on."""
        if hit.normal.y < GRAZING:
            return False
        origin = along(along(hit.point, hit.normal.with_y(0).normalized(), -SKIN), UP, _LOOK)
        top = self._feeler.ray_down(origin, 2 * _LOOK)
        return top is not None and top.normal.y >= self._steepest

    def _settle(self, centre: Vec3, footing: RayHit) -> Vec3:
        drop = footing.distance
        if abs(drop) <= TINY:
            return centre
        return along(centre, DOWN, drop if drop > 0 else -self._feeler.headroom(centre, -drop))

    def _feet_at(self, feet: Vec3, start: Vec3, centre: Vec3) -> Vec3:
        """Return the feet moved as the centre has been, and not by a rounding error if it has not."""
        x, y, z = centre if centre == start else self._feeler.leave_the_level(centre)
        return Vec3(x, feet.y + (y - start.y), z)


def _same_face(a: RayHit, b: RayHit) -> bool:
    normal = a.normal
    level = abs(normal.dot(a.point) - normal.dot(b.point)) < SKIN / 2
    return level and a.handle == b.handle and normal.dot(b.normal) > 0.999

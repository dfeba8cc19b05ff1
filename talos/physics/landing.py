"""Finds room for a character that is put inside something."""

from collections.abc import Callable
from itertools import product

from msgspec import structs

from talos.math import Vec3
from talos.physics.backend import RayHit
from talos.physics.components import Controller
from talos.physics.feeler import SKIN, UP, along, capsule_of, solids_for
from talos.physics.queries import Queries

FARTHEST = 100.0  # metres that a character may be pushed
_MOST_PUSHES = 8
_STRIDE = 1.25  # each place that is tried in a direction is this much farther out than the last
_HALVINGS = 12


class Landing:
    """Searches the world as it is now, and changes nothing. `allowed` says where feet may be."""

    def __init__(
        self, queries: Queries, entity: int, settings: Controller, planar: bool, allowed: Callable[[Vec3], bool]
    ) -> None:
        self._queries, self._planar, self._allowed = queries, planar, allowed
        self._shape, self._half_height = capsule_of(settings), settings.height / 2
        self._sieve = structs.replace(solids_for(entity, settings), one_way=False)

    def nearest(self, feet: Vec3) -> Vec3 | None:
        """Return `feet` if they are clear, or else a clear place close by, or None."""
        return self._pushed_out(feet) or self._searched(feet)

    def _inside(self, feet: Vec3) -> list[RayHit]:
        return self._queries.overlaps(self._shape, along(feet, UP, self._half_height), self._sieve)

    def _pushed_out(self, feet: Vec3) -> Vec3 | None:
        """Take the shortest way out of each thing in turn. That may lead into the next, or out of bounds."""
        start = feet
        for _ in range(_MOST_PUSHES):
            if not (inside := self._inside(feet)):
                return feet if self._allowed(feet) and feet.distance(start) <= FARTHEST else None
            deepest = max(inside, key=lambda hit: hit.distance)
            feet = along(feet, deepest.normal, deepest.distance + SKIN)
        return None

    def _searched(self, feet: Vec3) -> Vec3 | None:
        """Look outwards along the axes and their diagonals. Of equal ways, the one that goes highest wins."""
        steps = product((1, 0, -1), (1, -1, 0), (0,) if self._planar else (1, -1, 0))
        ways = [Vec3(x, y, z).normalized() for y, x, z in steps if x or y or z]
        near = 0.0
        while ways and near < FARTHEST:
            far = min(max(near * _STRIDE, near + self._shape.radius / 2), FARTHEST)
            reaches = {way: self._within_bounds(feet, way, near, far) for way in ways}
            clear = [
                (self._edge(feet, way, near, reach), way)
                for way, reach in reaches.items()
                if not self._inside(along(feet, way, reach))
            ]
            if clear:
                reach, way = min(clear, key=lambda found: found[0])
                return along(feet, way, reach)
            ways, near = [way for way in ways if reaches[way] == far], far
        return None

    def _within_bounds(self, feet: Vec3, way: Vec3, near: float, far: float) -> float:
        if self._allowed(along(feet, way, far)):
            return far
        return _boundary(near, far, lambda reach: self._allowed(along(feet, way, reach)))

    def _edge(self, feet: Vec3, way: Vec3, blocked: float, clear: float) -> float:
        """Return how far along a way the character comes clear, its skin included if there is room for that."""
        reach = _boundary(clear, blocked, lambda reach: not self._inside(along(feet, way, reach)))
        roomy = along(feet, way, reach + SKIN)
        return reach + SKIN if self._allowed(roomy) and not self._inside(roomy) else reach


def _boundary(good: float, bad: float, holds: Callable[[float], bool]) -> float:
    """Return a value for which something still holds, close to where it stops."""
    for _ in range(_HALVINGS):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good

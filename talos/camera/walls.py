"""Finds where an eye has room, by moving a ball that holds its whole near plane."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

from talos.core.hierarchy import ancestors
from talos.math import Vec3
from talos.math.floats import single
from talos.physics.backend import Capsule, RayHit, Sieve, Sphere
from talos.physics.components import LARGEST, Controller, RigidBody

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.physics.queries import Queries

Point = tuple[float, float, float]

_SKIN = 0.01  # a ball that stops this short starts its next sweep clear of what stopped it
_TRIES = 8
_sieve = lru_cache(maxsize=16)(Sieve)  # the solver finds its filter soonest by a sieve that it has met


class Walls:
    """What is in the way of filming one entity. With no `queries`, nothing is."""

    def __init__(self, app: App, queries: Queries | None, subject: int, radius: float) -> None:
        self._app, self._world, self._queries, self._subject, self._radius = app, app.world, queries, subject, radius
        self._ball = Sphere(radius)
        self._ignored = frozenset([subject] if subject else [])

    def rise(self, feet: Point, height: float) -> Point:
        """Return the point `height` above the entity or, under a ceiling, the nearest to it where the ball fits."""
        x, y, z = feet
        goal = x, y + height, z
        if self._queries is None or not self._in_range(feet, goal):
            return goal
        if self._subject and self._world.has(self._subject, Controller):
            body = self._world.get(self._subject, Controller)
            if self._radius <= min(body.radius, height, body.height - height):
                return goal  # inside the character, which keeps out of walls itself
            start = Vec3(x, y + body.height / 2, z)
            # Most often nothing is near the way up, and one look shows it. Lengths are few, so shapes are reused.
            half = (height - body.height / 2) / 2
            path = Capsule(self._radius + _SKIN, math.ceil(abs(half) * 16) / 16)
            if self._queries.is_clear(path, Vec3(x, goal[1] - half, z), _sieve(self._ignored)):
                return start.x, start.y + single(goal[1] - start.y), start.z
        else:
            start = Vec3(*feet)
        start = self._pushed_out(self._queries, start)
        way = Vec3(0, goal[1] - start.y, 0)
        share = self.sweep((start.x, start.y, start.z), (way.x, way.y, way.z))[0]
        return start.x, start.y + way.y * share, start.z

    def sweep(self, start: Point, arm: Point, most: float = 1.0) -> tuple[float, str]:
        """Return the share of `arm`, up to `most`, at which an eye has room; and the id of what cuts the arm short.

        A wall anywhere along it does. A crate or another character does only if the eye would be inside it, or
        whatever rolled by would yank the view.
        """
        length, queries = math.hypot(*arm), self._queries
        if queries is None or length < _SKIN or not self._in_range(start, arm):
            return most, ""
        origin, way = Vec3(*start), Vec3(arm[0] / length, arm[1] / length, arm[2] / length)
        passed: list[RayHit] = []
        free, blocker, hidden = length, 0, self._ignored
        while hit := queries.sweep(self._ball, origin, way, length, _sieve(self._ignored, hidden)):
            if not self._is_own(hit.handle):
                if len(passed) == _TRIES or not self._moves(hit.handle):
                    free, blocker = max(hit.distance - _SKIN, 0.0), hit.handle
                    break
                passed.append(hit)
            hidden |= {hit.handle}
        free = min(free, most * length)
        for hit in reversed(passed):
            if hit.distance < free:
                around = queries.overlaps(self._ball, origin + way * free, Sieve(self._ignored))
                if entries := [each for each in passed if any(each.handle == part.handle for part in around)]:
                    free, blocker = max(entries[0].distance - _SKIN, 0.0), entries[0].handle
        return min(free / length, most), self._app._ids.id_of(blocker) if blocker else ""

    def _pushed_out(self, queries: Queries, centre: Vec3) -> Vec3:
        for _ in range(_TRIES):
            hits = queries.overlaps(self._ball, centre, Sieve(self._ignored, dynamic=False))
            if not hits:
                break
            # What the entity is buried in, such as the statue that an orbit circles, is no wall to it.
            buried = [hit.handle for hit in hits if hit.distance > 2 * self._radius or self._is_own(hit.handle)]
            self._ignored = self._ignored.union(buried)
            hits = [hit for hit in hits if hit.handle not in buried and not self._moves(hit.handle)]
            if not hits:
                break
            deepest = max(hits, key=lambda hit: hit.distance)
            centre += deepest.normal * (deepest.distance + _SKIN)
        return centre

    def _in_range(self, one: Point, other: Point) -> bool:
        """Physics refuses to look farther out, and has nothing there."""
        near = math.hypot(*one, *other) <= LARGEST or all(abs(part) <= LARGEST for part in (*one, *other))
        return near and self._radius <= LARGEST

    def _is_own(self, handle: int) -> bool:
        """Say whether it is a part of the entity, or what the entity rides in."""
        world, subject = self._world, self._subject
        return bool(subject) and (subject in ancestors(world, handle) or self._carries(handle))

    def _carries(self, handle: int) -> bool:
        return handle in ancestors(self._world, self._subject) and self._moves(handle)

    def _moves(self, handle: int) -> bool:
        """Say whether it is a character or a dynamic body, or rides on one."""
        world = self._world
        for each in (handle, *ancestors(world, handle)):
            if world.has(each, Controller):
                return True
            if world.has(each, RigidBody):
                return world.get(each, RigidBody).kind == "dynamic"
        return False

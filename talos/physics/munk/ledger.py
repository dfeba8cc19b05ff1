"""Which parts touch. pymunk calls in only when two shapes meet or part, so a resting pile costs nothing here."""

from collections.abc import Iterable, Mapping

import pymunk
from pymunk import Vec2d

from talos.physics.backend import Contact, ContactPoint, Part, Role
from talos.physics.munk.geometry import depth, witness
from talos.physics.munk.pieces import Piece, meet

Pair = tuple[Part, Part]

_LANDING = 0.05  # how far into a one-way part a body may be, beyond its last move, and still be on top of it


class Ledger:
    """Counts the touching pieces of each pair of parts, and reports the net change of each step.

    So a part that is made again elsewhere, or a space that is made again by a restore, reports only what is new.
    """

    def __init__(self, space: pymunk.Space, pieces: dict[pymunk.Shape, Piece], dt: float) -> None:
        self._pieces, self._dt = pieces, dt
        self._reported: set[Pair] = set()
        # An arbiter is good until `separate` is called for it, and pymunk always calls that.
        self._live: dict[Pair, dict[tuple[Piece, Piece], pymunk.Arbiter]] = {}
        self._changed: set[Pair] = set()
        self._gone: set[Part] = set()
        space.on_collision(begin=self._begin, separate=self._separate)

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = map(self._pieces.__getitem__, arbiter.shapes)
        solid = a.part.role is b.part.role is Role.SOLID
        if solid:
            wanted = a.feeler != b.feeler or a.dynamic or b.dynamic
        else:
            wanted = Role.SOLID in (a.part.role, b.part.role) and not (a.feeler or b.feeler)
        if not wanted or not meet(a.spec, b.spec) or (solid and self._slips(a, b, arbiter)):
            arbiter.process_collision = False
            return
        # pymunk would multiply the two. This lasts for the first step alone, so what has come to rest stays at rest.
        if bounce := a.spec.restitution + b.spec.restitution:
            arbiter.restitution = bounce / 2
        if b.part < a.part:
            a, b = b, a
        self._live.setdefault((a.part, b.part), {})[a, b] = arbiter
        self._changed.add((a.part, b.part))

    def _slips(self, a: Piece, b: Piece, arbiter: pymunk.Arbiter) -> bool:
        """Whether one of two solids is one-way, and the other has not come down on top of it."""
        for platform, visitor, sign in ((a, b, 1), (b, a, -1)):
            if platform.spec.one_way:
                touch, up = arbiter.contact_point_set, Vec2d(*platform.up())
                point = touch.points[0].point_a
                relative = visitor.body.velocity_at_world_point(point) - platform.body.velocity_at_world_point(point)
                sunk = -min(each.distance for each in touch.points)
                if sign * touch.normal.dot(up) < 0.5 or sunk > _LANDING - relative.dot(up) * self._dt:
                    return True
        return False

    def _separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = map(self._pieces.__getitem__, arbiter.shapes)
        if b.part < a.part:
            a, b = b, a
        pair = a.part, b.part
        if (touching := self._live.get(pair)) and touching.pop((a, b), None) and not touching:
            del self._live[pair]
            self._changed.add(pair)

    @property
    def stirred(self) -> bool:
        """Whether any pieces have met or parted since the last report, even of parts that were touching already."""
        return bool(self._changed)

    def forget(self, part: Part) -> None:
        """Report no ending for a part whose pieces have just been removed."""
        self._gone.add(part)

    def pairs(self) -> list[Pair]:
        """Return the pairs that have been reported as touching, and whose parts are still there."""
        return sorted(filter(self._gone.isdisjoint, self._reported))

    def expect(self, pairs: Iterable[Pair]) -> None:
        """Take these pairs as reported. Those that the next step does not find again have ended."""
        self._changed = set(pairs)
        self._reported = set(self._changed)

    def report(self, depths: Mapping[int, float]) -> list[Contact]:
        """Return what the last step began and ended. `depths` has each body's z."""
        contacts = []
        for pair in sorted(self._changed):  # pymunk parts its pairs in the order of their addresses
            if not self._gone.isdisjoint(pair):
                self._reported.discard(pair)
            if (touching := self._live.get(pair)) is None:
                if pair in self._reported:
                    self._reported.remove(pair)
                    contacts.append(Contact(*pair, False))
            elif pair not in self._reported:
                self._reported.add(pair)
                if points := [point for (a, b), held in touching.items() for point in _points(a, b, held, depths)]:
                    deepest, impulse = max(points, key=lambda each: each.depth), sum(each.impulse for each in points)
                    contacts.append(Contact(*pair, True, deepest.point, deepest.normal, impulse))
                else:
                    contacts.append(Contact(*pair, True))
        self._changed.clear()
        self._gone.clear()
        return contacts

    def points(self, parts: Mapping[Part, list[Piece]], depths: Mapping[int, float]) -> list[ContactPoint]:
        """Return where solids touch. Until the first step after a restore there are no arbiters, and no impulses."""
        points = []
        for pair in self.pairs():
            touching: Mapping[tuple[Piece, Piece], pymunk.Arbiter | None]
            touching = self._live.get(pair) or {(a, b): None for a in parts[pair[0]] for b in parts[pair[1]]}
            solved = {(a, b): held for (a, b), held in touching.items() if held and not (a.feeler or b.feeler)}
            for (a, b), arbiter in (solved or touching).items():
                points += _points(a, b, arbiter, depths)
        return points


def _points(a: Piece, b: Piece, arbiter: pymunk.Arbiter | None, depths: Mapping[int, float]) -> list[ContactPoint]:
    """Return where two pieces touch, on the surface of the one that gives way less."""
    if a.part.role is not Role.SOLID or b.part.role is not Role.SOLID:
        return []
    on_a = not a.feeler and (b.feeler or b.dynamic)
    z = depths[(b if on_a else a).spec.body or a.spec.body or b.spec.body]
    if arbiter is None or a.feeler or b.feeler:
        surface, mover, sign = (a.placed(), b.placed(), 1) if on_a else (b.placed(), a.placed(), -1)
        if (met := depth(mover, (0, 0), surface)) is None:
            return []
        point, (nx, ny) = witness(mover, (0, 0), surface, met.normal), met.normal
        return [ContactPoint(a.part, b.part, (*point, z), (nx * sign, ny * sign, 0.0), met.distance, 0.0)]
    touch, in_order = arbiter.contact_point_set, arbiter.shapes[0] is a.shape
    normal = touch.normal if in_order else -touch.normal
    share = abs(arbiter.total_impulse.dot(normal)) / len(touch.points)  # pymunk gives only the pair's sum
    places = ((each.point_a if on_a == in_order else each.point_b, -each.distance) for each in touch.points)
    return [ContactPoint(a.part, b.part, (x, y, z), (*normal, 0.0), sunk, share) for (x, y), sunk in places]

"""Rays, sweeps and overlaps in a pymunk space, and the sweep that keeps a fast body from tunnelling."""

import math
from collections.abc import Iterator

import pymunk
from pymunk import Vec2d

from talos.math import Vec3
from talos.physics.backend import UNTURNED, Part, Quad, RayHit, Role, Shape, Sieve
from talos.physics.munk.geometry import Figure, Meeting, Point, cast, depth, witness
from talos.physics.munk.pieces import Piece, angle_of, figures_of, meet

_FARTHEST = 1e7  # pymunk's rays are lines with two ends
_BITE = 0.002  # a body that is stopped short ends this far inside, so that the solver sees the contact


def _passes(piece: Piece, sieve: Sieve) -> bool:
    spec, (entity, role) = piece.spec, piece.part
    return not (
        piece.feeler
        or entity in sieve.exclude
        or entity in sieve.hidden
        or (role is not Role.SOLID and not sieve.triggers)
        or (spec.body and (spec.body in sieve.exclude or not (sieve.dynamic if piece.dynamic else sieve.kinematic)))
        or not spec.layer & sieve.mask
        or (sieve.layer is not None and not spec.mask & sieve.layer)
        or (spec.one_way and not sieve.one_way)
    )


def _flat(direction: Vec3) -> Point | None:
    length = math.hypot(direction.x, direction.y)
    return (direction.x / length, direction.y / length) if length else None


def _filter(sieve: Sieve) -> pymunk.ShapeFilter:
    """A body's shapes have its entity as their group, so pymunk itself can pass over the caster."""
    return pymunk.ShapeFilter(min(sieve.exclude, default=0))


def _hit(piece: Piece, point: Point, normal: Point, distance: float, z: float) -> RayHit:
    return RayHit(piece.part.entity, Vec3(*point, z), Vec3(*normal, 0), distance, piece.part.role)


class Casts:
    """The queries of `Backend`. They only read the space."""

    def __init__(self, space: pymunk.Space, pieces: dict[pymunk.Shape, Piece]) -> None:
        self._space, self._pieces = space, pieces

    def raycast(self, origin: Vec3, direction: Vec3, reach: float, sieve: Sieve) -> RayHit | None:
        if (way := _flat(direction)) is None:
            return None
        reach, start, pieces = min(max(reach, 1e-9), _FARTHEST), (origin.x, origin.y), self._pieces
        line = start, (origin.x + way[0] * reach, origin.y + way[1] * reach), 0.0, _filter(sieve)
        first = None if sieve.triggers else self._space.segment_query_first(*line)
        if sieve.triggers or (first and not _passes(pieces[first.shape], sieve)):
            hits = [hit for hit in self._space.segment_query(*line) if _passes(pieces[hit.shape], sieve)]
            first = min(hits, key=lambda hit: (hit.alpha, pieces[hit.shape].part), default=None)
        if first is None:
            return None
        if not first.alpha:
            return _hit(pieces[first.shape], start, (-way[0], -way[1]), 0.0, origin.z)
        return _hit(pieces[first.shape], first.point, first.normal, first.alpha * reach, origin.z)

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
        if (way := _flat(direction)) is None:
            return None
        at, reach = (centre.x, centre.y), min(reach, _FARTHEST)
        best: tuple[Meeting, Piece, Figure, Figure] | None = None
        for mover in self._movers(shape, rotation):
            for piece in self._near(mover, at, (way[0] * reach, way[1] * reach), gap, _filter(sieve)):
                met = cast(mover, at, way, reach, obstacle := piece.placed(), gap) if _passes(piece, sieve) else None
                if met and (best is None or (met.distance, piece.part) < (best[0].distance, best[1].part)):
                    best = met, piece, mover, obstacle
        if best is None:
            return None
        (distance, normal), piece, mover, obstacle = best
        point = witness(mover, (at[0] + way[0] * distance, at[1] + way[1] * distance), obstacle, normal)
        return _hit(piece, point, normal, distance, centre.z)

    def overlap(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> RayHit | None:
        return max(self.overlaps(shape, centre, sieve, rotation), key=lambda hit: hit.distance, default=None)

    def overlaps(self, shape: Shape, centre: Vec3, sieve: Sieve, rotation: Quad = UNTURNED) -> list[RayHit]:
        at = centre.x, centre.y
        deepest: dict[Part, RayHit] = {}
        for mover in self._movers(shape, rotation):
            for piece in self._near(mover, at, (0.0, 0.0), 0.0, _filter(sieve)):
                met = depth(mover, at, obstacle := piece.placed()) if _passes(piece, sieve) else None
                if met and (piece.part not in deepest or met.distance > deepest[piece.part].distance):
                    point = witness(mover, at, obstacle, met.normal)
                    deepest[piece.part] = _hit(piece, point, met.normal, met.distance, centre.z)
        return [deepest[part] for part in sorted(deepest)]

    def overshoot(self, piece: Piece, thickness: float, dt: float) -> Vec2d:
        """Return the part of its body's next move that would take a piece deep into another, or right through it."""
        body, excess = piece.body, Vec2d.zero()
        mover, at = piece.figure.placed(0, 0, body.angle), body.position
        unfelt = {end for joint in body.constraints if not joint.collide_bodies for end in (joint.a, joint.b)}
        for other in self._near(mover, at, body.velocity * dt, 0.0, piece.shape.filter):
            if other.shape.sensor or other.body in unfelt or not meet(piece.spec, other.spec):
                continue
            way, travel = ((body.velocity - other.body.velocity) * dt).normalized_and_length()
            met = cast(mover, at, way, travel, other.placed())
            if met is None or not met.distance or (other.spec.one_way and Vec2d(*other.up()).dot(met.normal) < 0.5):
                continue
            closing = -way.dot(met.normal)
            beyond = travel - met.distance - _BITE / closing
            # A graze is left alone, or a ball that rolls round a bend would be held back at every join.
            if beyond * closing > thickness / 8 and beyond > excess.length:
                excess = way * beyond
        return excess

    @staticmethod
    def _movers(shape: Shape, rotation: Quad) -> Iterator[Figure]:
        return (figure.placed(0, 0, angle_of(rotation)) for figure in figures_of(shape))

    def _near(self, mover: Figure, at: Point, move: Point, gap: float, sieve: pymunk.ShapeFilter) -> Iterator[Piece]:
        (left, bottom, right, top), (x, y), (dx, dy) = mover.bounds(), at, move
        box = pymunk.BB(
            x + left + min(dx, 0) - gap,
            y + bottom + min(dy, 0) - gap,
            x + right + max(dx, 0) + gap,
            y + top + max(dy, 0) + gap,
        )
        return map(self._pieces.__getitem__, self._space.bb_query(box, sieve))

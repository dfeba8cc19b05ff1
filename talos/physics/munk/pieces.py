"""A part as pymunk holds it: one convex piece, or a line for each edge of a surface's section."""

import math
from functools import lru_cache

import pymunk
from msgspec import Struct

from talos.physics.backend import (
    EVERY_LAYER,
    Box,
    Capsule,
    Convex,
    Cylinder,
    Part,
    PartSpec,
    Quad,
    Role,
    Shape,
    Sphere,
)
from talos.physics.munk.geometry import Core, Figure, Point
from talos.physics.sections import outline, segments

# A character rests just clear of the ground, and pymunk reports nothing short of an overlap.
_FEEL = 0.005
_STRAIGHT = 1e-4  # radians


class Piece(Struct, eq=False):
    """One of pymunk's shapes. A feeler is a sensor round a character, which notices what it stands beside."""

    part: Part
    spec: PartSpec
    figure: Figure  # in its body's frame
    shape: pymunk.Shape
    body: pymunk.Body
    dynamic: bool
    feeler: bool = False

    def placed(self) -> Figure:
        """Return its figure in the world."""
        return self.figure.placed(*self.body.position, self.body.angle) if self.spec.body else self.figure

    def up(self) -> Point:
        """Return the part's own +Y, in the world."""
        angle = self.body.angle + angle_of(self.spec.pose.rotation)
        return -math.sin(angle), math.cos(angle)


def angle_of(rotation: Quad) -> float:
    """Return the angle of a rotation about Z."""
    return math.remainder(2 * math.atan2(rotation[2], rotation[3]), math.tau)


def meet(a: PartSpec, b: PartSpec) -> bool:
    """Return whether two parts' layers and masks let them touch."""
    return bool(a.layer & b.mask and b.layer & a.mask)


@lru_cache(maxsize=256)
def figures_of(shape: Shape) -> tuple[Figure, ...]:
    """Return a shape's section by the XY plane."""
    if isinstance(shape, Box | Cylinder):
        x, y = shape.half_extents[:2] if isinstance(shape, Box) else (shape.radius, shape.half_height)
        return (Figure(((-x, -y), (x, -y), (x, y), (-x, y))),)
    if isinstance(shape, Capsule) and shape.half_segment:
        return (Figure(((0.0, -shape.half_segment), (0.0, shape.half_segment)), shape.radius),)
    if isinstance(shape, Sphere | Capsule):
        return (Figure(((0.0, 0.0),), shape.radius),)
    if isinstance(shape, Convex):
        return (Figure(tuple((x, y) for x, y in outline(shape).tolist())),)
    return _straighten([((x, y), (u, v)) for (x, y), (u, v) in segments(shape).tolist()])


def _straighten(lines: list[Core]) -> tuple[Figure, ...]:
    """Join the lines that run straight on. pymunk rests a box on only one of them at a time, and it would rock."""
    joined = _joins(lines)
    for point, ends in joined.items():
        if len(ends) == 2:
            one, other = ends
            back, on = pymunk.Vec2d(*one) - point, pymunk.Vec2d(*other) - point
            if back.dot(on) < 0 and abs(back.cross(on)) < _STRAIGHT * back.length * on.length:
                joined[one][joined[one].index(point)], joined[other][joined[other].index(point)] = other, one
                ends.clear()
    return tuple(Figure((start, end)) for start, ends in joined.items() for end in ends if start < end)


def _joins(lines: list[Core]) -> dict[Point, list[Point]]:
    """Return, for each end of a line, the points that it is joined to."""
    joined: dict[Point, list[Point]] = {}
    for start, end in lines:
        joined.setdefault(start, []).append(end)
        joined.setdefault(end, []).append(start)
    return joined


def cut(part: Part, spec: PartSpec, body: pymunk.Body, character: bool) -> list[Piece]:
    """Return the pieces of a part, on `body` but not yet in its space."""
    (x, y, _), angle = spec.pose.position, angle_of(spec.pose.rotation)
    dynamic, solid = body.body_type == pymunk.Body.DYNAMIC, part.role is Role.SOLID
    figures = [figure.placed(x, y, angle) for figure in figures_of(spec.shape)]
    pieces = [Piece(part, spec, figure, _shape(body, figure), body, dynamic) for figure in figures]
    _smooth_joins(pieces)
    if character and solid:
        grown = [Figure(figure.core, figure.radius + _FEEL) for figure in figures]
        pieces += [Piece(part, spec, figure, _shape(body, figure), body, dynamic, feeler=True) for figure in grown]
    # With a mask of 0 a shape would hide from queries too, so `Ledger` turns its contacts down instead.
    sieve = pymunk.ShapeFilter(spec.body, spec.layer, spec.mask or EVERY_LAYER)
    for piece in pieces:
        piece.shape.filter, piece.shape.sensor = sieve, piece.feeler or not solid
        # pymunk multiplies a pair's frictions, and two equal ones must give that friction.
        piece.shape.friction = 0.0 if character else math.sqrt(spec.friction)
    return pieces


def _shape(body: pymunk.Body, figure: Figure) -> pymunk.Shape:
    core, radius = figure
    if len(core) == 1:
        return pymunk.Circle(body, radius, core[0])
    if len(core) == 2:
        return pymunk.Segment(body, core[0], core[1], radius)
    return pymunk.Poly(body, core, radius=radius)


def _smooth_joins(pieces: list[Piece]) -> None:
    """Tell each line of a surface of its neighbours, so that nothing trips on the ends that they hide."""
    if len(pieces) < 2:
        return
    joined = _joins([piece.figure.core for piece in pieces])
    for piece in pieces:
        if isinstance(piece.shape, pymunk.Segment):
            start, end = piece.figure.core
            before = next((point for point in joined[start] if point != end), start)
            after = next((point for point in joined[end] if point != start), end)
            piece.shape.set_neighbors(before, after)

"""Triangles to model with: a few solids, and ways to place, colour and join them. Y is up, and a model faces -Z."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from art.pictures import Array, rgb


def linear(color: str) -> Array:
    """Return the light that a hex colour stands for."""
    screen = rgb(color)
    return np.where(screen <= 0.04045, screen / 12.92, ((screen + 0.055) / 1.055) ** 2.4)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True)
class Shape:
    """Each array has a row for each of the three corners of each triangle. Methods return a new shape."""

    points: Array
    normals: Array
    colors: Array
    uvs: Array

    def __add__(self, other: "Shape") -> "Shape":
        return join([self, other])

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return replace(self, points=self.points + np.array([x, y, z]))

    def scaled(self, *factors: float) -> "Shape":
        """Scale by one factor or by three. A negative one mirrors."""
        by = np.broadcast_to(np.array(factors, float), 3)
        order = [0, 2, 1] if by.prod() < 0 else [0, 1, 2]
        return Shape(*(each[:, order] for each in (self.points * by, unit(self.normals / by), self.colors, self.uvs)))

    def turned(self, axis: str, degrees: float) -> "Shape":
        first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin, turn = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), np.eye(3)
        turn[np.ix_([first, second], [first, second])] = [[cos, sin], [-sin, cos]]
        return replace(self, points=self.points @ turn, normals=self.normals @ turn)

    def mirrored(self) -> "Shape":
        """Add the reflection in x = 0."""
        return self + self.scaled(-1, 1, 1)

    def backed(self) -> "Shape":
        """Add a back to each triangle, lit as its front is."""
        return self + Shape(*(each[:, ::-1] for each in (self.points, self.normals, self.colors, self.uvs)))

    def around(self, count: int, axis: str = "y") -> "Shape":
        """Repeat evenly round an axis."""
        return join([self.turned(axis, 360 * step / count) for step in range(count)])

    def painted(self, color: str, top: str | None = None) -> "Shape":
        """Give it one colour, or one that changes to `top` with height, which stands in for shade near the ground."""
        y = self.points[..., 1:2]
        share = (y - y.min()) / max(float(np.ptp(y)), 1e-9)
        return replace(self, colors=linear(color) * (1 - share) + linear(top or color) * share)

    def mottled(self, amount: float, seed: int = 0) -> "Shape":
        """Darken each triangle by chance."""
        shade = 1 - amount * np.random.RandomState(seed).rand(len(self.points), 1, 1)
        return replace(self, colors=self.colors * shade)

    def faceted(self) -> "Shape":
        a, b, c = np.moveaxis(self.points, 1, 0)
        return replace(self, normals=np.repeat(unit(np.cross(b - a, c - a))[:, None], 3, axis=1))

    def tiled(self, metres: float) -> "Shape":
        """Lay a texture on each face from the axis that it faces most, repeating every so many metres."""
        facing = np.abs(self.faceted().normals * (1, 1.02, 1.01)).argmax(axis=-1)
        x, y, z = np.moveaxis(self.points, -1, 0)
        return replace(self, uvs=np.stack([np.where(facing == 0, z, x), np.where(facing == 1, z, -y)], -1) / metres)

    def repeated(self, across: float, down: float) -> "Shape":
        return replace(self, uvs=self.uvs * (across, down))


def join(shapes: Sequence[Shape]) -> Shape:
    names = ("points", "normals", "colors", "uvs")
    return Shape(*(np.concatenate([getattr(shape, name) for shape in shapes]) for name in names))


def triangles(corners: ArrayLike) -> Shape:
    """Return flat white triangles, each anticlockwise from outside."""
    points = np.array(corners, float).reshape(-1, 3, 3)
    return Shape(points, points, np.ones_like(points), np.zeros((len(points), 3, 2))).faceted()


def polygon(corners: ArrayLike) -> Shape:
    """Return a flat face, all of which can be seen from its first corner."""
    first, *rest = np.array(corners, float)
    return triangles([(first, a, b) for a, b in pairwise(rest)])


def card(width: float, height: float) -> Shape:
    """Return a rectangle that faces +Z and shows the whole of a texture."""
    face = polygon([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
    return replace(face, uvs=face.points[..., :2] * (1, -1) + 0.5).scaled(width, height, 1)


def sheet(points: Array, normals: Array | None = None, uvs: Array | None = None) -> Shape:
    """Return the surface through a grid of points. Seen from outside, its columns run right and its rows up."""

    def corners(grid: Array) -> Array:
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, grid.shape[-1])

    a, b, c = np.moveaxis(corners(points), 1, 0)
    has_area = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9
    shape = triangles(corners(points)[has_area])
    if normals is not None:
        shape = replace(shape, normals=unit(corners(normals)[has_area]))
    return shape if uvs is None else replace(shape, uvs=corners(uvs)[has_area])


def loft(rings: ArrayLike) -> Shape:
    """Return the closed solid through convex rings of points, each anticlockwise as seen from the last."""
    grid = np.array(rings, float)
    return sheet(np.concatenate([grid, grid[:, :1]], axis=1)) + polygon(grid[0, ::-1]) + polygon(grid[-1])


def slab(outline: ArrayLike, depth: float, bevel: float = 0) -> Shape:
    """Return an anticlockwise outline in XY given depth along Z, with its two faces drawn in by `bevel`."""
    flat = np.array(outline, float)
    middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
    inner = middle + (flat - middle) * (1 - 2 * bevel / np.ptp(flat, axis=0))
    half = depth / 2
    levels = [(inner, -half), (flat, bevel - half), (flat, half - bevel), (inner, half)]
    return loft([np.column_stack([ring, np.full(len(ring), z)]) for ring, z in levels])


def box(width: float, height: float, depth: float, bevel: float = 0) -> Shape:
    x, y, b = width / 2, height / 2, bevel
    half = [(x, b - y), (x, y - b), (x - b, y), (b - x, y)] if bevel else [(x, -y), (x, y)]
    return slab([*half, *((-u, -v) for u, v in half)], depth, bevel)


def lathe(profile: ArrayLike, sides: int = 12, rounded: bool = False) -> Shape:
    """Turn (radius, y) points, from the bottom up, about Y. The texture goes once round, and a metre up the profile."""
    line = np.array(profile, float)
    steps = np.diff(line, axis=0)
    run = np.append(0, np.linalg.norm(steps, axis=1).cumsum())
    share = np.linspace(0, 1, sides + 1)
    sin, cos = np.sin(share * 2 * np.pi), np.cos(share * 2 * np.pi)

    def swept(pairs: Array) -> Array:
        return np.stack(np.broadcast_arrays(pairs[:, :1] * sin, pairs[:, 1:], pairs[:, :1] * cos), axis=-1)

    if rounded:
        slopes = np.gradient(line, axis=0)
    else:  # each point twice, once for the band below it and once for the band above
        line, run, slopes = np.repeat(line, 2, axis=0)[1:-1], np.repeat(run, 2)[1:-1], np.repeat(steps, 2, axis=0)
    uvs = np.stack(np.broadcast_arrays(share, -run[:, None]), axis=-1)
    return sheet(swept(line), swept(slopes[:, ::-1] * (1, -1)), uvs)


def cylinder(radius: float, height: float, sides: int = 10) -> Shape:
    """Return one that stands on y = 0."""
    return lathe([(0, 0), (radius, 0), (radius, height), (0, height)], sides)


def ball(radius: float, sides: int = 10) -> Shape:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    shape = lathe(np.column_stack([np.sin(angles), -np.cos(angles)]), sides)
    return replace(shape, normals=unit(shape.points)).scaled(radius)


def ring(radius: float, thickness: float, sides: int = 16) -> Shape:
    angles = np.linspace(0, 2 * np.pi, 6)
    return lathe(np.column_stack([radius + thickness * np.cos(angles), thickness * np.sin(angles)]), sides, True)


def lump(radius: float, seed: int, sides: int = 8, rough: float = 0.14) -> Shape:
    """Return a dented, faceted ball: a rock, or a mass of leaves."""
    shape, chance = ball(1, sides), np.random.RandomState(seed)
    # A smooth function of position moves the corners that triangles share together.
    dents = np.sin(shape.points @ chance.uniform(-6, 6, (3, 3)) + chance.uniform(0, 6, 3))
    return replace(shape, points=(shape.points + rough * dents) * radius).faceted()


def star(points: int, outer: float, inner: float, height: float) -> Shape:
    """Return a raised star that faces +Z."""
    angles = np.arange(2 * points + 1) * np.pi / points
    radii = np.where(np.arange(len(angles)) % 2, inner, outer)
    return polygon([(0, 0, height), *zip(-radii * np.sin(angles), radii * np.cos(angles), 0 * radii, strict=True)])

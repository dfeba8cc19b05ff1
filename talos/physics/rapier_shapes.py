"""The protocol's shapes as Rapier's: whole in 3D, and in 2D as prisms that are centred on z = 0."""

import math
from functools import lru_cache

import numpy as np
import rapier3d as rp
from numpy.typing import NDArray

from talos.physics.backend import Box, Capsule, Convex, Cylinder, Heightfield, Shape, Sphere, Trimesh
from talos.physics.sections import outline, segments

# Without this a sliding body trips on the seams between triangles.
_SMOOTH = rp.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED | rp.TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
_RIBBON = 2.0  # half the depth that a line is given


@lru_cache(maxsize=256)
def solid(shape: Shape) -> rp.SharedShape:
    """Return a shape for a 3D world."""
    match shape:
        case Box(half_extents):
            return rp.SharedShape.cuboid(*half_extents)
        case Sphere(radius) | Capsule(radius, 0):
            return rp.SharedShape.ball(radius)
        case Capsule(radius, half_segment):
            return rp.SharedShape.capsule_y(half_segment, radius)
        case Cylinder(radius, half_height):
            return rp.SharedShape.cylinder(half_height, radius)
        case Convex():
            return rp.SharedShape.convex_hull(shape.vertices())
        case Trimesh():
            return rp.SharedShape.trimesh(shape.vertices(), shape.triangles().copy(), _SMOOTH)
        case Heightfield():
            return _terrain(shape)


def _terrain(shape: Heightfield) -> rp.SharedShape:
    """Return a grid's triangles. Rapier's own heightfield cannot smooth its seams, which stop a sliding box."""
    heights, (width, tall, depth) = shape.heights(), shape.scale
    rows, columns = heights.shape
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, columns) * width, np.linspace(-0.5, 0.5, rows) * depth)
    vertices = np.stack([x + shape.centre[0], heights * tall, z + shape.centre[1]], axis=-1).reshape(-1, 3)
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return _surface(vertices, corners + np.array([0, columns, 1, 1, columns, columns + 1]))


def _surface(vertices: NDArray[np.floating], triangles: NDArray[np.integer]) -> rp.SharedShape:
    return rp.SharedShape.trimesh(vertices.astype(np.float32), triangles.reshape(-1, 3).astype(np.uint32), _SMOOTH)


@lru_cache(maxsize=256)
def prism(shape: Shape) -> rp.SharedShape:
    """Return a shape for a 2D world. It is deeper than it is wide, so the shortest way out of it is never along Z."""
    match shape:
        case Box((x, y, _)) | Cylinder(x, y):
            return rp.SharedShape.cuboid(x, y, 1.25 * math.hypot(x, y))
        case Sphere() | Capsule():
            return solid(shape)
        case Convex():
            corners = outline(shape)
            depth = float(np.hypot(*np.ptp(corners, axis=0)))
            return rp.SharedShape.convex_hull(np.vstack([np.insert(corners, 2, z, axis=1) for z in (-depth, depth)]))
        case Trimesh() | Heightfield():
            lines = segments(shape)
            vertices = np.hstack([np.insert(lines, 2, z, axis=2) for z in (-_RIBBON, _RIBBON)]).reshape(-1, 3)
            return _surface(vertices, 4 * np.arange(len(lines))[:, None] + np.array([0, 1, 2, 2, 1, 3]))


def lamina(shape: rp.SharedShape) -> tuple[float, tuple[float, float, float], float]:
    """Return the area of a prism's section, its centroid, and its moment of inertia about that for each kilogram."""
    if ball := shape.as_ball():
        return math.pi * ball.radius**2, (0.0, 0.0, 0.0), ball.radius**2 / 2
    if capsule := shape.as_capsule():
        radius, half = capsule.radius, capsule.half_height
        disc, middle = math.pi * radius**2, 4 * radius * half
        caps = radius**2 / 2 + half**2 + 8 * radius * half / (3 * math.pi)
        return disc + middle, (0.0, 0.0, 0.0), (disc * caps + middle * (radius**2 + half**2) / 3) / (disc + middle)
    # About Z, a prism has its section's inertia.
    whole, depth = shape.mass_properties(1.0), 2 * shape.compute_aabb(rp.Isometry3()).maxs.z
    axis = whole.principal_inertia_local_frame.inverse().transform_vector((0.0, 0.0, 1.0)).to_tuple()
    moment = sum(share**2 * part for share, part in zip(axis, whole.principal_inertia.to_tuple(), strict=True))
    return whole.mass / depth, (whole.local_com.x, whole.local_com.y, 0.0), moment / whole.mass

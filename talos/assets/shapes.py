"""The built-in meshes. Each is centred on its origin and one metre across; a capsule is two metres tall."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

# (radius, y, the normal's radial part, the normal's y) for each ring of a surface of revolution, bottom to top.
Profile = list[tuple[float, float, float, float]]

BUILT_IN_MESHES = ("cube", "sphere", "plane", "capsule", "cylinder", "cone", "gem")

# Segments around a round shape, from the finest level of detail to the coarsest.
DETAIL = (40, 20, 10, 6)


@dataclass(frozen=True)
class Geometry:
    """Indexed triangles, wound anticlockwise. `finish` says how they are shaded."""

    vertices: NDArray[np.float32]  # (n, 6): position, normal
    triangles: NDArray[np.uint32]  # (m, 3)
    finish: Literal["smooth", "panels", "facets"] = "smooth"


@cache
def built_in(name: str, segments: int = DETAIL[0]) -> Geometry:
    """Return the named mesh. `segments` matters only to the round ones."""
    if name == "cube":
        return _panels([(axis, sign) for axis in range(3) for sign in (1, -1)], 0.5)
    if name == "plane":
        return _panels([(1, 1), (1, -1)], 0.0)
    if name == "gem":
        return _octahedron()
    return _revolve(_profile(name, segments), segments)


def _profile(name: str, segments: int) -> Profile:
    base: Profile = [(0, -0.5, 0, -1), (0.5, -0.5, 0, -1)]
    if name == "cylinder":
        return [*base, (0.5, -0.5, 1, 0), (0.5, 0.5, 1, 0), (0.5, 0.5, 0, 1), (0, 0.5, 0, 1)]
    if name == "cone":
        # A normal of no length at the tip leaves each side shaded by its base's normals alone, so no creases show.
        return [*base, (0.5, -0.5, 2 / 5**0.5, 1 / 5**0.5), (0, 0.5, 0, 1e-4)]
    lift = {"sphere": 0.0, "capsule": 0.5}[name]
    angles = np.linspace(0, np.pi / 2, (segments + 2) // 4 + 1)
    top = [(0.5 * out, 0.5 * up + lift, out, up) for out, up in zip(np.cos(angles), np.sin(angles), strict=True)]
    bottom = [(radius, -y, out, -up) for radius, y, out, up in reversed(top)]
    return bottom + (top if lift else top[1:])


def _revolve(profile: Profile, segments: int) -> Geometry:
    radius, y, out, up = (column[:, None] for column in np.array(profile).T)
    angle = np.linspace(0, 2 * np.pi, segments, endpoint=False)
    sin, cos = np.sin(angle), np.cos(angle)
    columns = np.broadcast_arrays(radius * sin, y, radius * cos, out * sin, up, out * cos)
    vertices = np.stack(columns, axis=-1).reshape(-1, 6).astype(np.float32)
    ring = np.arange(len(profile) - 1)[:, None] * segments
    here, beside = ring + np.arange(segments), ring + (np.arange(segments) + 1) % segments
    quads = np.stack([here, beside, beside + segments, here, beside + segments, here + segments], axis=-1)
    triangles = quads.reshape(-1, 3)
    a, b, c = vertices[triangles.T, :3]
    has_area = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9  # none at the poles and the hard edges
    return Geometry(vertices, triangles[has_area].astype(np.uint32))


def _panels(faces: list[tuple[int, int]], offset: float) -> Geometry:
    vertices = []
    for axis, sign in faces:
        normal, across, along = np.roll(np.eye(3), -axis, axis=0) * [[sign], [sign], [1]]
        corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        vertices += [[*(normal * offset + across * u + along * v), *normal] for u, v in corners]
    triangles = np.arange(len(faces))[:, None] * 4 + [0, 1, 2, 0, 2, 3]
    return Geometry(np.array(vertices, np.float32), triangles.reshape(-1, 3).astype(np.uint32), "panels")


def _octahedron() -> Geometry:
    normals = np.concatenate([np.eye(3), -np.eye(3)])
    around = [(2, 0), (0, 5), (5, 3), (3, 2)]
    triangles = [(a, b, 1) for a, b in around] + [(b, a, 4) for a, b in around]
    return Geometry(np.hstack([normals / 2, normals]).astype(np.float32), np.array(triangles, np.uint32), "facets")

"""The navigation mesh as observers are shown it, in the world's space."""

from typing import TYPE_CHECKING

import numpy as np

from talos.nav.mesh import CORNERS
from talos.nav.poses import Floats

if TYPE_CHECKING:
    from talos.nav.level import Level

_ARC = np.linspace(0, 1, 9)[:, None]
_UP = np.array([0.0, 1.0, 0.0])
_LIFT = 0.03 * _UP  # so that a floor does not hide the lines on it


def outlines(level: "Level") -> Floats:
    """Return each polygon's corners as (polygons, CORNERS + 1, 3), filled up with its first."""
    return level.to_world(level.graph.ground.shapes[:, : CORNERS + 1])


def edges(level: "Level") -> Floats:
    """Return each edge of the mesh once, and an arc for each link, as (n, 2 ends, 3)."""
    graph = level.graph
    mesh, corners = graph.mesh, graph.ground.shapes
    owner, edge = np.nonzero((mesh.polygons >= 0) & (mesh.neighbours < np.arange(len(corners))[:, None]))
    parts = [np.stack([corners[owner, edge], corners[owner, edge + 1]], axis=1)]
    for link in graph.links:
        start, end = np.array([link.start, link.end])
        arc = start + _ARC * (end - start) + _ARC * (1 - _ARC) * np.linalg.norm(end - start) * _UP
        parts.append(np.stack([arc[:-1], arc[1:]], axis=1))
    return level.to_world(np.concatenate(parts) + _LIFT)

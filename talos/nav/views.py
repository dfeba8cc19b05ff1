"""The navigation mesh as observers are shown it, in the world's space."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from talos.nav.graph import Graph
from talos.nav.links import Link
from talos.nav.mesh import CORNERS
from talos.nav.poses import Floats

if TYPE_CHECKING:
    from talos.nav.level import Level

_ARC = np.linspace(0, 1, 9)[:, None]
_UP = np.array([0.0, 1.0, 0.0])
_LIFT = 0.03 * _UP  # so that a floor does not hide the lines on it
_IN_LINE = 1e-6  # metres
_drawn: WeakKeyDictionary[Graph, Floats] = WeakKeyDictionary()  # a window asks in every frame


def outlines(level: "Level") -> Floats:
    """Return each polygon's corners as (polygons, CORNERS + 1, 3), filled up with its first."""
    return level.to_world(level.graph.ground.shapes[:, : CORNERS + 1])


def edges(level: "Level") -> Floats:
    """Return each edge of the mesh once, following the ground, and an arc for each link, as (n, 2 ends, 3)."""
    if (graph := level.graph_if_any()) is None:
        return np.empty((0, 2, 3))
    if graph not in _drawn:
        _drawn[graph] = np.concatenate([_draped(graph), *map(_arc, graph.links)])
    return level.to_world(_drawn[graph] + _LIFT)


def _draped(graph: Graph) -> Floats:
    """Return the sides of the height triangles whose middles lie on an edge that is their polygon's to draw."""
    mesh, corners = graph.mesh, graph.ground.shapes[:, :, ::2]
    sides = np.stack([mesh.detail, np.roll(mesh.detail, -1, axis=1)], axis=2).reshape(-1, 2, 3)
    owners, middles = np.repeat(np.arange(len(corners)), 3 * np.diff(mesh.detail_starts)), sides.mean(axis=1)[:, ::2]
    shown = np.zeros(len(sides), np.bool_)
    for k in range(CORNERS):
        (ax, az), (bx, bz) = ((corners[owners, end] - middles).T for end in (k, k + 1))
        on = (abs(ax * bz - az * bx) < _IN_LINE * np.hypot(bx - ax, bz - az)) & (ax * bx + az * bz < 0)
        shown |= on & (mesh.neighbours[owners, k] < owners)
    return np.compress(shown, sides, axis=0)


def _arc(link: Link) -> Floats:
    start, end = np.array([link.start, link.end])
    points = start + _ARC * (end - start) + _ARC * (1 - _ARC) * np.linalg.norm(end - start) * _UP
    return np.stack([points[:-1], points[1:]], axis=1)

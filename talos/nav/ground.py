"""Ground: a navigation mesh laid out as the arrays that the functions of `surface` read."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.nav import surface
from talos.nav.mesh import CORNERS, NavMesh
from talos.nav.poses import Floats

_CELLS_A_POLYGON = 2
_SPARE_RADIUS = 0.1  # metres, for a point that rounding has put just outside its polygon


class Ground(NamedTuple):
    """The arrays that the functions of `surface` take, in the order in which they take them."""

    shapes: Floats
    polys: NDArray[np.int64]
    detail: Floats
    grid: NDArray[np.int64]  # where each cell's list starts in this same array, and then the lists of polygons
    frame: Floats


def lay_out(mesh: NavMesh, costs: Mapping[int, float], climb: float) -> Ground:
    """Return the arrays. The columns of `polys` for hops and islands are left for a `Graph` to fill."""
    shapes = _shapes(mesh, costs)
    return Ground(shapes, _polys(mesh), _detail(mesh), *_grid(shapes, climb))


def _shapes(mesh: NavMesh, costs: Mapping[int, float]) -> Floats:
    shapes = np.zeros((len(mesh.polygons), surface.COST + 1, 3))
    rows = np.where(mesh.polygons >= 0, mesh.polygons, mesh.polygons[:, :1])
    shapes[:, :CORNERS], shapes[:, CORNERS] = mesh.vertices[rows], mesh.vertices[rows[:, 0]]
    low, high = shapes[:, :CORNERS].min(axis=1), shapes[:, :CORNERS].max(axis=1)
    owners = np.repeat(np.arange(len(shapes)), np.diff(mesh.detail_starts))
    np.minimum.at(low[:, 1], owners, mesh.detail[:, :, 1].min(axis=1))
    np.maximum.at(high[:, 1], owners, mesh.detail[:, :, 1].max(axis=1))
    shapes[:, surface.LOW], shapes[:, surface.HIGH], shapes[:, surface.COST, 0] = low, high, 1.0
    for area, cost in costs.items():
        shapes[mesh.areas == area, surface.COST, 0] = cost
    return shapes


def _polys(mesh: NavMesh) -> NDArray[np.int64]:
    polys = np.zeros((len(mesh.polygons), surface.END_MATE + 1), np.int64)
    owner, edge = np.nonzero(mesh.neighbours >= 0)
    ends = mesh.polygons[owner, (edge + 1) % mesh.sizes[owner]]
    polys[owner, surface.TWIN + edge] = (mesh.polygons[mesh.neighbours[owner, edge]] == ends[:, None]).argmax(axis=1)
    polys[:, :CORNERS], polys[:, surface.SIZE] = mesh.neighbours, mesh.sizes
    polys[:, surface.FIRST_TRIANGLE], polys[:, surface.END_TRIANGLE] = mesh.detail_starts[:-1], mesh.detail_starts[1:]
    return polys


def _detail(mesh: NavMesh) -> Floats:
    detail = np.full((len(mesh.detail), surface.CIRCLE + 1, 3), (0.0, 0.0, math.inf))
    detail[:, : surface.CIRCLE] = mesh.detail
    places = np.arange(len(detail)) - np.repeat(mesh.detail_starts[:-1], np.diff(mesh.detail_starts))
    firsts, flat = np.flatnonzero(places % surface.RUN == 0), mesh.detail[:, :, ::2].reshape(-1, 2)
    low, high = np.minimum.reduceat(flat, 3 * firsts), np.maximum.reduceat(flat, 3 * firsts)
    radii = np.linalg.norm(high - low, axis=1) / 2 + _SPARE_RADIUS
    detail[firsts, surface.CIRCLE] = np.column_stack([(low + high) / 2, radii * radii])
    return detail


def _grid(shapes: Floats, climb: float) -> tuple[NDArray[np.int64], Floats]:
    """Return the lists of the polygons whose boxes touch each cell of a grid, and that grid's `frame`."""
    low, high = shapes[:, surface.LOW, ::2], shapes[:, surface.HIGH, ::2]
    corner = low.min(axis=0)
    per_metre = math.sqrt(_CELLS_A_POLYGON * len(shapes) / (high.max(axis=0) - corner).prod())
    first, last = (((side - corner) * per_metre).astype(np.int64) for side in (low, high))
    (columns, rows), sizes = last.max(axis=0) + 1, last - first + 1
    counts = sizes.prod(axis=1)
    owners = np.repeat(np.arange(len(shapes)), counts)
    down, across = np.divmod(np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners], sizes[owners, 0])
    cells = (first[owners, 1] + down) * columns + first[owners, 0] + across
    order = np.argsort(cells, kind="stable")
    starts = np.searchsorted(cells[order], np.arange(columns * rows + 1)) + columns * rows + 1
    return np.concatenate([starts, owners[order]]), np.array([*corner, per_metre, columns, rows, climb])

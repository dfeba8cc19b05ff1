"""The stages of a bake, in order."""

import math
from collections.abc import Sequence

import numpy as np

from talos.nav.bake.areas import covered
from talos.nav.bake.contours import Contours, Longs, trace
from talos.nav.bake.detail import follow_ground, subdivide
from talos.nav.bake.distance import chamfer, distances, erode, smoothed
from talos.nav.bake.filters import sift
from talos.nav.bake.floors import Floors, compact
from talos.nav.bake.holes import Loop, joined
from talos.nav.bake.level import Floats, Grid, Ints, NoSurfaceError, Volume
from talos.nav.bake.outlines import simplify
from talos.nav.bake.polygons import convex_polygons
from talos.nav.bake.regions import tidy
from talos.nav.bake.voxels import rasterise, voxelise
from talos.nav.bake.watershed import flood, watershed
from talos.nav.mesh import BLOCKED, CORNERS, NavMesh, find_neighbours
from talos.scene.navigation import NavSettings

KERNELS = (rasterise, sift, chamfer, flood, subdivide)
_WALL_ERROR = (0.0, 0.8, 1.3)  # cells, by the cells eroded: a straightened edge must stay out of the wall


def build(corners: Floats, solids: Ints, volumes: Sequence[Volume], grid: Grid, settings: NavSettings) -> NavMesh:
    """Return the mesh over triangles that are given as (triangles, 3, 3)."""
    radius = math.ceil(settings.agent_radius / grid.cell - 1e-6)
    floors = compact(voxelise(corners, solids, grid, settings), grid, settings)
    _mark(floors, volumes, radius, settings)
    field = distances(floors)
    regions = tidy(floors, watershed(floors, smoothed(field, floors.links)))
    if not regions.any():
        raise NoSurfaceError(
            f'no floor is wide enough for an "agentRadius" of {settings.agent_radius:g} at a "cellSize" of '
            f"{grid.cell:g}; lower one of them"
        )
    contours = trace(floors, regions, field)
    rows, owners = _polygons(contours, simplify(contours, _WALL_ERROR[min(radius, 2)]))
    used = rows[rows >= 0]
    _, firsts, numbers = np.unique(contours.corners[used], return_index=True, return_inverse=True)
    polygons = np.full(rows.shape, -1, np.int32)
    polygons[rows >= 0] = numbers
    at = used[firsts]
    vertices: Floats = np.stack([contours.x[at], contours.heights[at], contours.z[at]], axis=1, dtype=np.float64)
    # With little eroded, a polygon's edge can hang over a drop, whose bottom is not its ground.
    reach = math.inf if radius >= 2 else settings.agent_height / 2
    detail, starts = follow_ground(floors, regions, vertices, polygons, owners, settings.cell_height, reach)
    areas = np.zeros(regions.max() + 1, np.uint8)
    areas[regions] = floors.areas
    sizes = (polygons >= 0).sum(axis=1, dtype=np.int32)
    neighbours = find_neighbours(polygons)
    return NavMesh(_placed(vertices, grid), polygons, sizes, neighbours, areas[owners], _placed(detail, grid), starts)


def _mark(floors: Floors, volumes: Sequence[Volume], radius: int, settings: NavSettings) -> None:
    """Block, erode, and then paint areas: the agent keeps its distance from a block as from a wall."""
    if not floors.areas.any():
        raise NoSurfaceError(
            f'every floor is too narrow for a "cellSize" of {settings.cell_size:g}, or has less headroom than an '
            f'"agentHeight" of {settings.agent_height:g}; lower one of them'
        )
    blocked = np.zeros(len(floors.areas), np.bool_)
    for volume in volumes:
        if volume.area == BLOCKED:
            blocked[covered(floors, volume, settings.cell_height, settings.agent_height, margin=0.5)] = True
    floors.remove(blocked)
    if not floors.areas.any():
        raise NoSurfaceError('a "blocked" navarea covers every floor; shrink it')
    erode(floors, radius)
    for volume in volumes:
        if volume.area != BLOCKED:
            rows = covered(floors, volume, settings.cell_height, settings.agent_height / 2, margin=0)
            floors.areas[rows[floors.areas[rows] != BLOCKED]] = volume.area


def _polygons(contours: Contours, chosen: Longs) -> tuple[Longs, Ints]:
    """Return each polygon's corners as rows of the contours, and its region."""
    regions: dict[int, dict[int, Loop]] = {}
    facts = (values[chosen].tolist() for values in (contours.regions, contours.loops, contours.x, contours.z))
    for row, region, loop, x, z in zip(chosen.tolist(), *facts, strict=True):
        regions.setdefault(region, {}).setdefault(loop, []).append((x, z, row))
    rows, owners = [], []
    for region, loops in regions.items():
        for polygon in convex_polygons(joined(list(loops.values()))):
            rows.append([corner[2] for corner in polygon] + [-1] * (CORNERS - len(polygon)))
            owners.append(region)
    return np.array(rows), np.array(owners, np.int32)


def _placed(points: Floats, grid: Grid) -> Floats:
    """Return points in the world, rounded so that a floor at 0.3 is not at 0.30000001."""
    placed = points * grid.scale + grid.origin
    placed[..., 1] = placed[..., 1].round(4)
    return placed.round(9) + 0.0

"""Turns a survey into what the bake and the graph take: triangles, volumes, costs and links, in the mesh's axes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from talos.assets.store import Assets
from talos.errors import TalosError
from talos.math import Vec3
from talos.nav.bake import Volume
from talos.nav.links import Link
from talos.nav.mesh import BLOCKED
from talos.nav.poses import Floats, laid_flat, rotated
from talos.nav.shapes import WALL_HEIGHT, Surface, flat_surface, solid_surface
from talos.nav.survey import Form, Item, Survey, Way, Zone
from talos.physics.backend import Heightfield, Pose, Shape, Trimesh
from talos.physics.components import Collider
from talos.physics.recipes import flattened
from talos.physics.shaping import shape_of
from talos.scene.meta import Triple

MOST_COSTS = 59  # the area ids between `BLOCKED` and the links'
_MARGIN = 5.0  # metres of floor beyond the outermost things of a 2D scene that has no bounds


class Geometry(NamedTuple):
    """A level, ready to be baked."""

    vertices: Floats
    triangles: NDArray[np.int64]
    solids: NDArray[np.int64]  # for each triangle, the convex shape that it closes, or -1
    volumes: list[Volume]
    costs: dict[int, float]
    links: list[Link]


def shapes_of(survey: Survey, assets: Assets, planar: bool) -> tuple[Shape, ...]:
    """Return each solid's shape. Raises `TalosError`, naming the entity, if one has none."""
    known: dict[tuple[Form, Triple], Shape] = {}
    for item in survey.solids:
        if (key := (item.props, item.scale)) not in known:
            form = item.props
            try:
                collider = Collider(cast(Any, form.shape), Vec3(*form.size), form.radius, form.height, asset=form.asset)
                known[key] = shape_of(collider, Vec3(*item.scale), assets, planar)
            except TalosError as error:
                raise TalosError(f'entity "{item.entity}": {error}') from None
    return tuple(known[item.props, item.scale] for item in survey.solids)


def geometry_of(
    survey: Survey, shapes: Sequence[Shape], planar: bool, bounds: tuple[Triple, Triple] | None
) -> Geometry:
    """Return the level. In 2D every collider is a wall, on a floor that covers `bounds` or else all that there is."""
    ids = {cost: number for number, cost in enumerate(_costs(survey.areas), 1)}
    # Of two that overlap the later wins, so the dearer comes later.
    areas = sorted(survey.areas, key=lambda item: item.props.cost)
    volumes = [_volume(item, BLOCKED if item.props.blocked else ids[item.props.cost], planar) for item in areas]
    alike: dict[Shape, list[Item[Form]]] = defaultdict(list)
    for shape, item in zip(shapes, survey.solids, strict=True):
        alike[shape].append(item)
    parts = [(_copies(shape, items, planar), _closed(shape, planar)) for shape, items in alike.items()]
    links = [_link(item, planar) for item in survey.links]
    if planar:
        corners = [
            volume.matrix[:3, 3] + side * abs(volume.matrix[:3, :3]).sum(1)
            for volume in volumes
            for side in (-0.5, 0.5)
        ]
        ends = [end for link in links for end in (link.start, link.end)]
        everything = [np.reshape([*corners, *ends], (-1, 3)), *(points.reshape(-1, 3) for (points, _), _ in parts)]
        floor, lids = _floor(np.concatenate(everything), bounds)
        parts.append((floor, False))
        volumes.append(lids)
    vertices, triangles, solids = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], [np.empty(0, np.int64)]
    count = 0
    for (points, faces), closed in parts:
        firsts = count + points.shape[1] * np.arange(len(points))
        vertices.append(points.reshape(-1, 3))
        triangles.append((firsts[:, None, None] + faces).reshape(-1, 3))
        solids.append(np.repeat(firsts if closed else np.full(len(firsts), -1), len(faces)))
        count += len(vertices[-1])
    costs = {number: cost for cost, number in ids.items()}
    return Geometry(np.concatenate(vertices), np.concatenate(triangles), np.concatenate(solids), volumes, costs, links)


def _closed(shape: Shape, planar: bool) -> bool:
    return not planar and not isinstance(shape, Trimesh | Heightfield)


def _costs(areas: Sequence[Item[Zone]]) -> list[float]:
    costs = sorted({item.props.cost for item in areas if not item.props.blocked})
    if len(costs) > MOST_COSTS:
        raise TalosError(f"the scene's navareas have {len(costs)} different costs; use at most {MOST_COSTS}")
    return costs


def _turn(item: Item[Any], planar: bool) -> Floats:
    return np.array(flattened(Pose(item.position, item.rotation)).rotation if planar else item.rotation)


def _copies(shape: Shape, items: Sequence[Item[Form]], planar: bool) -> Surface:
    """Return a shape's points for each entity that has it, as (entities, points, 3), and its triangles."""
    points, faces = flat_surface(shape) if planar else solid_surface(shape)
    turns, places = np.array([_turn(item, planar) for item in items]), np.array([item.position for item in items])
    copies = rotated(turns[:, None], points[None]) + places[:, None]
    if planar:
        copies = laid_flat(copies)
        copies[..., 1] = points[:, 2]
    return copies, faces


def _volume(item: Item[Zone], area: int, planar: bool) -> Volume:
    sides = np.maximum(np.abs(np.multiply(item.props.size, item.scale)), 1e-6)
    axes, matrix = rotated(_turn(item, planar), np.diag(sides)), np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes.T, item.position
    if planar:
        matrix[:3, :2], matrix[:3, 2], matrix[:3, 3] = (
            laid_flat(axes[:2]).T,
            (0, WALL_HEIGHT, 0),
            laid_flat(item.position),
        )
    return Volume(matrix, area)


def _link(item: Item[Way], planar: bool) -> Link:
    way = item.props
    ends = rotated(_turn(item, planar), np.multiply((way.start, way.end), item.scale)) + item.position
    link = Link(way.start, way.end, cast(Any, way.kind), way.bidirectional, way.action, way.hold, item.entity)
    return link._between(*(laid_flat(ends) if planar else ends).tolist())


def _floor(points: Floats, bounds: tuple[Triple, Triple] | None) -> tuple[Surface, Volume]:
    """Return the floor of a 2D scene, and a volume that keeps the tops of its walls from being walked on."""
    if bounds is None and not len(points):
        raise TalosError("meta.nav: nothing says how far this 2D scene reaches; set meta.bounds, or add its walls")
    rim = np.array([points.min(0) - _MARGIN, points.max(0) + _MARGIN]) if bounds is None else laid_flat(bounds)
    (left, _, top), (right, _, bottom) = np.sort(rim, axis=0)
    corners = np.array([[(left, 0, top), (left, 0, bottom), (right, 0, bottom), (right, 0, top)]])
    both = np.concatenate([points, rim])
    matrix = np.diag([*(np.ptp(both, axis=0) + _MARGIN), 1.0])
    matrix[:3, 3] = (both.min(0) + both.max(0)) / 2
    # A block takes away the floors within an agent's height below it, which here is two walls'.
    matrix[1] = 0, WALL_HEIGHT / 2, 0, 2.5 * WALL_HEIGHT
    return (corners, np.array([(0, 1, 2), (0, 2, 3)])), Volume(matrix, BLOCKED)

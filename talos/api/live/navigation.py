"""Navigation on the wire: finds a route, and describes the mesh."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.api.live.numbers import shortest
from talos.api.source import MeshQuery
from talos.game import Game
from talos.wire import ApiError, NavLinkView, NavMeshView, NavPolyView, PathLink, PathRequest, PathResult

if TYPE_CHECKING:
    from talos.nav.links import Link
    from talos.nav.mesh import NavMesh

_ORIGIN = (0.0, 0.0, 0.0)
_WALKABLE = 1  # the one flag, which every polygon has


def find(game: Game, request: PathRequest) -> PathResult:
    """Find one route."""
    status, waypoints, length, links = game.path(request.from_, request.to)
    points = [tuple(point) for point in _short([tuple(point) for point in waypoints])]
    return PathResult(status, points, _short([length])[0], game.frame, tuple(PathLink(*each) for each in links))


def survey(game: Game, query: MeshQuery) -> Callable[[], NavMeshView]:
    """Take the mesh, which never changes once baked. What is returned describes it, on any thread."""
    from talos.nav.views import outlines  # a game that is never asked has no need of the package

    if not game.nav.exists:
        return partial(NavMeshView, [], 0.0, (_ORIGIN, _ORIGIN))
    level = game.nav._level
    return partial(_describe, level.graph.mesh, outlines(level), game.nav.links, query)


def _describe(mesh: "NavMesh", corners: NDArray[np.float64], links: "list[Link]", query: MeshQuery) -> NavMeshView:
    spokes = corners - corners[:, :1]
    sizes = np.linalg.norm(np.cross(spokes[:, :-1], spokes[:, 1:]), axis=2).sum(axis=1) / 2
    low, high = corners.min(axis=1), corners.max(axis=1)
    chosen = _choose(low, high, query)
    columns = _short(corners[chosen]), mesh.sizes[chosen].tolist(), mesh.areas[chosen].tolist(), _short(sizes[chosen])
    polys = [NavPolyView(row[:count], area, _WALKABLE, size) for row, count, area, size in zip(*columns, strict=True)]
    bounds = _short([low.min(axis=0), high.max(axis=0)])
    views = tuple(
        NavLinkView(start, end, link.kind, link.bidirectional, link.auto, *link._press, link.entity)
        for link, (start, end) in zip(links, _short([(link.start, link.end) for link in links]), strict=True)
    )
    return NavMeshView(polys, _short([sizes.sum()])[0], (bounds[0], bounds[1]), views)


def _choose(low: NDArray[np.float64], high: NDArray[np.float64], query: MeshQuery) -> NDArray[np.intp]:
    if query.bounds is None:
        chosen = np.arange(len(low))
        refusal = "nav-bounds-required: the navmesh has {} polygons, and the limit is {}; ask for a part of it"
    else:
        chosen = np.flatnonzero(((low <= query.bounds[3:]) & (high >= query.bounds[:3])).all(axis=1))
        refusal = "nav-bounds-too-large: these bounds hold {} polygons, and the limit is {}; ask for a smaller part"
    if len(chosen) > query.most:
        remedy = " with bounds=minX,minY,minZ,maxX,maxY,maxZ"
        raise ApiError("bad_request", refusal.format(len(chosen), query.most) + remedy)
    return chosen


def _short(numbers: ArrayLike) -> list[Any]:
    rounded = np.array(numbers, np.float32) + np.float32(0)  # adding 0 takes the sign off a zero
    return shortest(rounded).tolist()  # type: ignore[no-any-return]

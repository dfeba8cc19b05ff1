"""`game.nav`: questions about the navigation mesh, asked and answered in the world's space."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.core.arguments import Numbers, as_vector
from talos.errors import TalosError
from talos.math import Vec3
from talos.nav import probes, views
from talos.nav.agent import AgentHandle
from talos.nav.components import NavAgent
from talos.nav.graph import Graph
from talos.nav.level import Level, level_of
from talos.nav.links import Link
from talos.nav.path import STATUSES, Crossing, Path, Paths, Wall
from talos.nav.poses import Floats
from talos.nav.search import POINT_LINK, POINT_POLY

if TYPE_CHECKING:
    from talos.game import Entity, Game

_STATUS_NAMES = np.array(STATUSES)
_SEED_BITS = 62
_LONGEST_WALK = 1e8  # metres: it leaves any mesh, and a longer one would round away the share at which it does


class Navigator:
    """Asking changes nothing in the game, except that `random_point` draws from `game.rng`."""

    def __init__(self, game: "Game") -> None:
        self._game = game

    @property
    def _level(self) -> Level:
        """The mesh's keeper, for the engine's own use."""
        return level_of(self._game, self._game.meta)

    @property
    def exists(self) -> bool:
        """Whether there is a mesh: false in a scene that has nowhere to stand, and no `meta.nav` that asks for one."""
        return self._level.graph_if_any() is not None

    @property
    def links(self) -> list[Link]:
        """The declared links and then the generated ones, with their ends on the mesh."""
        level = self._level
        return [link._between(*level.to_world(np.array([link.start, link.end])).tolist()) for link in level.graph.links]

    def path(self, start: Numbers, goal: Numbers) -> Path:
        """Return the cheapest route between two points, each first taken to the nearest on the mesh."""
        level = self._level
        ends = _inward(level, start, "a path's start"), _inward(level, goal, "a path's goal")
        if (graph := level.graph_if_any()) is None:
            return Path("failed", [], 0.0, [])
        status, length, rows = graph.route(*ends)
        waypoints = [_outward(level, row) for row in rows]
        links = _crossings(graph, [row[POINT_LINK] for row in rows]) if graph.links else []
        return Path(STATUSES[status], waypoints, length, links)

    def paths(self, starts: ArrayLike, goals: ArrayLike) -> Paths:
        """Return the route from each of (n, 3) points to each of as many. Either side may be one point for all."""
        level, ends = self._level, (_points(starts, "starts"), _points(goals, "goals"))
        if len(ends[0]) != len(ends[1]) and 1 not in map(len, ends):
            raise TalosError(f"there are {len(ends[0])} starts and {len(ends[1])} goals; give as many of each, or one")
        graph = level.graph
        starts, goals = np.broadcast_arrays(*map(level.to_mesh, ends))
        found = graph.routes(starts, goals)
        points = level.to_world(found.points)

        def one(index: int) -> Path:
            rows = slice(found.starts[index], found.starts[index + 1])
            waypoints = [Vec3(*point) for point in points[rows].tolist()]
            links = _crossings(graph, found.links[rows].tolist())
            return Path(STATUSES[found.statuses[index]], waypoints, float(found.lengths[index]), links)

        return Paths(_STATUS_NAMES[found.statuses], found.lengths, found.starts, points, one)

    def nearest(self, point: Numbers, within: float | None = None) -> Vec3 | None:
        """Return the nearest point on the mesh, or None if that is farther than `within` sideways, or up or down."""
        level, reach = self._level, None if within is None else _distance(within, "within")
        polygons, points = level.graph.snap(np.array([_inward(level, point, "the point")]), reach, reach)
        return None if polygons[0] < 0 else _outward(level, points[0].tolist())

    def wall_between(self, start: Numbers, goal: Numbers) -> Wall | None:
        """Return where a straight walk meets the mesh's edge, or None. It ignores `goal`'s height."""
        level = self._level
        stopped, origin, (*point, run_x, run_z) = _walk(level, start, goal, sliding=False)
        if not stopped:
            return None
        normal = _outward(level, (run_z, 0.0, -run_x)).normalized()
        return Wall(_outward(level, point), normal, math.dist(origin, point))

    def slide(self, start: Numbers, goal: Numbers) -> Vec3:
        """Return where a short move ends that keeps to the mesh, and slides along any edge in its way."""
        level = self._level
        return _outward(level, _walk(level, start, goal, sliding=True)[2])

    def random_point(self, start: Numbers, radius: float = math.inf) -> Vec3:
        """Return a point that can be reached from `start`, within `radius` of it as seen from above."""
        level, radius = self._level, _distance(radius, "radius")
        graph = level.graph
        poly, at = _stand(level, graph, start)
        count, seed = len(graph.ground.polys), self._game.rng.getrandbits(_SEED_BITS)
        probes.scatter(
            *graph.ground[:3], graph.hops, poly, radius, seed, np.empty(count, np.int64), np.zeros(count), at
        )
        return _outward(level, at.tolist())

    def edges(self) -> Floats:
        """Return the lines that show the mesh and its links, as (n, 2 ends, 3)."""
        return views.edges(self._level)

    def agent(self, entity: "Entity | str") -> AgentHandle:
        """Return what `ctx.nav` is to that entity's own behaviours."""
        found = self._game.entity(entity)
        found[NavAgent]
        self._game._subsystems.require([NavAgent])
        return cast(AgentHandle, self._game._contexts["nav"](found))

    def rebake(self) -> None:
        """Bake the mesh again from the colliders, areas and links as they are now, as when a door has opened."""
        self._game._subsystems.wake(["nav"])
        self._level.rebake()


def _inward(level: Level, point: Numbers, what: str) -> Sequence[float]:
    x, y, z = as_vector(point, what)
    return level.to_mesh(np.array([x, y, z])).tolist() if level.planar else (x, y, z)


def _outward(level: Level, row: Sequence[float]) -> Vec3:
    return Vec3(*level.to_world(np.array(row[:3])).tolist()) if level.planar else Vec3(row[0], row[1], row[2])


def _stand(level: Level, graph: Graph, start: Numbers) -> tuple[int, Floats]:
    """Return the polygon nearest to a point, and the nearest point with room for two more numbers after it."""
    point = _inward(level, start, "the start")
    rows = graph.route(point, point)[2]
    if not rows:
        raise TalosError(
            f"the start, {tuple(start)}, is off the navmesh; game.nav.nearest() finds a point that is on it"
        )
    return int(rows[0][POINT_POLY]), np.array(rows[0])


def _walk(level: Level, start: Numbers, goal: Numbers, sliding: bool) -> tuple[bool, list[float], list[float]]:
    """Return whether a wall stopped a walk, where it set out, and where it ended with the run of that wall."""
    graph = level.graph
    poly, at = _stand(level, graph, start)
    origin, (x, _, z) = at[:3].tolist(), _inward(level, goal, "the goal")
    dx, dz = x - origin[0], z - origin[2]
    if (length := math.hypot(dx, dz)) > _LONGEST_WALK:
        x, z = origin[0] + dx * _LONGEST_WALK / length, origin[2] + dz * _LONGEST_WALK / length
    return bool(probes.walk(*graph.ground[:3], poly, x, z, sliding, at)), origin, at.tolist()


def _crossings(graph: Graph, links: Sequence[float]) -> list[Crossing]:
    taken = ((at, int(index), graph.links[int(index)]) for at, index in enumerate(links) if index >= 0)
    return [Crossing(at, index, link.kind, *link._press, link.entity) for at, index, link in taken]


def _points(value: ArrayLike, what: str) -> NDArray[np.float64]:
    try:
        points = np.asarray(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        points = np.array(math.nan)
    if points.shape == (0,) or (points.ndim in (1, 2) and points.shape[-1] == 3 and np.isfinite(points).all()):
        return points.reshape(-1, 3)
    raise TalosError(f"{what} takes one point, or an array of (n, 3), and each number must be finite")


def _distance(value: object, what: str) -> float:
    if isinstance(value, Real) and float(value) >= 0:
        return float(value)
    raise TalosError(f"{what} takes a number of metres, 0 or more, not {value!r}")

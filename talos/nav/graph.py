"""Graph: a navigation mesh with its costs and links, laid out for the kernels that search it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.nav import search, surface
from talos.nav.ground import lay_out
from talos.nav.links import Link
from talos.nav.mesh import CORNERS, NavMesh
from talos.nav.poses import Floats
from talos.nav.search import END_POINT, LENGTH, POINT_LINK, POINT_POLY, STATUS, find_routes
from talos.scene.navigation import NavSettings

_LEAST_REACH, _LEAST_RISE = 2.0, 4.0
_SPARE_POINTS = 4096


@dataclass(frozen=True, eq=False)
class Routes:
    """Many routes. Route `i` has the rows from `starts[i]` to `starts[i + 1]`, the first being where it sets out."""

    statuses: NDArray[np.int64]
    lengths: Floats
    starts: NDArray[np.int64]
    points: Floats  # (points, 3)
    polygons: NDArray[np.int64]  # one that each point is on
    links: NDArray[np.int64]  # the link that leads from each point to the next, or -1 to walk


class Graph:
    """Answers depend on the question alone. It has one scratch space, so one thread at a time may ask."""

    def __init__(self, mesh: NavMesh, settings: NavSettings, costs: Mapping[int, float] | None = None) -> None:
        """`costs` gives, for an area id, how many metres a metre there counts as: at least 1, which is the default."""
        self.mesh, self.settings = mesh, settings
        # How far from the mesh, sideways and up or down, a point may be and still be taken to it.
        self.reach = max(_LEAST_REACH, 3 * settings.agent_radius)
        self.rise = max(_LEAST_RISE, 2 * settings.agent_height)
        self.ground = lay_out(mesh, costs or {}, settings.agent_climb)
        self._find = find_routes.prepare()
        self._one = np.zeros((1, LENGTH + 1))
        self._lay([], np.empty((0, 2), np.int64))

    def connect(self, links: Sequence[Link]) -> list[Link]:
        """Make these the graph's links, with their ends taken to the mesh. Return those that are too far from it."""
        ends = np.array([(link.start, link.end) for link in links], np.float64).reshape(-1, 3)
        polygons, points = self.snap(ends, rise=self.settings.agent_height)
        polygons, pairs = polygons.reshape(-1, 2), points.reshape(-1, 2, 3).tolist()
        held = polygons.min(axis=1) >= 0
        kept = [link._between(*pair) for link, pair, fits in zip(links, pairs, held, strict=True) if fits]
        self._lay(kept, polygons[held])
        return [link for link, fits in zip(links, held, strict=True) if not fits]

    def route(self, start: Sequence[float], goal: Sequence[float]) -> tuple[int, float, list[list[float]]]:
        """Return one route's status, its length, and its points as rows of x, y, z, polygon and link."""
        self._one[0, :STATUS] = (*start, *goal)
        self._find(*self._arrays, self.reach, self.rise, self._one)
        status, end, length = self._one[0, STATUS:].tolist()
        return int(status), length, self._points[: int(end)].tolist()

    def routes(
        self, starts: ArrayLike, goals: ArrayLike, reach: float | None = None, rise: float | None = None
    ) -> Routes:
        """Return the route from each of (n, 3) points to each of as many."""
        answers = np.empty((len(np.asarray(starts)), LENGTH + 1))
        answers[:, :3], answers[:, 3:STATUS] = starts, goals
        limits = self.reach if reach is None else reach, self.rise if rise is None else rise
        done, written, parts = 0, 0, [self._points[:0]]
        while done < len(answers):
            count = self._find(*self._arrays, *limits, answers[done:])
            parts.append(self._points[: int(answers[done + count - 1, END_POINT])].copy())
            answers[done : done + count, END_POINT] += written
            done, written = done + count, written + len(parts[-1])
        points, firsts = np.concatenate(parts), np.zeros(len(answers) + 1, np.int64)
        firsts[1:] = answers[:, END_POINT]
        return Routes(
            answers[:, STATUS].astype(np.int64),
            answers[:, LENGTH].copy(),
            firsts,
            points[:, :3].copy(),
            points[:, POINT_POLY].astype(np.int64),
            points[:, POINT_LINK].astype(np.int64),
        )

    def snap(
        self, points: Floats, reach: float | None = None, rise: float | None = None
    ) -> tuple[NDArray[np.int64], Floats]:
        """Return the nearest polygon to each of (n, 3) points, and the nearest point; or -1 and the point itself."""
        found = self.routes(points, points, reach, rise)  # a route to where it starts is that one point
        on = found.statuses == search.COMPLETE
        polygons, snapped = np.full(len(points), -1, np.int64), np.array(points, np.float64)
        polygons[on], snapped[on] = found.polygons[found.starts[:-1][on]], found.points[found.starts[:-1][on]]
        return polygons, snapped

    def _lay(self, links: list[Link], polygons: NDArray[np.int64]) -> None:
        rows: list[tuple[Any, ...]] = []
        for index, (link, (here, there)) in enumerate(zip(links, polygons.tolist(), strict=True)):
            toll = self.settings.agent_height if link.auto else 0.0  # so that nobody leaps to save a step
            rows.append((here, *link.start, *link.end, there, index, toll))
            if link.bidirectional:
                rows.append((there, *link.end, *link.start, here, index, toll))
        table = np.array(sorted(rows, key=lambda row: row[0]), np.float64).reshape(-1, search.HOP_TOLL + 2)
        polys = self.ground.polys
        firsts = np.searchsorted(table[:, 0], np.arange(len(polys) + 1))
        polys[:, surface.FIRST_HOP], polys[:, surface.END_HOP] = firsts[:-1], firsts[1:]
        self.links, self.hops = tuple(links), table[:, 1:].copy()
        nodes = CORNERS * len(polys) + len(table) + search.SPARE_NODES
        self._points = np.empty((nodes + len(table) + _SPARE_POINTS, POINT_LINK + 1))
        scratch = np.zeros((nodes, search.SPOT_COLUMNS)), np.zeros((nodes, search.MARK_COLUMNS), np.int64)
        islands = _islands(self.mesh, polygons)
        among = np.concatenate([np.argsort(islands, kind="stable"), np.zeros(nodes, np.int64)])
        sizes = np.bincount(islands)
        polys[:, surface.END_MATE] = np.cumsum(sizes)[islands]
        polys[:, surface.FIRST_MATE] = polys[:, surface.END_MATE] - sizes[islands]
        self._arrays = (*self.ground, self.hops, *scratch, among, self._points)


def _islands(mesh: NavMesh, linked: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return for each polygon the first of those that edges and links join it to, whichever way the links lead."""
    owner, edge = np.nonzero(mesh.neighbours >= 0)
    pairs = np.concatenate([np.stack([owner, mesh.neighbours[owner, edge]], axis=1), linked])
    roots = np.arange(len(mesh.polygons))
    while len(pairs := pairs[pairs[:, 0] != pairs[:, 1]]):
        np.minimum.at(roots, pairs.max(axis=1), pairs.min(axis=1))
        while (roots != roots[roots]).any():
            roots = roots[roots]
        pairs = roots[pairs]
    return roots

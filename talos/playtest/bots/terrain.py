"""Where a character can stand: spots, in islands within which it can walk. A navmesh gives them, or side-on, rays."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from talos.errors import TalosError
from talos.game.game import Game
from talos.math import Vec3
from talos.nav import surface
from talos.nav.graph import Graph
from talos.nav.level import Level
from talos.nav.poses import Floats
from talos.nav.survey import Survey
from talos.physics.backend import Sieve
from talos.physics.components import Collider, Controller
from talos.physics.rays import checked_line
from talos.physics.steering import Space
from talos.playtest.bots.volumes import Box, around, box_of
from talos.scene.navigation import NavSettings

NOWHERE = -1
DOWN, UP = Vec3(0, -1, 0), Vec3(0, 1, 0)
_MOST_SPOTS = 700  # on rims, and as many again within
_MOST_CELLS = 1_000_000
_MOST_PERCHES, _MOST_COLUMNS, _MOST_STOREYS = 600, 2000, 24
_COLUMN = 0.4  # metres
_MOST_LINES = 50_000  # that are remembered
_EVERYTHING = Sieve()


class Terrain:
    """`points` are the spots, `islands` has the island of each, and `outward` the way off the rim, for those on one.

    A `generous` one is for proofs: it has every gap that the character might fit through. An `opening` one is
    the first of its scene, which every run needs, so its mesh is kept on disk.
    """

    def __init__(
        self, game: Game, survey: Survey, body: Controller, generous: bool = False, opening: bool = False
    ) -> None:
        self._game, self.space, self.survey, self._opening = game, Space.of(game.meta), survey, opening
        self.fixed = frozenset(item.entity for item in survey.solids)
        self.areas: dict[int, float] = {}
        self.spacing = _COLUMN
        self._radius, self._height, self._step = body.radius, body.height, body.step_height
        self._lines: dict[tuple[Vec3, Vec3], bool] = {}  # whether each is clear
        self._level: Level | None = None
        self._graph: Graph | None = None
        self._spots: list[tuple[Sequence[float], int, Sequence[float]]] = []
        boxes = {id: box_of(game, game[id].handle, Collider) for id in (item.entity for item in survey.solids)}
        extent = around(list(boxes.values()))
        if self.space is not Space.SIDE_ON:
            self._bake(body, extent, generous)
        elif extent is not None:
            self._scan(extent, math.cos(math.radians(body.max_slope + 1)))
        self._meshed = len(self._spots) if self._graph else 0
        if self.space is Space.SOLID:
            self._perch(boxes)
        self.points: Floats = np.array([spot[0] for spot in self._spots], np.float64).reshape(-1, 3)
        self.islands = np.array([spot[1] for spot in self._spots], np.int64)
        self.outward: Floats = np.array([spot[2] for spot in self._spots], np.float64).reshape(-1, 3)

    def snap(self, place: Sequence[float], reach: float = 1.0, rise: float = 0.6) -> tuple[int, Vec3]:
        """Return the island at a place and the nearest point of it; or `NOWHERE` and the place."""
        found = self._on_mesh(place, reach, rise)
        if len(others := self.points[self._meshed :]):
            ways = others - (place[0], place[1], 0 if self.space is Space.SIDE_ON else place[2])
            far = np.where(np.abs(ways[:, 1]) <= rise, np.linalg.norm(ways, axis=1), np.inf)
            if far[best := int(far.argmin())] <= (math.dist(found[1], place) if found else reach + rise):
                found = int(self.islands[self._meshed + best]), Vec3(*others[best].tolist())
        return found or (NOWHERE, Vec3.of(place))

    def walk(self, start: Vec3, goal: Vec3) -> list[Vec3]:
        """Return the corners of a walk within an island, ending with `goal`."""
        if self._graph is None or self._level is None or self._on_mesh(goal, 0.5, 0.6) is None:
            return [goal]
        game = self._game
        # The scene's own mesh knows the ground that its author wants avoided.
        if game.meta.nav is not None and self.survey.areas:
            path = game.path(start, goal)
            if path.status == "complete" and not path.links and path.waypoints[-1].distance(goal) < 0.5:
                return [*path.waypoints[1:-1], goal]
        rows = self._graph.route(*self._level.to_mesh([start, goal]).tolist())[2]
        corners = self._level.to_world(np.array(rows).reshape(-1, 5)[1:-1, :3])
        return [*(Vec3(*corner) for corner in corners.tolist()), goal]

    def is_clear(self, start: Vec3, end: Vec3) -> bool:
        """Return whether nothing fixed lies on a line, but for one-way platforms."""
        if (clear := self._lines.get((start, end))) is None:
            if len(self._lines) == _MOST_LINES:
                self._lines.clear()
            clear = self._lines[start, end] = self._cast(start, end)
        return clear

    def _cast(self, start: Vec3, end: Vec3) -> bool:
        game, way, sieve = self._game, end - start, _EVERYTHING
        if (length := way.length()) < 1e-3 or (queries := game._queries) is None:
            return True
        lines = [checked_line(start, way, length)]
        while (hit := queries.cast_rays(lines, sieve)[0]) is not None and hit.handle not in sieve.exclude:
            if game._ids.id_of(hit.handle) in self.fixed and not game.world.get(hit.handle, Collider).one_way:
                return False
            sieve = Sieve(sieve.exclude | {hit.handle})
        return True

    def _on_mesh(self, place: Sequence[float], reach: float, rise: float) -> tuple[int, Vec3] | None:
        if self._graph is None or self._level is None:
            return None
        polygons, points = self._graph.snap(self._level.to_mesh([place]), reach, rise)
        if polygons[0] < 0:
            return None
        island = int(self._graph.ground.polys[polygons[0], surface.FIRST_MATE])
        return island, Vec3(*self._level.to_world(points[0]).tolist())

    def _bake(self, body: Controller, extent: Box | None, generous: bool) -> None:
        game, size = self._game, extent.size if extent else Vec3(0, 0, 0)
        coarsest = math.sqrt(size.x * (size.z if self.space is Space.SOLID else size.y) / _MOST_CELLS)
        cell = max(body.radius / (4 if generous else 2), coarsest, 0.01)
        radius = math.floor(body.radius / (2 if generous else 1) / cell + 1e-3) * cell
        settings = NavSettings(
            round(radius, 3),
            round(body.height * (0.9 if generous else 1), 3),
            round(body.step_height, 3),
            min(body.max_slope + generous, 89),
            round(cell, 3),
        )
        level = Level(game, structs.replace(game.meta, nav=settings))
        level.pinned, level.opening = Survey(self.survey.solids, (), ()), self._opening
        try:
            self._level, self._graph = level, level.graph
        except TalosError:  # there is nowhere to stand
            return
        self._sample(level, level.graph)

    def _sample(self, level: Level, graph: Graph) -> None:
        mesh, islands = graph.mesh, graph.ground.polys[:, surface.FIRST_MATE].astype(np.int64)
        owner, corner = np.nonzero((mesh.neighbours < 0) & (mesh.polygons >= 0))
        starts = mesh.vertices[mesh.polygons[owner, corner]]
        runs = mesh.vertices[mesh.polygons[owner, (corner + 1) % mesh.sizes[owner]]] - starts
        lengths = np.linalg.norm(runs, axis=1)
        self.spacing = max(1.0, float(lengths.sum()) / _MOST_SPOTS)
        counts = np.ceil(lengths / self.spacing).astype(np.int64)
        edges = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(edges)) - np.repeat(np.cumsum(counts) - counts, counts) + 0.5) / counts[edges]
        rim = level.to_world(starts[edges] + runs[edges] * shares[:, None])
        outward = level.to_world(np.cross(runs[edges], UP) / lengths[edges, None])
        self._spots += zip(rim.tolist(), islands[owner[edges]].tolist(), outward.tolist(), strict=True)

        first, sides = mesh.detail[:, 0], mesh.detail[:, 1:] - mesh.detail[:, :1]
        areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2
        homes = np.repeat(islands, np.diff(mesh.detail_starts))
        self.areas = {int(island): float(areas[homes == island].sum()) for island in np.unique(islands)}
        count = min(math.ceil(areas.sum() / 4), _MOST_SPOTS)
        picked = np.searchsorted(np.cumsum(areas), (np.arange(count) + 0.5) / count * areas.sum())
        weights = np.outer(np.arange(1, count + 1), (0.7548777, 0.5698403)) % 1  # spreads evenly, with no chance
        weights = np.where(weights.sum(axis=1, keepdims=True) > 1, 1 - weights, weights)
        inner = level.to_world(first[picked] + (sides[picked] * weights[:, :, None]).sum(axis=1))
        self._spots += zip(inner.tolist(), homes[picked].tolist(), [(0, 0, 0)] * count, strict=True)

    def _perch(self, boxes: dict[str, Box]) -> None:
        """Add the tops that are too narrow for the mesh, such as pillars and beams."""
        island = max(self.areas, default=0)
        for id, box in list(boxes.items())[:_MOST_PERCHES]:
            size, centre, spots = box.size, box.centre, []
            if not math.isfinite(sum(size)) or min(size.x, size.z) > 3:
                continue
            along = Vec3(size.x, 0, 0) if size.x > size.z else Vec3(0, 0, size.z)
            count = min(max(int(along.length() / 1.5), 1), 30)
            for index in range(count):
                above = centre.with_y(box.high.y + 0.1) + along * ((index + 0.5) / count - 0.5)
                hit = self._game.raycast(above, DOWN, size.y + 0.1)
                if hit is None or hit.entity.id != id or hit.distance == 0 or hit.normal.y < 0.7:
                    continue
                if self._on_mesh(hit.point, 0.7, self._step) is None and self._has_headroom(hit.point):
                    spots.append(hit.point)
            if spots:
                island += 1
                self.areas[island] = size.x * size.z
                self._spots += [(spot, island, (0, 0, 0)) for spot in spots]

    def _has_headroom(self, feet: Vec3) -> bool:
        return self.is_clear(feet + UP * 0.05, feet + UP * (self._height * 0.9))

    def _scan(self, extent: Box, steepest: float) -> None:
        self.spacing = max(_COLUMN, extent.size.x / _MOST_COLUMNS)
        climb = self._step + self.spacing * math.tan(math.acos(max(steepest, 0.1)))
        runs: list[list[Vec3]] = []
        growing: list[list[Vec3]] = []
        for column in range(math.ceil(extent.size.x / self.spacing)):
            before, growing = growing, []
            for floor in self._floors(extent.low.x + (column + 0.5) * self.spacing, extent, steepest):
                knee = UP * (self._step + 0.05)
                joined = (run for run in before if run[-1].x < floor.x and abs(run[-1].y - floor.y) <= climb)
                run = next((run for run in joined if self._is_walk(run[-1], floor, knee)), None)
                if run is None:
                    runs.append(run := [])
                run.append(floor)
                growing.append(run)
        for island, run in enumerate(runs):
            self.areas[island] = len(run) * self.spacing
            ways = {len(run) - 1: 1, 0: -1}
            self._spots += [(floor, island, (ways.get(index, 0), 0, 0)) for index, floor in enumerate(run)]

    def _is_walk(self, one: Vec3, other: Vec3, knee: Vec3) -> bool:
        low, high = sorted((one, other), key=lambda floor: floor.y)
        if high.y - low.y > self._step:  # a slope has ground half way, and a ledge has none
            hit = self._game.raycast(((low + high) * 0.5).with_y(high.y + 0.05), DOWN, high.y - low.y + 0.1)
            if hit is None or not low.y + 0.02 < hit.point.y < high.y - 0.02:
                return False
        return self.is_clear(low + knee, high + knee)

    def _floors(self, x: float, extent: Box, steepest: float) -> list[Vec3]:
        game, y, floors, passed = self._game, extent.high.y + 1, [], list[int]()
        for _ in range(_MOST_STOREYS):
            if y <= extent.low.y or (hit := game.raycast((x, y, 0), DOWN, y - extent.low.y, passed)) is None:
                break
            if hit.entity.id not in self.fixed:
                passed.append(hit.entity.handle)
                continue
            floor = Vec3(x, hit.point.y, 0)
            if hit.distance > 0 and hit.normal.y >= steepest and self._has_headroom(floor):
                floors.append(floor)
            y = floor.y - self._height * 0.9
        return floors

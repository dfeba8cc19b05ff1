"""Level: which navigation mesh a game has now."""

import weakref
from typing import TYPE_CHECKING, cast

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from talos.core.app import App
from talos.core.hierarchy import Parent, WorldTransform
from talos.core.transform import Transform
from talos.ecs.jit.aside import Aside
from talos.errors import TalosError
from talos.nav.bake import NoSurfaceError, bake
from talos.nav.components import NavArea, NavLink
from talos.nav.geometry import Geometry, geometry_of, shapes_of
from talos.nav.graph import Graph
from talos.nav.mesh import NavMesh
from talos.nav.poses import Floats, laid_flat, stood_up
from talos.nav.search import find_routes
from talos.nav.shapes import WALL_HEIGHT
from talos.nav.survey import MOVERS, Survey, take_survey
from talos.nav.weave import weave
from talos.physics.components import Collider
from talos.physics.steering import Space
from talos.scene.meta import Meta
from talos.scene.navigation import NavSettings

if TYPE_CHECKING:
    from talos.nav.plugin import NavPlugin

_REMEMBERED = 4  # graphs, so that a door which opens and shuts, or a rewind past it, is baked once each way


class Level:
    """The graph is a function of a survey alone, so having one ready changes nothing that a game will do.

    Until a survey is `pinned`, it is that of the world as it is at each question.
    """

    def __init__(self, app: App, meta: Meta, kernels: Aside | None = None) -> None:
        """`kernels` are on their way, the search among them, and are waited for once a mesh has been baked."""
        self._kernels = kernels
        self._app, self.meta, self._space = weakref.proxy(app), meta, Space.of(meta)
        self.planar = self._space is not Space.SOLID
        self.settings = meta.nav or NavSettings()
        if self.planar:  # there are no heights, but for the one that walls are given
            low = WALL_HEIGHT / 10
            self.settings = structs.replace(
                self.settings, agent_height=2 * WALL_HEIGHT, agent_climb=low, cell_height=low, auto_links=False
            )
        self.pinned: Survey | None = None
        self.opening = False  # whether it counts as the scene's opening level, though play has begun
        self._seen: tuple[Survey, int, int] | None = None  # with the world's structure and mark at the time
        self._current: tuple[Survey, Graph] | None = None
        self._graphs: dict[object, Graph] = {}

    @property
    def survey(self) -> Survey:
        """What the graph is made from."""
        return self.pinned or self._look()

    @property
    def graph(self) -> Graph:
        """The mesh with its costs and links, baked now if need be. Raises `TalosError` if it cannot be."""
        survey = self.survey
        if self._current is None or self._current[0] is not survey:
            self._current = survey, self._graph_of(survey)
        return self._current[1]

    def graph_if_any(self) -> Graph | None:
        """Return the graph, or None if there is nowhere to stand and no `meta.nav` that asks for somewhere."""
        try:
            return self.graph
        except NoSurfaceError:
            if self.meta.nav is not None:
                raise
            return None

    def rebake(self) -> None:
        """Bake the level as it is now, and keep to that. Raises `TalosError`, having changed nothing, if it cannot."""
        survey = self._look()
        self._current = survey, self._graph_of(survey)
        self.pinned = survey

    def to_mesh(self, points: ArrayLike) -> Floats:
        """Return (..., 3) points of the world in the mesh's axes."""
        return laid_flat(points) if self.planar else np.asarray(points, np.float64)

    def to_world(self, points: ArrayLike) -> Floats:
        """Undo `to_mesh`."""
        return stood_up(points) if self.planar else np.asarray(points, np.float64)

    def _look(self) -> Survey:
        world = self._app.world
        self._app._hierarchy.propagate()
        if self._seen is not None and self._seen[1] == world._structure and not self._written_since(self._seen[2]):
            return self._seen[0]
        survey = take_survey(self._app)
        if self._seen is not None and survey == self._seen[0] and self._seen[1] == world._structure:
            survey = self._seen[0]
        self._seen = survey, world._structure, world._mark()
        return survey

    def _written_since(self, mark: int) -> bool:
        world = self._app.world
        for cls, without in ((Collider, MOVERS), (NavArea, ()), (NavLink, ())):
            everyone = world.query(cls, Transform, without=without)
            children = world.query(cls, WorldTransform, Parent, without=without)
            if everyone._was_written(mark) or children._was_written(mark):
                return True
        return False

    def _graph_of(self, survey: Survey) -> Graph:
        if self._space is Space.SIDE_ON:
            raise TalosError(
                "navigation in 2D is for scenes that are seen from above; set meta.gravity to [0, 0, 0], or remove it"
            )
        shapes = shapes_of(survey, self._app.assets, self.planar)
        key = survey, shapes  # a mesh that code made can change under its name
        if (graph := self._graphs.pop(key, None)) is None:
            level = geometry_of(survey, shapes, self.planar, self.meta.bounds)
            obstacles = level.vertices[level.triangles] if self.settings.auto_links else None
            graph = weave(self._bake(level), self.settings, level.costs, level.links, obstacles)
        self._graphs[key] = graph
        if len(self._graphs) > _REMEMBERED:
            del self._graphs[next(iter(self._graphs))]
        return graph

    def _bake(self, level: Geometry) -> NavMesh:
        kernels = self._kernels or Aside([find_routes] if len(level.triangles) else [])
        try:
            # Only a scene's opening levels go to disk: play could make any number of others.
            cached = self.opening or self._app.frame <= 1
            mesh = bake(level.vertices, level.triangles, level.volumes, self.settings, level.solids, cached)
            kernels.finish()
        finally:
            if kernels is not self._kernels:
                kernels.cancel()
        return mesh


_unsaved: weakref.WeakKeyDictionary[App, Level] = weakref.WeakKeyDictionary()


def level_of(app: App, meta: Meta) -> Level:
    """Return the navigation plugin's level; while that is off, one that follows the world and is no part of it."""
    if plugin := cast("NavPlugin | None", app._plugins.get("nav")):
        return plugin.level
    if (level := _unsaved.get(app)) is None or level.meta is not meta:
        level = _unsaved[app] = Level(app, meta)
    return level

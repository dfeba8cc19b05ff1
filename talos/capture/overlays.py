"""Turns a capture's overlays into lines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol, cast, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.camera.lens import Floats, Lens, axes
from talos.capture import requests
from talos.capture.extents import boxes
from talos.capture.outlines import outline
from talos.errors import TalosError
from talos.physics.backend import Pose, Role, Shape
from talos.render import wires
from talos.render.wires import Lines

if TYPE_CHECKING:
    from talos.game import Game
    from talos.nav.plugin import NavPlugin

_Color = tuple[float, float, float]

_BODIES: dict[str, _Color] = {
    "": (0.1, 1.0, 0.3),
    "dynamic": (1.0, 0.55, 0.05),
    "kinematic": (0.25, 0.55, 1.0),
    "character": (0.0, 1.0, 1.0),
}
_SENSORS: dict[Role, _Color] = {Role.TRIGGER: (1.0, 0.9, 0.0), Role.GOAL: (1.0, 0.3, 1.0)}
_BOUNDS, _NAVMESH, _FINDING = (1.0, 1.0, 1.0), (0.1, 0.75, 1.0), (1.0, 0.1, 0.1)
_HIT, _MISS = (1.0, 0.15, 0.3), (0.3, 0.15, 1.0)
_PATHS = ((1.0, 0.85, 0.0), (0.0, 0.95, 1.0), (1.0, 0.35, 0.9), (0.45, 1.0, 0.2), (1.0, 0.5, 0.1))
_HIDDEN = 0.25  # the opacity of a line behind something
_EDGING = (0.0, 0.0, 0.0, 0.55)
_FINDING_SIZE, _DOT_SIZE = 0.028, 0.008  # radii, as shares of the picture's height
_SIDES = np.array([8, 12, 24, wires.SIDES])
_ROUND_UP_TO = (0.012, 0.028, 0.08)  # the largest radius for each, as a share of the picture's height
_RING = wires.circle(1)[..., [0, 2]]
_SIGHTS = np.concatenate([_RING, [[way * 0.5, way * 1.5] for way in (*np.eye(2), *-np.eye(2))]])


@runtime_checkable
class Navigable(Protocol):
    """A plugin that has a navigation mesh for the `navmesh` overlay."""

    def navmesh_edges(self) -> ArrayLike:
        """Return its polygons' edges in the world, as (n, 2 ends, 3)."""


def overlay_lines(game: Game, overlays: Sequence[requests.Overlay], lens: Lens, only: Sequence[int] | None) -> Lines:
    """Return the lines of these overlays. With `only`, shapes and boxes are those entities' alone."""
    parts = [part for overlay in dict.fromkeys(overlays) for part in _lines(game, overlay, lens, only)]
    return np.concatenate([wires.lines([], _BOUNDS), *parts])


def _lines(game: Game, overlay: requests.Overlay, lens: Lens, only: Sequence[int] | None) -> Iterator[Lines]:
    match overlay:
        case requests.CollidersOverlay() | requests.TriggersOverlay():
            for color, segments in _volumes(game, isinstance(overlay, requests.CollidersOverlay), lens, only):
                yield from _wire(segments, color, lens)
        case requests.BoundsOverlay():
            low, high = boxes(game, only).swapaxes(0, 1)[:, :, None, None]
            yield from _wire((low + high) / 2 + wires.box((1, 1, 1)) * (high - low), _BOUNDS, lens)
        case requests.RaysOverlay():
            yield from _rays(game, lens)
        case requests.NavmeshOverlay():
            for edges in _navmeshes(game):
                yield from _wire(edges, _NAVMESH, lens)
        case requests.FindingsOverlay():
            yield from _edged(_marks(overlay.positions, _SIGHTS * _FINDING_SIZE, lens), _FINDING)
        case requests.PathsOverlay():
            paths = _routes(game) if overlay.paths is None else [np.array(path) for path in overlay.paths if path]
            for index, path in enumerate(paths):
                # The ring tells the start from the end.
                segments = np.concatenate([wires.path(path), _marks(path[:1], _RING * _DOT_SIZE, lens)])
                yield from _edged(segments, _PATHS[index % len(_PATHS)])


def _routes(game: Game) -> list[Floats]:
    nav = cast("NavPlugin | None", game._plugins.get("nav"))
    return nav.agent_routes() if nav else []


def _volumes(game: Game, solid: bool, lens: Lens, only: Sequence[int] | None) -> Iterator[tuple[_Color, Floats]]:
    queries, wanted = game._queries, None if only is None else set(only)
    if queries is None:
        return
    alike: dict[tuple[Shape, _Color], list[Pose]] = defaultdict(list)
    for part, shape, pose, body in queries.placed():
        if (part.role == Role.SOLID) == solid and (wanted is None or part.entity in wanted):
            alike[shape, _BODIES[body] if solid else _SENSORS[part.role]].append(pose)
    for (shape, color), poses in alike.items():
        positions, turns = np.array([pose.position for pose in poses]), axes([pose.rotation for pose in poses])
        sides = _sides(getattr(shape, "radius", 0.0), positions, lens)
        for count in np.unique(sides).tolist():
            these = sides == count
            yield color, outline(shape, queries.planar, count).reshape(-1, 3) @ turns[these] + positions[these, None]


def _sides(radius: float, positions: Floats, lens: Lens) -> NDArray[np.int64]:
    """Return how many sides a ring needs at each place to look round. A crowd of small ones then draws quickly."""
    away = np.ones(len(positions)) if lens.orthographic else np.linalg.norm(positions - lens.position, axis=1)
    return _SIDES[np.searchsorted(_ROUND_UP_TO, radius / (2 * lens.half_height * np.maximum(away, 1e-6)))]


def _navmeshes(game: Game) -> list[ArrayLike]:
    """Return the plugins' meshes; with none, the one that `game.path` would use, if the scene can have one."""
    meshes = [plugin.navmesh_edges() for plugin in game._plugins.values() if isinstance(plugin, Navigable)]
    if not meshes:
        with suppress(TalosError):
            meshes.append(game.nav.edges())
    return meshes


def _rays(game: Game, lens: Lens) -> Iterator[Lines]:
    rays = game._queries.rays.recent(game.frame) if game._queries else []
    hits = [(line[0], hit.point) for line, hit in rays if hit]
    yield from _wire([(start, start + way * reach) for (start, way, reach), hit in rays if not hit], _MISS, lens)
    yield from _wire(hits, _HIT, lens)
    yield from _edged(_marks([point for _, point in hits], _RING * _DOT_SIZE, lens), _HIT)


def _wire(segments: ArrayLike, color: _Color, lens: Lens) -> Iterator[Lines]:
    """Draw faintly what is hidden, since a collider is as often inside its mesh as around it. 2D hides nothing."""
    if lens.flat:
        yield from _edged(segments, color, 2)
    else:
        yield wires.lines(segments, (*color, _HIDDEN), on_top=True)
        yield wires.lines(segments, color)


def _edged(segments: ArrayLike, color: _Color, width: float = 3.5) -> Iterator[Lines]:
    """Draw over everything, with a dark edge so that it shows against any colour."""
    yield wires.lines(segments, _EDGING, width + 3.5, on_top=True)
    yield wires.lines(segments, color, width, on_top=True)


def _marks(points: ArrayLike, figure: Floats, lens: Lens) -> Floats:
    """Return a flat figure at each point, facing the camera and of one size in the picture however far it is."""
    centres = np.asarray(points, np.float64).reshape(-1, 3)
    depths = np.ones(len(centres)) if lens.orthographic else (centres - lens.position) @ lens.forward
    facing = figure @ np.array([lens.right, lens.up]) * (2 * lens.half_height)
    marks: Floats = centres[:, None, None] + depths[:, None, None, None] * facing
    return marks.reshape(-1, 2, 3)

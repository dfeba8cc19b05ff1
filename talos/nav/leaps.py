"""Generates links: drops from the mesh's edges, and jumps up ledges and over gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.nav.graph import Graph
from talos.nav.links import Link
from talos.nav.obstacles import Obstacles
from talos.nav.poses import Floats
from talos.nav.search import COMPLETE
from talos.scene.navigation import AutoLinks, NavSettings

_SPACING = 5  # agent radii between the links along one edge, but at least a metre
_NEAR_CELLS = 5  # what the bake may lose, besides the agent's radius, at the top and the foot of a ledge together
_DETOUR = 2.0  # a link is kept if walking is this many times as far
_BREADTH = 0.7  # of the agent's radius: the room that it needs to each side, which is less than the mesh leaves it
_HAIR = 1e-3
_MOST_STEPS = 100  # outwards from the rim, in looking for a floor


def generate(graph: Graph, obstacles: NDArray[Any], limits: AutoLinks) -> list[Link]:
    """Return one-way links for a graph that has none. None passes through the (n, 3, 3) triangles."""
    settings = graph.settings
    starts, ends = _candidates(graph, limits)
    way = ends - starts
    span, rise = np.hypot(way[:, 0], way[:, 2]), way[:, 1]
    ledge = (span <= 2 * settings.agent_radius + _NEAR_CELLS * settings.cell_size) & (abs(rise) > settings.agent_climb)
    solid, ahead = Obstacles(obstacles), way[:, ::2] / span[:, None]
    # Between two floors that are not a ledge's there must be a pit, or the link would pass over a blocked area.
    depth = abs(rise) / 2 + settings.agent_climb + settings.cell_height
    kept = ledge | ~solid.touch((starts + ends) / 2, ahead, _triples(_HAIR, depth, _HAIR))
    for centres, halves in _room(settings, starts, ends):
        kept[kept] = ~solid.touch(centres[kept], ahead[kept], halves[kept])
    walks = graph.routes(starts[kept], ends[kept])
    kept[kept] = (walks.statuses != COMPLETE) | (walks.lengths > _DETOUR * np.hypot(span, rise)[kept])
    rows = zip(starts[kept].tolist(), ends[kept].tolist(), (ledge & (rise < 0))[kept], strict=True)
    return [Link(tuple(start), tuple(end), "drop" if drop else "jump", False, auto=True) for start, end, drop in rows]


def _candidates(graph: Graph, limits: AutoLinks) -> tuple[Floats, Floats]:
    """Return points along the mesh's rim, and for each the first floors, below and not, that lie straight out."""
    mesh, settings, corners = graph.mesh, graph.settings, graph.ground.shapes
    owner, edge = np.nonzero((mesh.polygons >= 0) & (mesh.neighbours < 0))
    first, run = corners[owner, edge], corners[owner, edge + 1] - corners[owner, edge]
    length = np.hypot(run[:, 0], run[:, 2])
    counts = np.ceil(length / max(1.0, _SPACING * settings.agent_radius)).astype(np.int64)
    counts[length < 2 * settings.cell_size] = 0  # the bevel of a corner points nowhere in particular
    which = np.repeat(np.arange(len(counts)), counts)
    along = (np.arange(len(which)) - (np.cumsum(counts) - counts)[which] + 0.5) / counts[which]
    points = graph.snap(first[which] + along[:, None] * run[which])[1]
    outward = run[which, ::-1] * (-1, 0, 1) / length[which, None]
    margin, climb = 2 * (settings.agent_radius + settings.cell_size), settings.agent_climb
    step = max(settings.cell_size, limits.gap / _MOST_STEPS)
    distances = margin + np.arange(0, max(limits.gap, 2 * settings.cell_size) + 1e-6, step)
    starts, ends = [points[:0]], [points[:0]]
    for low, high in ((-limits.drop, -climb), (-climb, max(limits.height, climb))):
        waiting = np.arange(len(points) if low < high else 0)
        for distance in distances:
            probes = points[waiting] + distance * outward[waiting] + (0, (low + high) / 2, 0)
            polygons, landings = graph.snap(probes, 0.0, (high - low) / 2)
            starts.append(points[waiting[polygons >= 0]])
            ends.append(landings[polygons >= 0])
            waiting = waiting[polygons < 0]
    return np.concatenate(starts), np.concatenate(ends)


def _room(settings: NavSettings, starts: Floats, ends: Floats) -> list[tuple[Floats, Floats]]:
    """Return the centres and half sizes of the boxes in which an agent rises, crosses, and comes down."""
    knee = settings.agent_climb + _HAIR
    head, top = max(settings.agent_height - 2 * settings.cell_height, 2 * _HAIR + knee), np.maximum(starts, ends)[:, 1]
    # The mesh's rim can be this near to the face of the ledge, which is not in the way.
    near = max(settings.agent_radius - 1.5 * settings.cell_size, _HAIR)
    aside, half_way = max(_BREADTH * settings.agent_radius, _HAIR), np.hypot(*(ends - starts)[:, ::2].T) / 2
    boxes, middles = [], (starts + ends) / 2
    for points, foot, along in (
        (starts, starts[:, 1], near),
        (middles, top, half_way),
        (ends, ends[:, 1], near),
    ):
        low, high = foot + knee, top + head
        boxes.append((_triples(points[:, 0], (low + high) / 2, points[:, 2]), _triples(along, (high - low) / 2, aside)))
    return boxes


def _triples(*columns: Floats | float) -> Floats:
    return np.column_stack(np.broadcast_arrays(*columns))

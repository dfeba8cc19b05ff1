"""Generates links: drops from the mesh's edges, and jumps up ledges and over gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.ecs import kernel
from talos.nav.graph import Floats, Graph
from talos.nav.links import Link
from talos.nav.search import COMPLETE
from talos.scene.navigation import AutoLinks

_SPACING = 5  # agent radii between the links along one edge, but at least a metre
_NEAR_CELLS = 5  # what the bake may lose, besides the agent's radius, at the top and the foot of a ledge together
_DETOUR = 2.0  # a link is kept if walking is this many times as far
_MOST_STEPS = 100  # outwards from the rim, in looking for a floor
_BLOCK = 64  # triangles that are passed over together


def generate(graph: Graph, obstacles: NDArray[Any], limits: AutoLinks) -> list[Link]:
    """Return one-way links for a graph that has none. None passes through the (n, 3, 3) triangles."""
    settings = graph.settings
    starts, ends = _candidates(graph, limits)
    way = ends - starts
    span, rise = np.hypot(way[:, 0], way[:, 2]), way[:, 1]
    ledge = (span <= 2 * settings.agent_radius + _NEAR_CELLS * settings.cell_size) & (abs(rise) > settings.agent_climb)
    solid = _Solid(obstacles)
    # Between two floors that are not a ledge's there must be a pit, or the link would pass over a blocked area.
    above, below = (starts + ends) / 2, (starts + ends) / 2
    above[:, 1] += abs(rise) / 2 + settings.agent_climb
    below[:, 1] -= abs(rise) / 2 + settings.agent_climb + settings.cell_height
    kept = ledge | ~solid.crossed(above, below)
    for here, there in _body_lines(graph, starts, ends):
        kept[kept] = ~solid.crossed(here[kept], there[kept])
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


def _body_lines(graph: Graph, starts: Floats, ends: Floats) -> list[tuple[Floats, Floats]]:
    """Return lines through the room that an agent needs to rise, cross at the higher end's level, and come down."""
    settings, up = graph.settings, np.array([0.0, 1.0, 0.0])
    top = np.maximum(starts[:, 1:2], ends[:, 1:2])
    here, there = (points + (top - points[:, 1:2]) * up for points in (starts, ends))
    aside = (there - here)[:, ::-1] * (-1, 0, 1)
    aside *= 0.7 * settings.agent_radius / np.linalg.norm(aside, axis=1, keepdims=True)
    knee, head = settings.agent_climb * up, (settings.agent_height - 2 * settings.cell_height) * up
    offsets = [side * aside + lift for side in (-1, 0, 1) for lift in (knee, (knee + head) / 2, head)]
    return [(starts + knee, here + head), (ends + knee, there + head), *((here + by, there + by) for by in offsets)]


class _Solid:
    """Triangles in blocks of near neighbours, each block with its box."""

    def __init__(self, triangles: NDArray[Any]) -> None:
        middles = triangles.mean(axis=1)
        strips = np.argsort(np.argsort(middles[:, 0], kind="stable")) // int(np.sqrt(len(triangles) * _BLOCK) + 1)
        self._triangles = np.ascontiguousarray(triangles[np.lexsort((middles[:, 2], strips))], np.float64)
        firsts, corners = np.arange(0, 3 * len(triangles), 3 * _BLOCK), self._triangles.reshape(-1, 3)
        self._boxes = np.hstack([np.minimum.reduceat(corners, firsts), np.maximum.reduceat(corners, firsts)])

    def crossed(self, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
        """Return whether each line passes through any triangle."""
        hit = np.zeros(len(starts), np.bool_)
        _cross(self._triangles, self._boxes, np.hstack([starts, ends]), hit)
        return hit


def _side(line: Any, triangle: Any, a: int, b: int) -> float:
    """Return a number whose sign tells on which side a line passes the edge from corner `a` to `b`."""
    dx, dy, dz = line[3] - line[0], line[4] - line[1], line[5] - line[2]
    ax, ay, az = triangle[a, 0] - line[0], triangle[a, 1] - line[1], triangle[a, 2] - line[2]
    bx, by, bz = triangle[b, 0] - line[0], triangle[b, 1] - line[1], triangle[b, 2] - line[2]
    return dx * (ay * bz - az * by) + dy * (az * bx - ax * bz) + dz * (ax * by - ay * bx)  # type: ignore[no-any-return]


def _pierces(line: Any, triangle: Any) -> bool:
    u, v, w = _side(line, triangle, 1, 2), _side(line, triangle, 2, 0), _side(line, triangle, 0, 1)
    if u * v < 0.0 or v * w < 0.0 or w * u < 0.0 or u + v + w == 0.0:
        return False
    between = 0.0  # the ends lie either side of the point where the line meets the triangle if this is negative
    for axis in range(3):
        met = (u * triangle[0, axis] + v * triangle[1, axis] + w * triangle[2, axis]) / (u + v + w)
        between += (line[axis] - met) * (line[axis + 3] - met)
    return between <= 0.0


@kernel("void(const f8[:, :, ::1], const f8[:, ::1], const f8[:, ::1], b1[::1])")
def _cross(triangles: Any, boxes: Any, lines: Any, hit: Any) -> None:
    for row in range(len(lines)):
        line = lines[row]
        for block in range(len(boxes)):
            apart = False
            for axis in range(3):
                low, high = min(line[axis], line[axis + 3]), max(line[axis], line[axis + 3])
                apart |= high < boxes[block, axis] or low > boxes[block, axis + 3]
            if not apart:
                for at in range(block * _BLOCK, min((block + 1) * _BLOCK, len(triangles))):
                    hit[row] |= _pierces(line, triangles[at])

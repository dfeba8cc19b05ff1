"""Plain functions for kernels: heights, nearest points, rays and slides on the arrays of a `Graph`."""

import math
from typing import Any

# Rows of `shapes[polygon]`. The corners come first, and the first corner again after the last.
LOW, HIGH, COST = 7, 8, 9
# Columns of `polys[polygon]`. The neighbour across each edge comes first; `TWIN + k` is that edge's number over there.
TWIN, SIZE, FIRST_TRIANGLE, END_TRIANGLE, FIRST_HOP, END_HOP = 6, 12, 13, 14, 15, 16
FIRST_MATE, END_MATE = 17, 18  # where the polygons of its island are, in the list of all by island
# Rows of `detail[triangle]`. Its corners come first. A polygon's triangles are in runs of near neighbours, and the
# first of each run has the x, z and squared radius of a circle round them all.
CIRCLE, RUN = 3, 16
# Items of `frame`, which describes the lookup grid.
LEFT, TOP, PER_METRE, COLUMNS, ROWS, CLIMB = range(6)

# Routes graze walls and pass through their corners, and positions are rounded to float32, so a wall gives this much.
SLACK = 1e-3
_EXACT = 1e-9
_MOST_SLIDES = 3
_MOST_ROUND_A_CORNER = 32


def clamp(shapes: Any, polys: Any, poly: int, x: float, z: float) -> tuple[float, float]:
    """Return the point of a polygon that is nearest to (x, z), seen from above."""
    least, near_x, near_z = math.inf, x, z
    for k in range(polys[poly, SIZE]):
        ax, az = shapes[poly, k, 0], shapes[poly, k, 2]
        ex, ez = shapes[poly, k + 1, 0] - ax, shapes[poly, k + 1, 2] - az
        if ex * (z - az) > ez * (x - ax):
            along = min(max((ex * (x - ax) + ez * (z - az)) / (ex * ex + ez * ez), 0.0), 1.0)
            px, pz = ax + along * ex, az + along * ez
            gap = (px - x) * (px - x) + (pz - z) * (pz - z)
            if gap < least:
                least, near_x, near_z = gap, px, pz
    return near_x, near_z


def height(polys: Any, detail: Any, poly: int, x: float, z: float) -> float:
    """Return the ground's height at a point of a polygon."""
    at = polys[poly, FIRST_TRIANGLE]
    deepest, y = -math.inf, detail[at, 0, 1]
    while at < polys[poly, END_TRIANGLE]:
        ax, az = detail[at, CIRCLE, 0] - x, detail[at, CIRCLE, 1] - z
        if ax * ax + az * az > detail[at, CIRCLE, 2]:
            at += RUN
            continue
        ax, az = detail[at, 0, 0], detail[at, 0, 2]
        ux, uz, vx, vz = detail[at, 1, 0] - ax, detail[at, 1, 2] - az, detail[at, 2, 0] - ax, detail[at, 2, 2] - az
        span = ux * vz - uz * vx
        if abs(span) > _EXACT:
            u, v = ((x - ax) * vz - (z - az) * vx) / span, (ux * (z - az) - uz * (x - ax)) / span
            depth = min(u, v, 1.0 - u - v)
            if depth > deepest:
                ay = detail[at, 0, 1]
                deepest, y = depth, ay + u * (detail[at, 1, 1] - ay) + v * (detail[at, 2, 1] - ay)
                if depth >= -_EXACT:
                    break
        at += 1
    return y  # type: ignore[no-any-return]


def box_gap(shapes: Any, poly: int, x: float, y: float, z: float, climb: float) -> float:
    """Return the squared distance from a point to a polygon's box. Heights within `climb` count as level."""
    dx = max(shapes[poly, LOW, 0] - x, x - shapes[poly, HIGH, 0], 0.0)
    dy = max(max(shapes[poly, LOW, 1] - y, y - shapes[poly, HIGH, 1]) - climb, 0.0)
    dz = max(shapes[poly, LOW, 2] - z, z - shapes[poly, HIGH, 2], 0.0)
    return dx * dx + dy * dy + dz * dz


def _cell(offset: float, per_metre: float, count: float) -> int:
    return int(min(max(offset * per_metre, 0.0), count - 1.0))


def nearest(
    shapes: Any, polys: Any, detail: Any, grid: Any, frame: Any, x: float, y: float, z: float, reach: float, rise: float
) -> tuple[int, float, float, float]:
    """Return the nearest polygon and point within `reach` sideways and `rise` up or down; the polygon may be -1."""
    found, least, near_x, near_y, near_z = -1, math.inf, x, y, z
    if not abs(x) + abs(y) + abs(z) < math.inf:
        return found, x, y, z
    left, top, scale, columns, rows = x - frame[LEFT], z - frame[TOP], frame[PER_METRE], frame[COLUMNS], frame[ROWS]
    span = 0.0  # its own cell first: the point is mostly over a polygon, and then there is no further to look
    for _ in range(2):
        first, last = _cell(left - span, scale, columns), _cell(left + span, scale, columns)
        for row in range(_cell(top - span, scale, rows), _cell(top + span, scale, rows) + 1):
            for at in range(grid[row * int(columns) + first], grid[row * int(columns) + last + 1]):
                poly = grid[at]
                if box_gap(shapes, poly, x, y, z, frame[CLIMB]) < least:
                    px, pz = clamp(shapes, polys, poly, x, z)
                    gap = (px - x) * (px - x) + (pz - z) * (pz - z)
                    if gap < least and gap <= reach * reach:
                        py = height(polys, detail, poly, px, pz)
                        over = max(abs(py - y) - frame[CLIMB], 0.0)
                        if gap + over * over < least and abs(py - y) <= rise:
                            found, least, near_x, near_y, near_z = poly, gap + over * over, px, py, pz
        if least == 0.0:
            break
        span = min(reach, math.sqrt(least))
    return found, near_x, near_y, near_z


def _beyond(shapes: Any, polys: Any, poly: int, k: int, x: float, z: float) -> float:
    """Return how far a point is outside an edge, times the edge's length; 0 if it is inside, or as good as."""
    ax, az = shapes[poly, k, 0], shapes[poly, k, 2]
    ex, ez = shapes[poly, k + 1, 0] - ax, shapes[poly, k + 1, 2] - az
    out = ex * (z - az) - ez * (x - ax)
    if out <= _EXACT or (polys[poly, k] < 0 and out * out <= SLACK * SLACK * (ex * ex + ez * ez)):
        return 0.0
    return out  # type: ignore[no-any-return]


def _round_corner(shapes: Any, polys: Any, poly: int, wall: int, turn: int, x: float, z: float) -> int:
    """Return the polygon that opens towards (x, z) at a wall's start (`turn` -1) or its end (1), or else -1."""
    edge = (wall + turn) % polys[poly, SIZE]
    for _ in range(_MOST_ROUND_A_CORNER):
        poly, entry = polys[poly, edge], polys[poly, TWIN + edge]
        if poly < 0:
            break
        edge = (entry + turn) % polys[poly, SIZE]
        if _beyond(shapes, polys, poly, entry, x, z) + _beyond(shapes, polys, poly, edge, x, z) == 0.0:
            return int(poly)
    return -1


def ray(shapes: Any, polys: Any, poly: int, x: float, z: float, to_x: float, to_z: float) -> tuple[float, int, int]:
    """Walk straight from a point of a polygon.

    Return the share of the way that is free, the polygon in which it ends, and the edge that stopped it or -1.
    """
    dx, dz = to_x - x, to_z - z
    graze, share, edge = SLACK * math.sqrt(dx * dx + dz * dz), 1.0, -1
    for _ in range(len(polys) + _MOST_ROUND_A_CORNER):
        # Corners may lie in line, so the way out is the edge whose ends are most nearly on either side of the ray.
        edge, least, turn = -1, math.inf, 0
        for k in range(polys[poly, SIZE]):
            out = _beyond(shapes, polys, poly, k, to_x, to_z)
            if out > 0.0:
                before = dx * (shapes[poly, k, 2] - z) - dz * (shapes[poly, k, 0] - x)
                after = dx * (shapes[poly, k + 1, 2] - z) - dz * (shapes[poly, k + 1, 0] - x)
                if before > after and max(-before, after) < least:
                    edge, least, turn = k, max(-before, after), -1 if -before > after else 1
                    share = max(1.0 - out / (before - after), 0.0)
        if edge < 0:
            return 1.0, poly, -1
        onward = polys[poly, edge]
        if onward < 0 and least >= -graze:
            onward = _round_corner(shapes, polys, poly, edge, turn, to_x, to_z)
        if onward < 0:
            return share, poly, edge
        poly = onward
    return share, poly, 0


def slide(shapes: Any, polys: Any, poly: int, x: float, z: float, to_x: float, to_z: float) -> tuple[int, float, float]:
    """Move from a point of a polygon towards another, along any wall in the way. Return the polygon and the point."""
    wish_x, wish_z = to_x - x, to_z - z
    for _ in range(_MOST_SLIDES):
        share, poly, edge = ray(shapes, polys, poly, x, z, to_x, to_z)
        x, z = clamp(shapes, polys, poly, x + share * (to_x - x), z + share * (to_z - z))
        if edge < 0:
            break
        ex, ez = shapes[poly, edge + 1, 0] - shapes[poly, edge, 0], shapes[poly, edge + 1, 2] - shapes[poly, edge, 2]
        along = (ex * (to_x - x) + ez * (to_z - z)) / (ex * ex + ez * ez)
        if along * (ex * wish_x + ez * wish_z) <= 0.0:  # in a corner, the next wall would lead backwards
            break
        to_x, to_z = x + along * ex, z + along * ez
    return poly, x, z

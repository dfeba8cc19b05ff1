"""The kernel that finds routes: A* from edge to edge of the polygons, and then a string pulled through those edges."""

import math
from typing import Any

from talos.ecs import kernel
from talos.nav.mesh import CORNERS
from talos.nav.surface import (
    COST,
    END_HOP,
    END_MATE,
    FIRST_HOP,
    FIRST_MATE,
    SIZE,
    TWIN,
    box_gap,
    clamp,
    height,
    nearest,
)

GROUND_TYPES = "const f8[:, :, ::1], const i8[:, ::1], const f8[:, :, ::1], const i8[::1], const f8[::1]"
COMPLETE, PARTIAL, START_OFF_MESH, GOAL_OFF_MESH = range(4)

# Columns of `hops`, the links as one-way steps in the order of the polygons that they leave. Start and end come first.
HOP_END, HOP_POLY, HOP_LINK, HOP_TOLL = 3, 6, 7, 8
# Columns of a route's `points`. Its place comes first.
POINT_POLY, POINT_LINK = 3, 4
# Columns of `answers`. The start and the goal come first.
STATUS, END_POINT, LENGTH = 6, 7, 8

# A node is a way into a polygon: `CORNERS * polygon + edge`, or after those a hop, or lastly the start or the goal.
# `spots` has its place and then these; `marks` has the rest. A node belongs to a search if it has that search's stamp.
_SPENT, _TOTAL = 3, 4
_STAMP, _PARENT, _POLY, _SLOT, _HEAP = range(5)
SPOT_COLUMNS, MARK_COLUMNS, SPARE_NODES = 5, 5, 2
_CLOSED = -1
_SAME, _IN_LINE = 1e-12, 1e-9


def _distance(dx: float, dy: float, dz: float) -> float:
    return math.sqrt(dx * dx + dy * dy + dz * dz)


def _settle(spots: Any, marks: Any, node: int, slot: int) -> None:
    """Put a node in the heap at `slot`, or as far above it as it belongs."""
    while slot > 0:
        above = marks[(slot - 1) >> 1, _HEAP]
        if spots[above, _TOTAL] <= spots[node, _TOTAL]:
            break
        marks[slot, _HEAP], marks[above, _SLOT] = above, slot
        slot = (slot - 1) >> 1
    marks[slot, _HEAP], marks[node, _SLOT] = node, slot


def _pop(spots: Any, marks: Any, left: int) -> int:
    """Take the most promising node from the heap, in which `left` then remain."""
    top, slot, child = marks[0, _HEAP], 0, 1
    while child < left:
        if spots[marks[child + 1, _HEAP], _TOTAL] < spots[marks[child, _HEAP], _TOTAL] and child + 1 < left:
            child += 1
        marks[slot, _HEAP] = marks[child, _HEAP]
        marks[marks[slot, _HEAP], _SLOT] = slot
        slot, child = child, 2 * child + 1
    _settle(spots, marks, marks[left, _HEAP], slot)
    marks[top, _SLOT] = _CLOSED
    return top  # type: ignore[no-any-return]


def _crossing(shapes: Any, poly: int, k: int, x: float, z: float, gx: float, gz: float) -> tuple[float, float, float]:
    """Return the point of an edge by which the way from (x, z) to the goal is shortest."""
    ax, ay, az = shapes[poly, k, 0], shapes[poly, k, 1], shapes[poly, k, 2]
    ex, ez = shapes[poly, k + 1, 0] - ax, shapes[poly, k + 1, 2] - az
    near, far = abs(ex * (z - az) - ez * (x - ax)), abs(ex * (gz - az) - ez * (gx - ax)) + _SAME
    along = (ex * (x - ax) + ez * (z - az)) * far + (ex * (gx - ax) + ez * (gz - az)) * near
    along = min(max(along / ((near + far) * (ex * ex + ez * ez)), 0.0), 1.0)
    return ax + along * ex, ay + along * (shapes[poly, k + 1, 1] - ay), az + along * ez


def _search(shapes: Any, polys: Any, hops: Any, spots: Any, marks: Any, among: Any) -> int:
    """Search from the start's node for the goal's. Return 0 if it was reached.

    Otherwise, return the end of the polygons that were, which are listed in `among` after the islands.
    """
    start, goal, first_hop = len(marks) - 2, len(marks) - 1, CORNERS * len(polys)
    goal_poly, gx, gy, gz = marks[goal, _POLY], spots[goal, 0], spots[goal, 1], spots[goal, 2]
    stamp = marks[start, _STAMP] + 1
    marks[start, _STAMP], marks[0, _HEAP], waiting, seen = stamp, start, 1, len(polys)
    while waiting:
        waiting -= 1
        node = _pop(spots, marks, waiting)
        if node == goal:
            return 0
        poly, x, y, z = marks[node, _POLY], spots[node, 0], spots[node, 1], spots[node, 2]
        size, among[seen] = polys[poly, SIZE], poly
        seen += 1
        # The ways on are the goal (-1) if it is here, each edge, and each hop.
        for way in range(-1 if poly == goal_poly else 0, size + polys[poly, END_HOP] - polys[poly, FIRST_HOP]):
            onward, into, px, py, pz = goal, poly, gx, gy, gz
            if way >= size:
                hop = polys[poly, FIRST_HOP] + way - size
                onward, into = first_hop + hop, int(hops[hop, HOP_POLY])
                px, py, pz = hops[hop, 0], hops[hop, 1], hops[hop, 2]
            elif way >= 0:
                into = polys[poly, way]
                if into < 0 or node == CORNERS * poly + way:
                    continue
                onward = CORNERS * into + polys[poly, TWIN + way]
                px, py, pz = _crossing(shapes, poly, way, x, z, gx, gz)
            spent = spots[node, _SPENT] + shapes[poly, COST, 0] * _distance(px - x, py - y, pz - z)
            if way >= size:
                hop = onward - first_hop
                ex, ey, ez = hops[hop, HOP_END], hops[hop, HOP_END + 1], hops[hop, HOP_END + 2]
                spent += _distance(ex - px, ey - py, ez - pz) + hops[hop, HOP_TOLL]
                px, py, pz = ex, ey, ez
            total, slot = spent + _distance(gx - px, gy - py, gz - pz), marks[onward, _SLOT]
            if marks[onward, _STAMP] != stamp:
                slot = waiting
                waiting += 1
            elif slot == _CLOSED or total >= spots[onward, _TOTAL]:
                continue
            marks[onward, _STAMP], marks[onward, _PARENT], marks[onward, _POLY] = stamp, node, into
            spots[onward, 0], spots[onward, 1], spots[onward, 2] = px, py, pz
            spots[onward, _SPENT], spots[onward, _TOTAL] = spent, total
            _settle(spots, marks, onward, slot)
    return seen


def _closest(
    shapes: Any, polys: Any, detail: Any, among: Any, first: int, end: int, gx: float, gy: float, gz: float
) -> tuple[int, float, float, float]:
    """Return the polygon and the point nearest to a goal, of the polygons `among[first:end]`."""
    found, least, near_x, near_y, near_z = first, math.inf, gx, gy, gz
    for at in range(first, end):
        poly = among[at]
        if box_gap(shapes, poly, gx, gy, gz, 0.0) < least * least:
            x, z = clamp(shapes, polys, poly, gx, gz)
            y = height(polys, detail, poly, x, z)
            gap = _distance(x - gx, y - gy, z - gz)
            if gap < least:
                found, least, near_x, near_y, near_z = poly, gap, x, y, z
    return found, near_x, near_y, near_z


def _add(points: Any, first: int, end: int, x: float, y: float, z: float, poly: int, link: float) -> int:
    """Add a point to the route that has the rows from `first` to `end`, in place of its last if that is the same."""
    again = end > first and abs(points[end - 1, 0] - x) + abs(points[end - 1, 2] - z) < 1e-6
    if again and points[end - 1, POINT_LINK] < 0.0 and abs(points[end - 1, 1] - y) < 0.5:
        end -= 1
    points[end, 0], points[end, 1], points[end, 2] = x, y, z
    points[end, POINT_POLY], points[end, POINT_LINK] = poly, link
    return end + 1


def _look(shapes: Any, hops: Any, spots: Any, marks: Any, node: int, x: float, z: float) -> tuple[int, int]:
    """Look from (x, z) through the edges after `node`, until one side of the view passes over the other.

    Return the node whose edge the way turns at, and the corner; or the first node that is no edge, and -1.
    """
    goal, first_hop = len(marks) - 1, CORNERS * len(shapes)
    left, right, lx, lz, rx, rz = node, node, 0.0, 0.0, 0.0, 0.0
    while True:
        node = marks[node, _HEAP]
        if node < first_hop:
            poly, k = node // CORNERS, node % CORNERS
            ax, az = shapes[poly, k, 0] - x, shapes[poly, k, 2] - z
            bx, bz = shapes[poly, k + 1, 0] - x, shapes[poly, k + 1, 2] - z
            if abs(ax * bz - az * bx) < _IN_LINE and ax * bx + az * bz < _IN_LINE:  # it looks from on this edge
                lx = lz = rx = rz = 0.0
                continue
        elif node == goal:
            ax, az = bx, bz = spots[goal, 0] - x, spots[goal, 2] - z
        else:
            ax, az = bx, bz = hops[node - first_hop, 0] - x, hops[node - first_hop, 2] - z
        if lx * bz - lz * bx < -_IN_LINE:
            return left, left % CORNERS
        if rx * az - rz * ax > _IN_LINE:
            return right, right % CORNERS + 1
        if node >= first_hop:
            return node, -1
        if lx * az - lz * ax >= 0.0:
            left, lx, lz = node, ax, az
        if rx * bz - rz * bx <= 0.0:
            right, rx, rz = node, bx, bz


def _pull(shapes: Any, hops: Any, spots: Any, marks: Any, points: Any, first: int) -> int:
    """Write the corners of the shortest line through the nodes that lead to the goal. Return where they end."""
    start, goal = len(marks) - 2, len(marks) - 1
    node = goal
    while node != start:  # the heap is done with, so its column takes each node's successor
        marks[marks[node, _PARENT], _HEAP] = node
        node = marks[node, _PARENT]
    end, x, y, z, link = first, spots[start, 0], spots[start, 1], spots[start, 2], -1.0
    while True:
        # (x, y, z) is a corner, and the way on from it is through `node`'s polygon or over `link`.
        poly = marks[marks[node, _PARENT] if link >= 0.0 else node, _POLY]
        end = _add(points, first, end, x, y, z, poly, link)
        if node == goal:
            return end
        corner = -1
        if link < 0.0:
            node, corner = _look(shapes, hops, spots, marks, node, x, z)
        if corner >= 0:
            poly = node // CORNERS
            x, y, z = shapes[poly, corner, 0], shapes[poly, corner, 1], shapes[poly, corner, 2]
        elif node == goal or link >= 0.0:
            x, y, z, link = spots[node, 0], spots[node, 1], spots[node, 2], -1.0
        else:
            hop = node - CORNERS * len(shapes)
            x, y, z, link = hops[hop, 0], hops[hop, 1], hops[hop, 2], hops[hop, HOP_LINK]


@kernel(f"i8({GROUND_TYPES}, const f8[:, ::1], f8[:, ::1], i8[:, ::1], i8[::1], f8[:, ::1], f8, f8, f8[:, ::1])")
def find_routes(
    shapes: Any,
    polys: Any,
    detail: Any,
    grid: Any,
    frame: Any,
    hops: Any,
    spots: Any,
    marks: Any,
    among: Any,
    points: Any,
    reach: float,
    rise: float,
    answers: Any,
) -> int:
    """Answer each row of `answers`, for as long as `points` has room for the longest route. Return how many."""
    start, goal, end = len(marks) - 2, len(marks) - 1, 0
    for row in range(len(answers)):
        if end + len(marks) + len(hops) > len(points):
            return row
        status, length, poly, x, y, z = COMPLETE, 0.0, -1, 0.0, 0.0, 0.0
        for side in range(2):
            x, y, z = answers[row, 3 * side], answers[row, 3 * side + 1], answers[row, 3 * side + 2]
            poly, x, y, z = nearest(shapes, polys, detail, grid, frame, x, y, z, reach, rise)
            node = start + side
            marks[node, _POLY], spots[node, 0], spots[node, 1], spots[node, 2] = poly, x, y, z
            if poly < 0:
                status = START_OFF_MESH + side
                break
        if status == COMPLETE:
            # A goal out of reach gives way to the nearest point in reach. If it is on another island, that is known
            # without a search; one-way links can hide it until a search has met all that there is.
            first, last = polys[marks[start, _POLY], FIRST_MATE], polys[marks[start, _POLY], END_MATE]
            if first == polys[poly, FIRST_MATE]:
                last = 0
            while True:
                if last:
                    poly, px, py, pz = _closest(shapes, polys, detail, among, first, last, x, y, z)
                    marks[goal, _POLY], spots[goal, 0], spots[goal, 1], spots[goal, 2] = poly, px, py, pz
                    status = PARTIAL
                first, last = len(polys), _search(shapes, polys, hops, spots, marks, among)
                if not last:
                    break
            first, end = end, _pull(shapes, hops, spots, marks, points, end)
            for at in range(first + 1, end):
                x, y, z = points[at - 1, 0], points[at - 1, 1], points[at - 1, 2]
                length += _distance(points[at, 0] - x, points[at, 1] - y, points[at, 2] - z)
        answers[row, STATUS], answers[row, END_POINT], answers[row, LENGTH] = status, end, length
    return len(answers)

"""The circuit's centre line: a smooth loop of evenly spaced nodes. Move a corner, and all else follows."""

import math

import numpy as np

from talos import Quat, Vec3

# x and z, clockwise from above. The first four are in line, which makes the start straight.
CORNERS = [
    (0, 85), (0, 20), (0, -60), (0, -130), (65, -135), (135, -140), (130, -65), (52, -68),
    (52, 5), (140, 10), (135, 100), (65, 90),
]  # fmt: skip
NODES = 160
ROAD = 7.0  # metres from the centre line to the kerb
FENCE = 12.0  # and to the barrier
GATES = (0, 40, 80, 120)  # the nodes that have a checkpoint; the first is the finish line


def _trace() -> tuple[list[Vec3], float]:
    """Return the nodes, starting at the origin, and the metres between them."""
    points = np.array([complex(*corner) for corner in CORNERS])
    for _ in range(6):  # cutting every corner again and again leaves a curve
        following = np.roll(points, -1)
        points = np.stack([0.75 * points + 0.25 * following, 0.25 * points + 0.75 * following], axis=1).ravel()
    points = np.roll(points, -abs(points).argmin())
    points = np.append(points, points[0])
    along = np.append(0, abs(np.diff(points)).cumsum())
    even = np.interp(np.arange(NODES) * along[-1] / NODES, along, points)
    return [Vec3(point.real, 0, point.imag) for point in even], float(along[-1] / NODES)


_CENTRE, SPACING = _trace()
_HEADING = [Quat.look_at(_CENTRE[(node + 1) % NODES] - _CENTRE[node - 1]) for node in range(NODES)]
_BEND = [math.remainder(_HEADING[node - 1].yaw() - _HEADING[node].yaw(), math.tau) / SPACING for node in range(NODES)]


def heading(node: int) -> Quat:
    """Return the rotation that faces along the road. Nodes count on from lap to lap."""
    return _HEADING[node % NODES]


def place(node: int, right: float = 0.0, up: float = 0.0) -> Vec3:
    """Return a point across the road from a node."""
    return (_CENTRE[node % NODES] + heading(node).right() * right).with_y(up)


def bend(node: int) -> float:
    """Return one over the road's radius: positive in a right-hand bend."""
    return _BEND[node % NODES]


def nearest(point: Vec3, last: int) -> int:
    """Return the node nearest to a point, searching along the road from the one that was."""
    return min(range(last - 1, last + 2), key=lambda node: math.dist(_CENTRE[node % NODES], point))


def distance_to(point: Vec3) -> float:
    """Return how far a point is from the centre line."""
    return min(math.dist(point, centre) for centre in _CENTRE)

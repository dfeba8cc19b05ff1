"""Places and shapes in the XY plane. Physics ignores z, so here it says what is drawn in front."""

import math
from typing import Any

import numpy as np

import talos
from talos import Quat

Point = tuple[float, float]

FLOOR = -0.4  # the z of what lies on the playfield
SIDES = 6  # of a tube


def tube(game: talos.Game, name: str, lines: list[list[Point]], radius: float) -> str:
    """Make one mesh of round tubes with round ends, each through some points, and return its name."""
    angles = np.linspace(0, math.pi, SIDES + 1)  # only the front shows
    points, triangles = [], []
    for line in lines:
        path = np.array([complex(*point) for point in line])
        steps = np.diff(path) / abs(np.diff(path))
        before, after = np.append(steps[0], steps), np.append(steps, steps[-1])
        mitres = 2j * radius / (before + after).conj()  # across the line, and longer at a corner
        cap = np.array([math.pi / 2, math.pi / 3, math.pi / 6])
        ends = path[0] - steps[0] * radius * np.sin(cap), path[-1] + steps[-1] * radius * np.sin(cap[::-1])
        girth = np.concatenate([np.cos(cap), np.ones(len(path)), np.cos(cap[::-1])])[:, None]
        middles = np.concatenate([ends[0], path, ends[1]])[:, None]
        flat = middles + np.pad(mitres, len(cap), "edge")[:, None] * girth * np.cos(angles)
        first = sum(map(len, points))
        corner = first + np.arange(flat.size).reshape(flat.shape)[:-1, :-1].reshape(-1, 1)
        points.append(np.dstack([flat.real, flat.imag, radius * girth * np.sin(angles)]).reshape(-1, 3))
        triangles.append(corner + np.array([0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1]))
    return game.meshes.add(name, np.concatenate(points), np.concatenate(triangles).reshape(-1, 3))


def along(start: Point, end: Point, z: float = 0) -> dict[str, Any]:
    """Return the position and the rotation that lay something upright from `start` to `end`."""
    (x, y), (u, v) = start, end
    return {"position": ((x + u) / 2, (y + v) / 2, z), "rotation": roll(math.degrees(math.atan2(x - u, v - y)))}


def arc(centre: Point, radius: float, start: float, end: float, steps: int) -> list[Point]:
    """Return points on a circle, from one angle in degrees to another."""
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]


def roll(degrees: float) -> Quat:
    """Return an anticlockwise turn."""
    return Quat.from_axis_angle((0, 0, 1), math.radians(degrees))

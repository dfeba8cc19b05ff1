"""Outlines of shapes as arrays of line segments, which render/lines.py draws. It needs no OpenGL."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.camera.lens import Floats, axes

Lines = NDArray[np.float32]  # (n, LINE_FLOATS): start; end; sRGB and opacity; width; 1 to show through the world

LINE_FLOATS = 12
UPRIGHT = (0.0, 0.0, 0.0, 1.0)
SIDES = 48  # of a ring, unless fewer are asked for: a multiple of four
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES: Floats = _CORNERS[[(one, one | bit) for one in range(8) for bit in (1, 2, 4) if not one & bit]]


def lines(segments: ArrayLike, color: ArrayLike, width: float = 2.0, on_top: bool = False) -> Lines:
    """Dress (n, 2, 3) segments. `color` is sRGB from 0 to 1, with or without opacity: one, or one for each.

    `width` is in pixels of a picture 720 high, and never comes out under one pixel.
    """
    ends, colors = np.asarray(segments, np.float32).reshape(-1, 6), np.asarray(color, np.float32)
    rows = np.ones((len(ends), LINE_FLOATS), np.float32)
    rows[:, :6], rows[:, 6 : 6 + colors.shape[-1]], rows[:, 10], rows[:, 11] = ends, colors, width, on_top
    return rows


def path(points: ArrayLike) -> Floats:
    """Return the segments that join (n, 3) points in turn."""
    corners = np.asarray(points, np.float64).reshape(-1, 3)
    return np.stack([corners[:-1], corners[1:]], axis=1)


def placed(segments: Floats, position: ArrayLike, rotation: ArrayLike = UPRIGHT) -> Floats:
    """Turn segments by a quaternion, and then move them."""
    moved: Floats = segments @ axes(rotation) + np.asarray(position, np.float64)
    return moved


def box(size: ArrayLike) -> Floats:
    """Return the edges of a box of that whole size. It is about the origin, as are the shapes below."""
    return _EDGES * np.asarray(size, np.float64)


def cross(size: float) -> Floats:
    """Return a stroke along each of X, Y and Z."""
    arms = np.diag([size / 2] * 3)
    return np.stack([-arms, arms], axis=1)


def circle(radius: float, sides: int = SIDES) -> Floats:
    """Return a ring about Y."""
    return path(_ring(sides) * radius)


def sphere(radius: float, sides: int = SIDES) -> Floats:
    """Return a ring about each axis."""
    ring = circle(radius, sides)
    return np.concatenate([ring, ring[..., [0, 2, 1]], ring[..., [1, 0, 2]]])


def cylinder(radius: float, height: float, sides: int = SIDES) -> Floats:
    """Return two rings about Y, and four uprights."""
    ring, up = circle(radius, sides), np.array([0, height / 2, 0])
    feet = _ring(4)[:-1] * radius
    return np.concatenate([ring + up, ring - up, np.stack([feet - up, feet + up], axis=1)])


def capsule(radius: float, height: float, sides: int = SIDES) -> Floats:
    """Return a capsule along Y. `height` is from tip to tip."""
    straight = max(height - 2 * radius, 0.0)
    arch = path(_ring(sides)[: sides // 2 + 1, [0, 2, 1]] * radius + (0, straight / 2, 0))
    dome = np.concatenate([arch, arch[..., ::-1]])
    return np.concatenate([cylinder(radius, straight, sides), dome, -dome])


def arrow(start: ArrayLike, end: ArrayLike) -> Floats:
    """Return a shaft, and four barbs at its `end`."""
    tail, tip = np.asarray(start, np.float64), np.asarray(end, np.float64)
    length = float(np.linalg.norm(tip - tail))
    if length < 1e-9:
        return path([tail, tip])
    along = (tip - tail) / length
    side = np.cross(along, (0, 0, 1) if abs(along[2]) < 0.9 else (0, 1, 0))
    side /= np.linalg.norm(side)
    other, head = np.cross(along, side), min(length * 0.25, 0.3)
    return np.array([(tail, tip), *((tip + (out * 0.4 - along) * head, tip) for out in (side, -side, other, -other))])


def _ring(sides: int) -> Floats:
    turn = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(turn), np.zeros_like(turn), np.sin(turn)])

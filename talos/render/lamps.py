"""Gathers the world's lights into the numbers that the shader takes."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import light_color
from talos.camera.lens import Floats, Lens, axes
from talos.ecs import Columns, World, symbol_of, value_of
from talos.render.components import Light
from talos.render.poses import placed

MOST_LAMPS = 32
_SOFT_RIM = 0.7  # a spot is at full strength within this share of its angle


def gather_lamps(world: World, lens: Lens) -> NDArray[np.float32]:
    """Return the lights that are on. Of more than MOST_LAMPS, those in view whose reach comes nearest the camera."""
    tables = [_rows(pose, lights) for pose, lights in placed(world, Light) if lights.on.any()]
    lamps: NDArray[np.float32] = np.concatenate([np.zeros((0, 3, 4), np.float32), *tables])
    lamps = lamps[np.isfinite(lamps).all(axis=(1, 2))]  # one NaN would blacken the whole picture
    if len(lamps) > MOST_LAMPS:
        reach = np.maximum(lamps[:, 1, 3], 1e-12) ** -0.5
        gap = np.linalg.norm(lamps[:, 0, :3] - lens.position * (1, 1, not lens.flat), axis=1) - reach
        lamps = lamps[np.lexsort((gap, _beyond_view(lamps[:, 0, :3], lens) > reach))[:MOST_LAMPS]]
    return lamps


def _beyond_view(points: NDArray[np.float32], lens: Lens) -> Floats:
    """Return how far each point is outside the sides of the view."""
    x, y, _, w = lens.matrix()
    sides = np.array([w + x, w - x, w + y, w - y])
    sides /= np.linalg.norm(sides[:, :3], axis=1, keepdims=True)
    metres: Floats = -(points @ sides[:, :3].T + sides[:, 3]).min(axis=1)
    return metres


def _rows(pose: Columns, lights: Columns) -> NDArray[np.float32]:
    local = (lights.kind != symbol_of("directional"))[:, None]
    back = axes(pose.rotation)[:, 2]
    symbols, which = np.unique(lights.color, return_inverse=True)
    colors = np.array([light_color(value_of(symbol)) for symbol in symbols.tolist()])[which]
    half_angle = lights.angle[:, None] * (math.pi / 360)
    rim = np.cos(half_angle)
    cone = np.hstack([back, -rim]) / np.maximum(np.cos(half_angle * _SOFT_RIM) - rim, 1e-6)
    rows = [
        np.hstack([np.where(local, pose.position, back), local]),
        np.hstack([colors * lights.intensity[:, None], local / np.maximum(lights.range[:, None], 1e-3) ** 2]),
        np.where((lights.kind == symbol_of("spot"))[:, None], cone, (0, 0, 0, 1)),
    ]
    lamps: NDArray[np.float32] = np.stack(rows, axis=1, dtype=np.float32)[lights.on]
    return lamps

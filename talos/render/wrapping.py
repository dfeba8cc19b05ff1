"""Texture coordinates for the built-in meshes. As in glTF, (0, 0) is the top left of an image."""

import numpy as np
from numpy.typing import NDArray

from talos.assets.shapes import Geometry


def unwrapped(name: str, geometry: Geometry) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the vertex and the coordinates of each corner of each triangle, since corners at a seam cannot be shared.

    A flat face has the whole image, upright; one that faces up has its top towards -Z. A round side has it once round,
    with its middle towards +Z.
    """
    corners = geometry.vertices[geometry.triangles]
    point, normal = corners[..., :3], corners[..., 3:]
    x, y, z = np.moveaxis(point, -1, 0)
    level = np.stack([0.5 + x, 0.5 + z * normal[..., 1]], axis=-1)
    if geometry.finish == "panels":
        upright = np.stack([0.5 + x * normal[..., 2] - z * normal[..., 0], 0.5 - y], axis=-1)
    else:
        down = np.arccos(np.clip(2 * y, -1, 1)) / np.pi if name == "sphere" else 0.5 - y / np.ptp(y)
        upright = np.stack([_around(x, z), down], axis=-1)
    is_level = np.abs(normal[..., 1:2]).min(axis=1, keepdims=True) > 0.9999
    uvs = np.where(is_level, level, upright)
    return corners.reshape(-1, 6), uvs.reshape(-1, 2).astype(np.float32)


def _around(x: NDArray[np.float32], z: NDArray[np.float32]) -> NDArray[np.float32]:
    middle = np.arctan2(x.sum(axis=1), z.sum(axis=1))[:, None]
    # Measured from its triangle's middle, no corner is across the seam; and one on the axis has no angle of its own.
    turn = (np.arctan2(x, z) - middle + np.pi) % (2 * np.pi) - np.pi
    around: NDArray[np.float32] = 0.5 + (middle + turn * (np.hypot(x, z) > 1e-6)) / (2 * np.pi)
    return around

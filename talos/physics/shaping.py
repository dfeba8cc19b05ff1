"""Makes a solver's shape from a volume's props, its entity's scale and the scene's models."""

from functools import lru_cache

import numpy as np

from talos.assets.solids import Solid, solid_of
from talos.assets.store import Assets
from talos.errors import TalosError
from talos.math import Vec3
from talos.physics.backend import Box, Capsule, Convex, Cylinder, Heightfield, Shape, Sphere, Trimesh, Triple
from talos.physics.components import LARGEST, MODELLED, SMALLEST, Collider, Goal, Trigger
from talos.physics.prisms import PRISM, prism
from talos.physics.sections import segments

Volume = Collider | Trigger | Goal


def shape_of(volume: Volume, scale: Vec3, assets: Assets, planar: bool) -> Shape:
    """Return a volume's shape at a finite scale. A round shape stays round, and takes the largest scale across it."""
    x, y, z = abs(scale.x), abs(scale.y), abs(scale.z)
    across = max(x, z)
    shape: Shape
    if volume.shape == "box":
        extents = volume.size.x * x / 2, volume.size.y * y / 2, volume.size.z * z / 2
        shape, sizes = Box(extents), list(extents)
    elif volume.shape == "sphere":
        shape = Sphere(volume.radius * max(across, y))
        sizes = [shape.radius]
    elif volume.shape in MODELLED:
        solid = prism(volume.asset) if volume.asset.startswith(PRISM) else solid_of(assets, volume.asset)
        shape, reach = _modelled(volume.shape, volume.asset, solid, (*scale,), planar)
        sizes = [x, y, z, reach]
    else:
        radius, half = sizes = [volume.radius * across, volume.height * y / 2]
        shape = Capsule(radius, max(half - radius, 0.0)) if volume.shape == "capsule" else Cylinder(radius, half)
    if not (min(sizes) >= SMALLEST / 4 and max(sizes) <= LARGEST):
        raise TalosError(
            f"a scale of [{scale.x:g}, {scale.y:g}, {scale.z:g}] makes its {volume.shape} too thin or too large for "
            f"physics; keep every side from {SMALLEST:g} to {LARGEST:g} metres"
        )
    return shape


@lru_cache(maxsize=256)
def _modelled(kind: str, name: str, model: Solid, scale: Triple, planar: bool) -> tuple[Shape, float]:
    """Return a model's shape, and how far it reaches from its origin."""
    points = model.vertices().astype(np.float64) * scale
    shape: Convex | Trimesh | Heightfield
    if kind == "convex":
        shape, spread = Convex(model.points, scale), (points - points.mean(axis=0))[:, : 2 if planar else 3]
        extents = np.ptp(spread @ np.linalg.eigh(spread.T @ spread)[1], axis=0)
        if all(scale) and extents.min() < max(SMALLEST, 1e-5 * extents.max()):
            raise TalosError(f'the model "{name}" is flat, so it has no convex hull; thicken it, or use "trimesh"')
    else:
        shape = Trimesh(model.points, model.indices, scale) if kind == "trimesh" else _grid(name, model, scale)
        if planar and all(scale) and not len(segments(shape)):
            raise TalosError(f'the model "{name}" has no face at the middle of its depth, where a 2D world cuts it')
    return shape, float(np.abs(points).max())


def _grid(name: str, model: Solid, scale: Triple) -> Heightfield:
    points = model.vertices().astype(np.float64)
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    cells, counts = [], []
    for axis in (2, 0):
        offsets = points[:, axis] - low[axis]
        gaps = np.diff(np.sort(offsets))
        counts.append(1 + int(np.count_nonzero(gaps > gaps.max() / 2)))
        cells.append(offsets / (size[axis] or 1) * (counts[-1] - 1))
    rows, columns = np.rint(cells).astype(np.int64)
    whole = min(counts) > 1 and len(points) == counts[0] * counts[1] == len(np.unique(rows * counts[1] + columns))
    if not whole or np.abs(np.array(cells) - [rows, columns]).max() > 0.02:
        raise TalosError(
            f'the model "{name}" is no heightfield, which has one vertex at each point of an evenly spaced grid in X '
            'and Z; use "trimesh"'
        )
    heights = np.empty(counts, np.float32)
    heights[rows, columns] = points[:, 1]
    (x, _, z), (width, _, depth) = ((low + size / 2) * scale).tolist(), (size * scale).tolist()
    return Heightfield(heights.tobytes(), counts[1], (width, scale[1], depth), (x, z))

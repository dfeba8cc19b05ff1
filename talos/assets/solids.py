"""A model as physics sees it: all its triangles, at rest, as one welded surface."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.assets.model import Model
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

MAX_TRIANGLES = 500_000


class Solid(Struct, frozen=True):
    """Finite points, and triangles that each have an area. They are bytes, so that a solid can be hashed."""

    points: bytes  # three float32 for each
    indices: bytes  # three uint32 for each triangle

    def vertices(self) -> NDArray[np.float32]:
        """Return the points, a row for each."""
        return np.frombuffer(self.points, np.float32).reshape(-1, 3)


_solids: WeakKeyDictionary[Model, Solid] = WeakKeyDictionary()


def solid_of(assets: "Assets", name: str) -> Solid:
    """Return the solid of the named model."""
    model = assets.model(name)
    if model not in _solids:
        _solids[model] = _welded(name, model)
    return _solids[model]


def _welded(name: str, model: Model) -> Solid:
    """Return the triangles that have an area, joined wherever their corners coincide."""
    parts = [part for part in model.parts if part.primitive.mode == "triangles"]
    if sum(len(part.primitive.indices) for part in parts) > 3 * MAX_TRIANGLES:
        raise TalosError(f'the model "{name}" has over {MAX_TRIANGLES:,} triangles; give the collider a simpler one')
    placed, triangles, count = [np.empty((0, 3), np.float32)], [np.empty((0, 3), np.int64)], 0
    for part in parts:
        turn, shift = part.matrix[:3, :3], part.matrix[:3, 3]
        # Summed column by column: a matrix product rounds differently from one processor to another.
        placed.append(sum((part.primitive.positions[:, axis, None] * turn[:, axis] for axis in range(3)), shift))
        corners = part.primitive.indices.reshape(-1, 3).astype(np.int64) + count
        triangles.append(corners[:, ::-1] if np.linalg.det(turn) < 0 else corners)
        count += len(placed[-1])
    points, same = np.unique(np.concatenate(placed) + np.float32(0), axis=0, return_inverse=True)  # -0 + 0 is 0
    corners = same.reshape(-1)[np.concatenate(triangles)]
    a, b, c = points.astype(np.float64)[corners.T]
    corners = corners[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12]
    if not len(corners):
        raise TalosError(f'the model "{name}" has no face with an area, so nothing could touch it; use a solid one')
    used, indices = np.unique(corners, return_inverse=True)
    return Solid(points[used].tobytes(), indices.astype(np.uint32).tobytes())

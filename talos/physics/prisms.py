"""Convex outlines as colliders' models. The name spells the shape out, so a snapshot needs nothing beside it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from talos.assets.solids import Solid
from talos.errors import TalosError

PRISM = "prism:"


def prism_name(corners: Iterable[Sequence[float]]) -> str:
    """Return the `asset` of a convex collider with these corners in XY, and one metre deep."""
    return PRISM + " ".join(f"{x + 0.0:.6g},{y + 0.0:.6g}" for x, y in corners)


@lru_cache(maxsize=256)
def prism(name: str) -> Solid:
    """Return the solid that `prism_name` named. Its triangles are those of its front face."""
    try:
        corners = np.array([pair.split(",") for pair in name.removeprefix(PRISM).split()], np.float32)
    except ValueError:
        corners = np.zeros((0, 2), np.float32)
    if len(corners) < 3 or corners.shape[1:] != (2,) or not np.isfinite(corners).all():
        raise TalosError(f'"{name}" is no outline; give three corners or more, as in "{PRISM}0,0 1,0 0,1"')
    fan = [(0, corner, corner + 1) for corner in range(1, len(corners) - 1)]
    points = [(x, y, z) for z in (0.5, -0.5) for x, y in corners]
    return Solid(np.array(points, np.float32).tobytes(), np.array(fan, np.uint32).tobytes())

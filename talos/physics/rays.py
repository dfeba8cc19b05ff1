"""Rays as a solver takes them, checked one at a time or in arrays, and a batch's hits as arrays."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.errors import TalosError
from talos.math import Vec3
from talos.physics.backend import RayHit
from talos.physics.components import LARGEST
from talos.physics.recipes import checked_vector

Line = tuple[Vec3, Vec3, float]  # an origin, a unit direction and a reach
FARTHEST = 4 * LARGEST  # crosses all the space that anything can be in
_MISS = RayHit(0, Vec3(0, 0, 0), Vec3(0, 0, 0), math.inf)


class Hits(NamedTuple):
    """A row for each ray. One that missed has the handle 0, a point and a normal of zeros, and an infinite distance."""

    handles: NDArray[np.int64]
    points: NDArray[np.float32]
    normals: NDArray[np.float32]
    distances: NDArray[np.float32]

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether each ray met anything."""
        return self.handles.astype(np.bool_)


def checked_point(name: str, point: Sequence[float]) -> Vec3:
    """Return a place that a query can start from, or raise `TalosError`."""
    return Vec3(*checked_vector(name, point))


def checked_line(origin: Sequence[float], direction: Sequence[float], reach: float) -> Line:
    """Return a ray with its direction made a unit, since Rapier measures in those; or raise `TalosError`."""
    x, y, z = direction
    length = math.hypot(x, y, z)
    if not 0 < length < math.inf:
        raise TalosError(f"a cast's direction is [{x:g}, {y:g}, {z:g}]; it needs a finite length, as (0, -1, 0) has")
    if not (isinstance(reach, Real) and reach >= 0):
        raise TalosError(f"a cast's distance must be 0 or more, not {reach!r}")
    start = checked_point("a cast's origin", origin)
    return start, Vec3(x / length, y / length, z / length), float(min(reach, FARTHEST))


def checked_lines(origins: ArrayLike, directions: ArrayLike, reaches: ArrayLike) -> list[Line]:
    """Return a ray for each row. Raises `TalosError`, naming the row, if any is senseless."""
    try:
        starts, ways = _rows(origins), _rows(directions)
        ends = np.atleast_1d(np.asarray(reaches, np.float64))
        if starts.shape[1:] != (3,) or ways.shape[1:] != (3,) or ends.ndim != 1:
            raise ValueError(f"their shapes are {starts.shape}, {ways.shape} and {ends.shape}")
        (count,) = np.broadcast_shapes((len(starts),), (len(ways),), (len(ends),))
    except (TypeError, ValueError, OverflowError) as error:
        raise TalosError(
            f"a batch takes n by 3 origins, n by 3 directions and n distances, or one of any for all: {error}"
        ) from None
    columns = (np.broadcast_to(rows, (count, *rows.shape[1:])).tolist() for rows in (starts, ways, ends))
    lines: list[Line] = []
    try:
        lines.extend(map(checked_line, *columns))
    except TalosError as error:
        raise TalosError(f"ray {len(lines)} of the batch: {error}") from None
    return lines


def _rows(vectors: ArrayLike) -> NDArray[np.float64]:
    rows = np.asarray(vectors, np.float64)
    return rows.reshape(0, 3) if rows.shape == (0,) else np.atleast_2d(rows)


def gathered(hits: Sequence[RayHit | None]) -> Hits:
    """Return some rays' hits as arrays."""
    rows = [hit or _MISS for hit in hits]
    numbers = np.array([(*hit.point, *hit.normal, hit.distance) for hit in rows], np.float32).reshape(-1, 7)
    return Hits(np.array([hit.handle for hit in rows], np.int64), numbers[:, :3], numbers[:, 3:6], numbers[:, 6])

"""What a bake is made from, and the grid of columns that is laid over it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from talos.errors import TalosError

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
MOST_COLUMNS = 9_000_000
TALLEST = 20_000.0  # metres; heights are float32, which keeps a millimetre up to here
FURTHEST = 1e7  # metres from the origin, where a collider's float32 position moves a metre at a time
SLACK = 2e-3  # metres by which a height may miss a limit, so that a step of exactly `agentClimb` is climbed


class NoSurfaceError(TalosError):
    """A level has nowhere for the agent to stand."""

    def __init__(self, why: str) -> None:
        super().__init__(f"meta.nav: the level has no walkable surface: {why}")


@dataclass(frozen=True, eq=False)
class Volume:
    """A box that gives the floor in it an area id, or with `BLOCKED` takes it away. Of two ids the later wins."""

    matrix: Floats  # (4, 4): `matrix @ (x, y, z, 1)` takes the cube from -0.5 to 0.5 to the world
    area: int


@dataclass(frozen=True, eq=False)
class Grid:
    """Column `z * width + x`. Those round the rim are empty, so that every floor has four columns beside it."""

    origin: Floats
    cell: float
    width: int
    depth: int

    @property
    def scale(self) -> Floats:
        """The metres in one of the grid's units, which are cells across and metres up."""
        return np.array([self.cell, 1.0, self.cell])


def grid_over(corners: Floats, cell: float) -> Grid:
    """Return a grid that holds these points. Its lines are at multiples of `cell`, whatever else the level holds."""
    low, high = np.array([(axis.min(), axis.max()) for axis in corners.reshape(-1, 3).T]).T
    if not np.isfinite([low, high]).all():
        raise TalosError("meta.nav: a fixed collider has a corner that is not a finite number; mend its transform")
    across, up, along = high - low
    if up > TALLEST:
        raise TalosError(
            f"meta.nav: the level is {up:,.0f} m tall, and the most is {TALLEST:,.0f} m; "
            "look for a fixed collider far above or below the rest"
        )
    if _columns(across, along, cell) > MOST_COLUMNS:
        enough = cell
        while _columns(across, along, enough) > MOST_COLUMNS:
            enough = float(f"{enough * 1.06:.2g}")
        raise TalosError(
            f'meta.nav: the level is {across:,.0f} m by {along:,.0f} m, too large for a "cellSize" of {cell:g}: '
            f'the most is {MOST_COLUMNS:,} cells; raise "cellSize" to {enough:g} or more, or shrink the level'
        )
    if (away := np.abs([low, high]).max()) > FURTHEST:
        raise TalosError(f"meta.nav: the level is {away:.3g} m from the origin; move it to within {FURTHEST:,.0f} m")
    origin = np.array([(math.floor(low[0] / cell) - 2) * cell, low[1], (math.floor(low[2] / cell) - 2) * cell])
    return Grid(origin, cell, int(across / cell) + 6, int(along / cell) + 6)


def _columns(across: float, along: float, cell: float) -> float:
    return float(across / cell + 6) * float(along / cell + 6)

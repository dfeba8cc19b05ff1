"""Contours: the loops of cell edges round each region and round its holes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from talos.nav.bake.floors import Floors
from talos.nav.bake.level import Floats, Ints

Longs = NDArray[np.int64]
_START_X, _START_Z = np.array([0, 0, 1, 1]), np.array([0, 1, 1, 0])  # of the edge on each side of a cell


@dataclass(frozen=True, eq=False)
class Contours:
    """A row for each edge, loop after loop. An outline runs counter-clockwise seen from above, and a hole clockwise."""

    loops: Longs  # the loop that it is in
    regions: Ints
    across: Ints  # the region on its other side, or 0
    corners: Longs  # the corner that it starts at; regions that meet at a corner give it the same number
    x: Longs  # of that corner, in cells
    z: Longs
    heights: Floats
    clearances: Ints  # that corner's distance from an edge of the floor, in half cells


def trace(floors: Floors, regions: Ints, field: Ints) -> Contours:
    """Return every region's loops."""
    links = floors.links
    border = regions.take(links) != regions[:, None]
    edges = np.flatnonzero(border)
    order, loops = _cycles(np.searchsorted(edges, _following(edges, border, links)).tolist())
    cells, sides = np.divmod(edges[order], 4)
    z, x = np.divmod(floors.columns[cells], floors.grid.width)
    x, z = x + _START_X[sides], z + _START_Z[sides]
    fan = _round_corner(cells, sides, links)
    present = fan > 0
    fan = np.where(present, fan, cells)
    heights = (floors.heights[fan] * present).sum(axis=0) / present.sum(axis=0)
    # The first floor that touches a corner names it, so that corners of different storeys stay apart.
    corners = np.unique(fan.min(axis=0) * 4 + (x & 1) * 2 + (z & 1), return_inverse=True)[1]
    return Contours(loops, regions[cells], regions[links[cells, sides]], corners, x, z, heights, field[fan].min(axis=0))


def _following(edges: Longs, border: NDArray[np.bool_], links: Ints) -> Longs:
    """Return the next edge of each one's loop, by turning about its end through the region's cells."""
    cells, sides = edges >> 2, (edges + 1) & 3
    while len(inner := np.flatnonzero(~border[cells, sides])):
        cells[inner] = links[cells[inner], sides[inner]]
        sides[inner] = (sides[inner] + 3) & 3
    following: Longs = cells * 4 + sides
    return following


def _cycles(following: list[int]) -> tuple[Longs, Longs]:
    """Return the edges in the order of their loops, and the loop of each."""
    order: list[int] = []
    lengths = []
    for first, after in enumerate(following):
        if after >= 0:
            edge, before = first, len(order)
            while (after := following[edge]) >= 0:
                order.append(edge)
                following[edge], edge = -1, after
            lengths.append(len(order) - before)
    return np.array(order), np.repeat(np.arange(len(lengths)), lengths)


def _round_corner(cells: Longs, sides: Longs, links: Ints) -> Longs:
    """Return the floors that are met going each way round the corner at which an edge starts, with 0 for none."""
    fan = [cells]
    for turns in ((0, 3, 2), (3, 0, 1)):
        here = cells
        for turn in turns:
            here = links[here, (sides + turn) & 3].astype(np.int64)
            fan.append(here)
    return np.array(fan)

"""Simplifying contours to a few corners each. Neighbours keep the same ones, and no region's loops cross."""

import numpy as np

from talos.nav.bake.contours import Contours, Longs
from talos.nav.bake.level import Flags, Floats

_LONGEST_WALL = 40  # cells; longer edges make slivers, over which a search judges distance badly
_PAIRS_AT_ONCE = 1 << 20


def simplify(contours: Contours, error: float) -> Longs:
    """Return the rows of the corners to keep, so that a wall strays at most `error` cells from its contour."""
    rows = np.arange(len(contours.loops))
    after = _next_in_loop(contours.loops)
    kept = np.zeros(contours.corners.max() + 1, np.bool_)
    kept[contours.corners[after[contours.across != contours.across[after]]]] = True
    loose = np.bincount(contours.loops, kept[contours.corners]) == 0
    kept[contours.corners[_best(contours.loops, -(contours.x << 24) - contours.z, rows[loose[contours.loops]])]] = True
    # A border between regions may be straightened as far as there is floor round it.
    allowed = np.maximum(error, contours.clearances / 2)
    sense = np.sign(_areas(contours, rows, after))
    while True:
        _refine(contours, kept, allowed)
        chosen, ends, edge_of = _edges(contours, kept)
        tangled = _crossed(contours, chosen, ends)
        tangled |= (np.sign(_areas(contours, chosen, ends)) != sense)[contours.loops[chosen]]
        strays = _strays(contours, rows, chosen[edge_of], ends[edge_of])
        doubtful = rows[tangled[edge_of] & ~kept[contours.corners]]
        if not len(doubtful):
            return chosen
        kept[contours.corners[_best(edge_of, _ranked(contours, strays, rows), doubtful)]] = True


def _next_in_loop(loops: Longs) -> Longs:
    after = np.arange(1, len(loops) + 1)
    last = np.flatnonzero(np.diff(loops, append=-1))
    after[last] = np.r_[0, last[:-1] + 1]
    return after


def _edges(contours: Contours, kept: Flags) -> tuple[Longs, Longs, Longs]:
    """Return the rows at which the simplified edges start and end, and the edge that stands for each row."""
    flags = kept[contours.corners]
    chosen = np.flatnonzero(flags)
    loops = contours.loops[chosen]
    edge_of = np.cumsum(flags) - 1
    early = np.flatnonzero(loops[edge_of] != contours.loops)  # before their loop's first corner, so on its last edge
    edge_of[early] = np.searchsorted(loops, contours.loops[early], side="right") - 1
    return chosen, chosen[_next_in_loop(loops)], edge_of


def _refine(contours: Contours, kept: Flags, allowed: Floats) -> None:
    """Split every edge that strays too far at its furthest corner, and then long walls in the middle."""
    x, z = contours.x, contours.z
    rows = np.arange(len(x))
    while True:
        chosen, ends, edge_of = _edges(contours, kept)
        edges = edge_of[rows]
        strays = _strays(contours, rows, chosen[edges], ends[edges])
        over = strays > allowed[rows]
        if over.any():
            kept[contours.corners[rows[_best(edges, _ranked(contours, strays, rows), np.flatnonzero(over))]]] = True
            split = np.zeros(len(chosen), np.bool_)
            split[edges[over]] = True
            rows = rows[split[edges]]
            continue
        long = (np.hypot(x[ends] - x[chosen], z[ends] - z[chosen]) > _LONGEST_WALL) & (contours.across[chosen] == 0)
        if not long.any():
            return
        rows = np.flatnonzero(long[edge_of])
        start, end = chosen[edge_of[rows]], ends[edge_of[rows]]
        off_centre = np.hypot(2 * x[rows] - x[start] - x[end], 2 * z[rows] - z[start] - z[end])
        kept[contours.corners[rows[_best(edge_of[rows], -off_centre, np.arange(len(rows)))]]] = True


def _strays(contours: Contours, rows: Longs, starts: Longs, ends: Longs) -> Floats:
    """Return how far these corners are from the edges that stand for them."""
    x0, z0 = contours.x[starts], contours.z[starts]
    x, z, dx, dz = contours.x[rows] - x0, contours.z[rows] - z0, contours.x[ends] - x0, contours.z[ends] - z0
    share = np.clip((x * dx + z * dz) / np.maximum(dx * dx + dz * dz, 1), 0, 1)
    strays: Floats = np.sqrt((x - share * dx) ** 2 + (z - share * dz) ** 2).round(5)
    return strays


def _ranked(contours: Contours, strays: Floats, rows: Longs) -> Floats:
    """Break ties by the corner's number, so that the regions on both sides of a border choose alike."""
    return strays + contours.corners[rows] * 1e-12


def _best(groups: Longs, scores: Floats | Longs, among: Longs) -> Longs:
    """Return the index of each group's highest score, of those in `among`."""
    order = among[np.lexsort((scores[among], groups[among]))]
    return np.compress(np.diff(groups[order], append=-1) != 0, order)


def _areas(contours: Contours, starts: Longs, ends: Longs) -> Floats:
    x, z = contours.x, contours.z
    return np.bincount(contours.loops[starts], z[starts] * x[ends] - x[starts] * z[ends]).astype(np.float64)


def _crossed(contours: Contours, starts: Longs, ends: Longs) -> Flags:
    """Return which edges cross another of their region, or touch one between its ends."""
    x0, z0, x1, z1 = contours.x[starts], contours.z[starts], contours.x[ends], contours.z[ends]
    base = contours.regions[starts].astype(np.int64) << 24
    left, right = base + np.minimum(x0, x1), base + np.maximum(x0, x1)
    order = np.argsort(left, kind="stable")
    # Only edges whose stretches of x overlap are paired.
    partners = np.searchsorted(left[order], right[order], side="right") - np.arange(1, len(order) + 1)
    crossed = np.zeros(len(order), np.bool_)
    for batch in np.array_split(np.arange(len(order)), 1 + partners.sum() // _PAIRS_AT_ONCE):
        counts = partners[batch]
        firsts = np.repeat(batch, counts)
        seconds = firsts + 1 + np.arange(len(firsts)) - np.repeat(np.cumsum(counts) - counts, counts)
        a, b = order[firsts], order[seconds]
        straddles, touches = np.ones(len(a), np.bool_), np.zeros(len(a), np.bool_)
        for one, other in ((a, b), (b, a)):
            dx, dz = x1[one] - x0[one], z1[one] - z0[one]
            x, z = np.stack([x0[other], x1[other]]) - x0[one], np.stack([z0[other], z1[other]]) - z0[one]
            side, along = dz * x - dx * z, dx * x + dz * z
            straddles &= np.sign(side[0]) * np.sign(side[1]) < 0
            touches |= ((side == 0) & (along > 0) & (along < dx * dx + dz * dz)).any(axis=0)
        crossed[a[straddles | touches]] = crossed[b[straddles | touches]] = True
    return crossed

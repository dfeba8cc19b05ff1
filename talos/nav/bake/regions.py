"""Tidying the watershed's regions: specks are dropped, and small regions join their neighbours."""

import numpy as np
from numpy.typing import NDArray

from talos.nav.bake.floors import Floors
from talos.nav.bake.level import Ints

SMALLEST_ISLAND = 9  # cells
_SMALL = 400  # cells


def tidy(floors: Floors, regions: Ints) -> Ints:
    """Return each floor's new region. The floors of islands too small to keep are removed."""
    count = int(regions.max()) + 1
    sizes = np.bincount(regions).tolist()
    areas = np.zeros(count, np.uint8)
    areas[regions] = floors.areas
    across = regions.take(floors.links)
    rows, sides = np.divmod(np.flatnonzero(across != regions[:, None]), 4)
    beside = _pairs(regions[rows], across[rows, sides], count)
    stacked = _stacked(floors, regions, count)
    owners = list(range(count))
    for region in _specks(beside, sizes):
        owners[region] = 0
    for region in sorted(range(1, count), key=sizes.__getitem__):
        if owners[region] == 0 or (sizes[region] > _SMALL and 0 in beside[region]):
            continue
        fitting = [other for other in beside[region] - stacked[region] if other and areas[other] == areas[region]]
        if fitting:
            host = owners[region] = min(fitting, key=lambda other: (sizes[other], other))
            sizes[host] += sizes[region]
            _hand_over(beside, region, host)
            _hand_over(stacked, region, host)
    final = np.array(owners, np.int32)
    while (final[final] != final).any():
        final = final[final]
    merged = final.take(regions)
    floors.remove(merged < np.minimum(regions, 1))
    return merged


def _pairs(these: NDArray[np.integer], those: NDArray[np.integer], count: int) -> list[set[int]]:
    """Return for each region those that it is paired with."""
    partners: list[set[int]] = [set() for _ in range(count)]
    for pair in np.unique(these.astype(np.int64) * count + those).tolist():
        one, other = divmod(pair, count)
        partners[one].add(other)
        partners[other].add(one)
    return partners


def _stacked(floors: Floors, regions: Ints, count: int) -> list[set[int]]:
    """Return for each region those above and below it, which cannot be in one outline with it."""
    rows = np.flatnonzero(regions)
    columns, owners = floors.columns[rows], regions[rows]
    lower, upper, apart = [owners[:0]], [owners[:0]], 1
    while len(same := np.flatnonzero(columns[apart:] == columns[:-apart])):
        lower.append(owners[same])
        upper.append(owners[same + apart])
        apart += 1
    return _pairs(np.concatenate(lower), np.concatenate(upper), count)


def _specks(beside: list[set[int]], sizes: list[int]) -> list[int]:
    """Return the regions of the islands that are too small."""
    seen, specks = {0}, []
    for first in range(1, len(sizes)):
        if first not in seen:
            seen.add(first)
            island = [first]
            for region in island:
                island += beside[region] - seen
                seen |= beside[region]
            if sum(sizes[region] for region in island) < SMALLEST_ISLAND:
                specks += island
    return specks


def _hand_over(partners: list[set[int]], region: int, host: int) -> None:
    for other in partners[region]:
        partners[other].discard(region)
        if other != host:
            partners[other].add(host)
            partners[host].add(other)

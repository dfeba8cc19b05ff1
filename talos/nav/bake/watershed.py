"""The watershed: regions that grow outwards from the floors furthest from any edge."""

import numpy as np

from talos.ecs import kernel
from talos.nav.bake.floors import Floors
from talos.nav.bake.level import Ints

_REACH = 8  # cells that a region may run along a ridge at one level; the rest of a corridor starts a new one


def watershed(floors: Floors, field: Ints) -> Ints:
    """Return each floor's region, from 1, or 0 if it is blocked. A region has one area, and is never over itself."""
    levels = np.where(floors.areas > 0, field >> 1, -1).astype(np.int32)
    order = np.argsort(-levels.astype(np.int16), kind="stable")[: np.count_nonzero(floors.areas)].astype(np.int32)
    regions, queue = np.zeros((2, len(levels)), np.int32)
    areas = floors.areas.astype(np.int32)
    flood(order, levels, floors.links, areas, floors.columns, floors.starts, queue, regions)
    return regions


def _claim(floor: int, region: int, columns: Ints, starts: Ints, regions: Ints) -> bool:
    """Give a floor to a region, unless the region has another storey there, as it could on a spiral stair."""
    for other in range(starts[columns[floor]], starts[columns[floor] + 1]):
        if regions[other] == region:
            return False
    regions[floor] = region
    return True


@kernel(
    "void(const i4[::1], const i4[::1], const i4[:, ::1], const i4[::1], const i4[::1], const i4[::1], i4[::1],"
    " i4[::1])"
)
def flood(
    order: Ints, levels: Ints, links: Ints, areas: Ints, columns: Ints, starts: Ints, queue: Ints, regions: Ints
) -> None:
    """Take the floors a level at a time: the regions that there are spread into it, and what is left starts more."""
    count, end = 0, 0
    while end < order.shape[0]:
        seed, level, tail = end, levels[order[end]], 0
        while end < order.shape[0] and levels[order[end]] == level:
            floor = order[end]
            end += 1
            for side in range(4):
                other = links[floor, side]
                higher = levels[other] > level and areas[other] == areas[floor]
                if higher and _claim(floor, regions[other], columns, starts, regions):
                    queue[tail] = floor
                    tail += 1
                    break
        head, rounds = 0, _REACH
        while seed < end:
            if head == tail or rounds == 0:
                floor = order[seed]
                seed += 1
                if regions[floor]:
                    continue
                count += 1
                regions[floor], queue[0], head, tail, rounds = count, floor, 0, 1, -1
            ring, head, rounds = head, tail, rounds - 1
            for place in range(ring, head):
                floor = queue[place]
                for side in range(4):
                    other = links[floor, side]
                    free = levels[other] == level and regions[other] == 0 and areas[other] == areas[floor]
                    if free and _claim(other, regions[floor], columns, starts, regions):
                        queue[tail] = other
                        tail += 1

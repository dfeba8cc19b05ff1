"""The distance field: how far each floor is from an edge, in half cells. Erosion and the watershed both use it."""

import numpy as np

from talos.ecs import kernel
from talos.nav.bake.floors import Floors
from talos.nav.bake.level import Ints

_UNKNOWN = 1 << 20


def distances(floors: Floors) -> Ints:
    """Return how far each floor is from one that is beside a wall, a drop or another area."""
    field = np.full(len(floors.links), _UNKNOWN, np.int32)
    chamfer(floors.links, floors.areas.astype(np.int32), field)
    return field


def erode(floors: Floors, cells: int) -> None:
    """Remove the floors within this many cells of an edge."""
    if cells:
        floors.remove(distances(floors) < 2 * cells)


def smoothed(field: Ints, links: Ints) -> Ints:
    """Return the mean over three by three cells, without the ripples that would each start a region."""
    total = field + field.take(links[:, 0]) + field.take(links[:, 2])
    total += total.take(links[:, 1]) + total.take(links[:, 3])
    return np.where(field > 2, (total + 4) // 9, field)


@kernel("void(const i4[:, ::1], const i4[::1], i4[::1])")
def chamfer(links: Ints, areas: Ints, field: Ints) -> None:
    """Sweep forwards and then back, counting 2 for a step along an axis and 3 for a diagonal one."""
    count = field.shape[0]
    field[0] = 0
    for back in range(2):
        for turn in range(1, count):
            floor = count - turn if back else turn
            best = field[floor]
            for k in range(2):
                side = (2 * back + 3 * k) & 3
                beside = links[floor, side]
                if areas[beside] != areas[floor] or not beside or areas[links[floor, side ^ 2]] != areas[floor]:
                    best = 0
                elif diagonal := links[beside, (side + 3) & 3]:
                    best = min(best, field[diagonal] + 3)
                best = min(best, field[beside] + 2)
            field[floor] = best

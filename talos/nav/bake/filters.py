"""Filtering: which tops of spans an agent can stand on, and which of them it can step between."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.ecs import kernel
from talos.nav.bake.level import SLACK, Ints
from talos.nav.bake.voxels import ABOVE, BOTTOM, FAR, GROUND, RISE, TOP, Spans
from talos.scene.navigation import NavSettings


def standing_room(spans: Spans, width: int, settings: NavSettings) -> tuple[Ints, Ints, Ints]:
    """Return the spans that can be stood on in the order of their columns, those columns, and the spans beside each."""
    found, columns = np.zeros((2, len(spans.chain)), np.int32)
    steps = np.zeros((len(spans.chain), 4), np.int32)
    headroom, climb = max(settings.agent_height - SLACK, SLACK), settings.agent_climb + SLACK
    # Between a cell's two neighbours, stairs that are no steeper than a slope may be can rise by one step more than it.
    flight = climb + 2 * settings.cell_size * math.tan(math.radians(settings.agent_slope))
    count = sift(spans.lowest, spans.extents, spans.chain, width, headroom, climb, flight, found, columns, steps)
    return found[:count], columns[:count], steps[:count]


@kernel("i8(const i4[::1], const f4[:, ::1], const i4[:, ::1], i8, f8, f8, f8, i4[::1], i4[::1], i4[:, ::1])")
def sift(
    lowest: Ints,
    extents: NDArray[np.float32],
    chain: Ints,
    width: int,
    headroom: float,
    climb: float,
    flight: float,
    found: Ints,
    columns: Ints,
    steps: Ints,
) -> int:
    """List, from row 1 on, the tops that are level or a low obstacle, have headroom, and are no ledge or cliff."""
    count = 1
    for column in range(width, lowest.shape[0] - width):
        ground, above = -FAR, lowest[column]
        while above:
            span, above = above, chain[above, ABOVE]
            top, rise, ground = extents[span, TOP], extents[span, RISE], max(ground, extents[span, GROUND])
            ceiling = extents[above, BOTTOM] if above else FAR
            if top - ground > climb + rise or ceiling - top < headroom:
                continue
            least, most = 0.0, 0.0
            for side in range(4):
                steps[count, side] = 0
                other, over = 0, lowest[column + (side - 1 if side % 2 == 0 else (2 - side) * width)]
                while True:  # through the gaps of that column, from the bottomless one under its lowest span
                    step = extents[other, TOP] - top if other else -FAR
                    if min(ceiling, extents[over, BOTTOM] if over else FAR) - top - max(step, 0.0) >= headroom:
                        # A slope is no step, however far it climbs in a cell. The cap leaves one floor to step to.
                        reach = min(max(climb, rise + extents[other, RISE] + SLACK), headroom) if other else 0.0
                        if step < -reach:
                            least = -FAR
                        elif step <= reach:
                            steps[count, side], least, most = other, min(least, step), max(most, step)
                    if not over:
                        break
                    other, over = over, chain[over, ABOVE]
            if most - least <= max(flight, 4 * rise + SLACK):
                found[count], columns[count] = span, column
                count += 1
    return count

"""The kernel by which agents find their neighbours, step aside in time, and keep apart when they touch.

Each agent sees the others as they were when the tick began.
"""

import math
from typing import Any

from talos.ecs import kernel
from talos.nav import rows as r
from talos.nav.rows import GOAL, LINK, POLY, RADIUS, SPEED, VELOCITY

# Columns of `others`, the agents in the order of their cells. The place comes first.
_VX, _VZ, _RADIUS, _ROW, _DONE = range(3, 8)
OTHER_COLUMNS = 8
MOST_CONTACTS = 8
_MOST_IN_A_CELL = 32  # so that a heap of agents on one spot costs no more than a dense crowd
_LOOK_SECONDS, _LOOK_RADII = 0.6, 8.0  # a cell is two radii and this much travel, or at most this many radii
_HORIZON, _SOONEST = 1.5, 0.2  # seconds
_BERTH = 1.15  # of the distance at which two touch
_KEEP_RIGHT = 0.1  # of that distance: it settles which way two go round each other
_SPRING = 12.0  # the share of an overlap that each undoes in a second
_SQUEEZE, _NUDGE = 0.1, 0.35  # shares of its speed with which one presses on another that walks, or that stands
_CALM, _TEMPER = 0.4, 1.5  # seconds of being held up before it begins to lose patience, and until it has
_SLIMMEST = 0.6  # the share of its radius that it then gives up
_CROWDED_OUT = 3.0  # radii from a goal that others hold, within which it settles for where it is
_GOLDEN_ANGLE = 2.399963229728653


def within(x: float, z: float, most: float) -> tuple[float, float]:
    """Return a vector, shortened to `most` if it is longer."""
    length = math.sqrt(x * x + z * z)
    share = most / length if length > most else 1.0
    return x * share, z * share


def _impatience(minds: Any, row: int) -> float:
    """Return from 0 to 1. One that is held up stops stepping aside, and takes less room: so every jam clears."""
    return min(max(minds[row, r.STALLED] - _CALM, 0.0) / _TEMPER, 1.0)


def _girth(agents: Any, minds: Any, row: int) -> float:
    return agents[row, RADIUS] * (1.0 - _SLIMMEST * _impatience(minds, row))  # type: ignore[no-any-return]


def _sort_into_cells(agents: Any, minds: Any, states: Any, others: Any, cells: Any, width: int) -> float:
    """Fill `others` and `cells`, a grid that repeats every `width` cells, a power of two. Return a cell's size."""
    size, count = 0.02, width * width
    for row in range(len(agents)):
        radius = agents[row, RADIUS]
        size = max(size, min(2.0 * radius + _LOOK_SECONDS * agents[row, SPEED], _LOOK_RADII * radius))
    for cell in range(count + 2):
        cells[cell] = 0
    for placing in range(2):  # a counting sort: first count, then place
        for row in range(len(agents)):
            if minds[row, POLY] < 0.0 or minds[row, LINK] > 0.0:
                continue
            x, z = minds[row, 0], minds[row, 2]
            cell = (math.floor(z / size) & width - 1) * width + (math.floor(x / size) & width - 1)
            if placing:
                at = cells[cell + 1]
                others[at, 0], others[at, 1], others[at, 2] = x, minds[row, 1], z
                others[at, _VX], others[at, _VZ] = agents[row, VELOCITY], agents[row, VELOCITY + 2]
                others[at, _RADIUS], others[at, _ROW] = _girth(agents, minds, row), row
                others[at, _DONE] = 1.0 if states[row] == r.ARRIVED or states[row] == r.UNREACHABLE else 0.0
            cells[cell + 2 - placing] += 1
        if not placing:
            for cell in range(count + 1):
                cells[cell + 1] += cells[cell]
    return size


def _look_around(
    agents: Any, minds: Any, others: Any, cells: Any, width: int, size: float, contacts: Any, row: int,
    headroom: float,
) -> tuple[float, float, int]:  # fmt: skip
    """Return a velocity that misses the neighbours, and how many of them are near enough to be put in `contacts`."""
    x, y, z, radius = minds[row, 0], minds[row, 1], minds[row, 2], agents[row, RADIUS]
    wish_x, wish_z, to_go = agents[row, r.WISH], agents[row, r.WISH + 1], agents[row, r.AHEAD]
    column, line, aside_x, aside_z, touching = math.floor(x / size), math.floor(z / size), 0.0, 0.0, 0
    for around in range(9):
        # Its own cell comes first, as the likeliest to hold those that it touches.
        cell = (line + (around // 3 + 1) % 3 - 1 & width - 1) * width + (column + (around + 1) % 3 - 1 & width - 1)
        first, end = cells[cell], cells[cell + 1]
        if end - first > _MOST_IN_A_CELL:
            first += row % (end - first - _MOST_IN_A_CELL + 1)
            end = first + _MOST_IN_A_CELL
        for at in range(first, end):
            px, pz = others[at, 0] - x, others[at, 2] - z
            apart = px * px + pz * pz
            if apart > size * size or others[at, _ROW] == row or abs(others[at, 1] - y) > headroom:
                continue
            berth = _BERTH * (radius + others[at, _RADIUS])
            if apart < berth * berth and touching < MOST_CONTACTS:
                contacts[touching] = at
                touching += 1
            wx, wz = wish_x - others[at, _VX], wish_z - others[at, _VZ]
            closing, pace = px * wx + pz * wz, wx * wx + wz * wz
            if to_go > 0.0 and 0.0 < closing < _HORIZON * pace and apart < (to_go + berth) * (to_go + berth):
                seconds, pace = closing / pace, math.sqrt(pace)
                miss = (wx * pz - wz * px) / pace  # how far to its right the other would pass
                if abs(miss) < berth:
                    side = 1.0 if miss < _KEEP_RIGHT * berth else -1.0
                    # A step aside would only lead it round a goal that it has all but reached.
                    step = side * (berth + side * miss) / (max(seconds, _SOONEST) * pace) * min(to_go / berth, 1.0)
                    aside_x, aside_z = aside_x - wz * step, aside_z + wx * step
    pace = math.sqrt(wish_x * wish_x + wish_z * wish_z)
    aside_x, aside_z = within(aside_x, aside_z, pace * (1.0 - _impatience(minds, row)))  # it never turns back
    wish_x, wish_z = within(wish_x + aside_x, wish_z + aside_z, pace)
    return wish_x, wish_z, touching


def _keep_apart(
    agents: Any, minds: Any, others: Any, contacts: Any, touching: int, row: int, vx: float, vz: float, dt: float
) -> tuple[float, float, bool]:
    """Return a velocity that leads out of the contacts, and whether one has got to the same goal before it."""
    x, z, goal_x, goal_z = minds[row, 0], minds[row, 2], agents[row, GOAL], agents[row, GOAL + 2]
    push_x, push_z, queued, girth = 0.0, 0.0, False, _girth(agents, minds, row)
    for contact in range(touching):
        at = contacts[contact]
        other, nx, nz = int(others[at, _ROW]), others[at, 0] - x, others[at, 2] - z
        apart, room = math.sqrt(nx * nx + nz * nz), girth + others[at, _RADIUS]
        if apart > 1e-6:
            nx, nz = nx / apart, nz / apart
        else:
            nx, nz = math.cos(_GOLDEN_ANGLE * row), math.sin(_GOLDEN_ANGLE * row)
        ovx, ovz = others[at, _VX], others[at, _VZ]
        press = _SQUEEZE if ovx * ovx + ovz * ovz > 0.0 else _NUDGE
        most = max(apart - room, 0.0) / (2.0 * dt) + max(ovx * nx + ovz * nz, 0.0)
        excess = vx * nx + vz * nz - most - press * min(agents[row, SPEED], agents[other, SPEED])
        if excess > 0.0:
            vx, vz = vx - nx * excess, vz - nz * excess
        if apart < 0.99 * room:  # short of all the way, so that a crowd at rest comes to a stop
            push = (room - apart) * min(_SPRING, 0.5 / dt)
            push_x, push_z = push_x - nx * push, push_z - nz * push
        if others[at, _DONE] > 0.0 and nx * (goal_x - x) + nz * (goal_z - z) > 0.0:
            queued = queued or abs(agents[other, GOAL] - goal_x) + abs(agents[other, GOAL + 2] - goal_z) < room / 2.0
    return vx + push_x, vz + push_z, queued


@kernel("void(f8[:, ::1], f8[:, ::1], i8[::1], f8[:, ::1], i8[::1], i8[::1], i8, f8, f8)")
def avoid(
    agents: Any, minds: Any, states: Any, others: Any, cells: Any, contacts: Any, width: int, headroom: float, dt: float
) -> None:
    """Give each agent its new velocity: as near to its wish as its neighbours and its acceleration allow."""
    size = _sort_into_cells(agents, minds, states, others, cells, width)
    for row in range(len(agents)):
        wish_x, wish_z, touching = agents[row, r.WISH], agents[row, r.WISH + 1], 0
        if agents[row, r.AVOID] > 0.0 and minds[row, POLY] >= 0.0:
            wish_x, wish_z, touching = _look_around(agents, minds, others, cells, width, size, contacts, row, headroom)
        vx, vz = agents[row, VELOCITY], agents[row, VELOCITY + 2]
        more_x, more_z = within(wish_x - vx, wish_z - vz, agents[row, r.ACCELERATION] * dt)
        vx, vz, queued = _keep_apart(agents, minds, others, contacts, touching, row, vx + more_x, vz + more_z, dt)
        agents[row, VELOCITY], agents[row, VELOCITY + 2] = within(vx, vz, agents[row, SPEED])
        held = touching > 0 and minds[row, r.STALLED] > _CALM
        queued = queued or (held and agents[row, r.AHEAD] < _CROWDED_OUT * agents[row, RADIUS])
        if queued and agents[row, r.STAGE] == r.LAST_LEG:
            agents[row, r.STAGE] = r.THERE

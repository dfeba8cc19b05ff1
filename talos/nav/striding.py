"""The crowd's kernels that ask for routes, steer along them, and take the step. Avoidance comes before the last."""

import math
from typing import Any

from talos.ecs import kernel
from talos.nav import rows as r
from talos.nav.avoidance import within
from talos.nav.surface import box_gap, height, ray, slide

ADRIFT, WAITING = 1, 2  # has to be found on the mesh; needs a route

_SURFACE = "const f8[:, :, ::1], const i8[:, ::1]"
_AGENTS = "f8[:, ::1], f8[:, ::1], i8[::1]"
_LEAP = 2.0  # metres: something that moves an agent this far in a tick has put it elsewhere
_DRIFT = 0.1  # the share of the way to go by which a goal may move before the route is found again
_THERE, _ROUGHLY_THERE = 1e-3, 0.05  # the second is for one that physics moves
_LOOK_EVERY = 8  # ticks between making sure that the next corner is still in sight
_LEAD = 4.0  # metres a second for each metre off the mesh
_SLOWEST_CROSSING = 1.0  # metres a second; it cannot stop in mid-air


def _length(x: float, y: float, z: float) -> float:
    return math.sqrt(x * x + y * y + z * z)


@kernel(f"i8({_AGENTS}, f8)")
def take_stock(agents: Any, minds: Any, states: Any, dt: float) -> int:
    """Catch up with whatever has moved the agents or their goals. Return `ADRIFT` and `WAITING`, if any agent is."""
    needs = 0
    for row in range(len(agents)):
        x, y, z = agents[row, 0], agents[row, 1], agents[row, 2]
        strayed = _length(x - minds[row, 0], y - minds[row, 1], z - minds[row, 2])
        elsewhere = strayed > _LEAP + agents[row, r.SPEED] * dt
        if elsewhere:
            minds[row, r.LINK] = 0.0
        # Its own record of its place is the finer, so that stands unless the difference is more than rounding.
        if minds[row, r.LINK] == 0.0 and (minds[row, r.POLY] < 0.0 or strayed > 1e-4 + 1e-6 * _length(x, y, z)):
            minds[row, r.POLY], minds[row, 0], minds[row, 1], minds[row, 2] = -1.0, x, y, z
            needs |= ADRIFT
        follows = agents[row, r.FOLLOWS] > 0.0
        if follows and states[row] == r.IDLE:
            states[row] = r.MOVING
        if elsewhere or states[row] == r.IDLE:
            minds[row, r.ROUTE], minds[row, r.NEXT], minds[row, r.END] = r.NEEDED, 0.0, 0.0
            minds[row, r.BEST] = 0.0
        shift = 0.0
        for axis in range(3):
            shift += abs(agents[row, r.GOAL + axis] - minds[row, r.PLANNED + axis])
        if shift > _DRIFT * max(agents[row, r.REMAINING] - agents[row, r.STOP], 0.0):
            minds[row, r.ROUTE], minds[row, r.BEST] = r.NEEDED, 0.0
        going = follows or states[row] == r.MOVING or states[row] == r.STUCK
        if going and minds[row, r.ROUTE] == r.NEEDED and minds[row, r.LINK] == 0.0:
            minds[row, r.WAITED] += 1.0
            needs |= WAITING
        else:
            minds[row, r.WAITED] = 0.0
    return needs


def _cross(agents: Any, minds: Any, row: int, dt: float) -> None:
    """Carry an agent on along its link: a jump in an arc, a drop in a fall, and any other in a line."""
    dx = minds[row, r.LINK_END] - minds[row, r.LINK_START]
    dy = minds[row, r.LINK_END + 1] - minds[row, r.LINK_START + 1]
    dz = minds[row, r.LINK_END + 2] - minds[row, r.LINK_START + 2]
    length, before = _length(dx, dy, dz) + 1e-6, minds[row, r.PROGRESS]
    share = min(before + max(agents[row, r.SPEED], _SLOWEST_CROSSING) * dt / length, 1.0)
    up = dy * share * share if minds[row, r.LINK] == r.DROP else dy * share
    if minds[row, r.LINK] == r.JUMP:
        up += (0.5 * length + 1.5 * abs(dy)) * share * (1.0 - share)
    for axis in range(3):
        place = minds[row, r.LINK_START + axis] + (up if axis == 1 else share * (dz if axis else dx))
        agents[row, r.VELOCITY + axis] = (place - minds[row, axis]) / dt
        agents[row, axis] = minds[row, axis] = place
    agents[row, r.REMAINING] = max(agents[row, r.REMAINING] - (share - before) * length, 0.0)
    minds[row, r.PROGRESS] = share
    if share == 1.0:
        minds[row, r.LINK], minds[row, r.POLY] = 0.0, -1.0


def _next_corner(
    shapes: Any, polys: Any, climb: float, minds: Any, corners: Any, row: int, near: float, look: bool
) -> int:
    """Leave behind the corners that an agent has rounded, and return the one to make for.

    With `look`, ask for a new route if others have pushed it out of sight of that.
    """
    x, z, at, hidden = minds[row, 0], minds[row, 2], int(minds[row, r.NEXT]), False
    while True:
        dx, dz, rounded = x - corners[at, 0], z - corners[at, 2], False
        if not hidden and at + 1 < minds[row, r.END] and corners[at, r.LEADS_TO] == 0.0:
            # Seeing the next corner is not enough: this one may be there to lead round costly ground.
            ix, iz = corners[at, r.WAY_IN], corners[at, r.WAY_IN + 1]
            ox, oz = corners[at + 1, r.WAY_IN], corners[at + 1, r.WAY_IN + 1]
            outside = (ox * dz - oz * dx) * (ox * iz - oz * ix) >= 0.0
            rounded = outside or dx * ix + dz * iz > 0.0 or dx * dx + dz * dz < near * near
        if not (rounded or look):
            return at
        to = at + 1 if rounded else at
        tx, ty, tz = corners[to, 0], corners[to, 1], corners[to, 2]
        share, poly, _ = ray(shapes, polys, int(minds[row, r.POLY]), x, z, tx, tz)
        seen = (1.0 - share) * _length(tx - x, 0.0, tz - z) < 0.02 and box_gap(shapes, poly, tx, ty, tz, climb) < 0.1
        if not rounded:
            if not seen:
                minds[row, r.ROUTE] = r.NEEDED
            return at
        if seen or abs(dx) + abs(dz) < _THERE:
            at, look = to, False
        else:
            hidden = True


def _judge(agents: Any, minds: Any, states: Any, row: int, dt: float) -> None:
    """Work out the state of an agent that has somewhere to go."""
    remaining, radius = agents[row, r.REMAINING], agents[row, r.RADIUS]
    end = r.ARRIVED if minds[row, r.ROUTE] == r.WHOLE else r.UNREACHABLE
    going = states[row] == r.MOVING or states[row] == r.STUCK
    if minds[row, r.ROUTE] != r.NEEDED:
        if agents[row, r.STAGE] == r.THERE:
            states[row], minds[row, r.SETTLED], going = end, max(remaining, agents[row, r.STOP]), False
        elif not going and remaining > minds[row, r.SETTLED] + radius:  # its target has moved on
            states[row], going = r.MOVING, True
    headway = min(radius, 0.25 * agents[row, r.SPEED] * agents[row, r.PATIENCE])
    gone = _length(minds[row, 0] - minds[row, r.ANCHOR], 0.0, minds[row, 2] - minds[row, r.ANCHOR + 1])
    # To mill about is not to get anywhere.
    gaining = gone >= headway and (minds[row, r.BEST] == 0.0 or remaining <= minds[row, r.BEST] - headway)
    if gaining or not going or minds[row, r.NEXT] == minds[row, r.END]:
        minds[row, r.BEST] = remaining if gaining else 0.0
        minds[row, r.ANCHOR], minds[row, r.ANCHOR + 1], minds[row, r.STALLED] = minds[row, 0], minds[row, 2], 0.0
    else:
        minds[row, r.STALLED] += dt
    if going:
        states[row] = r.STUCK if minds[row, r.STALLED] > agents[row, r.PATIENCE] else r.MOVING


def _turn(agents: Any, row: int, dt: float) -> bool:
    """Turn an agent towards the way that it moves, and return whether it had to be."""
    vx, vz, most = agents[row, r.VELOCITY], agents[row, r.VELOCITY + 2], agents[row, r.TURN_SPEED] * dt
    if most <= 0.0 or _length(vx, 0.0, vz) <= 0.1 * agents[row, r.SPEED]:
        return False
    x, y = agents[row, r.ROTATION], agents[row, r.ROTATION + 1]
    z, w = agents[row, r.ROTATION + 2], agents[row, r.ROTATION + 3]
    ahead_x, ahead_z = -2.0 * (x * z + w * y), 2.0 * (x * x + y * y) - 1.0
    half = min(max(math.atan2(ahead_z * vx - ahead_x * vz, ahead_x * vx + ahead_z * vz), -most), most) / 2.0
    if abs(half) < 1e-4:
        return False
    scale = 1.0 / math.sqrt(x * x + y * y + z * z + w * w + 1e-30)
    sine, cosine = math.sin(half) * scale, math.cos(half) * scale
    agents[row, r.ROTATION], agents[row, r.ROTATION + 1] = cosine * x + sine * z, cosine * y + sine * w
    agents[row, r.ROTATION + 2], agents[row, r.ROTATION + 3] = cosine * z - sine * x, cosine * w - sine * y
    return True


def _embark(minds: Any, corners: Any, row: int, at: int) -> None:
    """Put an agent on the link that starts at a corner."""
    minds[row, r.LINK], minds[row, r.PROGRESS], minds[row, r.NEXT] = corners[at, r.LEADS_TO], 0.0, at + 1
    for axis in range(3):
        minds[row, r.LINK_START + axis], minds[row, r.LINK_END + axis] = minds[row, axis], corners[at + 1, axis]


@kernel(f"void({_SURFACE}, f8, {_AGENTS}, const f8[:, ::1], i8, f8)")
def steer(
    shapes: Any, polys: Any, climb: float, agents: Any, minds: Any, states: Any, corners: Any, tick: int, dt: float
) -> None:
    """Work out the velocity with which each agent would follow its route, were it alone."""
    for row in range(len(agents)):
        if minds[row, r.LINK] > 0.0:
            continue
        going, speed = states[row] == r.MOVING or states[row] == r.STUCK, agents[row, r.SPEED]
        agents[row, r.REMAINING] = 0.0
        if not (going or agents[row, r.FOLLOWS] > 0.0):
            continue
        agents[row, r.STAGE] = r.THERE
        if minds[row, r.POLY] < 0.0 or minds[row, r.NEXT] == minds[row, r.END]:
            continue
        near = 1.5 * speed * dt + _ROUGHLY_THERE
        at = _next_corner(shapes, polys, climb, minds, corners, row, near, (tick + row) % _LOOK_EVERY == 0)
        dx, dz = corners[at, 0] - minds[row, 0], corners[at, 2] - minds[row, 2]
        gap, last = _length(dx, 0.0, dz), at + 1 == minds[row, r.END]
        minds[row, r.NEXT], agents[row, r.REMAINING] = at, gap + corners[at, r.TO_GO]
        to_go = agents[row, r.REMAINING] - (0.0 if minds[row, r.ROUTE] == r.SHORT else agents[row, r.STOP])
        if to_go <= (_ROUGHLY_THERE if agents[row, r.DRIVEN] > 0.0 else _THERE):
            continue
        agents[row, r.STAGE] = r.LAST_LEG if last else r.UNDER_WAY
        if going:
            # It brakes with half of what it has, so that it never overshoots.
            pace = min(speed, math.sqrt(agents[row, r.ACCELERATION] * to_go))
            pace = min(pace, to_go / dt) / (gap + 1e-12)
            agents[row, r.WISH], agents[row, r.WISH + 1], agents[row, r.AHEAD] = dx * pace, dz * pace, to_go
            if corners[at, r.LEADS_TO] > 0.0 and not last and gap < near + 1.5 * agents[row, r.RADIUS]:
                agents[row, r.AVOID] = 0.0  # or two would hold each other off it
                if gap < near and speed > 0.0:
                    _embark(minds, corners, row, at)


@kernel(f"i8({_SURFACE}, const f8[:, :, ::1], {_AGENTS}, f8)")
def stride(shapes: Any, polys: Any, detail: Any, agents: Any, minds: Any, states: Any, dt: float) -> int:
    """Move every agent at its velocity, as far as the mesh allows. Return the bits of `CHANGED` that any has."""
    changes = 0
    for row in range(len(agents)):
        x, z, poly, changed = minds[row, 0], minds[row, 2], int(minds[row, r.POLY]), 0
        vx, vy, vz = agents[row, r.VELOCITY], 0.0, agents[row, r.VELOCITY + 2]
        if minds[row, r.LINK] > 0.0:
            _cross(agents, minds, row, dt)
            changed = r.MOVED | r.CARRIED
        else:
            if agents[row, r.STAGE] != r.AT_EASE:
                _judge(agents, minds, states, row, dt)
            if poly >= 0 and abs(vx) + abs(vz) > 1e-6:
                poly, to_x, to_z = slide(shapes, polys, poly, x, z, x + vx * dt, z + vz * dt)
                vx, vz = (to_x - x) / dt, (to_z - z) / dt
                if agents[row, r.DRIVEN] > 0.0:  # one that has strayed from the mesh is led back
                    vx, vz = vx + _LEAD * (x - agents[row, 0]), vz + _LEAD * (z - agents[row, 2])
                    vx, vz = within(vx, vz, agents[row, r.SPEED])
                else:
                    y = height(polys, detail, poly, to_x, to_z)
                    vy, changed, minds[row, r.POLY] = (y - minds[row, 1]) / dt, r.MOVED, poly
                    agents[row, 0], agents[row, 1], agents[row, 2] = to_x, y, to_z
                    minds[row, 0], minds[row, 1], minds[row, 2] = to_x, y, to_z
            else:
                vx, vz = 0.0, 0.0
            agents[row, r.VELOCITY], agents[row, r.VELOCITY + 1], agents[row, r.VELOCITY + 2] = vx, vy, vz
        if _turn(agents, row, dt):
            changed |= r.TURNED
        agents[row, r.CHANGED] = changed
        changes |= changed
    return changes

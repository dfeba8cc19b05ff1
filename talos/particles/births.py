"""Kernels that add particles to the pool, and age them out of it.

A particle is only its birth and its age: where it has got to is worked out when it is drawn, in one step.
"""

import math
from typing import Any

from talos.ecs import kernel
from talos.ecs.chance import draw
from talos.math import Quat, Vec3

# Numba's arrays, which a type checker cannot follow.
Column = Any

# A row of the pool. A red below zero leaves the spray's own colours.
AGE, LIFE, PLACE, VELOCITY, SCALE, LUCK, KIND, COLOR, PARTICLE_FLOATS = 0, 1, 2, 5, 8, 9, 10, 11, 14
# A row of the table of sprays.
RATE, PER_METRE, BURST, LIFETIME, RADIUS, AREA, DIRECTION, SPREAD, SPEED, INHERIT = 0, 1, 2, 3, 5, 6, 9, 12, 13, 15
SPRAY_FLOATS = 16
# The pool's counters.
ALIVE, BORN, TICKS, SEED = 0, 1, 2, 3
# An emitter's track: where it last was, and how far it has come, which is below zero just after a teleport.
TRAVELLED = 3

_LONGEST_STEP = 10.0  # metres in one tick; what went further was put there, and leaves no trail
_FURTHEST = 1e30


def vector(row: Column, at: int) -> Vec3:
    """Return three floats of a row."""
    return Vec3(float(row[at]), float(row[at + 1]), float(row[at + 2]))


def put(row: Column, at: int, value: Vec3) -> None:
    """Write three floats of a row."""
    row[at], row[at + 1], row[at + 2] = value.x, value.y, value.z


def _chance(counters: Column, which: int) -> float:
    return draw(counters[SEED], 0, counters[BORN], which)


def _between(spray: Column, at: int, share: float) -> float:
    return float(spray[at] + (spray[at + 1] - spray[at]) * share)


def _within_cone(axis: Vec3, least_cosine: float, rise: float, turn: float) -> Vec3:
    cosine = 1.0 - rise * (1.0 - least_cosine)
    side = axis.cross(Vec3(0.0, 0.0, 1.0) if abs(axis.z) < 0.9 else Vec3(1.0, 0.0, 0.0)).normalized()
    outward = side * math.cos(turn * math.tau) + axis.cross(side) * math.sin(turn * math.tau)
    return axis * cosine + outward * math.sqrt(max(1.0 - cosine * cosine, 0.0))


def _bear(
    pool: Column, counters: Column, sprays: Column, kind: int, at: Vec3, turn: Quat, moving: Vec3, scale: float,
    color: Vec3, age: float,
) -> None:  # fmt: skip
    spray, row = sprays[kind], pool[counters[ALIVE]]
    box = Vec3(_chance(counters, 0) - 0.5, _chance(counters, 1) - 0.5, _chance(counters, 2) - 0.5)
    ball = _within_cone(Vec3(0.0, 1.0, 0.0), -1.0, _chance(counters, 3), _chance(counters, 4))
    offset = box * vector(spray, AREA) + ball * (spray[RADIUS] * math.sqrt(_chance(counters, 5)))
    way = _within_cone(vector(spray, DIRECTION), spray[SPREAD], _chance(counters, 6), _chance(counters, 7))
    speed = _between(spray, SPEED, _chance(counters, 8)) * scale
    row[AGE], row[LIFE] = age, _between(spray, LIFETIME, _chance(counters, 9))
    row[SCALE], row[LUCK], row[KIND] = scale, _chance(counters, 10), kind
    put(row, PLACE, at + turn.rotate(offset) * scale)
    put(row, VELOCITY, turn.rotate(way) * speed + moving * spray[INHERIT])
    put(row, COLOR, color)
    counters[ALIVE] += 1
    counters[BORN] += 1


@kernel("void(f4[:, ::1], i8[::1], const f8[:, ::1], i8, i8, const f8[::1])")
def burst(pool: Column, counters: Column, sprays: Column, kind: int, count: int, how: Column) -> None:
    """Add `count` particles of one spray, or as many as fit. `how` is position, rotation, scale and colour."""
    at, turn, still = vector(how, 0), Quat(how[3], how[4], how[5], how[6]), Vec3(0.0, 0.0, 0.0)
    for _ in range(min(count, len(pool) - counters[ALIVE])):
        _bear(pool, counters, sprays, kind, at, turn, still, how[7], vector(how, 8), 0.0)


@kernel("void(f4[:, ::1], i8[::1], f8)")
def grow_older(pool: Column, counters: Column, dt: float) -> None:
    """Begin a tick. Those that ended before the last one, which a picture can still show, leave the pool."""
    kept = 0
    for row in range(counters[ALIVE]):
        if pool[row, AGE] < pool[row, LIFE]:
            if kept != row:
                for column in range(PARTICLE_FLOATS):
                    pool[kept, column] = pool[row, column]
            pool[kept, AGE] += dt
            kept += 1
    counters[ALIVE] = kept
    counters[TICKS] += 1


def _due(before: float, more: float) -> int:
    """Return how many whole numbers a running total passes as it grows."""
    return int(min(math.floor(before + more) - math.floor(before), 1e9))


@kernel(
    "void(f4[:, ::1], i8[::1], const f8[:, ::1], i8[:, ::1], f8[:, ::1], const i8[::1], const i8[::1],"
    " const f4[:, ::1], const f4[:, ::1], const f8[:, ::1], const f4[::1], const f4[::1], const b1[::1],"
    " const b1[::1], f8)"
)
def emit(
    pool: Column, counters: Column, sprays: Column, seen: Column, tracks: Column, handles: Column, slots: Column,
    position: Column, rotation: Column, effects: Column, amounts: Column, scales: Column, emitting: Column,
    prewarm: Column, dt: float,
) -> None:  # fmt: skip
    """Run a table of emitters for a tick.

    `effects` has each one's first spray, number of sprays and colour. By slot, `seen` has who last emitted and when.
    """
    for row in range(len(handles)):
        here, amount, scale = vector(position[row], 0), float(amounts[row]), float(scales[row])
        if not (emitting[row] and here.dot(here) < _FURTHEST and 0 <= amount < _FURTHEST and 0 < scale < _FURTHEST):
            continue
        slot, spin = slots[row], rotation[row]
        turn = Quat(float(spin[0]), float(spin[1]), float(spin[2]), float(spin[3]))
        starting = seen[slot, 0] != handles[row] or seen[slot, 1] != counters[TICKS] - 1
        step, travelled = here - vector(tracks[slot], 0), tracks[slot, TRAVELLED]
        if starting or travelled < 0 or step.dot(step) > _LONGEST_STEP * _LONGEST_STEP:
            step, travelled = Vec3(0.0, 0.0, 0.0), 0.0
        distance, color = math.sqrt(step.dot(step)), vector(effects[row], 2)
        phase = draw(counters[SEED], 1, handles[row], 0)  # so that slow emitters do not all puff at once
        for kind in range(int(effects[row, 0]), int(effects[row, 0] + effects[row, 1])):
            spray = sprays[kind]
            rate, density = spray[RATE] * amount, spray[PER_METRE] * amount / scale
            span = max(spray[LIFETIME], spray[LIFETIME + 1]) if starting and prewarm[row] else dt
            sudden = _due(0.5, spray[BURST] * amount) if starting else 0
            steady = _due(phase + rate * dt * counters[TICKS], rate * span)
            steady += _due(density * travelled, density * distance)
            for index in range(min(sudden + steady, len(pool) - counters[ALIVE])):
                # Births are spread back over the tick and along the way, or a fast emitter would leave clumps.
                back = 0.0 if index < sudden else (index - sudden + 0.5) / steady
                _bear(pool, counters, sprays, kind, here - step * back, turn, step / dt, scale, color, span * back)
        seen[slot, 0], seen[slot, 1] = handles[row], counters[TICKS]
        put(tracks[slot], 0, here)
        tracks[slot, TRAVELLED] = travelled + distance

"""The columns of the mixer's tables, and the kernel that moves every voice on by a tick."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.ecs import kernel

Table = NDArray[np.float64]

# A voice. What it is:
ID, SOUND, BUS, LOOP, MUSIC, PRIORITY = range(6)
# Where it is. It FOLLOWS its entity, or only belongs to it; an OWN voice is that of the entity's component.
SPATIAL, FOLLOWS, OWN, X, Y, Z, NEAR, FAR, ROLLOFF = range(6, 15)
# How it plays. VOLUME moves to TARGET at RATE a second. A SOFT voice fades in; an EXEMPT one was started in a pause.
VOLUME, TARGET, RATE, STOPPING, PITCH, OWN_VOLUME, OWN_PITCH, SOFT, EXEMPT = range(15, 24)
# Seconds of the sound that it has used, with no wrapping, and seconds for which it has played.
CLOCK, AGE = range(24, 26)
# What the last tick made of it. FROM is where CLOCK began the tick; SPEED is 0 while it is held.
FROM, SPEED, GAIN, PAN, DISTANCE, STATUS = range(26, 32)
WIDTH = 32

HEARD, CROWDED_OUT, ENDED, CUT = range(4)  # a voice's status; the last two leave the table
ROLLOFFS = ("inverse", "linear", "none")
INVERSE, LINEAR = range(2)

# A sound: its facts, its record, and how many of it are sounding.
SECONDS, RMS, PEAK, PLAYS, PEAK_GAIN, MAX_OVERLAP, MAX_STACK, OVERLAP, STACK = range(9)
SOUND_WIDTH = 9
STACKED = 3  # this many loops of one sound are taken for a mistake

BUS_GAIN, BUS_PAUSES = range(2)
MIX_RMS, MIX_PEAK, MAX_RMS, MAX_PEAK, PEAK_VOICES = range(5)
LEVELS = 5
# The listener: its place, its right, the axis along which distance does not count, and the least width of its stage.
EAR, RIGHT, BLIND, STAGE = 0, 3, 6, 9

SOME_LEFT, NEWLY_STACKED = 1, 2  # bits of what `advance` returns
NOWHERE = 1e30  # stands for the place of an entity that has been thrown to infinity, or to NaN
_ROUNDING = 1e-9  # a sum of ticks lands a hair short


def _locate(voice: Table, ears: Table) -> float:
    """Write a spatial voice's distance and pan, and return its rolloff."""
    across = depth = squared = 0.0
    for axis in range(3):
        if not abs(voice[X + axis]) < NOWHERE:
            voice[X + axis] = NOWHERE
        offset = voice[X + axis] - ears[EAR + axis]
        across += offset * ears[RIGHT + axis]
        depth += offset * ears[BLIND + axis]
        squared += offset * offset
    if not squared + abs(across) + abs(depth) < NOWHERE * NOWHERE:
        across, depth, squared = 0.0, 0.0, NOWHERE * NOWHERE
    distance, near, far = math.sqrt(max(squared - depth * depth, 0.0)), voice[NEAR], voice[FAR]
    voice[DISTANCE] = distance
    # Within `near` the pan eases through the middle, rather than jumping from one ear to the other.
    voice[PAN] = max(-1.0, min(across / max(distance, near, ears[STAGE]), 1.0))
    left = max(0.0, min((far - distance) / max(far - near, _ROUNDING), 1.0))
    if voice[ROLLOFF] == INVERSE:
        return float(near / max(distance, near) * min(4.0 * left, 1.0))
    return float(left) if voice[ROLLOFF] == LINEAR else 1.0


def _crowd_out(voices: Table, limit: int) -> None:
    """Leave `limit` voices heard: the highest in priority, then the loudest, then the newest."""
    for _ in range(limit):
        best, most = -1, -1.0
        for index in range(len(voices)):
            if voices[index, STATUS] == CROWDED_OUT:
                gain = voices[index, GAIN]
                claim = (voices[index, PRIORITY] + 101.0 if gain > 0 else 0.0) + gain / (1.0 + gain)
                if claim >= most:
                    best, most = index, claim
        if best < 0:
            break
        voices[best, STATUS] = HEARD


@kernel("i8(f8[:, ::1], f8[:, ::1], f8[::1], const f8[:, ::1], const f8[::1], i8, b1, f8)")
def advance(
    voices: Table, sounds: Table, levels: Table, buses: Table, ears: Table, limit: int, paused: bool, seconds: float
) -> int:
    """Run the voices' fades and clocks, work out each gain and pan, apply the limit, and keep the record."""
    crowded, news = len(voices) > limit, 0
    for index in range(len(voices)):
        voice = voices[index]
        bus, sound = int(voice[BUS]), int(voice[SOUND])
        gap, most = voice[TARGET] - voice[VOLUME], voice[RATE] * seconds
        voice[VOLUME] = voice[TARGET] if abs(gap) <= most + _ROUNDING else voice[VOLUME] + math.copysign(most, gap)
        if not paused:
            voice[EXEMPT] = 0.0
        going = 0.0 if paused and buses[bus, BUS_PAUSES] > 0 and voice[EXEMPT] == 0 else 1.0
        rolloff = _locate(voice, ears) if voice[SPATIAL] > 0 else 1.0
        voice[GAIN] = going * voice[VOLUME] * voice[OWN_VOLUME] * buses[bus, BUS_GAIN] * rolloff
        voice[FROM], voice[SPEED] = voice[CLOCK], going * voice[PITCH] * voice[OWN_PITCH]
        voice[CLOCK] += voice[SPEED] * seconds
        voice[AGE] += going * seconds
        voice[STATUS] = CUT if voice[STOPPING] > 0 and voice[VOLUME] == 0 else CROWDED_OUT if crowded else HEARD
        sounds[sound, OVERLAP] = sounds[sound, STACK] = 0.0
    if crowded:
        _crowd_out(voices, limit)
    heard = power = peak = 0.0
    for index in range(len(voices)):
        voice = voices[index]
        record = sounds[int(voice[SOUND])]
        if voice[STATUS] == HEARD:
            gain = voice[GAIN]
            heard += 1.0
            power += gain * gain * record[RMS] * record[RMS]
            peak += gain * record[PEAK]
            record[OVERLAP] += 1.0
            record[STACK] += voice[LOOP] * (1.0 - voice[SPATIAL]) * (1.0 - voice[STOPPING])
            if record[STACK] == STACKED and record[MAX_STACK] < STACKED:
                news |= NEWLY_STACKED
            record[PEAK_GAIN] = max(record[PEAK_GAIN], gain)
            record[MAX_OVERLAP] = max(record[MAX_OVERLAP], record[OVERLAP])
            record[MAX_STACK] = max(record[MAX_STACK], record[STACK])
            if voice[LOOP] == 0 and voice[CLOCK] + _ROUNDING >= record[SECONDS]:
                voice[STATUS] = ENDED
        else:
            voice[GAIN] = 0.0
            if voice[LOOP] == 0:  # a loop waits, silently, for room
                voice[STATUS] = CUT
        if voice[STATUS] >= ENDED:
            news |= SOME_LEFT
    levels[MIX_RMS], levels[MIX_PEAK] = math.sqrt(power), peak
    levels[MAX_RMS], levels[MAX_PEAK] = max(levels[MAX_RMS], levels[MIX_RMS]), max(levels[MAX_PEAK], peak)
    levels[PEAK_VOICES] = max(levels[PEAK_VOICES], heard)
    return news

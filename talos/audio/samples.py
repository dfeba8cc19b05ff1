"""The kernels of the mix: steering its channels, adding them up, and limiting the sum."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.audio import rows as r
from talos.audio.rows import Table
from talos.ecs import kernel

RATE = 48_000
RAMP = 800  # frames that a change of gain takes: one tick at 60 Hz, so that the steps of a fade join up
LOOK_AHEAD = 96  # frames by which the limiter delays the mix
CEILING = 0.98
SPARE = 4  # frames that the curve through the samples reaches beyond those that it plays
_BITS = 32  # of a place in a sound that are the part of a frame
_ONE = 2**_BITS
_RELEASE = 1 / (0.15 * RATE)
_CLEAN_STEP = 7 / 6  # up to this, whatever folds back lands above 20 kHz
_LOBES = 8  # of the low-pass filter, on each side
REACH = 128  # the most frames that it looks to either side: all its lobes, up to a step of 16

# A channel is a voice as it is being mixed. Its sound is FRAMES frames of SIDES samples, from OFFSET in the bank.
VOICE, OFFSET, FRAMES, SIDES, SOUND_RATE, LOOP, MONO = range(7)
# CURSOR and STEP are in the sound's frames. LEFT and RIGHT reach their targets in TO_GO frames.
CURSOR, STEP, LEFT, RIGHT, LEFT_TARGET, RIGHT_TARGET, TO_GO = range(7, 14)
WIDTH = 14

Floats = NDArray[np.float32]


@kernel("i8(const f8[:, ::1], const i8[::1], f8[:, ::1])")
def steer(voices: Table, places: NDArray[np.int64], channels: Table) -> int:
    """Aim each voice's channel at its gain, pan and pitch. Return how many of the voices have come to their end."""
    ended = 0
    for index in range(len(voices)):
        voice, channel = voices[index], channels[places[index]]
        # The nearer ear stays at the voice's gain, so that the account's levels are never exceeded.
        channel[LEFT_TARGET] = voice[r.GAIN] * math.sqrt(min(1.0 - voice[r.PAN], 1.0))
        channel[RIGHT_TARGET] = voice[r.GAIN] * math.sqrt(min(1.0 + voice[r.PAN], 1.0))
        channel[TO_GO], channel[MONO] = RAMP, voice[r.SPATIAL]
        # A voice that is held moves on until it has ramped down: one that stood still at once would thud.
        if voice[r.SPEED] > 0 or channel[LEFT] + channel[RIGHT] == 0:
            channel[STEP] = voice[r.SPEED] * channel[SOUND_RATE] / RATE
        if voice[r.FROM] == 0 and voice[r.SOFT] == 0 and channel[CURSOR] == 0:  # a ramp would blunt its attack
            channel[LEFT], channel[RIGHT] = channel[LEFT_TARGET], channel[RIGHT_TARGET]
        if voice[r.STATUS] == r.ENDED:
            ended += 1
    return ended


def _low_pass(bank: Floats, channel: Table, side: int, first: int, raw: Floats, smooth: Floats) -> None:
    """Fill `smooth` with the frames from `first` on, less what is too high to be played at the channel's step."""
    start, frames, sides = int(channel[OFFSET]) + side, int(channel[FRAMES]), int(channel[SIDES])
    stretch = min(channel[STEP], REACH / _LOBES)
    reach = int(stretch * _LOBES)
    frame = first - reach
    for at in range(len(smooth) + 2 * reach):
        if channel[LOOP] > 0 and not 0 <= frame < frames:
            frame %= frames
        raw[at] = bank[start + frame * sides] if 0 <= frame < frames else 0.0
        frame += 1
    middle, weight = raw[reach:], np.float32(1.0 / stretch)
    for at in range(len(smooth)):
        smooth[at] = middle[at] * weight
    for tap in range(1, reach + 1):  # of a sinc in a Hann window; outermost, so that the inner loop is vectorised
        angle, before, after = math.pi * tap / stretch, raw[reach - tap :], raw[reach + tap :]
        weight = np.float32(math.sin(angle) / (math.pi * tap) * (0.5 + 0.5 * math.cos(angle / _LOBES)))
        for at in range(len(smooth)):
            smooth[at] += (before[at] + after[at]) * weight


def _gather(samples: Floats, sides: int, loop: bool, place: int, step: int, count: int, work: Floats) -> None:
    """For each frame to be made, put in `work` the four samples around it. `samples` starts at the side to play."""
    frames, at = (len(samples) + sides - 1) // sides, 0
    while at < count:
        if loop and place >= frames * _ONE:
            place %= frames * _ONE
        inside = min(((frames - 2) * _ONE - place) // max(step, 1), count - at) if place >= _ONE else 0
        # Unsigned, so that no index is tested for counting from the end.
        gap, one, two = np.uint64(sides), np.uint64(1), np.uint64(2)
        for each in range(inside):
            to, here = np.uint64(4 * (at + each)), np.uint64((place >> _BITS) * sides)
            before, this, then, after = (
                samples[here - gap],
                samples[here],
                samples[here + gap],
                samples[here + gap * two],
            )
            work[to], work[to + one], work[to + two], work[to + two + one] = before, this, then, after
            place += step
        if inside <= 0:  # at an end of the sound
            for tap in range(4):
                frame = (place >> _BITS) + tap - 1
                frame = frame % frames if loop else frame
                work[4 * at + tap] = samples[frame * sides] if 0 <= frame < frames else 0.0
            place += step
        at += max(inside, 1)


def _pour(work: Floats, channel: Table, to_left: float, to_right: float, out: Floats) -> None:
    """Add the Catmull-Rom curve through each four samples to `out`. It is all float32, and so is vectorised."""
    half, unit, to_go = np.float32(0.5), np.float32(2.0**-24), max(channel[TO_GO], 1.0)
    left, right = np.float32(channel[LEFT_TARGET] * to_left), np.float32(channel[RIGHT_TARGET] * to_right)
    left_slope = np.float32((channel[LEFT] - channel[LEFT_TARGET]) * to_left / to_go)
    right_slope = np.float32((channel[RIGHT] - channel[RIGHT_TARGET]) * to_right / to_go)
    cursor = channel[CURSOR] - math.floor(channel[CURSOR])
    place, step, ramp = int(cursor * _ONE), int(channel[STEP] * _ONE + 0.5), int(channel[TO_GO]) - 1
    for at in range(len(out) // 2):
        before, this, then, after = work[4 * at], work[4 * at + 1], work[4 * at + 2], work[4 * at + 3]
        part = np.float32(np.int32(np.uint32(place + step * at) >> 8)) * unit
        slope, fall = (then - before) * half, this - then
        cubed = slope + fall + fall + (after - this) * half
        sample = ((cubed * part - (slope + fall + cubed)) * part + slope) * part + this
        short = np.float32(max(np.int32(ramp - at), np.int32(0)))
        out[2 * at] += sample * (left + left_slope * short)
        out[2 * at + 1] += sample * (right + right_slope * short)


@kernel("void(f4[::1], f8[:, ::1], f4[::1], f4[:, ::1], f4[::1])")
def add_channels(bank: Floats, channels: Table, work: Floats, spans: Floats, out: Floats) -> None:
    """Resample each channel into `out`, on top of what is there. One that has no FRAMES is passed over.

    `out` is left and right by turns, and `work` is twice as long. Both are flat, so that their strides are constants.
    `spans` has two rows, each with room for all the frames that a channel passes, and for `REACH` on either side.
    """
    count = len(out) // 2
    for index in range(len(channels)):
        channel = channels[index]
        if channel[FRAMES] == 0:
            continue
        start, frames, sides = int(channel[OFFSET]), int(channel[FRAMES]), int(channel[SIDES])
        loop, cursor, step = channel[LOOP] > 0, channel[CURSOR], int(channel[STEP] * _ONE + 0.5)
        cursor = cursor - math.floor(cursor / frames) * frames if loop else min(cursor, frames + 2.0)
        silent = channel[LEFT] + channel[RIGHT] + channel[LEFT_TARGET] + channel[RIGHT_TARGET] == 0
        for side in range(0 if silent else sides):
            samples, gap, wraps, place = bank[start + side : start + frames * sides], sides, loop, int(cursor * _ONE)
            if channel[STEP] > _CLEAN_STEP:
                samples, gap, wraps = spans[1, : int(channel[STEP] * count) + SPARE + 1], 1, False
                _low_pass(bank, channel, side, (place >> _BITS) - 1, spans[0], samples)
                place = place % _ONE + _ONE
            _gather(samples, gap, wraps, place, step, count, work)
            both = sides == 1 or channel[MONO] > 0
            _pour(work, channel, 1.0 / sides if both else 1.0 - side, 1.0 / sides if both else float(side), out)
        channel[CURSOR] += channel[STEP] * count
        to_go = max(channel[TO_GO] - count, 0.0)
        short, channel[TO_GO] = to_go / max(channel[TO_GO], 1.0), to_go
        channel[LEFT] = channel[LEFT_TARGET] + (channel[LEFT] - channel[LEFT_TARGET]) * short
        channel[RIGHT] = channel[RIGHT_TARGET] + (channel[RIGHT] - channel[RIGHT_TARGET]) * short


@kernel("f8(f4[:, ::1], f4[::1], f4[:, ::1], f8)")
def limit(mix: Floats, gains: Floats, out: Floats, gain: float) -> float:
    """Fill `out` from `mix`, which is LOOK_AHEAD frames longer, with nothing over the ceiling. Return the last gain.

    The frames that were only looked at are moved to the front of `mix`, and the rest of it is cleared.
    """
    allowed = 1.0
    for at in range(len(mix) - 1, -1, -1):  # backwards, so that the gain is on its way down before a peak comes
        peak = max(abs(mix[at, 0]), abs(mix[at, 1]))
        allowed = min(allowed + 1.0 / LOOK_AHEAD, CEILING / peak if peak > CEILING else 1.0)
        gains[at] = allowed
    count = len(out)
    for at in range(count):
        gain = min(gain + (1.0 - gain) * _RELEASE, gains[at])
        out[at, 0], out[at, 1] = mix[at, 0] * gain, mix[at, 1] * gain
    for at in range(len(mix)):
        for side in range(2):
            mix[at, side] = mix[at + count, side] if at < LOOK_AHEAD else 0.0
    return gain

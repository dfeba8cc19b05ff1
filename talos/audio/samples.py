"""The two kernels that touch samples: adding voices up, and limiting the sum."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.audio.rows import Table
from talos.ecs import kernel

RATE = 48_000
RAMP = 800  # frames that a change of gain takes: one tick at 60 Hz, so that the steps of a fade join up
LOOK_AHEAD = 96  # frames by which the limiter delays the mix
CEILING = 0.98
_RELEASE = 1 / (0.15 * RATE)

# A channel is a voice as it is being mixed. Its sound is FRAMES frames of SIDES samples, from OFFSET in the bank.
VOICE, OFFSET, FRAMES, SIDES, SOUND_RATE, LOOP, MONO = range(7)
# CURSOR and STEP are in the sound's frames. LEFT and RIGHT reach their targets in TO_GO frames.
CURSOR, STEP, LEFT, RIGHT, LEFT_TARGET, RIGHT_TARGET, TO_GO = range(7, 14)
WIDTH = 14

Floats = NDArray[np.float32]


def _edge(bank: Floats, start: int, sides: int, frames: int, loop: bool, frame: int) -> float:
    """Return a sample that may lie beyond an end of the sound."""
    if loop:
        frame %= frames
    return float(bank[start + frame * sides]) if 0 <= frame < frames else 0.0


def _cubic(before: float, here: float, then: float, after: float, part: float) -> float:
    """Return the Catmull-Rom curve through four samples, `part` of the way from the second to the third."""
    bend = 2.0 * before - 5.0 * here + 4.0 * then - after + part * (3.0 * (here - then) + after - before)
    return here + 0.5 * part * (then - before + part * bend)


@kernel("void(const f4[::1], f8[:, ::1], f4[:, ::1])")
def add_channels(bank: Floats, channels: Table, out: Floats) -> None:
    """Resample each channel into `out`, on top of what is there. One that has no FRAMES is passed over."""
    count = len(out)
    for index in range(len(channels)):
        channel = channels[index]
        start, frames, sides = int(channel[OFFSET]), int(channel[FRAMES]), int(channel[SIDES])
        if frames == 0:
            continue
        loop, mono, step, cursor = channel[LOOP] > 0, channel[MONO] > 0, channel[STEP], channel[CURSOR]
        left, right, to_go = channel[LEFT], channel[RIGHT], int(channel[TO_GO])
        left_step = (channel[LEFT_TARGET] - left) / max(to_go, 1)
        right_step = (channel[RIGHT_TARGET] - right) / max(to_go, 1)
        silent = left + right + channel[LEFT_TARGET] + channel[RIGHT_TARGET] == 0
        if loop:
            cursor -= math.floor(cursor / frames) * frames
        for at in range(0 if silent else count):
            if at < to_go:
                left, right = left + left_step, right + right_step
            frame = int(cursor)
            part = cursor - frame
            if 1 <= frame < frames - 2:
                # Unsigned, so that no index is tested for counting from the end.
                here, gap, one = np.uint64(start + frame * sides), np.uint64(sides), np.uint64(1)
                first = second = _cubic(bank[here - gap], bank[here], bank[here + gap], bank[here + gap + gap], part)
                if sides == 2:
                    here += one
                    second = _cubic(bank[here - gap], bank[here], bank[here + gap], bank[here + gap + gap], part)
            else:
                first = second = 0.0
                for side in range(sides):
                    second = _cubic(
                        _edge(bank, start + side, sides, frames, loop, frame - 1),
                        _edge(bank, start + side, sides, frames, loop, frame),
                        _edge(bank, start + side, sides, frames, loop, frame + 1),
                        _edge(bank, start + side, sides, frames, loop, frame + 2),
                        part,
                    )
                    first = second if side == 0 else first
                if loop and frame >= frames:
                    cursor -= frames
            if mono and sides == 2:
                first = second = 0.5 * (first + second)
            out[at, 0] += first * left
            out[at, 1] += second * right
            cursor += step
        channel[CURSOR] += step * count
        channel[TO_GO] = max(to_go - count, 0)
        arrived = to_go <= count
        channel[LEFT] = channel[LEFT_TARGET] if arrived else left
        channel[RIGHT] = channel[RIGHT_TARGET] if arrived else right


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

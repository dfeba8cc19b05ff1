"""Turns clips and times into poses: the kernels that sample, blend, and carry poses down a rig's tree."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.animation import rig as r
from talos.animation.rig import POSE, ROTATION, SCALE, Rig
from talos.assets.model import Floats
from talos.ecs import kernel

CLIP, TIME, SHARE = range(3)  # an entry of a mix; a share of 0 ends the mix
_NEAR = 0.97  # the cosine of half the turn between two keys, above which a corrected lerp is within 0.001° of a slerp


class Poses(NamedTuple):
    """Some poses of one rig."""

    local: Floats  # (n, nodes, 10)
    weights: Floats  # (n, morph weights)
    matrices: Floats  # (n, nodes, 3, 4), from each node to the model; the last column is its position


# Indexes are made unsigned where it counts, which spares the test for a negative one.


def _arc(dot: float, share: float) -> tuple[float, float]:
    """Return how much of two rotations, whose dot product is given, makes the one `share` of the way between them."""
    near = abs(dot)
    if near > _NEAR:
        side = 2.0 * share - 1.0
        second = 0.5 + 0.5 * side * (1.0 + (side * side - 1.0) * (1.0 - near) * (1.0 / 6.0))
        first = 1.0 - second
    else:
        angle = math.acos(near)
        first, second = math.sin((1.0 - share) * angle), math.sin(share * angle)
    fit = 1.0 / math.sqrt(first * first + second * second + 2.0 * first * second * near)
    return first * fit, math.copysign(second * fit, dot)


def _normalise(flat: Any, start: int, stop: int) -> None:
    """Give unit length to the rotations at every tenth place from `start`."""
    for index in range(start, stop, POSE):
        at = np.uint32(index)
        x, y, z, w = flat[at], flat[at + 1], flat[at + 2], flat[at + 3]
        size = x * x + y * y + z * z + w * w
        if size > 1e-20:
            fit = np.float32(1.0) / np.float32(math.sqrt(size))
            flat[at], flat[at + 1], flat[at + 2], flat[at + 3] = x * fit, y * fit, z * fit, w * fit
        else:
            flat[at + 3] = 1.0


def _around(times: Any, clock: int, keys: int, time: float) -> tuple[int, int]:
    """Return the keys on either side of a time; outside them, the nearest twice."""
    low, high = 0, keys - 1
    if time >= times[clock + high]:
        return high, high
    if time < times[clock]:
        return low, low
    while high - low > 1:
        middle = (low + high) >> 1
        if times[clock + middle] <= time:
            low = middle
        else:
            high = middle
    return low, high


def _sample(channels: Any, start: int, stop: int, times: Any, values: Any, time: float, flat: Any) -> None:
    clock, low, high, share, gap = -1, 0, 0, 0.0, 0.0
    for index in range(start, stop):
        row = np.uint32(index)
        if channels[row, r.CLOCK] != clock:
            clock = channels[row, r.CLOCK]
            low, high = _around(times, clock, channels[row, r.KEYS], time)
            gap = float(times[clock + high] - times[clock + low])
            share = (time - times[clock + low]) / gap if gap > 0.0 else 0.0
        target, width, first = channels[row, r.TARGET], channels[row, r.WIDTH], channels[row, r.VALUES]
        if channels[row, r.CURVE] == r.CUBIC:
            a, b, rest = first + (3 * low + 1) * width, first + (3 * high + 1) * width, 1.0 - share
            eased = share * share * (3.0 - 2.0 * share)
            for n in range(width):
                slopes = gap * share * rest * (rest * values[a + width + n] - share * values[b - width + n])
                flat[target + n] = values[a + n] + eased * (values[b + n] - values[a + n]) + slopes
            if channels[row, r.TURNS]:
                _normalise(flat, target, target + 1)
            continue
        p, q, to = np.uint32(first + low * width), np.uint32(first + high * width), np.uint32(target)
        along = share if channels[row, r.CURVE] == r.LINEAR else 0.0
        if channels[row, r.TURNS]:
            px, py, pz, pw = values[p], values[p + 1], values[p + 2], values[p + 3]
            qx, qy, qz, qw = values[q], values[q + 1], values[q + 2], values[q + 3]
            one, other = _arc(float(px * qx + py * qy + pz * qz + pw * qw), along)
            u, v = np.float32(one), np.float32(other)
            flat[to], flat[to + 1] = u * px + v * qx, u * py + v * qy
            flat[to + 2], flat[to + 3] = u * pz + v * qz, u * pw + v * qw
        elif width == 3:
            u = np.float32(along)
            for n in range(3):
                flat[to + n] = values[p + n] + u * (values[q + n] - values[p + n])
        else:
            for n in range(width):
                flat[to + n] = values[p + n] + along * (values[q + n] - values[p + n])


def _take_nearer(pose: Any, flat: Any) -> None:
    """q and -q are one turn. Give `flat` those that lie nearer to `pose`'s, for a blend to go the short way."""
    for index in range(ROTATION, len(pose), POSE):
        at = np.uint32(index)
        dot = pose[at] * flat[at] + pose[at + 1] * flat[at + 1] + pose[at + 2] * flat[at + 2]
        if dot + pose[at + 3] * flat[at + 3] < 0.0:
            for n in range(4):
                flat[at + n] = -flat[at + n]


@kernel(
    "void(const f4[:, ::1], const i8[::1], const i8[:, ::1], const f4[::1], const f4[::1], "
    "const f8[:, :, ::1], f4[::1], f4[:, ::1], f4[:, ::1])"
)
def _blend(
    stills: Any, spans: Any, channels: Any, times: Any, values: Any, mixes: Any, flat: Any, local: Any, weights: Any
) -> None:  # fmt: skip
    size = local.shape[1]
    for row in range(len(mixes)):
        pose, morphs, entries = local[row], weights[row], 0
        while entries < mixes.shape[1] and mixes[row, entries, SHARE] > 0.0:
            clip, share = int(mixes[row, entries, CLIP]), np.float32(mixes[row, entries, SHARE])
            still = stills[clip]
            for n in range(len(flat)):
                flat[n] = still[n]
            _sample(channels, spans[clip], spans[clip + 1], times, values, mixes[row, entries, TIME], flat)
            if entries == 0:
                for n in range(size):
                    pose[n] = share * flat[n]
            else:
                _take_nearer(pose, flat)
                for n in range(size):
                    pose[n] += share * flat[n]
            for n in range(len(morphs)):
                morphs[n] = share * flat[size + n] + (morphs[n] if entries else 0.0)
            entries += 1
        if entries > 1:
            _normalise(pose, ROTATION, size)


@kernel("void(const i8[::1], const f4[:, :, ::1], f4[:, :, :, ::1])")
def place(parents: Any, local: Any, matrices: Any) -> None:
    """Fill in each node's matrix in the model's frame, from the local poses."""
    one, two = np.float32(1.0), np.float32(2.0)
    for row in range(len(local)):
        pose, out = local[row], matrices[row]
        for node in range(len(parents)):
            x, y = pose[node, ROTATION], pose[node, ROTATION + 1]
            z, w = pose[node, ROTATION + 2], pose[node, ROTATION + 3]
            sx, sy, sz = pose[node, SCALE], pose[node, SCALE + 1], pose[node, SCALE + 2]
            xx, yx, zx = (one - two * (y * y + z * z)) * sx, two * (x * y + z * w) * sx, two * (x * z - y * w) * sx
            xy, yy, zy = two * (x * y - z * w) * sy, (one - two * (x * x + z * z)) * sy, two * (y * z + x * w) * sy
            xz, yz, zz = two * (x * z + y * w) * sz, two * (y * z - x * w) * sz, (one - two * (x * x + y * y)) * sz
            tx, ty, tz, above = pose[node, 0], pose[node, 1], pose[node, 2], parents[node]
            if above < 0:
                out[node, 0, 0], out[node, 0, 1], out[node, 0, 2], out[node, 0, 3] = xx, xy, xz, tx
                out[node, 1, 0], out[node, 1, 1], out[node, 1, 2], out[node, 1, 3] = yx, yy, yz, ty
                out[node, 2, 0], out[node, 2, 1], out[node, 2, 2], out[node, 2, 3] = zx, zy, zz, tz
                continue
            for n in range(3):
                a, b, c, d = out[above, n, 0], out[above, n, 1], out[above, n, 2], out[above, n, 3]
                out[node, n, 0] = a * xx + b * yx + c * zx
                out[node, n, 1] = a * xy + b * yy + c * zy
                out[node, n, 2] = a * xz + b * yz + c * zz
                out[node, n, 3] = a * tx + b * ty + c * tz + d


def prepare() -> None:
    """Compile or load the kernels."""
    _blend.prepare()
    place.prepare()


def at_bind(rig: Rig, count: int = 1) -> Poses:
    """Return `count` poses of a rig as its file has it standing."""
    one = Poses(rig.bind[None], rig.bind_weights[None], np.empty((1, len(rig.names), 3, 4), np.float32))
    place(rig.parents, one.local, one.matrices)
    return Poses(*(each.repeat(count, axis=0) for each in one))


def blend(rig: Rig, mixes: NDArray[np.float64], local: Floats, weights: Floats) -> None:
    """Write the pose of each mix, (n, entries, 3), whose shares add up to 1. One with no entries is left as it is."""
    flat = np.empty(rig.packed.stills.shape[1], np.float32)
    _blend(*rig.packed, mixes, flat, local.reshape(len(local), rig.bind.size), weights)


def sample(rig: Rig, clip: int, times: ArrayLike) -> Poses:
    """Return a clip's pose at each of `times`, in seconds. Outside its keys it holds the nearest."""
    moments = np.asarray(times, np.float64).reshape(-1)
    mixes = np.ones((len(moments), 1, 3))
    mixes[:, 0, CLIP], mixes[:, 0, TIME] = range(len(rig.clips))[clip], moments
    poses = at_bind(rig, len(moments))
    blend(rig, mixes, poses.local, poses.weights)
    place(rig.parents, poses.local, poses.matrices)
    return poses

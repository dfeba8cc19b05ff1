"""Kernels that find a table's pieces, put a ball round each, and choose those that a pass can see.

A piece is one part of one entity's mesh. Its bin is its style's number times `BINS`, plus the flags below: all the
pieces of a bin are drawn by one call.
"""

import math
from typing import Any

import numpy as np

from talos.ecs import kernel

# Numba's arrays, which a type checker cannot follow.
Column = Any

MIRRORED, BLENDED, VEILED, NO_SHADOW, BINS = 1, 2, 4, 8, 16
LEFT_OUT = 16  # in a row's marks, beside BLENDED and VEILED
POSE = "const f4[:, ::1], const f4[:, ::1], const f4[:, ::1]"


def _index_of(keys: Column, asset: int, material: int) -> int:
    """Return where a pair is in the sorted rows of `keys`, or -1."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        if keys[middle, 0] < asset or (keys[middle, 0] == asset and keys[middle, 1] < material):
            low = middle + 1
        else:
            high = middle
    return low if low < len(keys) and keys[low, 0] == asset and keys[low, 1] == material else -1


@kernel("i8(const i8[::1], const i8[::1], const b1[::1], const i8[:, ::1], i4[:, ::1])")
def find_pieces(asset: Column, material: Column, visible: Column, looks: Column, pieces: Column) -> int:
    """Write the row and part of as many pieces as fit, and return how many there are; -1 at an unknown look.

    Each row of `looks` is an asset, a material, and the start and end of their parts.
    """
    count = first = end = 0
    for row in range(len(asset)):
        if row == 0 or asset[row] != asset[row - 1] or material[row] != material[row - 1]:
            look = _index_of(looks, asset[row], material[row])
            if look < 0:
                return -1
            first, end = looks[look, 2], looks[look, 3]
        if visible[row]:
            for part in range(first, end):
                if count < len(pieces):
                    pieces[count, 0], pieces[count, 1] = row, part
                count += 1
    return count


@kernel(
    f"void(const u4[:, ::1], {POSE}, const b1[::1], const u1[::1], const f4[:, ::1], const i4[::1], f4[:, ::1],"
    " i4[::1])"
)
def enclose(
    pieces: Column, position: Column, rotation: Column, scale: Column, casts: Column, marks: Column,
    boxes: Column, part_bins: Column, balls: Column, bins: Column,
) -> None:  # fmt: skip
    """Give each piece its bin, and its ball in the world: a column of `balls`. `marks` has a byte a row, or none."""
    for piece in range(len(pieces)):
        row, part = pieces[piece, 0], pieces[piece, 1]
        sx, sy, sz = scale[row, 0], scale[row, 1], scale[row, 2]
        x, y, z = boxes[part, 0] * sx, boxes[part, 1] * sy, boxes[part, 2] * sz
        if x != 0 or y != 0 or z != 0:
            i, j, k, w = rotation[row, 0], rotation[row, 1], rotation[row, 2], rotation[row, 3]
            gain = np.float32(2) / max(i * i + j * j + k * k + w * w, np.float32(1e-12))
            a, b, c = j * z - k * y + w * x, k * x - i * z + w * y, i * y - j * x + w * z
            x, y, z = x + gain * (j * c - k * b), y + gain * (k * a - i * c), z + gain * (i * b - j * a)
        dx, dy, dz = boxes[part, 3] * sx, boxes[part, 4] * sy, boxes[part, 5] * sz
        mark = marks[row] if len(marks) else 0
        balls[0, piece] = position[row, 0] + x
        balls[1, piece] = position[row, 1] + y
        balls[2, piece] = position[row, 2] + z
        balls[3, piece] = np.float32(-np.inf) if mark & LEFT_OUT else math.sqrt(dx * dx + dy * dy + dz * dz)
        flags = (mark & (BLENDED | VEILED)) | (0 if casts[row] else NO_SHADOW)
        bins[piece] = (part_bins[part] ^ (MIRRORED if sx * sy * sz < 0 else 0)) | flags


def _plane(planes: Column, index: int) -> tuple[float, float, float, float]:
    return planes[index, 0], planes[index, 1], planes[index, 2], planes[index, 3]


def _height(plane: tuple[float, float, float, float], x: float, y: float, z: float) -> float:
    return plane[0] * x + plane[1] * y + plane[2] * z + plane[3]


@kernel("i8(const f4[:, ::1], const i4[::1], const f4[:, ::1], i4, i4, f4[::1], u4[:, ::1], i8[::1], f4[::1])")
def cull(
    balls: Column, bins: Column, planes: Column, refused: int, kept: int,
    sizes: Column, chosen: Column, counts: Column, largest: Column,
) -> int:  # fmt: skip
    """List, with its bin, each piece that reaches inside the first six planes, and return how many.

    The seventh plane gives the distance by which a size shrinks on screen. A piece with a `refused` flag is left out,
    and only `kept` bits tell bins apart. Each bin's count and largest size are added to.
    """
    left, right, bottom, top = _plane(planes, 0), _plane(planes, 1), _plane(planes, 2), _plane(planes, 3)
    near, far, away = _plane(planes, 4), _plane(planes, 5), _plane(planes, 6)
    for piece in range(len(bins)):  # free of branches, so that the processor does eight at a time
        x, y, z, radius = balls[0, piece], balls[1, piece], balls[2, piece], balls[3, piece]
        inside = (_height(left, x, y, z) > -radius) & (_height(right, x, y, z) > -radius)
        inside &= (_height(bottom, x, y, z) > -radius) & (_height(top, x, y, z) > -radius)
        inside &= (_height(near, x, y, z) > -radius) & (_height(far, x, y, z) > -radius)
        size = radius / max(_height(away, x, y, z), np.float32(1e-3))
        sizes[piece] = size if inside & ((bins[piece] & refused) == 0) else np.float32(0)
    count = 0
    for piece in range(len(bins)):  # nor here, since what is in view is past the processor's guessing
        chosen[np.uint64(count), 0] = piece
        count += sizes[piece] > 0
    for index in range(count):
        piece = chosen[index, 0]
        which = chosen[index, 1] = np.uint32(bins[piece] & kept)
        counts[which] += 1
        if sizes[piece] > largest[which]:
            largest[which] = sizes[piece]
    return count

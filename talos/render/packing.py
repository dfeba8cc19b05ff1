"""Kernels that write the rows of instances which shaders/instance.glsl reads, and that keep poses between ticks."""

import math

import numpy as np

from talos.ecs import kernel
from talos.render.culling import POSE, Column

LONGEST_STEP = 5.0  # metres in one tick; what went further was put there, and is not drawn on its way
POSE_FLOATS = 10  # position, rotation, scale

# An instance: three rows of its matrix; colour and alpha; emitted light, roughness; metallic, checker, id, depth.
INSTANCE_FLOATS = 24
CASTER_FLOATS = 16  # as much of that as a shadow needs
DEPTH = 23
# A part's paint, and an override's (where less than 0 leaves the part's):
# colour, opacity, emissive, roughness, metallic, checker, emissive strength. An override then has its colour's alpha.
PAINT_FLOATS = 11


def _painted(paints: Column, part: int, overrides: Column, row: int, field: int) -> float:
    own: float = overrides[row, field] if len(overrides) and overrides[row, field] >= 0 else paints[part, field]
    return own


@kernel(
    f"void(const u4[:, ::1], const u4[:, ::1], {POSE}, const f4[:, ::1], const u4[::1], const f4[:, ::1],"
    " const f4[:, ::1], const b1[::1], const f4[:, ::1], const f4[:, ::1], const f4[::1], u8[::1], f4[:, ::1])"
)
def pack(
    chosen: Column, pieces: Column, position: Column, rotation: Column, scale: Column, tint: Column, ids: Column,
    overrides: Column, matrices: Column, offset: Column, paints: Column, balls: Column, forward: Column,
    cursors: Column, out: Column,
) -> None:  # fmt: skip
    """Write each chosen piece at its bin's cursor in `out`. Only the parts that are `offset` need their matrices."""
    one = np.float32(1)
    for index in range(len(chosen)):
        piece, which = chosen[index, 0], chosen[index, 1]
        row, part, at = pieces[piece, 0], pieces[piece, 1], cursors[which]
        cursors[which] = at + np.uint64(1)
        x, y, z, w = rotation[row, 0], rotation[row, 1], rotation[row, 2], rotation[row, 3]
        # Dividing here lets a rotation be of any length, as one blended between two ticks is.
        gain = np.float32(2) / max(x * x + y * y + z * z + w * w, np.float32(1e-12))
        gx, gy, gz, sx, sy, sz = gain * x, gain * y, gain * z, scale[row, 0], scale[row, 1], scale[row, 2]
        px, py, pz = position[row, 0], position[row, 1], position[row, 2]
        out[at, 0], out[at, 1] = (one - gy * y - gz * z) * sx, (gx * y - gz * w) * sy
        out[at, 2], out[at, 3] = (gx * z + gy * w) * sz, px
        out[at, 4], out[at, 5] = (gx * y + gz * w) * sx, (one - gx * x - gz * z) * sy
        out[at, 6], out[at, 7] = (gy * z - gx * w) * sz, py
        out[at, 8], out[at, 9] = (gx * z - gy * w) * sx, (gy * z + gx * w) * sy
        out[at, 10], out[at, 11] = (one - gx * x - gy * y) * sz, pz
        if offset[part]:
            for line in range(0, 12, 4):
                a, b, c, d = out[at, line], out[at, line + 1], out[at, line + 2], out[at, line + 3]
                for n in range(4):
                    out[at, line + n] = a * matrices[part, n] + b * matrices[part, 4 + n] + c * matrices[part, 8 + n]
                out[at, line + 3] += d
        for n in range(3):
            out[at, 12 + n] = _painted(paints, part, overrides, row, n) * tint[row, n]
        alpha = overrides[row, PAINT_FLOATS] if len(overrides) else one
        out[at, 15] = _painted(paints, part, overrides, row, 3) * alpha
        if out.shape[1] == INSTANCE_FLOATS:
            strength = _painted(paints, part, overrides, row, 10)
            for n in range(3):
                out[at, 16 + n] = _painted(paints, part, overrides, row, 4 + n) * strength * tint[row, n]
                out[at, 19 + n] = _painted(paints, part, overrides, row, 7 + n)
            out[at, 22] = ids[row]
            out[at, DEPTH] = forward[0] * balls[0, piece] + forward[1] * balls[1, piece] + forward[2] * balls[2, piece]


@kernel(f"void(const i8[::1], const i8[::1], {POSE}, i8[::1], f4[:, ::1])")
def remember(
    handles: Column, slots: Column, position: Column, rotation: Column, scale: Column, owners: Column, poses: Column
) -> None:
    """Copy each row's pose to its slot."""
    for row in range(len(handles)):
        slot = slots[row]
        owners[slot] = handles[row]
        for axis in range(3):
            poses[slot, axis] = position[row, axis]
            poses[slot, 7 + axis] = scale[row, axis]
        for axis in range(4):
            poses[slot, 3 + axis] = rotation[row, axis]


@kernel("void(const i8[::1], const i8[::1], const i8[::1], const f4[:, ::1], f4, f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def blend(
    handles: Column, slots: Column, owners: Column, poses: Column, back: float,
    position: Column, rotation: Column, scale: Column,
) -> None:  # fmt: skip
    """Move each pose the share `back` of the way to the one remembered. Rotations are left a little short."""
    for row in range(len(handles)):
        slot = np.uint32(slots[row])
        if slot >= len(owners) or owners[slot] != handles[row]:
            continue
        dx, dy = poses[slot, 0] - position[row, 0], poses[slot, 1] - position[row, 1]
        dz = poses[slot, 2] - position[row, 2]
        if not dx * dx + dy * dy + dz * dz < LONGEST_STEP * LONGEST_STEP:
            continue
        aligned = poses[slot, 3] * rotation[row, 0] + poses[slot, 4] * rotation[row, 1]
        aligned += poses[slot, 5] * rotation[row, 2] + poses[slot, 6] * rotation[row, 3]
        short_way = math.copysign(back, aligned)
        for axis in range(3):
            position[row, axis] += (poses[slot, axis] - position[row, axis]) * back
            scale[row, axis] += (poses[slot, 7 + axis] - scale[row, axis]) * back
        for axis in range(4):
            rotation[row, axis] += poses[slot, 3 + axis] * short_way - rotation[row, axis] * back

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


def _override(paints: Column, part: int, overrides: Column, tint: Column, row: int, out: Column, at: int) -> None:
    """Paint an instance again, with each field that its entity overrides."""
    strength = overrides[row, 10] if overrides[row, 10] >= 0 else paints[part, 10]
    for field in range(4 if out.shape[1] == CASTER_FLOATS else 10):
        value = overrides[row, field] if overrides[row, field] >= 0 else paints[part, field]
        if field < 3:
            value *= tint[row, field]
        elif field == 3:
            value *= overrides[row, PAINT_FLOATS]
        elif field < 7:
            value *= strength * tint[row, field - 4]
        out[at, 12 + field] = value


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
        red, green, blue = tint[row, 0], tint[row, 1], tint[row, 2]
        out[at, 12], out[at, 13] = paints[part, 0] * red, paints[part, 1] * green
        out[at, 14], out[at, 15] = paints[part, 2] * blue, paints[part, 3]
        if out.shape[1] == INSTANCE_FLOATS:
            strength = paints[part, 10]
            out[at, 16], out[at, 17] = paints[part, 4] * strength * red, paints[part, 5] * strength * green
            out[at, 18], out[at, 19] = paints[part, 6] * strength * blue, paints[part, 7]
            out[at, 20], out[at, 21], out[at, 22] = paints[part, 8], paints[part, 9], ids[row]
            out[at, DEPTH] = forward[0] * balls[0, piece] + forward[1] * balls[1, piece] + forward[2] * balls[2, piece]
        if len(overrides):
            _override(paints, part, overrides, tint, row, out, at)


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


@kernel(
    f"void(const i8[::1], const i8[::1], const i8[::1], const f4[:, ::1], f4, {POSE}, f4[:, ::1], f4[:, ::1],"
    " f4[:, ::1])"
)
def blend(
    handles: Column, slots: Column, owners: Column, poses: Column, back: float,
    position: Column, rotation: Column, scale: Column, to_position: Column, to_rotation: Column, to_scale: Column,
) -> None:  # fmt: skip
    """Write each pose as it was the share `back` of the way to the one remembered. Rotations come out short."""
    for row in range(len(handles)):
        slot = np.uint32(slots[row])
        px, py, pz = position[row, 0], position[row, 1], position[row, 2]
        x, y, z, w = rotation[row, 0], rotation[row, 1], rotation[row, 2], rotation[row, 3]
        sx, sy, sz = scale[row, 0], scale[row, 1], scale[row, 2]
        if slot < len(owners) and owners[slot] == handles[row]:
            dx, dy, dz = poses[slot, 0] - px, poses[slot, 1] - py, poses[slot, 2] - pz
            if dx * dx + dy * dy + dz * dz < LONGEST_STEP * LONGEST_STEP:
                px, py, pz = px + dx * back, py + dy * back, pz + dz * back
                i, j, k, r = poses[slot, 3], poses[slot, 4], poses[slot, 5], poses[slot, 6]
                short_way, kept = math.copysign(back, i * x + j * y + k * z + r * w), np.float32(1) - back
                x, y = x * kept + i * short_way, y * kept + j * short_way
                z, w = z * kept + k * short_way, w * kept + r * short_way
                sx, sy = sx + (poses[slot, 7] - sx) * back, sy + (poses[slot, 8] - sy) * back
                sz += (poses[slot, 9] - sz) * back
        to_position[row, 0], to_position[row, 1], to_position[row, 2] = px, py, pz
        to_rotation[row, 0], to_rotation[row, 1], to_rotation[row, 2], to_rotation[row, 3] = x, y, z, w
        to_scale[row, 0], to_scale[row, 1], to_scale[row, 2] = sx, sy, sz

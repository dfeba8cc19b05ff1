"""Kernels that turn figures' nodes into bones for the vertex shader, and put a box round each posed part."""

import math

import numpy as np

from talos.animation.rig import POSE, ROTATION, SCALE
from talos.ecs import kernel
from talos.render.culling import MIRRORED, Column
from talos.render.skeletons import (
    END_LIMB,
    END_WEIGHT,
    FIRST_BONE,
    FIRST_LIMB,
    FIRST_REACH,
    FIRST_WEIGHT,
    MAIN_BONE,
    SKINNED,
)

_ROWS, _FIGURES = "const f4[:, ::1]", "const f4[:, :, ::1]"


@kernel(f"void({_FIGURES}, {_FIGURES}, const f4[::1], f4[:, :, ::1])")
def between_ticks(now: Column, before: Column, backs: Column, out: Column) -> None:
    """Write each figure's local pose as it was its share, in `backs`, of the way to the one before."""
    for row in range(len(now)):
        back = backs[row]
        for node in range(now.shape[1]):
            dot = size = np.float32(0)
            for n in range(POSE):
                out[row, node, n] = now[row, node, n] + (before[row, node, n] - now[row, node, n]) * back
            for n in range(ROTATION, SCALE):
                dot += now[row, node, n] * before[row, node, n]
            for n in range(ROTATION, SCALE):
                if dot < 0:  # q and -q are one turn: go the short way
                    out[row, node, n] -= np.float32(2) * back * before[row, node, n]
                size += out[row, node, n] * out[row, node, n]
            for n in range(ROTATION, SCALE):
                out[row, node, n] /= max(math.sqrt(size), np.float32(1e-20))


def _mirrors(m: Column, at: int) -> bool:
    volume = m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9])
    volume += m[at + 1] * (m[at + 6] * m[at + 8] - m[at + 4] * m[at + 10])
    return bool(volume + m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]) < 0)


@kernel(
    f"void(const i8[::1], const i8[::1], {_FIGURES}, const i4[::1], {_ROWS}, const i4[:, ::1], const i4[::1],"
    f" {_ROWS}, {_ROWS}, f4[:, ::1], f4[:, ::1], f4[:, ::1], i4[::1])"
)
def pose_figures(
    rows: Column, first_pieces: Column, nodes: Column, bone_nodes: Column, inverse_binds: Column, parts: Column,
    limb_bones: Column, limb_boxes: Column, reaches: Column,
    poses: Column, matrices: Column, boxes: Column, bins: Column,
) -> None:  # fmt: skip
    """Write each figure's bones in its row of `poses`, whose weights are there already, and place its pieces.

    A figure has a row of `nodes`, and a run of pieces: each gets its box, its matrix if rigid, and its handedness.
    """
    for figure in range(len(rows)):
        pose = poses[figure]
        for bone in range(len(bone_nodes)):
            joint = nodes[rows[figure], bone_nodes[bone]]
            for line in range(0, 12, 4):
                a, b, c, at = joint[line], joint[line + 1], joint[line + 2], 12 * bone + line
                for n in range(4):
                    column = inverse_binds[bone, n], inverse_binds[bone, 4 + n], inverse_binds[bone, 8 + n]
                    pose[at + n] = a * column[0] + b * column[1] + c * column[2]
                pose[at + 3] += joint[line + 3]
        for part in range(len(parts)):
            piece, x, y, z = first_pieces[figure] + part, np.float32(0), np.float32(0), np.float32(0)
            for target in range(parts[part, END_WEIGHT] - parts[part, FIRST_WEIGHT]):
                weight = abs(pose[12 * len(bone_nodes) + parts[part, FIRST_WEIGHT] + target])
                reach = parts[part, FIRST_REACH] + target
                x, y, z = x + weight * reaches[reach, 0], y + weight * reaches[reach, 1], z + weight * reaches[reach, 2]
            # A vertex is a weighted mean of places within its limbs' boxes, so it is within the box round those.
            for axis in range(3):
                low, high = np.float32(np.inf), np.float32(-np.inf)
                for limb in range(parts[part, FIRST_LIMB], parts[part, END_LIMB]):
                    at = 12 * limb_bones[limb] + 4 * axis
                    a, b, c = pose[at], pose[at + 1], pose[at + 2]
                    centre = a * limb_boxes[limb, 0] + b * limb_boxes[limb, 1] + c * limb_boxes[limb, 2] + pose[at + 3]
                    half = abs(a) * (limb_boxes[limb, 3] + x) + abs(b) * (limb_boxes[limb, 4] + y)
                    half += abs(c) * (limb_boxes[limb, 5] + z)
                    low, high = min(low, centre - half), max(high, centre + half)
                boxes[piece, axis], boxes[piece, 3 + axis] = (low + high) / 2, max((high - low) / 2, 1e-6)
            if _mirrors(pose, 12 * parts[part, MAIN_BONE]):
                bins[piece] ^= MIRRORED
            if not parts[part, SKINNED]:
                for n in range(12):
                    matrices[piece, n] = pose[12 * parts[part, FIRST_BONE] + n]

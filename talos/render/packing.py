"""Kernels that turn a table's columns into rows of instances.

Instances are grouped: two groups for each mesh, those that cast a shadow and then those that do not.
"""

import math
from typing import Any

from talos.ecs import kernel

# Numba's arrays, which a type checker cannot follow.
Column = Any

LONGEST_STEP = 5.0  # metres in one tick; what went further was put there, and is not drawn on its way
POSE_FLOATS = 10  # position, rotation, scale
SURFACE_FLOATS = 9  # colour, checker, emissive, roughness, metallic

_POSE = "const f4[:, ::1], const f4[:, ::1], const f4[:, ::1]"


def _index_of(symbols: Column, symbol: int) -> int:
    """Return where `symbol` is in a sorted array, or -1."""
    low, high = 0, len(symbols)
    while low < high:
        middle = (low + high) // 2
        if symbols[middle] < symbol:
            low = middle + 1
        else:
            high = middle
    return low if low < len(symbols) and symbols[low] == symbol else -1


@kernel(
    "b1(const i8[::1], const i8[::1], const b1[::1], const b1[::1], const i8[::1], const i8[::1], i4[:, ::1], i8[::1])"
)
def classify(
    asset: Column, material: Column, visible: Column, casts: Column, meshes: Column, materials: Column,
    kinds: Column, counts: Column,
) -> bool:  # fmt: skip
    """Give each row its group (-1 if hidden) and material, and count the groups. Return False at an unknown symbol."""
    mesh = surface = -1
    for row in range(len(asset)):
        if row == 0 or asset[row] != asset[row - 1]:
            mesh = _index_of(meshes, asset[row])
        if row == 0 or material[row] != material[row - 1]:
            surface = _index_of(materials, material[row])
        if mesh < 0 or surface < 0:
            return False
        group = 2 * mesh + (0 if casts[row] else 1)
        kinds[row, 0] = group if visible[row] else -1
        kinds[row, 1] = surface
        if visible[row]:
            counts[group] += 1
    return True


@kernel(f"void(const i8[::1], const i8[::1], {_POSE}, i8[::1], f4[:, ::1])")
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


@kernel(f"void(const i4[:, ::1], {_POSE}, const f4[:, ::1], const f4[:, ::1], i8[::1], f4[:, ::1], i4[::1])")
def pack(
    kinds: Column, position: Column, rotation: Column, scale: Column, tint: Column, surfaces: Column,
    cursors: Column, out: Column, places: Column,
) -> None:  # fmt: skip
    """Write each visible row at its group's cursor in `out`, and note where in `places` (-1 if hidden)."""
    for row in range(len(kinds)):
        group, surface = kinds[row, 0], kinds[row, 1]
        places[row] = -1
        if group < 0:
            continue
        place = places[row] = cursors[group]
        cursors[group] += 1
        for axis in range(3):
            out[place, axis] = position[row, axis]
            out[place, 8 + axis] = scale[row, axis]
            out[place, 12 + axis] = surfaces[surface, axis] * tint[row, axis]
            out[place, 16 + axis] = surfaces[surface, 4 + axis] * tint[row, axis]
        for axis in range(4):
            out[place, 4 + axis] = rotation[row, axis]
        out[place, 3] = surfaces[surface, 7]
        out[place, 11] = surfaces[surface, 8]
        out[place, 15] = surfaces[surface, 3]


@kernel("void(const i8[::1], const i8[::1], const i4[::1], const i8[::1], const f4[:, ::1], f4, f4[:, ::1])")
def blend(
    handles: Column, slots: Column, places: Column, owners: Column, poses: Column, back: float, out: Column
) -> None:
    """Move each packed row the share `back` of the way to its remembered pose. The shader normalises the rotation."""
    for row in range(len(handles)):
        place, slot = places[row], slots[row]
        if place < 0 or slot >= len(owners) or owners[slot] != handles[row]:
            continue
        dx, dy, dz = poses[slot, 0] - out[place, 0], poses[slot, 1] - out[place, 1], poses[slot, 2] - out[place, 2]
        if not dx * dx + dy * dy + dz * dz < LONGEST_STEP * LONGEST_STEP:
            continue
        aligned = poses[slot, 3] * out[place, 4] + poses[slot, 4] * out[place, 5]
        aligned += poses[slot, 5] * out[place, 6] + poses[slot, 6] * out[place, 7]
        short_way = math.copysign(back, aligned)
        for axis in range(3):
            out[place, axis] += (poses[slot, axis] - out[place, axis]) * back
            out[place, 8 + axis] += (poses[slot, 7 + axis] - out[place, 8 + axis]) * back
        for axis in range(4):
            out[place, 4 + axis] += poses[slot, 3 + axis] * short_way - out[place, 4 + axis] * back

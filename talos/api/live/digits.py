"""The kernels that write JSON. The long ones let go of the GIL, so the game ticks while a large answer is made."""

from typing import Any

import numpy as np

from talos.ecs import kernel

LONGEST_FLOAT = 20  # "-1234567900000000.0" and its comma
POWERS = np.array([float(f"1e{exponent}") for exponent in range(-46, 55)])
_ONE = 46  # where 1.0 is in POWERS
_ZERO, _MINUS, _POINT, _COMMA, _E = b"0-.,e"


def _fewest(size: float, bits: Any, powers: Any) -> tuple[float, int, int]:
    """Find the fewest digits that read back as a positive float32. Nine always do; fewer than six end in zeros.

    Return them as a whole number, how many places the point moved right, and the power of ten of the first.
    """
    exponent: int = ((((bits >> 23) & 255) - 127) * 1233 >> 12) + 1  # 1233 / 4096 is log10(2)
    while size < powers[_ONE + exponent]:
        exponent -= 1
    whole, shift = 0.0, 0
    for shift in range(5 - exponent, 9 - exponent):
        scale = powers[_ONE + abs(shift)]
        whole = np.rint(size * scale if shift >= 0 else size / scale)
        if np.float64(np.float32(whole / scale if shift >= 0 else whole * scale)) == size:
            break
    if whole >= powers[_ONE + shift + exponent + 1]:  # it rounded up to the next power of ten
        exponent += 1
    return whole, shift, exponent


def _write_float(value: Any, bits: Any, powers: Any, out: Any, at: int) -> int:
    """Write a finite float32, and return where it ends."""
    if bits >> 31:
        out[at] = _MINUS
        at += 1
    size = abs(np.float64(value))
    if size < 10.0 and size == np.float64(np.int64(size)):  # most of any scene is 0 and 1
        out[at], out[at + 1], out[at + 2] = _ZERO + np.int64(size), _POINT, _ZERO
        return at + 3
    whole, shift, exponent = _fewest(size, bits, powers)
    digits, ten = np.uint64(whole), np.uint64(10)
    while digits % ten == 0:
        digits //= ten
        shift -= 1
    return _write_digits(digits, shift, exponent, out, at)


def _write_digits(digits: Any, shift: int, exponent: int, out: Any, at: int) -> int:
    """Write `digits` / 10 ** `shift`, whose first digit is worth 10 ** `exponent`."""
    ten = np.uint64(10)
    plain = -6 < exponent < 16
    before, after = (max(exponent, 0) + 1, shift) if plain else (1, shift + exponent)
    while after < 1:
        digits *= ten
        after += 1
    end = at + before + 1 + after
    for place in range(end - 1, at - 1, -1):
        if place == at + before:
            out[np.uint64(place)] = _POINT
        else:
            out[np.uint64(place)] = np.uint64(_ZERO) + digits % ten
            digits //= ten
    if plain:
        return end
    out[end] = _E
    if exponent < 0:
        end += 1
        out[end] = _MINUS
    out[end + 1], out[end + 2] = _ZERO + abs(exponent) // 10, _ZERO + abs(exponent) % 10
    return end + 3


@kernel("i8(const f4[::1], const u4[::1], const f8[::1], f8[::1])")
def widen(values: Any, bits: Any, powers: Any, out: Any) -> int:
    """Fill `out` with the doubles that `write_floats` would spell. Return how many were not finite."""
    scrubbed = 0
    for at in range(len(values)):
        value, pattern = np.float64(values[at]), np.int64(bits[at])
        if (pattern >> 23) & 255 == 255:
            value = np.float64(0)
            scrubbed += 1
        elif value != 0.0:
            whole, shift, _ = _fewest(abs(value), pattern, powers)
            size = whole / powers[_ONE + shift] if shift >= 0 else whole * powers[_ONE - shift]
            value = size if value > 0.0 else -size
        out[at] = value
    return scrubbed


@kernel("i8(const f4[:, ::1], const u4[:, ::1], const f8[::1], u1[::1], i8[::1])", nogil=True)
def write_floats(values: Any, bits: Any, powers: Any, out: Any, bounds: Any) -> int:
    """Write each row's numbers with commas between, and note where it ends. Return how many were not finite."""
    at = scrubbed = 0
    for row in range(values.shape[0]):
        for axis in range(values.shape[1]):
            if axis:
                out[at] = _COMMA
                at += 1
            value, pattern = values[row, axis], np.int64(bits[row, axis])
            if (pattern >> 23) & 255 == 255:
                value, pattern = np.float32(0), np.int64(0)
                scrubbed += 1
            at = _write_float(value, pattern, powers, out, at)
        bounds[row + 1] = at
    return scrubbed


@kernel("void(const u1[::1], const i8[:, ::1], const i8[:, ::1], u1[::1], i8[::1])", nogil=True)
def weave(text: Any, starts: Any, sizes: Any, out: Any, bounds: Any) -> None:
    """Write, for each row, its span of `text` from every part in turn, and note where the row ends."""
    at = 0
    for row in range(starts.shape[1]):
        for part in range(starts.shape[0]):
            source, target, size = np.uint64(starts[part, row]), np.uint64(at), sizes[part, row]
            for step in range(size):
                out[target + np.uint64(step)] = text[source + np.uint64(step)]
            at += size
        bounds[row + 1] = at

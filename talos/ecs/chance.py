"""Random numbers that depend only on the world's seed, the run, the entity and the draw: not on order or threads."""

import numpy as np

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_MANTISSA = 53


def scramble(state: np.uint64, step: int) -> np.uint64:
    """Return output number `step` of the SplitMix64 generator that starts at `state`. Overflow is intended."""
    bits = state + (np.uint64(step) + np.uint64(1)) * _GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return bits ^ bits >> np.uint64(31)


def draw(seed: int, run: int, handle: int, count: int) -> float:
    """Return an entity's draw number `count` in one run of a system, from 0 up to 1."""
    bits = scramble(scramble(scramble(np.uint64(seed), run), handle), count)
    return float(np.int64(bits >> np.uint64(64 - _MANTISSA))) / (1 << _MANTISSA)

"""Colours for what is drawn over the finished picture, where there is no light to work out."""

from functools import lru_cache

import numpy as np

from talos.assets.colors import Color, checked, light_color, to_srgb


def ink(color: object) -> tuple[float, ...]:
    """Return a colour as sRGB and opacity, each from 0 to 1, or raise LookError."""
    return _ink(checked(color))


@lru_cache(maxsize=256)
def _ink(color: Color) -> tuple[float, ...]:
    encoded = to_srgb(np.array(light_color(color))).tolist()
    return *encoded, 1.0 if isinstance(color, str) or len(color) == 3 else min(color[3], 1.0)

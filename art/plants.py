"""Trees and hills, which the courtyard and the racer share."""

from dataclasses import replace

import numpy as np

from art.pictures import noise
from art.shapes import Shape, join, lathe, linear, lump, sheet

_BOUGHS = (
    (0, 3.3, 0, 1.15),
    (0.9, 2.6, 0.4, 0.85),
    (-0.85, 2.7, -0.3, 0.9),
    (0.1, 2.6, -0.9, 0.8),
    (-0.3, 2.5, 0.9, 0.75),
)


def trunk(height: float, sides: int = 6) -> Shape:
    return lathe([(0.36, 0), (0.22, 0.35), (0.15, height)], sides).faceted().painted("#59391f", "#83593a")


def broadleaf(dark: str, light: str, sides: int = 9, boughs: int = 5) -> Shape:
    crown = [lump(size, seed, sides).at(x, y, z) for seed, (x, y, z, size) in enumerate(_BOUGHS[:boughs])]
    return trunk(2.6) + join(crown).painted(dark, light).mottled(0.18)


def pine() -> Shape:
    tiers = [
        lathe([(0, 0.25), (radius, 0), (0, 2.3)], 7).faceted().painted("#1a5535", "#4d9c55").turned("y", 25 * y).at(y=y)
        for radius, y in ((1.9, 1.2), (1.5, 2.6), (1.05, 4))
    ]
    return trunk(1.6, 4) + join(tiers).mottled(0.2)


def hills(inner: float, outer: float, height: float, colors: tuple[str, ...], seed: int, sides: int = 56) -> Shape:
    """Return a ring of high ground that faces its middle, with `colors` from its foot to its highest peak."""
    rise = np.array([0, 0.3, 0.65, 1, 0.6])[:, None]
    peaks = noise((sides, 5), (sides // 4, 3), seed, 3).clip(0.15, 1)
    heights = np.concatenate([peaks, peaks[:, :1]], axis=1) * rise
    radii, angles = np.linspace(inner, outer, 5)[:, None], np.linspace(0, 2 * np.pi, sides + 1)
    ground = sheet(np.stack([radii * np.cos(angles), heights * height - 0.1, radii * np.sin(angles)], axis=-1))
    level = ground.points[..., 1] / ground.points[..., 1].max()
    stops = np.array([linear(color) for color in colors]).T
    painted = np.stack([np.interp(level, np.linspace(0, 1, len(colors)), channel) for channel in stops], axis=-1)
    return replace(ground, colors=painted).mottled(0.12, seed)

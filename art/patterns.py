"""Textures that tile: stone, roofing, wood and things that grow."""

import numpy as np

from art.pictures import Array, noise, ramp

SIDE = 256
SIZE = SIDE, SIDE
_DOWN, _ACROSS = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE


def _courses(rows: int, columns: int, seed: int) -> tuple[Array, Array, Array]:
    """Return where each pixel is in its block, across and down, and a number drawn for that block."""
    row, down = np.divmod(_DOWN * rows, 1)
    column, across = np.divmod(_ACROSS * columns + row / 2, 1)
    return across, down, np.random.RandomState(seed).rand(rows, columns)[row.astype(int), column.astype(int) % columns]


def _cells(count: int, seed: int) -> tuple[Array, Array, Array]:
    """Return each pixel's distance to the middle of its cell and to the edge, and a number drawn for that cell."""
    chance = np.random.RandomState(seed)
    jitter, drawn = chance.uniform(0.15, 0.85, (count, count, 2)), chance.rand(count, count)
    x, y = _ACROSS * count, _DOWN * count
    distances, numbers = [], []
    for row, column in ((y.astype(int) + j, x.astype(int) + i) for j in (-1, 0, 1) for i in (-1, 0, 1)):
        offset = jitter[row % count, column % count]
        distances.append(np.hypot(column + offset[..., 0] - x, row + offset[..., 1] - y))
        numbers.append(drawn[row % count, column % count])
    nearest, second = np.sort(distances, axis=0)[:2]
    return nearest, second - nearest, np.choose(np.argmin(distances, axis=0), numbers)


def _shaded(colors: Array, light: Array) -> Array:
    return colors * light[..., None]


def ashlar() -> Array:
    across, down, block = _courses(8, 4, 1)
    wear = noise(SIZE, (12, 12), 2, 3)
    edge = np.minimum(np.minimum(across, 1 - across) * 2, np.minimum(down, 1 - down)) + 0.09 * (wear - 0.5)
    stone = ramp(0.75 * block + 0.45 * wear - 0.1, "#b3a187", "#d2c2a3", "#dfd3b9", "#e8dfcb")
    return _shaded(stone, 0.66 + 0.34 * (edge / 0.09).clip(0, 1) + 0.08 * (0.5 - down))


def flagstones() -> Array:
    _, edge, stone = _cells(7, 3)
    wear = noise(SIZE, (10, 10), 4, 3)
    face = ramp(0.7 * stone + 0.4 * wear - 0.05, "#958f88", "#b3aa9b", "#c4baa6", "#cfc8b9")
    cover = ((edge - 0.03) / 0.07).clip(0, 1)[..., None]
    joint = ramp(wear, "#5f6e40", "#6c6a52", "#7b7263")
    return _shaded(face, 0.88 + 0.12 * (edge / 0.3).clip(0, 1)) * cover + joint * (1 - cover)


def shingles() -> Array:
    across, down, tile = _courses(8, 8, 5)
    lip = 1 - 1.3 * (across - 0.5) ** 2 - down
    light = np.where(lip > 0, 0.72 + 0.36 * down, 0.58)
    return _shaded(ramp(tile, "#b5482f", "#cf5d3c", "#dd7549"), light)


def planks() -> Array:
    board, across = np.divmod(_ACROSS * 5, 1)
    grain = 0.6 * noise(SIZE, (40, 2), 6, 2) + 0.4 * np.random.RandomState(7).rand(5)[board.astype(int)]
    gap = (np.minimum(across, 1 - across) / 0.06).clip(0, 1)
    return _shaded(ramp(grain, "#96632f", "#c08f55", "#dcb47a"), 0.5 + 0.5 * gap)


def grass() -> Array:
    growth = 0.5 * noise(SIZE, (4, 4), 8, 3) + 0.5 * noise(SIZE, (64, 64), 9, 2)
    return ramp(growth, "#356f33", "#4b8a3a", "#65a244", "#86b551", "#a9c565")


def leaves() -> Array:
    middle, _, leaf = _cells(16, 10)
    return ramp(0.45 + 0.5 * leaf - 0.65 * middle, "#1c4a2a", "#35793a", "#59a047", "#86bf58")

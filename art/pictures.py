"""Pictures to paint on: noise that tiles, smooth lines, lettering and PNG. Colours here are sRGB, from 0 to 1."""

import io
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageColor

Array = NDArray[np.float64]
Point = tuple[float, float]

STEP = 3  # levels are rounded to this, which makes a file a third smaller

# Lines through the points of a grid 4 wide and 6 high. A font would come out differently with each FreeType.
_LETTERS = {
    "A": "000516364540 0242", "B": "00063645443303 3342413000", "C": "4536160501103041", "E": "46060040 0333",
    "F": "460600 0333", "H": "0006 4046 0343", "I": "2026 1030 1636", "K": "0006 460340", "L": "060040",
    "N": "00064046", "O": "100105163645413010", "P": "00063645443303", "R": "00063645443303 2340",
    "S": "453616050413334241301001", "T": "2026 0646", "X": "0145 0541", "1": "152620 1030",
    "2": "0516364544010040", "3": "05163645443323 334241301001", "4": "30360242", "5": "460603334241301001", " ": "",
}  # fmt: skip


def rgb(color: str) -> Array:
    return np.array(ImageColor.getrgb(color), float) / 255


def ramp(values: Array, *colors: str) -> Array:
    """Return the colour of each value, with `colors` spread evenly from 0 to 1."""
    stops = np.array([rgb(color) for color in colors])
    return np.stack([np.interp(values, np.linspace(0, 1, len(stops)), channel) for channel in stops.T], axis=-1)


def noise(size: tuple[int, int], cells: tuple[int, int], seed: int, octaves: int = 1) -> Array:
    """Return smooth noise about 0.5 that repeats at the edges. `size` and `cells` are across, then down."""
    chance, total = np.random.RandomState(seed), np.zeros(size[::-1])
    for octave in range(octaves):
        layer = chance.rand(cells[1] << octave, cells[0] << octave) - 0.5
        for pixels in size[::-1]:
            cell, part = np.divmod(np.arange(pixels) * len(layer) / pixels, 1)
            ease, index = (part * part * (3 - 2 * part))[:, None], cell.astype(int)
            layer = (layer[index] * (1 - ease) + layer[(index + 1) % len(layer)] * ease).T
        total += layer * 0.55**octave
    return 0.5 + total * 0.75


def png(pixels: Array) -> bytes:
    """Encode rows of RGB or RGBA, the top row first."""
    file = io.BytesIO()
    Image.fromarray((np.rint(pixels.clip(0, 1) * (255 / STEP)) * STEP).astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


class Picture:
    """An opaque picture of a rectangle, measured in any unit, with y up."""

    def __init__(self, low: Point, high: Point, density: float, color: str = "#000") -> None:
        self.size = round((high[0] - low[0]) * density), round((high[1] - low[1]) * density)
        across, down = ((np.arange(count) + 0.5) / density for count in self.size)
        self.x, self.y = np.meshgrid(low[0] + across, high[1] - down)
        self.pixels: Array = np.zeros((*self.x.shape, 3)) + rgb(color)
        self._density = density

    def distance(self, to: Point) -> Array:
        found: Array = np.hypot(self.x - to[0], self.y - to[1])
        return found

    def inside(self, distance: Array) -> Array:
        """Return how much of each pixel is in a shape, from its distance outside that shape."""
        return (0.5 - distance * self._density).clip(0, 1)

    def coat(self, cover: ArrayLike, color: str | Array) -> None:
        """Paint over each pixel by its share in `cover`."""
        paint = rgb(color) if isinstance(color, str) else color
        self.pixels += (paint - self.pixels) * np.asarray(cover, float).clip(0, 1)[..., None]

    def line(self, points: Sequence[Point], width: float, color: str, opacity: float = 1) -> None:
        """Draw a line with round ends. One from a point to itself is a dot."""
        xs, ys = zip(*points, strict=True)
        reach = width + 1 / self._density
        near = np.ix_(
            (self.y[:, 0] > min(ys) - reach) & (self.y[:, 0] < max(ys) + reach),
            (self.x[0] > min(xs) - reach) & (self.x[0] < max(xs) + reach),
        )
        place = self.x[near] + 1j * self.y[near]
        distance = np.full(place.shape, np.inf)
        for start, end in pairwise(complex(*point) for point in points):
            along = ((place - start) / (end - start or 1)).real.clip(0, 1)
            distance = np.minimum(distance, abs(place - start - along * (end - start)))
        cover = opacity * self.inside(distance - width / 2)[..., None]
        self.pixels[near] += (rgb(color) - self.pixels[near]) * cover

    def write(self, text: str, middle: Point, height: float, color: str, weight: float = 0.2, lean: float = 0) -> None:
        cell = height / 6
        for index, letter in enumerate(text):
            left = 6.2 * (index - (len(text) - 1) / 2) - 2
            for stroke in _LETTERS[letter].split():
                grid = [(int(x), int(y) - 3) for x, y in zip(stroke[::2], stroke[1::2], strict=True)]
                points = [(middle[0] + (left + x + lean * y) * cell, middle[1] + y * cell) for x, y in grid]
                self.line(points, weight * height, color)

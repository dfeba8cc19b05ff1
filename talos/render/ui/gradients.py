"""Gradients: where one runs across a box, and its colours as a row of a texture that all share."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.render.ui.marks import LINEAR, RADIAL, Pen, Rounded
from talos.ui.css.style import WHITE, Color, Gradient
from talos.ui.layout.geometry import Rect

_STEPS, _FIRST_ROWS, _MOST_ROWS = 1024, 8, 1024


class Ramps:
    """Rows of premultiplied colours in `pixels`. `version` rises as they change; a row is good until `tidy` says."""

    pixels: NDArray[np.uint8]

    def __init__(self) -> None:
        self.version = 0
        self._clear()

    def tidy(self) -> bool:
        """Start afresh if half the rows are used, and say whether it did. Call it between pictures."""
        if crowded := len(self._rows) > _MOST_ROWS // 2:
            self._clear()
        return crowded

    def row(self, stops: tuple[tuple[float, Color], ...]) -> int | None:
        """Return the row of some colours at places from 0 to 1, or None if no row is left."""
        if stops not in self._rows:
            if (row := len(self._rows)) == _MOST_ROWS:
                return None
            if row == len(self.pixels):
                self.pixels = np.concatenate([self.pixels, np.zeros_like(self.pixels)])
            places = np.maximum.accumulate([at for at, _ in stops])
            colors = np.array([(r * a, g * a, b * a, a) for _, (r, g, b, a) in stops])
            along = (np.arange(_STEPS) + 0.5) / _STEPS
            self.pixels[row] = np.stack([np.interp(along, places, channel) for channel in colors.T], 1) * 255 + 0.5
            self._rows[stops] = row
            self.version += 1
        return self._rows[stops]

    def _clear(self) -> None:
        self.pixels = np.zeros((_FIRST_ROWS, _STEPS, 4), np.uint8)
        self._rows: dict[tuple[tuple[float, Color], ...], int] = {}
        self.version += 1


def fill_gradient(pen: Pen, shape: Rounded, area: Rect, gradient: Gradient, ramps: Ramps) -> None:
    """Fill a shape with a gradient that is laid across `area`."""
    if area.empty:
        return
    linear = gradient.kind == "linear"
    length, detail = _line(area, gradient) if linear else _ellipse(area, gradient, pen.scale)
    stops = tuple((stop.at.percent / 100 + stop.at.px * pen.scale / length, stop.color) for stop in gradient.stops)
    if (row := ramps.row(stops)) is None:
        pen.fill(shape, stops[0][1])
    else:
        pen.fill(shape, WHITE, kind=LINEAR if linear else RADIAL, option=row, detail=detail)


def _line(area: Rect, gradient: Gradient) -> tuple[float, tuple[float, float, float, float]]:
    dx, dy = math.sin(math.radians(gradient.angle)), -math.cos(math.radians(gradient.angle))
    if gradient.corner:  # square to the diagonal between the other two corners
        diagonal = math.hypot(area.width, area.height)
        dx, dy = math.copysign(area.height / diagonal, dx), math.copysign(area.width / diagonal, dy)
    length, (x, y) = abs(area.width * dx) + abs(area.height * dy), area.centre
    return length, (x - dx * length / 2, y - dy * length / 2, dx / length, dy / length)


def _ellipse(area: Rect, gradient: Gradient, scale: float) -> tuple[float, tuple[float, float, float, float]]:
    x, y = (at.of(side / scale) * scale for at, side in zip(gradient.center, area[2:], strict=True))
    across, down = max(x, area.width - x), max(y, area.height - y)
    rx, ry = (math.hypot(across, down),) * 2 if gradient.kind == "circle" else (across * 2**0.5, down * 2**0.5)
    return rx, (area.x + x, area.y + y, 1 / rx, 1 / ry)

"""`game.debug`: lines, shapes and text that show what code is thinking. They leave no mark on the game's state."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from talos.assets.colors import Color
from talos.camera.lens import Floats
from talos.core.arguments import Numbers, as_rotation, as_scale, as_vector
from talos.core.sketch import Note
from talos.errors import TalosError, suggest
from talos.render import wires
from talos.render.ink import ink
from talos.render.label import MOST_CHARACTERS

if TYPE_CHECKING:
    from talos.core.app import App

_MOST_POINTS = 100_000


class Pen(TypedDict, total=False):
    """What every shape takes by keyword."""

    color: Color
    seconds: float
    width: float
    on_top: bool


class Debug:
    """A shape shows until the next tick, or for `seconds` of play. While `enabled` is False, calls do nothing."""

    def __init__(self, app: App) -> None:
        self._sketch, self.enabled = app._sketch, True

    def line(self, start: Numbers, end: Numbers, **pen: Unpack[Pen]) -> None:
        """Draw a segment."""
        ends = as_vector(start, "debug.line's start"), as_vector(end, "debug.line's end")
        self._add(lambda: wires.path(ends), pen)

    def arrow(self, start: Numbers, end: Numbers, **pen: Unpack[Pen]) -> None:
        """Draw a segment with a head at its `end`."""
        ends = as_vector(start, "debug.arrow's start"), as_vector(end, "debug.arrow's end")
        self._add(lambda: wires.arrow(*ends), pen)

    def path(self, points: ArrayLike, **pen: Unpack[Pen]) -> None:
        """Join points in turn."""
        corners = _points(points, (3,), "debug.path takes points of 3 finite numbers")
        self._add(lambda: wires.path(corners), pen)

    def lines(self, segments: ArrayLike, **pen: Unpack[Pen]) -> None:
        """Draw many segments at the cost of one call, from an array of shape (n, 2, 3)."""
        ends = _points(segments, (2, 3), "debug.lines takes pairs of points of 3 finite numbers")
        self._add(lambda: ends, pen)

    def point(self, position: Numbers, size: float = 0.25, **pen: Unpack[Pen]) -> None:
        """Mark a point with a cross."""
        size = _amount(size, "size")
        self._place(lambda: wires.cross(size), position, None, pen)

    def box(
        self, center: Numbers, size: Numbers | float = 1.0, rotation: Numbers | None = None, **pen: Unpack[Pen]
    ) -> None:
        """Draw a box of that whole size."""
        sides = as_scale(size)
        self._place(lambda: wires.box(sides), center, rotation, pen)

    def sphere(self, center: Numbers, radius: float = 0.5, **pen: Unpack[Pen]) -> None:
        """Draw a ring about each axis."""
        radius = _amount(radius, "radius")
        self._place(lambda: wires.sphere(radius), center, None, pen)

    def circle(self, center: Numbers, radius: float = 0.5, rotation: Numbers | None = None, **pen: Unpack[Pen]) -> None:
        """Draw a ring that lies flat, unless it is turned."""
        radius = _amount(radius, "radius")
        self._place(lambda: wires.circle(radius), center, rotation, pen)

    def capsule(
        self, center: Numbers, radius: float, height: float, rotation: Numbers | None = None, **pen: Unpack[Pen]
    ) -> None:
        """Draw an upright capsule, `height` from tip to tip."""
        measures = _amount(radius, "radius"), _amount(height, "height")
        self._place(lambda: wires.capsule(*measures), center, rotation, pen)

    def text(
        self,
        text: object,
        position: Numbers | None = None,
        *,
        color: Color = "white",
        seconds: float = 0.0,
        size: float = 16.0,
        on_top: bool = True,
    ) -> None:
        """Write above a point of the world; with no `position`, on the next line at the picture's left edge."""
        at = None if position is None else tuple(as_vector(position, "debug.text's position"))
        note = Note(str(text)[:MOST_CHARACTERS], at, ink(color), _amount(size, "size"), bool(on_top))
        seconds = _amount(seconds, "seconds")
        if self.enabled:
            self._sketch.add(note, seconds)

    def clear(self) -> None:
        """Take away all that has been drawn."""
        self._sketch.clear()

    def _place(self, shape: Callable[[], Floats], center: Numbers, rotation: Numbers | None, pen: Pen) -> None:
        at = as_vector(center, "a debug shape's position")
        turn = wires.UPRIGHT if rotation is None else as_rotation(rotation)
        self._add(lambda: wires.placed(shape(), at, turn), pen)

    def _add(self, segments: Callable[[], Floats], pen: Pen) -> None:
        for name in pen.keys() - Pen.__optional_keys__:
            raise TalosError(f'a debug shape has no option "{name}"{suggest(name, Pen.__optional_keys__)}')
        color, width = ink(pen.get("color", "yellow")), _amount(pen.get("width", 2.0), "width")
        seconds, on_top = _amount(pen.get("seconds", 0.0), "seconds"), bool(pen.get("on_top"))
        if self.enabled:
            self._sketch.add(lambda: wires.lines(segments(), color, width, on_top), seconds)


def _amount(value: object, name: str) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1e9):
        raise TalosError(f"a debug drawing's {name} is a finite number, 0 or more, not {value!r}")
    return float(value)


def _points(value: ArrayLike, shape: tuple[int, ...], rule: str) -> Floats:
    try:
        points = np.array(value, np.float64)
    except (TypeError, ValueError) as error:
        raise TalosError(f"{rule}: {error}") from None
    if points.size > 3 * _MOST_POINTS:
        raise TalosError(f"{rule}, at most {_MOST_POINTS:,} points in a call; draw fewer")
    if points.shape != (0,) and (points.shape[1:] != shape or not (np.abs(points) < 1e30).all()):
        raise TalosError(f"{rule}, not {value!r:.80}")
    return points

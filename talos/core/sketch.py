"""What game code has asked to have drawn for debugging. None of it is saved, and the simulation never reads it."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from talos.core.app import App

MOST_MARKS = 10_000


class Note(NamedTuple):
    """Text at a point of the world, or with None in the picture's corner."""

    text: str
    position: tuple[float, ...] | None
    color: tuple[float, ...]
    size: float
    on_top: bool


class _Mark(NamedTuple):
    what: Note | Callable[[], NDArray[np.float32]]  # lines are made only if a picture is taken
    frame: int
    until: int  # the first tick of play that no longer shows it
    picture: int  # the only picture that shows it, or 0


class Sketch:
    """`app._sketch`. Past `MOST_MARKS`, the oldest go."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._marks: deque[_Mark] = deque(maxlen=MOST_MARKS)
        self._swept = (-1, -1, -1)
        self._pictures = 0  # how many have been begun
        self._drawing = False  # the draw phase is running

    def __bool__(self) -> bool:
        return bool(self._marks and self._current())

    def add(self, what: Note | Callable[[], NDArray[np.float32]], seconds: float) -> None:
        """Keep something for `seconds` of play. At 0 it lasts until the next tick, or from the draw phase, picture."""
        app = self._app
        # The game's own pause keeps what its last tick drew, but not what each held tick draws again.
        ticks = max(math.ceil(seconds / app.dt - 1e-6), 0 if app.paused else 1)
        picture = self._pictures if self._drawing and not seconds else 0
        self._current().append(_Mark(what, app.frame, app.frame - app._held + ticks, picture))

    @contextmanager
    def picture(self) -> Iterator[None]:
        """Run the draw phase of a new picture."""
        self._pictures, self._drawing = self._pictures + 1, True
        try:
            yield
        finally:
            self._drawing = False

    def clear(self) -> None:
        self._marks.clear()

    def lines(self) -> list[NDArray[np.float32]]:
        """Return the lines to draw, as talos/render/wires.py makes them."""
        return [mark.what() for mark in self._current() if not isinstance(mark.what, Note)]

    def notes(self) -> list[Note]:
        return [mark.what for mark in self._current() if isinstance(mark.what, Note)]

    def _current(self) -> deque[_Mark]:
        app = self._app
        if (now := (app.input._loads, app.frame, self._pictures)) != self._swept:
            jumped, played = now[0] != self._swept[0], app.frame - app._held  # by a restore, or a change of scene
            kept = (
                mark
                for mark in (() if jumped else self._marks)
                if (mark.frame == app.frame or played < mark.until) and mark.picture in (0, self._pictures)
            )
            self._marks, self._swept = deque(kept, MOST_MARKS), now
        return self._marks

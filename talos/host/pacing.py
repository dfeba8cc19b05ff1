"""Gives a window's frames an even beat: when each is drawn, and which moment it shows."""

from collections import deque
from statistics import fmean

_REMEMBERED = 16  # frames
_PULL = 0.1  # the share of its error by which the beat is drawn back to the clock each frame


class Pacer:
    """A display shows frames evenly, but the loop wakes a little early or late for each. Motion timed by the clock
    carries that tremor, so it is timed by a beat that follows the clock's average instead.
    """

    def __init__(self) -> None:
        self._gaps: deque[float] = deque(maxlen=_REMEMBERED)
        self._started: float | None = None
        self._beat = self._due = self._period = 0.0

    def begin(self, now: float, period: float) -> float:
        """Return the time that the frame starting `now` is to show, on a display that refreshes every `period`."""
        gap = 0.0 if self._started is None else now - self._started
        usual = fmean(self._gaps) if self._gaps else gap
        error = now - self._beat - usual
        if abs(error) < usual / 2:
            self._gaps.append(gap)
            self._beat += usual + error * _PULL
        else:  # a missed refresh is seen as one, so its time must pass in the game too
            self._gaps.clear()
            self._beat = now
        # Counting from when the frame was due, not from when it began, keeps oversleeping from adding up.
        self._due = (self._due if abs(now - self._due) < period / 4 else now) + period
        self._started, self._period = now, period
        return self._beat

    def wake(self, now: float) -> float:
        """Return when to begin the next frame, this one having been shown `now`."""
        # A frame that vsync held back is not slept on: oversleeping would miss the next refresh.
        return self._due if self._due - now > self._period / 4 else now

"""Gives the game right of way: server threads stand aside while a tick is due.

Python runs one thread at a time, and takes 5 ms to pass the turn on. A tick that had to queue behind several busy
readers would start late, and queue again each time that it let go of the GIL.
"""

import math
import threading
import time
from collections.abc import Callable

_EARLY = 0.001  # readers stop this long before a tick, to finish the piece of work in hand
_READERS_TURN = 0.003  # what they are left after each batch of ticks, however far behind the game is
_LONGEST = 0.012  # a tick that takes longer than this is not waited for


class RightOfWay:
    """The game's thread calls `expect`, and never waits. Any other calls `give_way` between short pieces of work."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._turn = (math.inf, threading.Event())

    def expect(self, seconds: float | None) -> None:
        """Let the waiting threads go on, and say how soon the next tick is due: None if the clock will run none."""
        was, passed = self._turn
        if seconds is None and was == math.inf:
            return
        due = math.inf if seconds is None else self._clock() + max(seconds - _EARLY, _READERS_TURN)
        self._turn = due, threading.Event()
        passed.set()

    def patience(self) -> float:
        """Return the most seconds that a reader should wait now: 0 unless a tick is due."""
        overdue = self._clock() - self._turn[0]
        return _LONGEST - overdue if 0 <= overdue < _LONGEST else 0.0

    def give_way(self) -> None:
        """Wait, if a tick is due, until it has run."""
        passed = self._turn[1]  # first, so that a tick which ends just now has set it
        if patience := self.patience():
            passed.wait(patience)

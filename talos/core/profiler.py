"""What the last ticks cost. Nothing here is saved, and the simulation never reads it."""

from collections import deque
from pathlib import Path
from time import perf_counter
from typing import Any

from talos.core.flight.frames import CELLS
from talos.core.flight.recorder import FlightRecorder

_WINDOW = 120


class Profiler:
    """Wall-clock milliseconds by span, and counters that subsystems report.

    A frame of the recorder is a tick and the picture drawn before it, or either of those alone.
    """

    def __init__(self, root: Path = Path()) -> None:
        self.recorder = FlightRecorder(root)
        self._log: list[Any] = []  # the open frame; timed code adds its name, its entity's id or "", its start and end
        self._picture: tuple[float, float] | None = None  # the open frame's, from its start to its end
        self._spans: dict[str, float] = {}  # the latest cost of each phase and system, and of "render"
        self._counters: dict[str, int] = {}  # such as "draw_calls", "instances" and "triangles"
        self._ticks: deque[float] = deque(maxlen=_WINDOW)  # whole ticks, oldest first
        self._frames: deque[float] = deque(maxlen=_WINDOW)  # each with the picture that was drawn before it

    def _ticked(self, start: float) -> None:
        """Close the frame of a tick that began at `start` and ends now."""
        end = perf_counter()
        self._ticks.append((end - start) * 1000)
        self._log += ("tick", "", start, end)
        self._close(end - start, end)

    def _begin_picture(self) -> None:
        """Note that a picture begins. A paused game draws without ticking, so this closes the last one's frame."""
        now = perf_counter()
        if self._picture is not None and self._log:
            self._close(0.0, now)
        self._picture = now, now

    def _rendered(self, start: float) -> float:
        """Note that the rendering begun at `start` has lasted until now, and return its cost. A later note wins."""
        end = perf_counter()
        if self._log[-CELLS : 1 - CELLS] == ["render"]:
            del self._log[-CELLS:]
        self._log += ("render", "", start, end)
        self._picture = min(start, self._picture[0]) if self._picture else start, end
        cost = self._spans["render"] = (end - start) * 1000
        return cost

    def _close(self, cost: float, now: float) -> None:
        if self._picture is not None:
            cost += self._picture[1] - self._picture[0]
            self._picture = None
        self._frames.append(cost * 1000)
        self.recorder._close_frame(self._log, cost, now)
        self._log.clear()

    def _ms(self, span: str) -> float:
        """Return the latest cost of `span`; 0 if it has not run."""
        return self._spans.get(span, 0.0)

    @property
    def _tick_ms(self) -> float:
        """The cost of the last tick."""
        return self._ticks[-1] if self._ticks else 0.0

    @property
    def _p95_frame_ms(self) -> float:
        """The cost that 95% of the last 120 frames stayed within."""
        return sorted(self._frames)[int(0.95 * (len(self._frames) - 1))] if self._frames else 0.0

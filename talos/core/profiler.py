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
        self.log: list[Any] = []  # the open frame; timed code adds its name, its entity's id or "", its start and end
        self._picture: tuple[float, float] | None = None  # the open frame's, from its start to its end
        self.spans: dict[str, float] = {}  # the latest cost of each phase and system, and of "render"
        self.counters: dict[str, int] = {}  # such as "draw_calls", "instances" and "triangles"
        self.ticks: deque[float] = deque(maxlen=_WINDOW)  # whole ticks, oldest first
        self.frames: deque[float] = deque(maxlen=_WINDOW)  # each with the picture that was drawn before it

    def ticked(self, start: float) -> None:
        """Close the frame of a tick that began at `start` and ends now."""
        end = perf_counter()
        self.ticks.append((end - start) * 1000)
        self.log += ("tick", "", start, end)
        self._close(end - start, end)

    def begin_picture(self) -> None:
        """Note that a picture begins. A paused game draws without ticking, so this closes the last one's frame."""
        now = perf_counter()
        if self._picture is not None and self.log:
            self._close(0.0, now)
        self._picture = now, now

    def rendered(self, start: float) -> float:
        """Note that the rendering begun at `start` has lasted until now, and return its cost. A later note wins."""
        end = perf_counter()
        if self.log[-CELLS : 1 - CELLS] == ["render"]:
            del self.log[-CELLS:]
        self.log += ("render", "", start, end)
        self._picture = min(start, self._picture[0]) if self._picture else start, end
        cost = self.spans["render"] = (end - start) * 1000
        return cost

    def _close(self, cost: float, now: float) -> None:
        if self._picture is not None:
            cost += self._picture[1] - self._picture[0]
            self._picture = None
        self.frames.append(cost * 1000)
        self.recorder.close_frame(self.log, cost, now)
        self.log.clear()

    def ms(self, span: str) -> float:
        """Return the latest cost of `span`; 0 if it has not run."""
        return self.spans.get(span, 0.0)

    @property
    def tick_ms(self) -> float:
        """The cost of the last tick."""
        return self.ticks[-1] if self.ticks else 0.0

    @property
    def p95_frame_ms(self) -> float:
        """The cost that 95% of the last 120 frames stayed within."""
        return sorted(self.frames)[int(0.95 * (len(self.frames) - 1))] if self.frames else 0.0

"""What the last ticks cost. Nothing here is saved, and the simulation never reads it."""

from collections import deque

_WINDOW = 120


class Profiler:
    """Wall-clock milliseconds by span, and counters that subsystems report."""

    def __init__(self) -> None:
        self.spans: dict[str, float] = {}  # the latest cost of each phase and system, and of "render"
        self.counters: dict[str, int] = {}  # such as "draw_calls", "instances" and "triangles"
        self.ticks: deque[float] = deque(maxlen=_WINDOW)  # whole ticks, oldest first

    def ms(self, span: str) -> float:
        """Return the latest cost of `span`; 0 if it has not run."""
        return self.spans.get(span, 0.0)

    @property
    def tick_ms(self) -> float:
        """The cost of the last tick."""
        return self.ticks[-1] if self.ticks else 0.0

    @property
    def p95_tick_ms(self) -> float:
        """The cost that 95% of the last 120 ticks stayed within."""
        return sorted(self.ticks)[int(0.95 * (len(self.ticks) - 1))] if self.ticks else 0.0

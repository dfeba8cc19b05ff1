"""Trades resolution for frame rate where OpenGL runs on the CPU."""

from statistics import median

LEVELS = (1.0, 0.8, 0.65, 0.5, 0.4)
_TOO_SLOW_MS = 36.0
_ROOMY_MS = 28.0  # well under the other, or the picture would flicker between two levels
_SAMPLES = 8
_FEWEST_ROWS = 280


class Detail:
    """Chooses the fraction of the window's size at which the world is drawn, from what recent frames cost."""

    def __init__(self) -> None:
        self._level = 0
        self._costs: list[float] = []

    @property
    def scale(self) -> float:
        return LEVELS[self._level]

    def observe(self, ms: float, rows: int) -> None:
        """Note what a frame cost in a window `rows` pixels high."""
        self._costs.append(ms)
        if len(self._costs) < _SAMPLES:
            return
        cost, self._costs = median(self._costs), []
        while self._level and rows * self.scale < _FEWEST_ROWS:
            self._level -= 1
        if cost > _TOO_SLOW_MS:
            if self._level + 1 < len(LEVELS) and rows * LEVELS[self._level + 1] >= _FEWEST_ROWS:
                self._level += 1
        elif self._level and cost * (LEVELS[self._level - 1] / self.scale) ** 2 < _ROOMY_MS:
            self._level -= 1

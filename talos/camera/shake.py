"""Screen shake. It moves only the picture, so it turns nobody who walks by the view."""

import math
from typing import Annotated

from msgspec import Meta, Struct

Jolt = tuple[float, float, float]
STILL: Jolt = (0.0, 0.0, 0.0)
# For right, up and roll: the most at full strength, and two frequencies in hertz that never fall into step.
_WAVES = ((0.05, 11.3, 17.9), (0.05, 13.7, 8.9), (0.03, 7.1, 15.1))


class Shake(Struct, frozen=True):
    """A shake that dies away."""

    strength: Annotated[float, Meta(ge=0, le=10)]
    seconds: Annotated[float, Meta(gt=0, le=3600)]
    age: Annotated[float, Meta(ge=0, le=3600)] = 0.0

    @property
    def left(self) -> float:
        """Its strength now."""
        return self.strength * (1 - self.age / self.seconds) ** 2

    def aged(self, dt: float) -> "Shake | None":
        """Return it `dt` later, or None if it is over by then."""
        return Shake(self.strength, self.seconds, self.age + dt) if self.age + dt < self.seconds - 1e-9 else None

    def jolt(self, time: float) -> Jolt:
        """Return what it does to a `Lens` at that time of play."""
        turns = math.tau * time
        x, y, roll = (self.left * most * (math.sin(a * turns) + math.cos(b * turns)) / 2 for most, a, b in _WAVES)
        return x, y, roll

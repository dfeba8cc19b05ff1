"""The generated world's one behaviour. This file is copied into its project."""

from talos.api.mock.figure import PACE
from talos.game.behavior import Behavior
from talos.game.context import Context
from talos.math import Quat

_REACH = 1.0
_FACING = {heading: Quat.look_at((heading, 0, 0)) for heading in (1, -1)}


class Patrol(Behavior):
    """Walks to and fro along X, and tells of each turn."""

    home: float = 0.0
    heading: int = 1
    turns: int = 0

    def update(self, ctx: Context, dt: float) -> None:
        x, y, z = ctx.entity.position
        ctx.entity.position = x + self.heading * PACE * dt, y, z
        ctx.entity.rotation = _FACING[self.heading]
        if (x - self.home) * self.heading > _REACH:
            self.heading, self.turns = -self.heading, self.turns + 1
            ctx.log("waypoint reached", {"index": self.turns})
            ctx.events.emit("patrol-turned", {"turns": self.turns})
            ctx.hud["turns"] += 1

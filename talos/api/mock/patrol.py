"""The generated world's one behaviour. This file is copied into its project."""

from talos.game.behavior import Behavior
from talos.game.context import Context

_REACH, _SPEED = 1.0, 1.5


class Patrol(Behavior):
    """Walks to and fro along X, and tells of each turn."""

    home: float = 0.0
    heading: int = 1
    turns: int = 0

    def update(self, ctx: Context, dt: float) -> None:
        x, y, z = ctx.entity.position
        ctx.entity.position = x + self.heading * _SPEED * dt, y, z
        if (x - self.home) * self.heading > _REACH:
            self.heading, self.turns = -self.heading, self.turns + 1
            ctx.log("waypoint reached", {"index": self.turns})
            ctx.events.emit("patrol-turned", {"turns": self.turns})
            ctx.hud["turns"] += 1

"""A coin tells the game that it was taken, and leaves the scoring to the referee."""

import talos


class Coin(talos.Behavior):
    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and "player" in other.tags:
            ctx.events.emit("coin-taken")
            ctx.particles.emit("sparkle", count=10)
            ctx.entity.despawn()

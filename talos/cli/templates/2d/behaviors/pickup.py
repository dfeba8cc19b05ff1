"""A coin spins until the player touches it."""

import talos
from talos import Quat


class Pickup(talos.Behavior):
    # Annotated fields are a behaviour's state. A scene can set them, and they are saved with the game.
    spin: float = 2.5  # radians a second

    def update(self, ctx: talos.Context, dt: float) -> None:
        ctx.entity.children[0].rotation = Quat.from_yaw(self.spin * ctx.time)

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and "player" in other.tags:
            ctx.hud["coins"] += 1
            ctx.hud["message"] = None
            ctx.entity.despawn()

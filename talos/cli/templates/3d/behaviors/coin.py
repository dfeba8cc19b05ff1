"""A coin spins until the player touches it. The last one wins the game."""

import talos
from talos import Quat


class Coin(talos.Behavior):
    # Annotated fields are a behaviour's state. A scene can set them, and they are saved with the game.
    spin: float = 2.5  # radians a second

    def update(self, ctx: talos.Context, dt: float) -> None:
        ctx.entity.rotation = (Quat.from_yaw(self.spin * dt) * ctx.entity.rotation).normalized()

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and "player" in other.tags:
            ctx.hud["coins"] += 1
            won = ctx.hud["coins"] == 5
            ctx.hud["message"] = "You found them all!" if won else None
            ctx.audio.play("sounds/win.ogg" if won else "sounds/coin.ogg")
            ctx.entity.despawn()

"""A coin, which the player takes by touching it."""

import talos


class Pickup(talos.Behavior):
    # Annotated fields are a behaviour's state. A scene or a map's object can set them, and they are saved.
    value: int = 1

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and "player" in other.tags:
            ctx.hud["coins"] += self.value
            ctx.hud["message"] = None
            ctx.audio.play("sounds/coin.ogg")
            ctx.entity.despawn()

"""Whatever falls off the island comes back."""

import talos


class Respawn(talos.Behavior):
    below: float = -2.5  # metres

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.entity.position.y < self.below:
            ctx.entity.teleport((0, 1, 4))
            ctx.audio.play("sounds/fall.ogg")

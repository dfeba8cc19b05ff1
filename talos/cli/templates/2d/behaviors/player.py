"""The scene's controller does the running and jumping. This turns the player's eyes, and undoes a fall."""

import talos
from talos import Vec3


class Player(talos.Behavior):
    below: float = -7.0  # metres
    start: Vec3 = Vec3(0, 1, 0)

    def update(self, ctx: talos.Context, dt: float) -> None:
        eyes = ctx.game["eyes"]
        eyes.position = eyes.position.with_x(0.02 * ctx.entity.velocity.x)
        if ctx.entity.position.y < self.below:
            ctx.entity.teleport(self.start)
            ctx.camera.shake(0.2, seconds=0.3)

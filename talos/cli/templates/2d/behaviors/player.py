"""The scene's controller does the running and jumping. This picks the player's animation, and undoes a fall."""

import talos
from talos import Vec3


class Player(talos.Behavior):
    below: float = -7.0  # metres
    start: Vec3 = Vec3(0, 1, 0)

    def update(self, ctx: talos.Context, dt: float) -> None:
        steering = ctx.input.axis("move").x
        if steering:
            ctx.sprite.flip_x = steering < 0
        if ctx.controller.grounded:
            ctx.sprite.play("run" if steering else "idle")
        else:
            ctx.sprite.play("jump" if ctx.entity.velocity.y > 0 else "fall")
        if ctx.entity.position.y < self.below:
            ctx.entity.teleport(self.start)
            ctx.camera.shake(0.2, seconds=0.3)

"""The scene's controller does the running and jumping. This picks the animation and the sound, and undoes a fall."""

import talos
from talos import Vec3


class Player(talos.Behavior):
    below: float = -7.0  # metres
    start: Vec3 = Vec3(0, 1, 0)
    rising: bool = False

    def update(self, ctx: talos.Context, dt: float) -> None:
        steering = ctx.input.axis("move").x
        if steering:
            ctx.sprite.flip_x = steering < 0
        rising = not ctx.controller.grounded and ctx.entity.velocity.y > 0
        if rising and not self.rising:
            ctx.audio.play("sounds/jump.ogg")
        self.rising = rising
        if ctx.controller.grounded:
            ctx.sprite.play("run" if steering else "idle")
        else:
            ctx.sprite.play("jump" if rising else "fall")
        if ctx.entity.position.y < self.below:
            ctx.entity.teleport(self.start)
            ctx.camera.shake(0.2, seconds=0.3)
            ctx.audio.play("sounds/fall.ogg")

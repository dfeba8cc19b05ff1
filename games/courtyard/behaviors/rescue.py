"""A crate that is pushed into a corner cannot be pulled out, so `interact` puts it back where it began."""

import talos
from talos import Vec3


class Rescue(talos.Behavior):
    home: Vec3 = Vec3(0, 0, 0)

    def init(self, ctx: talos.Context) -> None:
        self.home = ctx.entity.position

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.input.pressed("interact"):
            ctx.entity.teleport(self.home, yaw=0.0)

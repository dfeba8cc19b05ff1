"""A platform that goes to and fro. Its body is kinematic, so it carries whatever stands on it."""

import math

import talos


class Ferry(talos.Behavior):
    left: float = 0.0
    right: float = 4.0
    seconds: float = 5.0  # there and back

    def update(self, ctx: talos.Context, dt: float) -> None:
        share = 0.5 - 0.5 * math.cos(ctx.time / self.seconds * math.tau)
        ctx.entity.position = ctx.entity.position.with_x(self.left + (self.right - self.left) * share)

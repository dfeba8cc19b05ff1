"""The hero's own sounds. The prefab's animator picks the clips, and its events say when a foot comes down."""

from typing import Any

import talos

HARD = 8.0  # metres a second, for the loudest landing


class Hero(talos.Behavior):
    falling: float = 0.0  # metres a second, in the last tick

    def update(self, ctx: talos.Context, dt: float) -> None:
        grounded = ctx.controller.grounded
        if grounded and self.falling > 2:
            ctx.audio.play("sounds/land.ogg", volume=min(self.falling / HARD, 1))
        self.falling = 0.0 if grounded else -ctx.entity.velocity.y

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name == "step":
            ctx.audio.play("sounds/step.ogg", volume=0.7, pitch=ctx.rng.uniform(0.9, 1.15))
        elif name == "leap":
            ctx.audio.play("sounds/jump.ogg")
        elif name == "goal-reached":
            ctx.animator.set_param("won", True)

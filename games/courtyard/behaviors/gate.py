"""The portcullis. It is a kinematic body, so its bars go where its position is put."""

from typing import Any

import talos


class Gate(talos.Behavior):
    height: float = 3.4  # metres that it rises
    speed: float = 1.5
    opening: bool = False

    def init(self, ctx: talos.Context) -> None:
        ctx.events.on("all-coins-taken", self.open)

    def open(self, ctx: talos.Context, data: Any) -> None:
        self.opening = True
        ctx.audio.play()  # its own `audio` component

    def update(self, ctx: talos.Context, dt: float) -> None:
        if self.opening:
            position = ctx.entity.position
            ctx.entity.position = position.move_toward(position.with_y(self.height), self.speed * dt)

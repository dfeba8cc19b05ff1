"""Shows a line of advice while the player is inside this entity's trigger."""

import talos


class Hint(talos.Behavior):
    text: str
    until: str = ""  # an event that makes the advice needless

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if "player" not in other.tags:
            return
        if entering:
            ctx.hud["hint"] = self.text
        elif ctx.hud["hint"] == self.text:
            ctx.hud["hint"] = None

    def on_event(self, ctx: talos.Context, name: str, data: object) -> None:
        if name == self.until:
            ctx.entity.despawn()

"""Shows a line of advice while the player is inside this entity's trigger."""

import controls

import talos


class Hint(talos.Behavior):
    key: str  # in the scene's strings
    until: str = ""  # an event that makes the advice needless
    inside: bool = False

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if "player" in other.tags:
            self.inside = entering
            ctx.hud["hint"] = None

    def update(self, ctx: talos.Context, dt: float) -> None:
        if self.inside:  # said anew in each tick, since the language and the keys may change
            ctx.hud["hint"] = None if ctx.ui.stack else controls.say(ctx, self.key)

    def while_paused(self, ctx: talos.Context) -> None:
        if self.inside:
            ctx.hud["hint"] = None

    def on_event(self, ctx: talos.Context, name: str, data: object) -> None:
        if name == self.until:
            ctx.entity.despawn()

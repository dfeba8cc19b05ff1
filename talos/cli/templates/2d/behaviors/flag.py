"""Reaching the flag wins the game."""

import talos


class Flag(talos.Behavior):
    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and "player" in other.tags:
            total = ctx.hud["coins"] + len(ctx.game.find("coin"))
            ctx.hud["message"] = f"You made it, with {ctx.hud['coins']} of {total} coins!"
            if not ctx.audio.playing("sounds/win.ogg"):
                ctx.audio.play("sounds/win.ogg")

"""Plays the music, adds drums to it while a guard gives chase, and marks what happens with a sound."""

from typing import Any

import talos

SCALE = (0, 2, 4, 5, 7, 9, 11, 12)  # semitones: each coin rings a note higher, in the music's key


class Band(talos.Behavior):
    chased: bool = False
    coins: int = 0

    def init(self, ctx: talos.Context) -> None:
        ctx.audio.music("sounds/music.ogg")

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name == "guard-changed" and not ctx.game.goals.complete:
            self.follow_the_guards(ctx)
        elif name == "coin-taken":
            ctx.audio.play("sounds/coin.ogg", pitch=2 ** ((SCALE[self.coins % len(SCALE)] - 2) / 12))
            self.coins += 1
        elif name == "player-caught":
            ctx.audio.play("sounds/caught.ogg")
        elif name == "goal-reached":
            ctx.audio.music(None, fade=0.3)
            ctx.audio.play("sounds/win.ogg")

    def follow_the_guards(self, ctx: talos.Context) -> None:
        if self.chased != any(guard["Guard"].mood == "chase" for guard in ctx.game.find("guard")):
            self.chased = not self.chased
            if self.chased:
                ctx.audio.music({"sounds/music.ogg": 0.6, "sounds/chase.ogg": 1}, fade=0.3)
            else:
                ctx.audio.music("sounds/music.ogg", fade=2)

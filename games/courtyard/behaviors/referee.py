"""The rules: every coin opens the gate, and the gem behind it wins. Only the referee writes the score and the clock."""

from typing import Any

import talos


class Referee(talos.Behavior):
    coins: int = 0
    taken: int = 0
    seconds: float = 0.0  # of play
    won: bool = False
    keeps_records: bool = True
    start: talos.Vec3 = talos.Vec3(0, 0, 0)

    def init(self, ctx: talos.Context) -> None:
        self.coins = len(ctx.game.find("coin"))
        self.start = ctx.game["player"].position
        ctx.events.on("coin-taken", self.on_coin)
        ctx.events.on("player-caught", self.on_caught)
        ctx.events.on("goal-reached", self.on_goal)
        ctx.events.on("cheered", self.show_victory)

    def update(self, ctx: talos.Context, dt: float) -> None:
        if self.won or "title" in ctx.ui.stack:  # the world lives on behind those screens
            ctx.hud.update(coins=None, time=None, hint=None)
            return
        self.seconds += dt
        ctx.hud["coins"], ctx.hud["time"] = f"{self.taken} / {self.coins}", clock(self.seconds)
        if self.taken == self.coins:
            ctx.hud["hint"] = ctx.ui.text("hint.gem")

    def on_coin(self, ctx: talos.Context, data: Any) -> None:
        self.taken += 1
        if self.taken == self.coins:
            ctx.events.emit("all-coins-taken")

    def on_caught(self, ctx: talos.Context, data: Any) -> None:
        ctx.game["player"].teleport(self.start, yaw=0)

    def on_goal(self, ctx: talos.Context, data: Any) -> None:
        self.won = True
        ctx.particles.emit("confetti", ctx.game["gem"].position)
        ctx.after(1, "cheered")  # or a last press of the jump key would land on the screen's first button

    def show_victory(self, ctx: talos.Context, data: Any) -> None:
        best = ctx.save.get("best")
        if record := not isinstance(best, float) or self.seconds < best:
            best = self.seconds
            if self.keeps_records:
                ctx.save["best"] = best
        ctx.ui.push(
            "victory", {"coins": self.taken, "time": clock(self.seconds), "best": clock(best), "record": record}
        )


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))

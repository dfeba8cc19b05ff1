"""The rules: every coin opens the gate, and the gem behind it wins. Only the referee writes the score and the clock."""

from typing import Any

import talos


class Referee(talos.Behavior):
    coins: int = 0
    taken: int = 0
    won: bool = False
    start: talos.Vec3 = talos.Vec3(0, 0, 0)

    def init(self, ctx: talos.Context) -> None:
        self.coins = len(ctx.game.find("coin"))
        self.start = ctx.game["player"].position
        ctx.hud["coins"] = f"0 / {self.coins}"
        ctx.events.on("coin-taken", self.on_coin)
        ctx.events.on("player-caught", self.on_caught)
        ctx.events.on("goal-reached", self.on_goal)

    def update(self, ctx: talos.Context, dt: float) -> None:
        if not self.won:
            minutes, seconds = divmod(int(ctx.time), 60)
            ctx.hud["time"] = f"{minutes}:{seconds:02}"

    def on_coin(self, ctx: talos.Context, data: Any) -> None:
        self.taken += 1
        ctx.hud["coins"] = f"{self.taken} / {self.coins}"
        if self.taken == self.coins:
            ctx.hud["hint"] = "The gate is opening. Fetch the gem!"
            ctx.events.emit("all-coins-taken")

    def on_caught(self, ctx: talos.Context, data: Any) -> None:
        ctx.game["player"].teleport(self.start, yaw=0)

    def on_goal(self, ctx: talos.Context, data: Any) -> None:
        self.won = True
        ctx.particles.emit("confetti", ctx.game["gem"].position)
        ctx.hud["hint"] = None
        ctx.hud["message"] = f"You win!\n{self.taken} coins in {ctx.hud['time']}"

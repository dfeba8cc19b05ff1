"""Plays pinball with a player's three buttons alone, and starts again after each game.

talos run games/pinball/autoplay.py
"""

import talos

ADMIRE = 4.0  # seconds for which it looks at its final score


class Autopilot(talos.Behavior):
    ready_at: float = 0.0  # the time at which it may press another button
    aim: float = 1.2  # how far from the middle it lets a ball roll before it flips
    waited: float = 0.0

    def update(self, ctx: talos.Context, dt: float) -> None:
        self.waited = self.waited + dt if ctx.hud["message"] else 0.0
        if self.waited > ADMIRE:
            self.press(ctx, "plunge", 0.05)
        if ctx.time < self.ready_at or ctx.frame % 3:  # it looks 40 times a second
            return
        for ball in ctx.game.find("ball"):
            x, y, _ = ball.position + ball.velocity * 0.04
            if x > 5.1 and y < 1.5 and ball.velocity.length() < 0.5:
                self.press(ctx, "plunge", ctx.rng.uniform(0.4, 1))
            elif abs(x) < self.aim + 0.1 * max(0, -ball.velocity.y - 3) and 0.6 < y < 2.1 and ball.velocity.y < 1:
                self.press(ctx, "left" if x < 0 else "right", 0.15)

    def press(self, ctx: talos.Context, action: str, seconds: float) -> None:
        if ctx.time >= self.ready_at:
            ctx.game.input.press(action, frames=round(seconds / ctx.game.dt))
            self.ready_at, self.aim = ctx.time + seconds + 0.1, ctx.rng.uniform(0.9, 1.6)


def setup(game: talos.Game) -> None:
    game.load_scene("scenes/main.scene.json")
    game.spawn(Autopilot(), id="autopilot")

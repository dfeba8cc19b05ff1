"""The rules: three balls, the score, the multiplier, the ball saver and multiball. Only this writes the HUD."""

from typing import Any

from effects import Lamp, burst, show_points

import talos

BALLS = 3
POINTS = {"sling": 10, "bumper": 100, "rollover": 250, "target": 500}
LANES_BONUS, MULTIBALL_BONUS = 2_000, 10_000
TOP_MULTIPLIER = 5
SAVER_SECONDS = 8.0
ON_THE_PLUNGER = (5.55, 1.4, 0)
MUSIC, BEAT = "sounds/music.ogg", "sounds/multiball.ogg"


class Rules(talos.Behavior):
    score: int = 0
    best: int = 0
    ball: int = 0
    multiplier: int = 1
    saver: float = 0.0  # seconds of play in which a lost ball comes back
    launched: bool = False
    news: float = 0.0  # seconds for which the news stays up
    over: bool = False

    def init(self, ctx: talos.Context) -> None:
        self.new_game(ctx)

    def new_game(self, ctx: talos.Context) -> None:
        self.score, self.ball, self.over = 0, 0, False
        ctx.hud["message"] = None
        ctx.audio.music(MUSIC)
        ctx.events.emit("targets-up")
        self.next_ball(ctx)

    def next_ball(self, ctx: talos.Context) -> None:
        self.ball, self.multiplier, self.saver = self.ball + 1, 1, SAVER_SECONDS
        self.show_multiplier(ctx)
        self.serve(ctx)

    def serve(self, ctx: talos.Context) -> None:
        self.launched = False
        ctx.game.instantiate("ball", position=ON_THE_PLUNGER)

    def update(self, ctx: talos.Context, dt: float) -> None:
        game = ctx.game
        if self.over and ctx.input.pressed("plunge"):
            self.new_game(ctx)
        if self.saver and self.launched:
            self.saver = max(0.0, self.saver - dt)
        if shift := ctx.input.pressed("left") - ctx.input.pressed("right"):  # the flippers move the lit lanes along
            lanes = [lane[Lamp] for lane in game.find("lane")]
            lit = [lane.lit for lane in lanes]
            for index, lane in enumerate(lanes):
                lane.lit = lit[(index + shift) % len(lit)]
        self.news = max(0.0, self.news - dt)
        self.show(ctx)

    def show(self, ctx: talos.Context) -> None:
        hud = ctx.hud
        hud["score"], hud["best"] = f"{self.score:,}", f"{self.best:,}" if self.best else None
        hud["ball"] = f"{self.ball} of {BALLS}"
        if not self.news:
            hud["news"] = None
        ctx.game["saver"][Lamp].lit = self.saver > 2 or self.saver % 0.3 > 0.15

    def show_multiplier(self, ctx: talos.Context) -> None:
        ctx.hud["multiplier"] = f"x{self.multiplier}"
        for index, lamp in enumerate(ctx.game.find("multiplier")):
            lamp[Lamp].lit = index < self.multiplier

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        game = ctx.game
        if points := POINTS.get(name, 0) * self.multiplier:
            self.score += points
            show_points(game, talos.Vec3(*data["at"]), points)
            pitch = 2 ** ((self.multiplier - 1) / 6)  # a tone higher for each step
            ctx.audio.play(f"sounds/{name}.ogg", pitch=pitch, at=data["at"], rolloff="none")
        if name == "rollover" and all(lane[Lamp].lit for lane in game.find("lane")):
            self.raise_multiplier(ctx)
        elif name == "target" and len(game.find("ball")) == 1 and self.targets_are_down(ctx):
            self.start_multiball(ctx)
        elif name == "launched":
            self.launched = True
        elif name == "drained":
            ctx.audio.play("sounds/drained.ogg")
            self.lose_ball(ctx)

    def targets_are_down(self, ctx: talos.Context) -> bool:
        return not any(target[Lamp].lit for target in ctx.game.find("target"))

    def raise_multiplier(self, ctx: talos.Context) -> None:
        self.score += LANES_BONUS * self.multiplier
        self.multiplier = min(TOP_MULTIPLIER, self.multiplier + 1)
        for lane in ctx.game.find("lane"):
            lane.set("lamp", lit=False, flash=1)
        self.show_multiplier(ctx)
        self.announce(ctx, f"Every score x{self.multiplier}!")
        ctx.audio.play("sounds/bonus.ogg")

    def start_multiball(self, ctx: talos.Context) -> None:
        self.score += MULTIBALL_BONUS * self.multiplier
        for x in (-1.2, 1.6):
            ball = ctx.game.instantiate("ball", position=(x, 16.5, 0))
            burst(ctx.game, ball.position, "white", 40)
        ctx.camera.shake(0.3, seconds=0.5)
        self.announce(ctx, "MULTIBALL!")
        ctx.audio.play("sounds/bonus.ogg", pitch=1.5)
        ctx.audio.music({MUSIC: 1, BEAT: 1}, fade=0.3)

    def lose_ball(self, ctx: talos.Context) -> None:
        left = len(ctx.game.find("ball"))
        if left <= 1 and self.targets_are_down(ctx):  # multiball is over
            ctx.audio.music(MUSIC)
            ctx.events.emit("targets-up")
        if left or self.over:
            return
        ctx.camera.shake(0.2, seconds=0.3)
        if self.saver:
            self.saver = 0.0
            self.serve(ctx)
            self.announce(ctx, "Ball saved")
        elif self.ball < BALLS:
            self.next_ball(ctx)
            self.announce(ctx, f"Ball {self.ball}")
        else:
            self.over, self.best = True, max(self.best, self.score)
            ctx.hud["message"] = f"Game over\n{self.score:,} points\nSpace plays again"
            ctx.audio.music(None)
            ctx.audio.play("sounds/over.ogg")

    def announce(self, ctx: talos.Context, text: str) -> None:
        ctx.hud["news"], self.news = text, 2.5

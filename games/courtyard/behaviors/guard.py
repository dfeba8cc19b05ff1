"""A guard walks its round, gives chase when it sees the player, and searches a while where it last saw them."""

import math
from typing import Any

import talos
from talos import Vec3

EYES, CHEST = Vec3(0, 1.5, 0), Vec3(0, 1.1, 0)
LOOK_EVERY = 6  # ticks


class Guard(talos.Behavior):
    posts: list[Vec3]
    walk: float = 1.6  # metres a second
    run: float = 4.2  # the player's 6 outruns it
    sight: float = 7.0  # metres
    field_of_view: float = 110.0  # degrees
    reach: float = 0.9
    pause: float = 1.5  # seconds at each post
    mood: str = "patrol"  # or "chase", or "search"
    post: int = 0
    last_seen: Vec3 = Vec3(0, 0, 0)

    def init(self, ctx: talos.Context) -> None:
        self.patrol(ctx)

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.frame % LOOK_EVERY:
            return
        player = ctx.game["player"]
        if self.sees(ctx, player):
            self.last_seen = player.position
            if self.mood != "chase":
                self.become(ctx, "chase", "!")
                ctx.audio.play("sounds/alarm.ogg", at=ctx.entity, near=10)
                ctx.nav.follow(player, speed=self.run)
            elif ctx.entity.position.distance(player.position) < self.reach:
                ctx.events.emit("player-caught")
        elif self.mood == "chase":
            self.become(ctx, "search", "?")
            ctx.nav.move_to(self.last_seen)

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name in ("nav_arrived", "nav_unreachable", "nav_stuck") and self.mood != "chase":
            ctx.nav.stop()
            ctx.after(self.pause, "move-on", private=True)
        elif name == "step":
            ctx.audio.play("sounds/step.ogg", volume=0.7, pitch=ctx.rng.uniform(0.7, 0.8), at=ctx.entity, far=25)
        elif name == "move-on":
            self.post = (self.post + 1) % len(self.posts)
            self.patrol(ctx)
        elif name == "player-caught":
            self.patrol(ctx)

    def sees(self, ctx: talos.Context, player: talos.Entity) -> bool:
        """Nothing can hide the player but a solid; and a guard that is alert looks all round, and further."""
        eyes, alert = ctx.entity.position + EYES, self.mood != "patrol"
        way = player.position + CHEST - eyes
        if ctx.game.goals.complete or not 0 < way.length() < self.sight * (1.4 if alert else 1):
            return False
        ahead = ctx.entity.rotation.rotate(Vec3(0, 0, -1))
        if not alert and ahead.dot(way.normalized()) < math.cos(math.radians(self.field_of_view / 2)):
            return False
        return ctx.game.raycast(eyes, way, way.length(), exclude=[player], exclude_tags=["guard"]) is None

    def patrol(self, ctx: talos.Context) -> None:
        self.become(ctx, "patrol", "")
        ctx.nav.move_to(self.posts[self.post], speed=self.walk)

    def become(self, ctx: talos.Context, mood: str, sign: str) -> None:
        if mood != self.mood:
            ctx.events.emit("guard-changed")
        self.mood = mood
        ctx.entity.set("label", text=sign)
        ctx.cancel("move-on")

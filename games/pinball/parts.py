"""What each moving or scoring part does. A part tells the rules by an event, and knows nothing of the score."""

from effects import Lamp, burst

import talos
from talos import Joint, Vec3


class Ball(talos.Behavior):
    """Keeps to a speed that a player can follow, and says when it is lost."""

    top_speed: float = 27.0

    def update(self, ctx: talos.Context, dt: float) -> None:
        speed, place = ctx.body.velocity.length(), ctx.entity.position
        if speed > self.top_speed:
            ctx.body.velocity = ctx.body.velocity.clamp_length(self.top_speed)
        if place.y < -1.5:
            ctx.events.emit("drained")
            ctx.entity.despawn()


class Flipper(talos.Behavior):
    """Runs its hinge's motor against one limit or the other."""

    action: str = "left"
    speed: float = 900.0  # degrees a second, upwards

    def update(self, ctx: talos.Context, dt: float) -> None:
        ctx.entity[Joint].motor_speed = self.speed if ctx.input.held(self.action) else -self.speed / 2
        if ctx.input.pressed(self.action):
            ctx.audio.play("sounds/flipper.ogg", at=ctx.entity, rolloff="none")


class Plunger(talos.Behavior):
    """A slider's motor draws it back slowly, and throws it forward the faster the farther it was drawn."""

    draw: float = 0.0  # from 0 to 1

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.input.held("plunge"):
            self.draw = min(1.0, self.draw + dt)
            ctx.entity[Joint].motor_speed = -1.0
        elif self.draw:
            ctx.entity[Joint].motor_speed = 17 + 9 * self.draw
            ctx.audio.play("sounds/plunger.ogg", volume=0.5 + 0.5 * self.draw, at=ctx.entity, rolloff="none")
            self.draw = 0.0


class Kicker(talos.Behavior):
    """Throws the ball off: away from a bumper's centre, or along a slingshot's `facing`."""

    event: str = "bumper"
    color: str = "white"
    speed: float = 12.0
    facing: Vec3 = Vec3(0, 0, 0)

    def on_collision(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if not entering:
            return
        away = self.facing if any(self.facing) else (other.position - ctx.entity.position).with_z(0).normalized()
        # A little chance keeps a ball from bouncing between two kickers for ever.
        scatter = Vec3(-away.y, away.x, 0) * ctx.rng.uniform(-1.5, 1.5)
        other.velocity += away * max(0.0, self.speed - other.velocity.dot(away)) + scatter
        for child in ctx.entity.children:
            if Lamp in child:
                child[Lamp].flash = 1
        burst(ctx.game, other.position - away * 0.28, self.color)
        ctx.camera.shake(0.06, seconds=0.12)
        ctx.events.emit(self.event, {"at": tuple(other.position)})


class Target(talos.Behavior):
    """Drops when it is hit, until the rules stand it up again."""

    def on_collision(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and ctx.entity[Lamp].lit:
            ctx.entity.set("lamp", lit=False, flash=1)
            ctx.entity.set("collider", mask=0)
            burst(ctx.game, ctx.entity.position, "#7dff6a")
            ctx.events.emit("target", {"at": tuple(other.position)})

    def on_event(self, ctx: talos.Context, name: str, data: object) -> None:
        if name == "targets-up":
            ctx.entity.set("lamp", lit=True, flash=1)
            ctx.entity.set("collider", mask=2)


class Rollover(talos.Behavior):
    """Lights when a ball passes through its lane."""

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering:
            ctx.entity.set("lamp", lit=True, flash=1)
            ctx.events.emit("rollover", {"at": tuple(other.position)})

"""Makes speed and crashes felt: the view widens in a boost and shakes on a hard knock, and both are heard."""

import talos

HARD = 5000.0  # newton-seconds: about 4 m/s off this car


class Cameraman(talos.Behavior):
    boost_time: float = 0.0

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.vehicle.boost_time > self.boost_time:
            ctx.audio.play("sounds/boost.ogg")
        self.boost_time = ctx.vehicle.boost_time
        wanted = 62 + max(ctx.vehicle.speed, 0) * 0.2 + (8 if ctx.vehicle.boost_time else 0)
        lens = ctx.game["camera"][talos.Camera]
        lens.fov_y += (wanted - lens.fov_y) * 4 * dt

    def on_collision(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        knocks, me = ctx.game.world.resource(talos.Collisions), ctx.entity.handle
        blow = float(knocks.impulse[(knocks.a == me) | (knocks.b == me)].sum())
        if entering and blow > HARD / 5:
            ctx.audio.play("sounds/crash.ogg", volume=min(blow / HARD, 1))
        if entering and blow > HARD:
            ctx.camera.shake(min(blow / HARD * 0.08, 0.4), seconds=0.3)

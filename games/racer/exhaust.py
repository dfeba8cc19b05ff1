"""What a car leaves behind: tyre marks in a slide, sparks that show a drift's tier, and flame in a boost."""

import talos
from talos import Material, Mesh, Quat, Transform, Vec3, Vehicle, Velocity

RUBBER = Material("#2a2b31", roughness=1, checker=0)
GLOW = Material("#000", emissive=(1, 1, 1))  # a mesh's tint colours it
SPARKS = (Vec3(0.7, 0.7, 0.7), Vec3(0.02, 0.4, 1.3), Vec3(1.2, 0.6, 0.0), Vec3(0.9, 0.04, 1.2))  # by tier
FLAME = Vec3(1.3, 0.3, 0.01)


@talos.component
class Fleck:
    """Flies, shrinks and goes."""

    velocity: Vec3 = Vec3(0, 0, 0)
    life: float = 1.0  # seconds


@talos.system
def shed(body: Transform, motion: Velocity, car: Vehicle, me: talos.Self, dt: float) -> None:
    velocity = motion.linear
    for side in (-1.0, 1.0):
        scatter = Vec3(me.uniform(-3, 3), me.uniform(0.5, 3.5), me.uniform(-3, 3))
        if car.wheels_on_ground == 4 and abs(car.slip) > 0.2 and car.speed > 8:
            tyre = (body.position + body.rotation.rotate(Vec3(side * 0.95, 0, 1.3))).with_y(0.05)
            mark = Transform(tyre, Quat.look_at(velocity.with_y(0)), Vec3(0.3, 1, velocity.length() * dt * 1.2))
            me.spawn(mark, Mesh("plane", RUBBER, cast_shadow=False), Fleck(life=3))
            if car.drifting:
                spark = Mesh("gem", GLOW, SPARKS[car.drift_tier], cast_shadow=False)
                me.spawn(Transform(tyre, scale=Vec3(0.3, 0.3, 0.3)), spark, Fleck(velocity * 0.7 + scatter, 0.35))
        if car.boost_time > 0:
            pipe = body.position + body.rotation.rotate(Vec3(side * 0.45, -0.1, 2.2))
            flame = Fleck(velocity * 0.75 + scatter * 0.2, 0.2)
            me.spawn(Transform(pipe, body.rotation, Vec3(0.45, 0.45, 1)), Mesh("gem", GLOW, FLAME, False), flame)


@talos.system
def fade(transform: Transform, fleck: Fleck, me: talos.Self, dt: float) -> None:
    transform.position += fleck.velocity * dt
    fleck.life -= dt
    if fleck.life <= 0:
        me.despawn()
    elif fleck.life < 0.25:
        transform.scale *= 0.88

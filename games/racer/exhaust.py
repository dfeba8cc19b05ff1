"""What a car leaves behind: marks and smoke in a slide, sparks that show a drift's tier, and flame in a boost."""

import talos
from talos import Lookup, Material, Mesh, Particles, Quat, Spray, Transform, Vec3, Vehicle, Velocity

RUBBER = Material("#2a2b31", roughness=1, checker=0)
TIERS = ("#d8d8d8", "#2a9dff", "#ffb81f", "#d63dff")
SLIDING, BOOSTING = -1, -2  # what opens a vent, besides a drift's tier

SMOKE = Spray(
    rate=16, lifetime=(0.4, 0.7), spread=50, inherit=0.6, drag=2, spin=80, size=(0.4, 1.1, 1.5),
    colors=("#f0ece6",), opacity=(0.35, 0.2, 0), glow=0.7, shape="puff",
)  # fmt: skip
SPARKS = Spray(
    rate=70, lifetime=(0.2, 0.4), direction=(0, 1, 1), spread=50, speed=(2, 6), inherit=0.85, gravity=(0, -12, 0),
    size=(0.13, 0.04), stretch=0.008, glow=3, additive=0.3, shape="disc",
)  # fmt: skip
FLAME = Spray(
    rate=110, lifetime=(0.1, 0.2), direction=(0, 0, 1), spread=7, speed=(6, 9), inherit=1, size=(0.3, 0.5, 0.15),
    colors=("#9fd4ff", "#ffc44a", "#ff5a14"), glow=3, additive=0.5,
)  # fmt: skip


@talos.component
class Vent:
    """Switches the entity's particles by what its car is doing."""

    car: talos.Handle = 0
    opens: int = SLIDING


@talos.component
class Mark:
    life: float = 3.0  # seconds


def fit_vents(game: talos.Game, car: talos.Entity) -> None:
    for side in (-1, 1):
        tyre, pipe = (side * 0.95, -0.5, 1.5), (side * 0.45, -0.2, 2.2)
        sparks = [(tier, SPARKS, colour, tyre) for tier, colour in enumerate(TIERS)]
        for opens, spray, colour, at in (*sparks, (SLIDING, SMOKE, "", tyre), (BOOSTING, FLAME, "", pipe)):
            game.spawn(Particles(spray, color=colour, emitting=False), Vent(car.handle, opens), parent=car, position=at)


def slides(wheels_on_ground: int, slip: float, speed: float) -> bool:
    return wheels_on_ground == 4 and abs(slip) > 0.2 and speed > 8


@talos.system
def vent(vent: Vent, particles: Particles, cars: Lookup[Vehicle]) -> None:
    car = cars[vent.car]
    sliding = slides(car.wheels_on_ground, car.slip, car.speed)
    if vent.opens == BOOSTING:
        particles.emitting = car.boost_time > 0
    else:
        particles.emitting = sliding and (vent.opens == SLIDING or (car.drifting != 0 and vent.opens == car.drift_tier))


@talos.system
def mark(body: Transform, motion: Velocity, car: Vehicle, me: talos.Self, dt: float) -> None:
    if slides(car.wheels_on_ground, car.slip, car.speed):
        way, size = Quat.look_at(motion.linear.with_y(0)), Vec3(0.3, 1, motion.linear.length() * dt * 1.2)
        for side in (-1.0, 1.0):
            tyre = (body.position + body.rotation.rotate(Vec3(side * 0.95, 0, 1.3))).with_y(0.05)
            me.spawn(Transform(tyre, way, size), Mesh("plane", RUBBER, cast_shadow=False), Mark())


@talos.system
def fade(transform: Transform, mark: Mark, me: talos.Self, dt: float) -> None:
    mark.life -= dt
    if mark.life <= 0:
        me.despawn()
    elif mark.life < 0.25:
        transform.scale *= 0.88

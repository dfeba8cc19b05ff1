"""What a car sounds like: an engine that climbs through its gears, and tyres that squeal in a slide."""

from exhaust import slides

import talos
from talos import Audio, Lookup, Vehicle

GEAR = 9.0  # metres a second from one gear to the next
TOP_GEAR = 3


@talos.component
class Tyres:
    car: talos.Handle = 0


def fit_tyres(game: talos.Game, car: talos.Entity) -> None:
    skid = Audio("sounds/skid.ogg", loop=True, autoplay=True, volume=0, near=7)
    game.spawn(skid, Tyres(car.handle), parent=car)


@talos.system
def rev(car: Vehicle, engine: Audio, dt: float) -> None:
    gears = abs(car.speed) / GEAR
    pitch = 0.7 + 0.9 * gears - 0.6 * min(int(gears), TOP_GEAR) + 0.15 * car.throttle
    engine.pitch += (min(pitch, 4.0) - engine.pitch) * 12 * dt
    engine.volume += (0.55 + 0.45 * car.throttle - engine.volume) * 8 * dt


@talos.system
def squeal(tyres: Tyres, skid: Audio, cars: Lookup[Vehicle], dt: float) -> None:
    car = cars[tyres.car]
    step = 6 * dt if slides(car.wheels_on_ground, car.slip, car.speed) else -6 * dt
    skid.volume = min(1.0, max(0.0, skid.volume + step))
    skid.pitch = 0.9 + 0.1 * car.drift_tier

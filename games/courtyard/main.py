"""The courtyard's entry: two components that the scene can give to anything, and the compiled systems behind them."""

import math

import talos
from talos import Quat, Transform, Vec3


@talos.component
class Spin:
    """Turns about the vertical."""

    speed: float = 2.5  # radians a second


@talos.component
class Sway:
    """Eases from `start` to `end` and back. On a kinematic body, this makes a platform that carries its riders."""

    start: Vec3 = Vec3(0, 0, 0)
    end: Vec3 = Vec3(0, 0.2, 0)
    seconds: float = 2.0  # there and back
    phase: float = 0.0  # the share of the round trip that is done


@talos.system
def spin(transform: Transform, spin: Spin, dt: float) -> None:
    transform.rotation = (Quat.from_yaw(spin.speed * dt) * transform.rotation).normalized()


@talos.system
def sway(transform: Transform, sway: Sway, dt: float) -> None:
    sway.phase = (sway.phase + dt / sway.seconds) % 1.0
    transform.position = sway.start.lerp(sway.end, 0.5 - 0.5 * math.cos(sway.phase * math.tau))


def setup(game: talos.Game) -> None:
    game.add_system(spin)
    game.add_system(sway)

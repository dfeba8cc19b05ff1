"""Lamps and sparks, as compiled systems. Nothing here touches the play."""

import math

from drawing import neon

import talos
from talos import Light, Mesh, Transform, Vec3

DIM = 0.09  # how bright a lamp is when it is off


@talos.component
class Lamp:
    """Something that shines: steadily while `lit`, and brighter for a moment after a `flash`."""

    lit: bool = True
    flash: float = 0.0


@talos.component
class Spark:
    velocity: Vec3 = Vec3(0, 0, 0)
    shrink: float = 0.5  # metres a second


@talos.system
def glow(lamp: Lamp, mesh: Mesh, dt: float) -> None:
    lamp.flash = max(0.0, lamp.flash - 4 * dt)
    level = (1.0 if lamp.lit else DIM) + 5 * lamp.flash
    mesh.tint = Vec3(level, level, level)


@talos.system
def fade(lamp: Lamp, light: Light) -> None:
    light.intensity = 0.5 + 3 * lamp.flash


@talos.system
def fly(transform: Transform, spark: Spark, me: talos.Self, dt: float) -> None:
    size = transform.scale.x - spark.shrink * dt
    if size > 0.02:
        transform.position += spark.velocity * dt
        transform.scale = Vec3(size, size, size)
    else:
        me.despawn()


def burst(game: talos.Game, at: Vec3, color: str, count: int = 8) -> None:
    """Throw a ring of sparks."""
    mesh = neon(color, "gem")
    for index in range(count):
        angle, speed = index * math.tau / count + game.time, 3 + index % 3
        spark = Spark(Vec3(math.cos(angle), math.sin(angle), 0) * speed)
        game.spawn(mesh, spark, position=at.with_z(0.8), scale=0.24)

"""Lamps, sparks and scores that float away. Nothing here touches the play."""

import talos
from talos import Label, Light, Mesh, Spray, Sprite, Transform, Vec3

DIM, BRIGHT = 0.1, 1.5  # a lamp that is off, and one that is on
SPARKS = Spray(
    burst=18, lifetime=(0.25, 0.5), spread=180, speed=(3, 8), drag=3, size=(0.16, 0.04), stretch=0.03, glow=3,
    additive=0.4, shape="disc",
)  # fmt: skip


@talos.component
class Lamp:
    """Something that shines: steadily while `lit`, and brighter for a moment after a `flash`."""

    lit: bool = True
    flash: float = 0.0


@talos.component
class Floating:
    """A label that rises and fades."""

    seconds: float = 0.9


def shine(lit: bool, flash: float) -> Vec3:
    return Vec3(1, 1, 1) * ((BRIGHT if lit else DIM) + 5 * flash)


@talos.system
def cool(lamp: Lamp, dt: float) -> None:
    lamp.flash = max(0.0, lamp.flash - 4 * dt)


@talos.system
def light_meshes(lamp: Lamp, mesh: Mesh) -> None:
    mesh.tint = shine(lamp.lit, lamp.flash)


@talos.system
def light_sprites(lamp: Lamp, sprite: Sprite) -> None:
    sprite.tint = shine(lamp.lit, lamp.flash)


@talos.system
def light_table(lamp: Lamp, light: Light) -> None:
    light.intensity = 0.3 + 3 * lamp.flash


@talos.system
def float_away(transform: Transform, label: Label, floating: Floating, me: talos.Self, dt: float) -> None:
    transform.position += Vec3(0, dt, 0)
    floating.seconds -= dt
    label.opacity = min(1.0, max(0.0, 3 * floating.seconds))
    if floating.seconds <= 0:
        me.despawn()


SYSTEMS = (cool, light_meshes, light_sprites, light_table, float_away)


def burst(game: talos.Game, at: Vec3, color: str, count: int | None = None) -> None:
    game.particles.emit(SPARKS, at.with_z(0.8), color=color, count=count)


def show_points(game: talos.Game, at: Vec3, points: int) -> None:
    game.spawn(Label(f"{points:,}", offset=Vec3(0, 0.4, 0), height=0.5, on_top=True), Floating(), position=at)

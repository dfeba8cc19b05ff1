"""The swarm's ship, its enemies, and the space round the arena."""

import numpy as np

from art.glb import UNLIT, Finish, model
from art.pictures import Array, noise, png, ramp
from art.shapes import Shape, ball, box, join, lathe, linear, loft, ring, slab, triangles

FOLDER = "games/swarm/assets"


def enemy() -> bytes:
    """Four triangles with their shading painted on: there are 20,000 of them, and each is seen only from above."""
    nose, back, tail, tip = (0, 0, -0.55), (0, 0.5, -0.05), (0, 0, 0.3), (0.8, 0, 0.5)
    wing = triangles([(nose, back, tip), (back, tail, tip)])
    light = np.array([(1.0, 1.0, 0.5), (0.8, 0.4, 0.35)])[..., None] * np.ones(3)
    right = Shape(wing.points, wing.normals, light, wing.uvs)
    left = Shape(wing.points, wing.normals, light * 0.6, wing.uvs).scaled(-1, 1, 1)
    return model((UNLIT, right + left))


def ship() -> bytes:
    sections = ((-1.7, 0.04, 0.03), (-0.8, 0.3, 0.2), (0.3, 0.45, 0.3), (1.0, 0.32, 0.2))
    body = loft([[(x, 0, z), (x / 2, y, z), (-x / 2, y, z), (-x, 0, z), (0, -y, z)] for z, x, y in sections])
    wing = slab([(0.3, -0.8), (1.55, -1.1), (1.5, -0.55), (0.3, 0.5)], 0.1).turned("x", -90)
    flash = slab([(1.0, -0.95), (1.3, -1.02), (1.3, -0.38), (1.0, -0.12)], 0.13).turned("x", -90)
    gun = lathe([(0, -0.7), (0.12, -0.6), (0.1, 0.4), (0, 1.1)], 6).turned("x", -90).at(1.55, 0, 0.5)
    engine = lathe([(0.2, -0.5), (0.24, 0), (0.1, 0.5), (0, 0.5)], 8).turned("x", -90).at(0.5, 0.14, 0.75)
    sides = wing.painted("#dfe8f7") + flash.painted("#ff9d2e") + (gun + engine).painted("#7f8fb3")
    lights = ball(0.2, 8).scaled(1, 1, 2.3).at(0, 0.22, -0.3) + ball(0.19, 6).at(0.5, 0.14, 1.25).mirrored()
    hull = Finish(0.4, 0.2, glow="#3a4560")
    return model((hull, body + sides.mirrored()), (Finish(glow="#35c8ff", strength=3), lights.painted("#000")))


def repair() -> bytes:
    cross = box(1.2, 0.3, 0.4) + box(0.4, 0.3, 1.2)
    return model((UNLIT, cross + ring(0.9, 0.06, 12)))


def rim() -> bytes:
    """Round an arena of radius 1. The game scales it across but not up."""
    wall = lathe([(1.05, -4), (1.05, -0.2), (1.012, -0.2), (1.012, -0.5)], 96).painted("#070914", "#27304f")
    pylons = box(0.03, 1.4, 0.03).at(1.031, 0.4).around(24).painted("#10152a", "#4d5c8f")
    beacons = box(0.016, 0.3, 0.016).at(1.031, 1.2).around(24)
    edge = lathe([(1.012, -0.3), (1, -0.3), (1, -0.5)], 96)
    return model((UNLIT, wall + pylons), (Finish(glow="#3aa5ff", strength=3), (edge + beacons).painted("#000")))


def stars() -> bytes:
    """A bowl of them, far below the arena."""
    chance, found = np.random.RandomState(1), []
    speck = triangles([(-1, 0, 0.6), (1, 0, 0.6), (0, 0, -1.2)])
    for _ in range(1100):
        one = speck.scaled(0.35 + 0.7 * chance.rand() ** 4).at(y=-330).turned("x", np.degrees(np.arccos(chance.rand())))
        color = linear(chance.choice(("#ffffff", "#9db8ff", "#ffd9b0"))) * chance.uniform(0.3, 1)
        found.append(Shape(one.points, one.normals, one.colors * color, one.uvs).turned("y", chance.uniform(0, 360)))
    return model((UNLIT, join(found)))


def nebula() -> Array:
    size = 768, 384
    cloud, hue = noise(size, (10, 6), 3, 5), noise(size, (6, 4), 4, 2).clip(0, 1)[..., None]
    warm = ramp(cloud, "#020208", "#05040f", "#170c30", "#4a1a5c", "#a0447a")
    return warm * hue + ramp(cloud, "#020208", "#03060f", "#081838", "#123f6e", "#3a86a8") * (1 - hue)


def files() -> dict[str, bytes]:
    return {f"{make.__name__}.glb": make() for make in (enemy, ship, repair, rim, stars)} | {
        "nebula.png": png(nebula())
    }

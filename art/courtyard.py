"""The courtyard's models and textures. Each model fits the colliders of the prefab that shows it."""

import numpy as np

from art import patterns, plants
from art.glb import MATTE, Finish, model
from art.pictures import png
from art.shapes import Shape, ball, box, cylinder, join, lathe, lump, polygon, slab, star, triangles

FOLDER = "games/courtyard/assets"

STONE, ROOF, WOOD = Finish(texture="ashlar.png"), Finish(0.6, texture="shingles.png"), Finish(texture="planks.png")
IRON, GOLD = Finish(0.45, 0.6), Finish(0.3, 0.7, glow="#8a5608")
FLAME = Finish(glow="#ffb45a", strength=4)
TRIM, DAMP, DARK = "#e9dfc8", "#b0ad98", "#343a46"
COURSE = 3.2  # metres of wall that its texture covers


def banner() -> Shape:
    cloth = polygon([(0, -0.95, 0), (0.45, -0.65, 0), (0.45, 0.8, 0), (-0.45, 0.8, 0), (-0.45, -0.65, 0)])
    emblem = star(8, 0.3, 0.15, 0.04).at(0, 0.05, 0.03) + box(0.8, 0.05, 0.02).at(0, 0.58, 0.03)
    return join([
        cloth.scaled(1.12, 1.06, 1).painted("#e7b83f"), cloth.at(z=0.02).painted("#1f4a94", "#3577cf"),
        emblem.painted("#ffd45e"), box(1.25, 0.08, 0.12).at(y=0.85).painted("#6a4324"),
    ])  # fmt: skip


def ivy(seed: int) -> Shape:
    chance = np.random.RandomState(seed)
    leaf = polygon([(0, -0.17, 0.06), (0.13, 0.03, 0), (0, 0.12, 0), (-0.13, 0.03, 0)])
    heights = 2.9 * chance.rand(110) ** 1.5
    sprigs = [
        leaf.turned("z", chance.uniform(-50, 50)).at(
            chance.uniform(-1, 1) * (0.95 - 0.25 * y), y + 0.2, 0.08 * chance.rand()
        )
        for y in heights
    ]
    return join(sprigs).painted("#2e6d36", "#6fb04b").mottled(0.35)


def wall() -> bytes:
    merlons = join([box(1, 0.6, 1).at(x, 3.9) for x in range(-4, 5, 2)])
    masonry = (box(11, 3.4, 1).at(y=1.7) + box(0.7, 3.4, 1.24).at(y=1.7)).painted(DAMP, "#fff") + merlons
    caps = [box(1.14, 0.1, 1.14).at(x, 4.22) for x in range(-4, 5, 2)]
    corbels = [box(0.22, 0.22, 1.22).at(x + 0.5, 3.29) for x in range(-5, 5)]
    trim = join([box(11, 0.2, 1.3, 0.04).at(y=3.5), *caps, *corbels]).painted(TRIM)
    trim += box(11, 0.4, 1.16, 0.05).at(y=0.2).painted("#8f957a", "#cfc5ad")
    hangings = (
        banner().at(2.7, 2.2, 0.53).mirrored() + ivy(1).at(-4.3, 0, 0.56) + ivy(2).scaled(0.8, 0.7, 1).at(1.2, 0, 0.56)
    )
    return model((STONE, masonry.tiled(COURSE)), (MATTE, trim + hangings))


def tower() -> bytes:
    shaft = lathe([(1.75, 0), (1.7, 2), (1.7, 5.5)], 16).painted(DAMP, "#fff") + lathe([(2, 5.7), (2, 6.5)], 16)
    roof = lathe([(2.45, 6.45), (1.6, 7.3), (0.8, 8.6), (0.04, 10.2)], 16, rounded=True)
    bands = lathe([(1.88, 0), (1.88, 0.45), (1.72, 0.6)], 16).painted("#8f957a", "#cfc5ad")
    bands += lathe([(1.7, 5.25), (2.06, 5.6), (2.06, 5.75), (2, 5.75)], 16).painted(TRIM)
    eaves = lathe([(2, 6.4), (2.45, 6.45)], 16).painted("#5c3b22")
    arch = slab([(-0.2, -0.5), (0.2, -0.5), (0.2, 0.25), (0.12, 0.42), (0, 0.5), (-0.12, 0.42), (-0.2, 0.25)], 0.2)
    frames = arch.scaled(1.6, 1.25, 1).at(0, 4.1, 1.64).around(4).painted(TRIM)
    pole = (cylinder(0.035, 1.3, 4).at(y=10) + ball(0.14, 6).at(y=10.25)).painted("#e7b83f")
    flag = triangles([(0, 10.7, 0), (1.2, 10.9, 0.2), (0, 11.25, 0)]).painted("#3577cf")
    plain = join([bands, eaves, frames, pole, flag.backed()])
    panes = arch.at(0, 4.1, 1.66).around(4).painted("#402a18")
    lit = Finish(glow="#ff9f45", strength=0.9)
    return model((STONE, shaft.repeated(3, 1 / COURSE)), (ROOF, roof.repeated(4, 0.4)), (MATTE, plain), (lit, panes))


def fountain() -> bytes:
    rim = box(4.6, 0.4, 0.36).at(0, 0.2, 2.3).painted("#9a9c86", "#d8cdb4") + box(4.4, 0.12, 0.48, 0.03).at(
        0, 0.45, 2.3
    )
    posts = box(0.6, 0.56, 0.6, 0.05).at(2.3, 0.28, 2.3)
    stem = [(0.62, 0.2), (0.55, 0.5), (0.3, 0.62), (0.22, 0.95), (0.36, 1.12), (0.85, 1.3), (1.05, 1.52), (1.02, 1.58),
            (0.92, 1.54), (0.2, 1.45), (0.13, 1.85), (0.4, 2.05), (0.42, 2.12), (0.1, 2.12), (0, 2.35)]  # fmt: skip
    body = (rim + posts).around(4).painted("#a9a892", TRIM) + lathe(stem, 16).painted("#b4b49f", "#f3e9d2")
    return model((MATTE, body))


def crate() -> bytes:
    edges = box(1.02, 0.14, 0.14).at(0, 0.44, 0.44).around(4, "x")
    brace = box(1.15, 0.12, 0.05).turned("z", 45).at(z=0.47).around(4)
    frame = join([edges, edges.turned("y", 90).scaled(0.998), edges.turned("z", 90).scaled(0.996), brace])
    corners = box(0.18, 0.18, 0.18).at(0.43, 0.43, 0.43).mirrored().around(4, "x").painted("#5a5f6b")
    return model((WOOD, (box(0.93, 0.93, 0.93) + frame.painted("#b49478")).tiled(1)), (IRON, corners))


def raft() -> bytes:
    deck = box(2, 0.3, 2, 0.03) + box(0.2, 0.36, 2.1, 0.03).at(0.8).mirrored().painted("#a58468")
    return model((WOOD, deck.tiled(1.6)))


def gate() -> bytes:
    bar = lathe([(0, 0), (0.09, 0.28), (0.055, 0.3), (0.055, 3.8)], 4).faceted()
    parts = [bar.at(x / 2) for x in range(-3, 4)] + [box(4, 0.12, 0.14).at(y=y + 0.5) for y in range(4)]
    studs = [star(2, 0.06, 0.06, 0.05).at(x / 2, y + 0.5, 0.071) for x in range(-3, 4) for y in range(4)]
    return model((IRON, join(parts).painted(DARK) + join(studs).painted("#e7b83f")))


def lamp() -> bytes:
    post = lathe([(0.2, 0), (0.18, 0.15), (0.08, 0.3), (0.05, 0.7), (0.04, 1.8), (0.16, 1.95), (0, 1.95)], 8)
    hood = lathe([(0, 2.36), (0.33, 2.36), (0.08, 2.58), (0, 2.75)], 4).faceted()
    ribs = box(0.03, 0.44, 0.03).turned("x", 11).at(0, 2.15, 0.19).around(4)
    glass = lathe([(0.14, 1.95), (0.22, 2.36)], 4).painted("#fff3c4")
    return model((IRON, (post + hood + ribs).painted(DARK)), (FLAME, glass))


def coin() -> bytes:
    blank = lathe([(0, -0.03), (0.29, -0.03), (0.31, -0.055), (0.375, -0.045), (0.375, 0.045), (0.31, 0.055),
                   (0.29, 0.03), (0, 0.03)], 16).turned("x", 90)  # fmt: skip
    return model((GOLD, blank.painted("#ffc531") + star(5, 0.23, 0.1, 0.06).at(z=0.031).around(2).painted("#fff0a8")))


def gem() -> bytes:
    cut = lathe([(0, -0.5), (0.5, 0.12), (0.5, 0.18), (0.3, 0.42), (0, 0.42)], 8).faceted()
    return model((Finish(0.12, 0.3, glow="#1b9fd0", strength=1.3), cut.painted("#2aa0ff", "#d5fbff").mottled(0.6)))


def flowers() -> bytes:
    chance = np.random.RandomState(3)
    bed = join([lump(0.36, seed, 6).scaled(1, 0.8, 1).at(x, 0.08) for seed, x in enumerate((-0.45, 0, 0.45))])
    blooms = []
    for index in range(22):
        petals = star(5, 0.1, 0.06, -0.02).painted(("#ff6b8b", "#ffffff", "#ffd84d", "#b78cff")[index % 4])
        z = chance.uniform(-0.3, 0.3)
        head = (petals + star(3, 0.03, 0.03, 0.02).painted("#f5a623")).turned("x", -90 + 130 * z)
        blooms.append(head.at(chance.uniform(-0.65, 0.65), 0.43 - 0.4 * abs(z) + 0.04 * chance.rand(), z))
    return model((MATTE, bed.painted("#28602f", "#5ca447").mottled(0.2) + join(blooms)))


def meadow() -> bytes:
    """Tufts of grass and daisies over the whole lawn, clear of the paving."""
    chance = np.random.RandomState(4)
    blade = triangles([(-0.035, 0, 0.03), (0.035, 0, 0.03), (0, 0.24, 0.13)]).painted("#4b8a3a", "#a9cf62")
    # Lit as the ground is, so that a tuft has no dark side.
    tuft = Shape(blade.points, blade.normals * 0 + (0, 1, 0), blade.colors, blade.uvs).around(5).backed()
    daisy = star(3, 0.06, 0.06, 0.01).turned("x", -90).at(y=0.1)
    spots = [(x, z) for x, z in chance.uniform(-13, 13, (330, 2)) if abs(x) > (4.7 if abs(z + 1) < 4.7 else 2.2)]
    growth = [tuft.turned("y", 50 * x).scaled(chance.uniform(0.7, 1.3)).at(x, -0.02, z) for x, z in spots[::2]]
    return model((MATTE, join(growth + [daisy.at(x, 0, z) for x, z in spots[1::2]])))


def files() -> dict[str, bytes]:
    spire = join(
        [
            lump(size, seed, 7, 0.1).scaled(1, 2, 1).at(y=y)
            for seed, (size, y) in enumerate(((1.1, 2.7), (0.9, 4.5), (0.55, 6.4)))
        ]
    )
    bush = lump(0.5, 5) + lump(0.32, 6, 6).at(0.3, -0.12, 0.2) + lump(0.3, 7, 6).at(-0.32, -0.12, -0.1)
    stripes = [ball(0.5, 18).painted("#e8505b"), lathe([(0.487, -0.13), (0.505, 0), (0.487, 0.13)], 18, True)]
    made = {
        "tree.glb": model((MATTE, plants.broadleaf("#2f7038", "#93c956"))),
        "cypress.glb": model((MATTE, plants.trunk(1.2) + spire.painted("#1d5233", "#4d9450").mottled(0.2))),
        "bush.glb": model((MATTE, bush.painted("#28602f", "#6fb04b").mottled(0.2))),
        "hills.glb": model((MATTE, plants.hills(42, 130, 28, ("#5c9a43", "#4c8a4a", "#7ba35f", "#8f9a86"), 2))),
        "ball.glb": model((Finish(0.3), join(stripes).turned("z", 35))),
    }
    props = (wall, tower, fountain, crate, raft, gate, lamp, coin, gem, flowers, meadow)
    textures = (
        patterns.ashlar,
        patterns.flagstones,
        patterns.shingles,
        patterns.planks,
        patterns.grass,
        patterns.leaves,
    )
    made |= {f"{make.__name__}.glb": make() for make in props}
    return made | {f"{paint.__name__}.png": png(paint()) for paint in textures}

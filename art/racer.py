"""The racer's cars, trackside and surfaces. The road's own shape is made from the course, as the game starts."""

import numpy as np

from art import patterns, plants
from art.glb import MATTE, Finish, model
from art.pictures import Array, Picture, noise, png, ramp
from art.shapes import Shape, box, card, join, lathe, loft, lump, star

FOLDER = "games/racer/assets"

WHITE, BLACK, RED, BLUE, YELLOW = "#f4f1e8", "#191a20", "#e8463c", "#2460d0", "#ffc21a"
FANS = (RED, YELLOW, "#3d8bff", WHITE, "#39c27a", "#ff8fc0")

# Sections of the car from nose to tail: z, half its width, and the heights of its floor and its top.
BODY = ((-2.08, 0.6, -0.3, -0.17), (-1.85, 0.84, -0.34, -0.02), (-1.3, 0.88, -0.34, 0.14), (-0.6, 0.86, -0.34, 0.2),
        (0.5, 0.86, -0.34, 0.22), (1.3, 0.9, -0.34, 0.28), (1.9, 0.86, -0.24, 0.26),
        (2.02, 0.8, -0.16, 0.2))  # fmt: skip
CABIN = ((-0.95, 0.7, 0.05, 0.18), (-0.2, 0.7, 0.05, 0.6), (0.65, 0.7, 0.05, 0.61), (1.55, 0.62, 0.05, 0.28))


def hull(sections: tuple[tuple[float, float, float, float], ...], shoulder: float = 0.12) -> Shape:
    halves = [[(x - 0.04, low, z), (x, high - shoulder, z), (x - 0.16, high, z)] for z, x, low, high in sections]
    return loft([half + [(-x, y, z) for x, y, z in reversed(half)] for half in halves])


def paintwork() -> bytes:
    """White, for each car to colour."""
    arch = lathe([(0.41, -0.2), (0.48, -0.2), (0.48, 0.1), (0.41, 0.14), (0.41, -0.2)], 12).turned("z", -90)
    upper = arch.points[..., 1].min(axis=1) > -0.01
    fender = Shape(arch.points[upper], arch.normals[upper], arch.colors[upper], arch.uvs[upper]).backed()
    sides = fender.at(0.95, -0.24, -1.3) + fender.at(0.95, -0.22, 1.3) + box(0.05, 0.24, 0.55).at(0.96, 0.64, 1.87)
    sides += box(0.2, 0.1, 0.1, 0.02).at(0.84, 0.3, -0.5) + box(0.07, 0.44, 0.14).turned("z", 14).at(0.63, 0.39, 0.62)
    roof = box(1.16, 0.06, 0.95, 0.02).at(0, 0.61, 0.22)
    wing = box(1.9, 0.06, 0.48, 0.02).turned("x", -8).at(0, 0.64, 1.87)
    return model((Finish(0.25, 0.15), join([hull(BODY), sides.mirrored(), roof, wing])))


def trim() -> bytes:
    stripe = loft(
        [[(0.06, y - 0.05, z), (0.24, y - 0.05, z), (0.24, y + 0.008, z), (0.06, y + 0.008, z)] for z, _, _, y in BODY]
    )
    stripe += box(0.18, 0.02, 0.92).at(0.15, 0.64, 0.22)
    pipe = lathe([(0.11, -0.1), (0.11, 0.12), (0.08, 0.12), (0.08, 0)], 8).turned("x", 90).at(0.45, -0.2, 2.02)
    dark = [
        box(0.9, 0.1, 4.15).at(0.45, -0.33),
        box(0.06, 0.4, 0.22).at(0.55, 0.43, 1.82),
        box(0.76, 0.2, 0.04).at(0.38, 0.05, 2.02),
    ]
    parts = stripe.painted(WHITE) + join(dark).painted(BLACK) + pipe.painted("#b9bfcc")
    tail = box(0.46, 0.09, 0.05).at(0.49, 0.07, 2.04).mirrored().painted("#600")
    head = box(0.34, 0.04, 0.2).turned("x", -32).at(0.46, -0.08, -1.95).mirrored()
    return model(
        (Finish(0.5), parts.mirrored()),
        (Finish(0.08, 0.4), hull(CABIN, 0.12).painted("#101c30", "#31557f")),
        (Finish(glow="#ff1a0d", strength=3.5), tail),
        (Finish(glow="#fff2cf", strength=2.5), head),
    )


def wheel() -> bytes:
    """The size of the built-in cylinder, as a vehicle's `wheel` expects."""
    tyre = lathe([(0, -0.35), (0.33, -0.35), (0.35, -0.5), (0.45, -0.5), (0.5, -0.3), (0.5, 0.3), (0.45, 0.5),
                  (0.35, 0.5), (0.33, 0.35), (0, 0.35)], 14).painted(BLACK)  # fmt: skip
    rim = star(5, 0.36, 0.11, 0.1).turned("x", -90).at(y=0.42) + lathe([(0.36, 0.51), (0.3, 0.46)], 14)
    return model((Finish(0.55), tyre + rim.around(2, "x").painted("#dfe3ec")))


def cone() -> bytes:
    bands = ((0.4, -0.42, 0.29, -0.1, "#ff6a1a"), (0.29, -0.1, 0.19, 0.16, WHITE), (0.19, 0.16, 0.06, 0.5, "#ff6a1a"))
    body = [lathe([(low, y), (high, top), (0, top)], 8).painted(color) for low, y, high, top, color in bands]
    return model((Finish(0.5), join(body) + box(0.95, 0.08, 0.95).at(y=-0.46).painted(BLACK)))


def gantry(sign: str) -> bytes:
    legs = join([box(0.16, 8.8, 0.16).at(12 + x, 4.4, z) for x in (-0.4, 0.4) for z in (-0.4, 0.4)])
    brace = box(0.09, 1.35, 0.09).turned("z", 36).at(z=0.4).around(4)
    legs += join([brace.scaled(1 - 2 * (level % 2), 1, 1).at(12, 1.7 + 1.1 * level) for level in range(5)])
    frame = legs.painted("#dfe3ec") + box(1.3, 1.3, 1.3).at(12, 0.65).painted(RED)
    beam = box(25.2, 2.3, 1).at(y=7.7).painted(BLACK)
    board = card(24, 2).at(0, 7.7, 0.53).around(2)
    return model((Finish(0.5), frame.mirrored() + beam), (Finish(texture=sign, glow="#fff", strength=0.35), board))


def stand() -> bytes:
    """It faces +X, from the front of its lowest tier."""
    chance, parts = np.random.RandomState(1), []
    torso = lathe([(0.4, 0), (0.3, 0.75), (0, 0.8)], 4)
    head = lathe([(0, 0.72), (0.25, 0.98), (0, 1.22)], 4)
    for tier in range(5):
        x, top = -1.6 * tier, 1.2 + 0.9 * tier
        parts.append(box(1.6, top, 44).at(x, top / 2).painted("#8d92a3", "#d5d8e0"))
        for seat in np.flatnonzero(chance.rand(42) < 0.75):
            fan = torso.painted(chance.choice(FANS)) + head.painted(chance.choice(("#f6c9a0", "#c98f62", "#7d5236")))
            parts.append(fan.scaled(chance.uniform(0.85, 1.1)).at(x, top, seat - 20.5))
    roof = box(10, 0.25, 3.05).turned("z", 9)
    parts += [roof.at(-3.4, 9.2, 3.05 * (bay - 7)).painted((RED, WHITE)[bay % 2]) for bay in range(15)]
    parts += [box(0.4, 8.5, 0.4).at(-7.5, 4.25, z).painted(WHITE) for z in (-22, -11, 0, 11, 22)]
    return model((MATTE, join(parts)))


def asphalt() -> Array:
    """From left to right it runs along the road."""
    road = Picture((0, -7), (14, 7), 512 / 14)
    wear = 0.4 * noise(road.size, (2, 14), 1, 2) + 0.3 * noise(road.size, (128, 128), 2) + 0.15
    road.coat(1, ramp(wear - 0.22 * np.exp(-((abs(road.y) - 3) ** 2) / 2), "#2f3139", "#4b4e58", "#6b6e77"))
    road.coat(0.9 * road.inside(abs(abs(road.y) - 6.55) - 0.13), WHITE)
    road.coat(0.9 * road.inside(np.maximum(abs(road.y) - 0.11, abs(road.x - 7) - 2)), WHITE)
    return road.pixels


def kerb() -> Array:
    stones = Picture((0, 0), (4, 1), 32, WHITE)
    stones.coat(stones.x < 2, RED)
    return stones.pixels * (0.85 + 0.2 * np.sin(np.pi * stones.y))[..., None]


def hoarding() -> Array:
    boards = Picture((0, 0), (12, 1), 48, WHITE)
    boards.coat(boards.inside(abs(boards.x - 3 - 0.3 * boards.y) - 2.8), BLUE)
    boards.write("TALOS", (3.15, 0.5), 0.52, WHITE, lean=0.2)
    boards.write("RACER", (9.15, 0.5), 0.52, RED, lean=0.2)
    boards.coat(abs(boards.y - 0.5) > 0.44, "#b9bfcc")
    return boards.pixels


def chequers(picture: Picture, side: float) -> Array:
    return ramp((np.floor(picture.x / side) + np.floor(picture.y / side)) % 2, BLACK, WHITE)


def sign(text: str, ink: str, ground: str) -> Array:
    board = Picture((-12, -1), (12, 1), 32, ground)
    board.coat(abs(board.x) > 22 / 3, chequers(board, 2 / 3))
    board.write(text, (0, 0), 1.15, ink, lean=0.2)
    return board.pixels


def boost() -> Array:
    pad = Picture((-2, -3), (2, 3), 32, "#08204d")
    for y in (-2.2, -0.5, 1.2):
        pad.line([(-1.2, y), (0, y + 1), (1.2, y)], 0.45, "#3fe6ff")
    pad.coat(abs(pad.x) > 1.85, "#3fe6ff")
    return pad.pixels


def hazard() -> Array:
    plate = Picture((-3, -4), (3, 4), 32, YELLOW)
    plate.coat(plate.inside(abs((plate.y + 0.7 * abs(plate.x)) % 2 - 1) - 0.35), BLACK)
    return plate.pixels


def files() -> dict[str, bytes]:
    peaks = plants.hills(290, 470, 170, ("#4f8f45", "#3e7358", "#66788c", "#8790a5", "#ffffff"), 5, 72)
    models = {
        "paintwork": paintwork(),
        "trim": trim(),
        "wheel": wheel(),
        "cone": cone(),
        "stand": stand(),
        "checkpoint": gantry("checkpoint.png"),
        "finish": gantry("finish.png"),
        "pad": model(
            (Finish(0.4, texture="boost.png", glow="#fff", strength=2), card(4, 6).turned("x", -90).at(y=0.06))
        ),
        "pine": model((MATTE, plants.pine())),
        "maple": model((MATTE, plants.broadleaf("#c2481c", "#ffc23d", 6, 3).scaled(1.25))),
        "rock": model((MATTE, (lump(1, 3, 5) + lump(0.6, 4, 5).at(1.1)).painted("#6c7078", "#b3b2ad").mottled(0.2))),
        "mountains": model((MATTE, peaks)),
    }
    pictures = {make.__name__: make() for make in (asphalt, kerb, hoarding, boost, hazard, patterns.grass)}
    pictures |= {"checkpoint": sign("CHECKPOINT", BLACK, YELLOW), "finish": sign("FINISH", WHITE, RED)}
    pictures["line"] = chequers(Picture((0, 0), (14, 3), 16), 1)
    return {f"{name}.glb": data for name, data in models.items()} | {
        f"{name}.png": png(each) for name, each in pictures.items()
    }

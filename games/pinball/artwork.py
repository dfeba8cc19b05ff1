"""All that is only there to be seen. Physics ignores z, so here it says what is drawn in front."""

import random
from itertools import pairwise

from drawing import Point, arc, disc, neon, roll, stroke
from effects import Lamp

import talos
from talos import Material, Mesh

CYAN, PINK, AMBER, GREEN, VIOLET = "#28d7ff", "#ff3d9a", "#ffb52e", "#5cf04a", "#9468ff"
NIGHT = "#07061a"
FLOOR = -0.4  # the z of what is painted on the playfield

# The title, as lines through the points of a grid 2 wide and 4 high.
LETTERS = {
    "O": ["0004242000"],
    "R": ["0004242202", "1220"],
    "B": ["0004141202", "12222000"],
    "I": ["1014", "0020", "0424"],
    "T": ["1014", "0424"],
}


def paint(game: talos.Game) -> None:
    night_sky(game)
    felt = Material("#241a78", roughness=1, checker=0)
    game.spawn(Mesh("cube", felt), position=(0.5, 5, FLOOR - 0.2), scale=(11, 15, 0.1))
    disc(game, (0.5, 12.5), 5.5, FLOOR - 0.2, Mesh("cylinder", felt))
    for radius in (2.0, 2.9, 3.8):
        for start, end in pairwise(arc((0.2, 12.3), radius, 0, 360, 40)):
            stroke(game, start, end, neon("#3d2fa8"), 0.05, FLOOR - 0.1)
    for side in (-1, 1):
        for step in range(3):
            arrow(game, (side * (1.5 + 0.4 * step), 7.5 + 0.5 * step), -side * 38, "#2f9f3a", 0.34)
            arrow(game, (side * 4.55, 4.4 - 0.6 * step), 180, "#b3286a", 0.3)
    for step in range(6):
        arrow(game, (5.55, 4 + 1.2 * step), 0, "#9a7020", 0.34)
    for step in range(5):
        lamp = neon(AMBER, "cone"), Lamp()
        game.spawn(*lamp, tags=["multiplier"], position=(0, 4.2 + 0.75 * step, FLOOR), scale=(1.3, 0.6, 0.05))
    disc(game, (0, 2.9), 0.3, FLOOR, neon(GREEN, "cylinder"), Lamp(), id="saver")
    apron(game)


def arrow(game: talos.Game, at: Point, degrees: float, color: str, width: float) -> None:
    game.spawn(neon(color, "cone"), position=(*at, FLOOR), rotation=roll(degrees), scale=(width, 1.3 * width, 0.05))


def apron(game: talos.Game) -> None:
    """Cover the drain with a plate that has the table's name on it."""
    game.spawn(neon("#120d3d"), position=(0.05, -1.2, 1), scale=(9.9, 2.8, 0.1))
    stroke(game, (-5, 0.2), (5.1, 0.2), neon(CYAN), 0.2, 1.1)
    for index, letter in enumerate("ORBIT"):
        for line in LETTERS[letter]:
            grid = zip(map(int, line[::2]), map(int, line[1::2]), strict=True)
            for start, end in pairwise((-2.35 + index + 0.35 * x, -1.05 + 0.21 * y) for x, y in grid):
                stroke(game, start, end, neon(PINK), 0.11, 1.1)


def night_sky(game: talos.Game) -> None:
    chance = random.Random(7)  # the same sky at every seed
    for _ in range(220):
        place = chance.uniform(-24, 25), chance.uniform(-2, 19), -9
        star = neon(chance.choice(["#fff", "#8fa8ff", "#5a5f99"]), "gem")
        game.spawn(star, position=place, scale=chance.uniform(0.06, 0.16))
    game.spawn(Mesh("sphere", "#ff7a59", cast_shadow=False), position=(-11, 10, -6), scale=4.4)
    ring = roll(20) * talos.Quat.from_axis_angle((1, 0, 0), 0.25)
    game.spawn(neon("#b08a5a", "cylinder"), position=(-11, 10, -6), rotation=ring, scale=(8, 0.02, 8))
    game.spawn(Mesh("sphere", "#4fc3d9", cast_shadow=False), position=(12.5, 3.5, -6), scale=2.4)
    game.spawn(Mesh("sphere", "#c9c4e8", cast_shadow=False), position=(14.6, 5.2, -6), scale=0.7)

"""Builds the circuit along the course: road, kerbs, barriers, checkpoints, things to hit, and the view."""

import math

import course
from behaviors.gate import Gate
from course import FENCE, NODES, ROAD, heading, place

import talos
from talos import Collider, Material, Mesh, Quat, Vec3

TARMAC = Mesh("plane", Material("#474a55", roughness=0.9, checker=0), cast_shadow=False)
FANS = ("#e8463c", "#ffd23e", "#3d8bff", "#f4f1e8", "#39c27a", "#ff8fc0")
PADS = ((14, -3.5), (38, 3.0), (98, 0.0), (150, 3.5))  # a node, and metres right of the centre line
RAMP = 9
CONES = (72, 108)


def paint(colour: str, shadow: bool = False) -> Mesh:
    return Mesh("cube", Material(colour, checker=0), cast_shadow=shadow)


def strip(
    game: talos.Game, node: int, right: float, size: tuple[float, float], *parts: object, over: float = 0
) -> None:
    """Lay a box of this width and height from one node to the next, `over` metres too long so that no gap shows."""
    start, end = place(node, right), place(node + 1, right)
    middle, scale = start.lerp(end, 0.5).with_y(size[1] / 2), (*size, start.distance(end) + over)
    game.spawn(*parts, position=middle, rotation=Quat.look_at(end - start), scale=scale)


def lay_road(game: talos.Game) -> None:
    for node in range(NODES):
        strip(game, node, 0, (2 * ROAD, 0.06), TARMAC, over=1.8)
        strip(game, node, 0, (2 * ROAD + 1.3, 0.03), Collider(), over=2)  # it grips better than the grass
        if node % 2:
            strip(game, node, 0, (0.25, 0.045), paint("#e9e6da"), over=-1.5)
        for side in (-1, 1):
            if abs(course.bend(node)) > 1 / 110:
                strip(game, node, side * ROAD, (1.3, 0.06), paint("#e8463c" if node % 2 else "#f4f1e8"), over=0.1)
            else:
                strip(game, node, side * (ROAD - 0.3), (0.25, 0.045), paint("#e9e6da"), over=0.05)
            barrier = paint("#2f6fe0" if node // 2 % 2 else "#f4f1e8", shadow=True)
            strip(game, node, side * FENCE, (0.8, 1.1), barrier)
            # What stops a car is taller than it looks and has no friction, so a car glances off and stays in.
            strip(game, node, side * (FENCE + 0.6), (2, 12), Collider(friction=0), over=0.3)
    for column in range(14):
        for row in range(3):
            at = place(0, column - 6.5, 0.03) + heading(0).forward() * row
            game.spawn(paint("#16171c" if (column + row) % 2 else "#ffffff"), position=at, scale=(1, 0.05, 1))


def furnish(game: talos.Game) -> None:
    for index, node in enumerate(course.GATES):
        gate = game.instantiate("gate", position=place(node), rotation=heading(node))
        gate[Gate].index = index
    for square in range(48):
        column, row = divmod(square, 2)
        flag = paint("#16171c" if (column + row) % 2 else "#ffffff", shadow=True)
        game.spawn(flag, position=place(0, column - 11.5, 7 + row), rotation=heading(0), scale=(1, 1, 0.9))
    for node, right in PADS:
        game.instantiate("pad", position=place(node, right), rotation=heading(node))
    game.instantiate("ramp", position=place(RAMP), rotation=heading(RAMP))
    for first in CONES:
        for node in range(first, first + 4):
            game.instantiate("cone", position=place(node, math.copysign(ROAD - 1.2, course.bend(node)), 0.45))


def build_stand(game: talos.Game) -> None:
    for tier in range(5):
        x, top = -FENCE - 3 - 1.6 * tier, 1.2 + 0.9 * tier
        game.spawn(paint("#c9ccd6", shadow=True), position=(x, top / 2, -20), scale=(1.6, top, 44))
        for seat in range(36):
            if game.rng.random() < 0.7:
                fan = Mesh("gem", game.rng.choice(FANS), cast_shadow=False)
                game.spawn(fan, position=(x, top + 0.55, -41 + 1.2 * seat), scale=(0.8, 1.3, 0.8))
    game.spawn(paint("#e8463c", shadow=True), position=(-FENCE - 7, 9, -20), scale=(9, 0.4, 46))
    for z in (-42, -20, 2):
        game.spawn(paint("#f4f1e8", shadow=True), position=(-FENCE - 10.5, 4.5, z), scale=(0.5, 9, 0.5))


def plant(game: talos.Game) -> None:
    rng = game.rng
    for _ in range(330):
        at = Vec3(rng.uniform(-70, 200), 0, rng.uniform(-200, 160))
        if course.distance_to(at) > FENCE + 4 and at.distance(Vec3(-18, 0, -20)) > 28:
            game.instantiate("pine" if rng.random() < 0.65 else "maple", position=at, scale=rng.uniform(1, 1.9))
    for step in range(22):
        way, height = Quat.from_yaw(step * math.tau / 22).forward(), rng.uniform(45, 100)
        at = Vec3(65, height / 2, -20) + way * rng.uniform(320, 380)
        rock = Mesh("cone", rng.choice(("#5d7f86", "#6b8f7d", "#66789a")), cast_shadow=False)
        game.spawn(rock, position=at, scale=(190, height, 190))


def build(game: talos.Game) -> None:
    for step in (lay_road, furnish, build_stand, plant):
        step(game)

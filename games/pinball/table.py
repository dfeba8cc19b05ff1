"""Lays out the table, in metres. The playfield is 10 wide about x = 0, with the plunger's lane to its right."""

import math
from itertools import pairwise

from effects import Lamp
from layout import FLOOR, Point, along, arc, roll, tube
from parts import Flipper, Kicker, Plunger, Rollover, Target

import talos
from talos import Collider, Joint, Light, Material, Mesh, RigidBody, Sprite, Trigger, Vec3

BALLS = 2  # the balls' layer: a part with this as its mask meets nothing else
CYAN, PINK, AMBER, GREEN, VIOLET = "#28d7ff", "#ff3d9a", "#ffb52e", "#5cf04a", "#9468ff"
LAMPS = "assets/lamps.sheet.json"


def build(game: talos.Game) -> None:
    dome = arc((0.5, 12.5), 5.5, 0, 180, 40)
    rails(game, "walls", [[(6, -1.5), *dome, (-5, -1.5)], [(5.1, -1.5), (5.1, 12.2)]], CYAN)
    # A ball leaves the plunger's lane by this gate, and cannot fall back in.
    gate = Collider(size=(1.3, 0.1, 1), friction=0.05, one_way=True)
    game.spawn(gate, position=(5.55, 12.7, 0), rotation=roll(45))
    game.spawn(Trigger(event="launched"), position=(5.4, 13.6, 0))
    game.spawn(Mesh(tube(game, "gate", [[(5.1, 12.25), (6, 13.15)]], 0.04), neon(AMBER)))
    plunger(game)
    for side in (-1, 1):
        lower_side(game, side)
        target_bank(game, side)
    for at, color in (((-1.35, 13.0), PINK), ((1.75, 13.0), AMBER), ((0.2, 10.9), CYAN)):
        bumper(game, at, color)
    rails(game, "lanes", [[(x, 14.9), (x, 15.7)] for x in (-1.6, -0.4, 0.8, 2.0)], VIOLET)
    for x in (-1.0, 0.2, 1.4):
        lane = Trigger("sphere", radius=0.18), Sprite(LAMPS, color=AMBER), Lamp(lit=False), Rollover()
        game.spawn(*lane, tags=["lane"], position=(x, 15.3, FLOOR))
    for step in range(5):
        lamp = Sprite(LAMPS, frame=step + 1, color=AMBER), Lamp()
        game.spawn(*lamp, tags=["multiplier"], position=(0, 4.2 + 0.75 * step, FLOOR))
    game.spawn(Sprite(LAMPS, color=GREEN), Lamp(), id="saver", position=(0, 2.9, FLOOR))


def lower_side(game: talos.Game, side: int) -> None:
    """Make the left (-1) or the right (1) flipper, with its slingshot and lanes."""
    action, swing = ("left", (0, 56)) if side < 0 else ("right", (-56, 0))
    rails(game, f"{action}-nose", [[(side * 5.0, 7.6), (side * 4.3, 6.2), (side * 5.0, 5.8)]], CYAN)
    inlane = [(side * 4.1, 5.15), (side * 4.1, 3.2), (side * 3.9, 2.85), (side * 2.25, 1.85)]
    top, heel, toe = (side * 3.2, 5.2), (side * 3.2, 3.6), (side * 2.35, 3.05)
    rails(game, f"{action}-guides", [inlane, [top, heel, toe]], VIOLET)

    kicker = Kicker(event="sling", color=PINK, speed=8, facing=Vec3(-side * 0.8, 0.6, 0))
    band = game.spawn(kicker, wall(top, toe, 0.11), **along(top, toe))
    half = math.dist(top, toe) / 2
    rubber = Mesh(tube(game, "rubber", [[(0, -half), (0, half)]], 0.12), Material(PINK, shading="unlit"))
    game.spawn(rubber, Lamp(), parent=band, position=(0, 0, 0.2))

    # The body is at the hinge, and its paddle is a child.
    flipper = game.spawn(
        Mesh("assets/flipper.glb"),
        RigidBody(mass=6),
        Joint("hinge", limits=swing, motor_force=5000),
        Flipper(action=action, speed=-side * 900),
        id=f"{action}-flipper",
        position=(side * 2.05, 1.6, 0),
        rotation=roll(side * 120),
    )
    paddle = Collider("capsule", radius=0.18, height=1.96, friction=0.3, restitution=0.1, mask=BALLS)
    game.spawn(paddle, parent=flipper, position=(0, 0.8, 0))


def target_bank(game: talos.Game, side: int) -> None:
    """Make three targets that face the other side's flipper, and a rail behind them."""
    rails(game, f"bank{side:+}", [[(side * 3.95, 9.15), (side * 2.5, 10.6)]], VIOLET)
    face = Mesh("assets/target.glb", Material(GREEN, shading="unlit"))
    for step in range(3):
        at = side * (3.5 - 0.48 * step), 9.2 + 0.48 * step, 0
        target = Collider(restitution=0.6, mask=BALLS), face, Lamp(), Target()
        game.spawn(*target, tags=["target"], position=at, rotation=roll(-side * 45), scale=(0.6, 0.26, 0.6))


def bumper(game: talos.Game, at: Point, color: str) -> None:
    post = game.spawn(Collider("sphere", radius=0.72), Kicker(color=color), tags=["bumper"], position=(*at, 0))
    post.add(Mesh("assets/bumper.glb"))
    game.spawn(Mesh("assets/bumper-lights.glb", Material(color, shading="unlit")), Lamp(), parent=post)
    game.spawn(Light(color=color, range=6), Lamp(), parent=post, position=(0, 0, 1.2))


def plunger(game: talos.Game) -> None:
    head = game.spawn(
        Collider(size=(0.66, 0.8, 1), friction=0.05, mask=BALLS),
        RigidBody(mass=3),
        Joint("slider", axis=(0, 1, 0), limits=(-1, 0), motor_speed=1, motor_force=20_000),
        Plunger(),
        id="plunger",
        position=(5.55, 0.6, 0),
    )
    game.spawn(Mesh("cube", neon(AMBER)), parent=head, position=(0, 0.25, 0), scale=(0.62, 0.3, 0.5))
    game.spawn(Mesh("cube", "#b9bfd6"), parent=head, position=(0, -1.2, 0), scale=(0.16, 2.6, 0.2))


def rails(game: talos.Game, name: str, lines: list[list[Point]], color: str) -> None:
    """Make solid, glowing lines, each through some points."""
    for line in lines:
        for start, end in pairwise(line):
            game.spawn(wall(start, end, 0.1), **along(start, end))
    game.spawn(Mesh(tube(game, name, lines, 0.1), neon(color)))


def neon(color: str) -> Material:
    return Material(color, roughness=0.25, emissive=color, emissive_strength=0.9)


def wall(start: Point, end: Point, radius: float) -> Collider:
    height = math.dist(start, end) + 2 * radius
    return Collider("capsule", radius=radius, height=height, friction=0.05, restitution=0.3)

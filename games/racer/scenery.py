"""Builds the circuit along the course: road, kerbs, barriers, checkpoints, things to hit, and the view."""

import math
from collections.abc import Sequence
from itertools import pairwise

import course
import numpy as np
from behaviors.gate import Gate
from course import FENCE, NODES, ROAD, heading, place

import talos
from talos import Collider, Material, Mesh, Quat, Vec3

PADS = ((14, -3.5), (38, 3.0), (98, 0.0), (150, 3.5))  # a node, and metres right of the centre line
RAMP = 9
CONES = (72, 108)
GROWTH = ("assets/pine.glb",) * 6 + ("assets/maple.glb",) * 3 + ("assets/rock.glb",)

Edge = tuple[float, float, float]  # metres right of the centre line, metres up, and how far down the texture it is
Band = tuple[Edge, Edge, Sequence[int]]  # its left edge, its right edge, and the nodes from which it runs to the next


def pave(game: talos.Game, name: str, bands: Sequence[Band], repeats: float, shadow: bool = False) -> None:
    """Make one mesh of bands that follow the course. The texture of that name runs along it, `repeats` times a node."""
    points, uvs = [], []
    for left, right, nodes in bands:
        way = repeats if left[2] <= right[2] else -repeats  # or lettering would be mirrored
        for node in nodes:
            for at, (across, up, down) in ((node, left), (node, right), (node + 1, right), (node + 1, left)):
                points.append(tuple(place(at, across, up)))
                uvs.append((at * way, down))
    triangles = np.arange(0, len(points), 4)[:, None] + (0, 1, 2, 0, 2, 3)
    game.meshes.add(name, points, triangles.reshape(-1, 3), uvs=uvs)
    surface = Material(base_color_texture=f"assets/{name}.png", roughness=0.85)
    game.spawn(Mesh(name, surface, cast_shadow=shadow), id=name)


def solid(game: talos.Game, node: int, right: float, size: tuple[float, float], box: Collider, over: float) -> None:
    """Lay a box of this width and height from one node to the next, `over` metres too long so as to leave no gap."""
    start, end = place(node, right), place(node + 1, right)
    middle, scale = start.lerp(end, 0.5).with_y(size[1] / 2), (*size, start.distance(end) + over)
    game.spawn(box, position=middle, rotation=Quat.look_at(end - start), scale=scale)


def lay_road(game: talos.Game) -> None:
    lap = range(NODES)
    bends = [node for node in lap if abs(course.bend(node)) > 1 / 110]
    pave(game, "asphalt", [((-ROAD, 0.03, 0), (ROAD, 0.03, 1), lap)], 0.5)
    pave(game, "kerb", [((x - 0.65, 0.06, 0), (x + 0.65, 0.06, 1), bends) for x in (-ROAD, ROAD)], 1)
    barriers = []
    for x in (-FENCE, FENCE):
        outline = (x - 0.4, 0, 1), (x - 0.3, 1.1, 0.03), (x + 0.3, 1.1, 0.03), (x + 0.4, 0, 1)
        barriers += [(left, right, lap) for left, right in pairwise(outline)]
    pave(game, "hoarding", barriers, 0.5, shadow=True)
    line = Mesh("plane", Material(base_color_texture="assets/line.png", filter="nearest", checker=0), cast_shadow=False)
    game.spawn(line, position=place(0, up=0.045), rotation=heading(0), scale=(2 * ROAD, 1, 3))
    for node in lap:
        solid(game, node, 0, (2 * ROAD + 1.3, 0.03), Collider(), over=2)  # it grips better than the grass
        for side in (-1, 1):
            # What stops a car is taller than it looks and has no friction, so a car glances off and stays in.
            solid(game, node, side * (FENCE + 0.6), (2, 12), Collider(friction=0), over=0.3)


def furnish(game: talos.Game) -> None:
    for index, node in enumerate(course.GATES):
        gate = game.instantiate("gate", position=place(node), rotation=heading(node))
        gate[Gate].index = index
        if index == 0:
            gate.set("mesh", asset="assets/finish.glb")
    for node, right in PADS:
        game.instantiate("pad", position=place(node, right), rotation=heading(node))
    game.instantiate("ramp", position=place(RAMP), rotation=heading(RAMP))
    for first in CONES:
        for node in range(first, first + 4):
            game.instantiate("cone", position=place(node, math.copysign(ROAD - 1.2, course.bend(node)), 0.45))


def plant(game: talos.Game) -> None:
    rng = game.rng
    for _ in range(420):
        at = Vec3(rng.uniform(-70, 200), 0, rng.uniform(-200, 160))
        if course.distance_to(at) > FENCE + 4 and at.distance(game["stand"].position) > 28:
            turn = Quat.from_yaw(rng.uniform(0, math.tau))
            game.spawn(Mesh(rng.choice(GROWTH)), position=at, rotation=turn, scale=rng.uniform(1, 1.9))


def build(game: talos.Game) -> None:
    for step in (lay_road, furnish, plant):
        step(game)

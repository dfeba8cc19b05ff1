import math
from itertools import product
from random import Random

import numpy as np
import pytest
from pytest import approx

from talos import Collider, Controller, Quat, RigidBody
from talos.camera.lens import Lens, axes
from talos.camera.plugin import CameraPlugin


def cluttered_room(game, random):
    """Spawn a low room with tilted slabs round its middle. Return every box's centre, axes and half size."""
    boxes = [((0, y, 0), Quat(), (30, 1, 30)) for y in (-0.5, 2.4)] + [((1, 1, 0), Quat(), (1, 4, 3))]
    for _ in range(14):
        angle, out = random.uniform(0, math.tau), random.uniform(2.6, 6)
        turn = Quat.from_euler(*(random.uniform(-3, 3) for _ in range(3)))
        boxes.append(((out * math.cos(angle), 1, out * math.sin(angle)), turn, (2, random.uniform(0.02, 1), 1.5)))
    for position, rotation, scale in boxes:
        game.spawn(Collider(), position=position, rotation=rotation, scale=scale)
    centres, rotations, sizes = map(np.array, zip(*boxes, strict=True))
    return centres, axes(rotations), sizes / 2


def near_plane_is_clear(view, jolt, aspect, boxes):
    """Check by plain geometry, with no help from the solver."""
    lens, (centres, frames, halves) = Lens(view, aspect, jolt), boxes
    spots = np.array(list(product(np.linspace(-1, 1, 7), repeat=2))) * (lens.half_width, lens.half_height)
    points = lens.position + (lens.forward + spots @ [lens.right, lens.up]) * lens.near
    local = np.einsum("bij,pbj->pbi", frames, points[:, None] - centres)
    return not (np.abs(local) < halves).all(axis=2).any()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rig", "body", "settings"),
    [
        ("follow", [Controller()], {}),
        ("follow", [Controller()], {"height": 2.5, "fov_y": 100}),
        ("follow", [Controller()], {"near": 0.3}),
        ("orbit", [], {"height": 0}),
        ("first_person", [Controller()], {"height": 1.8, "fov_y": 100}),
    ],
)
def test_the_near_plane_is_never_in_a_wall(game, seed, rig, body, settings):
    random = Random(seed)
    boxes, camera = cluttered_room(game, random), game.plugin(CameraPlugin)
    getattr(game.camera, rig)(game.spawn(*body), look="mouse", **settings)
    game.camera.shake(2, seconds=60)
    for _ in range(100):
        game.input.axis("move", (random.uniform(-1, 1), random.uniform(-1, 1)))
        game.input.mouse(random.uniform(-1800, 1800), random.uniform(-600, 600))
        between = camera.drawn(random.random())  # with the mouse's turn, which no tick has had
        game.step(random.choice([1, 1, 6]))
        for view, jolt, *_ in (between, camera.framing()):
            assert near_plane_is_clear(view, jolt, random.choice([0.5, 16 / 9, 32 / 9]), boxes)


def test_the_arm_reports_its_length_and_what_blocks_it(game):
    game.camera.follow(game.spawn(), distance=4, pitch=0)
    arm = game.camera.arm
    assert (arm.desired, arm.length, arm.collapsed, arm.blocked, arm.fade, arm.blocker) == (4, 4, False, False, 0, None)
    assert arm.probe_radius == approx(0.2, abs=0.005)
    game.spawn(Collider(), id="side-wall", position=(0, 0, 1), scale=(10, 10, 1))
    game.step()
    arm = game.camera.arm
    assert (arm.collapsed, arm.blocked, arm.fade, arm.blocker) == (True, True, 1, "side-wall")
    assert arm.length == approx(0.3, abs=0.02)


def test_a_door_is_a_wall_and_a_crate_is_one_only_with_the_eye_inside_it(game):
    game.camera.follow(game.spawn(), distance=6, pitch=0)
    crate = game.spawn(Collider(), RigidBody(gravity_scale=0), position=(0, 1.5, 3))
    game.step()
    assert game.camera.arm.length == 6
    crate.position = (0, 1.5, 6)
    game.step()
    assert game.camera.arm.length == approx(5.3, abs=0.02)
    game.spawn(Collider(), RigidBody("kinematic"), position=(0, 1.5, 3))
    game.step()
    assert game.camera.arm.length == approx(2.3, abs=0.02)


def test_an_arm_can_be_told_to_pass_through_walls(game):
    game.spawn(Collider(), position=(0, 0, 3), scale=(10, 10, 1))
    game.camera.follow(game.spawn(), distance=6, pitch=0, collide=False)
    game.step()
    assert game.camera.arm.length == 6


def test_what_an_orbit_circles_from_within_is_no_wall(game):
    game.spawn(Collider(), scale=3)
    game.camera.orbit((0, 0, 0), distance=9, pitch=0)
    game.step()
    assert game.plugin(CameraPlugin).drawn(0.5).view.position == approx((0, 0, 9))

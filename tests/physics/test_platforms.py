"""Characters on platforms that move, turn or are solid only from above."""

import math

import pytest
from pytest import approx

from talos import Collider, Controller, Quat, RigidBody, Vec3, Velocity

pytestmark = pytest.mark.usefixtures("backend")


def lift(game, top=0.0, velocity=(0, 0, 0), width=4, **collider):
    body = RigidBody("kinematic", velocity=velocity)
    return game.spawn(Collider(**collider), body, position=(0, top - 0.1, 0), scale=(width, 0.2, width))


def shelf(game, top, x=0):
    return game.spawn(Collider(one_way=True), position=(x, top - 0.1, 0), scale=(2, 0.2, 2))


def hero(game, *at):
    player = game.spawn(Controller(speed=4, input_basis="world"), position=at or None)
    game.step(3)
    return player


def jump(game, ticks=70):
    game.input.press("jump", frames=40)
    game.step(ticks)


@pytest.mark.parametrize("way", [(2, 0, 0), (0, 3, 0), (0, -8, 0), (-1, 1, 0)])
@pytest.mark.parametrize("one_way", [False, True])
def test_a_moving_platform_carries_it(game, way, one_way):
    platform, player = lift(game, one_way=one_way), hero(game)
    game.step(30)
    for _ in range(120):
        platform.position += Vec3(*way) / 60
        game.step()
        assert player[Controller].grounded
    assert player.position == approx(Vec3(*way) * 2, abs=0.01)


def test_a_turning_platform_carries_it(backend, game):
    disc, player = lift(game, width=8), hero(game, 2, 0, 0)
    disc[Velocity].angular = (0, math.pi / 2, 0) if backend == "rapier" else (0, 0, 0.3)
    game.step(60)
    if backend == "rapier":
        assert (*player.position, player.rotation.yaw()) == approx((0, 0, -2, math.pi / 2), abs=0.01)
    else:
        assert player.position == approx((1.9, 0.6, 0), abs=0.05) and player.rotation == Quat()


@pytest.mark.parametrize("velocity", [(6, 0, 0), (3, 2, 0)])
def test_a_jump_on_a_moving_platform_lands_where_it_began(game, velocity):
    platform, player = lift(game, velocity=velocity), hero(game)
    before = player.position - platform.position
    jump(game, 30)
    assert (player.position - platform.position - before) == approx((0, 1.2, 0), abs=0.03)
    game.step(40)
    assert player.position - platform.position == approx(before, abs=0.02)


def test_a_wall_wipes_it_off_a_platform(game):
    lift(game, velocity=(2, 0, 0))
    game.spawn(Collider(), position=(2, 2.05, 0), scale=(1, 4, 4))
    player = hero(game)
    game.step(80)
    assert player.position == approx((1.1, 0, 0), abs=0.01)


def test_a_moving_wall_shoves_it_along_and_leaves_it_clear(ground):
    player = hero(ground)
    wall = ground.spawn(Collider(), RigidBody("kinematic", velocity=(6, 0, 0)), position=(-3, 1.5, 0), scale=3)
    ground.step(60)
    wall.velocity = (0, 0, 0)
    ground.step(3)
    assert player.position == approx((wall.position.x + 1.9, 0, 0), abs=0.01)


def test_a_moving_wall_never_presses_it_through_a_fixed_one(ground):
    ground.spawn(Collider(), position=(2, 5, 0), scale=(0.05, 10, 40))
    ground.spawn(Collider(), RigidBody("kinematic", velocity=(3, 0, 0)), position=(-3, 1.5, 0), scale=3)
    player = hero(ground)
    for _ in range(180):
        ground.step()
        assert player.position.x < 1.6 and player.position.y > -0.02


@pytest.mark.parametrize(("top", "speed"), [(0, 2), (2.5, -2)])
def test_a_lift_never_presses_it_through_a_ceiling_or_a_floor(game, top, speed):
    for y in (-0.05, 3.05):
        game.spawn(Collider(), position=(0, y, 0), scale=(40, 0.1, 40))
    lift(game, top, (0, speed, 0))
    player = hero(game)
    for _ in range(150):
        game.step()
        assert -0.02 < player.position.y < 1.22


def test_it_jumps_up_through_a_one_way_platform_and_stands_on_it(ground):
    above, player = shelf(ground, 1), hero(ground)
    assert player.position == approx((0, 0, 0), abs=1e-3)
    jump(ground)
    assert player.position == approx((0, 1, 0), abs=2e-3) and player[Controller].ground == above.handle


def test_a_jump_that_falls_short_of_a_one_way_platform_comes_back_down(ground):
    shelf(ground, 1.3)
    player = hero(ground)
    jump(ground)
    assert player.position == approx((0, 0, 0), abs=1e-3)


@pytest.mark.parametrize("top", [0.5, 1, 1.9])
def test_it_walks_through_the_side_of_a_one_way_platform(ground, top):
    shelf(ground, top, x=3)
    player = hero(ground)
    ground.input.axis("move", (1, 0), frames=90)
    ground.step(90)
    assert player.position == approx((5.9, 0, 0), abs=0.02)


def test_it_drops_through_one_platform_at_a_time_and_not_through_the_floor(ground):
    for top, x in ((2, -1), (2, 1), (1, 0)):
        shelf(ground, top, x)
    player = hero(ground, 0, 2, 0)
    for below in (1, 0, 0):
        player[Controller].drop = True
        ground.step(40)
        assert player.position == approx((0, below, 0), abs=2e-3)


def test_down_and_jump_drops_through_only_side_on(backend, ground):
    shelf(ground, 2)
    player = hero(ground, 0, 2, 0)
    ground.input.axis("move", (0, -1))
    jump(ground, 90)
    assert player.position.y == approx(2 if backend == "rapier" else 0, abs=2e-3)


@pytest.mark.parametrize("height", [1, 1.03, 1.07, 1.1])
def test_a_rising_one_way_lift_catches_it(game, height):
    platform, player = lift(game, -2, (0, 6, 0), one_way=True), hero(game, 0, height, 0)
    game.step(60)
    assert player.position.y == approx(platform.position.y + 0.1, abs=0.01)


def test_it_drops_through_a_rising_lift(ground):
    lift(ground, 1, (0, 2, 0), one_way=True)
    player = hero(ground, 0, 1, 0)
    player[Controller].drop = True
    ground.step(60)
    assert player.position.y == approx(0, abs=2e-3)

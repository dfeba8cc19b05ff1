"""Characters in a game. How the capsule meets geometry is in test_walking.py."""

import math

import pytest
from pytest import approx

import talos
from talos import Collider, Controller, Quat, RigidBody, Velocity


@pytest.fixture
def player(ground):
    player = ground.spawn(Controller(speed=4, input_basis="world"), id="player")
    ground.step(2)
    return player


def walk(game, stick, ticks):
    game.input.axis("move", stick, frames=ticks)
    game.step(ticks)
    return game["player"].position


def heights(game, ticks):
    return [game["player"].position.y for _ in range(ticks) if game.step()]


def test_it_walks_at_its_speed_faces_its_way_and_stops(ground, player):
    assert walk(ground, (1, 0), 60) == approx((3.9, 0, 0), abs=0.02)
    assert player.velocity == (4, 0, 0) and player.rotation.forward() == approx((1, 0, 0), abs=1e-3)
    ground.step(5)
    assert player.velocity == (0, 0, 0) and player[Controller].ground == ground["floor"].handle


def test_a_diagonal_is_no_faster_and_a_sprint_is(ground, player):
    walk(ground, (1, 1), 30)
    assert player.velocity.length() == approx(4)
    ground.input.press("sprint", frames=30)
    walk(ground, (0, 1), 30)
    assert player.velocity.length() == approx(4 * 1.6)


def test_forward_is_away_from_the_camera(ground, player):
    player[Controller].input_basis = "camera"
    ground.camera.follow(player, yaw=math.pi / 2)
    assert walk(ground, (0, 1), 60) == approx((-3.9, 0, 0), abs=0.02)


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_jump_reaches_its_height_once_at_any_tick_rate(project, rate):
    floor = project.entity("floor", (0, -0.5, 0), (9, 1, 9), collider={})
    project.scene(floor, project.entity("player", controller={"jumpHeight": 2}), tickRate=rate)
    game = project.load()
    game.step(2)
    game.input.press("jump", frames=2 * rate)
    found = heights(game, 2 * rate)
    assert max(found) == approx(2, abs=0.01) and found[-rate // 2 :] == approx([0] * (rate // 2), abs=1e-3)


def test_it_cannot_jump_in_the_air(ground, player):
    player.teleport((0, 5, 0))
    ground.input.press("jump")
    assert max(heights(ground, 30)) < 5 and not player[Controller].grounded


def test_it_stops_rising_under_a_ceiling(ground, player):
    ground.spawn(Collider(), position=(0, 2.8, 0), scale=(4, 1, 4))
    ground.input.press("jump")
    found = heights(ground, 40)
    assert max(found) == approx(0.5, abs=0.01) and found[30] == approx(0, abs=1e-3)


@pytest.mark.parametrize(("x", "y"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_it_stops_at_a_wall_and_backs_off(ground, player, x, y):
    ground.spawn(Collider(), position=(3 * x, 2, -3 * y), scale=4)
    assert walk(ground, (x, y), 60) == approx((0.6 * x, 0, -0.6 * y), abs=0.01)
    assert player.velocity.length() < 0.01
    assert walk(ground, (-x, -y), 60) == approx((-3.3 * x, 0, 3.3 * y), abs=0.03)


@pytest.mark.parametrize(("mass", "moves"), [(1, True), (40, True), (400, False)])
def test_it_pushes_a_crate_that_is_light_enough(ground, player, mass, moves):
    box = ground.spawn(Collider(), RigidBody(mass=mass), position=(0, 0.5, -1.5))
    end = walk(ground, (0, 1), 150)
    assert (end.z < -7) == moves and box.position.z == approx(end.z - 0.9, abs=0.15)
    assert box.position.y == approx(0.5, abs=0.02) and end.y == approx(0, abs=0.01)


def test_it_stands_and_walks_on_a_light_crate_without_moving_it(ground, player):
    box = ground.spawn(Collider(), RigidBody(), position=(5, 0.5, 0), scale=(3, 1, 3))
    player.teleport((5, 2, 1))
    ground.step(60)
    assert walk(ground, (0, 1), 30) == approx((5, 1, -0.9), abs=0.03)
    assert box.position == approx((5, 0.5, 0), abs=0.01)


@pytest.mark.parametrize("way", [(2, 0, 0), (0, 3, 0), (0, -8, 0), (1, 1, -1)])
def test_a_moving_platform_carries_it(game, way):
    lift = game.spawn(Collider(), RigidBody("kinematic"), position=(0, -0.25, 0), scale=(4, 0.5, 4))
    player = game.spawn(Controller())
    game.step(5)
    for _ in range(120):
        lift.position += talos.Vec3(*way) / 60
        game.step()
        assert player[Controller].grounded
    assert player.position == approx(talos.Vec3(*way) * 2, abs=0.01)


def test_a_turning_platform_carries_and_turns_it(game):
    disc = game.spawn(Collider(), RigidBody("kinematic"), Velocity(), position=(0, -0.25, 0), scale=(8, 0.5, 8))
    player = game.spawn(Controller(), position=(2, 0, 0))
    game.step(5)
    disc[Velocity].angular = (0, math.pi / 2, 0)
    game.step(60)
    assert (*player.position, player.rotation.yaw()) == approx((0, 0, -2, math.pi / 2), abs=0.01)


def test_a_moving_wall_shoves_it_along(ground, player):
    wall = ground.spawn(Collider(), RigidBody("kinematic", velocity=(2, 0, 0)), position=(-3, 1.5, 0), scale=3)
    ground.step(120)
    assert player.position == approx((wall.position.x + 1.9, 0, 0), abs=0.08)


@pytest.mark.parametrize("take", [lambda floor: floor.despawn(), lambda floor: setattr(floor, "position", (99, 0, 0))])
def test_it_falls_when_the_floor_that_it_rests_on_goes(ground, player, take):
    ground.step(30)
    take(ground["floor"])
    ground.step(60)
    assert player.position.y == approx(-9.81 / 2, abs=0.01)


def test_a_change_to_its_controller_takes_effect_at_once(ground, player):
    walk(ground, (0, 1), 30)
    player.set("controller", speed=2, height=1)
    walk(ground, (0, 1), 10)
    assert player.velocity == (0, 0, -2)
    assert ground.raycast(player.position.with_y(5), (0, -1, 0)).distance == approx(4, abs=0.01)


def test_writing_its_velocity_throws_it(ground, player):
    player.velocity = (0, 9.81, 0)
    assert max(heights(ground, 90)) == approx(9.81 / 2, abs=0.01)


def test_a_teleport_leaves_it_at_rest_and_facing_the_yaw(ground, player):
    walk(ground, (0, 1), 30)
    player.teleport((5, 0, 5), yaw=1.0)
    ground.step(10)
    assert (*player.position, player.rotation.yaw()) == approx((5, 0, 5, 1), abs=1e-3)


def test_only_the_player_obeys_input_and_characters_block_each_other(ground, player):
    other = ground.spawn(Controller(), position=(0, 0, -2))
    assert walk(ground, (0, 1), 40).z == approx(-1.2, abs=0.02)
    assert other.position == approx((0, 0, -2), abs=0.01)


def test_a_script_steers_a_character_that_ignores_input(ground):
    class Hop(talos.Behavior):
        def init(self, ctx):
            ctx.controller.move((0, 0, 0.5))

        def update(self, ctx, dt):
            if ctx.frame == 60 and ctx.controller.grounded:
                ctx.controller.stop()
                ctx.controller.jump()

    ground.spawn(Controller(speed=4, input="script"), Hop(), id="player")
    assert walk(ground, (1, 0), 90) == approx((0, 1.2, 2), abs=0.06)
    assert heights(ground, 90)[-30:] == approx([0] * 30, abs=1e-3)


def test_a_parented_character_walks_in_the_world(ground):
    deck = ground.spawn(position=(3, 0, 0), rotation=Quat.from_yaw(1.0))
    player = ground.spawn(Controller(speed=4, input_basis="world"), id="player", parent=deck)
    ground.step(2)
    walk(ground, (0, 1), 60)
    assert player.world_position == approx((3, 0, -3.9), abs=0.02)

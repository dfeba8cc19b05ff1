"""Characters in a game: what steers them, and what they push. The level is in test_walking.py."""

import math
from runpy import run_path

import pytest
from pytest import approx

import talos
from talos import Collider, Controller, Quat, RigidBody
from tests.manual.pages import shown


@pytest.fixture
def player(ground):
    player = ground.spawn(Controller(speed=4, input_basis="world"), id="player")
    ground.step(2)
    return player


@pytest.fixture
def room(planar, project):
    """A game that is seen from above, with a round player whose centre is at the origin."""
    player = project.entity("player", (0, -0.4, 0), controller={"speed": 4, "height": 0.8})
    project.scene(player, physics=planar, gravity=[0, 0, 0])
    return project.load(strict=True)


def walk(game, stick, ticks):
    game.input.axis("move", stick, frames=ticks)
    game.step(ticks)
    return game["player"].position


def test_it_walks_at_its_speed_and_stops(backend, ground, player):
    assert walk(ground, (1, 0), 60) == approx((3.9, 0, 0), abs=0.02) and player.velocity == (4, 0, 0)
    ground.step(5)
    assert player.velocity == (0, 0, 0) and player[Controller].ground == ground["floor"].handle


def test_it_faces_its_way_but_never_turns_out_of_a_plane(backend, ground, player):
    walk(ground, (1, 0), 30)
    assert player.rotation.forward() == approx((1, 0, 0) if backend == "rapier" else (0, 0, -1), abs=1e-3)


def test_a_diagonal_is_no_faster_or_slower_and_a_sprint_is_faster(backend, ground, player):
    for stick in ((1, 1), (0.7071, -0.7071)):
        walk(ground, stick, 30)
        assert player.velocity.length() == approx(4, abs=1e-3)
    ground.input.press("sprint", frames=30)
    walk(ground, (1, 0), 30)
    assert player.velocity.length() == approx(4 * 1.6)


def test_side_on_it_keeps_its_depth(planar, ground, player):
    player.teleport((0, 0, 3))
    player.velocity = (0, 2, 5)
    assert walk(ground, (0, 1), 40) == approx((0, 0, 3), abs=1e-3)


def test_forward_is_away_from_the_camera(ground, player):
    player[Controller].input_basis = "camera"
    ground.camera.follow(player, yaw=math.pi / 2)
    assert walk(ground, (0, 1), 60) == approx((-3.9, 0, 0), abs=0.02)


@pytest.mark.parametrize(("x", "y"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_it_stops_at_each_of_four_walls_and_backs_off(ground, player, x, y):
    ground.spawn(Collider(), position=(3 * x, 2, -3 * y), scale=4)
    assert walk(ground, (x, y), 60) == approx((0.6 * x, 0, -0.6 * y), abs=0.01)
    assert player.velocity.length() < 0.01 and player[Controller].blocked
    assert walk(ground, (-x, -y), 60) == approx((-3.3 * x, 0, 3.3 * y), abs=0.03)
    assert not player[Controller].blocked


@pytest.mark.parametrize(("x", "y"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_seen_from_above_it_stops_at_each_of_four_walls_and_backs_off(room, x, y):
    room.spawn(Collider(), position=(3 * x, 3 * y, 0), scale=4)
    assert walk(room, (x, y), 60) == approx((0.6 * x, 0.6 * y - 0.4, 0), abs=0.01)
    assert walk(room, (-x, -y), 60) == approx((-3.3 * x, -3.3 * y - 0.4, 0), abs=0.03)


def test_seen_from_above_it_slides_along_walls_pushes_crates_and_never_jumps(room):
    room.spawn(Collider(), position=(0, 1, 0), scale=(40, 1, 1))
    crate = room.spawn(Collider(), RigidBody(linear_damping=10), position=(2, -0.05, 0))
    room.input.press("jump")
    end = walk(room, (1, 1), 120)
    assert end.x > 3 and end.y == approx(-0.3, abs=0.01) and crate.position.x > end.x
    assert room["player"][Controller].grounded


@pytest.mark.parametrize(("mass", "moves"), [(1, True), (40, True), (400, False)])
def test_it_pushes_a_crate_that_is_light_enough(backend, ground, player, mass, moves):
    box = ground.spawn(Collider(), RigidBody(mass=mass), position=(1.5, 0.5, 0))
    end = walk(ground, (1, 0), 150)
    assert (end.x > 7) == moves and box.position.x == approx(end.x + 0.9, abs=0.15)
    assert box.position.y == approx(0.5, abs=0.02) and end.y == approx(0, abs=0.01)


def test_a_crate_that_is_pushed_against_a_wall_stops_it(backend, ground, player):
    ground.spawn(Collider(), position=(4, 2, 0), scale=(1, 4, 9))
    box = ground.spawn(Collider(), RigidBody(mass=5), position=(1.5, 0.5, 0))
    assert walk(ground, (1, 0), 240) == approx((2.1, 0, 0), abs=0.08)
    assert box.position == approx((3, 0.5, 0), abs=0.08)


def test_it_stands_and_walks_on_a_light_crate_without_moving_it(backend, ground, player):
    box = ground.spawn(Collider(), RigidBody(), position=(5, 0.5, 0), scale=(3, 1, 3))
    player.teleport((4, 2, 0))
    ground.step(60)
    assert walk(ground, (1, 0), 30) == approx((5.9, 1, 0), abs=0.03)
    assert box.position == approx((5, 0.5, 0), abs=0.02)


@pytest.mark.parametrize("take", [lambda floor: floor.despawn(), lambda floor: setattr(floor, "position", (99, 0, 0))])
def test_it_falls_when_the_floor_that_it_rests_on_goes(backend, ground, player, take):
    ground.step(30)
    take(ground["floor"])
    ground.step(60)
    assert player.position.y == approx(-9.81 / 2, abs=0.01)


def test_a_change_to_its_controller_takes_effect_at_once(backend, ground, player):
    walk(ground, (1, 0), 30)
    player.set("controller", speed=2, height=1)
    walk(ground, (1, 0), 10)
    assert player.velocity == (2, 0, 0)
    assert ground.raycast(player.position.with_y(5), (0, -1, 0)).distance == approx(4, abs=0.01)


def test_writing_its_velocity_throws_it(backend, ground, player):
    ground.step(10)
    player.velocity = (0, 9.81, 0)
    ground.step(60)
    assert player.position.y == approx(9.81 / 2, abs=0.01)


def test_a_compiled_system_wakes_one_that_is_at_rest(ground, player):
    @talos.system
    def march(controller: Controller) -> None:
        controller.move = talos.Vec2(1, 0)

    ground.step(10)
    ground.add_system(march)
    ground.step(60)
    assert player.position.x == approx(3.9, abs=0.02)


def test_only_the_player_obeys_input_and_characters_block_each_other(backend, ground, player):
    other = ground.spawn(Controller(), position=(2, 0, 0))
    assert walk(ground, (1, 0), 40).x == approx(1.2, abs=0.02)
    assert other.position == approx((2, 0, 0), abs=0.01)


def test_two_that_meet_head_on_stand_still(backend, ground, player):
    other = ground.spawn(Controller(move=(-1, 0)), position=(3.05, 0, 0))
    met = walk(ground, (1, 0), 40)
    assert walk(ground, (1, 0), 40) == approx(met, abs=0.03) and other.position.x == approx(met.x + 0.8, abs=0.03)


def test_two_that_start_in_one_place_part(backend, ground, player):
    other = ground.spawn(Controller())
    ground.step(120)
    assert player.position == approx((0, 0, 0), abs=0.05) and 0.75 < other.position.length() < 2


def test_it_passes_through_layers_that_its_mask_leaves_out(backend, ground, player):
    ground.spawn(Collider(layer=2), position=(2, 1, 0), scale=2)
    player.set("controller", mask=1)
    assert walk(ground, (1, 0), 60).x == approx(3.9, abs=0.02)


def test_a_script_steers_a_character_that_ignores_input(backend, ground):
    class Stroll(talos.Behavior):
        def init(self, ctx):
            ctx.controller.move((-0.5, 0, 0))

        def update(self, ctx, dt):
            if ctx.frame == 60:
                ctx.controller.stop()

    ground.spawn(Controller(speed=4, input="script"), Stroll(), id="player")
    ground.input.press("jump", frames=90)
    assert walk(ground, (1, 0), 90) == approx((-2, 0, 0), abs=0.06)


class Obedient(talos.Behavior):
    def update(self, ctx, dt):
        ctx.controller.move(ctx.controller.direction(ctx.input.axis("move")))


def test_a_script_can_read_the_stick_as_the_engine_would(ground):
    ground.camera.follow(ground.spawn(Controller(speed=4, input="script"), Obedient(), id="player"), yaw=math.pi / 2)
    assert walk(ground, (0, 1), 60) == approx((-3.9, 0, 0), abs=0.05)


def test_in_first_person_it_faces_where_it_looks_even_at_rest(ground, player):
    ground.camera.first_person(player)
    ground.step(10)
    ground.input.mouse(100, 0)
    ground.step(3)
    assert player.rotation.yaw() == approx(ground.camera.rotation.yaw(), abs=1e-3) != 0
    walk(ground, (1, 0), 30)
    assert player.rotation.yaw() == approx(ground.camera.rotation.yaw(), abs=1e-3)


def test_the_acrobat_in_the_manual_jumps_twice(backend, ground, project):
    source = project.write("acrobat.py", shown("characters.md", "Acrobat"))
    player = ground.spawn(Controller(input="script"), run_path(source)["Acrobat"](), id="player")
    ground.step(2)
    for _ in range(2):
        ground.input.press("jump", frames=29)
        ground.step(30)
    assert player.position.y > 2.4


def test_a_parented_character_walks_in_the_world(ground):
    deck = ground.spawn(position=(3, 0, 0), rotation=Quat.from_yaw(1.0))
    player = ground.spawn(Controller(speed=4, input_basis="world"), id="player", parent=deck)
    ground.step(2)
    walk(ground, (0, 1), 60)
    assert player.world_position == approx((3, 0, -3.9), abs=0.02)

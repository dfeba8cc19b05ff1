import math

import pytest
from pytest import approx

from talos import Camera, Collider, Controller, Quat, RigidBody, TalosError, Trigger, Vec3, load
from talos.camera.plugin import CameraPlugin


@pytest.fixture
def hero(game):
    hero = game.spawn(id="hero")
    game.camera.follow(hero, distance=6, pitch=0)
    return hero


def yaw(rotation):
    return math.degrees(rotation.yaw())


def test_with_no_camera_the_origin_is_in_view(game):
    assert game.camera.project((0, 0, 0), (100, 100)) == approx((50, 50), abs=15)


def test_with_no_camera_the_player_is_followed(game):
    game.spawn(Controller(), position=(100, 0, 0))
    game.step()
    assert game.camera.position.x == approx(100)


def test_the_first_primary_camera_is_the_view_until_it_is_gone(game):
    game.spawn(Camera(primary=False), position=(1, 0, 0))
    first, _ = (game.spawn(Camera(), position=(x, 0, 0)) for x in (2, 3))
    game.step()
    assert game.camera.position.x == 2
    first.despawn()
    assert game.camera.position.x == 3


def test_a_character_walks_away_from_a_camera_that_was_turned_in_play(game):
    game.spawn(Collider(), position=(0, -0.5, 0), scale=(40, 1, 40))
    eye, walker = game.spawn(Camera()), game.spawn(Controller())
    game.step(5)
    eye.rotation = Quat.look_at((1, 0, 0))
    game.step()
    game.input.axis("move", (0, 1), frames=30)
    game.step(30)
    assert walker.position.x > 1.5 and abs(walker.position.z) < 0.01


def test_a_camera_rides_on_its_parent(game):
    car = game.spawn()
    game.spawn(Camera(), parent=car, position=(0, 2, 0))
    car.position = (7, 0, 0)
    assert game.camera.position == (7, 2, 0)


def test_follow_starts_behind_its_entity_and_release_gives_the_view_back(game):
    game.spawn(Camera(), position=(9, 9, 9))
    game.spawn(id="hero", rotation=Quat.look_at((1, 0, 0)))
    game.camera.follow("hero", distance=4, height=1, pitch=0)
    assert game.camera.position == approx((-4, 1, 0), abs=1e-5)
    game.camera.release()
    assert game.camera.position == (9, 9, 9)


def test_a_camera_component_can_follow_and_takes_up_a_respawned_target(game):
    game.spawn(Camera(follow="hero", distance=3, pitch=0))
    hero = game.spawn(id="hero", position=(20, 0, 0))
    game.step()
    hero.despawn()
    game.step(5)
    assert game.camera.position == approx((20, 1.5, 3))
    game.spawn(id="hero", position=(-20, 0, 0))
    game.step()
    assert game.camera.position == approx((-20, 1.5, 3))


def test_the_camera_trails_a_move_and_then_catches_up(game, hero):
    hero.position = (1, 0, 0)
    game.step()
    assert 0 < game.camera.position.x < 0.5
    game.step(60)
    assert game.camera.position.x == approx(1, abs=0.01)


def test_the_camera_follows_beyond_where_physics_reaches(game, hero):
    game.spawn(Collider())
    hero.position = (0, -1e7, 0)
    game.step()
    assert game.camera.position.y == approx(-1e7)


def test_the_camera_cuts_to_a_teleport(game, hero):
    hero.teleport((2, 0, 0))
    assert game.camera.position.x == approx(2)


def test_the_mouse_and_the_stick_turn_the_camera_round_its_entity(game, hero):
    game.input.mouse(900, 0)
    game.step()
    assert game.camera.position == approx((-6, 1.5, 0), abs=1e-4)
    game.input.axis("look", (-1, 0), frames=30)
    game.step(40)
    assert yaw(game.camera.rotation) == approx(-10, abs=0.01)


def test_the_camera_never_flips_over_the_top(game, hero):
    game.input.mouse(0, 2000, frames=3)
    game.step(3)
    assert game.camera.rotation.up().y > 0.1 and game.camera.position.y > 7


def test_a_wall_pulls_the_camera_in_at_once_and_it_eases_back_out(game, hero):
    wall = game.spawn(Collider(), position=(0, 0, 3), scale=(10, 10, 1))
    game.step()
    assert 2 < game.camera.position.z < 2.5 - 0.15
    wall.despawn()
    game.step(2)
    assert game.camera.position.z < 3.5
    game.step(120)
    assert game.camera.position.z == approx(6, abs=0.01)


def test_neither_a_trigger_nor_a_crate_nor_the_entity_itself_is_a_wall(game):
    game.camera.follow(game.spawn(Collider(), scale=4), distance=6, pitch=0)
    game.spawn(Trigger(), position=(0, 1.5, 4))
    game.spawn(Collider(), RigidBody(), position=(0, 1.5, 5))
    game.step(2)
    assert game.camera.position.z == approx(6)


def test_a_restored_camera_goes_on_exactly_as_it_did(game, hero):
    game.spawn(Collider(), position=(0, 0, 3), scale=(2, 10, 1))
    game.input.axis("look", (0.3, -0.1), frames=90)
    game.step(20)
    hero.position = (1, 0, 0)
    game.step(3)
    moment, futures = game.snapshot(), []
    for _ in range(2):
        game.step(30)
        futures.append((game.camera.position, game.camera.rotation, game.state_hash()))
        game.camera.release()
        game.restore(moment)
    assert futures[0] == futures[1]


def test_the_mouse_shows_before_the_next_tick_without_changing_the_game(game, hero):
    game.step()
    game.input.mouse(100, 0)
    before = game.state_hash()
    assert yaw(game.plugin(CameraPlugin).drawn(0.5).view.rotation) == approx(-10, abs=1e-3)
    assert (yaw(game.camera.rotation), game.state_hash()) == (0, before)


def test_a_moving_camera_is_drawn_between_its_ticks(game):
    eye = game.spawn(Camera())
    game.add_system(lambda game, dt: setattr(eye, "position", (game.frame, 0, 0)))
    game.step(3)
    assert game.plugin(CameraPlugin).drawn(0.25).view.position.x == approx(2.25)


@pytest.mark.parametrize("ortho_height", [0, 10])
def test_the_ray_through_a_points_pixel_meets_the_point(game, ortho_height):
    game.spawn(Camera(ortho_height=ortho_height), position=(3, 4, 8), rotation=Quat.from_euler(-0.4, 0.3, 0.1))
    point = Vec3(1, 2, -3)
    origin, direction = game.camera.ray(*game.camera.project(point))
    assert origin + direction * origin.distance(point) == approx(point, abs=1e-3)


def test_pixels_count_from_the_top_left_and_what_is_behind_has_none(game):
    game.spawn(Camera(fov_y=90))
    assert game.camera.project((-2, 1, -1), (200, 100)) == approx((0, 0), abs=1e-3)
    assert game.camera.project((0, 0, 1)) is None


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda camera: camera.follow("herro"), 'did you mean "hero"'),
        (lambda camera: camera.follow(None), "an entity or its id"),
        (lambda camera: camera.follow("hero", distance=-1), "distance"),
        (lambda camera: camera.follow("hero", yaw=math.nan), "finite"),
        (lambda camera: camera.project((1, 2)), "3 numbers"),
        (lambda camera: camera.ray(0, 0, (0, 10)), "width and height"),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(game, hero, call, words):
    before = game.state_hash()
    with pytest.raises(TalosError, match=words):
        call(game.camera)
    assert game.state_hash() == before


def walled_in(game):
    game.camera.follow(game.spawn(), distance=6, pitch=0)
    game.spawn(Collider(), position=(0, 0, 3), scale=(10, 10, 1))


def test_the_first_picture_of_a_game_is_not_taken_from_behind_a_wall(project):
    wall = project.entity("wall", (0, 0, 3), (10, 10, 1), collider={})
    project.scene(wall, {"id": "hero"}, project.entity("eye", camera={"follow": "hero", "distance": 6, "pitch": 0}))
    with load(walled_in) as from_code:
        assert [game.camera.position.z for game in (from_code, project.load())] == approx([2.25, 2.25], abs=0.2)


@pytest.mark.parametrize("cut", ["follow", "teleport"])
def test_a_cut_between_ticks_does_not_land_behind_a_wall(game, hero, cut):
    game.spawn(Collider(), position=(50, 0, 3), scale=(10, 10, 1))
    game.step()
    if cut == "follow":
        game.camera.follow(game.spawn(position=(50, 0, 0)), distance=6, pitch=0)
    else:
        hero.teleport((50, 0, 0))
    assert 2 < game.camera.position.z < 2.5

import math

import pytest
from pytest import approx

from talos import Camera, Collider, Controller, Quat, RigidBody, TalosError, Vehicle
from talos.camera.plugin import CameraPlugin
from talos.core.view import View


def yaw(game):
    return math.degrees(game.camera.rotation.yaw())


def test_a_fixed_eye_stays_and_watches_its_entity(game):
    runner = game.spawn()
    game.camera.fixed((0, 5, 10), runner, height=0)
    runner.position = (4, 0, 0)
    game.step(90)
    assert game.camera.position == (0, 5, 10)
    assert game.camera.project((4, 0, 0), (100, 100)) == approx((50, 50), abs=0.01)


def test_an_orbit_turns_only_while_dragged_and_zooms_with_the_wheel(game):
    game.camera.orbit((1, 2, 3), distance=10, pitch=0)
    game.input.mouse(100, 0)
    game.step()
    assert yaw(game) == 0 and not game.world.resource(View).capture_cursor
    game.input.mouse_button("right")
    game.input.mouse(900, 0)
    game.input.wheel(2)
    game.step()
    assert game.camera.position == approx((1 - 10 / 1.15**2, 2, 3), abs=1e-4)


def test_an_orbit_can_spin_by_itself(game):
    game.spawn(Camera(rig="orbit", spin=30))
    game.step(60)
    assert yaw(game) == approx(30, abs=0.01)


def test_the_first_person_looks_from_its_head_and_walks_the_way_it_looks(game):
    game.spawn(Collider(), position=(0, -0.5, 0), scale=(40, 1, 40))
    body = game.spawn(Controller())
    game.camera.first_person(body, height=1.6)
    game.input.mouse(900, 0)
    game.step()
    game.input.axis("move", (0, 1), frames=30)
    game.step(60)
    assert body.position.x > 2 and game.camera.position == approx(body.position + (0, 1.6, 0), abs=0.01)  # noqa: RUF005
    assert game.camera.rotation.forward() == approx((1, 0, 0), abs=1e-4) and game.camera.arm is None


def test_a_chase_swings_behind_by_the_short_way_but_lets_the_player_glance_aside(game):
    car = game.spawn(rotation=Quat.from_yaw(math.radians(170)))
    game.camera.follow(car, chase=4)
    car.rotation = Quat.from_yaw(math.radians(-170))
    game.step(5)
    assert 171 < yaw(game) < 180
    game.step(200)
    game.input.mouse(-300, 0)
    game.step(30)
    assert yaw(game) == approx(-140, abs=0.01)
    game.step(200)
    assert yaw(game) == approx(-170, abs=0.01)


def test_the_default_view_chases_a_vehicle(game):
    car = game.spawn(Collider(), RigidBody(), Vehicle())
    game.step()
    car.rotation = Quat.from_yaw(1)
    game.step(120)
    assert game.camera.rotation.yaw() == approx(1, abs=0.01)


def test_a_chase_is_drawn_turning_between_its_ticks(game):
    car = game.spawn()
    game.camera.follow(car, chase=4)
    car.rotation = Quat.from_yaw(1)
    game.step()
    assert math.degrees(game.plugin(CameraPlugin).drawn(0.5).view.rotation.yaw()) == approx(yaw(game) / 2, abs=1e-3)


@pytest.mark.parametrize("rig", ["fixed", "third-person", "orbit", "first-person", "2d"])
def test_a_scene_can_ask_for_each_rig_and_it_is_restored_exactly(project, rig):
    camera = {"rig": rig, "follow": "hero", "spin": 9}
    project.scene({"id": "hero"}, project.entity("eye", (3, 4, 5), camera=camera))
    game, futures = project.load(), []
    game["hero"].position = (2, 1, 0)
    game.camera.shake(1, seconds=2)
    game.step(3)
    moment = game.snapshot()
    for _ in range(2):
        game.step(9)
        futures.append((game.camera.kind, game.camera.ray(0, 0), game.state_hash()))
        game.restore(moment)
    assert futures[0] == futures[1] and futures[0][0] == rig


@pytest.mark.parametrize("start", ["follow", "orbit", "first_person"])
def test_a_teleport_with_a_yaw_turns_the_rig_and_one_without_does_not(game, start):
    hero = game.spawn()
    getattr(game.camera, start)(hero)
    hero.teleport((9, 0, 0), yaw=1.0)
    hero.teleport((0, 0, 9))
    game.spawn().teleport((0, 0, 0), yaw=2.0)
    assert game.camera.rotation.yaw() == approx(1.0, abs=1e-5)


@pytest.mark.parametrize("source", ["code", "component", "default"])
def test_set_changes_the_view_in_use_and_keeps_its_heading(game, source):
    hero = game.spawn(Controller(), id="hero")
    if source == "code":
        game.camera.follow(hero)
    elif source == "component":
        game.spawn(Camera(follow="hero"))
    game.camera.set(yaw=1.0)
    game.camera.set(distance=3, fov_y=80)
    game.step()
    assert (game.camera.rotation.yaw(), game.camera.arm.length, game.world.resource(View).fov_y) == approx((1, 3, 80))


@pytest.mark.parametrize(("size", "corner"), [((100, 100), (25, 0)), ((400, 100), (175, 0)), ((100, 400), (0, 100))])
def test_a_fit_shows_the_whole_rectangle_at_any_aspect(game, size, corner):
    game.camera.fit((2, 0), (12, 20))
    assert game.camera.project((2, 20, 0), size) == approx(corner, abs=1e-3)
    assert game.camera.ray(*corner, size).meet(z=0) == approx((2, 20, 0), abs=1e-4)


@pytest.mark.parametrize("size", [(160, 90), (300, 90), (90, 160)])
def test_a_2d_view_follows_but_shows_nothing_past_its_bounds(game, size):
    hero = game.spawn(position=(50, 30, 0))
    game.camera.follow(hero, fit=(8, 6), bounds=((0, 0), (100, 60)), height=0)
    assert game.camera.position[:2] == approx((50, 30))
    hero.position = (1, 59, 0)
    game.step(60)
    assert game.camera.ray(0, 0, size).meet(z=0) == approx((0, 60, 0), abs=1e-4)


def test_a_2d_scene_with_no_camera_shows_its_bounds_or_else_follows_its_player(project):
    project.scene(physics="rapier-2d", bounds=[[-20, 0, -1], [20, 20, 1]])
    game = project.load()
    assert game.camera.project((-20, 20, 0), (200, 100)) == approx((0, 0), abs=1e-3)
    game.spawn(Controller(), position=(5, 9, 0))
    assert game.camera.project((5, 16.5, 0), (200, 100)) == approx((100, 0), abs=1e-3)


def test_a_shake_moves_the_picture_and_not_the_heading_and_dies_away(game):
    game.camera.follow(game.spawn())
    still, rotation, seen = game.camera.project((0, 0, 0)), game.camera.rotation, set()
    game.camera.shake(1, seconds=0.5)
    game.camera.shake(0.01, seconds=9)  # the weaker one gives way
    for _ in range(29):
        game.step()
        seen.add(game.camera.project((0, 0, 0)))
        assert game.camera.shaking and game.world.resource(View).rotation == rotation
    game.step()
    assert max(still.distance(pixel) for pixel in seen) > 10
    assert game.camera.project((0, 0, 0)) == still and not game.camera.shaking


def test_a_click_in_a_window_of_any_size_becomes_a_ray(game):
    game.camera.fixed((0, 9, 9), (0, 0, 0))
    game.input.point(game.camera.project((2, 0, 1), (333, 777)), (333, 777))
    game.step()
    ray = game.camera.ray(*game.input.actions.pointer)
    assert ray.meet(y=0) == approx((2, 0, 1), abs=1e-4) and ray.meet(y=20) is None


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda camera: camera.orbit((0, 0, 0), distanse=3), 'did you mean "distance"'),
        (lambda camera: camera.orbit((0, math.nan, 0)), "finite"),
        (lambda camera: camera.orbit((0, 0, 0), chase=-1), "chase"),
        (lambda camera: camera.fixed((0, 0), (0, 0, 0)), "3 numbers"),
        (lambda camera: camera.fit((0, 0), (0, 5)), "min below its max"),
        (lambda camera: camera.set(fit=(-1, 4)), "fit"),
        (lambda camera: camera.set(fit=(math.nan, 4)), "fit"),
        (lambda camera: camera.set(near=900), "more than its near"),
        (lambda camera: camera.set(yaw=1), "no yaw"),
        (lambda camera: camera.shake(1, seconds=0), "seconds"),
        (lambda camera: camera.ray(0, 0).meet(), "one plane"),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(game, call, words):
    before = game.state_hash()
    with pytest.raises(TalosError, match=words):
        call(game.camera)
    assert game.state_hash() == before


def test_tuning_the_default_view_leaves_it_the_default(game):
    game.camera.set(distance=3)
    game.step()
    game.spawn(Controller())
    assert game.camera.arm.desired == 3
    game.spawn(Camera())
    assert game.camera.kind == "scene"


def test_set_writes_to_a_scenes_camera(game):
    eye = game.spawn(Camera(far=5000))
    game.camera.set(bounds=[[0, 0], [4, 2]], near=600)
    assert (eye[Camera].near, game.camera.kind, game.camera.position[:2]) == (600, "2d", approx((2, 1)))

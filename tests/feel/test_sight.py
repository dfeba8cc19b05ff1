import math

import pytest
from pytest import approx

import talos
from talos import Camera, Collider, Controller, Quat, TalosError, Trigger


@pytest.fixture
def field(game):
    game.spawn(Collider(), id="floor", position=(0, -0.5, 0), scale=(100, 1, 100))
    game.spawn(Controller(input_basis="world", speed=4), id="hero")
    return game


def wall(game, z, *parts):
    """Its near face, seen from the hero, is at `z`."""
    middle = z + math.copysign(0.5, z)
    return game.spawn(*parts or [Collider()], id="wall", position=(0, 5, middle), scale=(20, 10, 1))


def camera(game):
    return game.feel("camera").camera


def test_the_player_has_its_pace_its_ground_and_what_stops_it(field):
    wall(field, -3)
    field.input.axis("move", (0, 1), frames=60)
    field.step(20)
    player = field.feel().player
    assert (player.id, player.controller, player.grounded, player.blocked) == ("hero", True, True, False)
    assert player.velocity == approx((0, 0, -4)) and player.position == approx(field["hero"].position, abs=1e-4)
    field.step(40)
    assert field.feel().player.blocked
    field.input.press("jump", frames=10)
    field.step(5)
    assert not field.feel().player.grounded


def test_a_marked_player_needs_no_controller_and_outranks_one(field):
    field.spawn(talos.Spawn(), id="ship", position=(1, 2, 3))
    player = field.feel().player
    assert (player.id, player.position, player.controller, player.grounded) == ("ship", (1, 2, 3), False, False)


def test_an_empty_game_answers_and_wakes_nothing(game):
    plugins, feel = set(game._plugins), game.feel()
    assert (feel.player, feel.animators, feel.animator_misses, feel.audio.playing) == (None, [], [], 0)
    assert (feel.camera.near_clear, feel.camera.player_visible, set(game._plugins)) == (True, None, plugins)


def test_a_rig_says_what_it_follows_and_its_yaw_is_the_one_that_was_set(field):
    field.camera.follow("hero", yaw=1.0, distance=4)
    view = camera(field)
    assert (view.kind, view.source, view.follow, view.entity) == ("third-person", "rig", "hero", None)
    assert view.yaw == approx(1, abs=1e-4) and view.arm.length == approx(4) and view.to_player == approx(4, abs=0.15)


def test_a_view_straight_down_takes_its_yaw_from_the_top_of_the_picture(field):
    field.spawn(Camera(), id="eye", position=(0, 9, 0), rotation=Quat.from_euler(-math.pi / 2, 0.5, 0))
    view = camera(field)
    assert (view.kind, view.source, view.entity, view.arm, view.yaw) == ("scene", "entity", "eye", None, approx(0.5))


def test_an_override_is_the_view_while_it_lasts(field):
    field.camera.override((0, 3, 8), (0, 3, 0))
    view = camera(field)
    assert (view.kind, view.source, view.position, view.forward) == ("override", "editor", (0, 3, 8), (0, 0, -1))
    assert view.arm is view.follow is None


@pytest.mark.parametrize(("gap", "clearance", "hit"), [(3, 1, None), (0.6, 0.6, None), (0.1, 0.1, "wall")])
def test_an_eye_near_a_wall_has_less_clearance_and_then_sees_into_it(field, gap, clearance, hit):
    wall(field, 5 + gap)
    field.camera.fixed((0, 3, 5), "hero")
    view = camera(field)
    assert (view.clearance, view.near_hit, view.near_clear) == (approx(clearance, abs=0.005), hit, hit is None)


def test_an_eye_inside_a_wall_has_no_clearance_and_no_sight(field):
    wall(field, 4.5)
    field.camera.fixed((0, 3, 5), "hero")
    view = camera(field)
    assert (view.clearance, view.near_hit, view.occluder) == (0, "wall", "wall")


@pytest.mark.parametrize("collide", [True, False])
def test_a_spring_arm_keeps_the_player_in_sight_and_the_near_plane_clear(field, collide):
    wall(field, 2)
    field.camera.follow("hero", yaw=0, collide=collide)
    field.step(3)
    view = camera(field)
    assert (view.near_clear, view.player_visible, view.occluder) == (True, collide, None if collide else "wall")


def test_triggers_and_the_player_s_own_parts_are_in_nobody_s_way(field):
    wall(field, 0.05, Trigger())
    field.spawn(Collider(), id="helmet", parent="hero", position=(0, 1.5, 0))
    field.camera.first_person("hero")
    view = camera(field)
    assert (view.kind, view.near_clear, view.clearance, view.player_visible) == ("first-person", True, 1, True)


@pytest.mark.parametrize(("height", "hit"), [(6, None), (2, "floor")])
def test_an_orthographic_view_is_clear_unless_its_near_plane_cuts_something(field, height, hit):
    field.spawn(Camera(ortho_height=8), position=(0, height, 10))
    assert (camera(field).near_hit, camera(field).player_visible) == (hit, True)


def test_a_2d_view_is_never_inside_what_it_looks_at():
    with talos.Game(physics="rapier-2d") as game:
        game.spawn(Collider(), position=(0, -50, 0), scale=(100, 100, 1))
        game.spawn(Controller(), id="hero")
        game.camera.follow("hero", height=-2)
        view = camera(game)
        assert (view.kind, view.near_clear, view.player_visible) == ("2d", True, True)


def test_feeling_changes_neither_the_state_nor_the_future(yard):
    with talos.load(yard) as felt, talos.load(yard) as left:
        for _ in range(30):
            felt.feel()
            assert felt.step() == left.step()
        assert felt.state_hash() == left.state_hash()


def test_an_unknown_section_field_or_entity_is_refused_by_name(field):
    with pytest.raises(TalosError, match=r'no section "smell"; the sections are player, camera, .* clips'):
        field.feel("smell")
    with pytest.raises(TalosError, match=r'no field "paws"; .* gait'):
        field.feel(fields=["pose", "paws"])
    with pytest.raises(TalosError, match='did you mean "hero"'):
        field.feel(entities="hreo")

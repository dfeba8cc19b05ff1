import numpy as np
import pytest
from PIL import Image
from pytest import approx

import talos
from talos import Collider, Material, Mesh, TalosError, Trigger
from talos.capture.requests import CaptureRequestError

pytestmark = pytest.mark.usefixtures("opengl")
SMALL = {"width": 64, "height": 48}


@pytest.fixture(scope="module")
def still(opengl):
    """A red crate with a lid, behind a wall. Tests leave it as it is."""
    with talos.Game() as game:
        game.spawn(Mesh("cube", "red"), id="crate", position=(40, 0, 0), scale=(4, 2, 2))
        game.spawn(Mesh("cube", "blue"), id="lid", parent="crate", position=(0, 1, 0))
        game.spawn(Mesh("cube"), id="wall", position=(40, 0, 5), scale=(20, 20, 1))
        game.spawn(Trigger(size=(30, 30, 30)), id="zone", position=(-50, 0, 0))
        game.spawn(id="nothing")
        game.hud["score"] = 3
        yield game


def seen(photo):
    return {photo.entities[value] for value in np.unique(photo.ids).tolist() if value}


def test_a_pixel_tells_its_entity_and_its_place_and_a_place_its_pixel(still):
    photo = still.photos.at((40, 0, -11), np.array([40, 0, 0]), depth=True, ids=True, **SMALL)
    x, y = photo.project((41, -0.5, -1))
    assert x < 32 and y > 24 and photo.entity_at(x, y) == "crate" and photo.entity_at(0, 0) is None
    assert photo.point_at(x, y) == approx((41, -0.5, -1), abs=0.2) and photo.point_at(0, 0) is None
    assert photo.project((40, 0, -20)) is None and photo.camera.target == approx((40, 0, 0), abs=1e-4)


def test_a_buffer_that_was_not_asked_for_and_a_pixel_outside_are_explained(still):
    photo = still.photos.frame(ids=True, **SMALL)
    with pytest.raises(TalosError, match="depth=True"):
        photo.point_at(1, 1)
    with pytest.raises(TalosError, match="outside"):
        photo.entity_at(-1, 0)


def test_a_camera_can_look_straight_down_from_beyond_the_games_far_plane(still):
    photo = still.photos.at((40, 900, 5), (40, 0, 5), width=9, height=9, depth=True)
    assert photo.camera.up == approx((0, 0, -1), abs=1e-5) and photo.camera.far > 900


@pytest.mark.parametrize("size", [(64, 48), (24, 96)])
def test_views_hold_all_of_an_entity_and_its_children_and_nothing_else(still, size):
    views = still.photos.views(still["crate"], width=size[0], height=size[1], ids=True)
    assert list(views) == ["front", "side", "top", "iso"] and seen(views["front"]) == {"crate", "lid"}
    for photo in views.values():
        assert (photo.ids != 0).mean() > 0.03 and not photo.ids[[0, -1]].any() and not photo.ids[:, [0, -1]].any()
    ways = [np.subtract(photo.camera.eye, photo.camera.target).argmax() for photo in views.values()]
    assert ways[:3] == [2, 0, 1]


def test_views_of_a_model_in_centimetres_are_not_lost_in_the_haze(opengl, game):
    game.spawn(Mesh("cube", "red"), id="giant", scale=200)
    red, _, blue = game.photos.views("giant", **SMALL)["front"].image.getpixel((32, 24))
    assert red > blue + 60


def test_views_of_what_draws_nothing_frame_its_volume_or_its_place(still):
    assert still.photos.views("zone", **SMALL)["front"].camera.eye[2] > 40
    assert still.photos.views("nothing", **SMALL)["top"].camera.target == approx((0, 0, 0), abs=1e-5)


@pytest.mark.parametrize("shape", ["sphere", "cube", "plane"])
def test_a_material_is_shown_alone(still, shape):
    image = still.photos.material(Material("green"), shape, **SMALL).image
    (red, green, blue), corner = image.getpixel((32, 24)), image.getpixel((0, 0))
    assert green > max(red, blue) + 20 and corner[2] > corner[1]


def test_the_hud_can_be_left_out(still):
    assert still.photos.frame(hud=False, **SMALL).image != still.capture(64, 48)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda photos: photos.frame(overlays="colider"), 'did you mean "colliders"'),
        (lambda photos: photos.frame(overlays=["findings"]), "positions"),
        (lambda photos: photos.frame(overlays=7), "photos.frame"),
        (lambda photos: photos.frame(widht=7), 'did you mean "width"'),
        (lambda photos: photos.frame(width=0), "from 1 to 4096"),
        (lambda photos: photos.at((1, 1, 1), (1, 1, 1)), "must differ"),
        (lambda photos: photos.at((1, float("nan"), 1), (0, 0, 0)), "pos"),
        (lambda photos: photos.views("crat"), 'did you mean "crate"'),
        (lambda photos: photos.material("red"), '"red"'),
        (lambda photos: photos.material({"roughness": 2}), "roughness"),
        (lambda photos: photos.clip(61), "seconds"),
        (lambda photos: photos.clip(60, 120), "--record"),
    ],
)
def test_a_mistake_is_named_and_runs_no_tick(still, ask, words):
    with pytest.raises(TalosError, match=words):
        ask(still.photos)
    assert still.frame == 0


def test_a_clip_starts_now_and_leaves_the_game_at_its_last_picture(game):
    game.step(3)
    assert [photo.frame for photo in game.photos.clip(0.5, 6, width=8, height=8)] == [3, 13, 23] and game.frame == 23
    assert [photo.frame for photo in game.photos.clip(0.025, 120, width=8, height=8)] == [23, 24, 25]


def test_only_a_picture_from_a_spring_arm_reports_one(game):
    game.spawn(Collider(size=(9, 9, 1)), id="wall", position=(0, 0, 2))
    game.camera.follow(game.spawn(Mesh("capsule")), distance=6)
    game.step()
    arm = game.photos.frame(**SMALL).camera.arm
    assert arm == game.camera.arm and (arm.blocker, arm.desired) == ("wall", 6) and arm.length < 2
    assert game.photos.at((0, 5, 5), (0, 0, 0), **SMALL).camera.arm is None
    game.camera.override((0, 5, 5), (0, 0, 0))
    assert game.photos.frame(**SMALL).camera.arm is None


def test_pixels_and_places_agree_in_a_2d_view(project):
    block = project.entity("block", (2, 1, 0), mesh={"asset": "cube"})
    project.scene(block, project.entity("eye", camera={"rig": "2d", "orthoHeight": 6}), physics="rapier-2d")
    photo = project.load().photos.frame(ids=True, depth=True, **SMALL)
    assert photo.camera.ortho_height == 6 and photo.project((2, 1, 0)) == approx((48, 16))
    assert photo.entity_at(48, 16) == "block" and photo.point_at(48, 16) == approx((2, 1, 0.5), abs=0.1)


def test_photos_do_not_change_the_future(yard):
    overlays = ["colliders", "triggers", "bounds", "rays", "navmesh"]
    with talos.load(yard) as watched, talos.load(yard) as alone:
        for _ in range(3):
            for game in (watched, alone):
                game.step(20)
                game["ball"].position += (0.5, 0, 0)
            watched.photos.frame(overlays=overlays, ids=True, depth=True, **SMALL)
            watched.photos.views("player", overlays=overlays, **SMALL)
            watched.photos.material({}, **SMALL)
        assert watched.step(20) == alone.step(20) and watched.state_hash() == alone.state_hash()


def test_views_frame_a_sprite_by_its_picture(project):
    project.scene(project.entity("sign", scale=(40, 40, 1), sprite={"asset": "sign.png"}))
    Image.new("RGB", (16, 16), "red").save(project.root / "sign.png")
    ids = project.load().photos.views("sign", ids=True, **SMALL)["front"].ids
    assert 0.1 < (ids != 0).mean() < 0.6


def test_a_preview_whose_shader_does_not_compile_is_the_askers_mistake(project):
    project.write("wrong.glsl", "void fragment(inout Fragment f) { f.color = nothing; }")
    project.scene()
    with pytest.raises(CaptureRequestError, match=r"wrong\.glsl, line 1"):
        project.load().photos.material({"shader": "wrong.glsl"}, **SMALL)

"""Skies, shadows, fog and effects, as pictures show them."""

import numpy as np
import pytest
from PIL import Image

from talos import Light, Material, Mesh, TalosError
from talos.render import lighting

RED, GREEN, BLUE = range(3)
CHALK = Material((0.5, 0.5, 0.5), roughness=1, checker=0)
MIRROR = Material((1, 1, 1), roughness=0, metallic=1)
DARK = {"sky": {"color": "#000", "intensity": 0}, "sun": {"intensity": 0}, "fog": {"density": 0}}


def lamp(game, light=(8, 0, 0), **placing):
    game.spawn(Mesh("cube", Material("#000", emissive=light)), **placing)


def test_a_panorama_is_the_background_the_light_and_the_reflection_and_turns(studio, project):
    picture = Image.new("RGB", (64, 32), "#00f")
    picture.paste("#f00", (32, 0, 64, 32))  # all that is towards +X
    picture.save(project.root / "halves.png")
    shot = studio(sky={"asset": "halves.png"}, sun={"intensity": 0})
    shot.game.spawn(Mesh("sphere", CHALK), position=(0, 1, 0), scale=1.8)
    shot.game.spawn(Mesh("sphere", MIRROR), position=(0, -1, 0), scale=1.8)
    right = [(3, 0, 0), (0.7, 1, 0), (0.5, -1, 0)]
    left = [(-x, y, z) for x, y, z in right]
    for reds, blues in [(right, left), (left, right)]:
        assert all(color[RED] > color[BLUE] + 60 for color in shot.at(*reds))
        assert all(color[BLUE] > color[RED] + 60 for color in shot.at(*blues))
        shot.game.environment.set(sky={"rotation": np.pi})


def test_an_atmosphere_is_blue_on_earth_and_not_on_mars_and_lights_the_scene(studio):
    shot = studio(eye=(0, -2, 5), sky={"kind": "atmosphere", "clouds": 0}, sun={"intensity": 0})
    shot.game.spawn(Mesh("sphere", CHALK), scale=2)
    earth = shot.at((3, 1, 0), (0, 0.7, 0))
    shot.game.environment.set(sky={"atmosphere": {"preset": "mars"}})
    mars = shot.at((3, 1, 0), (0, 0.7, 0))
    assert all(color[BLUE] > color[RED] for color in earth) and all(color[RED] > color[BLUE] for color in mars)


def test_a_picture_does_not_depend_on_the_skies_before_it(studio):
    shot = studio(sky={"preset": "dusk"})
    shot.game.spawn(Mesh("sphere", MIRROR), scale=3)
    first = shot.picture()
    for sky in ({"kind": "atmosphere"}, {"preset": "overcast"}, {"color": "red"}):
        shot.game.environment.set(sky=sky)
        assert np.abs(shot.picture() - first).mean() > 5
    shot.game.environment.reset()
    assert (shot.picture() == first).all()


def test_a_colour_sky_is_flat_and_exact_with_no_tone_curve(studio):
    assert (studio(sky={"color": "#fa0780"}, render={"toneMap": "none"}).picture() == (250, 7, 128)).all()


def test_the_filmic_curve_tells_bright_lights_apart(studio):
    shot = studio(render={"toneMap": "filmic"}, **DARK)
    for x, light in enumerate([0.18, 1, 3]):
        lamp(shot.game, (light,) * 3, position=(2 * x - 2, 0, 0))
    grey, white, brighter = (color[RED] for color in shot.at((-2, 0, 0), (0, 0, 0), (2, 0, 0)))
    assert abs(grey - 118) < 6 and white + 15 < brighter < 255


@pytest.mark.parametrize("quality", [lighting._GPU, lighting._SOFTWARE, lighting._SOFTWARE_IN_A_HURRY])
def test_shadows_fall_near_and_far_and_open_ground_has_none(studio, monkeypatch, quality):
    monkeypatch.setattr(lighting, "_SOFTWARE", quality)
    shot = studio(eye=(0, 3, 5), sun={"direction": [1, -0.5, 0]}, fog={"density": 0}, render={"antialias": "none"})
    shot.game.spawn(Mesh("cube", CHALK), position=(0, -0.5, 0), scale=(200, 1, 200))
    assert np.ptp(shot.picture()[10:, :, RED]) < 12
    shot.game.spawn(Mesh(), position=(-60, 30, -20), scale=(3, 0.01, 80))  # far out of sight
    for z in (2, -3, -12, -30):
        shaded, lit = shot.at((0, 0, z), (2.2 - z / 6, 0, z))
        assert shaded[RED] < lit[RED] - 30


def test_a_layer_of_fog_hides_what_is_low_and_not_what_is_high(studio):
    shot = studio(**DARK | {"fog": {"density": 0.5, "color": "#00f", "height": 0.2, "base": -1.5}})
    lamp(shot.game, (0.5, 0, 0), scale=(1, 4.5, 1))
    low, high = shot.at((0, -2, 0.5), (0, 2, 0.5))
    assert low[BLUE] > low[RED] + 50 and high[RED] > high[BLUE] + 150


@pytest.mark.parametrize("antialias", ["none", "msaa"])
def test_bloom_spreads_only_what_is_over_its_threshold(studio, antialias):
    shot = studio(render={"antialias": antialias}, **DARK)
    lamp(shot.game, position=(-2, 0, 0))
    lamp(shot.game, (0, 0.6, 0), position=(2, 0, 0))
    beside = (-2, 0.9, 0), (2, 0.9, 0)
    assert not np.any(shot.at(*beside))
    shot.game.environment.effect("bloom")
    bright, dim = shot.at(*beside)
    assert bright[RED] > 60 and dim[GREEN] == 0
    assert shot.game.capture(1, 1).size == (1, 1)


def test_a_vignette_darkens_corners_and_a_grade_greys_colours(studio):
    shot = studio(sky={"color": "#c04020"}, effects=[{"kind": "vignette"}, {"kind": "grade", "saturation": 0}])
    picture = shot.picture()
    assert not np.ptp(picture, axis=2).any() and picture[0, 0, RED] < picture[60, 80, RED] - 20


@pytest.mark.parametrize("antialias", ["none", "msaa"])
def test_own_effects_run_in_order_with_depth_time_and_uniforms(studio, project, antialias):
    project.write("depth.glsl", "vec3 effect(vec2 uv) { return vec3(scene_depth(uv) / 9.0, time, 0.0); }")
    project.write("swap.glsl", "uniform float gain;\nvec3 effect(vec2 uv) { return scene(uv).bgr * gain; }")
    effects = [{"kind": "shader", "path": path} for path in ("depth.glsl", "swap.glsl")]
    shot = studio(effects=effects, render={"antialias": antialias})
    shot.game.spawn(Mesh())
    shot.game.environment.effect("swap.glsl", gain=1)
    shot.game.step(30)
    assert shot.at((0, 0, 0)) == pytest.approx([0, 188, 188], abs=2)


def test_a_mistake_in_an_effect_names_its_line_and_the_game_draws_on_without_it(studio, project):
    project.write("wave.glsl", "vec3 effect(vec2 uv) {\n    return scen(uv);\n}")
    shot = studio(effects=[{"kind": "shader", "path": "wave.glsl"}])
    with pytest.raises(TalosError, match=r"wave\.glsl, line 2"):
        shot.picture()
    shot.game.environment.effect("wave.glsl", False)
    assert not shot.picture().any()


def test_a_crowd_of_lamps_behind_the_camera_does_not_put_out_one_in_view(studio):
    shot = studio(**DARK)
    shot.game.spawn(Mesh("cube", CHALK), position=(0, 0, -20), scale=(9, 9, 1))
    shot.game.spawn(Light(range=4), position=(0, 0, -18))
    for _ in range(40):
        shot.game.spawn(Light(range=1), position=(0, 0, 9))
    assert shot.at((0, 0, -19.5))[RED] > 100

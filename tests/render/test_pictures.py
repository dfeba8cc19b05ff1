"""Pictures are judged by their properties, since no two drivers agree on every pixel."""

import numpy as np
import pytest
from pytest import approx

from talos import Controller, Light, Material, Mesh, Quat, TalosError
from talos.render.components import BUILT_IN_MESHES
from talos.render.skies import PRESETS

RED, GREEN, BLUE = range(3)
DOWN = Quat.look_at((0, -1, 0))
DARK = {"sky": {"color": "#000", "intensity": 0}, "sun": {"intensity": 0}}


def hue(color):
    """Return the channel that stands out, or None."""
    _, middle, high = np.argsort(color)
    return high if color[high] > color[middle] + 25 else None


def floor(game):
    game.spawn(Mesh("cube", Material(checker=0)), position=(0, -0.5, 0), scale=(30, 1, 30))


@pytest.mark.parametrize("name", BUILT_IN_MESHES)
def test_a_built_in_mesh_shows_in_its_colour(studio, name):
    shot = studio(eye=(0, 2, 4))
    shot.game.spawn(Mesh(name, "red"))
    middle, beside = shot.at((0, 0, 0), (1.2, 0, 0))
    assert hue(middle) == RED and beside.max() < 5


def test_a_colour_is_numbers_or_hex_or_a_material_and_a_tint_multiplies_it(studio):
    shot = studio()
    looks = [Mesh("cube", (0, 0, 1)), Mesh("cube", "#2c2"), Mesh("cube", Material((0.8, 0, 0))), Mesh(tint=(0, 0, 1))]
    places = [(x, 0, 0) for x in (-2.25, -0.75, 0.75, 2.25)]
    for mesh, place in zip(looks, places, strict=True):
        shot.game.spawn(mesh, position=place)
    assert [hue(color) for color in shot.at(*places)] == [BLUE, GREEN, RED, BLUE]


def test_a_material_override_recolours_one_entity_until_a_restore(studio):
    shot = studio()
    left, _ = (shot.game.spawn(Mesh("cube", "red"), position=(x, 0, 0)) for x in (-1, 1))
    before = shot.game.snapshot()
    left.set("material", base_color=[0, 0.8, 0, 1])
    left.set("material", roughness=1)
    assert [hue(color) for color in shot.at((-1, 0, 0), (1, 0, 0))] == [GREEN, RED]
    shot.game.restore(before)
    assert hue(shot.at((-1, 0, 0))) == RED


def test_a_wrong_override_writes_nothing(studio):
    shot = studio()
    cube = shot.game.spawn(Mesh("cube", "red"))
    with pytest.raises(TalosError, match='did you mean "roughness"'):
        cube.set("material", base_color="blue", rougness=1)
    assert hue(shot.at((0, 0, 0))) == RED


def test_a_hidden_or_despawned_mesh_is_gone(studio):
    shot = studio()
    cube = shot.game.spawn(Mesh())
    seen = [shot.picture().max() > 100]
    for change in (lambda: cube.set("mesh", visible=False), lambda: cube.set("mesh", visible=True), cube.despawn):
        change()
        seen.append(shot.picture().max() > 100)
    assert seen == [True, False, True, False]


def test_a_child_is_drawn_where_its_parent_carries_it(studio):
    shot = studio()
    parent = shot.game.spawn()
    shot.game.spawn(Mesh("cube", "red"), parent=parent, position=(1, 0, 0))
    shot.picture()
    parent.position = (0, 1.5, 0)
    assert [hue(color) for color in shot.at((1, 1.5, 0), (1, 0, 0))] == [RED, None]


@pytest.mark.parametrize("name", ["capsule", "cube"])
def test_a_mesh_on_a_controller_fills_its_capsule_from_the_feet_up(studio, name):
    shot = studio(eye=(0, 0, 8))
    shot.game.spawn(Mesh(name, "red"), Controller(radius=0.5, height=3))
    probes = [(0, 0.2, 0), (0, 2.8, 0), (0.35, 1.5, 0), (0, -0.2, 0), (0, 3.4, 0), (0.7, 1.5, 0)]
    assert [hue(color) for color in shot.at(*probes)] == [RED] * 3 + [None] * 3


@pytest.mark.parametrize("name", ["cube", "sphere"])
@pytest.mark.parametrize("scale", [(-2, 2, 2), (2, -2, 2), (-2, -2, -2)])
def test_a_mirrored_mesh_is_not_lit_inside_out(studio, name, scale):
    shot = studio(eye=(2, 3, 4))
    thing = shot.game.spawn(Mesh(name), scale=2)
    plain = shot.picture()
    thing.scale = scale
    assert np.abs(shot.picture() - plain).mean() < 0.5


@pytest.mark.parametrize(("shadows", "casts"), [(True, True), (True, False), (False, True)])
def test_the_sun_casts_a_shadow_the_way_it_shines_unless_told_not_to(studio, shadows, casts):
    shot = studio(eye=(0, 8, 4), sun={"direction": [1, -1, 0]}, render={"shadows": shadows})
    floor(shot.game)
    shot.game.spawn(Mesh(cast_shadow=casts), position=(0, 2, 0))
    shaded, lit = shot.at((2, 0, 0), (-2, 0, 0))
    assert (shaded.sum() < lit.sum() - 90) == (shadows and casts)


def test_a_shadow_has_a_soft_edge_and_the_floor_does_not_shadow_itself(studio):
    shot = studio(eye=(0, 3, 0.01), sun={"direction": [1, -1, 0]}, render={"antialias": "none"})
    floor(shot.game)
    shot.game.spawn(Mesh(), position=(-10, 5, 0), scale=(10, 0.01, 10))
    row = shot.picture()[60, :, RED]
    assert ((row > row.min() + 10) & (row < row.max() - 10)).sum() >= 2
    assert np.ptp(row[110:]) < 8


def test_a_point_light_colours_what_is_in_range_while_it_is_on(studio):
    shot = studio(eye=(0, 10, 1), **DARK)
    floor(shot.game)
    lamp = shot.game.spawn(Light("point", "#00f", range=3), position=(0, 1, 0))
    under, near, beyond = shot.at((0, 0, 0), (1.5, 0, 0), (4, 0, 0))
    assert hue(under) == BLUE and under[BLUE] > near[BLUE] > 30 and beyond.max() < 5
    lamp.set("light", on=False)
    assert shot.picture().max() < 5


def test_a_spot_lights_its_cone_and_a_directional_light_everything(studio):
    shot = studio(eye=(0, 10, 1), **DARK)
    floor(shot.game)
    shot.game.spawn(Light("spot", "#f00", intensity=4, angle=40), position=(0, 4, 0), rotation=DOWN)
    assert [hue(color) for color in shot.at((0.8, 0, 0), (2, 0, 0))] == [RED, None]
    shot.game.spawn(Light("directional", "#0f0"), position=(0, -50, 0), rotation=DOWN)
    assert [hue(color) for color in shot.at((5, 0, 0), (-5, 0, 3))] == [GREEN, GREEN]


def test_of_very_many_lights_the_nearest_shine(studio):
    shot = studio(eye=(0, 10, 1), **DARK)
    floor(shot.game)
    for x in range(400, -1, -10):
        shot.game.spawn(Light(range=3), position=(x, 1, 0))
    assert shot.at((0, 0, 0)).min() > 150


def test_an_emissive_surface_shows_in_the_dark_as_it_was_written(studio):
    shot = studio(**DARK)
    shot.game.spawn(Mesh("cube", Material(emissive="#c08020")))
    assert shot.at((0, 0, 0)) == approx([0xC0, 0x80, 0x20], abs=2)


def test_very_bright_light_rolls_off_rather_than_clipping(studio):
    shot = studio(**DARK)
    for x, glow in (-1, 1), (1, 2):
        shot.game.spawn(Mesh("cube", Material(emissive=(glow, glow, glow))), position=(x, 0, 0))
    bright, brighter = shot.at((-1, 0, 0), (1, 0, 0))
    assert 230 < bright[RED] < brighter[RED] < 255


def test_fog_hides_what_is_far_and_not_what_is_near(studio):
    shot = studio(fog={"density": 0.03, "color": "#00f"})
    shot.game.spawn(Mesh("cube", "red"), position=(-1, 0, 1))
    shot.game.spawn(Mesh("cube", "red"), position=(20, 0, -80), scale=20)
    assert [hue(color) for color in shot.at((-1, 0, 1), (20, 0, -80))] == [RED, BLUE]


def test_the_default_sky_is_blue_and_each_preset_differs(studio):
    skies = {name: studio(eye=(0, -2, 5), sky={"preset": name}).picture().mean(axis=(0, 1)) for name in PRESETS}
    assert hue(skies["clear-noon"]) == BLUE and skies["night"].sum() < skies["dusk"].sum() < skies["clear-noon"].sum()
    assert len({tuple(sky // 8) for sky in skies.values()}) == len(PRESETS)


@pytest.mark.parametrize(("antialias", "smooth"), [("none", False), ("fxaa", True), ("msaa", True), ("auto", True)])
def test_anti_aliasing_softens_a_slanted_edge(studio, antialias, smooth):
    shot = studio(render={"antialias": antialias}, **DARK)
    shot.game.spawn(Mesh("cube", Material(emissive="#ccc")), scale=2, rotation=Quat.from_euler(0, 0, 0.3))
    red = shot.picture()[..., RED]
    assert (((red > 25) & (red < 180)).sum() > 60) == smooth


def test_an_orthographic_camera_draws_near_and_far_alike(studio):
    shot = studio()
    shot.game["eye"].set("camera", ortho_height=6)
    shot.game.spawn(Mesh(), position=(-2, 0, 0))
    shot.game.spawn(Mesh(), position=(2, 0, -30))
    covered = shot.picture().max(axis=2) > 60
    assert (covered[:, :80].sum(), covered[:, 80:].sum()) == (approx(400, abs=45), approx(400, abs=45))

"""The sums behind the light, which need no OpenGL."""

from typing import get_args

import numpy as np
import pytest

from talos import Quat, Vec3
from talos.camera.lens import Lens
from talos.core.view import View
from talos.render import panorama
from talos.render.air import AIRS
from talos.render.daylight import daylight
from talos.render.shadows import cascades
from talos.render.skies import PRESETS
from talos.scene.look import AirPreset, Atmosphere, Sky, SkyPreset, Sun

RAYS = panorama.directions(panorama.SIZE)
SUN = np.array([0.48, 0.6, -0.64])


def test_every_preset_that_a_scene_may_name_exists():
    assert (set(PRESETS), set(AIRS)) == (set(get_args(SkyPreset)), set(get_args(AirPreset)))


def test_an_even_sky_lights_every_face_and_roughness_alike():
    even = np.full(RAYS.shape, 0.5, np.float32)
    assert panorama.soft_light(even)[:, 0] == pytest.approx([0.5, *[0] * 8], abs=0.003)
    assert all(level == pytest.approx(0.5, abs=1e-3) for level in panorama.blurs(even))


def test_a_blur_stays_where_its_light_is():
    spot = np.repeat(RAYS @ SUN > 0.99, 3).reshape(RAYS.shape).astype(np.float32)
    for level in panorama.blurs(spot):
        centre = np.tensordot(level[..., 0], panorama.directions(level.shape[1::-1]), 2)
        assert centre @ SUN / np.linalg.norm(centre) > 0.98


def test_a_panoramas_sun_is_found_and_not_counted_twice():
    sky = np.full(RAYS.shape, 0.3, np.float32)
    sky[RAYS @ SUN > 0.999] = 1000  # 0.002 pi steradians, which gives a face 2
    to_sun, light, rest = panorama.split_sun(sky)
    assert to_sun == pytest.approx(SUN, abs=0.02) and light == pytest.approx(2, rel=0.15)
    assert panorama.soft_light(rest)[0] == pytest.approx(0.3, abs=0.01)


def test_a_black_panorama_gives_no_light():
    to_sun, light, _ = panorama.split_sun(np.zeros(RAYS.shape, np.float32))
    assert to_sun[1] > 0 and not light.any()


def test_an_atmospheres_sun_reddens_and_sets_and_its_sky_darkens(game):
    noon, evening, night = (daylight(game, Sky(atmosphere=Atmosphere(elevation=e)), Sun()) for e in (60, 4, -30))
    assert noon.sun_color[2] > 2 * evening.sun_color[2] and night.sun_intensity == 0
    assert noon.dome.backdrop[20].mean() > 10 * night.dome.backdrop[20].mean() and night.dome.stars > noon.dome.stars


@pytest.mark.parametrize("elevation", [-90, 0, 90])
@pytest.mark.parametrize("density", [0, 10])
def test_an_atmosphere_at_its_limits_is_still_light(game, elevation, density):
    light = daylight(game, Sky(atmosphere=Atmosphere(elevation=elevation, density=density)), Sun())
    assert all(0 <= each.min() <= each.max() < 1000 for each in (light.dome.backdrop, light.sunlight))


def test_an_atmosphere_follows_a_sun_that_is_given(game):
    light = daylight(game, Sky(kind="atmosphere", rotation=2), Sun(direction=(1, -0.05, 0)))
    assert light.to_sun[0] < -0.99 and light.sun_color[2] < 0.5


def lens(position, looking):
    return Lens(View(position=Vec3(*position), rotation=Quat.look_at(looking)), 16 / 9)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_cascades_cover_the_view_and_are_sharpest_near_the_eye(count):
    view = lens((3, 2, 1), (1, -0.3, -1))
    passes = cascades(view, SUN, 60, count, 1024)
    assert passes[0].texel < passes[-1].texel / 3.5
    for x, y in [(0, 0), (1, 1), (0.5, 0.5), (0, 1)]:
        origin, way = view.ray(x, y)
        for metres in (0.2, 5, 20, 55):
            assert min(np.abs(each.clip[:3] @ (*(origin + way * metres), 1)).max() for each in passes) < 0.96


def test_shadows_keep_their_grid_as_the_camera_moves_and_turns():
    first, second = (
        cascades(lens(*pose), SUN, 60, 3, 1024) for pose in [((0, 2, 0), (0, 0, -1)), ((0.37, 3, 9), (1, 1, 0))]
    )
    for a, b in zip(first, second, strict=True):
        texels = (a.clip - b.clip)[:2, 3] * 512
        assert a.texel == b.texel and texels == pytest.approx(np.round(texels), abs=1e-6)

"""What an environment's sky and sun come to, once presets are filled in and panoramas read. It needs no OpenGL."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from talos.assets.colors import light_color, linear
from talos.camera.lens import Floats
from talos.errors import TalosError
from talos.render import air, panorama
from talos.render.panorama import LUMA, Pixels
from talos.render.skies import PRESETS
from talos.scene.look import Atmosphere, Sky, Sun

if TYPE_CHECKING:
    from talos.assets.envmaps import Envmap
    from talos.core.app import App

_FROM_THE_FRONT = (0.35, -0.5, -0.8)
_BEARING = (-0.84, 0.54)  # x and z of the way to an atmosphere's sun, before the sky is turned
_SUN_STEPS = 300  # in a radian
_PLAIN_TURBIDITY = 2.5  # of the procedural presets
_NOTHING = np.zeros(3)


@dataclass(frozen=True)
class Dome:
    """A sky before it is turned and scaled, and the light that comes with it."""

    to_sun: Floats
    sunlight: Floats
    soft_light: Floats  # as panorama.soft_light gives it
    gradient: Floats = field(default_factory=lambda: np.zeros((3, 3)))  # zenith, horizon, below
    backdrop: Pixels | None = None  # shown in place of the gradient
    reflected: Pixels | None = None  # the backdrop, small and with no sun
    cloud: Floats = field(default_factory=_NOTHING.copy)
    cloud_cover: float = 0.0
    haze: float = 0.0  # how far up the horizon's colour reaches, from 0 to 1
    glow: float = 0.0
    stars: float = 0.0
    disc: bool = False  # whether to draw the sun
    moon: bool = False


@dataclass(frozen=True)
class Daylight:
    sky: Sky  # the default one, if the one asked for could not be had
    dome: Dome
    to_sun: Floats
    sun_color: Floats
    sun_intensity: float
    findings: tuple[str, ...] = ()

    @property
    def sunlight(self) -> Floats:
        return self.sun_color * self.sun_intensity


def daylight(app: App, sky: Sky, sun: Sun, flat: bool = False) -> Daylight:
    """Resolve a sky and a sun. A `flat` view is lit from the front, so that colours show."""
    findings: tuple[str, ...] = ()
    turn = turning(sky.rotation)
    chosen = None if sun.direction is None else _unit(np.negative(sun.direction))
    if sky.kind == "hdr":
        try:
            dome = _photographed(app.assets._load(str(sky.asset), "envmap"))
        except TalosError as error:
            sky, findings = Sky(intensity=sky.intensity, rotation=sky.rotation), (str(error),)
    plain = structs.replace(sky, intensity=1.0, rotation=0.0)
    if sky.kind == "atmosphere":
        settings = sky.atmosphere or Atmosphere()
        natural = _risen(settings) if chosen is None else turn.T @ chosen
        # The sky follows the sun in steps too small to see, so that a slow day does not make one for every picture.
        nearly = tuple(np.round(natural * _SUN_STEPS).tolist())
        dome = _scattered(structs.replace(plain, atmosphere=structs.replace(settings, elevation=None)), nearly)
    else:
        dome = dome if sky.kind == "hdr" else _painted(plain, flat)
        natural = dome.to_sun
    to_sun = chosen if chosen is not None else turn @ (-_unit(np.array(_FROM_THE_FRONT)) if flat else natural)
    strength = float(dome.sunlight.max())
    color = light_color(sun.color) if sun.color else dome.sunlight / strength if strength else np.ones(3)
    if sun.intensity is not None:
        strength = sun.intensity
    elif sky.kind == "hdr":  # its sun is part of the picture
        strength *= sky.intensity
    risen = flat or to_sun[1] >= 0
    return Daylight(sky, dome, to_sun, np.array(color), strength if risen else 0.0, findings)


def turning(rotation: float) -> Floats:
    """Return the matrix that turns a sky about +Y."""
    sin, cos = math.sin(rotation), math.cos(rotation)
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


@lru_cache(8)
def _painted(sky: Sky, flat: bool) -> Dome:
    preset = PRESETS[sky.preset]
    to_sun = -_unit(np.array(preset.sun_direction))
    above, below = np.array(linear(preset.from_above)), np.array(linear(preset.from_below))
    soft = np.zeros((9, 3))
    soft[0], soft[2] = (above + below) / 2, (above - below) / 2
    dome = Dome(to_sun, np.multiply(linear(preset.sun_color), preset.sun_intensity), soft, moon=preset.moon)
    if sky.kind == "color":
        return replace(dome, gradient=np.array([linear(sky.color)] * 3))
    haze = ((sky.turbidity or _PLAIN_TURBIDITY) - _PLAIN_TURBIDITY) / (10 - _PLAIN_TURBIDITY)
    # In 2D a busy sky would compete with the game in front of it.
    cover = preset.cloud_cover ** (1.5 if flat else 1) if sky.clouds is None else sky.clouds
    return replace(
        dome,
        sunlight=dome.sunlight * (1 - 0.3 * haze),
        gradient=np.array([linear(preset.zenith), linear(preset.horizon), linear(preset.below)]),
        cloud=np.array(linear(preset.cloud)),
        cloud_cover=cover,
        haze=haze,
        glow=preset.glow,
        stars=preset.stars,
        disc=cover < 0.7,
    )


def _risen(settings: Atmosphere) -> Floats:
    rise = math.radians(air.AIRS[settings.preset].elevation if settings.elevation is None else settings.elevation)
    return _unit(np.array([_BEARING[0] * math.cos(rise), math.sin(rise), _BEARING[1] * math.cos(rise)]))


@lru_cache(2)
def _scattered(sky: Sky, sunward: tuple[float, ...]) -> Dome:
    settings = sky.atmosphere or Atmosphere()
    gases = air.AIRS[settings.preset]
    gases = replace(gases, turbidity=sky.turbidity or gases.turbidity)
    to_sun = _unit(np.array(sunward))
    pixels = air.scattered(gases, settings.density, to_sun)
    soft = panorama.soft_light(pixels)
    # Half greyed, since walls and trees send back sunlight that a bare sky knows nothing of.
    soft = (soft + (soft @ LUMA)[:, None]) / 2
    dark = min(max(1 - float(soft[0] @ LUMA) / 0.08, 0), 1)
    soft[0] += np.multiply((0.03, 0.042, 0.09), dark)  # a night in which a game can still be played
    cover = gases.cloud_cover if sky.clouds is None else sky.clouds
    cloud = air.sunlight(gases, settings.density, to_sun[1] + 0.03) * 0.7 + pixels[: len(pixels) // 2].mean((0, 1))
    sunlight = air.sunlight(gases, settings.density, to_sun[1])
    return Dome(
        to_sun, sunlight, soft, backdrop=pixels, reflected=pixels, cloud=cloud, cloud_cover=cover, stars=dark**2,
        disc=cover < 0.7,
    )  # fmt: skip


@lru_cache(2)
def _photographed(envmap: Envmap) -> Dome:
    to_sun, sunlight, rest = panorama.split_sun(envmap.pixels)
    return Dome(to_sun, sunlight, panorama.soft_light(rest), backdrop=envmap.pixels, reflected=rest)


def _unit(vector: Floats) -> Floats:
    vector = vector / np.abs(vector).max()  # first, or the squares of a tiny or a huge one are out of range
    return np.asarray(vector / np.linalg.norm(vector), np.float64)

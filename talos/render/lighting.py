"""All the light of one picture, as shaders/lighting.glsl takes it: sky, sun and shadows, lamps and fog."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.assets.colors import linear
from talos.camera.lens import Lens
from talos.render.context import is_software
from talos.render.daylight import daylight
from talos.render.frame import Stats
from talos.render.lamps import MOST_LAMPS
from talos.render.shadows import Cascade, ShadowMap, cascades
from talos.render.sky import SkyPainter
from talos.scene.look import Environment, Fog, RenderSettings

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App

_LARGEST_CASCADE = 2048


@dataclass(frozen=True)
class _Quality:
    cascades: int
    side: float  # of a cascade, as a multiple of the picture's height
    taps: int  # along each side of the square of lookups that softens a shadow's edge


_GPU = _Quality(4, 3.0, 3)
_SOFTWARE = _Quality(3, 2.0, 2)
_SOFTWARE_IN_A_HURRY = _Quality(2, 1.7, 2)


class Lighting:
    """For each picture: `prepare`, draw the casters in `shadow_passes`, the surfaces with `uniforms`, then the sky.

    Programs that include lighting.glsl or atmosphere.glsl are built with `defines`, which vary by picture.
    Texture units 14 and 15 must be left alone.
    """

    def __init__(self, gl: moderngl.Context, settings: RenderSettings, app: App, real_time: bool = False) -> None:
        self._gl, self._settings, self._app = gl, settings, app
        self.software = is_software(gl)
        self._quality = (_SOFTWARE_IN_A_HURRY if real_time else _SOFTWARE) if self.software else _GPU
        self.defines: dict[str, int] = {}
        self._shadows, self._sky = ShadowMap(gl), SkyPainter(gl)
        self.cascades: list[Cascade] = []
        self.uniforms: dict[str, ArrayLike] = {}

    def prepare(self, lens: Lens, environment: Environment, lamps: NDArray[np.float32] | None, height: int) -> None:
        """Work out `cascades`, `defines` and `uniforms` for a picture `height` pixels high. It binds other targets."""
        light = daylight(self._app, environment.sky, environment.sun, lens.flat)
        self._lens, self._dome = lens, light.dome
        quality, self.cascades = self._quality, []
        side = min(128 * math.ceil(max(height, 200) * quality.side / 128), _LARGEST_CASCADE)
        side *= 2 if lens.orthographic else 1  # it has one cascade
        if self._settings.shadows and light.sunlight.any():
            self.cascades = cascades(lens, light.to_sun, self._settings.shadow_distance, quality.cascades, side)
        self.defines = {
            "CASCADES": quality.cascades * self._settings.shadows,
            "SHADOW_TAPS": quality.taps,
            # Software OpenGL runs a loop's body even for no lamps, which costs a surface a fifth more.
            "LAMPS": 0 if self.software and (lamps is None or not len(lamps)) else MOST_LAMPS,
            "PICTURED_SKY": light.dome.backdrop is not None,
        }
        self.uniforms = {
            "eye": (*-lens.forward, 0) if lens.orthographic else (*lens.position, 1),
            **self._sky.prepare(light),
            **self._shadows.prepare(self.cascades, side, quality.cascades),
            **_fog(environment.fog),
            **_lamps(lamps),
        }

    def shadow_passes(self) -> Iterator[Cascade]:
        """Yield each cascade, with the target and the depth test set for its casters."""
        return self._shadows.fill(self.cascades)

    def draw_sky(self, stats: Stats) -> None:
        """Draw the sky. After what is opaque, it shades only the pixels that nothing covers."""
        self._gl.enable_only(self._gl.DEPTH_TEST)
        self._gl.depth_func = "<="
        self._sky.draw(self._dome, self._lens, self.uniforms, stats)


def _fog(fog: Fog) -> dict[str, ArrayLike]:
    return {
        "fog_density": float(fog.density),
        "fog_color": (0, 0, 0, 0) if fog.color is None else (*linear(fog.color), 1),
        "fog_layer": (fog.base, 0 if fog.height is None else 1 / fog.height),
    }


def _lamps(lamps: NDArray[np.float32] | None) -> dict[str, ArrayLike]:
    if lamps is None or not len(lamps):
        return {"lamp_count": 0}
    rows = np.zeros((MOST_LAMPS, 3, 4), np.float32)
    rows[: len(lamps)] = lamps
    return {"lamp_count": len(lamps), "lamp_place": rows[:, 0], "lamp_light": rows[:, 1], "lamp_cone": rows[:, 2]}

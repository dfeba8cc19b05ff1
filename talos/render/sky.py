"""The sky in OpenGL: draws it behind everything, and keeps the blurred copy of it that surfaces reflect."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.camera.lens import Lens
from talos.render import panorama, programs
from talos.render.daylight import Daylight, Dome, turning
from talos.render.frame import Stats
from talos.render.panorama import SIZE, Pixels

if TYPE_CHECKING:
    import moderngl

_CLOUD_UNIT, _BACKDROP_UNIT, _REFLECTION_UNIT = 12, 13, 15
_BRIGHTEST = 60_000  # a half float holds little more


class SkyPainter:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._passes: dict[tuple[bool, ...], programs.ScreenPass] = {}
        self._clouds = gl.texture(_cloud_pattern().shape, 1, _cloud_pattern())
        self._backdrop = self._panorama((1, 1))
        self._reflection = self._panorama(SIZE)
        self._reflection.build_mipmaps(0, 4)
        self._sketch = gl.framebuffer(gl.texture(SIZE, 4, dtype="f4"))
        self._dome: Dome | None = None

    def prepare(self, light: Daylight) -> dict[str, ArrayLike]:
        """Bind this sky's textures, making them if it is new, and return its uniforms."""
        dome, strength = light.dome, light.sky.intensity
        if dome is not self._dome:
            self._dome = dome
            self._bake(dome)
        self._reflection.use(_REFLECTION_UNIT)
        turn = turning(light.sky.rotation)
        soft = dome.soft_light.copy()
        if dome.backdrop is None:  # faces that look away from the sun get less, so that shapes read in the shade too
            soft[1:4] += 0.2 * np.outer(turn.T @ light.to_sun, soft[0])
        return _uniforms(dome, strength) | {
            "sky_turn": (turn[0, 2], turn[0, 0]),
            "soft_light": soft * strength,
            "to_sun": light.to_sun,
            "sunlight": light.sunlight,
            "sun_in_sky": light.sunlight * dome.disc,
        }

    def draw(self, dome: Dome, lens: Lens, uniforms: dict[str, ArrayLike], stats: Stats) -> None:
        """Draw the sky that was prepared wherever nothing else has been drawn."""
        view: dict[str, ArrayLike] = {
            # A 2D game has the horizon at the foot of the picture, not across the middle.
            "view_forward": lens.forward
            + lens.up * lens.slope * 1.05 * (lens.flat and dome.reflected is dome.backdrop),
            "view_right": lens.right * lens.slope * lens.aspect,
            "view_up": lens.up * lens.slope,
            "all_round": 0,
        }
        self._clouds.use(_CLOUD_UNIT)
        self._backdrop.use(_BACKDROP_UNIT)
        self._pass(dome).draw(uniforms | view, stats)

    def _pass(self, dome: Dome) -> programs.ScreenPass:
        plain = dome.backdrop is None and not np.ptp(dome.gradient, axis=0).any()
        key = (plain, dome.backdrop is not None, dome.cloud_cover > 0, dome.stars > 0)
        if key not in self._passes:
            defines = dict(zip(("PLAIN", "PICTURED_SKY", "CLOUDS", "STARS"), key, strict=True))
            self._passes[key] = programs.ScreenPass(self._gl, "sky", **defines)
        return self._passes[key]

    def _bake(self, dome: Dome) -> None:
        if dome.backdrop is not None:
            pixels, largest = dome.backdrop, self._gl.info["GL_MAX_TEXTURE_SIZE"]
            if pixels.shape[1] > largest:
                pixels = panorama.shrunk(pixels, (largest, largest // 2))
            self._backdrop.release()
            self._backdrop = self._panorama((pixels.shape[1], pixels.shape[0]))
            self._backdrop.write(_halves(pixels))
        reflected = self._sketched(dome) if dome.reflected is None else dome.reflected
        for level, pixels in enumerate(panorama.blurs(reflected)):
            self._reflection.write(_halves(pixels), level=level)

    def _sketched(self, dome: Dome) -> Pixels:
        """Return what a mirror shows of a painted sky: the sky above, and in place of what is below it, ground."""
        up = panorama.directions(SIZE)[..., 1:2]
        middle, slope = dome.soft_light[0], dome.soft_light[2]
        if np.ptp(dome.gradient, axis=0).any():
            self._sketch.use()
            self._clouds.use(_CLOUD_UNIT)
            self._gl.enable_only(self._gl.NOTHING)
            still: dict[str, ArrayLike] = {
                "sky_turn": (0.0, 1.0),
                "to_sun": dome.to_sun,
                "sun_in_sky": np.zeros(3),
                "fog_color": np.zeros(4),
            }
            self._pass(dome).draw({**_uniforms(dome, 1.0), **still, "stars": 0.0, "all_round": 1}, Stats())
            sky = np.frombuffer(self._sketch.read(components=3, dtype="f4"), np.float32).reshape(*up.shape[:2], 3)
            sky = sky * 0.7 + dome.gradient[1] * 0.3  # paler, or gold would turn green under a deep blue zenith
        else:  # a flat colour would leave metal flat too, so it shows a soft studio light
            sky = (middle + slope) * (1.2 + 1.6 * (1 - np.abs(up)) ** 3)
        ground = (middle - slope) * (1.1 + 0.6 * (1 + up) ** 3)
        return np.asarray(ground + (sky - ground) * np.clip(up * 16 + 0.5, 0, 1), np.float32)

    def _panorama(self, size: tuple[int, int]) -> moderngl.Texture:
        texture = self._gl.texture(size, 3, dtype="f2")
        texture.repeat_y = False
        return texture


def _uniforms(dome: Dome, strength: float) -> dict[str, ArrayLike]:
    zenith, horizon, below = dome.gradient * strength
    return {
        "zenith": zenith,
        "horizon": horizon,
        "below": below,
        "sky_haze": float(dome.haze),
        "sky_glow": dome.sunlight * dome.glow * strength,
        "sky_strength": float(strength),
        "cloud": dome.cloud * strength,
        "cloud_cover": float(dome.cloud_cover),
        "stars": float(dome.stars * strength),
        "clouds": _CLOUD_UNIT,
        "backdrop": _BACKDROP_UNIT,
        "reflection": _REFLECTION_UNIT,
    }


def _halves(pixels: Pixels) -> bytes:
    return np.minimum(pixels, _BRIGHTEST).astype(np.float16).tobytes()


@cache
def _cloud_pattern(side: int = 256) -> NDArray[np.uint8]:
    """Return soft noise that tiles. Baked once, it costs a pixel one lookup where octaves of noise cost dozens."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side, 1 / side), np.fft.fftfreq(side, 1 / side)))
    phase = np.exp(2j * np.pi * np.random.default_rng(3).random((side, side)))
    noise = np.fft.ifft2(phase * (frequency > 2) / (frequency + 3) ** 2.1).real
    pattern: NDArray[np.uint8] = np.clip(128 + 44 * noise / noise.std(), 0, 255).astype(np.uint8)
    return pattern

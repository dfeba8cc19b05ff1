"""Sky presets, and what a scene's environment comes to once its preset is filled in."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.assets.colors import light_color, linear
from talos.scene.look import Environment


@dataclass(frozen=True)
class Preset:
    zenith: str
    horizon: str
    below: str
    cloud: str
    cloud_cover: float
    sun_direction: tuple[float, float, float]
    sun_color: str
    sun_intensity: float
    from_above: str  # the soft light on a face that looks up,
    from_below: str  # and on one that looks down


PRESETS = {
    "clear-noon": Preset(
        "#2a84de", "#cfe8f7", "#74aadb", "#ffffff", 0.42, (0.55, -0.76, -0.35), "#fff1da", 1.0, "#92a8cc", "#8a8276"
    ),
    "golden-hour": Preset(
        "#4f80c4", "#ffd9a6", "#b59a92", "#ffe6c8", 0.45, (0.8, -0.4, -0.45), "#ffcb8c", 1.35, "#909cc4", "#8a7464"
    ),
    "dusk": Preset(
        "#27306b", "#f2946b", "#54466e", "#d98a8c", 0.45, (0.6, -0.2, 0.77), "#ff9c63", 0.9, "#7478a8", "#5c4a52"
    ),
    "overcast": Preset(
        "#9aa6b5", "#d3d8de", "#a3abb5", "#c6ccd4", 0.8, (0.35, -0.87, -0.35), "#f2f4f7", 0.3, "#c4cad4", "#8c8a86"
    ),
    "night": Preset(
        "#070c22", "#22325c", "#0d1430", "#2b385c", 0.35, (0.4, -0.6, 0.69), "#a9c0ff", 0.2, "#3c4a78", "#232840"
    ),
}  # fmt: skip
_FROM_THE_FRONT = (0.35, -0.5, -0.8)


def daylight(environment: Environment, flat: bool = False) -> dict[str, ArrayLike]:
    """Return the uniforms of shaders/atmosphere.glsl. A `flat` view is lit from the front, so that colours show."""
    sky, sun, fog = environment.sky, environment.sun, environment.fog
    preset = PRESETS[sky.preset]
    if sky.color is not None:
        preset = replace(preset, cloud_cover=0.0)
    elif flat:  # a busy sky would compete with the game in front of it
        preset = replace(preset, cloud_cover=preset.cloud_cover**1.5)
    sin, cos = math.sin(sky.rotation), math.cos(sky.rotation)
    x, y, z = _FROM_THE_FRONT if flat else preset.sun_direction
    travel = np.array(sun.direction or (x * cos + z * sin, y, z * cos - x * sin))
    travel /= np.abs(travel).max()
    strength = preset.sun_intensity if sun.intensity is None else sun.intensity
    sunlight = np.multiply(light_color(sun.color or preset.sun_color), strength)
    backdrop = {name: sky.color or getattr(preset, name) for name in ("zenith", "horizon", "below", "cloud")}
    ambient = {"from_above": preset.from_above, "from_below": preset.from_below}
    return {
        **{name: np.multiply(linear(color), sky.intensity) for name, color in (backdrop | ambient).items()},
        "cloud_cover": preset.cloud_cover,
        "sky_turn": (sin, cos),
        "to_sun": -travel / np.linalg.norm(travel),
        "sunlight": sunlight,
        "sun_in_sky": sunlight * (sky.color is None) * (preset.cloud_cover < 0.7),
        "fog_density": float(fog.density),
        "fog_color": (0, 0, 0, 0) if fog.color is None else (*linear(fog.color), 1),
    }


def cloud_pattern(side: int = 256) -> NDArray[np.uint8]:
    """Return soft noise that tiles. Baked once, it costs a pixel one lookup where octaves of noise cost dozens."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side, 1 / side), np.fft.fftfreq(side, 1 / side)))
    phase = np.exp(2j * np.pi * np.random.default_rng(3).random((side, side)))
    noise = np.fft.ifft2(phase * (frequency > 2) / (frequency + 3) ** 2.1).real
    pattern: NDArray[np.uint8] = np.clip(128 + 44 * noise / noise.std(), 0, 255).astype(np.uint8)
    return pattern

"""The `atmosphere` sky: sunlight scattered once by the gas and the dust round a planet."""

import math
from dataclasses import dataclass

import numpy as np

from talos.assets.colors import Rgb
from talos.camera.lens import Floats
from talos.render.panorama import SIZE, Pixels, directions

_RADIUS, _TOP, _EYE = 6360.0, 60.0, 0.2  # kilometres, as are all lengths here
_GAS_HEIGHT, _DUST_HEIGHT = 8.0, 1.2  # over which each thins by a factor of e
_OZONE = np.array([1.6e-3, 5.5e-3, 0.2e-3])  # it keeps the zenith blue at dusk
_STEPS = 20
_FORWARD = 0.76  # how much dust favours the way that light was already going
_GAIN = 11.0  # stands for light scattered more than once, and for the eye, to which a sky is as bright as sunlit ground
_TWILIGHT = np.array([0.2, 0.13, 0.17])  # from high air beyond the horizon, which one bounce does not reach
_NIGHT = np.array([0.004, 0.007, 0.02])


@dataclass(frozen=True)
class Air:
    gas: Rgb  # scattering for each kilometre, at the ground
    dust: Rgb  # how much of each colour it scatters, for what it takes out of a ray
    turbidity: float
    elevation: float
    ground: Rgb
    cloud_cover: float


_EARTH, _SOIL = (5.8e-3, 13.5e-3, 33.1e-3), (0.24, 0.22, 0.18)
AIRS = {
    "earth-clear": Air(_EARTH, (1, 1, 1), 2.2, 48, _SOIL, 0.3),
    "earth-hazy": Air(_EARTH, (1.2, 1.2, 1.2), 8, 30, _SOIL, 0.2),
    "earth-sunset": Air(_EARTH, (1, 0.85, 0.7), 3.5, 5.5, _SOIL, 0.35),
    "mars": Air((24e-3, 12.5e-3, 6e-3), (1, 0.7, 0.45), 6, 40, (0.36, 0.18, 0.1), 0.0),
    "alien": Air((5e-3, 24e-3, 17e-3), (0.9, 0.7, 1), 3, 32, (0.22, 0.18, 0.26), 0.3),
}


def sunlight(air: Air, density: float, sine: float) -> Floats:
    """Return the light that reaches the ground from a sun whose elevation has this sine."""
    setting = min(max(sine / 0.06, 0), 1)
    through: Floats = _to_space(air, density, np.array(_EYE), np.array(max(sine, 0))) ** 0.7
    # The eye makes up for what a low sun loses, and sees only its colour.
    return through / max(float(through.max()), 1e-6) * (1.5 - 0.5 * sine) * setting


def scattered(air: Air, density: float, to_sun: Floats) -> Pixels:
    """Return the sky as a panorama. Below the horizon it fades from haze to the colour of the ground."""
    rays = directions(SIZE)
    # The light scattered along a ray hardly depends on its bearing, so each row of the picture is marched once.
    up = rays[:, :1, 1].astype(np.float64)
    sine = np.abs(up) + 0.015
    start = _RADIUS + _EYE
    length = np.sqrt((start * sine) ** 2 + (_RADIUS + _TOP) ** 2 - start**2) - start * sine
    edges = length * np.linspace(0, 1, _STEPS + 1) ** 2.5
    along, step = (edges[:, 1:] + edges[:, :-1]) / 2, np.diff(edges)
    height = np.sqrt(start**2 + along**2 + 2 * start * along * sine) - _RADIUS
    gas, dust = ((np.exp(-height / scale) * step)[..., None] for scale in (_GAS_HEIGHT, _DUST_HEIGHT))
    gas, dust = gas * air.gas * density, dust * _dustiness(air) * density
    lost = gas + dust + 1e-12
    reaching = np.exp(lost - np.cumsum(lost, axis=1)) * -np.expm1(-lost) / lost
    # Light that has been scattered before has come by shorter ways than the sun's, and is less red.
    direct = _to_space(air, density, height, np.full_like(height, to_sun[1]))
    indirect = _to_space(air, density, height + 7, np.full_like(height, to_sun[1] + 0.02))
    by_gas, by_dust = ((part * reaching * direct).sum(1, keepdims=True) for part in (gas, dust * air.dust))
    again = ((gas + dust * air.dust) * reaching * indirect).sum(1, keepdims=True)
    gain = _GAIN / (4 * math.pi) * (1 + 1.6 * min(max(1 - to_sun[1] / 0.1, 0), 2))  # eyes open as the light goes
    afterglow = _TWILIGHT * air.gas / max(air.gas) * math.exp(-(((to_sun[1] - 0.03) / 0.13) ** 2))
    dim = (_NIGHT + afterglow) * min(density, 1) * (1 + (1 - np.abs(up[..., None])) ** 4)
    # Each row mixes three colours by the angle to the sun: an even one, the gas's and the dust's.
    colors = np.concatenate([again * 0.4 * gain + dim, by_gas * 0.6 * gain, by_dust * 0.35 * gain], 1)
    cosine = rays @ to_sun.astype(np.float32)
    spread = 1 + _FORWARD**2 - 2 * _FORWARD * cosine
    shares = np.stack([np.ones_like(cosine), 1 + cosine**2, (1 - _FORWARD**2) / (spread * np.sqrt(spread))], -1)
    skylight = (shares.mean(1, keepdims=True) @ colors).mean((0, 1))
    soil = np.multiply(air.ground, sunlight(air, density, to_sun[1]) * max(to_sun[1], 0) + skylight)
    haze = np.exp(np.minimum(up[..., None], 0) * 3)
    colors *= haze
    colors[:, :1] += soil * (1 - haze)
    return np.asarray(shares @ colors.astype(np.float32), np.float32)


def _dustiness(air: Air) -> float:
    return 0.012 * (air.turbidity - 1.5)


def _to_space(air: Air, density: float, height: Floats, sine: Floats) -> Floats:
    """Return the share of each colour that gets from `height` out of the air, setting off at this elevation."""
    gas, dust = (_column(height, sine, scale)[..., None] for scale in (_GAS_HEIGHT, _DUST_HEIGHT))
    through: Floats = np.exp(-density * (gas * (air.gas + _OZONE) + dust * _dustiness(air)))
    return through


def _column(height: Floats, sine: Floats, scale: float) -> Floats:
    """Return the kilometres of ground-level air on that way out, by an approximation of Chapman's function."""
    radius = _RADIUS + height
    level = np.sqrt(radius / scale * math.pi / 2)
    rising = level / ((level - 1) * np.abs(sine) + 1) * np.exp(-height / scale)
    lowest = radius * np.sqrt(np.maximum(1 - sine**2, 0)) - _RADIUS
    dipping = 2 * level * np.exp(np.minimum(-lowest / scale, 30)) - rising
    column: Floats = scale * np.where(sine >= 0, rising, dipping)
    return column

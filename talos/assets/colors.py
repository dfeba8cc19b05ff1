"""Colours as people write them (a name, a hex string or numbers), and as light adds up (linear RGB)."""

import math
import re
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.errors import TalosError, suggest

Rgb = tuple[float, float, float]
Color = str | tuple[float, ...]

# The CSS colours of these names are pure primaries, which look harsh once lit. Every other CSS name keeps its value.
PALETTE = {
    "white": "#ecebe6",
    "black": "#23252b",
    "grey": "#9a9891",
    "gray": "#9a9891",
    "red": "#d9483b",
    "orange": "#f58a2a",
    "yellow": "#f7d13e",
    "green": "#649e4a",
    "cyan": "#3cc4d4",
    "blue": "#3b78dd",
    "purple": "#8b5cd0",
    "magenta": "#d94fb4",
    "pink": "#f39ab8",
    "brown": "#a06c3f",
    "gold": "#ffc93a",
    "silver": "#d5d8dc",
    "copper": "#e08d5c",
}
_HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})")
_BRIGHTEST = 16.0  # room for a glow, and too little for channels that were meant to run to 255


class LookError(TalosError, ValueError):
    """A colour or material that cannot be drawn. It is a ValueError so that msgspec adds the place in the document."""


def linear(color: object) -> Rgb:
    """Return `color` as linear RGB. Names and hex strings are sRGB; numbers are linear already, as in glTF."""
    if isinstance(color, str):
        digits = _hex_digits(color)
        red, green, blue = (_decode(byte / 255) for byte in bytes.fromhex(digits))
    else:
        red, green, blue = _channels(color)[:3]
    return red, green, blue


def checked(color: object) -> Color:
    """Return `color` in a hashable form, or raise LookError."""
    if isinstance(color, str):
        _hex_digits(color)
        return color
    return _channels(color)


def light_color(color: Color) -> Rgb:
    """Like `linear`, but white is pure: the palette's off-white is for paint."""
    return (1.0, 1.0, 1.0) if color == "white" else linear(color)


def _channels(color: object) -> tuple[float, ...]:
    try:
        channels = list(color)  # type: ignore[call-overload]
    except TypeError:
        channels = []
    if len(channels) not in (3, 4) or not all(isinstance(c, Real) and 0 <= float(c) <= _BRIGHTEST for c in channels):
        raise LookError(f'{color!r} is not a colour; use a name, "#rrggbb", or red, green and blue from 0 to 1')
    return tuple(float(channel) for channel in channels)


def _hex_digits(color: str) -> str:
    text = PALETTE.get(color.lower(), color.lower())
    if not text.startswith("#"):
        from PIL import ImageColor  # only a name outside the palette pays for this import

        if text not in ImageColor.colormap:
            raise LookError(f'unknown colour "{color}"{suggest(text, {*PALETTE, *ImageColor.colormap})}')
        return bytes(ImageColor.getrgb(text)[:3]).hex()
    if not _HEX.fullmatch(text):
        raise LookError(f'"{color}" is not a colour; write a hex colour as "#rgb" or "#rrggbb"')
    return text[1:] if len(text) == 7 else "".join(digit * 2 for digit in text[1:])


def from_srgb(coded: NDArray[Any]) -> NDArray[Any]:
    """Return the light that an array of sRGB values, from 0 to 1, stands for."""
    return np.asarray(np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4))


def to_srgb(light: NDArray[Any]) -> NDArray[Any]:
    """Undo `from_srgb`. Light over 1 is clipped."""
    return np.asarray(np.where(light <= 0.0031308, light * 12.92, 1.055 * light.clip(0, 1) ** (1 / 2.4) - 0.055))


def _decode(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else math.pow((channel + 0.055) / 1.055, 2.4)

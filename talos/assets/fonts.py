"""Fonts, opened in one way for all who measure or draw text."""

import io
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from PIL import ImageFont

# Hinting moves an advance by half a pixel at most, which at this size is nothing.
_MEASURED_AT = 4000


class Typeface:
    """A font at one weight. Its measures are in ems, so that text takes the same room at every scale."""

    def __init__(self, file: bytes, weight: int) -> None:
        self.file, self.weight = file, weight
        font = _open(file, _MEASURED_AT, weight)
        ascent, descent = font.getmetrics()
        self.ascent, self.descent = ascent / _MEASURED_AT, descent / _MEASURED_AT
        self.line_gap = max(0, font.font.height - ascent - descent) / _MEASURED_AT
        self.advances = _Advances(font)


class _Advances(dict[str, float]):
    """How far each character moves the pen, measured when it is first asked for."""

    def __init__(self, font: ImageFont.FreeTypeFont) -> None:
        self._font = font

    def __missing__(self, character: str) -> float:
        shapeless = unicodedata.category(character) in ("Cc", "Cs")
        self[character] = self._font.getlength(" " if shapeless else character) / _MEASURED_AT
        return self[character]


@lru_cache(maxsize=32)
def typeface(file: bytes, weight: int) -> Typeface:
    """Return the measures of a TrueType or OpenType file. Raises OSError if it is neither."""
    return Typeface(file, weight)


@cache
def built_in_font(*, italic: bool = False) -> bytes:
    """Return the file of Noto Sans."""
    name = "NotoSans-Italic[wdth,wght].ttf" if italic else "NotoSans[wdth,wght].ttf"
    return (files("fontpkg_noto_sans") / "files" / name).read_bytes()


@lru_cache(maxsize=16)
def sized_font(file: bytes, pixels: float, weight: int) -> ImageFont.FreeTypeFont:
    """Return a font to draw with, at so many pixels to the em. `weight` counts if the file has that axis."""
    return _open(file, pixels, weight)


def _open(file: bytes, pixels: float, weight: int) -> ImageFont.FreeTypeFont:
    # The basic layout gives the same widths on every machine.
    font = ImageFont.truetype(io.BytesIO(file), pixels, layout_engine=ImageFont.Layout.BASIC)
    try:
        axes = font.get_variation_axes()
    except OSError:  # it has one weight only
        return font
    font.set_variation_by_axes([weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes])
    return font

"""An atlas that holds each glyph at the size at which it is shown. It needs no OpenGL."""

import math
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from talos.assets.fonts import built_in_font, sized_font

_WIDTH, _FIRST_HEIGHT, _MOST_HEIGHT = 2048, 128, 4096
PHASES = 4  # the places within a pixel at which a fine glyph can start
_GAP = 1  # of empty texels about each glyph, so that filtering takes in no neighbour


@dataclass(frozen=True)
class Face:
    """A font at one size."""

    pixels: float  # to the em
    weight: int = 500  # for a font that has that axis
    outline: int = 0  # in pixels
    file: bytes | None = None  # TrueType or OpenType; None is Noto Sans

    @property
    def font(self) -> ImageFont.FreeTypeFont:
        return sized_font(self.file or built_in_font(), self.pixels, self.weight)


@dataclass(frozen=True)
class Glyph:
    """A box of the atlas, and where its top left corner goes from the pen on the baseline. Y runs down."""

    advance: float
    left: int = 0
    top: int = 0
    width: int = 0
    height: int = 0
    x: int = 0
    y: int = 0


class Atlas:
    """Shelves of glyphs in `pixels`, whose two channels are the letter and the letter with its outline.

    `version` rises whenever `pixels` changes. A `Glyph` is good until `tidy` returns True.
    """

    def __init__(self) -> None:
        self.version = 0
        self._clear()

    def tidy(self) -> bool:
        """Start afresh if the atlas is half full, and say whether it did. Call it between pictures."""
        if crowded := self._used > _MOST_HEIGHT // 2:
            self._clear()
        return crowded

    def glyph(self, face: Face, character: str) -> Glyph:
        """Return a character's glyph. One for which no room is left is blank, though it keeps its advance."""
        if (face, character) not in self._glyphs:
            self._glyphs[face, character] = self._paint(face, character)
        return self._glyphs[face, character]

    def fine(self, face: Face, character: str, phase: int, blur: float = 0.0) -> Glyph:
        """Return a glyph that starts `phase / PHASES` of a pixel right of the pen, for text that is spaced exactly.

        `blur` is a standard deviation in pixels. It has no outline, and its `advance` is 0.
        """
        key = face, character, phase, blur
        if (glyph := self._fine.get(key)) is None:
            image, left, top = _fine_image(*key)
            glyph = Glyph(0.0)
            if (place := self._room(*image.size)) is not None:
                x, y = place
                self.pixels[y : y + image.height, x : x + image.width, 0] = np.asarray(image)
                self.version += 1
                glyph = Glyph(0.0, left, top, *image.size, x, y)
            self._fine[key] = glyph
        return glyph

    def line(self, face: Face, text: str) -> tuple[NDArray[np.float32], float]:
        """Set one line from a pen at 0. Return rows of (left, top, width, height, x, y), and the line's width."""
        rows, pen = [], 0.0
        for character in text:
            glyph = self.glyph(face, character)
            if glyph.width:
                rows.append((round(pen) + glyph.left, glyph.top, glyph.width, glyph.height, glyph.x, glyph.y))
            pen += glyph.advance
        return np.array(rows, np.float32).reshape(-1, 6), pen

    def _clear(self) -> None:
        self.pixels = np.zeros((_FIRST_HEIGHT, _WIDTH, 2), np.uint8)
        self._glyphs: dict[tuple[Face, str], Glyph] = {}
        self._fine: dict[tuple[Face, str, int, float], Glyph] = {}
        self._shelves: dict[int, tuple[int, int]] = {}  # by height: where the next glyph goes
        self._used = 0
        self.version += 1

    def _paint(self, face: Face, character: str) -> Glyph:
        font = face.font
        advance = font.getlength(character)
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls", stroke_width=face.outline))
        left, top, width, height = left - _GAP, top - _GAP, right - left + 2 * _GAP, bottom - top + 2 * _GAP
        if character.isspace() or (place := self._room(width, height)) is None:
            return Glyph(advance)
        x, y = place
        for channel, stroke in enumerate((0, face.outline)):
            image = Image.new("L", (width, height))
            ImageDraw.Draw(image).text((-left, -top), character, 255, font, anchor="ls", stroke_width=stroke)
            self.pixels[y : y + height, x : x + width, channel] = np.asarray(image)
        self.version += 1
        return Glyph(advance, left, top, width, height, x, y)

    def _room(self, width: int, height: int) -> tuple[int, int] | None:
        shelf = 8 * math.ceil(height / 8)
        x, y = self._shelves.get(shelf, (_WIDTH, 0))
        if x + width > _WIDTH:
            if width > _WIDTH or self._used + shelf > _MOST_HEIGHT:
                return None
            x, y, self._used = 0, self._used, self._used + shelf
            while self._used > len(self.pixels):
                self.pixels = np.concatenate([self.pixels, np.zeros_like(self.pixels)])
        self._shelves[shelf] = x + width, y
        return x, y


def printable(text: str) -> str:
    """Join accents to their letters, which the basic layout cannot do, and blank what has no shape."""
    joined = unicodedata.normalize("NFC", text.replace("\r\n", "\n"))
    return "".join(" " if c != "\n" and unicodedata.category(c) in ("Cc", "Cs") else c for c in joined)


def _fine_image(face: Face, character: str, phase: int, blur: float) -> tuple[Image.Image, int, int]:
    """Draw a glyph large and shrink it, since Pillow hints to whole pixels. Return it with its left and its top."""
    font = Face(face.pixels * PHASES, face.weight, file=face.file).font
    # Stretched so that the tops of small letters meet a pixel's edge, as their feet do. That keeps small text crisp.
    x_height = -font.getbbox("x", anchor="ls")[1]
    down = x_height / round(x_height / PHASES) if x_height > 4 * PHASES else PHASES
    x0, y0, x1, y1 = font.getbbox(character, anchor="ls")
    gap = _GAP + math.ceil(3 * blur)
    left, top = math.floor((x0 + phase) / PHASES) - gap, math.floor(y0 / down) - gap
    width, height = math.ceil((x1 + phase) / PHASES) + gap - left, math.ceil(y1 / down) + gap - top
    baseline = math.ceil(-top * down)
    start = baseline + top * down
    large = Image.new("L", (width * PHASES, math.ceil(start + height * down) + 1))
    ImageDraw.Draw(large).text((phase - left * PHASES, baseline), character, 255, font, anchor="ls")
    image = large.resize((width, height), Image.Resampling.BOX, (0, start, large.width, start + height * down))
    return image.filter(ImageFilter.GaussianBlur(blur)) if blur else image, left, top

"""Marks for a node's text: its glyphs, their shadows, and a line under or through them."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from talos.render.glyphs import PHASES, Atlas, Face
from talos.render.ui.marks import Marks, Pen, Rounded, snapped
from talos.ui.layout.geometry import Rect

if TYPE_CHECKING:
    from talos.ui.css.style import Style
    from talos.ui.layout.text import Line, TextBlock

_LARGEST = 400  # pixels to the em in the atlas; larger text is stretched
_MOST_BLUR = 24.0
_RULES = {"underline": 0.1, "line-through": -0.32}  # in ems below the baseline


def draw_text(pen: Pen, block: TextBlock, origin: tuple[float, float], style: Style, atlas: Atlas) -> None:
    """`origin` is the block's top left corner in layout space."""
    em = block.style.size * pen.scale
    inverse = pen.matrix.inverse()
    if em * pen.zoom < 1 or inverse is None:
        return
    # Text that is scaled is kept at four sizes to an octave, so that a transition does not fill the atlas.
    zoom = min(2 ** (math.ceil(4 * math.log2(pen.zoom) - 1e-6) / 4), _LARGEST / em)
    face = Face(round(em * zoom * 4) / 4, block.style.face.weight, file=block.style.face.file)
    seen = inverse.bounds(pen.clip)
    for shadow in (*reversed(style.text_shadow), None):
        dx, dy, blur, color = (0, 0, 0, style.color) if shadow is None else (*shadow[:3], shadow.color)
        x, y = pen.point(origin[0] + dx, origin[1] + dy)
        blur = min(round(blur * pen.scale * zoom) / 2, _MOST_BLUR)
        reach = 2 * em + 3 * blur / zoom
        lines = [line for line in block.lines if seen.y - reach < y + line.baseline * pen.scale < seen.bottom + reach]
        for line in lines:
            baseline = math.floor(y + line.baseline * pen.scale + 0.5)
            letters = [(c, at) for c, at in _letters(line, x, pen.scale) if seen.x - reach < at < seen.right + reach]
            pen.glyphs(_boxes(letters, baseline, face, blur, zoom, atlas), color)
            if style.text_decoration in _RULES and not blur:
                top, thickness = round(baseline + _RULES[style.text_decoration] * em), max(1, round(em / 14))
                rule = Rect(x + line.xs[0] * pen.scale, top, line.width * pen.scale, thickness)
                pen.fill(Rounded(snapped(rule)), color)


def _letters(line: Line, x: float, scale: float) -> Iterator[tuple[str, float]]:
    """Yield what has a shape, and where. An accent is joined to its letter, which the font's basic layout cannot do."""
    text, index = line.text, 0
    while index < len(text):
        letter, at = text[index], x + line.xs[index] * scale
        index += 1
        while index < len(text) and unicodedata.combining(text[index]):
            if len(joined := unicodedata.normalize("NFC", letter + text[index])) > 1:
                break
            letter, index = joined, index + 1
        if unicodedata.category(letter) not in ("Cc", "Cs", "Cf", "Zs"):
            yield letter, at


def _boxes(letters: list[tuple[str, float]], y: float, face: Face, blur: float, zoom: float, atlas: Atlas) -> Marks:
    rows = []
    for letter, at in letters:
        x, phase = divmod(round(at * zoom * PHASES), PHASES)
        glyph = atlas.fine(face, letter, phase, blur)
        if glyph.width:
            size = glyph.width, glyph.height
            rows.append((x + glyph.left, y * zoom + glyph.top, *size, glyph.x, glyph.y, *size))
    boxes = np.array(rows, np.float32).reshape(-1, 8)
    boxes[:, :4] /= zoom
    return boxes

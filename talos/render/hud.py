"""The HUD: a panel of labelled text at each anchor, sized by the picture so that every display shows one layout."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFont

from talos.render import programs
from talos.render.frame import HudLine, Stats
from talos.render.glyphs import Face, printable

if TYPE_CHECKING:
    import moderngl

_PANEL, _LABEL, _VALUE = (16, 22, 36, 165), (205, 216, 234), (255, 255, 255)
_MOST_CHARACTERS = 600  # of one field: more than a screen of it can be read, and little enough to lay out at once

Row = tuple[str, str]  # label, text


class HudPainter:
    """Keeps a texture for each anchor, and paints it again only when its text or the picture's size changes."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._overlay = programs.ScreenPass(gl, "overlay")
        self._panels: dict[str, tuple[object, moderngl.Texture]] = {}

    def draw(self, lines: Sequence[HudLine], target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats) -> None:
        gl = self._gl
        em = max(11, round(min(size[0] / 36, size[1] / 27)))
        margin = round(em * 0.7)
        room = size[0] - 2 * margin, size[1] - 2 * margin
        gl.enable_only(gl.BLEND)
        gl.blend_func = gl.ONE, gl.ONE_MINUS_SRC_ALPHA
        for anchor in dict.fromkeys(line[0] for line in lines):
            texture = self._panel(anchor, [line[1:] for line in lines if line[0] == anchor], em, room)
            across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
            up = 0 if "bottom" in anchor else 1 if "top" in anchor else 0.5
            x, y = margin + int(across * (room[0] - texture.width)), margin + int(up * (room[1] - texture.height))
            target.viewport = (x, y, texture.width, texture.height)
            texture.use(0)
            self._overlay.draw({}, stats)

    def _panel(self, anchor: str, rows: list[Row], em: int, room: tuple[int, int]) -> moderngl.Texture:
        key = rows, em, room
        if anchor in self._panels:
            painted, texture = self._panels[anchor]
            if painted == key:
                return texture
            texture.release()
        centred = "left" not in anchor and "right" not in anchor
        image = paint_panel(rows, round(em * 1.4) if anchor == "center" else em, room, centred)
        texture = self._gl.texture(image.size, 4, image.convert("RGBa").tobytes())
        self._panels[anchor] = key, texture
        return texture


def paint_panel(rows: Sequence[Row], em: int, room: tuple[int, int], centred: bool) -> Image.Image:
    """Return a rounded panel of rows, with long text wrapped to fit `room` and what is still too much left off."""
    light, bold = Face(round(em * 0.85), 500).font, Face(em, 700).font
    pad_x, pad_y, pitch = round(em * 0.7), round(em * 0.3), round(em * 1.4)
    most_lines = max(1, (room[1] - 2 * pad_y) // pitch)
    lines: list[tuple[str, str, float]] = []  # label, text, where the text starts
    for label, text in rows[:most_lines]:
        name = printable(label[:_MOST_CHARACTERS]).replace("\n", " ")
        indent = light.getlength(name) + em * 0.55 if name else 0.0
        wrapped = _wrap(printable(text[:_MOST_CHARACTERS]), bold, max(room[0] - 2 * pad_x - indent, em))
        lines += [("" if index else name, part, indent) for index, part in enumerate(wrapped)]
    lines = lines[:most_lines]
    widths = [indent + bold.getlength(text) for _, text, indent in lines]
    size = max(1, min(round(max(widths)) + 2 * pad_x, room[0])), len(lines) * pitch + 2 * pad_y
    image = _rounded(size, round(em * 0.5))
    pen = ImageDraw.Draw(image)
    for index, ((label, text, indent), width) in enumerate(zip(lines, widths, strict=True)):
        left, baseline = max(pad_x, (size[0] - width) / 2 * centred), pad_y + index * pitch + round(em * 1.06)
        pen.text((round(left), baseline), label, _LABEL, light, anchor="ls")
        if label and not centred and sum(bool(line[0]) for line in lines) == len(lines):
            left = size[0] - pad_x - width  # a table of figures lines up on the right
        pen.text((round(left + indent), baseline), text, _VALUE, bold, anchor="ls")
    return image


def _wrap(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for character in paragraph:
            used += font.getlength(character)
            line += character
            if used > width and len(line) > 1:
                done, space, rest = line.rpartition(" ")
                lines.append(done if space else line[:-1])
                line = rest if space else line[-1]
                used = font.getlength(line)
        lines.append(line)
    return lines


def _rounded(size: tuple[int, int], radius: int) -> Image.Image:
    # Pillow does not smooth a shape's edge, so draw it large and shrink it.
    mask = Image.new("L", (size[0] * 3, size[1] * 3))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * 3, _PANEL[3])
    image = Image.new("RGBA", size, _PANEL)
    image.putalpha(mask.reduce(3))
    return image

"""Paints markup on one pane, in one OpenGL context that all these tests share."""

import io
from dataclasses import dataclass
from itertools import count

import numpy as np
import pytest
from PIL import Image

from talos.assets.images import read_image
from talos.render import programs
from talos.render.context import open_offscreen
from talos.render.frame import Stats
from talos.render.quads import Quads
from talos.render.ui.marks import ATTRIBUTES
from talos.render.ui.pane import Pane
from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.style import Media
from talos.ui.css.styler import Styler
from talos.ui.layout.layouter import Layouter
from talos.ui.markup import parse_screen
from talos.ui.node import Node

SHEET = "div, img { position: absolute; left: 20px; top: 20px; width: 60px; height: 40px; box-sizing: border-box }"


def encoded(name, pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return read_image(name, file.getvalue())


RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
IMAGES = {
    "halves.png": encoded("halves", [[RED, BLUE]]),
    "frame.png": encoded("frame", [[RED, GREEN, RED], [GREEN, BLUE, GREEN], [RED, GREEN, RED]]),
    "checks.png": encoded("checks", np.indices((256, 256)).sum(axis=0) % 2 * 255),
}


@dataclass
class Easel:
    """Its pictures are 100 by 80 logical pixels on black, and a `div` is 60 by 40 in their middle."""

    gl: object
    quads: tuple
    root: Node | None = None

    def __post_init__(self):
        self._versions, self._pane = count(), self._new_pane()

    def __call__(self, html, scale=1.0):
        parsed = parse_screen(f"<screen>{html}</screen>", "test")
        self.root, self._scale, self._layouter = parsed.root, scale, Layouter()
        self._styler = Styler([parse_stylesheet(SHEET, "test.css")], theme=False)
        picture = self.again()
        assert not [*parsed.problems, *self._styler.problems]
        return picture

    def box(self, style, text="", scale=1.0):
        return self(f'<div style="{style}">{text}</div>', scale)

    def again(self, fresh=False):
        """Paint the screen as it now is: on the same pane, or on one that has never been used."""
        size, self.stats = (round(100 * self._scale), round(80 * self._scale)), Stats()
        self._styler.restyle(self.root, Media(100, 80, self._scale))
        self._layouter.lay_out(self.root, size, self._scale)
        with self.gl as gl:
            pane, target = self._new_pane() if fresh else self._pane, gl.simple_framebuffer(size)
            gl.enable_only(gl.BLEND)
            gl.blend_func = gl.ONE, gl.ONE_MINUS_SRC_ALPHA
            pane.update(next(self._versions), [self._layouter.order], size, self.stats)
            target.use()
            target.clear()
            pane.show(self.stats)
            return np.frombuffer(target.read(), np.uint8).reshape(size[1], size[0], 3)[::-1].astype(int)

    def _new_pane(self):
        return Pane(self.gl, *self.quads, IMAGES.get)


@pytest.fixture(scope="module")
def easel(opengl):
    gl = open_offscreen()
    with gl:
        quads = Quads(gl, programs.build(gl, "ui"), ATTRIBUTES), Quads(gl, programs.build(gl, "overlay"), {"area": 4})
        made = Easel(gl, quads)
    yield made
    gl.release()

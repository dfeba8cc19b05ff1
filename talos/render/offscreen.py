"""Takes pictures of a game with no display."""

from __future__ import annotations

import weakref
from dataclasses import replace
from numbers import Integral
from time import perf_counter
from typing import TYPE_CHECKING

from PIL import Image

from talos.errors import TalosError
from talos.render.context import open_offscreen
from talos.render.layer import Buffers, Shot
from talos.render.renderer import Renderer
from talos.scene.look import LARGEST_PICTURE

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.render.frame import Stats
    from talos.scene.meta import Meta


class Offscreen:
    """A renderer with a context of its own, so that any number can live in one process."""

    def __init__(self, app: App, meta: Meta) -> None:
        self._gl = gl = open_offscreen()
        self._release = weakref.finalize(self, gl.release)
        self._release.atexit = False
        self.readback_ms = 0.0  # of the last picture
        with gl:
            self._renderer = Renderer(app, meta, gl)
            self._color = gl.renderbuffer((1, 1))
            self._target = gl.framebuffer(self._color)

    @property
    def stats(self) -> Stats:
        """What the last picture cost."""
        return self._renderer.stats

    def capture(self, width: int, height: int) -> Image.Image:
        """Return an RGB picture of the game as it stands."""
        return self.take(Shot((width, height)))[0]

    def take(self, shot: Shot) -> tuple[Image.Image, Buffers]:
        """Return the RGB picture that `shot` asks for, and its other buffers."""
        width, height = shot.size
        if not all(isinstance(side, Integral) and 1 <= side <= LARGEST_PICTURE for side in shot.size):
            raise TalosError(
                f"a picture is from 1 to {LARGEST_PICTURE} whole pixels each way, not {width!r} by {height!r}"
            )
        if not self._release.alive:
            raise TalosError("cannot capture a picture: this renderer is closed")
        size, started = (int(width), int(height)), perf_counter()
        with self._gl as gl:
            if size != self._color.size:
                self._target.release()
                self._color.release()
                self._color = gl.renderbuffer(size)
                self._target = gl.framebuffer(self._color)
            buffers = self._renderer.draw(self._target, replace(shot, size=size))
            gl.finish()
            drawn = perf_counter()
            pixels = self._target.read(viewport=(0, 0, *size), components=4)
        self.readback_ms = (perf_counter() - drawn) * 1e3
        self._renderer.finished(started)
        return Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1), buffers

    def close(self) -> None:
        """Release the context and all that is in it. Closing twice is harmless."""
        self._release()

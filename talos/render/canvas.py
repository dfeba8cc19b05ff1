"""The buffers that the world is drawn into, and the anti-aliased copy from them to the target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.render import programs
from talos.render.frame import Stats

if TYPE_CHECKING:
    import moderngl


class Canvas:
    def __init__(self, gl: moderngl.Context, antialias: str) -> None:
        self._gl = gl
        self._samples = min(4, gl.max_samples) if antialias == "msaa" else 0
        self._copy = programs.ScreenPass(gl, "present", FXAA=False)
        self._fxaa = programs.ScreenPass(gl, "present", FXAA=True) if antialias == "fxaa" else None
        self._owned: list[moderngl.Framebuffer | moderngl.Renderbuffer | moderngl.Texture] = []
        self._allocate((1, 1))

    def begin(self, size: tuple[int, int]) -> None:
        if size != self._drawn.size:
            self._allocate(size)
        self._drawn.use()
        self._drawn.clear(depth=1.0)

    def present(self, target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats) -> None:
        """Copy what was drawn to `target`, stretched to `size`."""
        texel = {"texel": (1 / self._drawn.width, 1 / self._drawn.height)}
        last = self._fxaa or self._copy
        if self._samples:
            self._gl.copy_framebuffer(self._smoothed, self._drawn)
            self._smooth.use(0)
        else:
            self._rough.use(0)
        if self._fxaa and size != self._drawn.size:
            # Smoothing the few pixels and then stretching them costs half as much as both at once.
            self._smoothed.use()
            self._fxaa.draw(texel, stats)
            self._smooth.use(0)
            last = self._copy
        target.use()
        target.scissor = target.viewport = (0, 0, *size)
        last.draw(texel, stats)

    def _allocate(self, size: tuple[int, int]) -> None:
        gl = self._gl
        for old in self._owned:
            old.release()
        self._rough, self._smooth = gl.texture(size, 4), gl.texture(size, 4)
        for texture in (self._rough, self._smooth):
            texture.repeat_x = texture.repeat_y = False
        color = gl.renderbuffer(size, samples=self._samples) if self._samples else self._rough
        depth = gl.depth_renderbuffer(size, samples=self._samples)
        self._drawn, self._smoothed = gl.framebuffer(color, depth), gl.framebuffer(self._smooth)
        self._owned = [self._drawn, self._smoothed, color, depth, self._rough, self._smooth]

"""The buffers that the world is drawn into, and the anti-aliased copy from them to the target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.render import programs

if TYPE_CHECKING:
    import moderngl


class Canvas:
    def __init__(self, gl: moderngl.Context, antialias: str) -> None:
        self._gl = gl
        self._samples = min(4, gl.max_samples) if antialias == "msaa" else 0
        self._present = programs.ScreenPass(gl, "present", FXAA=antialias == "fxaa")
        self._owned: list[moderngl.Framebuffer | moderngl.Renderbuffer | moderngl.Texture] = []
        self._allocate((1, 1))

    def begin(self, size: tuple[int, int]) -> None:
        if size != self._picture.size:
            self._allocate(size)
        self._drawn.use()
        self._drawn.clear(depth=1.0)

    def present(self, target: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        """Copy what was drawn to `target`, stretched to `size`."""
        if self._samples:
            self._gl.copy_framebuffer(self._resolved, self._drawn)
        target.use()
        target.scissor = target.viewport = (0, 0, *size)
        self._picture.use(0)
        self._present.draw({"texel": (1 / self._picture.width, 1 / self._picture.height)})

    def _allocate(self, size: tuple[int, int]) -> None:
        gl = self._gl
        for old in self._owned:
            old.release()
        self._picture = gl.texture(size, 4)
        self._picture.repeat_x = self._picture.repeat_y = False
        color = gl.renderbuffer(size, samples=self._samples) if self._samples else self._picture
        depth = gl.depth_renderbuffer(size, samples=self._samples)
        self._drawn, self._resolved = gl.framebuffer(color, depth), gl.framebuffer(self._picture)
        self._owned = [self._drawn, self._resolved, color, depth, self._picture]

"""Hands some of a window's frames to whoever the runner has for them, such as the API's `GET /frame.png`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PIL import Image

if TYPE_CHECKING:
    import moderngl

    from talos.host.runner import Runner

_EVERY = 30  # frames


class Glimpses:
    """A frame is copied on the graphics card and fetched during the next, so that the window never waits for it."""

    def __init__(self, gl: moderngl.Context, runner: Runner) -> None:
        self._gl, self._runner, self._count = gl, runner, 0
        self._copy: tuple[moderngl.Buffer, tuple[int, int], int] | None = None

    def drawn(self, size: tuple[int, int]) -> None:
        """Note a frame that has been drawn and not yet shown. The window's context must be current."""
        if self._runner._on_picture is None:
            return
        if self._copy is not None:
            (buffer, taken, frame), self._copy = self._copy, None
            self._runner._on_picture(Image.frombytes("RGB", taken, buffer.read(), "raw", "RGBX", 0, -1), frame)
            buffer.release()
        if self._count % _EVERY == 0:
            buffer = self._gl.buffer(reserve=size[0] * size[1] * 4, dynamic=True)
            self._gl.screen.read_into(buffer, viewport=(0, 0, *size), components=4)
            self._copy = buffer, size, self._runner.game.frame
        self._count += 1

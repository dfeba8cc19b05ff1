"""Draws a game's HUD and its screens over a picture."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

from talos.errors import TalosError
from talos.render import programs
from talos.render.layer import ui_of
from talos.render.quads import Quads
from talos.render.ui.marks import ATTRIBUTES
from talos.render.ui.pane import Pane
from talos.ui.hud import HudScreen

if TYPE_CHECKING:
    import moderngl

    from talos.assets.images import Image
    from talos.core.app import App
    from talos.render.frame import HudLine, Stats
    from talos.ui.node import Node
    from talos.ui.ui import Ui


class UiPainter:
    """Each has a pane of its own, so that a ticking clock repaints no menu, and a fade can pass between the two."""

    def __init__(self, gl: moderngl.Context, app: App) -> None:
        self._gl, self._app = gl, app
        marks = Quads(gl, programs.build(gl, "ui"), ATTRIBUTES)
        overlay = Quads(gl, programs.build(gl, "overlay"), {"area": 4})
        self._hud_pane, self._screens_pane = (Pane(gl, marks, overlay, self._image) for _ in range(2))
        self._hud = HudScreen()
        self._images: dict[str, Image | None] = {}

    def draw_hud(
        self, lines: Sequence[HudLine], target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats
    ) -> None:
        hud, ui = self._hud, ui_of(self._app)
        if ui is not None:  # a label may be the key of a string
            lines = [(anchor, label and ui.text(label), text) for anchor, label, text in lines]
        hud.show(lines, size, 1.0 if ui is None else ui.scale)
        self._draw(self._hud_pane, hud.version, [hud.order], target, size, stats)

    def draw_screens(self, ui: Ui, target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats) -> None:
        ui.settle(size)
        self._draw(self._screens_pane, ui.version, (screen.order for screen in ui.screens), target, size, stats)

    def _draw(
        self,
        pane: Pane,
        version: Hashable,
        screens: Iterable[Sequence[Node]],
        target: moderngl.Framebuffer,
        size: tuple[int, int],
        stats: Stats,
    ) -> None:
        gl = self._gl
        gl.enable_only(gl.BLEND)
        gl.blend_func = gl.ONE, gl.ONE_MINUS_SRC_ALPHA
        pane.update(version, screens, size, stats)
        target.use()
        pane.show(stats)

    def _image(self, path: str | None) -> Image | None:
        if not path:
            return None
        if path not in self._images:
            assets = self._app.assets
            try:
                texture = assets.texture(path)
            except TalosError as error:  # the rest of the screen still shows
                assets._warn(f"{error}; drawing without it")
                texture = None
            self._images[path] = None if texture is None else texture.image
        return self._images[path]

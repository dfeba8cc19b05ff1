"""Draws the lines of render/wires.py with smooth edges. They are quads, since core OpenGL has no wide lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from talos.render import programs
from talos.render.quads import Quads
from talos.render.wires import LINE_FLOATS

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App
    from talos.render.layer import Pass, Shot, Stage
    from talos.render.poses import History


class LineLayer:
    """A shot's own lines, and those of `game.debug`."""

    def __init__(self, app: App, gl: moderngl.Context, history: History | None) -> None:
        self._quads = Quads(gl, programs.build(gl, "lines"), {"start": 3, "end": 3, "color": 4, "style": 2})
        self._app, self._rows = app, np.zeros((0, LINE_FLOATS), np.float32)

    def gather(self, shot: Shot) -> None:
        sketched = self._app._sketch.lines() if shot.only is None and shot.preview is None else []
        self._rows = np.concatenate([self._rows[:0] if shot.lines is None else shot.lines, *sketched])

    def draw(self, stage: Stage, view: Pass) -> None:
        if stage == "overlay":
            lens = view.lens
            eye = (*-lens.forward, 0) if lens.orthographic else (*lens.position, 1)
            self._quads.draw(self._rows, {"clip": view.clip, "eye": eye, "viewport": view.size}, view.stats)

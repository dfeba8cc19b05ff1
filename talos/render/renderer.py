"""Draws a game: reads its world, its view and its HUD into a frame, and has the painter paint it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from talos.camera.lens import Lens
from talos.camera.plugin import CameraPlugin, Framing
from talos.core.hierarchy import generations
from talos.core.transform import Transform
from talos.core.view import View
from talos.ecs import World
from talos.math import Vec3
from talos.render import wires
from talos.render.components import Light, Mesh
from talos.render.frame import Stats
from talos.render.instances import Instances, distinct_meshes, figures_of
from talos.render.lamps import gather_lamps
from talos.render.layer import LAYERS, LINES, TEXT, Buffers, Layer, LayerRow, Shot
from talos.render.painter import Frame, Painter
from talos.render.readout import readouts

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App
    from talos.render.palette import Palette
    from talos.render.poses import History
    from talos.scene.meta import Meta

_SPECK = Vec3(1e-4, 1e-4, 1e-4)
_SOME_HUD = [("top-left", "Score", "0123456789")]


@dataclass(frozen=True)
class Forecast:
    """What may come to be drawn, besides what is in the world."""

    meshes: Sequence[Mesh] = ()
    lamps: bool = False
    lines: bool = False
    text: bool = False


class Renderer:
    """One scene's renderer in one context, which must be current whenever it is used.

    With a `history` it plays in real time, between ticks. Without, it shows the world exactly as it stands.
    """

    def __init__(self, app: App, meta: Meta, gl: moderngl.Context, history: History | None = None) -> None:
        self._app, self.meta, self._gl, self._history = app, meta, gl, history
        self._instances = Instances(app.world, app.assets, history)
        self._painter = Painter(gl, meta.render, app, history is not None)
        self._layers: dict[LayerRow, Layer] = {}
        self._palette: Palette | None = None  # the last that was drawn from
        self.software = self._painter.software
        self.stats = Stats()

    def draw(self, target: moderngl.Framebuffer, shot: Shot) -> Buffers:
        """Draw the moment of the last `app._draw(alpha)` into `target`, and report the cost to the profiler."""
        app, started = self._app, perf_counter()
        if shot.ui_only:
            self.stats = Stats()
            self._painter.draw_ui_alone(target, shot.size, self.stats)
            return Buffers()
        frame = self._gather(shot)
        gathered = perf_counter()
        self.stats = stats = Stats()
        buffers = self._painter.draw(frame, target, stats)
        if (palette := frame.instances.palette) is not self._palette:
            self._painter.surfaces.keep_only([*palette.styles, *self._instances.palette.styles])
            self._palette = palette
        gathered += self._painter.culling_seconds  # which is done pass by pass, and is no part of painting
        app.profiler._log += ("render.gather", "", started, gathered, "render.paint", "", gathered, perf_counter())
        app.profiler._counters.update(draw_calls=stats.draw_calls, instances=stats.instances, triangles=stats.triangles)
        self.finished(started)
        return buffers

    def warm(self, target: moderngl.Framebuffer, size: tuple[int, int], forecast: Forecast) -> None:
        """Draw a speck of every mesh, for nobody to see, so that play waits for no shader and no image.

        Building the programs is not enough: most drivers finish one only as it first draws.
        """
        app, framing, stage = self._app, self._framing(), World()
        lens = Lens(framing.view, size[0] / size[1])
        ahead = Transform(Vec3.of(lens.position + lens.forward * min(lens.near + 1, lens.far)), scale=_SPECK)
        for mesh in (*forecast.meshes, *distinct_meshes(app.world)):
            stage.spawn(ahead, mesh)
        stage.spawn(ahead, Light())
        instances = Instances(stage, app.assets)
        instances.palette = self._palette = self._instances.palette
        instances.gather()
        casts = [instances]
        if (figures := figures_of(app, blending=self._history is not None, rehearsing=True)) is not None:
            casts.append(Instances(stage, app.assets))
            casts[1].palette, casts[1].figures = instances.palette, figures
            casts[1].gather()
        shot = Shot(size, lens, lines=wires.lines(np.zeros((1, 2, 3)), (0, 0, 0)), hud=False)
        layers = [self._layer(row) for row, due in ((LINES, forecast.lines), (TEXT, forecast.text)) if due]
        for layer in layers:
            layer.gather(shot)
        lamps = [gather_lamps(app.world, lens)]
        if forecast.lamps and self.software and not len(lamps[0]):  # there a shader has no lamps until there is one
            lamps.append(gather_lamps(stage, lens))
        for each in lamps:
            for cast in casts:
                self._painter.draw(Frame(shot, lens, cast, layers, each, _SOME_HUD), target, Stats())

    def forgive(self) -> None:
        """From now on, warn of a project's shader that cannot be drawn with, and leave out what uses it."""
        self._painter.faults.warn = self._app.assets._warn

    def finished(self, started: float) -> None:
        """Note the frame's cost as of now. Software OpenGL does its work only once the picture is asked for."""
        self.stats.ms = self._app.profiler._rendered(started)

    def _gather(self, shot: Shot) -> Frame:
        app, lens, family, fade, darkness = self._app, shot.lens, [], 0.0, 0.0
        if lens is None:
            view, jolt, veiled, fade = self._framing()
            lens, darkness = Lens(view, shot.size[0] / shot.size[1], jolt), app._darkness
            family = [int(handle) for level in generations(app.world, veiled) for handle in level] if veiled else []
        shot = replace(shot, lens=lens)
        if shot.preview is None:
            if self._instances.assets is not app.assets:
                self._instances = Instances(app.world, app.assets, self._history)
            instances, lamps = self._instances, gather_lamps(app.world, lens)
            instances.figures = instances.figures or figures_of(app, blending=self._history is not None)
            instances.gather(app.alpha, family, shot.only)
        else:
            stage = World()
            stage.spawn(Transform(), shot.preview)
            instances, lamps = Instances(stage, app.assets), None
            instances.gather()
        layers = [self._layer(row) for row in LAYERS if row.wanted(app, shot)]
        for layer in layers:
            layer.gather(shot)
        hud = app.hud._lines() + readouts(app.world) if shot.hud else []
        return Frame(shot, lens, instances, layers, lamps, hud, fade, darkness)

    def _layer(self, row: LayerRow) -> Layer:
        if row not in self._layers:
            self._layers[row] = row.make(self._app, self._gl, self._history)
        return self._layers[row]

    def _framing(self) -> Framing:
        camera = self._app.plugin(CameraPlugin)
        if camera is None:
            return Framing(self._app.world.resource(View))
        moving = self._history is not None and not self._app.paused
        return camera.overridden(camera.drawn(self._app.alpha) if moving else camera.framing())

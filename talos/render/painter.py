"""Draws a frame with OpenGL, stage by stage: the meshes, and after them each layer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.render import picking, programs
from talos.render.canvas import Canvas
from talos.render.culling import VEILED
from talos.render.faults import Faults
from talos.render.frame import HudLine, Stats
from talos.render.layer import Buffers, Layer, Pass, Shot, Stage, ui_of
from talos.render.lighting import Lighting
from talos.render.styles import COLOR_PASS, ID_PASS, SHADOW_PASS
from talos.render.surfaces import Surfaces
from talos.scene.environment import environment_of
from talos.scene.look import Environment, Fog, RenderSettings

if TYPE_CHECKING:
    import moderngl

    from talos.camera.lens import Lens
    from talos.core.app import App
    from talos.render.instances import Batch, Instances
    from talos.render.ui.painter import UiPainter

# Triangles for one built-in mesh in one pass.
_GPU, _SOFTWARE, _SOFTWARE_IN_A_HURRY = 4_000_000, 120_000, 16_000
_BACKDROP = (24 / 255, 26 / 255, 32 / 255, 1.0)  # of a picture of the UI alone


@dataclass(frozen=True)
class Frame:
    """What has been gathered for one picture."""

    shot: Shot
    lens: Lens
    instances: Instances
    layers: Sequence[Layer]
    lamps: NDArray[np.float32] | None
    hud: Sequence[HudLine]
    fade: float = 0.0  # of the veiled meshes
    darkness: float = 0.0  # of the whole picture with its HUD, but not of the UI's screens


class Painter:
    """Owns what it makes in `gl`, which must be current whenever it is used. Releasing `gl` frees it all."""

    def __init__(self, gl: moderngl.Context, settings: RenderSettings, app: App, real_time: bool = False) -> None:
        self._gl, self._app, self.faults = gl, app, Faults()
        self._lighting, self._canvas = Lighting(gl, settings, app, real_time), Canvas(gl, settings, app, self.faults)
        self.software = self._lighting.software
        budget = (_SOFTWARE_IN_A_HURRY if real_time else _SOFTWARE) if self.software else _GPU
        self.surfaces = Surfaces(gl, self.software, budget, self.faults)
        self._curtain = programs.ScreenPass(gl, "curtain")
        self.culling_seconds = 0.0  # of the last frame, packing included

    def draw(self, frame: Frame, target: moderngl.Framebuffer, stats: Stats) -> Buffers:
        """Draw into `target`, and return the other buffers that the shot asks for."""
        lens, shot, lighting, canvas = frame.lens, frame.shot, self._lighting, self._canvas
        crisp = any(getattr(layer, "crisp", False) for layer in frame.layers)
        detail = 1.0 if crisp else shot.detail  # stretching would blur pixel art
        size = max(1, round(shot.size[0] * detail)), max(1, round(shot.size[1] * detail))
        environment, clip, started = environment_of(self._app), lens.matrix(), perf_counter()
        opaque, blended = (_unveiled(batches, frame.fade) for batches in frame.instances.seen(clip))
        self.culling_seconds = perf_counter() - started
        stats.instances = sum(len(batch.rows) for batch in (*opaque, *blended))
        lighting.prepare(lens, environment if shot.fog else _clear(environment), frame.lamps, size[1])
        time = self._app.time - (1 - self._app.alpha) * self._app.dt
        own: Mapping[str, ArrayLike] = {"clip": clip, "time": float(time), "veil_fade": float(frame.fade)}
        view = Pass(lens, clip, size, {**lighting.uniforms, **own}, lighting.defines, stats)
        if frame.instances.figures is not None:
            self.surfaces.poses.upload(frame.instances.figures.texels)
        self._draw_shadows(frame, view)
        canvas.begin(size, crisp=crisp)
        self._stage("opaque", frame, view, opaque)
        lighting.draw_sky(stats)  # after them, so that it shades only the pixels that nothing covers
        self._stage("transparent", frame, view, blended)
        canvas.develop(environment.effects, lens, stats)
        self._stage("overlay", frame, view)
        self._gl.enable_only(self._gl.NOTHING)
        canvas.present(target, shot.size, stats)
        view = replace(view, size=shot.size)
        self._draw_screen(frame, view, target)
        return self._draw_buffers(frame, view, [*opaque, *blended]) if shot.depth or shot.ids else Buffers()

    def draw_ui_alone(self, target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats) -> None:
        """Draw the UI's screens over a flat colour. The HUD is left out, since it changes with the game."""
        target.use()
        target.scissor = target.viewport = (0, 0, *size)
        target.clear(*_BACKDROP)
        self._draw_ui(target, size, stats)

    @cached_property
    def _ui(self) -> UiPainter:
        from talos.render.ui.painter import UiPainter  # which loads the CSS parser and the layout engine

        return UiPainter(self._gl, self._app)

    def _draw_ui(self, target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats) -> None:
        if (ui := ui_of(self._app)) is not None and ui.screens:
            self._ui.draw_screens(ui, target, size, stats)

    def _draw_shadows(self, frame: Frame, view: Pass) -> None:
        for cascade in self._lighting.shadow_passes():
            started = perf_counter()
            casters = frame.instances.casters(cascade.clip)
            self.culling_seconds += perf_counter() - started
            uniforms = {**view.uniforms, "clip": cascade.clip}
            sun = replace(view, clip=cascade.clip, size=self._gl.viewport[2:], uniforms=uniforms)
            self._stage("shadow", frame, sun, casters, SHADOW_PASS)

    def _draw_screen(self, frame: Frame, view: Pass, target: moderngl.Framebuffer) -> None:
        self._stage("screen", frame, view)
        if frame.hud:
            self._ui.draw_hud(frame.hud, target, view.size, view.stats)
        if frame.darkness:
            self._enter("screen")
            self._curtain.draw({"darkness": frame.darkness}, view.stats)
        if frame.shot.hud:
            self._draw_ui(target, view.size, view.stats)

    def _draw_buffers(self, frame: Frame, view: Pass, batches: Sequence[Batch]) -> Buffers:
        with picking.id_target(self._gl, view.size) as target:
            self._stage("ids", frame, view, batches, ID_PASS)
            depth = picking.read_depth(target) if frame.shot.depth else None
            ids = picking.read_ids(target) if frame.shot.ids else None
        handles = {} if ids is None or frame.shot.preview else picking.handles_in(self._app.world, ids)
        return Buffers(depth, ids, handles)

    def _stage(
        self, stage: Stage, frame: Frame, view: Pass, batches: Sequence[Batch] = (), which: int = COLOR_PASS
    ) -> None:
        try:
            if batches:
                self._enter(stage)
                self.surfaces.draw(batches, which, view)
            for layer in frame.layers:
                self._enter(stage)
                layer.draw(stage, view)
        finally:
            self._write_depth(True)  # or the target could not be cleared

    def _enter(self, stage: Stage) -> None:
        gl, blends = self._gl, stage in ("transparent", "overlay", "screen")
        flags = gl.BLEND * blends | gl.DEPTH_TEST * (stage != "screen") | gl.CULL_FACE * (stage == "opaque")
        gl.enable_only(flags)
        gl.depth_func, gl.blend_func = "<=", (gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
        self._write_depth(not blends)

    def _write_depth(self, writes: bool) -> None:
        if self._gl.fbo.depth_mask != writes:
            self._gl.fbo.depth_mask = writes


def _clear(environment: Environment) -> Environment:
    return msgspec.structs.replace(environment, fog=Fog(density=0.0))


def _unveiled(batches: list[Batch], fade: float) -> list[Batch]:
    return [batch for batch in batches if not (batch.flags & VEILED and fade >= 1)]

"""Draws a frame with OpenGL, pass by pass: shadows, surfaces, sky, anti-aliasing, HUD."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from talos.render import programs
from talos.render.canvas import Canvas
from talos.render.context import is_software
from talos.render.frame import Batch, Frame, Stats
from talos.render.hud import HudPainter
from talos.render.lighting import Lighting
from talos.render.meshes import MeshBuffers
from talos.scene.look import RenderSettings

if TYPE_CHECKING:
    import moderngl

_CLOUD_UNIT = 2
_LARGEST_SHADOW_MAP = 4096


@dataclass(frozen=True)
class _Quality:
    antialias: str
    shadow_side: float  # as a multiple of the picture's height
    shadow_taps: int  # along each side of the square of lookups that softens a shadow's edge
    triangles: int  # for one mesh in one pass; past this, round meshes get coarser


_GPU = _Quality("msaa", 6, 4, 4_000_000)
_SOFTWARE = _Quality("fxaa", 3.5, 3, 120_000)
_SOFTWARE_IN_A_HURRY = _Quality("fxaa", 2.8, 2, 16_000)


class Painter:
    """Owns what it makes in `gl`, which must be current whenever it is used. Releasing `gl` frees it all."""

    def __init__(self, gl: moderngl.Context, settings: RenderSettings, app, real_time: bool = False) -> None:
        self._gl, self._settings = gl, settings
        self.software = is_software(gl)
        self._quality = quality = (_SOFTWARE_IN_A_HURRY if real_time else _SOFTWARE) if self.software else _GPU
        self._canvas = Canvas(gl, settings, app)
        self._lighting = Lighting(gl, settings, app, real_time)
        self._shadow = programs.build(gl, 'shadow')
        self._hud = HudPainter(gl)
        self._curtain = programs.ScreenPass(gl, "curtain")
        # In this order: floors and walls hide the most, and what they hide is then never shaded.
        self._surfaces = {(finish, False): self._surface(finish, False) for finish in ("panels", "smooth", "facets")}
        self._meshes: dict[tuple[str, bool], MeshBuffers] = {}

    def draw(self, frame: Frame, target: moderngl.Framebuffer, size: tuple[int, int], detail: float = 1.0) -> Stats:
        """Draw into `target`. With `detail` under 1 the world is drawn smaller and stretched; the HUD stays sharp."""
        gl = self._gl
        width, height = (max(1, round(side * detail)) for side in size)
        stats = Stats(instances=sum(len(batch.rows) for batch in frame.batches if not batch.veiled))
        for batch in frame.batches:
            self._buffers(batch).upload(batch)
        self._lighting.prepare(frame.lens, frame.environment, frame.lamps, height, stats)
        for cascade in self._lighting.shadow_passes():
            programs.assign(self._shadow, {"sun_clip": cascade.clip})
            for batch in frame.batches:
                self._buffers(batch).draw(self._shadow, batch.casters, self._quality.triangles // 2, stats)
        self._canvas.begin((width, height))
        self._draw_surfaces(frame, self._lighting.uniforms, stats)
        self._lighting.draw_sky(stats)
        self._canvas.develop(frame.environment.effects, frame.lens, stats)
        self._canvas.present(target, size, stats)
        self._hud.draw(frame.hud, target, size, stats)
        if frame.darkness:
            gl.enable_only(gl.BLEND)
            gl.blend_func = gl.ONE, gl.ONE_MINUS_SRC_ALPHA
            target.viewport = (0, 0, *size)
            self._curtain.draw({"darkness": frame.darkness}, stats)
        return stats

    def _buffers(self, batch: Batch) -> MeshBuffers:
        if (batch.mesh, batch.veiled) not in self._meshes:
            self._meshes[batch.mesh, batch.veiled] = MeshBuffers(self._gl, batch.mesh)
        return self._meshes[batch.mesh, batch.veiled]

    def _surface(self, finish: str, veiled: bool) -> moderngl.Program:
        # Fading has programs of its own, since a shader that may discard loses the early depth test.
        kind = {"PANELS": finish == "panels", "FACETS": finish == "facets", "VEILED": veiled}
        return programs.build(self._gl, "surface", **self._lighting.defines, **kind)

    def _draw_surfaces(self, frame: Frame, shared: Mapping[str, ArrayLike], stats: Stats) -> None:
        uniforms = {**shared, "clip": frame.lens.matrix(), "fade": frame.fade}
        groups: dict[tuple[str, bool], list[Batch]] = {key: [] for key in self._surfaces}
        for batch in frame.batches:
            if not (batch.veiled and frame.fade >= 1):
                groups.setdefault((self._buffers(batch).finish, batch.veiled), []).append(batch)
        for key, batches in groups.items():
            if key not in self._surfaces:
                self._surfaces[key] = self._surface(*key)
            if batches:
                programs.assign(self._surfaces[key], uniforms)
            for batch in batches:
                self._buffers(batch).draw(self._surfaces[key], len(batch.rows), self._quality.triangles, stats)

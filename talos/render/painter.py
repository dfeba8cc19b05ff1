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
from talos.render.daylight import cloud_pattern, daylight
from talos.render.frame import MOST_LAMPS, Batch, Frame, Stats
from talos.render.hud import HudPainter
from talos.render.meshes import MeshBuffers
from talos.render.shadows import ShadowMap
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

    def __init__(self, gl: moderngl.Context, settings: RenderSettings, real_time: bool = False) -> None:
        self._gl, self._settings = gl, settings
        self.software = is_software(gl)
        self._quality = quality = (_SOFTWARE_IN_A_HURRY if real_time else _SOFTWARE) if self.software else _GPU
        self._canvas = Canvas(gl, quality.antialias if settings.antialias == "auto" else settings.antialias)
        self._shadows = ShadowMap(gl, settings.shadow_distance) if settings.shadows else None
        self._hud = HudPainter(gl)
        self._curtain = programs.ScreenPass(gl, "curtain")
        self._sky = programs.ScreenPass(gl, "sky")
        clouds = cloud_pattern()
        self._clouds = gl.texture(clouds.shape, 1, clouds)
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
        uniforms = daylight(frame.environment, frame.lens.flat) | {"exposure": float(self._settings.exposure)}
        gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE)
        gl.depth_func = "<="
        if self._shadows is not None:
            side = min(256 * math.ceil(max(height, 128) * self._quality.shadow_side / 256), _LARGEST_SHADOW_MAP)
            uniforms |= self._shadows.begin(frame.lens, uniforms["to_sun"], side)
            for batch in frame.batches:
                self._buffers(batch).draw(self._shadows.program, batch.casters, self._quality.triangles // 2, stats)
            self._shadows.end()
        self._canvas.begin((width, height))
        self._draw_surfaces(frame, uniforms, stats)
        self._draw_sky(frame, uniforms, stats)  # last, so that it shades only the pixels that nothing covers
        gl.enable_only(gl.NOTHING)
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
        taps = self._quality.shadow_taps * self._settings.shadows
        return programs.build(self._gl, "surface", SHADOW_TAPS=taps, LAMPS=MOST_LAMPS, **kind)

    def _draw_surfaces(self, frame: Frame, shared: Mapping[str, ArrayLike], stats: Stats) -> None:
        lens = frame.lens
        lamps = np.zeros((MOST_LAMPS, 3, 4), np.float32)
        lamps[: len(frame.lamps)] = frame.lamps
        uniforms = {
            **shared,
            "clip": lens.matrix(),
            "eye": (*-lens.forward, 0) if lens.orthographic else (*lens.position, 1),
            "fade": frame.fade,
            "lamp_count": len(frame.lamps),
            "lamp_place": lamps[:, 0],
            "lamp_light": lamps[:, 1],
            "lamp_cone": lamps[:, 2],
        }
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

    def _draw_sky(self, frame: Frame, shared: Mapping[str, ArrayLike], stats: Stats) -> None:
        lens = frame.lens
        view = {
            # A 2D game has the horizon at the foot of the picture, not across the middle.
            "view_forward": lens.forward + lens.up * lens.slope * 1.05 * lens.flat,
            "view_right": lens.right * lens.slope * lens.aspect,
            "view_up": lens.up * lens.slope,
        }
        self._clouds.use(_CLOUD_UNIT)
        self._sky.draw({**shared, **view, "clouds": _CLOUD_UNIT}, stats)

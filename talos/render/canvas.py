"""The buffers that the world is drawn into as linear light, and the way from them to the screen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from talos.camera.lens import Lens
from talos.render import programs
from talos.render.context import is_software
from talos.render.effects import Effects, Sheet
from talos.render.faults import Faults
from talos.render.frame import Stats
from talos.scene.look import Effect, RenderSettings, ShaderEffect

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App

_CURVES = ("none", "neutral", "filmic")


class Canvas:
    """For each picture: `begin`, draw the world, `develop`, draw what must keep its colours, and `present`."""

    def __init__(self, gl: moderngl.Context, settings: RenderSettings, app: App, faults: Faults) -> None:
        self._gl, self._settings = gl, settings
        self._antialias = settings.antialias
        if settings.antialias == "auto":
            self._antialias = "fxaa" if is_software(gl) else "msaa"
        self._effects = Effects(gl, app, faults)
        self._passes: dict[object, programs.ScreenPass] = {}
        self._owned: list[moderngl.Framebuffer | moderngl.Renderbuffer | moderngl.Texture | Sheet] = []
        self._size, self._samples, self._crisp = (0, 0), 0, False

    def begin(self, size: tuple[int, int], crisp: bool = False) -> None:
        """Bind a cleared target. A `crisp` picture is pixel art: no edge is smoothed, and no colour is rolled off."""
        samples = min(4, self._gl.max_samples) if self._antialias == "msaa" and not crisp else 0
        if (size, samples) != (self._size, self._samples):
            self._allocate(size, samples)
        self._crisp = crisp
        self._lit.use()
        self._lit.clear(depth=1.0)
        self._gl.enable_only(self._gl.DEPTH_TEST | self._gl.CULL_FACE)
        self._gl.depth_func = "<="

    def develop(self, effects: Sequence[Effect], lens: Lens, stats: Stats) -> None:
        """Run the effects and map light to sRGB. The result stays bound, with the world's depth."""
        gl, light, samples = self._gl, self._light, self._samples
        gl.enable_only(gl.NOTHING)
        if samples and effects:
            gl.copy_framebuffer(self._resolved, self._lit)
        plain = self._effects.shade(effects, self._plain_light, self._plain_depth, lens, stats)
        if any(isinstance(effect, ShaderEffect) for effect in effects):
            light, samples = plain, 0
        defines, uniforms = self._effects.finish(effects, plain, self._settings.exposure, stats)
        curve = 0 if self._crisp else _CURVES.index(self._settings.tone_map)
        self._toned.use()
        light.use(0)
        self._pass("develop", SAMPLES=samples, CURVE=curve, **defines).draw(uniforms, stats)

    def present(self, target: moderngl.Framebuffer, size: tuple[int, int], stats: Stats) -> None:
        """Copy what was developed to `target`, with its edges smoothed, stretched to `size`."""
        gl, picture = self._gl, self._picture
        gl.enable_only(gl.NOTHING)
        texel = {"texel": (1 / self._size[0], 1 / self._size[1])}
        fxaa = self._antialias == "fxaa" and not self._crisp
        if self._samples:
            gl.copy_framebuffer(self._smooth.target, self._toned)
            picture = self._smooth.texture
        elif fxaa and size != self._size:
            # Smoothing the few pixels and then stretching them costs half as much as both at once.
            self._smooth.target.use()
            picture.use(0)
            self._pass("present", FXAA=True).draw(texel, stats)
            picture, fxaa = self._smooth.texture, False
        picture.filter = (gl.NEAREST, gl.NEAREST) if self._crisp else (gl.LINEAR, gl.LINEAR)
        picture.use(0)
        target.use()
        target.scissor = target.viewport = (0, 0, *size)
        self._pass("present", FXAA=fxaa).draw(texel, stats)

    def _pass(self, name: str, **defines: int) -> programs.ScreenPass:
        if (key := (name, *defines.items())) not in self._passes:
            self._passes[key] = programs.ScreenPass(self._gl, name, **defines)
        return self._passes[key]

    def _allocate(self, size: tuple[int, int], samples: int) -> None:
        gl, self._size, self._samples = self._gl, size, samples
        for old in self._owned:
            old.release()
        self._plain_light = self._light = gl.texture(size, 4, dtype="f2")
        self._plain_depth = depth = gl.depth_texture(size)
        depth.compare_func, depth.filter = "", (gl.NEAREST, gl.NEAREST)
        self._picture, self._smooth = gl.texture(size, 4, samples=samples), Sheet(gl, size, "f1")
        for texture in (self._light, depth) if samples else (self._light, depth, self._picture):
            texture.repeat_x = texture.repeat_y = False
        self._lit = self._resolved = gl.framebuffer(self._light, depth)
        self._owned = [self._resolved, self._light, depth, self._picture, self._smooth]
        if samples:
            self._light = gl.texture(size, 4, samples=samples, dtype="f2")
            depth = gl.depth_texture(size, samples=samples)
            self._lit = gl.framebuffer(self._light, depth)
            self._owned += [self._lit, self._light, depth]
        self._toned = gl.framebuffer(self._picture, depth)
        self._owned.append(self._toned)

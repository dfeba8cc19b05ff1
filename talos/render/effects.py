"""Full-screen effects, which work on linear light before it is tone mapped: the project's shaders, then bloom."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from talos.assets.colors import light_color, linear
from talos.camera.lens import Lens
from talos.errors import TalosError
from talos.render import programs
from talos.render.faults import Faults
from talos.render.frame import Stats
from talos.scene.look import Bloom, Effect, Grade, ShaderEffect, Vignette

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App

_SECOND_UNIT = 1
_WIDEST_BLUR = 12  # the halving ends at about this many rows, so a glow is the same share of any size of picture


class Sheet:
    """A texture that can be drawn into."""

    def __init__(self, gl: moderngl.Context, size: tuple[int, int], dtype: str = "f2") -> None:
        self.texture = gl.texture(size, 4, dtype=dtype)
        self.texture.repeat_x = self.texture.repeat_y = False
        self.target = gl.framebuffer(self.texture)

    def release(self) -> None:
        self.target.release()
        self.texture.release()


class Effects:
    """Nothing is compiled or allocated for an effect until a picture has it."""

    def __init__(self, gl: moderngl.Context, app: App, faults: Faults) -> None:
        self._gl, self._app, self._faults = gl, app, faults
        self._size = (0, 0)
        self._sheets: dict[int, Sheet] = {}  # by how often the picture is halved; those under 1 are full size
        self._bloom: list[programs.ScreenPass] = []
        self._shaders: dict[str, moderngl.VertexArray] = {}

    def shade(
        self, effects: Sequence[Effect], light: moderngl.Texture, depth: moderngl.Texture, lens: Lens, stats: Stats
    ) -> moderngl.Texture:
        """Run the project's shaders on `light`, in order, and return the result."""
        if light.size != self._size:
            self._size = light.size
            while self._sheets:
                self._sheets.popitem()[1].release()
        for index, (triangle, own) in enumerate(self._usable(effects)):
            sheet = self._sheet(-(index % 2))
            given: dict[str, ArrayLike] = {
                "time": float(self._app.time),
                "resolution": light.size,
                "talos_depth": _SECOND_UNIT,
                "talos_lens": (lens.near, lens.far, lens.orthographic),
            }
            programs.assign(triangle.program, {name: value for name, value in given.items() if name not in own})
            sheet.target.use()
            light.use(0)
            depth.use(_SECOND_UNIT)
            triangle.render(vertices=3)
            stats.draw_calls += 1
            light = sheet.texture
        return light

    def finish(
        self, effects: Sequence[Effect], light: moderngl.Texture, exposure: float, stats: Stats
    ) -> tuple[dict[str, int], dict[str, ArrayLike]]:
        """Return the defines and uniforms with which shaders/develop.glsl applies the built-in effects."""
        defines = {"BLOOM": 0, "VIGNETTE": 0, "GRADE": 0}
        uniforms: dict[str, ArrayLike] = {"exposure": float(exposure)}
        for effect in effects:
            if isinstance(effect, Bloom):
                self._glow(effect, light, exposure, stats).use(_SECOND_UNIT)
                defines["BLOOM"] = 1
                uniforms |= {"glow": _SECOND_UNIT, "glow_strength": float(effect.intensity)}
            elif isinstance(effect, Vignette):
                defines["VIGNETTE"] = 1
                uniforms["vignette"] = (*linear(effect.color), effect.intensity)
            elif isinstance(effect, Grade):
                defines["GRADE"] = 1
                uniforms["tint"] = [channel * effect.brightness for channel in light_color(effect.color)]
                uniforms |= {"saturation": float(effect.saturation), "contrast": float(effect.contrast)}
        return defines, uniforms

    def _glow(self, bloom: Bloom, light: moderngl.Texture, exposure: float, stats: Stats) -> moderngl.Texture:
        """Return what is bright, blurred: halved again and again, then each size blended into the one above."""
        gl = self._gl
        self._bloom = self._bloom or [programs.ScreenPass(gl, "bloom", STEP=step) for step in range(3)]
        pick, halve, spread = self._bloom
        # It starts at a quarter of the size, where it costs a sixteenth.
        chain = [self._sheet(level) for level in range(2, max((light.height // _WIDEST_BLUR).bit_length(), 3) + 1)]
        source = light
        for sheet in chain:
            sheet.target.use()
            source.use(0)
            uniforms = {"texel": _texel(source), "threshold": float(bloom.threshold), "exposure": float(exposure)}
            (pick if source is light else halve).draw(uniforms, stats)
            source = sheet.texture
        gl.enable_only(gl.BLEND)
        gl.blend_func = gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA
        for small, large in pairwise(reversed(chain)):
            large.target.use()
            small.texture.use(0)
            spread.draw({"texel": _texel(small.texture), "share": 0.25 + 0.65 * bloom.radius}, stats)
        gl.enable_only(gl.NOTHING)
        return chain[0].texture

    def _usable(self, effects: Sequence[Effect]) -> Iterator[tuple[moderngl.VertexArray, Container[str]]]:
        """Yield the shader of each of the project's effects, and the names of its own uniforms, which are set."""
        for effect in (each for each in effects if isinstance(each, ShaderEffect)):
            if effect.path in self._faults.broken and effect.path not in self._shaders:
                continue
            try:
                triangle = self._shader(effect.path)
                programs.assign_own(triangle.program, effect.uniforms, effect.path)
            except TalosError as error:
                self._faults.meet(effect.path, error)
            else:
                yield triangle, effect.uniforms

    def _sheet(self, level: int) -> Sheet:
        if level not in self._sheets:
            width, height = (max(side >> max(level, 0), 1) for side in self._size)
            self._sheets[level] = Sheet(self._gl, (width, height))
        return self._sheets[level]

    def _shader(self, path: str) -> moderngl.VertexArray:
        if path not in self._shaders:
            shader = self._app.assets._load(path, "shader")
            program = programs.build_custom(self._gl, "effect", {"custom": (shader.path, shader.source)})
            self._shaders[path] = self._gl.vertex_array(program, [])
        return self._shaders[path]


def _texel(texture: moderngl.Texture) -> ArrayLike:
    return 1 / texture.width, 1 / texture.height

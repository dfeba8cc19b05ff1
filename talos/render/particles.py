"""Draws a game's particles, far to near: one call for all the built-in shapes, and one for each texture."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, get_args

import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import from_srgb, linear
from talos.errors import TalosError
from talos.particles.plugin import ParticlesPlugin
from talos.particles.spray import MOST_PARTICLES, Shape, Spray
from talos.render import programs
from talos.render.particle_motion import ATTRIBUTES, LOOK_FLOATS, STEPS, place
from talos.render.quads import Quads

if TYPE_CHECKING:
    import moderngl

    from talos.core.app import App
    from talos.render.layer import Pass, Shot, Stage
    from talos.render.poses import History

_ROW_BITS, _SHEET_SHIFT = 17, 47  # of the kernel's keys


class ParticleLayer:
    """Particles cast no shadows, and are in neither the depth buffer nor the id buffer."""

    def __init__(self, app: App, gl: moderngl.Context, history: History | None) -> None:
        self._app, self._gl, self._real_time = app, gl, history is not None
        self._quads: dict[tuple[object, bool], Quads] = {}
        self._rows = np.empty((MOST_PARTICLES, sum(ATTRIBUTES.values())), np.float32)
        self._keys = np.empty(MOST_PARTICLES, np.int64)
        self._order = self._keys[:0]
        self._sprays: list[Spray] | None = None
        self._looks, self._ramps = np.zeros((0, LOOK_FLOATS)), np.zeros((0, STEPS, 6))
        self._sheets: list[tuple[str, tuple[int, int]]] = []  # a look's sheet is its place here, from 1
        self._textures: dict[str, moderngl.Texture | None] = {}
        self._assets = app.assets
        place.prepare()

    def gather(self, shot: Shot) -> None:
        app, lens, plugin = self._app, shot.lens, self._app.plugin(ParticlesPlugin)
        assert lens is not None
        assert plugin is not None
        if self._assets is not app.assets:  # a texture's name may now mean another file
            for texture in filter(None, self._textures.values()):
                texture.release()
            self._assets, self._textures, self._sheets, self._sprays = app.assets, {}, [], None
        self._learn(plugin.pool.sprays)
        x, y, z, w = lens.matrix()
        planes = np.array([w + z, w - z, w + x, w - x, w + y, w - y])
        planes /= np.linalg.norm(planes[:, :3], axis=1, keepdims=True)
        lag = (1 - app.alpha) * app.dt if self._real_time else 0.0
        count = place(plugin.pool.alive, self._looks, self._ramps, planes, lag, lens.flat, self._rows, self._keys)
        self._order = np.sort(self._keys[:count])

    def draw(self, stage: Stage, view: Pass) -> None:
        if stage != "transparent":
            return
        lens, sheets = view.lens, self._order >> _SHEET_SHIFT
        pixel = 2 * lens.half_height / view.size[1]
        uniforms = {**view.uniforms, "view_right": lens.right, "view_up": lens.up, "pixel": pixel, "sheet": 0}
        self._quads_for(view, False)  # before the first burst, which must not wait for a compiler
        groups = [group for group in np.split(self._order, np.flatnonzero(np.diff(sheets)) + 1) if len(group)]
        # Sheets are numbered as they were met, which must not show in the picture.
        for group in sorted(groups, key=lambda group: group[0] & ((1 << _SHEET_SHIFT) - 1)):
            if sheet := int(group[0]) >> _SHEET_SHIFT:
                name, uniforms["frames"] = self._sheets[sheet - 1]
                if texture := self._textures[name]:
                    texture.use(0)
            rows = self._rows.take(group & ((1 << _ROW_BITS) - 1), axis=0)
            self._quads_for(view, bool(sheet)).draw(rows, uniforms, view.stats)

    def _quads_for(self, view: Pass, textured: bool) -> Quads:
        if (key := (tuple(view.defines.items()), textured)) not in self._quads:
            program = programs.build(self._gl, "particle", **view.defines, TEXTURED=textured)
            self._quads[key] = Quads(self._gl, program, ATTRIBUTES)
        return self._quads[key]

    def _learn(self, sprays: list[Spray]) -> None:
        known = len(self._looks) if sprays is self._sprays else 0
        self._sprays, new = sprays, sprays[known:]
        if new:
            self._looks = np.concatenate([self._looks[:known], [self._look(spray) for spray in new]])
            self._ramps = np.concatenate([self._ramps[:known], [_ramp(spray) for spray in new]])
        elif not known:
            self._looks = self._looks[:0]

    def _look(self, spray: Spray) -> tuple[float, ...]:
        sheet = 0
        if spray.texture and self._upload(spray.texture):
            if (spray.texture, spray.frames) not in self._sheets:
                self._sheets.append((spray.texture, spray.frames))
            sheet = self._sheets.index((spray.texture, spray.frames)) + 1
        motion = *spray.gravity, spray.drag, spray.sway, math.radians(spray.spin), spray.size_variation, spray.stretch
        return *motion, spray.pick_color, get_args(Shape).index(spray.shape), spray.glow, spray.additive, sheet

    def _upload(self, name: str) -> bool:
        if name not in self._textures:
            self._textures[name] = None
            try:
                if found := self._app.assets.texture(name):
                    pixels = found.image.pixels() / 255.0
                    # Times alpha, or the colour of clear texels would fringe the edges.
                    pixels[..., :3] = from_srgb(pixels[..., :3]) * pixels[..., 3:]
                    texture = self._gl.texture(pixels.shape[1::-1], 4, pixels.astype(np.float16), dtype="f2")
                    texture.repeat_x = texture.repeat_y = False
                    texture.build_mipmaps()
                    self._textures[name] = texture
            except TalosError as error:
                self._app.assets._warn(f"{error}; drawing particles without it")
        return self._textures[name] is not None


def _ramp(spray: Spray) -> NDArray[np.float64]:
    colors = np.array([linear(color) for color in spray.colors])
    brightness = np.ones(1) if spray.pick_color else colors.max(axis=1) / max(colors.max(), 1e-6)
    stops = *colors.T, spray.opacity, spray.size, brightness
    shares = np.linspace(0, 1, STEPS)
    ramp = np.column_stack([np.interp(shares, np.linspace(0, 1, len(each)), each) for each in stops])
    if spray.pick_color:
        ramp[:, :3] = colors[np.arange(STEPS) * len(colors) // STEPS]
    return ramp

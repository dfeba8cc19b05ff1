"""The renderer's layer for sprites and tile maps.

In a 2D view they are painted from back to front. In any other, their solid texels are drawn with the opaque things, so
that they hide, and are hidden by, everything else; only the rest is sorted and blended.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

import moderngl
import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import from_srgb, to_srgb
from talos.ecs import value_of
from talos.errors import TalosError
from talos.render import programs
from talos.render.components import Mesh
from talos.render.layer import Pass, Shot, Stage
from talos.render.poses import History
from talos.render.quads import Quads
from talos.render.sprites.batches import ATTRIBUTES, RANK, Batch, Look, runs
from talos.render.sprites.figures import Figures, gather_figures
from talos.render.sprites.maps import Stratum, gather_maps
from talos.sprites.components import Sprite, Tilemap
from talos.sprites.plugin import SpritePlugin

if TYPE_CHECKING:
    from talos.core.app import App

_UNIT = 8
_SRGB8_ALPHA8 = 0x8C43
_STAND_IN = (255, 0, 255, 255)
# How far each rank is lifted towards the eye, of the depth buffer's range of 2, so that pictures in one plane take
# turns rather than fight; and how many ranks there are.
_LIFT, _RANKS = 1e-6, 32


class _Part(IntEnum):
    """As sprite.glsl has them."""

    ALL = 0
    SOLID = 1
    SHEER = 2
    SHADOW = 3
    IDS = 4


def _wants_exact_pixels(app: App) -> bool:
    """Smooth sprites among meshes leave those their anti-aliasing. The whole world counts, or it would flicker."""
    world = app.world
    if len(world.query(Tilemap)):
        return True
    used = {asset for (each,) in world.query(Sprite).tables(readonly=True) for asset in np.unique(each.asset).tolist()}
    if not len(world.query(Mesh)):
        return bool(used)
    try:
        return any(app.assets._sheet(value_of(asset)).filter == "nearest" for asset in used)
    except TalosError:  # already warned of, where sprites are gathered
        return True


class SpriteLayer:
    def __init__(self, app: App, gl: moderngl.Context, history: History | None) -> None:
        self._app, self._gl, self._history = app, gl, history
        self._batches: list[Batch] = []
        self._textures: dict[object, moderngl.Texture] = {}
        self._quads: dict[object, Quads] = {}
        self.crisp = False
        if history:
            history.track(Sprite)
            history.track(Tilemap)

    def gather(self, shot: Shot) -> None:
        app, lens, plugin = self._app, shot.lens, self._app.plugin(SpritePlugin)
        assert lens is not None
        assert plugin is not None
        with np.errstate(all="ignore"):  # a pose that is not finite is simply not in view
            figures = list(gather_figures(app, self._history, shot, lens))
            strata = list(gather_maps(app, plugin.tiler, self._history, shot, lens))
        plugin.views_drawn = {handle: view for each in figures for handle, view in each.views.items()}
        self._batches = _in_order(figures, strata)
        self.crisp = lens.flat and _wants_exact_pixels(app)

    def draw(self, stage: Stage, view: Pass) -> None:
        gl, flat = self._gl, view.lens.flat
        if stage == "shadow":
            self._draw([batch for batch in self._batches if batch.look.cast_shadow], _Part.SHADOW, view)
        elif stage == "opaque" and not flat:
            gl.disable(gl.CULL_FACE)
            self._draw(self._batches[::-1], _Part.SOLID, view, backwards=True)  # the first to reach a depth keeps it
            gl.enable(gl.CULL_FACE)
        elif stage == "transparent":
            self._draw(self._batches, _Part.ALL if flat else _Part.SHEER, view)
        elif stage == "ids" and not flat:
            self._draw(self._batches[::-1], _Part.IDS, view, backwards=True)
        elif stage == "ids":  # the last one painted has the pixel, and the nearest has its depth
            target = gl.fbo
            target.depth_mask = False
            self._draw(self._batches, _Part.IDS, view)
            target.depth_mask, mask = True, target.color_mask
            target.color_mask = (False, False, False, False)
            target.use()  # moderngl applies a colour mask only as it binds
            self._draw(self._batches, _Part.IDS, view)
            target.color_mask = mask
            target.use()

    def _draw(self, batches: Sequence[Batch], part: _Part, view: Pass, backwards: bool = False) -> None:
        shaded, lift = part < _Part.SHADOW, 0.0 if part is _Part.SHADOW else _LIFT
        set_up: set[Quads] = set()
        for look, rows, place in batches:
            defines = {"PART": part, "SMOOTH": look.smooth, "LIT": shaded and look.lit}
            defines |= {"FOGGED": shaded and not view.lens.flat, **(view.defines if shaded else {})}
            if (key := tuple(defines.items())) not in self._quads:
                self._quads[key] = Quads(self._gl, programs.build(self._gl, "sprite", **defines), ATTRIBUTES)
            quads = self._quads[key]
            shared = {} if quads in set_up else {**view.uniforms, "clip": view.clip, "page": _UNIT, "lift": lift}
            set_up.add(quads)
            self._texture(look).use(_UNIT)
            quads.draw(rows[::-1] if backwards else rows, {**shared, "place": place}, view.stats)

    def _texture(self, look: Look) -> moderngl.Texture:
        if (key := (look.image, look.key, look.smooth)) not in self._textures:
            pixels = _premultiplied(look)
            texture = self._gl.texture(pixels.shape[1::-1], 4, pixels.tobytes(), internal_format=_SRGB8_ALPHA8)
            if look.smooth:
                texture.repeat_x = texture.repeat_y = False
                texture.build_mipmaps(0, 3)  # smaller ones would run a sheet's pictures together
            self._textures[key] = texture
        return self._textures[key]


def _in_order(figures: list[Figures], strata: list[Stratum]) -> list[Batch]:
    """Return everything from back to front, with neighbours of one look joined."""
    keys = np.concatenate([*(each.keys for each in figures), np.array([each.key for each in strata]).reshape(-1, 5)])
    counts = [*(len(each.rows) for each in figures), *(1 for _ in strata)]
    order, sources = np.lexsort(keys.T[::-1]), np.repeat(np.arange(len(counts)), counts)
    rows = np.concatenate([np.empty((0, sum(ATTRIBUTES.values())), np.float32), *(each.rows for each in figures)])
    ranks = _ranks(keys, len(rows))
    rows[:, RANK] = ranks[: len(rows)]
    batches = []
    for run in runs(sources[order]):
        if (source := sources[order[run.start]]) < len(figures):
            batches.append(Batch(figures[source].look, rows[order[run]]))
            continue
        for batch in strata[source - len(figures)].batches:
            batch.rows[:, RANK] = ranks[order[run.start]]
            batches.append(batch)
    return batches


def _ranks(keys: NDArray[np.float64], sprites: int) -> NDArray[np.intp]:
    """Count the sorting layers, orders and maps' layers that are behind each thing, from 1."""
    within = np.concatenate([keys[:sprites, 2], keys[sprites:, 4] - 2**20])
    return np.minimum(np.unique(keys[:, 0] * 2**22 + within, return_inverse=True)[1] + 1, _RANKS)


def _premultiplied(look: Look) -> NDArray[np.uint8]:
    """Return an image with its light multiplied by its alpha, so that no hidden colour is smoothed into view."""
    pixels = look.image.pixels(_STAND_IN).copy() if look.image else np.array([[_STAND_IN]], np.uint8)
    if look.key:
        pixels[(pixels[..., :3] == list(bytes.fromhex(look.key[-6:]))).all(axis=2), 3] = 0
    sheer = pixels[..., 3] < 255
    shares = pixels[sheer] / np.float32(255)
    pixels[sheer, :3] = to_srgb(from_srgb(shares[:, :3]) * shares[:, 3:]) * 255 + 0.5
    return pixels

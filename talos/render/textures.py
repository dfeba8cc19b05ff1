"""Materials' textures, uploaded when they are first drawn."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import moderngl

if TYPE_CHECKING:
    from talos.assets.images import Image, Sampler, Texture

_SRGB8_ALPHA8 = 0x8C43
_FILTERS = {
    ("nearest", None): moderngl.NEAREST,
    ("linear", None): moderngl.LINEAR,
    ("nearest", "nearest"): moderngl.NEAREST_MIPMAP_NEAREST,
    ("linear", "nearest"): moderngl.LINEAR_MIPMAP_NEAREST,
    ("nearest", "linear"): moderngl.NEAREST_MIPMAP_LINEAR,
    ("linear", "linear"): moderngl.LINEAR_MIPMAP_LINEAR,
}


class Textures:
    def __init__(self, gl: moderngl.Context, software: bool) -> None:
        self._gl, self._anisotropy = gl, 1.0 if software else 8.0
        self._uploaded: dict[tuple[Image, Sampler, bool], moderngl.Texture] = {}

    def use(self, texture: Texture, unit: int, role: str) -> None:
        """Bind a texture for one of a material's maps, which decides whether it holds sRGB colours or plain numbers."""
        key = texture.image, texture.sampler, role in ("base_color", "emissive")
        if key not in self._uploaded:
            self._uploaded[key] = self._upload(*key, (128, 128, 255, 255) if role == "normal" else (255, 255, 255, 255))
        self._uploaded[key].use(unit)

    def keep_only(self, images: Collection[Image]) -> None:
        for key in [key for key in self._uploaded if key[0] not in images]:
            self._uploaded.pop(key).release()

    def _upload(self, image: Image, sampler: Sampler, srgb: bool, blank: tuple[int, int, int, int]) -> moderngl.Texture:
        pixels = image.pixels(blank)
        size = pixels.shape[1], pixels.shape[0]
        texture = self._gl.texture(size, 4, pixels.tobytes(), internal_format=_SRGB8_ALPHA8 if srgb else None)
        if sampler.mipmaps is not None:
            texture.build_mipmaps()
        texture.filter = _FILTERS[sampler.minify, sampler.mipmaps], _FILTERS[sampler.magnify, None]
        # moderngl cannot ask for mirroring, so the shader folds the coordinates of a texture that is clamped.
        texture.repeat_x, texture.repeat_y = sampler.wrap_u == "repeat", sampler.wrap_v == "repeat"
        if sampler.magnify == "linear":  # some drivers blur a "nearest" texture that has any
            texture.anisotropy = self._anisotropy
        return texture

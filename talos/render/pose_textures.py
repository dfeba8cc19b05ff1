"""Poses and morph targets in OpenGL, where shaders/posing.glsl reads them as long rows of texels."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

import moderngl
import numpy as np

from talos.errors import TalosError
from talos.render import programs
from talos.render.skeletons import morph_texels

if TYPE_CHECKING:
    from talos.assets.model import Floats, Primitive
    from talos.render.skeletons import Bending

_WIDTH = 4096  # as shaders/posing.glsl has it
_POSE_UNIT, _MORPH_UNIT = 16, 17  # past those of the fragment stage; OpenGL 3.3 has 48 in all


class PoseTextures:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._poses: moderngl.Texture | None = None
        self._morphs: dict[Primitive, moderngl.Texture] = {}

    def upload(self, texels: Floats) -> None:
        """Take the poses of one picture, (n, 4), for all of its passes."""
        if not len(texels):
            return
        if self._poses is not None and self._poses.height * _WIDTH < len(texels):
            self._poses.release()
            self._poses = None
        if self._poses is None:
            self._poses = self._texture(len(texels), 4, "the poses of the animated models; show fewer at once")
        _write(self._poses, texels)

    def use(self, program: moderngl.Program, shape: Primitive, bending: Bending) -> None:
        """Bind what `program` needs to bend a part."""
        uniforms = {"pose_texels": _POSE_UNIT}
        if bending.morphed:
            if shape not in self._morphs:
                texels = morph_texels(shape, bending).reshape(-1, 3)
                self._morphs[shape] = self._texture(len(texels), 3, "a mesh's morph targets; give it fewer")
                _write(self._morphs[shape], texels)
            self._morphs[shape].use(_MORPH_UNIT)
            uniforms |= {"morph_texels": _MORPH_UNIT, "morph_weights_at": bending.weights_at}
            uniforms |= {"morph_targets": len(shape.targets), "morph_vertices": len(shape.positions)}
        if self._poses is not None:
            self._poses.use(_POSE_UNIT)
        programs.assign(program, uniforms)

    def keep_only(self, shapes: Container[object]) -> None:
        for shape in [shape for shape in self._morphs if shape not in shapes]:
            self._morphs.pop(shape).release()

    def _texture(self, texels: int, floats: int, what: str) -> moderngl.Texture:
        # A texel's number travels as a float, which is exact only so far.
        rows, most = -(-texels // _WIDTH), min(self._gl.info["GL_MAX_TEXTURE_SIZE"], 2**24 // _WIDTH)
        if rows > most:
            raise TalosError(f"a texture holds {most * _WIDTH:,} texels, and {texels:,} are needed for {what}")
        texture = self._gl.texture((_WIDTH, rows), floats, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture


def _write(texture: moderngl.Texture, texels: Floats) -> None:
    rows, rest = divmod(len(texels), _WIDTH)
    if rows:
        texture.write(np.ascontiguousarray(texels[: rows * _WIDTH]), viewport=(0, 0, _WIDTH, rows))
    if rest:
        texture.write(np.ascontiguousarray(texels[rows * _WIDTH :]), viewport=(0, rows, rest, 1))

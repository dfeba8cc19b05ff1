"""Draws batches of meshes, and keeps the programs, buffers and textures that they need."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import moderngl

from talos.assets.images import Texture
from talos.assets.shapes import DETAIL, built_in
from talos.errors import TalosError, suggest
from talos.render import programs
from talos.render.culling import BLENDED, MIRRORED, VEILED
from talos.render.faults import Faults
from talos.render.meshes import MeshBuffers, segments_for
from talos.render.pose_textures import PoseTextures
from talos.render.styles import COLOR_PASS, SHADOW_PASS, Variant
from talos.render.textures import Textures

if TYPE_CHECKING:
    from talos.assets.materials import Shader
    from talos.assets.model import Primitive
    from talos.render.instances import Batch
    from talos.render.layer import Pass
    from talos.render.palette import Style

_MOST_OWN_TEXTURES = 8  # with a material's five maps, that leaves units 14 and 15 to the lighting
_POINT_PIXELS = 3.0
_CROWD, _SPECK_PIXELS = 500, 6  # so many, of no greater radius, are worth a plainer shader in software


class Surfaces:
    """`triangles` is the budget of one built-in mesh in one pass, past which round ones get coarser."""

    def __init__(self, gl: moderngl.Context, software: bool, triangles: int, faults: Faults) -> None:
        self._gl, self._software, self._triangles, self._faults = gl, software, triangles, faults
        self._textures, self.poses = Textures(gl, software), PoseTextures(gl)
        self._variants: dict[tuple[Style, int, int, bool], Variant] = {}
        self._programs: dict[object, moderngl.Program] = {}
        self._meshes: dict[Primitive | tuple[str, int, bool], MeshBuffers] = {}

    def draw(self, batches: Sequence[Batch], which: int, view: Pass) -> None:
        """Draw the batches in order, in one of the passes of render/styles.py. It sets the culling of faces."""
        gl, ready = self._gl, set[int]()
        gl.point_size = _POINT_PIXELS
        for batch in batches:
            if batch.style.shader is not None and batch.style in self._faults.broken:
                continue
            variant = self._variant(batch, which, view.size[1])
            try:
                program = self._use(variant, batch.style.shader, which, view, ready)
            except TalosError as error:
                self._faults.meet(batch.style, error)
                continue
            if any(batch.style.bending) and not isinstance(batch.style.geometry, str):
                self.poses.use(program, batch.style.geometry, batch.style.bending)
            # A model may be an open sheet, whose back still blocks the sun.
            open_sheet = which == SHADOW_PASS and not isinstance(batch.style.geometry, str)
            (gl.disable if batch.style.double_sided or open_sheet else gl.enable)(gl.CULL_FACE)
            gl.front_face = "cw" if batch.flags & MIRRORED else "ccw"
            mesh = self._mesh(batch, variant, which, view.size[1])
            mesh.upload(batch.rows, self._software)
            mesh.draw(program, batch.rows, view.stats)
        gl.front_face = "ccw"

    def keep_only(self, styles: Sequence[Style]) -> None:
        """Free the models and the images that none of `styles` has."""
        shapes = {style.geometry for style in styles}
        for key in [key for key in self._meshes if not isinstance(key, tuple) and key not in shapes]:
            self._meshes.pop(key).release()
        self.poses.keep_only(shapes)
        used = (each for style in styles for each in (*style.maps, *(value for _, value in style.uniforms)))
        self._textures.keep_only({each.image for each in used if isinstance(each, Texture)})
        self._variants.clear()

    def _use(
        self, variant: Variant, shader: Shader | None, which: int, view: Pass, ready: set[int]
    ) -> moderngl.Program:
        """Return a variant's program, with its uniforms and textures set. Those in `ready` have the view's already."""
        program = self._program(variant, shader, view.defines if which == COLOR_PASS else {})
        if program.glo not in ready:
            ready.add(program.glo)
            programs.assign(program, view.uniforms)
        programs.assign(program, variant.uniforms)
        path = shader.path if shader else ""
        programs.assign_own(program, variant.own, path)
        for unit, (name, texture, role) in enumerate(variant.textures):
            self._textures.use(texture, unit, role)
            programs.assign_own(program, {name: unit}, path, samplers=True)
        return program

    def _variant(self, batch: Batch, which: int, height: int) -> Variant:
        specks = self._software and len(batch.rows) >= _CROWD and batch.size * height / 2 < _SPECK_PIXELS
        key = batch.style, which, batch.flags & (BLENDED | VEILED), specks
        if (variant := self._variants.get(key)) is None:
            variant = self._variants[key] = Variant(*key)
        return variant

    def _program(self, variant: Variant, shader: Shader | None, lighting: Mapping[str, int]) -> moderngl.Program:
        key = variant.key, *lighting.items()
        if key not in self._programs:
            own = {} if shader is None else {"own": (shader.path, shader.source)}
            if shader is not None:
                _check_names(variant, shader)
            self._programs[key] = programs.build_custom(self._gl, "surface", own, **lighting, **variant.defines)
        return self._programs[key]

    def _mesh(self, batch: Batch, variant: Variant, which: int, height: int) -> MeshBuffers:
        geometry = batch.style.geometry
        if not isinstance(geometry, str):
            if geometry not in self._meshes:
                self._meshes[geometry] = MeshBuffers.of_primitive(self._gl, geometry)
            return self._meshes[geometry]
        segments = DETAIL[0]
        if built_in(geometry).finish == "smooth":
            # A ball round a cube's corners is 1.7 times as wide as the mesh inside; a shadow's edge is soft anyway.
            pixels = batch.size * height / 2 / (4 if which == SHADOW_PASS else 1.7)
            budget = self._triangles // (2 if which == SHADOW_PASS else 1)
            segments = segments_for(geometry, pixels, len(batch.rows), budget)
        key = geometry, segments, variant.textured
        if key not in self._meshes:
            self._meshes[key] = MeshBuffers.of_built_in(self._gl, *key)
        return self._meshes[key]


def _check_names(variant: Variant, shader: Shader) -> None:
    if len(variant.own_names) - len(variant.own) > _MOST_OWN_TEXTURES:
        raise TalosError(f"{shader.path}: a material's uniforms hold at most {_MOST_OWN_TEXTURES} textures")
    declared = programs.declared_uniforms(shader.source)
    for name in variant.own_names:
        if name not in declared:
            raise TalosError(f'{shader.path} declares no uniform "{name}"{suggest(name, declared)}')

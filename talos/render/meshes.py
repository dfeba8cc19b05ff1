"""Geometry and its instances, in OpenGL's buffers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import moderngl
import numpy as np
from numpy.typing import NDArray

from talos.assets.model import CORNERS, Mode, Primitive
from talos.assets.shapes import DETAIL, built_in
from talos.render.wrapping import unwrapped

if TYPE_CHECKING:
    from talos.render.frame import Stats

_INSTANCE = ("i_x", "i_y", "i_z", "i_color", "i_glow", "i_more")  # four floats each
_MODES = {"triangles": moderngl.TRIANGLES, "lines": moderngl.LINES, "points": moderngl.POINTS}
_SAG = 0.3  # pixels by which the outline of a round mesh may fall short of round


def segments_for(name: str, pixels: float, count: int, budget: int) -> int:
    """Return the detail for `count` of a built-in: enough for a radius of `pixels`, if `budget` triangles allow."""
    affordable = [level for level in DETAIL if len(built_in(name, level).triangles) * count <= budget] or DETAIL[-1:]
    enough = [level for level in affordable if pixels * (np.pi / level) ** 2 / 2 <= _SAG]
    return enough[-1] if enough else affordable[0]


class MeshBuffers:
    """Draws any number of instances of one piece of geometry in one call."""

    def __init__(
        self,
        gl: moderngl.Context,
        attributes: Mapping[str, NDArray[np.float32] | None],
        indices: NDArray[np.uint32],
        mode: Mode = "triangles",
    ) -> None:
        self._gl, self._mode = gl, mode
        self._triangles = indices.size // CORNERS[mode] if mode == "triangles" else 0
        self._indices = gl.buffer(np.ascontiguousarray(indices, np.uint32))
        self._attributes = {
            name: (gl.buffer(np.ascontiguousarray(values, np.float32)), f"{values.shape[1]}f")
            for name, values in attributes.items()
            if values is not None
        }
        self._instances = gl.buffer(reserve=1024, dynamic=True)
        self._arrays: dict[tuple[int, int], moderngl.VertexArray] = {}

    @classmethod
    def of_primitive(cls, gl: moderngl.Context, shape: Primitive) -> MeshBuffers:
        attributes = {
            "a_position": shape.positions,
            "a_normal": shape.normals,
            "a_tangent": shape.tangents,
            "a_color": shape.colors,
            "a_joints": None if shape.joints is None else shape.joints.astype(np.float32),
            "a_weights": shape.weights,
            **{f"a_uv{index}": uvs for index, uvs in enumerate(shape.uvs)},
        }
        return cls(gl, attributes, shape.indices, shape.mode)

    @classmethod
    def of_built_in(cls, gl: moderngl.Context, name: str, segments: int, textured: bool) -> MeshBuffers:
        geometry = built_in(name, segments)
        vertices, uvs = unwrapped(name, geometry) if textured else (geometry.vertices, None)
        indices = np.arange(len(vertices), dtype=np.uint32) if textured else geometry.triangles
        return cls(gl, {"a_position": vertices[:, :3], "a_normal": vertices[:, 3:], "a_uv0": uvs}, indices)

    def upload(self, rows: NDArray[np.float32], software: bool) -> None:
        # A fresh store spares a GPU from finishing with the last. Software has finished, and would only clear pages.
        if rows.nbytes > self._instances.size:
            self._instances.orphan(rows.nbytes * 3 // 2)
        elif not software:
            self._instances.orphan()
        self._instances.write(rows)

    def draw(self, program: moderngl.Program, rows: NDArray[np.float32], stats: Stats) -> None:
        """Draw the `rows` that were last uploaded."""
        if (key := (program.glo, rows.shape[1])) not in self._arrays:
            self._arrays[key] = self._bind(program, _INSTANCE[: rows.shape[1] // 4])
        self._arrays[key].render(instances=len(rows))
        stats.draw_calls += 1
        stats.triangles += len(rows) * self._triangles

    def release(self) -> None:
        for array in self._arrays.values():
            array.release()
        for buffer in (self._indices, self._instances, *(buffer for buffer, _ in self._attributes.values())):
            buffer.release()

    def _bind(self, program: moderngl.Program, instance: tuple[str, ...]) -> moderngl.VertexArray:
        used = set(program)  # the compiler drops the attributes that it finds unused
        content = [(*source, name) for name, source in self._attributes.items() if name in used]
        layout = " ".join("4f" if name in used else "4x4" for name in instance) + "/i"
        instances = (self._instances, layout, *(name for name in instance if name in used))
        return self._gl.vertex_array(program, [*content, instances], self._indices, mode=_MODES[self._mode])

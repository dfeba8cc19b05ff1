"""A mesh's geometry and its instances, in OpenGL's buffers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.assets.shapes import DETAIL, Geometry, built_in
from talos.render.frame import INSTANCE_FLOATS, Batch, Stats

if TYPE_CHECKING:
    import moderngl

_ROW_BYTES = INSTANCE_FLOATS * 4
_VERTEX = {"vertex": 3, "normal": 3}
_INSTANCE = {"position_roughness": 4, "rotation": 4, "scale_metallic": 4, "color_checker": 4, "emissive": 3}


class MeshBuffers:
    """Draws all the instances of one mesh in one call."""

    def __init__(self, gl: moderngl.Context, name: str) -> None:
        self._gl, self._name = gl, name
        self.finish = built_in(name).finish
        self._instances = gl.buffer(reserve=_ROW_BYTES, dynamic=True)
        self._geometry: dict[int, tuple[moderngl.Buffer, moderngl.Buffer]] = {}
        self._arrays: dict[tuple[int, int], moderngl.VertexArray] = {}

    def upload(self, batch: Batch) -> None:
        """Send the rows that changed."""
        changed = batch.changed
        if batch.rows.nbytes > self._instances.size:
            self._instances.orphan(batch.rows.nbytes * 3 // 2)
            changed = range(len(batch.rows))
        elif len(changed) == len(batch.rows):
            self._instances.orphan()  # so as not to wait for the last frame, which may still be reading it
        if changed:
            self._instances.write(batch.rows[changed.start : changed.stop], offset=changed.start * _ROW_BYTES)

    def draw(self, program: moderngl.Program, count: int, budget: int, stats: Stats) -> None:
        """Draw the first `count` instances, in the finest detail that keeps them within `budget` triangles."""
        if not count:
            return
        fits = (level for level in DETAIL if len(built_in(self._name, level).triangles) * count <= budget)
        segments = next(fits, DETAIL[-1])
        geometry = built_in(self._name, segments)
        if (segments, program.glo) not in self._arrays:
            self._arrays[segments, program.glo] = self._bind(program, segments, geometry)
        self._arrays[segments, program.glo].render(instances=count)
        stats.draw_calls += 1
        stats.triangles += count * len(geometry.triangles)

    def _bind(self, program: moderngl.Program, segments: int, geometry: Geometry) -> moderngl.VertexArray:
        if segments not in self._geometry:
            self._geometry[segments] = self._gl.buffer(geometry.vertices), self._gl.buffer(geometry.triangles)
        vertices, triangles = self._geometry[segments]
        content = [(vertices, *_layout(program, _VERTEX, "")), (self._instances, *_layout(program, _INSTANCE, "/i"))]
        return self._gl.vertex_array(program, content, triangles)


def _layout(program: moderngl.Program, attributes: dict[str, int], rate: str) -> list[str]:
    """Return moderngl's format and names, with padding for the attributes that the compiler found unused."""
    used = [name for name in attributes if program.get(name, None) is not None]
    return [" ".join(f"{n}f" if name in used else f"{n}x4" for name, n in attributes.items()) + rate, *used]

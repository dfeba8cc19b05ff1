"""Draws a quad for each row of floats, in one call: what lines, glyphs and particles have in common."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.render import programs

if TYPE_CHECKING:
    import moderngl

    from talos.render.frame import Stats


class Quads:
    """`attributes` gives each input's name and floats, in the order of a row. `gl_VertexID`, 0 to 3, is the corner."""

    def __init__(self, gl: moderngl.Context, program: moderngl.Program, attributes: Mapping[str, int]) -> None:
        self._program = program
        self._buffer = gl.buffer(reserve=1024, dynamic=True)
        used = [name for name in attributes if program.get(name, None) is not None]
        layout = " ".join(f"{size}f" if name in used else f"{size}x4" for name, size in attributes.items())
        self._array = gl.vertex_array(program, [(self._buffer, f"{layout}/i", *used)], mode=gl.TRIANGLE_STRIP)

    def draw(self, rows: NDArray[np.float32], uniforms: Mapping[str, ArrayLike], stats: Stats) -> None:
        if not len(rows):
            return
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(np.ascontiguousarray(rows))
        programs.assign(self._program, uniforms)
        self._array.render(vertices=4, instances=len(rows))
        stats.draw_calls += 1
        stats.triangles += 2 * len(rows)

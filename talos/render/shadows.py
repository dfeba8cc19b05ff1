"""The sun's shadow map, which covers a ball of the world in front of the camera."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from talos.camera.lens import Floats, Lens
from talos.render import programs

if TYPE_CHECKING:
    import moderngl

UNIT = 1
_DEPTH_CLAMP = 0x864F


class ShadowMap:
    def __init__(self, gl: moderngl.Context, distance: float) -> None:
        self._gl, self._distance = gl, distance
        self._allocate(1)
        self.program = programs.build(gl, "shadow")

    def begin(self, lens: Lens, to_sun: ArrayLike, side: int) -> dict[str, ArrayLike]:
        """Make ready to draw the casters with `program`. Return the uniforms by which surfaces read the map."""
        if side != self._depth.width:
            self._target.release()
            self._depth.release()
            self._allocate(side)
        radius = 0.55 * min(self._distance, lens.far)
        centre = lens.position + lens.forward * radius * 0.75
        if lens.flat:  # all that it sees is near z = 0, however far back the eye is
            radius, centre = 1.2 * float(np.hypot(lens.half_width, lens.half_height)), lens.position * (1, 1, 0)
        texel = 2 * radius / side
        matrix = _sun_matrix(centre, np.asarray(to_sun), radius, texel)
        self._target.use()
        self._target.clear(depth=1.0)
        self._gl.enable_direct(_DEPTH_CLAMP)  # what lies between the sun and the ball still casts into it
        programs.assign(self.program, {"sun_clip": matrix})
        return {"sun_clip": matrix, "shadow_map": UNIT, "shadow_texel": 1 / side, "shadow_texel_metres": texel}

    def end(self) -> None:
        self._gl.disable_direct(_DEPTH_CLAMP)
        self._depth.use(UNIT)

    def _allocate(self, side: int) -> None:
        self._depth = self._gl.depth_texture((side, side))
        self._depth.repeat_x = self._depth.repeat_y = False
        self._target = self._gl.framebuffer(depth_attachment=self._depth)


def _sun_matrix(centre: Floats, to_sun: Floats, radius: float, texel: float) -> Floats:
    right = np.cross((0, 1, 0) if abs(to_sun[1]) < 0.99 else (0, 0, -1), to_sun)
    right /= np.linalg.norm(right)
    rows = np.array([right, np.cross(to_sun, right), -to_sun])
    # Moving by whole texels keeps the edges of shadows from crawling as the camera moves.
    origin = np.round(rows @ centre / texel) * texel
    extent = np.array([[radius], [radius], [3 * radius]])
    return np.vstack([np.column_stack([rows, -origin]) / extent, (0, 0, 0, 1)])

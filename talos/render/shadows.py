"""The sun's shadows: cascades, each covering a larger ball of the view than the last, side by side in one map."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from talos.camera.lens import Floats, Lens

if TYPE_CHECKING:
    import moderngl

_UNIT = 14
_DEPTH_CLAMP = 0x864F
_DEPTH = 3.0  # a cascade's reach along the sun's rays, in radii
_MARGIN = 1.12  # the rim of a cascade fades into the next, so it reaches past its part of the view
_NEAREST = {1: 1.0, 2: 0.24, 3: 0.13, 4: 0.08}  # by the number of cascades: the first one's share of the distance


@dataclass(frozen=True)
class Cascade:
    """One pass of shadow casters. What is outside `clip`'s sides can be left out, but not what is nearer the sun."""

    clip: Floats
    texel: float  # in metres


def cascades(lens: Lens, to_sun: Floats, distance: float, count: int, side: int) -> list[Cascade]:
    """Return cascades of `side` texels each way that cover the view out to `distance`, the sharpest first."""
    right = np.cross((0, 1, 0) if abs(to_sun[1]) < 0.999 else (0, 0, -1), to_sun)
    right /= np.linalg.norm(right)
    rows = np.array([right, np.cross(to_sun, right), -to_sun])
    found = []
    for centre, needed in _balls(lens, min(distance, lens.far), count):
        # A size that changes in steps and a place that moves by whole texels keep edges from crawling.
        radius = 2 ** (math.ceil(8 * math.log2(needed * _MARGIN)) / 8)
        texel = 2 * radius / side
        origin = np.round(rows @ centre / texel) * texel
        extent = np.array([[radius], [radius], [_DEPTH * radius]])
        found.append(Cascade(np.vstack([np.column_stack([rows, -origin]) / extent, (0, 0, 0, 1)]), texel))
    return found


def _balls(lens: Lens, distance: float, count: int) -> Iterator[tuple[Floats, float]]:
    """Yield a ball round each slice of the view. Unlike a box, it is the same size whichever way the camera turns."""
    spread = math.hypot(lens.half_width, lens.half_height)
    if lens.flat:  # all that it sees is near z = 0, however far back the eye is
        yield lens.position * (1, 1, 0), 1.1 * spread
    elif lens.orthographic:  # the eye may be any way back, so go by where it sees the ground
        dip = -lens.forward[1]
        if dip > 0.2 and lens.position[1] > 0:
            reach = math.hypot(lens.half_width, lens.half_height / dip)
            yield lens.position + lens.forward * lens.position[1] / dip, 1.2 * reach
        else:
            yield lens.position + lens.forward * distance / 2, math.hypot(spread, distance / 2)
    else:
        ends = np.geomspace(distance, distance * _NEAREST[count], count)[::-1]
        for near, far in pairwise([0.0, *ends]):
            # The far corners are left to the next cascade: holding them would cost this one a third of its detail.
            middle = min((near + far) / 2 * (1 + spread**2 / 4), far)
            yield lens.position + lens.forward * middle, math.hypot(far - middle, far * spread * 0.6)


class ShadowMap:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._allocate((1, 1))

    def prepare(self, passes: Sequence[Cascade], side: int, most: int) -> dict[str, ArrayLike]:
        """Make room for `passes`, and return the uniforms by which a shader with `most` cascades reads them."""
        if not passes:
            self._depth.use(_UNIT)
            return {"shadow_map": _UNIT, "cascade_count": 0}
        if (size := (side * len(passes), side)) != self._depth.size:
            self._target.release()
            self._depth.release()
            self._allocate(size)
        # All face the same way, so each is the first one scaled and moved.
        first, fits = passes[0], np.zeros((most, 4))
        for index in range(most):
            cascade = passes[min(index, len(passes) - 1)]
            scale = first.texel / cascade.texel
            fits[index] = *(cascade.clip[:3, 3] - first.clip[:3, 3] * scale), scale
        return {
            "shadow_map": _UNIT,
            "cascade_count": len(passes),
            "cascade_fit": fits,
            "sun_clip": first.clip,
            "shadow_side": float(side),
            "shadow_texel": (1 / size[0], 1 / size[1]),
        }

    def fill(self, passes: Sequence[Cascade]) -> Iterator[Cascade]:
        """Yield each cascade with its part of the map as the target."""
        if not passes:
            return
        gl, side = self._gl, self._depth.height
        self._target.use()
        self._target.viewport = (0, 0, self._depth.width, side)
        self._target.clear(depth=1.0)
        gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE)
        gl.depth_func = "<="
        gl.enable_direct(_DEPTH_CLAMP)  # what lies between the sun and a cascade still casts into it
        try:
            for index, cascade in enumerate(passes):
                self._target.viewport = (index * side, 0, side, side)
                yield cascade
        finally:
            gl.disable_direct(_DEPTH_CLAMP)
            self._depth.use(_UNIT)

    def _allocate(self, size: tuple[int, int]) -> None:
        self._depth = self._gl.depth_texture(size)
        self._depth.repeat_x = self._depth.repeat_y = False
        self._target = self._gl.framebuffer(depth_attachment=self._depth)

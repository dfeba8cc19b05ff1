"""`Photo`: a picture, and what it takes to go between its pixels and the world."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.camera.lens import Lens
from talos.camera.rigs import Arm
from talos.core.view import View
from talos.errors import TalosError
from talos.math import Quat, Vec3

if TYPE_CHECKING:
    from PIL.Image import Image

Triple = tuple[float, float, float]
ViewName = Literal["front", "side", "top", "iso"]


class CaptureCamera(Struct, frozen=True, rename="camel", omit_defaults=True):
    """What a picture was taken through. `fovY` is in radians; an orthographic view has `orthoHeight`, in metres."""

    eye: Triple
    target: Triple
    up: Triple
    fov_y: float
    near: float
    far: float
    ortho_height: float | None = None
    arm: Arm | None = None

    def _lens(self, aspect: float) -> Lens:
        """Return the lens that this describes."""
        rotation = Quat.look_at(np.subtract(self.target, self.eye).tolist(), self.up)
        view = View(Vec3(*self.eye), rotation, math.degrees(self.fov_y), self.near, self.far, self.ortho_height or 0.0)
        lens = Lens(view, aspect)
        lens.near = self.near  # a wide picture's has been drawn in already
        return lens


class CapturePerf(Struct, frozen=True):
    """What one picture cost. Draw calls and triangles count every pass."""

    render_ms: float
    readback_ms: float
    encode_ms: float
    total_ms: float
    draw_calls: int
    instances: int
    triangles: int
    overlay_vertices: int


@dataclass(frozen=True, eq=False)
class Photo:
    """One captured picture. Pixels count from the top left, and the buffers are indexed `[y, x]`."""

    image: Image
    frame: int
    camera: CaptureCamera
    perf: CapturePerf = field(repr=False)
    depth: NDArray[np.float32] | None = field(default=None, repr=False)  # 0 at the near plane, 1 at the far one
    ids: NDArray[np.uint32] | None = field(default=None, repr=False)  # 0 where there is no entity
    entities: Mapping[int, str] = field(default_factory=dict, repr=False)  # the id for each other value in `ids`
    view: ViewName | None = None

    def entity_at(self, x: float, y: float) -> str | None:
        """Return the id of the entity that covers a pixel, or None."""
        if self.ids is None:
            raise TalosError("this photo has no id buffer; take it with ids=True")
        return self.entities.get(int(self.ids[self._index(x, y)]))

    def point_at(self, x: float, y: float) -> Vec3 | None:
        """Return the place in the world that a pixel shows, or None for the sky."""
        if self.depth is None:
            raise TalosError("this photo has no depth buffer; take it with depth=True")
        row, column = self._index(x, y)
        if (depth := float(self.depth[row, column])) >= 1:
            return None
        across, up = 2 * (column + 0.5) / self.image.width - 1, 1 - 2 * (row + 0.5) / self.image.height
        point = np.linalg.solve(self._lens().matrix(), (across, up, 2 * depth - 1, 1))
        return Vec3(*(point[:3] / point[3]).tolist())

    def project(self, point: Sequence[float]) -> tuple[float, float] | None:
        """Return a point's pixel, which may be outside the picture, or None if it is behind the camera."""
        found = self._lens().project(point)
        return found and (float(found[0]) * self.image.width, float(found[1]) * self.image.height)

    def _lens(self) -> Lens:
        return self.camera._lens(self.image.width / self.image.height)

    def _index(self, x: float, y: float) -> tuple[int, int]:
        if not (0 <= x < self.image.width and 0 <= y < self.image.height):
            raise TalosError(
                f"({x:g}, {y:g}) is outside this photo, which is {self.image.width} by {self.image.height}"
            )
        return int(y), int(x)

"""Where a capture's camera stands when it is not the game's."""

import math
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from talos.camera.lens import Floats, Lens
from talos.camera.rigs import Arm
from talos.capture.photo import CaptureCamera, Triple, ViewName
from talos.core.view import View
from talos.math import Quat, Vec3

_FOV = 35.0  # degrees; a long lens distorts little
_MARGIN = 1.12
_TINIEST = 1e-3  # metres, of what is framed
_TOWARD_EYE: dict[ViewName, Triple] = {"front": (0, 0, 1), "side": (1, 0, 0), "top": (0, 1, 0), "iso": (1, 0.8, 1)}
_PREVIEW_EYES: dict[str, Triple] = {"sphere": (0, 0.35, 1), "cube": (0.7, 0.6, 1), "plane": (0, 1.2, 1)}
_PREVIEW_RADII = {"sphere": 0.55, "cube": 0.85, "plane": 0.62}


class Vantage(NamedTuple):
    """A lens, and how far along it lies the point that it looks at."""

    lens: Lens
    reach: float = 1.0

    def camera(self, arm: Arm | None = None) -> CaptureCamera:
        """Describe it for whoever gets the picture."""
        lens = self.lens
        eye, target, up = map(_triple, (lens.position, lens.position + lens.forward * self.reach, lens.up))
        height = 2 * lens.half_height if lens.orthographic else None
        return CaptureCamera(eye, target, up, 2 * math.atan(lens.slope), lens.near, lens.far, height, arm)


def looking(view: View, eye: Sequence[float], target: Sequence[float], aspect: float) -> Vantage:
    """Move the game's view, which keeps its lens but sees at least as far as its target."""
    moved, reach = copy(view), math.dist(eye, target)
    moved.position, moved.rotation = Vec3(*eye), Quat.look_at(np.subtract(target, eye).tolist())
    moved.low, moved.far = view.high, max(view.far, 2 * reach)
    return Vantage(Lens(moved, aspect), reach)


def around(low: Floats, high: Floats, aspect: float) -> dict[ViewName, Vantage]:
    """Return the four views of a box. They share a distance, so that sizes compare between them."""
    radius = max(float(np.linalg.norm(high - low)) / 2, _TINIEST)
    return {name: _facing((low + high) / 2, radius, way, aspect) for name, way in _TOWARD_EYE.items()}


def of_preview(shape: str, aspect: float) -> Vantage:
    """Return the view of a shape of one metre at the origin, from a little above."""
    return _facing(np.zeros(3), _PREVIEW_RADII[shape], _PREVIEW_EYES[shape], aspect)


def _facing(centre: Floats, radius: float, toward_eye: Triple, aspect: float) -> Vantage:
    """Stand just far enough for a ball to fit the picture both ways."""
    narrowest = math.atan(math.tan(math.radians(_FOV) / 2) * min(aspect, 1))
    reach, back = _MARGIN * radius / math.sin(narrowest), np.divide(toward_eye, np.linalg.norm(toward_eye))
    view = View(rotation=Quat.look_at((-back).tolist()), fov_y=_FOV, near=reach / 20, far=reach + 20 * radius)
    lens = Lens(view, aspect)
    lens.position = centre + back * reach
    return Vantage(lens, reach)


def _triple(vector: Floats) -> Triple:
    x, y, z = (np.round(vector, 7) + 0.0).tolist()  # adding 0 takes the sign off a zero
    return x, y, z

"""What sprites and tiles both come to: rows of floats, a quad each, in runs that one call draws."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.assets.images import Image
from talos.camera.lens import Floats, Lens
from talos.render.layer import Shot, ids_of
from talos.sprites.placing import Cards

ATTRIBUTES = {"corner": 3, "across": 3, "down": 3, "rect": 4, "color": 4, "marks": 3}
RANK = -1  # the column
Rows = NDArray[np.float32]
IN_THE_WORLD = np.eye(4)


class Look(NamedTuple):
    """What quads must share to be drawn together."""

    image: Image | None
    key: str  # a colour that stands for nothing
    smooth: bool
    lit: bool
    cast_shadow: bool = False


class Batch(NamedTuple):
    look: Look
    rows: Rows
    place: Floats = IN_THE_WORLD


def rows_of(cards: Cards, rects: ArrayLike, colors: ArrayLike, handles: NDArray[np.int64]) -> Rows:
    """Return quads as the shader takes them. An id goes in two halves, since a float cannot hold every one."""
    rows = np.zeros((len(cards.corner), sum(ATTRIBUTES.values())), np.float32)
    rows[:, 0:3], rows[:, 3:6], rows[:, 6:9] = cards
    rows[:, 9:13], rows[:, 13:17] = rects, colors
    rows[:, 17], rows[:, 18] = np.divmod(ids_of(handles), 2**16)
    return rows


def runs(kinds: NDArray[Any]) -> list[slice]:
    """Return the stretches in which neighbours are equal."""
    cuts = [0, *(np.diff(kinds).nonzero()[0] + 1).tolist(), len(kinds)]
    return [slice(start, end) for start, end in pairwise(cuts) if end > start]


def snapped(points: Floats, lens: Lens, shot: Shot) -> Floats:
    """Move points in a 2D view to corners of the picture's pixels.

    They and the camera are rounded apart, so that things that stand still keep their distances as it moves.
    """
    if not lens.flat or lens.right[0] < 1 - 1e-9:
        return points
    pixel = 2 * lens.half_height / shot.size[1]
    origin = lens.position[:2] - (lens.half_width, lens.half_height)
    moved = points.copy()
    # A little over a half, so that float32's error in a position cannot decide a tie.
    moved[..., :2] = origin + (np.floor(points[..., :2] / pixel + 0.501) - np.floor(origin / pixel + 0.501)) * pixel
    return moved

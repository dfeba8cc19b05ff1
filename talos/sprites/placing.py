"""Which picture a sprite shows, and where in the world. Drawing and the API share it; it changes nothing."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.assets.sheets import Sheet
from talos.camera.lens import Floats, Lens, axes
from talos.ecs import symbol_of, value_of

Fields = Mapping[str, NDArray[Any]]  # of some sprites with one sheet, and their position, rotation and scale
Whole = NDArray[np.int64]
_UP = np.array([0.0, 1.0, 0.0])


class Cards(NamedTuple):
    """Flat pictures in the world: the corner that has the top left pixel, and the two edges that leave it."""

    corner: Floats
    across: Floats
    down: Floats


def frames_shown(sheet: Sheet, sprites: Fields) -> tuple[Whole, Whole]:
    """Return each sprite's frame, and its place in the animation. One that was just changed shows its first."""
    frames, entries = sprites["frame"].clip(0, sheet.frames - 1), sprites["frame_index"].copy()
    fresh = sprites["animation"] != sprites["begun"]
    entries[fresh] = 0
    for name in set(sprites["animation"][fresh].tolist()):
        if animation := sheet.animations.get(value_of(name)):
            frames[fresh & (sprites["animation"] == name)] = animation.frames[0]
    return frames, entries


def views_shown(sheet: Sheet, sprites: Fields, lens: Lens) -> Whole:
    """Return the side from which each is seen: 0 is its front, -Z, and the rest go anticlockwise from above."""
    if sheet.views == 1:
        return np.zeros(len(sprites["position"]), np.int64)
    to_eye = -lens.forward if lens.orthographic else lens.position - sprites["position"]
    x, _, z = (axes(sprites["rotation"]) * to_eye.reshape(-1, 1, 3)).sum(axis=2).T
    sector = np.nan_to_num(np.arctan2(-x, -z)) / (2 * np.pi) * sheet.views
    return np.asarray(np.floor(sector + 0.5) % sheet.views, np.int64)


def cards(sheet: Sheet, sprites: Fields, rects: Whole, lens: Lens | None) -> Cards:
    """Return where sprites' pictures are. Without a lens, a billboard is left facing +Z."""
    right, up = np.moveaxis(axes(sprites["rotation"])[:, :2], 1, 0)
    turning, full = sprites["billboard"] != symbol_of("none"), sprites["billboard"] == symbol_of("full")
    if turning.any():
        level = (1, 0, 0) if lens is None else lens.right * (1, 0, 1) / max(np.hypot(*lens.right[::2]), 1e-9)
        right[turning], up[turning] = level, _UP
        if lens is not None:
            right[full], up[full] = lens.right, lens.up
    density = np.where(sprites["pixels_per_meter"] > 0, sprites["pixels_per_meter"], sheet.pixels_per_meter)
    flips = np.where(np.column_stack([sprites["flip_x"], sprites["flip_y"]]), -1.0, 1.0)
    size = rects[:, 2:] / density[:, None] * sprites["scale"][:, :2] * flips
    across, down = right * size[:, :1], up * -size[:, 1:]
    return Cards(sprites["position"] - across * sheet.pivot[0] - down * (1 - sheet.pivot[1]), across, down)


def bounds(sheet: Sheet, sprites: Fields, rects: Whole) -> tuple[Floats, Floats]:
    """Return each picture's box in the world. A billboard's holds it whichever way it turns."""
    corner, across, down = cards(sheet, sprites, rects, None)
    spokes = np.array([corner, corner + across, corner + down, corner + across + down]) - sprites["position"]
    low, high = spokes.min(axis=0), spokes.max(axis=0)
    upright, full = (sprites["billboard"] == symbol_of(kind) for kind in ("upright", "full"))
    reach = np.abs(spokes[:, upright, :1]).max(axis=0)
    low[upright, ::2], high[upright, ::2] = -reach, reach
    radius = np.linalg.norm(spokes[:, full], axis=2, keepdims=True).max(axis=0)
    low[full], high[full] = -radius, radius
    return sprites["position"] + low, sprites["position"] + high

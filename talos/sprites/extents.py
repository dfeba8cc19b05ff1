"""The boxes in the world that sprites and tile maps fill, for framing and outlining them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product

import numpy as np

from talos.camera.lens import Floats
from talos.core.app import App
from talos.core.hierarchy import world_pose
from talos.core.transform import Transform
from talos.ecs import schema_of
from talos.errors import TalosError
from talos.sprites.components import Sprite, Tilemap
from talos.sprites.laying import to_world
from talos.sprites.placing import bounds, frames_shown


def boxes(app: App, handles: Sequence[int] | None = None) -> Floats:
    """Return the low and high corners, as (n, 2, 3), of each visible sprite and map among `handles`, or of all."""
    found = [np.empty((0, 2, 3))]
    for cls, box_of in ((Sprite, _of_sprite), (Tilemap, _of_map)):
        among = app.world.query(cls, Transform).handles()
        among = among[app.world.read(among, cls, "visible")]
        for handle in (among if handles is None else among[np.isin(among, handles)]).tolist():
            with suppress(TalosError):  # what cannot be read is not drawn either
                found.append(box_of(app, handle))
    return np.concatenate(found)


def _of_sprite(app: App, handle: int) -> Floats:
    world, one = app.world, np.array([handle])
    sprite = {name: world.read(one, Sprite, name) for name in schema_of(Sprite).by_name}
    pose = zip(("position", "rotation", "scale"), world_pose(world, handle), strict=True)
    sprite |= {name: np.array([value]) for name, value in pose}
    sheet = app.assets._sheet(world.get(handle, Sprite).asset)
    return np.stack(bounds(sheet, sprite, sheet.rects[frames_shown(sheet, sprite)[0] * sheet.views]), axis=1)


def _of_map(app: App, handle: int) -> Floats:
    tilemap = app.assets._tilemap(app.world.get(handle, Tilemap).asset)
    corners = [
        to_world(app, handle, tuple((np.add(layer.corner, cell) * tilemap.cell + layer.offset).tolist()))
        for layer in tilemap.layers
        if layer.cells is not None
        for cell in product((0, layer.cells.shape[1]), (0, layer.cells.shape[0]))
    ]
    return np.array([[np.min(corners, axis=0), np.max(corners, axis=0)]]) if corners else np.empty((0, 2, 3))

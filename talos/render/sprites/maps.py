"""Gathers the part of each tile map that is in view into quads, so that a map's size costs nothing to draw."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.assets.tiled import Layer, TileMap
from talos.assets.tilesets import FLIP_DIAGONAL, FLIP_X, FLIP_Y, GID_MASK, Page
from talos.camera.lens import Floats, Lens, axes
from talos.errors import TalosError
from talos.render.layer import Shot
from talos.render.poses import History, placed
from talos.render.sprites.batches import Batch, Look, rows_of, runs, snapped
from talos.render.sprites.figures import nearness
from talos.sprites.components import Tilemap
from talos.sprites.placing import Cards

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.sprites.laying import Tiler

_MOST_REPEATS = 256  # of an image, each way
_CUBE = np.array([(*corner, 1.0) for corner in product((-1.0, 1.0), repeat=3)])
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]).T


class Stratum(NamedTuple):
    """One layer of one map. Its `key` sorts as a sprite's does, behind every sprite of its layer and depth."""

    key: tuple[float, ...]
    batches: list[Batch]


class _Quads(NamedTuple):
    cards: Cards
    rects: Floats
    pages: NDArray[np.int64]


def gather_maps(app: App, tiler: Tiler, history: History | None, shot: Shot, lens: Lens) -> Iterator[Stratum]:
    """Yield every layer that has something in view."""
    for pose, _ in placed(app.world, Tilemap):
        poses = history.blended(pose, app.alpha) if history else (pose.position, pose.rotation, pose.scale)
        for handle, position, rotation, scale in zip(pose.handles.tolist(), *poses, strict=True):
            settings = app.world.get(handle, Tilemap)
            if not settings.visible or (shot.only is not None and handle not in shot.only):
                continue
            try:
                tilemap = app.assets._tilemap(settings.asset)
            except TalosError as error:
                app.assets._warn(f"tilemap: {error}")
                continue
            metres, place = settings.tile_size / tilemap.cell[0], np.eye(4)
            place[:3, :3], place[:3, 3] = axes(rotation).T * (scale[0] * metres, -scale[1] * metres, 1), position
            if np.isfinite(place).all() and scale[0] and scale[1]:
                yield from _Map(app, tiler, handle, tilemap, place).strata(shot, lens)


class _Map:
    """One entity's map, for one picture. `place` takes its pixels to the world."""

    def __init__(self, app: App, tiler: Tiler, handle: int, tilemap: TileMap, place: Floats) -> None:
        self._app, self._tiler, self._handle, self._map, self._place = app, tiler, handle, tilemap, place

    def strata(self, shot: Shot, lens: Lens) -> Iterator[Stratum]:
        world, tilemap = self._app.world, self._map
        settings, cells = world.get(self._handle, Tilemap), self._tiler.cells(self._handle)
        smooth, near = settings.filter == "linear", float(nearness(self._place[:3, 3], lens))
        for number, layer in enumerate(tilemap.layers):
            color = np.array(layer.color) * (1, 1, 1, settings.opacity)
            place = self._shifted(layer, lens)
            if not smooth:
                place[:3, 3] = snapped(place[:3, 3], lens, shot)
            if not (layer.visible and color[3] > 0) or (window := _window(lens.matrix() @ place)) is None:
                continue
            if layer.page:
                quads, pages = _repeated(layer, layer.page, window), [layer.page]
            else:
                quads = self._tiles(layer, cells[number], window) if number in cells else self._objects(layer)
                pages = tilemap.tiles.pages
            rows = rows_of(quads.cards, quads.rects, color, np.array([self._handle]))
            cuts = [(pages[int(quads.pages[run.start])], run) for run in runs(quads.pages)]
            looks = [(Look(page.image, page.key, smooth, settings.lit), run) for page, run in cuts]
            key = settings.layer + layer.properties.get("layer", 0), near, -np.inf, world._serial(self._handle), number
            yield Stratum(key, [Batch(look, rows[run], place) for look, run in looks])

    def _shifted(self, layer: Layer, lens: Lens) -> Floats:
        """Return a layer's own place. Parallax needs a 2D view; in perspective, depth does its work."""
        shift, place = np.array(layer.offset), self._place.copy()
        if lens.flat:
            middle = np.linalg.solve(place[:3, :3], lens.position - place[:3, 3])[:2]
            shift += (middle - self._map.parallax_origin) * (1 - np.array(layer.parallax))
        place[:3, 3] += place[:3, :2] @ shift
        return place

    def _tiles(self, layer: Layer, cells: NDArray[np.uint32], window: Floats) -> _Quads:
        tiles, cell, order = self._map.tiles, np.array(self._map.cell), self._map.render_order
        spare = tiles.overhang * np.array([[-1], [1]])
        (left, top), (right, bottom) = (((window + spare) // cell - layer.corner + [[0], [1]]).clip(0, 2**24)).astype(
            int
        )
        rows, columns = (cells[top:bottom, left:right] & GID_MASK).nonzero()
        values = cells[rows + top, columns + left]
        if tiles.overhang:
            turn = np.lexsort((columns * (-1 if "left" in order else 1), rows * (-1 if "up" in order else 1)))
        else:  # no tile covers another, so each image's can be drawn at once
            turn = np.argsort(tiles.page[self._shown(values)], kind="stable")
        values, feet = values[turn], (np.column_stack([columns + left, rows + top + 1])[turn] + layer.corner) * cell
        ids = self._shown(values)
        sizes = np.where((values & FLIP_DIAGONAL != 0)[:, None], tiles.size[ids, ::-1], tiles.size[ids])
        corners = feet + tiles.offset[ids] - sizes * (0, 1)
        return _Quads(_flipped(values, corners, sizes * (1, 0), sizes * (0, 1)), tiles.rect[ids], tiles.page[ids])

    def _objects(self, layer: Layer) -> _Quads:
        prefabs, tiles = self._tiler.prefabs, self._map.tiles
        drawn = [
            (t.gid, t.outline.points)
            for t in layer.things
            if t.gid and t.outline and t.visible and t.type not in prefabs
        ]
        values = np.array([gid for gid, _ in drawn], np.uint32)
        first, second, _, last = np.array([points for _, points in drawn]).reshape(-1, 4, 2).swapaxes(0, 1)
        ids = self._shown(values)
        return _Quads(_flipped(values, first, second - first, last - first), tiles.rect[ids], tiles.page[ids])

    def _shown(self, values: NDArray[np.uint32]) -> NDArray[np.intp]:
        """Return the tile that each cell shows now. Animations follow the game's time, so they have no state."""
        ids, which = np.unique(values & GID_MASK, return_inverse=True)
        now, shown = int(self._app.time * 1000 + 1e-6), ids.astype(np.intp)
        for row, id in enumerate(ids.tolist()):
            if (info := self._map.tiles.info.get(id)) and info.frames:
                shown[row] = info.frames[bisect_right(info.ends, now % info.ends[-1])]
        return shown[which].clip(0, len(self._map.tiles.page) - 1)


def _window(clip: Floats) -> Floats | None:
    """Return the least and the most x and y at which a view meets the plane z = 0, if it does."""
    corners = np.linalg.solve(clip, _CUBE.T).T
    starts, ends = (corners[:, :3] / corners[:, 3:])[_EDGES]
    if not (crossing := (starts[:, 2] > 0) != (ends[:, 2] > 0)).any():
        return None
    starts, ends = starts[crossing], ends[crossing]
    points = (starts + (ends - starts) * starts[:, 2:] / (starts[:, 2:] - ends[:, 2:]))[:, :2]
    return np.array([points.min(axis=0), points.max(axis=0)])


def _flipped(values: NDArray[np.uint32], corner: Floats, across: Floats, down: Floats) -> Cards:
    """Return quads with their pictures flipped as Tiled does it: about the diagonal first, then in X and Y."""
    x, y, diagonal = ((values & flag != 0)[:, None] for flag in (FLIP_X, FLIP_Y, FLIP_DIAGONAL))
    corner, across, down = corner + across * x + down * y, np.where(x, -across, across), np.where(y, -down, down)
    flat = corner, np.where(diagonal, down, across), np.where(diagonal, across, down)
    return Cards(*(np.column_stack([each, np.zeros(len(each))]) for each in flat))


def _repeated(layer: Layer, page: Page, window: Floats) -> _Quads:
    assert page.image is not None
    size = np.array([page.image.width, page.image.height])
    middle = window.mean(axis=0) // size
    first, last = np.where(layer.repeat, (window // size).clip(middle - _MOST_REPEATS, middle + _MOST_REPEATS), 0)
    corners = np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1].reshape(2, -1).T * size
    sizes, plain = np.broadcast_to(size, corners.shape), np.zeros(len(corners), np.uint32)
    cards = _flipped(plain, corners, sizes * (1, 0), sizes * (0, 1))
    return _Quads(cards, np.array([0.0, 0.0, *size]), plain.astype(np.int64))

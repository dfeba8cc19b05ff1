"""`game.tilemap(entity)`: reading and painting a map's cells, and listing its objects."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from talos.assets.tiled import TileMap
from talos.assets.tilesets import GID_MASK, TileInfo
from talos.core.hierarchy import world_pose
from talos.errors import TalosError
from talos.math import Vec2, Vec3
from talos.physics.recipes import vector_argument
from talos.sprites.components import Laid, Tilemap
from talos.sprites.laying import Tiler, to_world
from talos.sprites.plugin import SpritePlugin

if TYPE_CHECKING:
    from talos.game.game import Game

Cell = tuple[int, int]


class Tile(NamedTuple):
    """What is in a cell."""

    id: int  # the map's global id, without its flips
    type: str
    properties: Mapping[str, Any]


class MapObject(NamedTuple):
    """An object as the map's file has it, but in the world."""

    id: int
    name: str
    type: str
    layer: str
    position: Vec3  # its middle
    size: Vec2  # metres, before the entity's scale
    points: tuple[Vec3, ...]  # its corners, or a polyline's
    properties: Mapping[str, Any]


class MapHandle:
    """A cell is (column, row), as Tiled counts them: rows run down."""

    def __init__(self, game: Game, handle: int) -> None:
        game.world.get(handle, Tilemap)
        self._game, self._handle = game, handle

    @property
    def properties(self) -> Mapping[str, Any]:
        """The map's custom properties."""
        return deepcopy(self._map.properties)

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of its layers, from back to front."""
        return tuple(layer.name for layer in self._map.layers)

    def cell_at(self, point: Sequence[float]) -> Cell:
        """Return the cell that a point of the world is in, seen along the map's Z."""
        position, rotation, scale = world_pose(self._game.world, self._handle)
        if not (scale.x and scale.y):
            raise TalosError("a tilemap with a scale of 0 has no cells; give it another")
        local = rotation.inverse().rotate(vector_argument("point", point) - position)
        width, (across, down) = self._settings.tile_size, self._map.cell
        return math.floor(local.x / scale.x / width), math.floor(-local.y / scale.y / width * across / down)

    def center_of(self, cell: Cell) -> Vec3:
        """Return where the middle of a cell is in the world."""
        (column, row), (width, height) = _cell(cell), self._map.cell
        return to_world(self._game, self._handle, ((column + 0.5) * width, (row + 0.5) * height))

    def get(self, layer: str, cell: Cell) -> Tile | None:
        """Return the tile in a layer's cell; None if it is empty, or beyond the layer."""
        place, spot = self._find(layer, cell)
        if spot is None or not (id := int(self._tiler.cells(self._handle)[place].flat[spot]) & GID_MASK):
            return None
        info = self._map.tiles.info.get(id, TileInfo())
        return Tile(id, info.type, deepcopy(info.properties))

    def set(self, layer: str, cell: Cell, tile: int | None) -> None:
        """Put a tile, by its global id, in a cell; None empties it. Colliders follow before physics next steps."""
        place, spot = self._find(layer, cell)
        if spot is None:
            raise TalosError(f'the cell {cell} is beyond the layer "{layer}"; make the map larger in Tiled')
        if not (tile is None or (isinstance(tile, int | np.integer) and 0 <= tile < 2**32)):
            raise TalosError(f"a tile is a global id, such as 1, or None, not {tile!r}")
        self._map.tiles.check(np.array([tile or 0], np.uint32))
        tiler = self._tiler
        if not self._game.world.has(self._handle, Laid):
            tiler.settle()
        if tiler.cells(self._handle)[place].flat[spot] != (tile or 0):
            tiler.paint(self._handle, place, spot, int(tile or 0))

    def objects(self, type: str | None = None) -> list[MapObject]:
        """Return the objects of every object layer, or those of one class."""
        found, metres = [], self._settings.tile_size / self._map.cell[0]
        for layer in self._map.layers:
            for thing in (thing for thing in layer.things if type in (None, thing.type)):
                pixels = np.array([thing.centre, *(thing.outline.points if thing.outline else ())]) + layer.offset
                middle, *points = (to_world(self._game, self._handle, (x, y)) for x, y in pixels.tolist())
                placing = middle, Vec2(*thing.size) * metres, tuple(points)
                properties = deepcopy(thing.properties)
                found.append(MapObject(thing.id, thing.name, thing.type, layer.name, *placing, properties))
        return sorted(found, key=lambda each: each.id)

    @property
    def _settings(self) -> Tilemap:
        return self._game.world.get(self._handle, Tilemap)

    @property
    def _map(self) -> TileMap:
        return self._game.assets._tilemap(self._settings.asset)

    @property
    def _tiler(self) -> Tiler:
        self._game._subsystems.require([Tilemap])
        plugin = self._game.plugin(SpritePlugin)
        assert plugin is not None
        return plugin.tiler

    def _find(self, name: str, cell: Cell) -> tuple[int, int | None]:
        """Return a layer's place, and a cell's within it if it is within it."""
        place, (column, row) = self._map.place_of(name, tiled=True), _cell(cell)
        layer = self._map.layers[place]
        assert layer.cells is not None
        (rows, columns), x, y = layer.cells.shape, column - layer.corner[0], row - layer.corner[1]
        return place, y * columns + x if 0 <= x < columns and 0 <= y < rows else None


def _cell(cell: Cell) -> Cell:
    try:
        column, row = map(index, cell)
    except (TypeError, ValueError):
        raise TalosError(
            f"a cell is a column and a row, such as (3, 0), not {cell!r}; cell_at finds a point's"
        ) from None
    return column, row

"""Makes a tile map's entities: its colliders and triggers as children, and a copy of each prefab that it places."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import astuple
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.assets.files import at
from talos.assets.tiled import Thing, TileMap
from talos.core.app import App
from talos.core.hierarchy import Parent, WorldTransform, world_pose
from talos.core.identity import Identity, Tags
from talos.core.transform import Transform
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.components import Collider, Trigger
from talos.physics.prisms import prism_name
from talos.sprites.components import Laid, MapPart, TileEdits, Tilemap
from talos.sprites.solids import Piece, is_box, pieces_of

if TYPE_CHECKING:
    from talos.game.blueprints import Blueprint
    from talos.game.game import Game

_THINNEST = 0.001  # metres
Cells = dict[int, NDArray[np.uint32]]  # of each tile layer, by its place among the layers


class Copy(NamedTuple):
    """An object whose class names a prefab."""

    thing: Thing
    blueprint: Blueprint
    id: str | None
    centre: tuple[float, float]


def rehearse(tilemap: TileMap, settings: Tilemap, prefabs: Mapping[str, Blueprint]) -> set[str]:
    """Raise `TalosError` if a map could not be laid. Return the ids that its objects ask for."""
    pieces_of(tilemap, _authored(tilemap), settings.solid, prefabs)
    return {copy.id for copy in _copies(tilemap, prefabs) if copy.id}


def to_world(game: App, handle: int, pixel: tuple[float, float]) -> Vec3:
    """Return where a point of an entity's map, in the map's pixels, is."""
    settings = game.world.get(handle, Tilemap)
    metres = settings.tile_size / game.assets._tilemap(settings.asset).cell[0]
    position, rotation, scale = world_pose(game.world, handle)
    return position + rotation.rotate(scale * Vec3(pixel[0] * metres, -pixel[1] * metres, 0))


class Tiler:
    """What it does depends on components alone; its marks and copies only save work."""

    def __init__(self, game: Game) -> None:
        self._game, self._world = game, game.world
        self._maps, self._parts = game.world.query(Tilemap, Transform), game.world.query(MapPart)
        self._watched = game.world.query(Tilemap)
        self.forget()

    @property
    def prefabs(self) -> Mapping[str, Blueprint]:
        return self._game._level.blueprints.prefabs

    def forget(self) -> None:
        """Take nothing for granted about the world, which has been restored."""
        self._mark: int | None = None
        self._painted: dict[tuple[int, str], Cells] = {}

    def cells(self, handle: int) -> Cells:
        """Return an entity's tile layers, with what has been painted over them. They are not to be written."""
        world, asset = self._world, self._world.get(handle, Tilemap).asset
        cells = _authored(self._game.assets._tilemap(asset))
        if not world.has(handle, TileEdits) or world.get(handle, TileEdits).asset != asset:
            return cells
        if (handle, asset) not in self._painted:
            self._painted[handle, asset] = cells = {place: each.copy() for place, each in cells.items()}
            for place, edits in world.get(handle, TileEdits).cells.items():
                if place in cells:  # the file may have changed since a game was saved
                    np.put(cells[place], list(edits), list(edits.values()), mode="clip")
        return self._painted[handle, asset]

    def paint(self, handle: int, place: int, index: int, tile: int) -> None:
        """Put a tile in a layer's cell, counted row by row. Its colliders follow before physics next steps."""
        world, asset = self._world, self._world.get(handle, Tilemap).asset
        edits = world.get(handle, TileEdits)
        if edits.asset != asset:
            edits.asset, edits.cells = asset, {}
            self._painted = {key: cells for key, cells in self._painted.items() if key[0] != handle}
        self.cells(handle)[place].flat[index] = tile
        edits.cells.setdefault(place, {})[index] = tile
        world.get(handle, Laid).settings, self._mark = "", None

    def settle(self) -> None:
        """Bring the entities that maps make into line with the maps."""
        world = self._world
        if self._mark is not None and not self._watched._was_written(self._mark):
            return
        self._mark = None
        handles, parts = self._maps.handles(), self._parts.handles()
        self._despawn(parts[~np.isin(world.read(parts, MapPart, "owner"), handles)])
        if len(bare := world.query(Laid, without=[Tilemap]).handles()):
            world.remove(bare, Laid, TileEdits)
        self._painted = {key: cells for key, cells in self._painted.items() if key[0] in handles}
        for handle in sorted(handles.tolist(), key=world._serial):
            if handle in world:
                with at(f'entity "{self._game._ids.id_of(handle)}": tilemap'):
                    self._lay(handle)
        self._mark = world._mark()

    def _lay(self, handle: int) -> None:
        world, settings = self._world, self._world.copy(handle, Tilemap)
        laid = world.copy(handle, Laid) if world.has(handle, Laid) else Laid()
        surface = settings.tile_size, settings.friction, settings.restitution, settings.collision_layer, settings.depth
        wanted = Laid(settings.asset, repr((*surface, settings.solid)))
        if astuple(laid) == astuple(wanted):
            return
        tilemap, fresh = self._game.assets._tilemap(settings.asset), laid.asset != settings.asset
        copies = list(_copies(tilemap, self.prefabs)) if fresh else []
        pieces = pieces_of(tilemap, self.cells(handle), settings.solid, self.prefabs)
        world.add(handle, wanted)
        if not world.has(handle, TileEdits) or world.get(handle, TileEdits).asset not in ("", settings.asset):
            world.add(handle, TileEdits())
            self._painted = {key: cells for key, cells in self._painted.items() if key[0] != handle}
        # Pieces that are the same stay, so that what stands on one, or is inside one, feels nothing.
        by_digest = {_digest((piece, surface, tilemap.cell)): piece for piece in pieces}
        parts = self._parts.handles()
        parts = parts[world.read(parts, MapPart, "owner") == handle]
        digests = world.read(parts, MapPart, "digest")
        self._despawn(parts[np.where(digests == 0, fresh, ~np.isin(digests, np.array([*by_digest], np.int64)))])
        there = set(digests.tolist())
        if pieces:
            self._game._subsystems.require([Collider])
        for digest, piece in by_digest.items():
            if digest not in there:
                self._spawn_piece(MapPart(handle, digest), piece, settings, settings.tile_size / tilemap.cell[0])
        for copy in copies:
            self._spawn_copy(handle, copy)

    def _despawn(self, handles: NDArray[np.int64]) -> None:
        for handle in sorted(handles.tolist(), key=self._world._serial):
            if handle in self._world and self._world.get(handle, MapPart).digest:
                self._world.despawn(handle)
            elif handle in self._world:
                self._game.entity(handle).despawn()  # which lets its behaviours dispose

    def _spawn_piece(self, part: MapPart, piece: Piece, settings: Tilemap, metres: float) -> None:
        corners = np.array(piece.corners) * (metres, -metres)
        middle, (width, height) = (corners.min(axis=0) + corners.max(axis=0)) / 2, np.ptp(corners, axis=0).tolist()
        place, (one_way, event) = Transform(Vec3.of((*middle.tolist(), 0))), piece.role
        volume: Collider | Trigger = (
            Trigger(event=event, layer=settings.collision_layer)
            if event
            else Collider(
                friction=settings.friction,
                restitution=settings.restitution,
                layer=settings.collision_layer,
                one_way=one_way,
            )
        )
        if is_box(piece.corners):
            volume.size = Vec3(max(width, _THINNEST), max(height, _THINNEST), settings.depth)
        else:
            volume.shape, volume.asset = "convex", prism_name((corners - middle).round(6).tolist())
            place.scale = Vec3(1, 1, settings.depth)
        stem = f"{self._game._ids.id_of(part.owner).replace('#', '-')}.tiles"
        identity = Identity(stem, self._game._ids.take_number(stem))
        self._world.spawn(place, volume, part, identity, Tags(piece.tags), Parent(part.owner), WorldTransform())

    def _spawn_copy(self, handle: int, copy: Copy) -> None:
        game, thing = self._game, copy.thing
        turn = Quat.from_axis_angle(Vec3(0, 0, 1), -math.radians(thing.degrees))
        rotation = world_pose(game.world, handle)[1] * turn * copy.blueprint.transform.rotation
        position = to_world(game, handle, copy.centre) + copy.blueprint.transform.position
        id = None if copy.id is None or game._ids.handle_of(copy.id) else copy.id
        entity = game._spawner.place(copy.blueprint, thing.type, id, thing.name or None, position, rotation)
        game.world.add(entity.handle, MapPart(handle))


def _digest(value: object) -> int:
    return int.from_bytes(blake2b(repr(value).encode(), digest_size=7).digest(), "little") + 1


def _authored(tilemap: TileMap) -> Cells:
    return {place: layer.cells for place, layer in enumerate(tilemap.layers) if layer.cells is not None}


def _copies(tilemap: TileMap, prefabs: Mapping[str, Blueprint]) -> Iterator[Copy]:
    placed = [(thing, layer) for layer in tilemap.layers for thing in layer.things if thing.type in prefabs]
    names = Counter(thing.name for thing, _ in placed)
    for thing, layer in sorted(placed, key=lambda pair: pair[0].id):
        with at(f'{tilemap.name}: layer "{layer.name}": object {thing.id}'):
            if _has_map(prefabs[thing.type]):
                raise TalosError(f'the prefab "{thing.type}" has a tilemap, and maps do not nest; spawn it from code')
            blueprint = prefabs[thing.type].with_state(thing.properties)
        own = thing.name and names[thing.name] == 1 and "#" not in thing.name
        centre = thing.centre[0] + layer.offset[0], thing.centre[1] + layer.offset[1]
        yield Copy(thing, blueprint, thing.name if own else None, centre)


def _has_map(blueprint: Blueprint) -> bool:
    return any(isinstance(use.value, Tilemap) for use in blueprint.components) or any(map(_has_map, blueprint.children))

"""Reads a map in Tiled's JSON format. All is in its pixels, with +Y down from the top left of cell (0, 0)."""

import base64
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import linear
from talos.assets.files import at, locate
from talos.assets.reading import convert
from talos.assets.store import Assets
from talos.assets.tiled_documents import ChunkDoc, LayerDoc, MapDoc, ObjectDoc, TemplateDoc
from talos.assets.tilesets import GID_MASK, Outline, Page, TileInfo, Tiles, outline_of, read_tiled, turned
from talos.errors import TalosError, suggest

MAX_CELLS = 2**24
MAX_OBJECTS = 50_000
_DEEPEST = 32
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
# The custom properties that mean something to Talos, with Tiled's name for the type of each.
_MEANT = {"solid": (bool, "bool"), "oneWay": (bool, "bool"), "trigger": (str, "string"), "layer": (int, "int")}
Pair = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Thing:
    """An object of an object layer."""

    id: int
    name: str
    type: str
    properties: Mapping[str, Any]  # with those of its tile and its template
    centre: Pair
    size: Pair
    degrees: float  # clockwise
    gid: int  # with its flips; 0 unless it is a tile
    outline: Outline | None
    visible: bool


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer of tiles, of objects or of one image, with all that its groups hand down."""

    name: str = ""
    visible: bool = True
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # linear, with its opacity
    offset: Pair = (0.0, 0.0)
    parallax: Pair = (1.0, 1.0)
    properties: Mapping[str, Any] = field(default_factory=dict)
    cells: NDArray[np.uint32] | None = None  # by row and then column
    corner: tuple[int, int] = (0, 0)  # the column and row of the first of them
    things: tuple[Thing, ...] = ()  # back to front
    page: Page | None = None
    repeat: tuple[bool, bool] = (False, False)


@dataclass(frozen=True, eq=False)
class TileMap:
    """An orthogonal map. Its layers run from back to front."""

    name: str
    cell: tuple[int, int]
    tiles: Tiles
    layers: tuple[Layer, ...]
    properties: Mapping[str, Any]
    render_order: str
    parallax_origin: Pair

    def place_of(self, name: str, tiled: bool = False) -> int:
        """Return the index of the first layer with that name, among the tile layers if `tiled`."""
        among = [(layer.name, n) for n, layer in enumerate(self.layers) if layer.cells is not None or not tiled]
        if name not in (places := dict(reversed(among))):
            raise TalosError(f'{self.name} has no {"tile " * tiled}layer "{name}"{suggest(str(name), places)}')
        return places[name]


def read_map(assets: Assets, path: Path) -> TileMap:
    """Return a map, with its tilesets, templates and images, or raise `TalosError`."""
    doc = convert(read_tiled(path), MapDoc)
    if doc.orientation != "orthogonal":
        raise TalosError(f'its orientation is "{doc.orientation}", which Talos does not read; use "orthogonal"')
    cell = doc.tilewidth, doc.tileheight
    tiles = Tiles(assets, path, doc.tilesets, cell)
    for gid, info in tiles.info.items():
        with at(f"tile {gid}"):
            _checked(info.properties)
    layers = tuple(_Reader(assets, path, tiles).layers(doc.layers, Layer(), 0))
    origin = doc.parallaxoriginx, doc.parallaxoriginy
    return TileMap(assets._relative(path), cell, tiles, layers, doc.custom(), doc.renderorder, origin)


class _Reader:
    def __init__(self, assets: Assets, path: Path, tiles: Tiles) -> None:
        self._assets, self._path, self._tiles = assets, path, tiles
        self._cells = self._objects = 0
        self._templates: dict[str, dict[str, Any]] = {}

    def layers(self, docs: list[LayerDoc], group: Layer, depth: int) -> Iterator[Layer]:
        if depth > _DEEPEST:
            raise TalosError(f"groups nest at most {_DEEPEST} deep; flatten them")
        for doc in docs:
            with at(f'layer "{doc.name}"'):
                layer = _under(group, doc)
                if doc.type == "group":
                    yield from self.layers(doc.layers, layer, depth + 1)
                elif doc.type == "tilelayer":
                    yield self._tiled(layer, doc)
                elif doc.type == "objectgroup":
                    yield replace(layer, things=self._things(doc))
                elif doc.image and (image := self._assets._image_in(self._path, doc.image)):
                    yield replace(layer, page=Page(image, doc.transparentcolor), repeat=(doc.repeatx, doc.repeaty))

    def _tiled(self, layer: Layer, doc: LayerDoc) -> Layer:
        if doc.compression not in ("", "zlib", "gzip"):
            raise TalosError(f'Talos does not read "{doc.compression}" compression; in Map Properties, choose zlib')
        chunks = doc.chunks if doc.data is None else [ChunkDoc(doc.data, doc.width, doc.height)]
        left, top = min((chunk.x for chunk in chunks), default=0), min((chunk.y for chunk in chunks), default=0)
        width = max((chunk.x + chunk.width for chunk in chunks), default=0) - left
        height = max((chunk.y + chunk.height for chunk in chunks), default=0) - top
        self._cells += max(width * height, sum(chunk.width * chunk.height for chunk in chunks))
        if self._cells > MAX_CELLS:
            raise TalosError(f"the map's layers span over {MAX_CELLS:,} cells; split it into several maps")
        cells = np.zeros((height, width), np.uint32)
        for chunk in chunks:
            x, y = chunk.x - left, chunk.y - top
            cells[y : y + chunk.height, x : x + chunk.width] = _decoded(chunk, bool(doc.compression))
        self._tiles.check(cells)
        cells.flags.writeable = False
        return replace(layer, cells=cells, corner=(left, top))

    def _things(self, doc: LayerDoc) -> tuple[Thing, ...]:
        self._objects += len(doc.objects)
        if self._objects > MAX_OBJECTS:
            raise TalosError(f"the map has over {MAX_OBJECTS:,} objects; split it into several maps")
        found: list[tuple[float, Thing]] = []
        for data in doc.objects:
            with at(f"object {data.get('id', len(found) + 1)}"):
                template = self._template(str(data["template"])) if "template" in data else {}
                each = convert({**template, **data}, ObjectDoc)
                found.append((each.y, self._thing(each, convert(template, ObjectDoc).custom() if template else {})))
        if doc.draworder == "topdown":
            found.sort(key=lambda pair: pair[0])
        return tuple(thing for _, thing in found)

    def _template(self, relative: str) -> dict[str, Any]:
        if relative not in self._templates:
            path = locate(self._assets._root, relative, self._path.parent)
            with at(relative):
                doc = convert(read_tiled(path), TemplateDoc)
                if (gid := convert(doc.object, ObjectDoc).gid) and doc.tileset:  # it numbers tiles in its own way
                    first = self._tiles.first_ids.get(locate(self._assets._root, doc.tileset.source, path.parent))
                    if first is None:
                        raise TalosError(f'the map lacks its tileset "{doc.tileset.source}"; add it in Tiled')
                    doc.object["gid"] = gid + first - doc.tileset.firstgid
            self._templates[relative] = doc.object
        return self._templates[relative]

    def _thing(self, doc: ObjectDoc, inherited: dict[str, Any]) -> Thing:
        size, tile, place = np.array([doc.width, doc.height]), TileInfo(), np.array([doc.x, doc.y])
        if gid := doc.gid & GID_MASK:
            self._tiles.check(np.array([gid], np.uint32))
            natural, tile = np.maximum(self._tiles.rect[gid, 2:], 1), self._tiles.info.get(gid, tile)
            size = size if size.all() else natural
            corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - self._tiles.anchor[gid]
            points = turned((corners + self._tiles.offset[gid] / natural) * size, doc.rotation) + place
            outline: Outline | None = Outline(points)
        else:
            outline = outline_of(doc)
        x, y = (outline.points.min(axis=0) + outline.points.max(axis=0)) / 2 if outline else place
        properties = _checked({**tile.properties, **inherited, **doc.custom()})
        placing = (float(x), float(y)), (float(size[0]), float(size[1])), doc.rotation
        kind = doc.type or doc.class_ or tile.type
        return Thing(doc.id, doc.name, kind, properties, *placing, doc.gid if gid else 0, outline, doc.visible)


def _under(group: Layer, doc: LayerDoc) -> Layer:
    if doc.mode != "normal":
        raise TalosError(f'Talos does not draw the blend mode "{doc.mode}"; set it to Normal')
    digits = doc.tintcolor.lstrip("#").rjust(8, "f")  # the alpha comes first, if it is there
    color = *linear(f"#{digits[2:]}"), doc.opacity * int(digits[:2], 16) / 255
    return Layer(
        doc.name,
        group.visible and doc.visible,
        tuple(above * own for above, own in zip(group.color, color, strict=True)),
        (group.offset[0] + doc.offsetx, group.offset[1] + doc.offsety),
        (group.parallax[0] * doc.parallaxx, group.parallax[1] * doc.parallaxy),
        _checked({**group.properties, **doc.custom()}),
    )


def _checked(properties: Mapping[str, Any]) -> Mapping[str, Any]:
    for name, (kind, called) in _MEANT.items():
        if name in properties and type(properties[name]) is not kind:
            raise TalosError(f'its property "{name}" is {properties[name]!r}; give it the type {called} in Tiled')
    return properties


def _decoded(chunk: ChunkDoc, compressed: bool) -> NDArray[np.uint32]:
    count = chunk.width * chunk.height
    if isinstance(chunk.data, list):
        data = np.array(chunk.data, "<u4").tobytes()
    else:
        try:
            data = base64.b64decode(chunk.data.strip(), validate=True)
            if compressed:  # no further than is needed, so that a small file cannot fill the memory
                data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, 4 * count + 1)
        except (ValueError, zlib.error) as error:
            raise TalosError(f"its data is damaged ({error}); save the map again in Tiled") from None
    if len(data) != 4 * count:
        raise TalosError(f"its data does not hold {chunk.width} by {chunk.height} tiles; save the map again in Tiled")
    return np.frombuffer(data, "<u4").reshape(chunk.height, chunk.width)

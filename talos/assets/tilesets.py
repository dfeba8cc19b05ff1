"""A Tiled map's tilesets, joined into tables that a global tile id indexes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.assets.files import at, locate
from talos.assets.images import Image
from talos.assets.reading import convert, read_json
from talos.assets.store import Assets
from talos.assets.tiled_documents import ObjectDoc, TileDoc, TilesetDoc, TilesetUse
from talos.errors import TalosError

# The top four bits of a cell. The fourth turns hexagons, and Tiled may leave it set on any map.
FLIP_X, FLIP_Y, FLIP_DIAGONAL, GID_MASK = 0x8000_0000, 0x4000_0000, 0x2000_0000, 0x0FFF_FFFF
MAX_TILES = 2**18
ABSENT = -1
_ROUND = 16  # the sides of an ellipse
_XML = (".tmx", ".tsx", ".tx", ".xml")


class Outline(NamedTuple):
    """A shape's corners, in pixels with +Y down. One that is not closed is a line."""

    points: NDArray[np.float64]
    closed: bool = True


class Page(NamedTuple):
    """An image to cut tiles from, which may be missing, and a colour in it that stands for nothing."""

    image: Image | None
    key: str = ""


@dataclass(frozen=True)
class TileInfo:
    """What a tileset says of one tile."""

    type: str = ""
    properties: Mapping[str, Any] = field(default_factory=dict)
    outlines: tuple[Outline, ...] = ()  # from the tile's top left corner
    frames: tuple[int, ...] = ()  # the global ids of its animation
    ends: tuple[int, ...] = ()  # and the millisecond at which each ends


def read_tiled(path: Path) -> Any:
    """Return the content of one of Tiled's JSON files."""
    if path.suffix.lower() in _XML:
        raise TalosError("is in Tiled's XML format; save it as JSON (.tmj, .tsj or .tj) in Tiled")
    return read_json(path)


def turned(points: NDArray[np.float64], degrees: float) -> NDArray[np.float64]:
    """Return points turned about the origin, clockwise as Tiled shows them."""
    cos, sin = (round(part(math.radians(degrees)), 12) for part in (math.cos, math.sin))
    return np.column_stack([points[:, 0] * cos - points[:, 1] * sin, points[:, 0] * sin + points[:, 1] * cos])


def outline_of(doc: ObjectDoc) -> Outline | None:
    """Return the shape of an object that is no tile, or None if it has neither area nor length."""
    size = np.array([doc.width, doc.height])
    if corners := doc.polygon or doc.polyline:
        points = np.array([(corner.x, corner.y) for corner in corners])
    elif doc.text is not None or not size.all():
        return None
    elif doc.ellipse or doc.capsule:
        angles = [math.tau * side / _ROUND for side in range(_ROUND)]
        ring = np.array([(math.cos(angle), math.sin(angle)) for angle in angles]).round(12)
        radii = size / 2 if doc.ellipse else np.full(2, size.min() / 2)
        points = size / 2 + ring * radii + np.sign(ring) * (size / 2 - radii)
    else:
        points = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    return Outline(turned(points, doc.rotation) + np.array([doc.x, doc.y]), not doc.polyline)


class Tiles:
    """Every tile of one map. Each array has a row for each global id."""

    def __init__(self, assets: Assets, path: Path, uses: list[dict[str, Any]], cell: tuple[int, int]) -> None:
        self._assets, self._cell = assets, cell
        self.pages: list[Page] = []
        self.info: dict[int, TileInfo] = {}
        self.first_ids: dict[Path, int] = {}  # of each tileset that has a file of its own
        sets = [self._read(path, number, use) for number, use in enumerate(uses, 1)]
        count = max((first + _span(doc) for first, doc, _ in sets), default=1)
        if count > MAX_TILES:
            raise TalosError(f"its tile ids run to {count:,}, and the most is {MAX_TILES:,}; use smaller tilesets")
        self.page = np.full(count, ABSENT)
        self.rect = np.zeros((count, 4))  # in its page: left, top, width and height
        self.size = np.zeros((count, 2))  # as a tile layer draws it
        self.offset = np.zeros((count, 2))
        self.anchor = np.zeros((count, 2))  # the point by which a tile object is placed, in shares of its size
        for first, doc, home in sorted(sets, key=lambda each: each[0]):
            with at(f'tileset "{doc.name}"'):
                self._add(first, doc, home)
        used = self.page != ABSENT
        odd = (self.size[used] != cell).any() or self.offset[used].any() or cell[0] != cell[1]
        # How many pixels a tile, turned or not, may reach beyond its cell.
        self.overhang = float(self.size.max() + np.abs(self.offset).max()) if odd else 0.0

    def check(self, cells: NDArray[np.uint32]) -> None:
        """Raise `TalosError` if a cell is neither empty nor one of these tiles."""
        ids = cells[cells != 0] & GID_MASK
        wrong = ids[(ids != 0) & ((ids >= len(self.page)) | (self.page.take(ids, mode="clip") == ABSENT))]
        if len(wrong):
            raise TalosError(f"tile {wrong[0]} is in none of the map's tilesets; erase it, or add its tileset")

    def _read(self, path: Path, number: int, data: dict[str, Any]) -> tuple[int, TilesetDoc, Path]:
        with at(f"tileset {number}"):
            use = convert(data, TilesetUse)
            if not use.source:
                return use.firstgid, convert(data, TilesetDoc), path
            home = locate(self._assets._root, use.source, path.parent)
            self.first_ids[home] = use.firstgid
            with at(use.source):
                return use.firstgid, convert(read_tiled(home), TilesetDoc), home

    def _add(self, first: int, doc: TilesetDoc, home: Path) -> None:
        own = slice(first, first + _span(doc))
        if doc.image:
            if not doc.columns:
                raise TalosError('has an image and no "columns"; save it again in Tiled')
            rows, columns = np.divmod(np.arange(doc.tilecount), doc.columns)
            cut = slice(first, first + doc.tilecount)
            self.page[cut] = self._page(home, doc.image, doc.transparentcolor)
            self.rect[cut, 0] = doc.margin + columns * (doc.tilewidth + doc.spacing)
            self.rect[cut, 1] = doc.margin + rows * (doc.tileheight + doc.spacing)
            self.rect[cut, 2:] = doc.tilewidth, doc.tileheight
        for tile in (tile for tile in doc.tiles if tile.image):
            page = self.page[first + tile.id] = self._page(home, tile.image, "")
            image = self.pages[page].image
            width, height = (image.width, image.height) if image else (tile.imagewidth or 1, tile.imageheight or 1)
            self.rect[first + tile.id] = tile.x, tile.y, tile.width or width, tile.height or height
        self.size[own], self.offset[own] = self.rect[own, 2:], (doc.tileoffset.x, doc.tileoffset.y)
        if doc.tilerendersize == "grid":
            stretch = self._cell / np.maximum(self.size[own], 1)
            self.size[own] *= stretch if doc.fillmode == "stretch" else stretch.min(axis=1, keepdims=True)
            self.offset[own] += (self._cell - self.size[own]) / (2, -2)
        word = "bottomleft" if doc.objectalignment == "unspecified" else doc.objectalignment
        self.anchor[own] = (
            (1 + ("right" in word) - ("left" in word)) / 2,
            (1 + ("bottom" in word) - ("top" in word)) / 2,
        )
        for tile in doc.tiles:
            with at(f"tile {tile.id}"):
                self.info[first + tile.id] = self._describe(first, tile)

    def _page(self, home: Path, relative: str, key: str) -> int:
        self.pages.append(Page(self._assets._image_in(home, relative), key))
        return len(self.pages) - 1

    def _describe(self, first: int, tile: TileDoc) -> TileInfo:
        objects = tile.objectgroup.objects if tile.objectgroup else []
        outlines = [outline for each in objects if (outline := outline_of(convert(each, ObjectDoc)))]
        frames = tuple(first + frame.tileid for frame in tile.animation)
        self.check(np.array(frames, np.uint32))
        ends = np.cumsum([max(frame.duration, 1) for frame in tile.animation]).tolist()
        return TileInfo(tile.type or tile.class_, tile.custom(), tuple(outlines), frames, tuple(ends))


def _span(doc: TilesetDoc) -> int:
    """Return how many ids a tileset takes. A collection of images keeps the ids of those that were removed."""
    return max([doc.tilecount, *(tile.id + 1 for tile in doc.tiles)])

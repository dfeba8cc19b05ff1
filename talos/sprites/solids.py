"""Works out a map's colliders and triggers: as few convex pieces as is easy, in the map's pixels."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.assets.tiled import Layer, Thing, TileMap
from talos.assets.tilesets import FLIP_DIAGONAL, FLIP_X, FLIP_Y, GID_MASK, Outline, TileInfo, turned
from talos.errors import TalosError

MAX_PIECES = 20_000
_THIN = 0.05  # pixels: nothing narrower is made
_LINE = 1 / 8  # how thick a polyline is, in cells
Point = tuple[float, float]
Corners = tuple[Point, ...]


class Role(NamedTuple):
    """What a piece does: with an event it is a trigger."""

    one_way: bool = False
    event: str = ""


class Piece(NamedTuple):
    corners: Corners
    role: Role
    tags: tuple[str, ...]


def is_box(corners: Corners) -> bool:
    """Say whether a convex piece is a rectangle along the axes."""
    return len(corners) == 4 and len({x for x, _ in corners}) == len({y for _, y in corners}) == 2


def pieces_of(
    tilemap: TileMap, cells: Mapping[int, NDArray[np.uint32]], solid: Container[str], prefabs: Container[str]
) -> list[Piece]:
    """Return all that a map is solid with. `cells` are each tile layer's, and `solid` names layers to count as such."""
    found: list[Piece] = []
    for place, layer in enumerate(tilemap.layers):
        marks = {**layer.properties, "solid": True} if layer.name in solid else layer.properties
        if marks.get("solid") is False:
            continue
        pieces = (
            _of_tiles(tilemap, layer, cells[place], marks)
            if place in cells
            else _of_things(tilemap, layer, marks, prefabs)
        )
        for corners, role, kind in pieces:
            moved = tuple((x + layer.offset[0], y + layer.offset[1]) for x, y in corners)
            found.append(Piece(moved, role, tuple(dict.fromkeys(filter(None, ("tiles", layer.name, kind))))))
            if len(found) > MAX_PIECES:
                raise TalosError(f"{tilemap.name} needs over {MAX_PIECES:,} colliders; split it into several maps")
    return found


def _role(marks: Mapping[str, Any], shaped: bool) -> Role | None:
    if event := marks.get("trigger"):
        return Role(event=event)
    one_way = marks.get("oneWay", False)
    return Role(one_way) if marks.get("solid", shaped or one_way) else None


def _of_tiles(
    tilemap: TileMap, layer: Layer, cells: NDArray[np.uint32], marks: Mapping[str, Any]
) -> Iterator[tuple[Corners, Role, str]]:
    (width, height), alike = tilemap.cell, defaultdict(list)
    for value in np.unique(cells).tolist():
        info = tilemap.tiles.info.get(value & GID_MASK, TileInfo())
        if value & GID_MASK and (role := _role({**marks, **info.properties}, bool(info.outlines))):
            shapes = [piece for outline in _in_cell(tilemap, value, info) for piece in _convex(outline, height)]
            for corners in shapes if info.outlines else [_box(0, 0, width, height)]:
                # A class makes a trigger a thing of its own, but must not put seams in a floor.
                alike[corners, role, info.type if role.event else ""].append(value)
    for (corners, role, kind), values in alike.items():
        (left, top), (right, bottom), box = np.min(corners, 0).tolist(), np.max(corners, 0).tolist(), is_box(corners)
        joins = box and right - left == width, box and bottom - top == height and not role.one_way
        for column, row, more_columns, more_rows in _blocks(np.isin(cells, values), *joins):
            x, y = (column + layer.corner[0]) * width, (row + layer.corner[1]) * height
            grown = _box(left, top, right + more_columns * width, bottom + more_rows * height) if box else corners
            yield tuple((x + across, y + down) for across, down in grown), role, kind


def _of_things(
    tilemap: TileMap, layer: Layer, marks: Mapping[str, Any], prefabs: Container[str]
) -> Iterator[tuple[Corners, Role, str]]:
    for thing in layer.things:
        shapes = _of_tile_object(tilemap, thing)
        role = _role({**marks, **thing.properties}, bool(shapes))
        if role and thing.outline and thing.type not in prefabs:
            for outline in shapes or [thing.outline]:
                yield from ((corners, role, thing.type) for corners in _convex(outline, tilemap.cell[1]))


def _shares(tilemap: TileMap, value: int, outline: Outline) -> NDArray[np.float64]:
    """Return one of a tile's shapes in shares of its size, flipped as its picture is."""
    points = outline.points / np.maximum(tilemap.tiles.rect[value & GID_MASK, 2:], 1)
    points = points[:, ::-1] if value & FLIP_DIAGONAL else points
    return np.where([value & FLIP_X, value & FLIP_Y], 1 - points, points)


def _in_cell(tilemap: TileMap, value: int, info: TileInfo) -> list[Outline]:
    size = tilemap.tiles.size[value & GID_MASK][:: -1 if value & FLIP_DIAGONAL else 1]
    corner = tilemap.tiles.offset[value & GID_MASK] + (0, tilemap.cell[1] - size[1])
    return [Outline(_shares(tilemap, value, each) * size + corner, each.closed) for each in info.outlines]


def _of_tile_object(tilemap: TileMap, thing: Thing) -> list[Outline]:
    outlines = tilemap.tiles.info.get(thing.gid & GID_MASK, TileInfo()).outlines
    centred = (((_shares(tilemap, thing.gid, each) - 0.5) * thing.size, each.closed) for each in outlines)
    return [Outline(turned(points, thing.degrees) + thing.centre, closed) for points, closed in centred]


def _blocks(mask: NDArray[np.bool_], across: bool, down: bool) -> Iterator[tuple[int, int, int, int]]:
    """Yield a column, a row, and how many more of each, for rectangles that cover a mask.

    Rows are joined first, so that a level floor is one piece however the ground under it is shaped.
    """
    if across:
        edges = np.diff(mask.astype(np.int8), axis=1, prepend=0, append=0)
        (rows, firsts), lasts = (edges == 1).nonzero(), (edges == -1).nonzero()[1] - 1
    else:
        rows, firsts = mask.nonzero()
        lasts = firsts
    order = np.lexsort((rows, lasts, firsts))
    rows, firsts, lasts = rows[order], firsts[order], lasts[order]
    follows = (np.diff(rows) == 1) & (np.diff(firsts) == 0) & (np.diff(lasts) == 0) & down
    for start, end in pairwise([0, *((~follows).nonzero()[0] + 1).tolist(), len(rows)]):
        yield int(firsts[start]), int(rows[start]), int(lasts[start] - firsts[start]), end - start - 1


def _box(left: float, top: float, right: float, bottom: float) -> Corners:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _area(corners: Corners) -> float:
    return sum(_turn(corners[0], b, c) for b, c in pairwise(corners[1:])) / 2


def _convex(outline: Outline, cell: float) -> list[Corners]:
    points = [(x, y) for x, y in outline.points.round(3).tolist()]
    if outline.closed:
        corners = tuple(dict.fromkeys(points))
        pieces = _split(corners) if len(corners) > 2 else []
    else:
        pieces = [_plank(a, b, cell * _LINE) for a, b in pairwise(points) if a != b]
    kept = [each for each in pieces if len(each) > 2 and abs(_area(each)) > _THIN * np.ptp(each, axis=0).max()]
    return [_box(*np.min(each, 0).tolist(), *np.max(each, 0).tolist()) if is_box(each) else each for each in kept]


def _plank(a: Point, b: Point, thickness: float) -> Corners:
    """Return a line with its thickness below it, so that what stands on it stands where it was drawn."""
    a, b = sorted((a, b))
    share = thickness / ((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2) ** 0.5
    x, y = (a[1] - b[1]) * share, (b[0] - a[0]) * share
    return a, b, (b[0] + x, b[1] + y), (a[0] + x, a[1] + y)


def _split(corners: Corners) -> list[Corners]:
    """Cut ears off a polygon until the rest is convex. One that crosses itself runs out of ears, and is a hull."""
    ring, pieces = list(corners if _area(corners) > 0 else corners[::-1]), list[Corners]()
    while True:
        bends = [(ring[n - 2], ring[n - 1], ring[n]) for n in range(len(ring))]
        dents = [bend[1] for bend in bends if _turn(*bend) < 0]
        ears = (bend for bend in bends if _turn(*bend) > 0 and not any(_holds(bend, dent) for dent in dents))
        if not dents or (ear := next(ears, None)) is None:
            return [*pieces, tuple(ring)]
        pieces.append(ear)
        ring.remove(ear[1])


def _holds(triangle: Corners, point: Point) -> bool:
    return point not in triangle and all(_turn(triangle[n - 1], triangle[n], point) >= 0 for n in range(3))

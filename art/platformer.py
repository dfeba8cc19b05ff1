"""The 2D template's pixel art, its sheets, and its level in Tiled's format."""

import io
import json
import math
import re
from itertools import product
from random import Random

from PIL import Image, ImageDraw

FOLDER = "talos/cli/templates/2d"
CELL = 16
INK, WHITE, PALE = "#33263b", "#ffffff", "#d9f0fb"
GRASS = "#9be05a", "#5fbf48", "#3a8f45"
EARTH = "#b07a4c", "#96633f", "#7a4d36"
WOOD = "#edbb72", "#c98f4e", "#8f5a33"
FUR = "#ffb259", "#f5852a", "#c85a24"
GOLD = "#fff3a8", "#ffcb2e", "#d98a16"

# Each character is a cell: # ground, v a slope, = a ledge, ~ water, o a coin, and * , ^ a flower, a tuft and a bush.
LEVEL = (
    "........................................................",
    "....................................................^,..",
    ".,.*................................................####",
    "####....................o...........................####",
    "####...................===..........................####",
    "####................................................####",
    "####.........o.........===..........................####",
    "####........===...................o....,.....o.*..^.####",
    "####v,..*.o...^,....#########..........#################",
    "#################...#########..........#################",
    "#################...#########..........#################",
    "#################~~~#########~~~~~~~~~~#################",
    "#################~~~#########~~~~~~~~~~#################",
    "#################~~~#########~~~~~~~~~~#################",
)
WEST, TOP = -7, 9  # where the scene puts the map's corner
# The tileset's ids. The first eight are ground: 1 is added for an open west side, 2 for an east, and 4 for no grass.
SLOPE, LEDGE, FLOWER, TUFT, BUSH, DEEP, WAVES = 8, 9, 12, 13, 14, 15, 16


def blank(width: int = CELL, height: int = CELL) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def outlined(image: Image.Image) -> Image.Image:
    result, _ = blank(*image.size)
    for offset in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        result.paste(INK, offset, image)
    result.alpha_composite(image)
    return result


def png(pictures: list[Image.Image], columns: int = 0) -> bytes:
    (width, height), columns = pictures[0].size, columns or len(pictures)
    sheet, _ = blank(width * columns, height * math.ceil(len(pictures) / columns))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % columns * width, number // columns * height))
    sheet.save(file := io.BytesIO(), "PNG", optimize=True)
    return file.getvalue()


def document(content: object) -> bytes:
    """Return JSON with each list of numbers on one line."""
    text = re.sub(r"\[[-\d.,\s]+\]", lambda found: json.dumps(json.loads(found[0])), json.dumps(content, indent=2))
    return f"{text}\n".encode()


def ground(number: int, sloped: bool = False) -> Image.Image:
    (image, pen), chance = blank(), Random(number)
    pen.rectangle((0, 0, 15, 15), EARTH[1])
    for shade in (0, 2, 2, 0, 2):
        x, y = int(chance.random() * 14), int(chance.random() * 15)
        pen.line((x, y, x + 1, y), EARTH[shade])
    for side, x in ((1, 0), (2, 14)):
        if number & side:
            pen.rectangle((x, 0, x + 1, 15), EARTH[2])
    for x in range(0 if number & 4 else CELL):
        top, depth = x * sloped, (4, 5, 5, 4, 3, 4, 5, 4)[x % 8]
        pen.line((x, -1, x, top - 1), (0, 0, 0, 0))
        for color, reach in ((EARTH[2], depth + 1), (GRASS[2], depth), (GRASS[1], depth - 1), (GRASS[0], 0)):
            pen.line((x, top, x, top + reach), color)
    return image


def ledge(part: int) -> Image.Image:
    image, pen = blank()
    pen.rectangle((-(part != 0), 0, 15 + (part != 2), 4), WOOD[1], WOOD[2])
    pen.line((part == 0, 0, 15 - (part == 2), 0), WOOD[0])
    pen.point([(3, 2), (12, 2)], WOOD[2])
    if part != 1:
        pen.polygon([(5, 5), (10, 5), (8, 7), (7, 7)], WOOD[2])
    return image


def plant(kind: int) -> Image.Image:
    image, pen = blank()
    if kind == BUSH:
        for x, y, shade in ((0, 9, 2), (7, 8, 2), (3, 5, 2), (4, 6, 1), (1, 10, 1)):
            pen.ellipse((x, y, x + 10 - 2 * (3 - shade), y + 11), GRASS[shade])
        pen.point([(6, 8), (7, 8), (3, 12), (11, 11)], GRASS[0])
        return image
    for x, lean, height in ((5, -2, 3), (8, 0, 6), (11, 2, 4)):
        pen.line((x, 15, x + lean, 15 - height), GRASS[2])
    if kind == FLOWER:
        pen.ellipse((6, 6, 10, 10), "#ff7d9c")
        pen.point((8, 8), GOLD[0])
    return image


def water(phase: int | None) -> Image.Image:
    image, pen = blank()
    for x in range(CELL):
        top = -1 if phase is None else 4 + round(1.4 * math.sin(math.tau * (x / CELL + phase / 4)))
        pen.line((x, top, x, 15), (52, 132, 214, 225))
        pen.point((x, top), PALE)
    return image


def hero(stride: int = 0, bob: int = 0, lift: int = 0, blink: bool = False) -> Image.Image:
    """Return a fox that faces right."""
    image, pen = blank(24, 24)
    pen.ellipse((1, 12 + bob - lift, 9, 17 + bob - lift), FUR[2])
    pen.ellipse((1, 12 + bob - lift, 4, 15 + bob - lift), WHITE)
    for x, color in ((12 - stride, FUR[2]), (9 + stride, FUR[1])):
        pen.rectangle((x, 18, x + 2, 22 - (lift > 0)), color)
    pen.rounded_rectangle((8, 12 + bob, 15, 19), 2, FUR[1])
    pen.rectangle((12, 15 + bob, 14, 18), WHITE)
    for x in (7, 13):
        pen.polygon([(x, 6 + bob), (x + 1, 1 + bob), (x + 4, 6 + bob)], FUR[2])
    pen.rounded_rectangle((6, 5 + bob, 17, 13 + bob), 3, FUR[1])
    pen.line((9, 5 + bob, 14, 5 + bob), FUR[0])
    pen.rounded_rectangle((12, 10 + bob, 19, 13 + bob), 1, WHITE)
    pen.line((8, 14 + bob, 15, 14 + bob), "#3b78dd")
    pen.point((19, 10 + bob), INK)
    for x in (12, 16):
        pen.line((x, 8 + bob + blink, x, 9 + bob), INK)
    return outlined(image)


def coin(half: int) -> Image.Image:
    image, pen = blank()
    pen.ellipse((8 - half, 3, 7 + half, 12), GOLD[1], GOLD[2] if half > 1 else GOLD[0])
    pen.line((7, 6, 7, 9), GOLD[0])
    return outlined(image)


def flag(phase: int) -> Image.Image:
    image, pen = blank(40, 48)
    for x in range(17):
        top = 6 + round(x / 10 * math.sin(x / 2.5 - phase * math.tau / 4))
        pen.line((21 + x, top + x // 3, 21 + x, top + 12 - x // 3), "#e8483f")
    pen.rectangle((19, 4, 20, 47), PALE)
    pen.ellipse((18, 1, 21, 4), GOLD[1])
    return outlined(image)


def crate() -> Image.Image:
    image, pen = blank()
    pen.rectangle((0, 0, 15, 15), WOOD[0], INK)
    pen.rectangle((3, 3, 12, 12), WOOD[1], WOOD[2])
    pen.line((4, 11, 11, 4), WOOD[0], 2)
    return image


def ferry() -> Image.Image:
    image, pen = blank(48, 7)
    pen.rounded_rectangle((0, 0, 47, 6), 2, "#5b6fd6", INK)
    pen.line((2, 1, 45, 1), "#a9b8ff")
    pen.point([(x, 3) for x in range(6, 47, 7)], GOLD[1])
    return image


def hills(color: str, rise: int, waves: int) -> Image.Image:
    image, pen = blank(320, 192)
    for x in range(320):
        turn = math.tau * x / 320
        pen.line((x, round(rise + 14 * math.sin(waves * turn) + 7 * math.sin((waves + 3) * turn + 1)), x, 191), color)
    return image


def clouds() -> Image.Image:
    image, pen = blank(320, 64)
    for (x, y), (color, drop) in product(((20, 30), (130, 8), (235, 34)), ((PALE, 2), (WHITE, 0))):
        for box in ((0, 8, 46, 16), (7, 2, 23, 14), (18, -2, 37, 14)):
            pen.rounded_rectangle((x + box[0], y + box[1] + drop, x + box[2], y + box[3] + drop), 7, color)
    return image


def marks(**properties: bool | int) -> list[dict[str, object]]:
    return [{"name": name, "type": type(value).__name__, "value": value} for name, value in properties.items()]


def tileset() -> dict[str, object]:
    def shaped(id: int, shape: dict[str, object]) -> dict[str, object]:
        group = {"type": "objectgroup", "name": "", "draworder": "index", "opacity": 1, "visible": True}
        return {"id": id, "objectgroup": group | {"objects": [{"id": 1, "x": 0, "y": 0, "visible": True} | shape]}}

    tiles = [shaped(SLOPE, {"polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 16}, {"x": 0, "y": 16}]})]
    tiles += [shaped(LEDGE + n, {"width": 16, "height": 4}) | {"properties": marks(oneWay=True)} for n in range(3)]
    tiles += [{"id": WAVES, "animation": [{"tileid": WAVES + n, "duration": 180} for n in range(4)]}]
    image = {"image": "../art/tiles.png", "imagewidth": 4 * CELL, "imageheight": 5 * CELL, "columns": 4}
    grid = {"tilewidth": CELL, "tileheight": CELL, "tilecount": 20, "margin": 0, "spacing": 0}
    return {"type": "tileset", "version": "1.10", "name": "meadow", **image, **grid, "tiles": tiles}


def tile_at(column: int, row: int) -> int:
    def near(right: int, down: int) -> str:
        return LEVEL[max(row + down, 0)][min(max(column + right, 0), len(LEVEL[0]) - 1)]

    match near(0, 0):
        case "#":
            return (near(-1, 0) not in "#v") + 2 * (near(1, 0) not in "#v") + 4 * (near(0, -1) in "#v")
        case "=":
            return LEDGE + (near(-1, 0) == "=") + (near(1, 0) != "=")
        case "~":
            return DEEP if near(0, -1) == "~" else WAVES
        case other:
            return {"v": SLOPE, "*": FLOWER, ",": TUFT, "^": BUSH}[other]


def level() -> dict[str, object]:
    size = {"width": len(LEVEL[0]), "height": len(LEVEL)}
    cells = [(column, row, mark) for row, line in enumerate(LEVEL) for column, mark in enumerate(line)]

    def tiles(name: str, among: str, **properties: bool | int) -> dict[str, object]:
        data = [1 + tile_at(column, row) if mark in among else 0 for column, row, mark in cells]
        return {"type": "tilelayer", "name": name, **size, "data": data, "properties": marks(**properties)}

    def backdrop(name: str, down: int, parallax: float) -> dict[str, object]:
        placing = {"offsety": down, "parallaxx": parallax, "repeatx": True}
        return {"type": "imagelayer", "name": name, "image": f"../art/{name}.png", **placing}

    spots = enumerate(sorted((column, row) for column, row, mark in cells if mark == "o"), 1)
    things = [(f"coin-{number}", "coin", column + 0.5, row + 0.3) for number, (column, row) in spots]
    things += [("", "crate", 35.5 - WEST, TOP - 1.5), ("", "crate", 35.75 - WEST, TOP - 2.5)]
    objects = [
        {
            "id": id,
            "name": name,
            "type": kind,
            "point": True,
            "x": round(x * CELL),
            "y": round(y * CELL),
            "visible": True,
        }
        for id, (name, kind, x, y) in enumerate(things, 1)
    ]
    layers: list[dict[str, object]] = [
        *(backdrop("clouds", 22, 0.15), backdrop("far-hills", 70, 0.3), backdrop("near-hills", 96, 0.55)),
        *(tiles("plants", "*,^"), tiles("ground", "#v=", solid=True), tiles("water", "~", layer=1)),
        {"type": "objectgroup", "name": "things", "draworder": "topdown", "objects": objects},
    ]
    return {
        "type": "map",
        "version": "1.10",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        **size,
        "infinite": False,
        "tilewidth": CELL,
        "tileheight": CELL,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": len(objects) + 1,
        "tilesets": [{"firstgid": 1, "source": "meadow.tsj"}],
        "layers": [
            {"id": id, "opacity": 1, "visible": True, "x": 0, "y": 0} | each for id, each in enumerate(layers, 1)
        ],
    }


def sheet(name: str, pictures: list[Image.Image], pivot: list[float], **animations: object) -> dict[str, bytes]:
    cut = {"image": f"{name}.png", "frameSize": pictures[0].size, "pixelsPerMeter": CELL, "pivot": pivot}
    return {f"art/{name}.png": png(pictures), f"art/{name}.json": document(cut | {"animations": animations})}


def files() -> dict[str, bytes]:
    tiles = [*map(ground, range(8)), ground(0, sloped=True), *map(ledge, range(3)), *map(plant, (FLOWER, TUFT, BUSH))]
    poses = [
        hero(),
        hero(bob=1),
        hero(blink=True),
        hero(5),
        hero(2, 1),
        hero(-2),
        hero(1, 1),
        hero(5, 0, 1),
        hero(-1, 0, 4),
    ]
    moves = {
        "idle": {"frames": [0, 1, 0, 2], "durations": [0.6, 0.6, 0.6, 0.12]},
        "run": {"frames": [3, 4, 5, 6], "fps": 12},
        "jump": {"frames": [7]},
        "fall": {"frames": [8]},
    }
    return {
        **sheet("hero", poses, [0.5, 0], **moves),
        **sheet("coin", [*map(coin, (5, 4, 2, 1))], [0.5, 0.5], spin={"frames": [0, 1, 2, 3], "mode": "pingpong"}),
        **sheet("flag", [*map(flag, range(4))], [0.5, 0.5], wave={"frames": [0, 1, 2, 3], "fps": 6}),
        "art/tiles.png": png([*tiles, *map(water, (None, 0, 1, 2, 3))], 4),
        "art/crate.png": png([crate()]),
        "art/ferry.png": png([ferry()]),
        "art/clouds.png": png([clouds()]),
        "art/far-hills.png": png([hills("#8fcfd6", 36, 2)]),
        "art/near-hills.png": png([hills("#74bfa6", 30, 1)]),
        "maps/meadow.tsj": document(tileset()),
        "maps/level.tmj": document(level()),
    }

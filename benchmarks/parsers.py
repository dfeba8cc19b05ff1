"""Whether each parser's cost grows in step with its input: a usual size, and ten times that, in processor time.

Beside the plain case of each are the shapes in which two counts could multiply.
"""

import base64
import gc
import json
import logging
import math
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

import talos
from benchmarks.report import Figure, duration
from talos.agents.protocol.messages import decode, message_from
from talos.assets.store import Assets
from talos.game.history.recording import Recording
from talos.game.history.replay import Replay
from talos.game.loading import check
from talos.ui.css import declarations
from talos.ui.css.sheet import parse_stylesheet
from talos.ui.markup import parse_screen
from talos.wire import WorldStateView

MOST_GROWTH = 20  # ten is linear and a hundred quadratic; a larger input also fits the processor's cache less well
Work = Callable[[], object]
Shape = Callable[[Path, int], Work]  # writes an input of a size, and returns what reads it
_PARTS = [{"type": "mesh", "props": {"material": "red"}}, {"type": "collider"}]


def _scene(make: Callable[[int], dict[str, object]]) -> Shape:
    def shape(folder: Path, size: int) -> Work:
        (folder / "a.json").write_text(json.dumps({"format": 1, **make(size)}))
        return lambda: check(folder / "a.json")

    return shape


def _asset(kind: str, name: str, make: Callable[[int], object], library: Callable[[int], str] = str) -> Shape:
    def shape(folder: Path, size: int) -> Work:
        content = make(size)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        (folder / "a.mtl").write_text(library(size))
        return lambda: Assets(folder)._load(name, kind)

    return shape


def _text(parse: Callable[[str], object], make: Callable[[int], str]) -> Shape:
    def shape(folder: Path, size: int) -> Work:
        text = make(size)

        def work() -> None:
            for remembering in (declarations.expand, declarations.evaluate, declarations.read_inline):
                remembering.cache_clear()
            parse(text)

        return work

    return shape


def _each(line: str, count: int) -> str:
    return "".join(line.format(n) for n in range(count))


def _obj(make: Callable[[int], str], library: Callable[[int], str] = str) -> Shape:
    return _asset("model", "a.obj", lambda size: "v 0 0 1\nv 0 1 1\n" + make(size), library)


def _star(corners: int) -> str:
    turns = [(1 + n % 2, n * math.tau / corners) for n in range(corners)]
    points = "".join(f"v {reach * math.cos(angle)} {reach * math.sin(angle)} 0\n" for reach, angle in turns)
    return points + "f " + " ".join(str(n + 3) for n in range(corners))


def _gltf(vertices: int, nodes: int = 1, meshes: int = 1, clips: int = 0) -> dict[str, object]:
    data = struct.pack(f"<{vertices * 3}f", *(n * n % 7 for n in range(vertices * 3)))
    keys = {
        "samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
    }
    layouts = [(vertices, "VEC3"), (1, "SCALAR"), (1, "VEC3")]
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": n, "type": kind} for n, kind in layouts],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}] * meshes,
        "nodes": [{"mesh": n % meshes, "children": [n + 1] * (n + 1 < nodes)} for n in range(nodes)],
        "animations": [{"name": "a", **keys}] * clips,
    }


def _map(make: Callable[[int], list[object]]) -> Shape:
    tiles = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "a.png", "columns": 4, "tilecount": 16}
    plain = {"tilewidth": 8, "tileheight": 8, "tilesets": [tiles]}
    return _asset("tilemap", "a.tmj", lambda size: {**plain, "layers": make(size)})


def _crowd(count: int) -> talos.Game:
    game = talos.Game()
    for n in range(count):
        game.spawn(talos.Mesh(), id=f"e{n}", position=(n, 0, 0))
    return game


def _snapshot(folder: Path, size: int) -> Work:
    with _crowd(size) as game:
        game.snapshot().save(folder / "a")

    def work() -> None:
        with talos.Game() as game:
            game.restore(talos.Snapshot.load(folder / "a"))

    return work


def _replay(folder: Path, size: int) -> Work:
    with _crowd(1) as game:
        recording = Recording(game)
        for n in range(size):
            game.input.mouse(n, 1)
            game.step()
        recording.finish().save(folder / "a")
    return lambda: Replay.load(folder / "a")


def _state(size: int) -> str:
    pose = {"position": [0, 1, 2], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    return json.dumps({"frame": 0, "entities": [{"id": f"e{n}", **pose} for n in range(size)]})


def _call(size: int) -> str:
    params = {"name": "create_object", "arguments": {"components": _PARTS * size}}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})


def _markup(make: Callable[[int], str]) -> Shape:
    return _text(lambda text: parse_screen(f"<screen>{text}</screen>", "a"), make)


def _entities(count: int, **more: object) -> dict[str, object]:
    return {"entities": [{"id": f"e{n}", "components": _PARTS, **more} for n in range(count)]}


SHAPES: list[tuple[str, int, Shape]] = [
    ("scene: {} entities", 1000, _scene(_entities)),
    ("scene: {} entities with an unknown key", 100, _scene(lambda n: _entities(n, postion=1))),
    ("scene: {} entities with an unknown parent", 100, _scene(lambda n: _entities(n, parent="e"))),
    (
        "scene: {} prefabs, and as many entities that name another",
        100,
        _scene(lambda n: {"prefabs": {f"p{i}": {} for i in range(n)}, **_entities(n, prefab="p")}),
    ),
    (
        "scene: {} strings, the last one wrong",
        1000,
        _scene(lambda n: {"meta": {"strings": {**{f"s{i}": "a" for i in range(n)}, "z": 1}}}),
    ),
    ("glTF: {} vertices", 30_000, _asset("model", "a.gltf", _gltf)),
    ("glTF: {} meshes on a chain of nodes", 100, _asset("model", "a.gltf", lambda n: _gltf(3, n, n))),
    ("glTF: {} clips of one name", 100, _asset("model", "a.gltf", lambda n: _gltf(3, clips=n))),
    ("OBJ: {} triangles", 5000, _obj(lambda n: _each("v {} 0 0\nf 1 2 -1\n", n))),
    (
        "OBJ: {} materials, each with 50 vertices",
        50,
        _obj(lambda n: _each("v 1 0 0\n" * 50 + "usemtl m{}\nf 1 2 -1\n", n)),
    ),
    (
        "OBJ: {} materials that the library lacks",
        50,
        _obj(
            lambda n: "mtllib a.mtl\nv 1 0 0\n" + _each("usemtl stone{}\nf 1 2 3\n", n),
            lambda n: _each("newmtl stones{}\n", n),
        ),
    ),
    (
        "OBJ: {} objects that each name the library",
        50,
        _obj(lambda n: _each("mtllib a.mtl\nv {} 0 0\nf 1 2 -1\n", n), lambda n: _each("newmtl m{}\n", n)),
    ),
    ("OBJ: a concave face of {} corners", 100, _obj(_star)),
    (
        "MTL: {} options of a map, and a word of as many digits",
        2000,
        _obj(lambda n: "mtllib a.mtl", lambda n: f"newmtl a\nmap_Kd {'-s 2 ' * n}a.png\nNs {'1' * n}x"),
    ),
    (
        "tile map: {} cells",
        20_000,
        _map(lambda n: [{"type": "tilelayer", "width": n // 100, "height": 100, "data": [1] * n}]),
    ),
    ("tile map: {} objects", 200, _map(lambda n: [{"objects": [{"width": 4, "height": 4}] * n}])),
    ("snapshot: {} entities", 2000, _snapshot),
    ("replay: {} ticks", 300, _replay),
    ("markup: {} rows", 200, _markup(lambda n: _each('<p id="p{0}" style="width: {0}px">a <b>b</b></p>\n', n))),
    ("markup: {} style elements", 500, _markup(lambda n: "<style>a{}</style>\n\n\n\n\n\n\n\n" * n)),
    ("markup: {} attributes of one tag", 2000, _markup(lambda n: f"<p{_each(' data-a{}=1', n)}></p>")),
    ("markup: {} tags that never end", 2000, _markup(lambda n: '<a b="' * n)),
    ("CSS: {} rules", 200, _text(parse_stylesheet, lambda n: _each(".a{0} > b {{ margin: {0}px; color: red }}\n", n))),
    ("CSS: {} unknown properties", 2000, _text(parse_stylesheet, lambda n: "a {" + _each("colour{}: red;", n))),
    ("CSS: {} rules within a rule", 300, _text(parse_stylesheet, lambda n: "a {" + "b:c {} " * n)),
    ("CSS: {} open brackets", 2000, _text(parse_stylesheet, lambda n: "a { width: " + "calc(" * n)),
    ("request: a state of {} entities", 2000, _text(msgspec.json.Decoder(WorldStateView).decode, _state)),
    ("MCP: a call with {} pairs of components", 1000, _text(lambda text: message_from(decode(text.encode())), _call)),
]


def cost(shape: Shape, size: int) -> float:
    """Return the least processor time of a few tries. A refusal counts as an answer."""
    with tempfile.TemporaryDirectory() as folder:
        work, tries = shape(Path(folder).resolve(), size), []
        while len(tries) < 2 or (len(tries) < 7 and sum(tries) < 0.2):
            gc.collect()
            start = time.process_time()
            with suppress(talos.TalosError):
                work()
            tries.append(time.process_time() - start)
    return min(tries)


def measure() -> Iterator[Figure]:
    logging.disable(logging.WARNING)  # of the materials and pictures that these files lack
    try:
        for what, size, shape in SHAPES:
            usual, large = cost(shape, size), cost(shape, 10 * size)
            beside = f"{duration(usual)} for {size:,}: {large / usual:.1f} times"
            met = large <= MOST_GROWTH * usual
            yield Figure(what.format(f"{10 * size:,}"), duration(large), beside, f"{MOST_GROWTH} times", met)
    finally:
        logging.disable(logging.NOTSET)

"""Generates the mock's project: the same count and seed always give the same world."""

import math
from importlib import resources
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from talos.api.mock.figure import figure
from talos.errors import TalosError
from talos.scene.project import PROJECT_FILE

MOST_ENTITIES = 100_000
_SPACING = 4.0  # metres between the cells of the grid, so that nothing starts inside anything else
_LIVELY = 400  # entities after these many are scenery, so a large world ticks as quickly as a small one
# Only this many cells across, round the origin, have fixed colliders, so that the navmesh of any world is soon baked.
_TOWN = 32
_SCENE, _PATROL, _FIGURE = "scenes/mock.scene.json", "behaviors/patrol.py", "models/guard.gltf"
_ANIMATOR = {"initial": "walk", "states": {"idle": {"clip": "Idle"}, "walk": {"clip": "Walk"}}}

Document = dict[str, Any]


def write_project(folder: Path, entities: int, seed: int) -> None:
    """Fill an empty folder with a project whose scene has exactly that many entities."""
    if type(entities) is not int or not 0 <= entities <= MOST_ENTITIES:
        raise TalosError(f"a mock has from 0 to {MOST_ENTITIES:,} entities, not {entities!r}")
    if type(seed) is not int or seed < 0:
        raise TalosError(f"a mock's seed is a whole number, 0 or more, not {seed!r}")
    side, chance = math.isqrt(entities) + 1, Random(seed)
    fixed = _fixtures(side)[:entities]
    across = [place - side // 2 + 0.5 for place in range(side)]
    cells = sorted(product(across, across), key=lambda cell: max(map(abs, cell)))[: entities - len(fixed)]
    scene = {
        "format": 1,
        "meta": {"seed": seed, "hud": {"turns": {"value": 0, "label": "Turns"}}},
        "prefabs": {"crate": {"tags": ["prop"], "components": _parts(mesh={}, collider={}, rigidbody={})}},
        "entities": fixed + [_numbered(index, cell, chance) for index, cell in enumerate(cells)],
    }
    files = {
        PROJECT_FILE: f'name = "mock"\nscene = "{_SCENE}"\n'.encode(),
        _SCENE: msgspec.json.encode(scene),
        _FIGURE: figure(),
        _PATROL: resources.files(__package__).joinpath("patrol.py").read_bytes(),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def _parts(**components: Document) -> list[Document]:
    return [{"type": kind, "props": props} for kind, props in components.items()]


def _fixtures(side: int) -> list[Document]:
    width, whole = (min(side, _TOWN) + 4) * _SPACING, (side + 4) * _SPACING
    player = _parts(mesh={"asset": "capsule"}, controller={"inputBasis": "world"}, spawn={"for": "player"})
    floor = _parts(mesh={}, collider={})
    land = floor + _parts(rigidbody={"kind": "kinematic"})  # solid, but no part of the navmesh
    outskirts = {"id": "outskirts", "position": [0, -0.55, 0], "scale": [whole, 1, whole], "components": land}
    return [
        {"id": "floor", "static": True, "position": [0, -0.5, 0], "scale": [width, 1, width], "components": floor},
        {"id": "player", "name": "Player", "tags": ["player"], "components": player},
        {"id": "door-volume", "position": [0, 1, -3], "components": _parts(trigger={"event": "door-opened"})},
        {"id": "eye", "position": [0, 3, 12], "components": _parts(camera={"primary": True})},
        *([outskirts] if side > _TOWN else []),
    ]


def _numbered(index: int, cell: tuple[float, float], chance: Random) -> Document:
    """Return `e<index>`. The cells leave a lane along each axis clear for the player."""
    x, z = (place * _SPACING for place in cell)
    entity: Document = {"id": f"e{index}", "position": [x, 0.5, z]}
    kind = index % 10
    if kind == 0 and index < _LIVELY:
        ball = _parts(mesh={"asset": "sphere"}, collider={"shape": "sphere", "restitution": 0.9}, rigidbody={})
        height = round(chance.uniform(1, 5), 3)
        return entity | {"name": "Ball", "tags": ["moving"], "position": [x, height, z], "components": ball}
    if kind == 1 and index < _LIVELY:
        guard = _parts(mesh={"asset": _FIGURE}, animator=_ANIMATOR, script={"module": _PATROL, "state": {"home": x}})
        return entity | {"name": "Guard", "tags": ["enemy", "moving"], "position": [x, 0, z], "components": guard}
    if kind == 2:
        lamp = _parts(light={"kind": "point", "intensity": chance.randint(1, 5)})
        return entity | {"name": "Lamp", "parent": f"e{index - 1}", "position": [0, 2, 0], "components": lamp}
    turn = chance.uniform(0, math.pi)
    rotation = [0, math.sin(turn), 0, math.cos(turn)]
    crate = _parts(mesh={"material": chance.choice(["brown", "grey", "red"])})
    if index < _TOWN**2:
        crate += _parts(collider={})
    return entity | {"name": "Crate", "tags": ["prop"], "static": True, "rotation": rotation, "components": crate}

"""Targets for a project's files: scenes, models and tile maps. What is accepted must also load and tick."""

import base64
import json
import shutil
import struct
from pathlib import Path

import msgspec

import talos
from talos.assets.store import Assets
from talos.ecs import schema_of
from talos.game.subsystems import SUBSYSTEMS
from talos.scene.meta import Meta
from tests import mannequin

TESTS = Path(__file__).parents[1]
FLAT = Path(talos.__file__).parent / "cli/templates/2d"
HARBOUR = TESTS / "fixtures/format1/harbour"
NAMES = ["quay", "player", "lamp", "crate", "red", "#fff", "cube", "mannequin.glb", "strike", "hand", "art/coin.json"]
NAMES += ["spin", "maps/level.tmj", "sounds/coin.ogg", "art/crate.png", "sfx", "move", "W", "sparks"]
_MODEL, _SOLID = {"type": "mesh", "props": {"asset": "mannequin.glb"}}, {"type": "collider"}
NEEDS = {"animator": _MODEL, "reach": _MODEL, "lookat": _MODEL, "rigidbody": _SOLID, "vehicle": _SOLID}
NEEDS["joint"] = {"type": "rigidbody"}
OBJ = """mtllib m.mtl\nv 0 0 0 1 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 0\nvt 0 0\nvt 1 1\nvn 0 0 1
o a\nusemtl red\ns 1\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1\nusemtl b\nf -1 -2 \\\n -3\ns off\nf 1//1 2//1 3//1\n"""
MTL = """newmtl red\nKd 1 0 0\nKe 0 0 1\nNs 10\nd 0.5\nPr 0.5\nnewmtl b\nTr 0.1
map_Kd -s 2 2 1 -o 0.5 0 -clamp on art/crate.png\nbump -bm 1 art/crate.png\n"""


def furnish(folder):
    """Fill a project with the harbour, a model, sprites, a map and sounds."""
    shutil.copytree(FLAT, folder, dirs_exist_ok=True)
    shutil.copytree(HARBOUR, folder, dirs_exist_ok=True)
    mannequin.write(folder)


def play(path):
    with talos.load(path) as game:
        game.step(2)
        game.restore(game.snapshot())


def show(folder, *components, **meta):
    """Play a scene of one entity."""
    parts = [{"type": kind, "props": props} for kind, props in components]
    scene = {"format": 1, "meta": meta, "entities": [{"id": "a", "components": parts}]}
    (folder / "one.json").write_text(json.dumps(scene))
    play(folder / "one.json")


def scene(folder, stack):
    furnish(folder)
    seeds = [json.loads(path.read_text()) for path in (HARBOUR / "main.scene.json", FLAT / "scenes/main.scene.json")]

    def case(mutator):
        document = mutator.choice(seeds)
        if mutator.random() < 0.2:
            data = mutator.bytes(mutator.text(json.dumps(document), list('{}[]",:\\')).encode())
        else:
            data = json.dumps(mutator.tree(document)).encode()
        (folder / "spoilt.json").write_bytes(data)
        play(folder / "spoilt.json")

    return case


def props(folder, stack):
    """Scenes of the right shape, whose settings and props are at the edges of what their types allow."""
    furnish(folder)
    seed, settings = json.loads((HARBOUR / "main.scene.json").read_text()), msgspec.json.schema(Meta)
    classes = [talos.Mesh, talos.Light, talos.Label, *(cls for each in SUBSYSTEMS for cls in each.components)]
    schemas = {each.name: each.json_schema() for each in map(schema_of, classes) if not each.internal}

    def case(mutator):
        parts = [
            {"type": kind, "props": mutator.fitting(schemas[kind], schemas[kind], NAMES)}
            for kind in mutator.sample(sorted(schemas), len(mutator.few()))
        ]
        parts += [need for kind, need in NEEDS.items() if kind == parts[0]["type"]]
        entity, meta = {"id": "odd", "components": parts}, {}
        if mutator.random() < 0.3:
            entity[mutator.choice(["position", "scale"])] = mutator.tree([1.0, 1.0, 1.0])
        if mutator.random() < 0.3:
            entity, meta = {"id": "odd"}, mutator.fitting(settings, settings, NAMES)
        meta = {"physics": mutator.choice(["rapier", "rapier", "rapier-2d", "pymunk"])} | meta
        document = {"format": 1, "meta": mutator.note(meta), "entities": [*seed["entities"][:2], mutator.note(entity)]}
        (folder / "spoilt.json").write_text(json.dumps(document))
        play(folder / "spoilt.json")

    return case


def gltf(folder, stack):
    furnish(folder)
    whole = (folder / "mannequin.glb").read_bytes()
    (size,) = struct.unpack_from("<I", whole, 12)
    seed, binary = json.loads(whole[20 : 20 + size]), whole[28 + size :]
    transform = {"KHR_texture_transform": {"offset": [0.0, 0.5], "rotation": 1.0, "scale": [2.0, 2.0]}}
    use = {"index": 0, "texCoord": 0, "extensions": transform}
    surface = {"baseColorTexture": use, "baseColorFactor": [1.0] * 4, "roughnessFactor": 0.5, "metallicFactor": 0.5}
    glow = {"emissiveFactor": [1.0] * 3, "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2.0}}}
    seed["materials"] = [{"pbrMetallicRoughness": surface, "normalTexture": {"index": 0, "scale": 1.0}, **glow}]
    seed |= {"textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "magFilter": 9728}]}
    seed |= {"images": [{"uri": "art/crate.png"}], "scene": 0, "scenes": [{"nodes": [0]}]}
    seed["meshes"][0]["primitives"][0] |= {"material": 0, "mode": 4}
    seed["nodes"][0]["matrix"] = [float(at % 5 == 0) for at in range(16)]
    where = {"bufferView": seed["accessors"][seed["meshes"][0]["primitives"][0]["indices"]]["bufferView"]}
    seed["accessors"][0]["sparse"] = {"count": 1, "indices": where | {"componentType": 5121}, "values": where}

    def case(mutator):
        way, document = mutator.randrange(10), seed
        data = mutator.bytes(binary) if way in (1, 2) else binary
        uri = "data:;base64," + base64.b64encode(data).decode()
        document = document | {"buffers": [{"byteLength": len(binary), "uri": uri}]}
        for _ in mutator.few() if way > 2 else ():
            document = mutator.tree(document)
        (folder / "m.glb").write_bytes(json.dumps(document).encode() if way else mutator.bytes(whole))
        Assets(folder).model("m.glb")
        if mutator.random() < 0.2:
            show(folder, ("mesh", {"asset": "m.glb"}), ("animator", {"initial": "strike"}))

    return case


def obj(folder, stack):
    furnish(folder)
    words = [*OBJ.split(), *MTL.split(), "/", "\\\n", "\n", "#", "inf", "1_0", "\u0663"]

    def case(mutator):
        texts = {"m.obj": OBJ, "m.mtl": MTL}
        spoilt = mutator.choice(["m.obj", "m.obj", "m.mtl"])
        texts[spoilt] = mutator.text(texts[spoilt], words)
        for name, text in texts.items():
            (folder / name).write_bytes(mutator.bytes(text.encode()) if mutator.random() < 0.05 else text.encode())
        Assets(folder).model("m.obj")
        if mutator.random() < 0.1:
            show(folder, ("mesh", {"asset": "m.obj"}), ("collider", {"shape": mutator.choice(["trimesh", "convex"])}))

    return case


def tiles(folder, stack):
    furnish(folder)
    seeds = {name: json.loads((folder / name).read_text()) for name in ("maps/level.tmj", "maps/meadow.tsj")}
    seeds["art/hero.json"] = json.loads((folder / "art/hero.json").read_text())
    chunk = {"x": -2, "y": 0, "width": 2, "height": 1, "data": base64.b64encode(struct.pack("<II", 1, 2)).decode()}
    line = {"x": 1.0, "y": 2.0, "rotation": 9.0, "polygon": [{"x": x, "y": y} for x, y in ((0, 0), (9, 0), (3, 7))]}
    solid = {"properties": [{"name": "solid", "value": True}]}
    inner = [{"type": "tilelayer", "chunks": [chunk], **solid}, {"objects": [line, {"gid": 1, "width": 4.0}], **solid}]
    seeds["maps/level.tmj"]["layers"].append({"type": "group", "tintcolor": "#80ff0000", "layers": inner})
    main = json.loads((FLAT / "scenes/main.scene.json").read_text())
    (folder / "flat.json").write_text(json.dumps(main))

    def case(mutator):
        spoilt = mutator.choice([*seeds, "maps/level.tmj"])
        for name, document in seeds.items():
            (folder / name).write_text(json.dumps(mutator.tree(document) if name == spoilt else document))
        assets = Assets(folder)
        assets._tilemap("maps/level.tmj")
        assets._sheet("art/hero.json")
        if mutator.random() < 0.3:
            play(folder / "flat.json")

    return case


TARGETS = [scene, props, gltf, obj, tiles]

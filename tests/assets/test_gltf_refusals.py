"""Damaged and inconsistent glTF files."""

import copy
from contextlib import suppress

import numpy as np
import pytest

from talos import TalosError


@pytest.fixture
def whole(gltf, png):
    """A skinned, morphed, textured and animated triangle."""
    bones = {"JOINTS_0": gltf.accessor([[0] * 4] * 3, "u1"), "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 3)}
    material = gltf.textured(bufferView=gltf.view(png()))
    gltf.shape(attributes=bones, indices=gltf.accessor([0, 1, 2], "u2"), material=material, targets=[{"POSITION": 3}])
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", joints=[1], inverseBindMatrices=gltf.accessor([np.eye(4)]))
    gltf.add("scenes", nodes=[gltf.add("nodes", children=[0], matrix=np.eye(4).ravel().tolist())])
    keys = {"input": gltf.accessor([0, 1, 2]), "output": 3}
    gltf.add("animations", samplers=[keys], channels=[{"sampler": 0, "target": {"node": 1, "path": "scale"}}])
    gltf.load()
    return gltf


def primitive(gltf):
    return gltf.json["meshes"][0]["primitives"][0]


MISTAKES = {
    "index 3 is out of range for its 3 vertices": lambda g: primitive(g).update(indices=g.accessor([0, 1, 3], "u1")),
    "one is negative": lambda g: primitive(g).update(indices=g.accessor([0, 1, -1], "i2")),
    "material 7, and there are 1": lambda g: primitive(g).update(material=7),
    "NORMAL: has 1 elements": lambda g: primitive(g)["attributes"].update(NORMAL=g.accessor([[0, 0, 1]])),
    "is SCALAR where VEC3": lambda g: primitive(g)["attributes"].update(POSITION=2),
    "not finite": lambda g: primitive(g)["attributes"].update(POSITION=g.accessor([[0, 0, np.inf]] * 3)),
    "joint 9 .* out of range": lambda g: primitive(g)["attributes"].update(JOINTS_0=g.accessor([[9] * 4] * 3, "u1")),
    "accessor 3: its 4 elements end at": lambda g: g.json["accessors"][3].update(count=4),
    "over 100,000,000 numbers": lambda g: g.json["accessors"][3].update(count=2**40, bufferView=None),
    "buffer view 0 ends at": lambda g: g.json["bufferViews"][0].update(byteOffset=10**6),
    "spaces them by 1": lambda g: g.json["bufferViews"][0].update(byteStride=1),
    "go round in a circle": lambda g: g.json["nodes"][0].update(children=[1]),
    "a child of both": lambda g: g.add("nodes", children=[0]),
    "2 joints and 1 inverse": lambda g: g.json["skins"][0].update(joints=[0, 1]),
    "times run backwards": lambda g: g.json["animations"][0]["samplers"][0].update(input=g.accessor([0, 2, 1])),
    "2 keys need 6 numbers": lambda g: g.json["animations"][0]["samplers"][0].update(input=g.accessor([0, 1])),
    r"expected int.* \$.nodes\[0\].mesh": lambda g: g.json["nodes"][0].update(mesh=-1),
    "reaches beyond": lambda g: g.json["nodes"][1].update(matrix=None, scale=[1e30] * 3),
    "is glTF 1.0": lambda g: g.json.update(asset={"version": "1.0"}, meshes={}),
    "requires KHR_draco_mesh_compression": lambda g: g.json.update(extensionsRequired=["KHR_draco_mesh_compression"]),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_an_inconsistent_model_is_refused_with_the_file_and_the_cause(whole, words):
    MISTAKES[words](whole)
    with pytest.raises(TalosError, match=rf"(?i)^m\.glb: .*{words}"):
        whole.load()


@pytest.mark.parametrize("keep", [0, 6, 30, -5])
def test_a_cut_off_file_is_refused(whole, keep):
    for name, content in (("m.glb", whole.glb()), ("m.gltf", whole.text())):
        with pytest.raises(TalosError, match=rf"{name}: is cut off"):
            whole.load(content[:keep], name)


@pytest.mark.parametrize(("uri", "words"), [("m.bin", '"m.bin" is cut off'), ("n.bin", 'no file "n.bin"')])
def test_a_cut_off_or_missing_buffer_is_named(whole, uri, words):
    (whole.root / "m.bin").write_bytes(whole.binary[:-1])
    with pytest.raises(TalosError, match=words):
        whole.load(whole.text(uri), "m.gltf")


@pytest.mark.parametrize("uri", ["../out", "%2E%2E/out", "..\\out", "link", "{out}", "file://{out}", "C:\\out"])
def test_a_uri_that_leaves_the_project_is_refused(whole, uri):
    (outside := whole.root.parent / "out").write_bytes(whole.binary)
    (whole.root / "link").symlink_to(outside)
    with pytest.raises(TalosError, match=r"m\.gltf: .*outside the project"):
        whole.load(whole.text(uri.format(out=outside)), "m.gltf")
    whole.json["images"][0] = {"uri": uri.format(out=outside)}
    with pytest.raises(TalosError, match=r"m\.glb: .*outside the project"):
        whole.load()


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield from [(*path, key), *places(item, (*path, key))]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("wrong", [None, 0, 1, 2**50])
def test_no_wrong_value_anywhere_gives_anything_but_a_sound_model_or_a_refusal(whole, wrong):
    sound = whole.json
    for *path, last in places(sound):
        whole.json = holder = copy.deepcopy(sound)
        for key in path:
            holder = holder[key]
        holder[last] = wrong
        with suppress(TalosError):
            assert np.isfinite(whole.load().bounds).all()

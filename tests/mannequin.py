"""A small model with all that can be posed: two skins with no `skeleton` under one root, a rigid hat and a morph.

It stands 3 tall in the plane z = 0, with a straight arm 2 long along +X. Its clip "still" holds that, and "strike"
goes to `STRUCK` in half a second and holds it.
"""

import runpy
from pathlib import Path

import numpy as np

from talos import Quat
from talos.assets.shapes import built_in

Gltf = runpy.run_path(Path(__file__).parent / "assets/conftest.py")["Gltf"]

JOINTS = {
    "hips": ("root", (0, 1, 0)),
    "spine": ("hips", (0, 1, 0)),
    "head": ("spine", (0, 1, 0)),
    "shoulder": ("spine", (0.5, 0, 0)),
    "elbow": ("shoulder", (1, 0, 0)),
    "hand": ("elbow", (1, 0, 0)),
}
NODES = {"root": (None, (0, 0, 0)), **JOINTS, "hat": ("head", (0, 0.3, 0)), "flag": ("root", (-1.5, 1, 0))}
NODES |= {"body": ("root", (9, 9, 9)), "arm": ("root", (0, 0, 0))}  # where a skinned mesh's node is counts for nothing
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
STRUCK = {
    ("spine", "rotation"): Quat.from_euler(0.3, 0.5, 0.4),
    ("elbow", "rotation"): Quat.from_euler(0, 0, 1.4),
    ("shoulder", "scale"): (1, 2, 1),
    ("flag", "weights"): (0, 0.5, 0, 0, 1),
    ("arm", "weights"): (0.8,),
}


def write(root, name="mannequin.glb", struck=STRUCK, baked=False, top=()):
    """Write the model. `baked` has it stand at rest as "strike" leaves it; `top` sets fields of its root node."""
    file, names = Gltf(root), list(NODES)
    nodes = {each: {"name": each, "translation": at} for each, (_, at) in NODES.items()}
    for number, (parent, _) in enumerate(NODES.values()):
        if parent:
            nodes[parent].setdefault("children", []).append(number)
    nodes["root"] |= dict(top)
    nodes["hat"]["mesh"] = _box(file, (0, 0, 0), (0.8, 0.3, 0.8))
    nodes["flag"]["mesh"] = _box(file, (0, 0, 0), (0.5, 0.5, 0.5), targets=5)
    for mesh, joints, centre, size, targets in (
        ("body", ["hips", "spine"], (0, 1.5, 0), (0.6, 3, 0.4), 0),
        ("arm", ["elbow", "shoulder"], (1.5, 2, 0), (2, 0.3, 0.3), 1),
    ):
        binds = np.tile(np.eye(4), (2, 1, 1))
        binds[:, 3, :3] = [-_place(joint) for joint in joints]
        skin = file.add("skins", joints=[*map(names.index, joints)], inverseBindMatrices=file.accessor(binds))
        nodes[mesh] |= {"skin": skin, "mesh": _box(file, centre, size, targets, skinned=True)}
    for clip, goals in (("still", {("hips", "scale"): (1, 1, 1)}), ("strike", struck)):
        samplers, channels = [], []
        for (node, path), value in goals.items():
            rest = nodes[node].get(path, REST.get(path, [0] * len(value)))
            keys = np.array([rest, value, value]).reshape(-1, 1 if path == "weights" else len(value))
            channels.append({"sampler": len(samplers), "target": {"node": names.index(node), "path": path}})
            samplers.append({"input": file.accessor([0, 0.5, 100]), "output": _padded(file, keys)})
        file.add("animations", name=clip, samplers=samplers, channels=channels)
    for (node, path), value in struck.items() if baked else ():
        nodes[node][path] = value
    file.json["nodes"] = list(nodes.values())
    (root / name).write_bytes(file.glb())
    return name


def _place(node):
    return np.zeros(3) if node is None else _place(NODES[node][0]) + NODES[node][1]


def _padded(file, rows, kind="f4"):
    """Return an accessor whose elements have rubbish between them."""
    wide = np.pad(np.array(rows, kind), ((0, 0), (0, 4)), constant_values=77)
    return file.accessor(rows, kind, bufferView=file.view(wide.tobytes(), byteStride=wide.strides[0]))


def _box(file, centre, size, targets=0, skinned=False):
    cube = built_in("cube")
    corners, normals = cube.vertices[:, :3], cube.vertices[:, 3:]
    attributes = {"NORMAL": _padded(file, normals)}
    if skinned:
        share = np.where(corners[:, np.argmax(size)] > 0, 0.9, 0.2)
        attributes["JOINTS_0"] = _padded(file, [(0, 1, 0, 0)] * len(corners), "u2")
        attributes["WEIGHTS_0"] = _padded(file, np.column_stack([share, 1 - share, 0 * share, 0 * share]))
    moves = [
        {"POSITION": _padded(file, (corners[:, 1:2] > 0) * [[0, 0.4 * n + 0.3, 0]]), "NORMAL": _padded(file, corners)}
        for n in range(targets)
    ]
    return file.mesh(
        corners * size + centre, attributes, indices=file.accessor(cube.triangles.ravel(), "u2"), targets=moves
    )

"""A biped 1.7 m tall, and clips for it that are each made to have one fault, or none."""

import base64
import json

import numpy as np

from talos.animation.rig import rig_of
from talos.assets.store import Assets

BONES = {
    "Hips": (None, (0, 1, 0)),
    "Head": ("Hips", (0, 0.7, 0)),
    "LeftFoot": ("Hips", (-0.1, -0.9, 0)),
    "LeftToe": ("LeftFoot", (0, -0.1, -0.1)),
    "RightFoot": ("Hips", (0.1, -0.9, 0)),
    "RightToe": ("RightFoot", (0, -0.1, -0.1)),
}


class Puppet:
    """A clip is its seconds, and for some bones a function of its phase: the degrees about Y, or an offset."""

    def __init__(self, project):
        self.project, self.bones, self.clips, self.renamed = project, dict(BONES), {}, {}

    def clip(self, name, seconds=1.0, **moves):
        self.clips[name] = seconds, moves
        return self

    def gait(self, name="Walk", speed=1.5, down=0.6, seconds=1.0, way=(0, -1), travels=False, lag=0.5, **more):
        """Each foot is planted for the share `down` of the cycle, and goes back under the body at `speed`."""
        way, reach = np.array([way[0], 0, way[1]]), speed * seconds * down

        def foot(phase):
            swung = max(phase % 1 - down, 0) / (1 - down)
            ahead = swung - 0.5 if swung else 0.5 - phase % 1 / down
            return way * reach * ahead + (0, 0.2 * np.sin(np.pi * swung), 0)

        root = {"Hips": lambda phase: way * speed * seconds * phase} if travels else {}
        return self.clip(name, seconds, LeftFoot=foot, RightFoot=lambda phase: foot(phase + lag), **root, **more)

    def anonymous(self):
        self.renamed = {name: f"bone{number}" for number, name in enumerate(self.bones)}
        return self

    def rig(self):
        self.write()
        self._assets = Assets(self.project.root.resolve())
        return rig_of(self._assets.model("puppet.gltf"))

    def entity(self, id="hero", position=(0, 0, 0), scale=1, rotation=(0, 0, 0, 1), **animator):
        parts = {"mesh": {"asset": "puppet.gltf"}, "animator": animator}
        return self.project.entity(id, position, (scale,) * 3, rotation, **parts)

    def play(self, **animator):
        """Return a game in which it is `hero`."""
        self.write()
        self.project.scene(self.entity(**animator))
        return self.project.load(strict=True)

    def write(self):
        names, self._arrays = list(self.bones), []
        nodes = [{"name": self.renamed.get(name, name), "translation": at} for name, (_, at) in self.bones.items()]
        for number, (parent, _) in enumerate(self.bones.values()):
            if parent:
                nodes[names.index(parent)].setdefault("children", []).append(number)
        attributes = {"POSITION": self._add(np.eye(3)), "WEIGHTS_0": self._add([(1, 0, 0, 0)] * 3)}
        attributes["JOINTS_0"] = self._add(np.zeros((3, 4)), "<u2")
        document = {
            "asset": {"version": "2.0"},
            "nodes": [*nodes, {"mesh": 0, "skin": 0}],
            "meshes": [{"primitives": [{"attributes": attributes}]}],
            "skins": [{"joints": list(range(len(names)))}],
            "animations": [self._animation(name, *clip) for name, clip in self.clips.items()],
        }
        self.project.write("puppet.gltf", json.dumps(document | self._tables()))

    def _animation(self, name, seconds, moves):
        phases, samplers, channels = np.linspace(0, 1, 121), [], []
        for bone, move in moves.items():
            keys = np.array([move(phase) for phase in phases], float)
            if keys.ndim == 1:
                half = np.radians(keys) / 2
                path, keys = "rotation", np.column_stack([0 * half, np.sin(half), 0 * half, np.cos(half)])
            else:
                path, keys = "translation", keys + self.bones[bone][1]
            channels.append({"sampler": len(samplers), "target": {"node": list(self.bones).index(bone), "path": path}})
            samplers.append(
                {"input": self._add(phases[:, None] * abs(seconds) + 2 * min(seconds, 0)), "output": self._add(keys)}
            )
        return {"name": name, "samplers": samplers, "channels": channels}

    def _add(self, rows, kind="<f4"):
        self._arrays.append(np.array(rows, kind))
        return len(self._arrays) - 1

    def _tables(self):
        tables = {"accessors": [], "bufferViews": [], "buffers": []}
        for number, array in enumerate(self._arrays):
            kind = {"componentType": 5126 if array.dtype.kind == "f" else 5123, "count": len(array)}
            shape = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[array.shape[1]]
            uri = "data:application/octet-stream;base64," + base64.b64encode(array.tobytes()).decode()
            tables["accessors"].append({"bufferView": number, "type": shape, **kind})
            tables["bufferViews"].append({"buffer": number, "byteLength": array.nbytes})
            tables["buffers"].append({"byteLength": array.nbytes, "uri": uri})
        return tables

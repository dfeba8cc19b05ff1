"""A store over an empty project, and a way to write small glTF files into it."""

import base64
import io
import json
import struct

import numpy as np
import pytest
from PIL import Image

from talos.assets.store import Assets

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    """A document under construction. Each method that adds something returns its index."""

    def __init__(self, root):
        self.root, self.json, self.binary = root, {"asset": {"version": "2.0"}}, b""

    def add(self, collection, **item):
        self.json.setdefault(collection, []).append(item)
        return len(self.json[collection]) - 1

    def view(self, data, **more):
        self.binary += b"\0" * (-len(self.binary) % 4)
        start, self.binary = len(self.binary), self.binary + data
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, rows, kind="f4", **more):
        array = np.array(rows, kind).reshape(len(rows), -1)
        layout = {"componentType": _COMPONENTS[kind], "count": len(array), "type": _TYPES[array.shape[1]]}
        return self.add("accessors", **{"bufferView": self.view(array.tobytes()), **layout, **more})

    def mesh(self, points=TRIANGLE, attributes=(), **primitive):
        attributes = {"POSITION": self.accessor(points), **dict(attributes)}
        return self.add("meshes", primitives=[{"attributes": attributes, **primitive}])

    def shape(self, points=TRIANGLE, attributes=(), **primitive):
        """Add a mesh and a node that shows it."""
        return self.add("nodes", mesh=self.mesh(points, attributes, **primitive))

    def textured(self, use=(), sampler=(), **image):
        texture = self.add(
            "textures", source=self.add("images", **image), sampler=self.add("samplers", **dict(sampler))
        )
        surface = {"baseColorTexture": {"index": texture, **dict(use)}}
        return self.add("materials", pbrMetallicRoughness=surface)

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}], **self.json}).encode()
        chunks = ((text + b" " * (-len(text) % 4), b"JSON"), (self.binary + b"\0" * (-len(self.binary) % 4), b"BIN\0"))
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for data, kind in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        buffers = [{"byteLength": len(self.binary), "uri": uri}]
        return json.dumps({"buffers": buffers, **self.json}, ensure_ascii=False).encode()

    def load(self, content=None, name="m.glb"):
        (self.root / name).write_bytes(self.glb() if content is None else content)
        self.assets = Assets(self.root)
        return self.assets.model(name)

    def primitive(self):
        return self.load().parts[0].primitive


@pytest.fixture
def assets(project):
    return Assets(project.root.resolve())


@pytest.fixture
def gltf(project):
    return Gltf(project.root.resolve())


@pytest.fixture
def png():
    def png(color="red", size=(2, 2), mode="RGB", format="PNG"):
        Image.new(mode, size, color).save(data := io.BytesIO(), format)
        return data.getvalue()

    return png

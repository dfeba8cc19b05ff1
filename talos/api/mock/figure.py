"""The mock's one model: a box on two feet, which stands, and walks towards -Z at the pace of a patrol."""

import base64
from itertools import product
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

PACE = 1.5  # metres a second
_CYCLE = 0.8  # seconds
_FLOAT, _UNSIGNED_INT = 5126, 5125
_CORNERS = list(product((-0.5, 0.5), repeat=3))
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_NODES: tuple[dict[str, Any], ...] = (
    {"name": "Body", "mesh": 0, "translation": (0, 1, 0), "scale": (0.6, 1.2, 0.4)},
    {"name": "LeftFoot", "mesh": 0, "translation": (-0.18, 0.06, 0), "scale": (0.2, 0.12, 0.35)},
    {"name": "RightFoot", "mesh": 0, "translation": (0.18, 0.06, 0), "scale": (0.2, 0.12, 0.35)},
)


def figure() -> bytes:
    """Return it as a glTF file, with the clips Idle and Walk."""
    file = _File()
    triangles = [corner for a, b, c, d in _FACES for corner in (a, b, c, a, c, d)]
    box = {"attributes": {"POSITION": file.add(_CORNERS)}, "indices": file.add(triangles, whole=True)}
    reach = PACE * _CYCLE / 4  # a foot is down for half of the cycle, in which it goes from this far ahead to behind
    step = np.array([(0, 0, -reach), (0, 0, 0), (0, 0, reach), (0, 0.2, 0)])
    bob = np.array([(0, 0, 0), (0, 0.03, 0)])
    walk = file.clip("Walk", _CYCLE, [np.tile(bob, (2, 1)), step, np.roll(step, 2, axis=0)])
    scene = {"scenes": [{"nodes": [0, 1, 2]}], "nodes": _NODES, "meshes": [{"primitives": [box]}]}
    return file.encode({**scene, "animations": [file.clip("Idle", 2.0, [bob]), walk]})


class _File:
    def __init__(self) -> None:
        self._data = b""
        self._views: list[dict[str, Any]] = []
        self._accessors: list[dict[str, Any]] = []

    def add(self, rows: ArrayLike, whole: bool = False) -> int:
        array = np.array(rows, "<u4" if whole else "<f4")
        columns = array.reshape(len(array), -1)
        layout = {"componentType": _UNSIGNED_INT if whole else _FLOAT, "type": "VEC3" if array.ndim == 2 else "SCALAR"}
        extent = {"count": len(array), "min": columns.min(axis=0).tolist(), "max": columns.max(axis=0).tolist()}
        self._accessors.append({"bufferView": len(self._views), **layout, **extent})
        self._views.append({"buffer": 0, "byteOffset": len(self._data), "byteLength": array.nbytes})
        self._data += array.tobytes()
        return len(self._accessors) - 1

    def clip(self, name: str, seconds: float, offsets: list[Any]) -> dict[str, Any]:
        """Return a loop that takes each of the first nodes through its offsets, and back to the first."""
        samplers = [
            {
                "input": self.add(np.linspace(0, seconds, len(keys) + 1)),
                "output": self.add(np.vstack([keys, keys[0]]) + node["translation"]),
            }
            for node, keys in zip(_NODES, offsets, strict=False)
        ]
        channels = [{"sampler": n, "target": {"node": n, "path": "translation"}} for n in range(len(samplers))]
        return {"name": name, "samplers": samplers, "channels": channels}

    def encode(self, document: dict[str, Any]) -> bytes:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self._data).decode()
        tables = {"accessors": self._accessors, "bufferViews": self._views}
        buffers = [{"byteLength": len(self._data), "uri": uri}]
        return msgspec.json.encode({"asset": {"version": "2.0"}, **document, **tables, "buffers": buffers})

"""Writes binary glTF."""

import json
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from art.shapes import Shape, linear

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_KINDS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963


@dataclass(frozen=True)
class Finish:
    """A material. The colour is the shape's own, times the texture."""

    roughness: float = 0.85
    metallic: float = 0.0
    texture: str = ""  # a file beside the model, so that models can share it
    glow: str = ""  # the colour of the light that it gives off, times the texture
    strength: float = 1.0
    unlit: bool = False


MATTE, UNLIT = Finish(), Finish(unlit=True)


class Glb:
    """A file under way. `add` takes any of glTF's lists, so skins and animations are made as nodes are."""

    def __init__(self) -> None:
        self._document: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Talos art"}}
        self._binary = bytearray()

    def add(self, kind: str, **fields: Any) -> int:
        """Return the index of an object in one of the document's lists, adding it if it is new."""
        items: list[dict[str, Any]] = self._document.setdefault(kind, [])
        if kind == "nodes" or fields not in items:
            items.append(fields)
            return len(items) - 1
        return items.index(fields)

    def accessor(self, array: NDArray[Any], target: int | None = None, normalized: bool = False) -> int:
        """Store an array that has a row for each element."""
        rows = array.reshape(len(array), -1)
        data = rows.astype(rows.dtype.newbyteorder("<")).tobytes()
        use = {"target": target} if target else {}
        view = self.add("bufferViews", buffer=0, byteOffset=len(self._binary), byteLength=len(data), **use)
        self._binary += data + bytes(-len(data) % 4)
        more = {"normalized": True} if normalized else {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        component, kind = _COMPONENTS[rows.dtype.name], _KINDS[rows.shape[1]]
        return self.add("accessors", bufferView=view, componentType=component, count=len(rows), type=kind, **more)

    def primitive(self, finish: Finish, shape: Shape, **more: NDArray[Any]) -> dict[str, Any]:
        """Store a shape, sharing equal vertices. `more` are attributes such as JOINTS_0, with a row for each corner."""
        colors = np.pad(shape.colors.reshape(-1, 3), ((0, 0), (0, 1)), constant_values=1)
        columns = {"POSITION": _floats(shape.points), **more}
        if not finish.unlit:
            columns["NORMAL"] = _floats(shape.normals)
        if finish.texture:
            columns["TEXCOORD_0"] = _floats(shape.uvs)
        if (colors != 1).any():
            columns["COLOR_0"] = np.rint(colors.clip(0, 1) * 65535).astype(np.uint16)
        _, kept, indices = np.unique(np.hstack(list(columns.values())), axis=0, return_index=True, return_inverse=True)
        attributes = {name: self.accessor(rows[kept], _VERTICES, name == "COLOR_0") for name, rows in columns.items()}
        order = self.accessor(indices.ravel().astype(np.uint16 if len(kept) < 65535 else np.uint32), _INDICES)
        return {"attributes": attributes, "indices": order, "material": self._material(finish)}

    def encode(self, roots: list[int]) -> bytes:
        """Return the file, whose scene is these nodes."""
        whole = {"scene": 0, "scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(self._binary)}]}
        if used := sorted({name for each in self._document["materials"] for name in each.get("extensions", ())}):
            whole["extensionsUsed"] = used
        text = json.dumps(self._document | whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self._binary)) + body + self._binary

    def _material(self, finish: Finish) -> int:
        surface: dict[str, Any] = {"roughnessFactor": finish.roughness, "metallicFactor": finish.metallic}
        fields: dict[str, Any] = {"pbrMetallicRoughness": surface}
        if finish.texture:
            image = self.add("images", uri=finish.texture)
            surface["baseColorTexture"] = {"index": self.add("textures", source=image)}
        if finish.glow:
            fields["emissiveFactor"] = linear(finish.glow).round(4).tolist()
            fields["extensions"] = {"KHR_materials_emissive_strength": {"emissiveStrength": finish.strength}}
        if finish.glow and finish.texture:
            fields["emissiveTexture"] = surface["baseColorTexture"]
        if finish.unlit:
            fields["extensions"] = {"KHR_materials_unlit": {}}
        return self.add("materials", **fields)


def model(*parts: tuple[Finish, Shape]) -> bytes:
    """Return a model of one mesh. Each part is a draw call, so join the shapes that share a finish."""
    file = Glb()
    mesh = file.add("meshes", primitives=[file.primitive(finish, shape) for finish, shape in parts])
    return file.encode([file.add("nodes", mesh=mesh)])


def _floats(corners: NDArray[Any]) -> NDArray[np.float32]:
    # Rounding lets corners that differ by a rounding error be shared, and adding zero turns -0 into 0.
    rounded: NDArray[np.float32] = (corners.reshape(-1, corners.shape[-1]).round(4) + 0.0).astype(np.float32)
    return rounded

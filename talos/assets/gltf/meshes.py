"""A glTF file's meshes: every primitive mode as a plain list, with attributes made whole."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from talos.assets.assembly import faceted, smooth_normals, unit
from talos.assets.files import at
from talos.assets.gltf import document
from talos.assets.gltf.accessors import Accessors
from talos.assets.gltf.document import inconsistent
from talos.assets.gltf.looks import Look, Looks
from talos.assets.materials import MAPS
from talos.assets.model import CORNERS, Floats, Mode, ModelMesh, MorphTarget, Primitive

_LINE_LOOP, _LINE_STRIP, _TRIANGLE_STRIP, _TRIANGLE_FAN = 2, 3, 5, 6
_MODES: tuple[Mode, ...] = ("points", "lines", "lines", "lines", "triangles", "triangles", "triangles")
_MOST_JOINTS = 2**16


def read_mesh(mesh: document.Mesh, accessors: Accessors, looks: Looks) -> ModelMesh:
    """Return a mesh, less those of its primitives that would draw nothing."""
    primitives = []
    for number, source in enumerate(mesh.primitives):
        with at(f"primitive {number}"):
            if "POSITION" in source.attributes and (found := _primitive(source, accessors, looks)):
                primitives.append(found)
    count = max((len(each.targets) for each in mesh.primitives), default=0)
    given = mesh.extras.get("targetNames") if isinstance(mesh.extras, dict) else None
    names = given if isinstance(given, list) and len(given) == count else [f"target{n}" for n in range(count)]
    whole = (
        replace(each, targets=each.targets + (MorphTarget(),) * (count - len(each.targets))) for each in primitives
    )
    return ModelMesh(mesh.name or "", tuple(whole), tuple(map(str, names)))


class _Vertices:
    """Reads a primitive's attributes, keeping only the vertices that it uses: primitives may share one long list."""

    def __init__(self, accessors: Accessors, count: int, indices: NDArray[np.uint32]) -> None:
        self.accessors, self._count = accessors, count
        used = np.zeros(count, bool)
        used[indices] = True
        self.kept = slice(None) if used.all() else used
        self.indices = indices if used.all() else (np.cumsum(used) - 1).astype(np.uint32)[indices]

    def get(self, attributes: Mapping[str, int], name: str, read: Callable[..., Any], *types: str, **how: bool) -> Any:
        """Return an attribute as `read` gives it, or None."""
        if name not in attributes:
            return None
        with at(name):
            values = read(attributes[name], *types, **how)
            if len(values) != self._count:
                raise inconsistent(f"has {len(values):,} elements, and POSITION has {self._count:,}")
        return values[self.kept]

    def mended(self, attributes: Mapping[str, int], name: str, type: str) -> Floats | None:
        """Return an attribute in which a stray NaN does little harm, with any such at 0."""
        values: Floats | None = self.get(attributes, name, self.accessors.floats, type, mend=True)
        return values


def _primitive(source: document.Primitive, accessors: Accessors, looks: Looks) -> Primitive | None:
    attributes, mode, look = source.attributes, _MODES[source.mode], looks.look(source.material)
    positions = accessors.floats(attributes["POSITION"], "VEC3")
    if source.indices is None:
        listed = np.arange(len(positions), dtype=np.uint32)
    else:
        listed = accessors.integers(source.indices, "SCALAR")[:, 0]
    if listed.size and listed.max() >= len(positions):
        raise inconsistent(f"index {listed.max()} is out of range for its {len(positions)} vertices")
    if len(listed) < CORNERS[mode]:
        return None
    vertices = _Vertices(accessors, len(positions), _as_list(listed, source.mode))
    positions = positions[vertices.kept]
    colors = vertices.get(attributes, "COLOR_0", accessors.fractions, "VEC3", "VEC4")
    normals = vertices.mended(attributes, "NORMAL", "VEC3")
    if normals is not None and mode == "triangles" and (lacking := ~normals.any(axis=1)).any():
        normals[lacking] = smooth_normals(positions, vertices.indices)[lacking]
    joints, weights = _influences(vertices, attributes)
    primitive = Primitive(
        positions,
        vertices.indices,
        look.surface,
        mode,
        normals=None if normals is None else unit(normals),
        tangents=None if normals is None else vertices.mended(attributes, "TANGENT", "VEC4"),
        uvs=_coordinates(vertices, attributes, look, len(positions)),
        colors=None if colors is None else np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1),
        joints=joints,
        weights=weights,
        targets=tuple(
            MorphTarget(*(vertices.mended(target, name, "VEC3") for name in ("POSITION", "NORMAL", "TANGENT")))
            for target in source.targets
        ),
    )
    if normals is None and mode == "triangles":
        accessors.spend(len(primitive.indices) * (6 + 3 * len(source.targets)))
        return faceted(primitive)
    return primitive


def _as_list(indices: NDArray[np.uint32], mode: int) -> NDArray[np.uint32]:
    """Return the corners of each triangle or segment in turn."""
    if mode == _LINE_LOOP:
        return np.stack([indices, np.roll(indices, -1)], axis=1).ravel()
    if mode == _LINE_STRIP:
        return np.stack([indices[:-1], indices[1:]], axis=1).ravel()
    if mode == _TRIANGLE_FAN:
        return np.stack([indices[1:-1], indices[2:], np.full_like(indices[2:], indices[0])], axis=1).ravel()
    if mode == _TRIANGLE_STRIP:
        triangles = np.stack([indices[:-2], indices[1:-1], indices[2:]], axis=1)
        triangles[1::2, 1:] = triangles[1::2, :0:-1].copy()  # every other one is wound the other way
        return triangles.ravel()
    return indices[: len(indices) - len(indices) % CORNERS[_MODES[mode]]]


def _coordinates(vertices: _Vertices, attributes: Mapping[str, int], look: Look, count: int) -> tuple[Floats, ...]:
    """Return the sets of texture coordinates. One that a texture reads and the primitive lacks is all zeros."""
    sets = [vertices.mended(attributes, f"TEXCOORD_{number}", "VEC2") for number in look.coordinates]
    read = [texture.uv for name in MAPS if (texture := getattr(look.surface, name))]
    last = max([*read, *(slot for slot, values in enumerate(sets) if values is not None)], default=-1)
    return tuple(np.zeros((count, 2), np.float32) if values is None else values for values in sets[: last + 1])


def _influences(vertices: _Vertices, attributes: Mapping[str, int]) -> tuple[NDArray[np.uint16] | None, Floats | None]:
    """Return each vertex's four strongest joints, and weights that add up to 1."""
    accessors = vertices.accessors
    sets: list[tuple[NDArray[np.uint32], Floats]] = []
    while f"JOINTS_{len(sets)}" in attributes and f"WEIGHTS_{len(sets)}" in attributes:
        named = vertices.get(attributes, f"JOINTS_{len(sets)}", accessors.integers, "VEC4")
        sets.append((named, vertices.get(attributes, f"WEIGHTS_{len(sets)}", accessors.fractions, "VEC4")))
    if not sets:
        return None, None
    joints, weights = (np.hstack(each) for each in zip(*sets, strict=True))
    if len(sets) > 1:
        strongest = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        joints, weights = np.take_along_axis(joints, strongest, 1), np.take_along_axis(weights, strongest, 1)
    joints[weights == 0] = 0  # exporters leave anything at all in an unused place
    weights[~weights.any(axis=1), 0] = 1
    if joints.max() >= _MOST_JOINTS:
        raise inconsistent(f"joint {joints.max()} is out of range")
    return joints.astype(np.uint16), weights / weights.sum(axis=1, keepdims=True)

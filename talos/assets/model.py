"""A model as it is loaded: a tree of nodes, their meshes, and the data of skins, morph targets and clips.

Arrays are float32 unless said otherwise, and are shared: nobody writes to them. Matrices are (4, 4), for column
vectors, with the translation in the last column. Structs that hold arrays compare and hash by identity.
"""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.assets.materials import Surface

Floats = NDArray[np.float32]
Triple = tuple[float, float, float]
Mode = Literal["triangles", "lines", "points"]
CORNERS: dict[Mode, int] = {"triangles": 3, "lines": 2, "points": 1}


class MorphTarget(Struct, frozen=True, eq=False):
    """What a weight of 1 adds to each vertex, (n, 3). None adds nothing."""

    positions: Floats | None = None
    normals: Floats | None = None
    tangents: Floats | None = None


class Primitive(Struct, frozen=True, eq=False):
    """What one draw call draws. Strips, fans and loops are lists by now; triangles are wound anticlockwise."""

    positions: Floats  # (n, 3)
    indices: NDArray[np.uint32]  # flat, and never empty
    surface: Surface
    mode: Mode = "triangles"
    normals: Floats | None = None  # (n, 3), of unit length; triangles always have them
    tangents: Floats | None = None  # (n, 4)
    uvs: tuple[Floats, ...] = ()  # up to two sets, each (n, 2)
    colors: Floats | None = None  # (n, 4), linear
    joints: NDArray[np.uint16] | None = None  # (n, 4), into the `joints` of the node's skin
    weights: Floats | None = None  # (n, 4), each row adding up to 1
    targets: tuple[MorphTarget, ...] = ()


class ModelMesh(Struct, frozen=True, eq=False):
    """Primitives that a node places together."""

    name: str
    primitives: tuple[Primitive, ...]
    target_names: tuple[str, ...] = ()  # one for each morph target


class Node(Struct, frozen=True):
    """A place in the model's tree. -1 means none."""

    name: str = ""
    parent: int = -1  # always before this node
    translation: Triple = (0.0, 0.0, 0.0)
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)
    scale: Triple = (1.0, 1.0, 1.0)
    mesh: int = -1
    skin: int = -1
    weights: tuple[float, ...] = ()  # at rest, one for each of its mesh's morph targets


class Skin(Struct, frozen=True, eq=False):
    """The nodes that bend a mesh. They place it too: the transform of a skinned mesh's own node counts for nothing."""

    name: str
    joints: tuple[int, ...]
    inverse_binds: Floats  # (joints, 4, 4)


class Channel(Struct, frozen=True, eq=False):
    """The keys of one property of one node."""

    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    interpolation: Literal["step", "linear", "cubic"]
    times: Floats  # (keys,), never falling
    values: Floats  # (keys, width); for "cubic", (keys, 3, width): tangent in, value, tangent out


class Clip(Struct, frozen=True, eq=False):
    """An animation. No two of a model have one name."""

    name: str
    duration: float
    channels: tuple[Channel, ...]


class Part(Struct, frozen=True, eq=False):
    """A primitive as it stands at rest, with its skin and its morph weights already applied."""

    node: int
    primitive: Primitive
    matrix: Floats  # from the primitive to the model; it mirrors if its determinant is negative


class Model(Struct, frozen=True, eq=False, weakref=True):
    """A whole model. To draw it standing still, `parts` is all that is needed."""

    nodes: tuple[Node, ...]
    meshes: tuple[ModelMesh, ...]
    parts: tuple[Part, ...]
    bounds: tuple[Triple, Triple]  # the least and greatest corner of `parts`
    skins: tuple[Skin, ...] = ()
    clips: tuple[Clip, ...] = ()

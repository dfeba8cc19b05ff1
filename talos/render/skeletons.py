"""A model laid out for posing: its bones, the boxes that they carry about, and how each part is bent.

A figure's pose is a run of texels: three for each bone, the rows of a matrix from a mesh to the model; then each
morphed node's weights, four to a texel. A part with no skin has one bone, its node, which places it as an instance.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from talos.assets.model import Floats, Model, Primitive

# The columns of `Skeleton.parts`.
FIRST_BONE, MAIN_BONE, SKINNED, FIRST_LIMB, END_LIMB, FIRST_WEIGHT, END_WEIGHT, FIRST_REACH = range(8)


class Bending(NamedTuple):
    """What the vertex shader does to a part."""

    influences: int = 0  # the most joints that move one vertex; 0 with no skin
    morphed: int = 0  # how many of position, normal and tangent its targets move
    weights_at: int = 0  # texels from its first bone to its weights


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Its parts are in the order of `Model.parts`."""

    shapes: list[tuple[Primitive, Bending]]  # each part, as the file has it
    parts: NDArray[np.int32]
    bone_nodes: NDArray[np.int32]
    inverse_binds: Floats  # (bones, 12)
    limb_bones: NDArray[np.int32]  # a limb is those vertices of one part that one bone moves
    limb_boxes: Floats  # (limbs, 6), in the mesh's space: centre, half size
    reaches: Floats  # (targets of all parts, 3): how far a weight of 1 moves a vertex along each axis
    weights: NDArray[np.int64]  # for each weight in a pose, which of its rig's it is

    @property
    def texels(self) -> int:
        """The length of one figure's pose."""
        return 3 * len(self.bone_nodes) + len(self.weights) // 4


_skeletons: WeakKeyDictionary[Model, Skeleton] = WeakKeyDictionary()


def skeleton_of(model: Model) -> Skeleton:
    if model not in _skeletons:
        _skeletons[model] = _lay_out(model)
    return _skeletons[model]


def morph_texels(shape: Primitive, bending: Bending) -> Floats:
    """Return what each target adds to each vertex: (targets, vertices, bending.morphed, 3)."""
    texels = np.zeros((len(shape.targets), len(shape.positions), bending.morphed, 3), np.float32)
    for out, target in zip(texels, shape.targets, strict=True):
        for kind, moves in enumerate((target.positions, target.normals, target.tangents)[: bending.morphed]):
            if moves is not None:
                out[:, kind] = moves
    return texels


def _lay_out(model: Model) -> Skeleton:
    placed = [
        (index, shape, node.skin if shape.joints is not None else -1)
        for index, node in enumerate(model.nodes)
        if node.mesh >= 0
        for shape in model.meshes[node.mesh].primitives
    ]
    nodes: list[int] = []
    inverses: list[Floats] = []
    first_bones: dict[tuple[int, int], int] = {}
    first_weights: dict[int, int] = {}
    weights: list[int] = []
    morphs = np.cumsum([0, *(len(node.weights) for node in model.nodes)])
    for index, shape, skin in placed:
        if (owner := _owner(index, skin)) not in first_bones:
            first_bones[owner] = len(nodes)
            nodes += model.skins[skin].joints if skin >= 0 else [index]
            inverses += list(model.skins[skin].inverse_binds) if skin >= 0 else [np.eye(4, dtype=np.float32)]
        if shape.targets and index not in first_weights:
            first_weights[index] = len(weights)
            weights += range(morphs[index], morphs[index + 1])
            weights += [0] * (-len(weights) % 4)
    shapes, parts = [], []
    limb_bones: list[int] = []
    limb_boxes: list[Floats] = []
    reaches: list[Floats] = []
    for index, shape, skin in placed:
        bone, weight = first_bones[_owner(index, skin)], first_weights.get(index, 0)
        joints, boxes, main, influences = _limbs(shape, skin >= 0)
        limbs = len(limb_bones), len(limb_bones) + len(joints)
        parts.append((bone, bone + main, skin >= 0, *limbs, weight, weight + len(shape.targets), len(reaches)))
        limb_bones += (bone + joints).tolist()
        limb_boxes += list(boxes)
        still = np.zeros(3, np.float32)
        reaches += [still if each.positions is None else np.abs(each.positions).max(axis=0) for each in shape.targets]
        morphed = _morphed(shape)
        shapes.append((shape, Bending(influences, morphed, (3 * (len(nodes) - bone) + weight // 4) * (morphed > 0))))
    return Skeleton(
        shapes,
        np.array(parts, np.int32).reshape(-1, 8),
        np.array(nodes, np.int32),
        np.array([each[:3] for each in inverses], np.float32).reshape(-1, 12),
        np.array(limb_bones, np.int32),
        np.array(limb_boxes, np.float32).reshape(-1, 6),
        np.array(reaches, np.float32).reshape(-1, 3),
        np.array(weights, np.int64),
    )


def _owner(node: int, skin: int) -> tuple[int, int]:
    return (-1, skin) if skin >= 0 else (node, -1)


def _morphed(shape: Primitive) -> int:
    kinds = [(target.positions, target.normals, target.tangents) for target in shape.targets]
    return max((n for moves in kinds for n, each in enumerate(moves, 1) if each is not None), default=0)


def _limbs(shape: Primitive, skinned: bool) -> tuple[NDArray[np.int64], Floats, int, int]:
    """Return the joints that move a part, each one's box, the joint that moves it most, and `Bending.influences`."""
    if not skinned or shape.joints is None or shape.weights is None:
        points, joints, main, influences = shape.positions, np.zeros(len(shape.positions), np.int64), 0, 0
    else:
        vertices, places = shape.weights.nonzero()
        points, joints = shape.positions[vertices], shape.joints[vertices, places].astype(np.int64)
        main, influences = int(np.bincount(joints, shape.weights[vertices, places]).argmax()), int(places.max()) + 1
    order = joints.argsort(kind="stable")
    used, starts = np.unique(joints[order], return_index=True)
    low, high = np.minimum.reduceat(points[order], starts), np.maximum.reduceat(points[order], starts)
    return used, np.hstack([(low + high) / 2, (high - low) / 2]), main, influences

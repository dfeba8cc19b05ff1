"""What every reader of models ends with: normals where a file has none, and the nodes' meshes placed at rest."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from talos.assets.model import Clip, Floats, Model, ModelMesh, MorphTarget, Node, Part, Primitive, Skin
from talos.errors import TalosError

FARTHEST = 1e6
MAX_PARTS = 20_000
MAX_PLACED = 50_000_000  # vertices, counting a mesh once for each node that places it


def assemble(
    nodes: Sequence[Node], meshes: Sequence[ModelMesh], skins: Sequence[Skin] = (), clips: Sequence[Clip] = ()
) -> Model:
    """Return the model of `nodes`, in which parents come before their children."""
    placed = [(index, node, meshes[node.mesh].primitives) for index, node in enumerate(nodes) if node.mesh >= 0]
    if sum(len(primitives) for _, _, primitives in placed) > MAX_PARTS:
        raise TalosError(f"places over {MAX_PARTS:,} primitives; join its meshes, or split it into several models")
    if sum(len(each.positions) for _, _, primitives in placed for each in primitives) > MAX_PLACED:
        raise TalosError(f"places over {MAX_PLACED:,} vertices; simplify it, or split it into several models")
    with np.errstate(all="ignore"):  # what overflows is refused below
        matrices = rest_matrices(nodes)
        parts = [_part(index, node, each, matrices, skins) for index, node, primitives in placed for each in primitives]
        corners = np.array([_bounds(part) for part in parts] or np.zeros((1, 2, 3)))
    low, high = corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)
    if not np.abs(corners).max() <= FARTHEST:
        raise TalosError(f"reaches beyond {FARTHEST:g} metres from its origin; scale it down")
    bounds = tuple(low.tolist()), tuple(high.tolist())
    return Model(tuple(nodes), tuple(meshes), tuple(parts), bounds, tuple(skins), tuple(clips))


def one_node(name: str, primitives: Sequence[Primitive]) -> Model:
    """Return a model with no tree to speak of."""
    return assemble([Node(name, mesh=0)], [ModelMesh(name, tuple(primitives))])


def rest_matrices(nodes: Sequence[Node]) -> Floats:
    """Return, for each node at rest, the matrix from it to the model."""
    matrices = np.tile(np.eye(4), (len(nodes), 1, 1))
    for matrix, node in zip(matrices, nodes, strict=True):
        x, y, z, w = node.rotation
        matrix[:3, :3] = [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
        matrix[:3, :3] *= node.scale
        matrix[:3, 3] = node.translation
        if node.parent >= 0:
            matrix[:] = matrices[node.parent] @ matrix
    return matrices.astype(np.float32)


def unit(vectors: NDArray[np.floating]) -> Floats:
    """Return rows of three at length 1. One of no length points up."""
    vectors = vectors.astype(np.float64)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), (0, 1, 0)).astype(np.float32)


def face_normals(positions: Floats, indices: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return each triangle's normal, twice as long as its area."""
    a, b, c = positions[indices.reshape(-1, 3).T].astype(np.float64)
    return np.cross(b - a, c - a)


def smooth_normals(positions: Floats, indices: NDArray[np.integer]) -> Floats:
    """Return each vertex's normal: the mean of its triangles', by their areas."""
    faces = np.repeat(face_normals(positions, indices), 3, axis=0)
    return unit(np.stack([np.bincount(indices.ravel(), column, len(positions)) for column in faces.T], axis=1))


def faceted(primitive: Primitive) -> Primitive:
    """Return the primitive with each triangle given its own vertices, and the normal of its plane."""
    order = primitive.indices

    def spread(array: Floats | None) -> Floats | None:
        return None if array is None else array[order]

    return replace(
        primitive,
        positions=primitive.positions[order],
        indices=np.arange(len(order), dtype=np.uint32),
        normals=np.repeat(unit(face_normals(primitive.positions, order)), 3, axis=0),
        tangents=None,
        uvs=tuple(each[order] for each in primitive.uvs),
        colors=spread(primitive.colors),
        joints=None if primitive.joints is None else primitive.joints[order],
        weights=spread(primitive.weights),
        targets=tuple(MorphTarget(spread(target.positions)) for target in primitive.targets),
    )


def _part(index: int, node: Node, primitive: Primitive, matrices: Floats, skins: Sequence[Skin]) -> Part:
    if any(node.weights):
        primitive = _morphed(primitive, node.weights)
    if node.skin < 0 or primitive.joints is None or primitive.weights is None:
        return Part(index, primitive, matrices[index])
    skin = skins[node.skin]
    joints = (matrices[list(skin.joints)] @ skin.inverse_binds)[:, :3]
    blend = np.einsum("vj,vjab->vab", primitive.weights, joints[primitive.joints])
    return Part(index, _bent(primitive, blend), np.eye(4, dtype=np.float32))


def _morphed(primitive: Primitive, weights: Sequence[float]) -> Primitive:
    positions, normals = primitive.positions, primitive.normals
    for weight, target in zip(weights, primitive.targets, strict=False):
        if weight and target.positions is not None:
            positions = positions + np.float32(weight) * target.positions
        if weight and normals is not None and target.normals is not None:
            normals = normals + np.float32(weight) * target.normals
    return replace(primitive, positions=positions, normals=None if normals is None else unit(normals), targets=())


def _bent(primitive: Primitive, blend: Floats) -> Primitive:
    """Return the primitive with each vertex moved by its own (3, 4) matrix."""
    turn, normals, tangents = blend[:, :, :3], primitive.normals, primitive.tangents
    x, y, z = turn.transpose(2, 0, 1)
    mirrored = bool(np.einsum("va,va->", np.cross(x, y), z) < 0)
    if normals is not None:  # by the cofactors, which keep them upright under an uneven scale
        normals = normals[:, :1] * np.cross(y, z) + normals[:, 1:2] * np.cross(z, x) + normals[:, 2:] * np.cross(x, y)
        normals = unit(-normals if mirrored else normals)
    if tangents is not None:
        along = unit(np.einsum("vab,vb->va", turn, tangents[:, :3]))
        tangents = np.hstack([along, -tangents[:, 3:] if mirrored else tangents[:, 3:]])
    indices = primitive.indices
    if mirrored and primitive.mode == "triangles":
        indices = indices.reshape(-1, 3)[:, ::-1].ravel()
    positions = np.einsum("vab,vb->va", turn, primitive.positions) + blend[:, :, 3]
    moved = replace(primitive, positions=positions, normals=normals, tangents=tangents, indices=indices)
    return replace(moved, joints=None, weights=None, targets=())


def _bounds(part: Part) -> tuple[Floats, Floats]:
    points = part.matrix[:3, :3] @ part.primitive.positions.T
    return points.min(axis=1) + part.matrix[:3, 3], points.max(axis=1) + part.matrix[:3, 3]

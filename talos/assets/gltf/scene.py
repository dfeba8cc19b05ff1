"""Puts a glTF file together: its tree of nodes, and the meshes, skins and clips that hang on it."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from talos.assets.assembly import assemble
from talos.assets.files import at
from talos.assets.gltf import document
from talos.assets.gltf.accessors import Accessors
from talos.assets.gltf.container import Container
from talos.assets.gltf.document import Document, Quad, Triple, inconsistent, pick
from talos.assets.gltf.looks import Looks
from talos.assets.gltf.meshes import read_mesh
from talos.assets.gltf.motion import read_clips, read_skin
from talos.assets.model import Model, ModelMesh, Node, Skin
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

MAX_NODES = 50_000


def read_gltf(assets: "Assets", path: Path) -> Model:
    """Return a file's default scene. Nodes outside it are kept, since a skin may use them, but show nothing."""
    container = Container(assets._root, path)
    file, accessors, looks = container.document, Accessors(container), Looks(assets, container)
    order, parents = _tree(file)
    places = np.argsort(order).tolist()
    meshes, skins, nodes = [], [], []
    for number, mesh in enumerate(file.meshes):
        with at(f"mesh {number}"):
            meshes.append(read_mesh(mesh, accessors, looks))
    for number, skin in enumerate(file.skins):
        with at(f"skin {number}"):
            skins.append(read_skin(skin, accessors, places))
    shown = _shown(file, order, parents)
    for number in order:
        with at(f"node {number}"):
            parent = places[parents[number]] if number in parents else -1
            nodes.append(_node(file, file.nodes[number], parent, number in shown, meshes, skins))
    if not nodes:  # a library of meshes, with no scene
        nodes = [Node(mesh.name, mesh=number) for number, mesh in enumerate(meshes)]
    return assemble(nodes, meshes, skins, read_clips(file.animations, accessors, nodes, places))


def _tree(file: Document) -> tuple[list[int], dict[int, int]]:
    """Return the nodes with parents before children, and each one's parent."""
    if len(file.nodes) > MAX_NODES:
        raise TalosError(f"has over {MAX_NODES:,} nodes; join its meshes, or split it into several models")
    parents: dict[int, int] = {}
    for number, node in enumerate(file.nodes):
        for child in node.children:
            with at(f"node {number}"):
                pick(file.nodes, child, "node")
            if parents.setdefault(child, number) != number:
                raise inconsistent(f"node {child} is a child of both node {parents[child]} and node {number}")
    order = [number for number in range(len(file.nodes)) if number not in parents]
    for number in order:  # grows as it goes
        order += dict.fromkeys(file.nodes[number].children)
    if len(order) < len(file.nodes):
        raise inconsistent(f"the parents of node {min(parents.keys() - set(order))} go round in a circle")
    return order, parents


def _shown(file: Document, order: list[int], parents: dict[int, int]) -> set[int]:
    if not file.scenes:
        return set(order)
    with at("its default scene"):
        shown = set(pick(file.scenes, file.scene, "scene").nodes)
        for number in shown:
            pick(file.nodes, number, "node")
    for number in order:
        if parents.get(number) in shown:
            shown.add(number)
    return shown


def _node(
    file: Document, source: document.Node, parent: int, shown: bool, meshes: list[ModelMesh], skins: list[Skin]
) -> Node:
    translation, rotation, scale = source.translation, source.rotation, source.scale
    if source.matrix is not None:
        translation, rotation, scale = _taken_apart(source.matrix)
    x, y, z, w = (each / length for each in rotation) if (length := math.hypot(*rotation)) else (0.0, 0.0, 0.0, 1.0)
    placed = source.name or "", parent, translation, (x, y, z, w), scale
    if source.mesh is None:
        return Node(*placed)
    mesh = pick(meshes, source.mesh, "mesh")
    if source.skin is not None:
        count = len(pick(skins, source.skin, "skin").joints)
        highest = max((int(each.joints.max()) for each in mesh.primitives if each.joints is not None), default=0)
        if highest >= count:
            raise inconsistent(f"joint {highest} of mesh {source.mesh} is out of range for a skin of {count}")
    given, count = source.weights or file.meshes[source.mesh].weights, len(mesh.target_names)
    weights = (*given, *[0.0] * count)[:count]
    return Node(*placed, source.mesh if shown else -1, -1 if source.skin is None else source.skin, weights)


def _taken_apart(columns: Sequence[float]) -> tuple[Triple, Quad, Triple]:
    """Return a matrix's translation, rotation and scale. A mirror becomes a negative scale."""
    matrix = np.array(columns).reshape(4, 4).T
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0)
    if np.linalg.det(linear) < 0:
        scale[np.diag(linear).argmin()] *= -1
    turn = linear / np.where(scale, scale, 1)
    # The quaternion of the nearest rotation is this matrix's leading eigenvector, even where an axis has no length.
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn
    products = [
        [xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, yy - xx - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, zz - xx - yy, yx - xy],
        [zy - yz, xz - zx, yx - xy, xx + yy + zz],
    ]
    rotation = np.linalg.eigh(products)[1][:, -1].round(12)  # rounded, so that every processor agrees
    rotation *= np.copysign(1, rotation[3])
    return tuple(matrix[:3, 3].tolist()), tuple(rotation.tolist()), tuple(scale.tolist())

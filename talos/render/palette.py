"""Turns the symbols in `Mesh` columns into parts: the numbers that kernels pack, and the styles that draw them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import linear
from talos.assets.materials import MAPS, Shader, Shading, Surface
from talos.assets.shapes import BUILT_IN_MESHES, built_in
from talos.ecs import Columns, value_of
from talos.errors import TalosError
from talos.render.culling import BINS, BLENDED, MIRRORED
from talos.render.packing import PAINT_FLOATS
from talos.render.skeletons import Bending, skeleton_of

if TYPE_CHECKING:
    from talos.assets.images import Texture
    from talos.assets.model import Primitive
    from talos.assets.store import Assets

_IDENTITY = np.eye(4, dtype=np.float32)
ROOM_TO_MOVE = 2.0  # a material's own GLSL may move vertices within a box this many times the size of its mesh's


@dataclass(frozen=True)
class Style:
    """What all the instances of one draw call share. Colours and other factors are each instance's own."""

    geometry: str | Primitive  # a built-in's name, or part of a model
    shading: Shading
    see_through: bool  # whether the alpha of its texture and vertices counts
    cutoff: float
    double_sided: bool
    maps: tuple[Texture | None, ...]  # in the order of MAPS
    normal_scale: float
    occlusion_strength: float
    shader: Shader | None
    uniforms: tuple[tuple[str, float | tuple[float, ...] | Texture], ...]
    bending: Bending
    order: tuple[str, int] = field(
        compare=False
    )  # of drawing, among those of one size: the same whatever was seen first


class Palette:
    """The looks met so far: each an asset with a material, which come to a run of parts. A part keeps its number."""

    def __init__(self, assets: Assets) -> None:
        self._assets, self.version = assets, assets._version
        self.looks = np.zeros((0, 4), np.int64)  # sorted: asset, material, first part, end
        self.posed_looks = self.looks  # the same, of models as their files have them, for render/figures.py to pose
        self.styles: list[Style] = []
        self._numbers: dict[Style, int] = {}
        self.bins = np.zeros(0, np.int32)
        self.boxes = np.zeros((0, 6), np.float32)  # in the entity's space: centre, half size
        self.matrices = np.zeros((0, 12), np.float32)
        self.offset = np.zeros(0, np.bool_)
        self.paints = np.zeros((0, PAINT_FLOATS), np.float32)

    def learn(self, meshes: Columns, posed: bool = False) -> None:
        """Add the looks in these columns. One whose names stand for nothing is warned of, and has no parts."""
        pairs = set(zip(meshes.asset.tolist(), meshes.material.tolist(), strict=True))
        known = self.posed_looks if posed else self.looks
        bins: list[int] = []
        looks, boxes, matrices, paints = [], [], [], []
        for asset, material in sorted(pairs - set(map(tuple, known[:, :2].tolist()))):
            first, name = len(self.bins) + len(bins), value_of(asset)
            for index, (geometry, matrix, surface, bending) in enumerate(self._parts(name, value_of(material), posed)):
                flags = MIRRORED * (np.linalg.det(matrix) < 0) + BLENDED * (surface.material._blending == "blend")
                bins.append(self._number(_style(geometry, surface, bending, name, index)) * BINS + flags)
                room = 1.0 if surface.shader is None else ROOM_TO_MOVE
                boxes.append(_box(geometry, matrix, room))
                matrices.append(matrix[:3].ravel())
                paints.append(_paint(surface))
            looks.append((asset, material, first, len(self.bins) + len(bins)))
        self.bins, self.boxes = _extended(self.bins, bins), _extended(self.boxes, boxes)
        self.matrices, self.paints = _extended(self.matrices, matrices), _extended(self.paints, paints)
        self.offset = np.any(self.matrices != _IDENTITY[:3].ravel(), axis=1).reshape(-1)
        known = _extended(known, looks)
        known = known[np.lexsort((known[:, 1], known[:, 0]))]
        self.looks, self.posed_looks = (self.looks, known) if posed else (known, self.posed_looks)

    def _parts(
        self, asset: str, material: str, posed: bool
    ) -> list[tuple[str | Primitive, NDArray[np.float32], Surface, Bending]]:
        try:
            self._assets._check_mesh(asset, material)
        except TalosError as error:  # a name that was written straight into a column has met no check
            self._assets._warn(f"{error}; that mesh is not drawn")
            return []
        if asset in BUILT_IN_MESHES:
            return [(asset, _IDENTITY, self._assets._material(material or "white"), Bending())]
        surface = self._assets._material(material) if material else None
        model = self._assets.model(asset)
        if posed:
            return [(shape, _IDENTITY, surface or shape.surface, how) for shape, how in skeleton_of(model).shapes]
        return [(part.primitive, part.matrix, surface or part.primitive.surface, Bending()) for part in model.parts]

    def _number(self, style: Style) -> int:
        if style not in self._numbers:
            self._numbers[style] = len(self.styles)
            self.styles.append(style)
        return self._numbers[style]


def vertices_of(geometry: str | Primitive) -> NDArray[np.float32]:
    return built_in(geometry).vertices[:, :3] if isinstance(geometry, str) else geometry.positions


def _style(geometry: str | Primitive, surface: Surface, bending: Bending, asset: str, index: int) -> Style:
    material = surface.material
    has_normals = isinstance(geometry, str) or geometry.normals is not None
    return Style(
        geometry,
        material.shading if has_normals else "unlit",
        material._blending != "opaque",
        material.alpha_cutoff if material._blending == "mask" else 0.0,
        material.double_sided and geometry != "plane",  # which has two faces already
        tuple(getattr(surface, name) for name in MAPS),
        material.normal_scale,
        material.occlusion_strength,
        surface.shader,
        surface.uniforms,
        bending,
        (asset, index),
    )


def _paint(surface: Surface) -> list[float]:
    m = surface.material
    bare = surface.base_color is None and surface.shader is None and m.shading != "unlit"
    color = [*linear(m.base_color), 1.0 if m._blending == "opaque" else m.alpha]
    return [*color, *linear(m.emissive), m.roughness, m.metallic, m.checker * bare, m.emissive_strength]


def _box(geometry: str | Primitive, matrix: NDArray[np.float32], room: float) -> list[float]:
    vertices = vertices_of(geometry)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    centre, half = matrix[:3] @ [*(low + high) / 2, 1], np.abs(matrix[:3, :3]) @ (high - low) / 2
    return [*np.round(centre, 7), *np.maximum(half * room, 1e-6)]  # even a lone point has a size to be seen by


def _extended(array: NDArray[Any], rows: object) -> NDArray[Any]:
    return np.concatenate([array, np.array(rows, array.dtype).reshape(-1, *array.shape[1:])])

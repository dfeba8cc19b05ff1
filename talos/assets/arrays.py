"""Meshes made from numpy arrays, in a form that is checked, immutable and ready to be saved."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from talos.assets.assembly import FARTHEST, faceted, one_node, smooth_normals, unit
from talos.assets.materials import Material, Surface
from talos.assets.model import Floats, Model, Primitive
from talos.errors import TalosError

MAX_VERTICES = MAX_TRIANGLES = 1_000_000
_BRIGHTEST = 16.0


class MeshData(Struct, frozen=True, omit_defaults=True):
    """Little-endian arrays: uint32 for the triangles, float32 for the rest. Empty means not given."""

    positions: bytes
    triangles: bytes
    normals: bytes = b""
    uvs: bytes = b""
    colors: bytes = b""  # four for each vertex
    flat: bool = False


def pack(
    positions: ArrayLike,
    triangles: ArrayLike | None,
    normals: ArrayLike | None,
    uvs: ArrayLike | None,
    colors: ArrayLike | None,
    flat: bool,
) -> MeshData:
    """Return a copy of the arrays, or raise a `TalosError` that names the one at fault."""
    points = _floats("positions", positions, (3,), None)
    if len(points) > MAX_VERTICES:
        raise TalosError(f"has over {MAX_VERTICES:,} vertices; split it into several meshes")
    if flat and normals is not None:
        raise TalosError("flat=True works out the normals; give one or the other")
    painted = b""
    if colors is not None:
        channels = _floats("colors", colors, (3, 4), len(points))
        if channels.min(initial=0) < 0 or channels.max(initial=0) > _BRIGHTEST:
            raise TalosError("colors run from 0 to 1; divide bytes by 255")
        painted = np.pad(channels, ((0, 0), (0, 4 - channels.shape[1])), constant_values=1).tobytes()
    return MeshData(
        points.tobytes(),
        _triangles(triangles, len(points)).tobytes(),
        b"" if normals is None else _floats("normals", normals, (3,), len(points)).tobytes(),
        b"" if uvs is None else _floats("uvs", uvs, (2,), len(points)).tobytes(),
        painted,
        bool(flat),
    )


def check(data: MeshData) -> None:
    """Raise an error unless `pack` could have returned `data`."""
    triangles = np.frombuffer(data.triangles, "<u4")
    extras = _rows(data.normals, 3), _rows(data.uvs, 2), _rows(data.colors, 4)
    pack(np.frombuffer(data.positions, "<f4").reshape(-1, 3), triangles, *extras, data.flat)


def model_of(name: str, data: MeshData) -> Model:
    """Return the model to draw and to collide with."""
    positions, indices = np.frombuffer(data.positions, "<f4").reshape(-1, 3), np.frombuffer(data.triangles, "<u4")
    normals, uvs, colors = _rows(data.normals, 3), _rows(data.uvs, 2), _rows(data.colors, 4)
    surface = Surface(Material("white" if colors is None else (1.0, 1.0, 1.0), checker=0))
    primitive = Primitive(positions, indices, surface, uvs=() if uvs is None else (uvs,), colors=colors)
    if data.flat:
        return one_node(name, [faceted(primitive)])
    normals = smooth_normals(positions, indices) if normals is None else unit(normals)
    return one_node(name, [replace(primitive, normals=normals)])


def _rows(data: bytes, width: int) -> Floats | None:
    return np.frombuffer(data, "<f4").reshape(-1, width) if data else None


def _array(what: str, given: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except (ValueError, TypeError):
        array = np.array(None)
    if array.dtype.kind not in "iuf":
        raise TalosError(f"{what} is not an array of numbers with rows of one length")
    return array


def _floats(what: str, given: ArrayLike, widths: tuple[int, ...], count: int | None) -> Floats:
    """Return rows of numbers. A grid of them, such as (rows, columns, 3), is read row by row."""
    array = _array(what, given)
    if array.ndim < 2 or array.shape[-1] not in widths or count not in (None, array.size // array.shape[-1]):
        wanted = " or ".join(f"({'n' if count is None else count}, {width})" for width in widths)
        raise TalosError(f"{what} has the shape {array.shape}; give a row for each vertex: {wanted}")
    if array.size and not -FARTHEST <= float(array.min()) <= float(array.max()) <= FARTHEST:
        raise TalosError(f"{what} needs finite numbers, none beyond {FARTHEST:g}")
    return array.reshape(-1, array.shape[-1]).astype("<f4")


def _triangles(given: ArrayLike | None, count: int) -> NDArray[np.uint32]:
    if given is None and count % 3:
        raise TalosError(f"without triangles, each three vertices make one, and there are {count}; give triangles")
    corners = np.arange(count) if given is None else _array("triangles", given)
    if not corners.size:
        raise TalosError("has no triangles; to show nothing, hide or despawn the entity")
    if corners.size % 3 or (corners.ndim > 1 and corners.shape[-1] != 3):
        raise TalosError(f"triangles has the shape {corners.shape}; give three vertices' numbers for each: (m, 3)")
    if corners.size > 3 * MAX_TRIANGLES:
        raise TalosError(f"has over {MAX_TRIANGLES:,} triangles; split it into several meshes")
    if corners.dtype.kind == "f":
        raise TalosError("triangles holds vertices' numbers, which are whole; use .astype(int)")
    if corners.min() < 0 or corners.max() >= count:
        wrong = corners.min() if corners.min() < 0 else corners.max()
        raise TalosError(f"a triangle uses vertex {wrong}, and there are {count}, counted from 0")
    return corners.astype("<u4")

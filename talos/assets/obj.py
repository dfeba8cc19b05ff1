"""Reads a Wavefront OBJ file: its faces, normals, texture coordinates and vertex colours, a primitive per material."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.assets.assembly import FARTHEST, MAX_PARTS, face_normals, one_node, smooth_normals, unit
from talos.assets.colors import from_srgb
from talos.assets.materials import Material, Surface
from talos.assets.model import Floats, Model, Primitive
from talos.assets.mtl import read_library, statements
from talos.assets.polygons import Point, triangulate
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.assets.store import Assets

MAX_TRIANGLES = 500_000
MAX_CORNERS = 1000  # of one face
_MOST_HINTS = 20  # each costs a search of every material
_IGNORED = re.compile(
    r"vp|[golp]|mg|usemap|maplib|cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con"
    r"|bevel|[cd]_interp|lod|shadow_obj|trace_obj|[cs]tech|g\w+"
)
_LISTS = ("vertex", "texture coordinate", "normal")
_Corner = tuple[int, int, int]  # into each of _LISTS, counted from 0; -1 for none


class _Reader:
    """The statements of one file, gathered."""

    def __init__(self, assets: "Assets", path: Path) -> None:
        self._assets, self._path = assets, path
        self.points: list[Point] = []
        self.colors: list[Point | None] = []
        self.uvs: list[tuple[float, ...]] = []
        self.normals: list[Point] = []
        self.surfaces: dict[str, Surface] = {}
        self.faces: dict[str, list[tuple[int, int, list[_Corner]]]] = {}  # by material: line, smoothing group, corners
        self.triangles = 0
        self._libraries: set[Path] = set()
        self._material, self._group = "", 0
        self._groups = {"off": 0, "0": 0, "": 0}

    def take(self, line: int, keyword: str, words: list[str]) -> None:
        if keyword == "v":
            self.points.append(_point("vertex", words))
            self.colors.append(_point("colour", words[3:]) if len(words) >= 6 else None)
        elif keyword == "vt":
            self.uvs.append(_point("texture coordinate", [*words, "0", "0"])[:2])
        elif keyword == "vn":
            # Exporters write "nan" for the normal of a face with no area.
            self.normals.append(_point("normal", ["0" if "nan" in word.lower() else word for word in words]))
        elif keyword == "f":
            corners = _corners(words, (len(self.points), len(self.uvs), len(self.normals)))
            self.faces.setdefault(self._material, []).append((line, self._group, corners))
            self.triangles += len(words) - 2
        elif keyword == "s":
            self._group = self._groups.setdefault("".join(words), len(self._groups))
        elif keyword == "usemtl":
            self._material = " ".join(words)
        elif keyword == "mtllib":
            self.surfaces |= read_library(self._assets, self._path, words, self._libraries)
        elif not _IGNORED.fullmatch(keyword):
            raise TalosError(f"{keyword[:20]!r} is not a statement of OBJ; export the model as Wavefront OBJ")

    def primitive(self, material: str) -> Primitive:
        """Return the faces of one material, with a vertex for each distinct corner."""
        table, groups = self._corners_of(material)
        points, all_uvs, all_normals = self._arrays
        normals = all_normals[table[:, 2]]
        flat = np.repeat(unit(face_normals(points, table[:, 0])), 3, axis=0)
        lacking = np.abs(normals).max(axis=1) == 0
        if (lacking & (groups > 0)).any():
            keys, shared = np.unique(groups * len(points) + table[:, 0], return_inverse=True)
            flat = np.where(groups[:, None] > 0, smooth_normals(points[keys % len(points)], shared)[shared], flat)
        normals = np.where(lacking[:, None], flat, unit(normals))
        rows = np.ascontiguousarray(np.hstack([table[:, :2].astype(np.int32), normals.view(np.int32)]))
        _, first, indices = np.unique(rows.view("V20").ravel(), return_index=True, return_inverse=True)
        vertices, uvs = table[first, 0], table[first, 1]
        mapped = all_uvs[uvs]
        mapped[:, 1] = 1 - mapped[:, 1]  # OBJ's v runs upwards
        colors = self._linear_colors
        plain = Surface(Material(checker=0) if colors is None else Material((1.0, 1.0, 1.0), checker=0))
        return Primitive(
            points[vertices],
            indices.astype(np.uint32),
            self.surfaces.get(material, plain),
            normals=normals[first],
            uvs=(mapped,) if (uvs >= 0).any() else (),
            colors=None if colors is None else colors[vertices],
        )

    def _corners_of(self, material: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the corners of a material's triangles, a row for each, and the smoothing group of each."""
        counts = len(self.points), len(self.uvs), len(self.normals)
        found: list[_Corner] = []
        groups: list[int] = []
        for line, group, corners in self.faces[material]:
            for what, used, count in zip(_LISTS, map(max, *corners), counts, strict=True):
                if used >= count:
                    cause = f"a face uses {what} {used + 1}, and the file has {count}"
                    raise TalosError(f"line {line}: {cause}; export it again")
            cut = corners
            if len(corners) > 3:
                ring = [self.points[corner[0]] for corner in corners]
                cut = [corners[at] for triangle in triangulate(list(range(len(ring))), ring) for at in triangle]
            found += cut
            groups += [group] * len(cut)
        return np.array(found, np.int64), np.array(groups, np.int64)

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        """Each of `_LISTS`, once the file is read. The last two end in zeros, which a corner's -1 finds."""
        points, uvs, normals = self.points, [*self.uvs, (0, 0)], [*self.normals, (0, 0, 0)]
        return np.array(points, np.float32), np.array(uvs, np.float32), np.array(normals, np.float32)

    @cached_property
    def _linear_colors(self) -> Floats | None:
        if not any(self.colors):
            return None
        srgb = np.array([color or (1, 1, 1) for color in self.colors], np.float32)
        srgb = np.clip(srgb / 255 if srgb.max() > 2 else srgb, 0, 1)  # scanners write bytes
        light = from_srgb(srgb)
        return np.hstack([light, np.ones((len(light), 1))]).astype(np.float32)


def read_obj(assets: "Assets", path: Path) -> Model:
    """Return all the faces of a file as one model, or raise a `TalosError` that names the line at fault."""
    reader = _Reader(assets, path)
    for line, (keyword, *words) in statements(path):
        try:
            reader.take(line, keyword, words)
        except TalosError as error:
            raise TalosError(f"line {line}: {error}") from None
        if reader.triangles > MAX_TRIANGLES:
            raise TalosError(f"has over {MAX_TRIANGLES:,} triangles; simplify it, or split it into several models")
    if not reader.faces:
        raise TalosError('has no faces (lines that start with "f"); export a mesh, not curves or points')
    if len(reader.faces) > MAX_PARTS:
        raise TalosError(f"uses over {MAX_PARTS:,} materials; share them, or split it into several models")
    lacking = [name for name in reader.faces if name and reader.surfaces and name not in reader.surfaces]
    for number, name in enumerate(lacking):
        hint = suggest(name, reader.surfaces) if number < _MOST_HINTS else ""
        assets._warn(f'{assets._relative(path)}: drawing without the material "{name}", which no .mtl has{hint}')
    primitives = [reader.primitive(material) for material in reader.faces]
    if not any(face_normals(each.positions, each.indices).any() for each in primitives):
        raise TalosError("has no face with an area; its vertices coincide or lie on a line")
    return one_node(path.stem, primitives)


def _point(what: str, words: list[str]) -> Point:
    try:
        x, y, z = map(float, words[:3])  # a weight or a colour may follow
    except ValueError:
        remedy = 'write decimals with a point, as in "v 0.5 1 2"' if "," in "".join(words) else 'as in "v 0.5 1 2"'
        raise TalosError(f"a {what} is three numbers, not {' '.join(words)[:60]!r}; {remedy}") from None
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST and abs(z) <= FARTHEST):
        raise TalosError(f"a {what} is at [{x:g}, {y:g}, {z:g}]; it needs finite numbers, none beyond {FARTHEST:g}")
    return x, y, z


def _corners(words: list[str], known: tuple[int, int, int]) -> list[_Corner]:
    """Return a face's corners. In the file a negative number counts back from the latest."""
    if not 3 <= len(words) <= MAX_CORNERS:
        raise TalosError(f"a face has {len(words)} corners; it needs from 3 to {MAX_CORNERS:,}")
    corners = []
    try:
        for word in words:
            vertex, uv, normal, *_ = *word.split("/"), "", ""
            # Some exporters write 0 for a texture coordinate or a normal that they do not have.
            corners.append(
                (
                    _index(int(vertex), 0, known),
                    _index(int(uv), 1, known) if uv not in ("", "0") else -1,
                    _index(int(normal), 2, known) if normal not in ("", "0") else -1,
                )
            )
    except ValueError:
        raise TalosError(f'a face lists vertices by number, as in "f 1 2 3", not {" ".join(words)[:60]!r}') from None
    return corners


def _index(number: int, which: int, known: tuple[int, int, int]) -> int:
    if number > 0:
        return number - 1
    if number == 0 or number < -known[which]:
        rule = f"they count up from 1, or back from -1, and {known[which]} come before"
        raise TalosError(f"a face uses {_LISTS[which]} {number}; {rule}")
    return known[which] + number

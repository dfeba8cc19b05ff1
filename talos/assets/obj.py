"""Reads the surface of a Wavefront OBJ file: its vertices and faces, and none of its materials or normals."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talos.core.models import Model
from talos.errors import TalosError

MAX_BYTES = 64 * 2**20
MAX_TRIANGLES = 500_000
MAX_CORNERS = 1000  # of one face
FARTHEST = 1e6
_IGNORED = re.compile(
    r"v[tnp]|[gsolp]|mg|usemtl|mtllib|usemap|maplib|cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con"
    r"|bevel|[cd]_interp|lod|shadow_obj|trace_obj|[cs]tech|g\w+"
)
Point = tuple[float, float, float]


def read_obj(path: Path) -> Model:
    """Return all the faces of a file as one surface, or raise a `TalosError` that names the line at fault."""
    points: list[Point] = []
    faces: list[tuple[int, list[int]]] = []
    triangles = 0
    for line, (keyword, *words) in _statements(path):
        try:
            if keyword == "v":
                points.append(_point(words))
            elif keyword == "f":
                faces.append((line, _corners(words, len(points))))
                triangles += len(words) - 2
            elif not _IGNORED.fullmatch(keyword):
                raise TalosError(f"{keyword[:20]!r} is not a statement of OBJ; export the model as Wavefront OBJ")
        except TalosError as error:
            raise TalosError(f"line {line}: {error}") from None
        if triangles > MAX_TRIANGLES:
            raise TalosError(f"has over {MAX_TRIANGLES:,} triangles; simplify it, or split it into several models")
    for line, corners in faces:
        if max(corners) >= len(points):
            raise TalosError(
                f"line {line}: a face uses vertex {max(corners) + 1}, and the file has {len(points)}; export it again"
            )
    if not faces:
        raise TalosError('has no faces (lines that start with "f"); export a mesh, not curves or points')
    return _welded(np.array(points, np.float32), [each for _, face in faces for each in _triangles(face, points)])


def _statements(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the words of each statement, with the number of the line on which it ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TalosError(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise TalosError(f"is over {MAX_BYTES >> 20} MiB; simplify it, or split it into several models")
    if b"\0" in data.rstrip(b"\0"):
        raise TalosError("is binary or UTF-16, not plain text; export it as Wavefront OBJ, or save it as UTF-8")
    # Only names and comments go beyond ASCII, and exporters write those in any encoding.
    lines = re.split(r"\r\n?|\n", data.rstrip(b"\0\x1a").decode("utf-8-sig", "replace"))
    words: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].rstrip()
        words += text.removesuffix("\\").split()
        if words and (not text.endswith("\\") or number == len(lines)):
            yield number, words
            words = []


def _point(words: list[str]) -> Point:
    try:
        x, y, z = map(float, words[:3])  # a weight or a colour may follow
    except ValueError:
        remedy = 'write decimals with a point, as in "v 0.5 1 2"' if "," in "".join(words) else 'as in "v 0.5 1 2"'
        raise TalosError(f"a vertex is three numbers, not {' '.join(words)[:60]!r}; {remedy}") from None
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST and abs(z) <= FARTHEST):
        raise TalosError(f"a vertex is at [{x:g}, {y:g}, {z:g}]; it needs finite numbers, none beyond {FARTHEST:g}")
    return x, y, z


def _corners(words: list[str], known: int) -> list[int]:
    """Return a face's vertices, counted from 0. In the file a negative one counts back from the latest."""
    if not 3 <= len(words) <= MAX_CORNERS:
        raise TalosError(f"a face has {len(words)} corners; it needs from 3 to {MAX_CORNERS:,}")
    try:
        numbers = [int(word.partition("/")[0]) for word in words]
    except ValueError:
        raise TalosError(f'a face lists vertices by number, as in "f 1 2 3", not {" ".join(words)[:60]!r}') from None
    if 0 in numbers or min(numbers) < -known:
        wrong = 0 if 0 in numbers else min(numbers)
        raise TalosError(f"a face uses vertex {wrong}; they count up from 1, or back from -1, and {known} come before")
    return [number - 1 if number > 0 else known + number for number in numbers]


def _triangles(face: list[int], points: list[Point]) -> list[list[int]]:
    """Cut a face into triangles, an ear at a time, since a fan would roof over the notch of a concave one."""
    if len(face) == 3:
        return [face]
    ring = [points[corner] for corner in face]
    edges = list(zip(ring, ring[1:] + ring[:1], strict=True))
    areas = {(u, v): sum((a[u] - b[u]) * (a[v] + b[v]) for a, b in edges) for u, v in ((0, 1), (1, 2), (2, 0))}
    u, v = plane = max(areas, key=lambda plane: abs(areas[plane]))
    flat = {corner: (points[corner][u], points[corner][v] * (1 if areas[plane] > 0 else -1)) for corner in face}

    def turn(a: int, b: int, c: int) -> float:
        (ax, ay), (bx, by), (cx, cy) = flat[a], flat[b], flat[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    left, found, at, misses = list(face), [], 1, 0
    dents = [b for a, b, c in zip(face[-1:] + face, face, face[1:] + face[:1], strict=False) if turn(a, b, c) < 0]
    while dents and len(left) > 3 and misses < len(left):
        at %= len(left)
        a, b, c = left[at - 1], left[at], left[(at + 1) % len(left)]
        others = (dent for dent in dents if flat[dent] not in (flat[a], flat[b], flat[c]))
        if turn(a, b, c) >= 0 and all(turn(a, b, p) < 0 or turn(b, c, p) < 0 or turn(c, a, p) < 0 for p in others):
            found.append([a, left.pop(at), c])
            misses = 0
        else:
            at, misses = at + 1, misses + 1
    return found + [[left[0], b, c] for b, c in pairwise(left[1:])]


def _welded(points: NDArray[np.float32], triangles: list[list[int]]) -> Model:
    """Return the triangles that have an area, joined wherever their corners coincide."""
    points, same = np.unique(points + np.float32(0), axis=0, return_inverse=True)  # adding 0 turns -0 into 0
    corners = same.reshape(-1)[np.array(triangles)]
    a, b, c = points.astype(np.float64)[corners.T]
    corners = corners[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12]
    if not len(corners):
        raise TalosError("has no face with an area; its vertices coincide or lie on a line")
    used, indices = np.unique(corners, return_inverse=True)
    return Model(points[used].tobytes(), indices.astype(np.uint32).tobytes())

"""OBJ files, as tools and people save them."""

import numpy as np
import pytest

from talos import TalosError
from talos.assets import obj

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.obj").write_bytes(content if isinstance(content, bytes) else content.encode())
        return obj.read_obj(tmp_path / "a.obj")

    return read


def areas(model):
    a, b, c = model.vertices()[np.frombuffer(model.indices, np.uint32).reshape(-1, 3).T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + SQUARE.replace("\n", "\r\n"),
        SQUARE.replace("\n", "\r").replace(" ", " \t ").rstrip(),
        "# Würfel\nmtllib no such.mtl\no Würfel\ng\ns off\nusemtl x\n".encode("cp1252") + SQUARE.encode() + b"l 1 2\0",
        SQUARE.replace("f 1 2 3 4", "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 4/1/1 # a quad"),
        SQUARE.replace("f 1 2 3 4", "f -4 -3 \\\n -2 -1"),
        SQUARE.replace(" 0\n", " -0.0e+00 0.5 0.5 0.5\n"),
        "f 1 2 3 4\nf 1 1 2\n" + SQUARE.replace("f 1 2 3 4", "v 9 9 9"),
        SQUARE.replace("f 1 2 3 4", "f 1 2 3\nv 0 0 0\nv 1 1 0\nf 5 6 4"),
    ],
    ids=["windows", "old mac", "names", "slashes", "negative", "colours", "leftovers", "unwelded"],
)
def test_one_square_is_read_however_it_is_written(read, content):
    assert read(content) == read(SQUARE) and areas(read(content)).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("first", range(6))
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_keeps_its_notch(read, first, way):
    corners = "".join(f"v {x} 0 {z}\n" for x, z in [(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)])
    face = " ".join(str((first + way * step) % 6 + 1) for step in range(6))
    assert areas(read(f"{corners}f {face}")).sum() == pytest.approx(5)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no faces"),
        (SQUARE.replace("1 1 0", "1 nan 0"), "line 3: .* finite"),
        (SQUARE.replace("1 1 0", "1,0 1,0 0,0"), "line 3: .* decimals with a point"),
        (SQUARE.replace("1 1 0", "1 1"), "line 3: a vertex is three numbers"),
        (SQUARE.replace("1 2 3 4", "0 1 2"), "line 5: .* count up from 1"),
        (SQUARE.replace("1 2 3 4", "-5 1 2"), "line 5: a face uses vertex -5"),
        (SQUARE.replace("1 2 3 4", "1 2 " + "9" * 30), "line 5: .* the file has 4"),
        (SQUARE.replace("1 2 3 4", "1 2"), "line 5: a face has 2 corners"),
        (SQUARE.replace("1 2 3 4", "1 2 x"), "line 5: .* by number"),
        (SQUARE.replace("1 2 3 4", "1 2 2"), "no face with an area"),
        ("solid cube\nfacet normal 0 0 1", "line 1: 'solid' is not a statement of OBJ"),
        (SQUARE.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(read, content, words):
    with pytest.raises(TalosError, match=words):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_TRIANGLES"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(obj, limit, 1)
    with pytest.raises(TalosError, match="simplify it"):
        read(SQUARE)

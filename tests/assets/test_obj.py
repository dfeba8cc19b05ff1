"""OBJ files, as tools and people save them."""

import numpy as np
import pytest

from talos import TalosError
from talos.assets import mtl, obj
from talos.assets.solids import solid_of
from talos.assets.store import Assets

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"


@pytest.fixture
def load(tmp_path):
    def load(content, library=""):
        (tmp_path / "a.obj").write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "my a.mtl").write_text(library, encoding="utf-8")
        return Assets(tmp_path)

    return load


@pytest.fixture
def read(load):
    return lambda content: solid_of(load(content), "a.obj")


@pytest.fixture
def primitives(load):
    return lambda *files: [part.primitive for part in load(*files).model("a.obj").parts]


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
        (SQUARE.replace("1 2 3 4", "1/1 2/1 3/1"), "line 5: a face uses texture coordinate 1, and the file has 0"),
        ("solid cube\nfacet normal 0 0 1", "line 1: 'solid' is not a statement of OBJ"),
        (SQUARE.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(read, content, words):
    with pytest.raises(TalosError, match=words):
        read(content)


@pytest.mark.parametrize(("module", "limit"), [(mtl, "MAX_BYTES"), (obj, "MAX_TRIANGLES")])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(TalosError, match="simplify it"):
        read(SQUARE)


@pytest.mark.parametrize(("smoothing", "vertices"), [("off", 6), ("1", 4)])
def test_a_fold_without_normals_is_sharp_unless_it_is_in_a_smoothing_group(primitives, smoothing, vertices):
    (found,) = primitives(f"v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\ns {smoothing}\nf 1 3 2\nf 1 2 4")
    assert len(found.positions) == vertices and np.linalg.norm(found.normals, axis=1) == pytest.approx(1)


def test_normals_colours_and_coordinates_are_read_with_v_turned_over(primitives):
    (found,) = primitives("v 0 0 0 1 .5 0\nv 1 0 0\nv 0 1 0\nvt .5 .25\nvn 0 2 0\nf 1/1/1 2/1/1 3/1/1")
    assert found.uvs[0][0].tolist() == [0.5, 0.75] and found.normals[0].tolist() == [0, 1, 0]
    assert found.colors[found.indices[0]] == pytest.approx([1, 0.214, 0, 1], abs=1e-3)


@pytest.mark.parametrize("image", ["my map.png", r"C:\Users\me\my map.png"])
def test_each_material_of_a_library_gets_a_primitive(primitives, tmp_path, png, image):
    (tmp_path / "my map.png").write_bytes(png())
    library = f"newmtl red glass\nKd 1 0 0\nd 0.5\nNs 250\nnewmtl wood\nKd 0 0 0\nmap_Kd -s 2 3 1 -clamp on {image}"
    found = primitives(f"mtllib my a.mtl\nusemtl red glass\n{SQUARE}usemtl wood\nf 1 2 3", library)
    glass, wood = (each.surface for each in found)
    assert (glass.material.base_color, glass.material._blending, glass.material.roughness) == ((1, 0, 0), "blend", 0.5)
    assert wood.material.base_color == (1, 1, 1) and wood.base_color.transform.scale == (2, 3)


def test_a_missing_library_warns_and_a_broken_one_is_refused(primitives, caplog):
    assert len(primitives(f"mtllib gone.mtl\nusemtl x\n{SQUARE}")) == 1 and "gone.mtl" in caplog.text
    with pytest.raises(TalosError, match=r"my a\.mtl: line 2: '1,0 0 0' is not numbers"):
        primitives(f"mtllib my a.mtl\n{SQUARE}", "newmtl x\nKd 1,0 0 0")


def test_a_material_that_its_library_lacks_is_warned_of(primitives, caplog):
    assert len(primitives(f"mtllib my a.mtl\nusemtl wod\n{SQUARE}", "newmtl wood")) == 1
    assert 'did you mean "wood"' in caplog.text

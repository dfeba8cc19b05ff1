"""The project's files and assets, and the jail around them."""

import io
import json
import os
from base64 import b64encode

import pytest
from PIL import Image

from talos import TalosError


def png(color="red"):
    Image.new("RGB", (2, 2), color).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


@pytest.fixture
def outside(tmp_path):
    (folder := tmp_path / "déjà vu").mkdir()
    return folder


def test_text_is_written_and_read_with_line_feeds(call, yard):
    assert call("write_project_file", path="notes/é a.txt", content="é\r\ntwo") == {"path": "notes/é a.txt", "bytes": 6}
    (yard / "windows.txt").write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    assert call("read_project_file", path="notes\\é a.txt")["content"] == "é\ntwo"
    assert call("read_project_file", path="windows.txt")["content"] == "one\ntwo"


def test_a_long_file_is_read_in_pages(call, yard):
    (yard / "long.txt").write_text("a" * 50_000 + "end")
    first = call("read_project_file", path="long.txt")
    assert first["truncated"] and first["length"] == 50_003
    assert call("read_project_file", path="long.txt", offset=first["next_offset"])["content"] == "end"


def test_a_picture_is_shown_and_other_binary_files_are_refused(call, yard):
    (yard / "a.png").write_bytes(png())
    (yard / "a.bin").write_bytes(png())
    call("read_project_file", path="a.png")
    assert call.pictures == [png()]
    with pytest.raises(TalosError, match=r"a\.bin: is not UTF-8"):
        call("read_project_file", path="a.bin")


@pytest.mark.parametrize(
    ("path", "content", "problem"),
    [("a.py", "x = 1\ndef (:", "line 2"), ("a.json", "{\n,}", "line 2"), ("a.toml", "\n= 1", "line 2")],
)
def test_a_file_that_does_not_parse_is_written_with_word_of_where(call, yard, path, content, problem):
    assert problem in call("write_project_file", path=path, content=content)["problem"]
    assert (yard / path).read_text() == content


def test_no_path_leaves_the_project(call, yard, outside):
    (yard / "way-out").symlink_to(outside)
    (yard / "dangling").symlink_to(outside / "new")
    (outside / "a.png").write_bytes(png())
    for folder in ("../déjà vu", "scenes/../../déjà vu", "..\\déjà vu", "way-out", "dangling", str(outside), str(yard)):
        for tool, arguments in [
            ("write_project_file", {"path": f"{folder}/b", "content": "x"}),
            ("read_project_file", {"path": f"{folder}/a.png"}),
            ("list_project_files", {"dir": folder}),
            ("list_assets", {"dir": folder}),
            ("import_asset", {"sourcePath": str(outside / "a.png"), "targetDir": folder}),
        ]:
            with pytest.raises(TalosError, match=r"outside the project|absolute"):
                call(tool, **arguments)
    assert [each.name for each in outside.iterdir()] == ["a.png"]
    assert not {"way-out", "dangling", "a.png"} & set(call("list_project_files", recursive=True)["names"])


@pytest.mark.parametrize("path", ["scenes", "new/", ".", "talos.toml/a", "a\0b", "x" * 300, "C:/a", ""])
def test_a_path_that_cannot_be_a_file_is_refused(call, yard, path):
    before = sorted(yard.rglob("*"))
    with pytest.raises(TalosError):
        call("write_project_file", path=path, content="x")
    assert sorted(yard.rglob("*")) == before


def test_a_write_that_fails_leaves_the_old_file_whole(call, yard, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = (yard / "talos.toml").read_text()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TalosError, match="No space"):
        call("write_project_file", path="talos.toml", content="x")
    assert (yard / "talos.toml").read_text() == before


def test_a_script_stays_executable_when_it_is_rewritten(call, yard):
    (yard / "go.sh").touch(0o700)
    call("write_project_file", path="go.sh", content="true")
    assert os.access(yard / "go.sh", os.X_OK)


def test_files_are_listed_by_glob_in_pages_without_clutter(call):
    for path in ("a/one.py", "a/two.txt", "a/b/three.py", "a/__pycache__/four.py", "a/.five.py"):
        call("write_project_file", path=path, content="")
    assert call("list_project_files", dir="a")["types"] == ["dir", "file", "file"]
    assert call("list_project_files", dir="a", glob="*.py")["names"] == ["one.py"]
    assert call("list_project_files", dir="a", glob=".*")["names"] == [".five.py"]
    first = call("list_project_files", dir="a", glob="**/*.py", limit=1)
    rest = call("list_project_files", dir="a", glob="**/*.py", offset=first["next_offset"])
    assert first["paths"] + rest["paths"] == ["a/one.py", "a/b/three.py"] and "next_offset" not in rest


def test_an_imported_image_is_listed_and_not_replaced_without_force(call, yard, outside):
    (source := outside / "hero.png").write_bytes(png())
    for _ in range(2):
        assert call("import_asset", sourcePath=str(source))["assetId"] == "assets/hero.png"
    assert call("list_assets", kind="texture")["paths"] == ["assets/hero.png"]
    source.write_bytes(png("blue"))
    with pytest.raises(TalosError, match="force"):
        call("import_asset", sourcePath=str(source))
    call("import_asset", sourcePath=str(source), force="1")
    assert (yard / "assets" / "hero.png").read_bytes() == png("blue")


def test_json_in_the_usual_folders_is_listed_as_what_it_is(call_in, project):
    for name in ("materials/brick.json", "prefabs/lamp.json", "prices.json"):
        project.write(name, {})
    assert call_in(project.root)("list_assets")["kinds"] == ["material", "prefab", "data"]


def test_a_model_brings_its_materials_and_their_images(call, outside):
    (outside / "maps").mkdir()
    (outside / "maps" / "old wood.png").write_bytes(png())
    (outside / "unrelated.png").write_bytes(png())
    (outside / "a.mtl").write_text("newmtl wood\nmap_Kd -s 1 1 1 maps\\old wood.png\n")
    (outside / "a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n")
    imported = call("import_asset", sourcePath=str(outside / "a.obj"), targetDir="art")
    assert imported["companions"] == ["art/a.mtl", "art/maps/old wood.png"] and "warnings" not in imported


def test_a_gltf_brings_its_buffer(call, outside):
    (outside / "a b.bin").write_bytes(bytes(4))
    buffers = [{"uri": uri, "byteLength": 4} for uri in ("a%20b.bin", f"data:;base64,{b64encode(bytes(4)).decode()}")]
    (outside / "a.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "buffers": buffers}))
    assert call("import_asset", sourcePath=str(outside / "a.gltf"))["companions"] == ["assets/a b.bin"]


def test_an_imported_model_tells_of_its_clips(call, project, mannequin):
    assert call("import_asset", sourcePath=str(project.root / mannequin()))["clips"]


@pytest.mark.parametrize("name", ["a.png", "a.glb", "a.ogg", "a.fbx", "missing.png"])
def test_an_asset_that_cannot_be_read_is_not_imported(call, yard, outside, name):
    (outside / name.replace("missing", "other")).write_text("not that at all")
    with pytest.raises(TalosError, match=name):
        call("import_asset", sourcePath=str(outside / name))
    assert not (yard / "assets").exists()

"""Nothing is lost."""

import difflib
import json
import os

import pytest

import talos
from talos import TalosError

MAIN = "scenes/main.scene.json"


def diff(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


def test_saving_an_untouched_scene_changes_no_byte(call, yard):
    before = (yard / MAIN).read_bytes()
    call("create_object", id="post")
    call("delete_object", id="post")
    assert not call("save_scene")["dirty"]
    assert (yard / MAIN).read_bytes() == before


@pytest.mark.parametrize(
    ("tool", "arguments", "lines"),
    [
        ("set_component", {"id": "player", "component": "controller", "speed": 9}, 2),
        ("set_component", {"id": "player", "component": "transform", "position": [1, 0, 0]}, 2),
        ("rename_object", {"id": "wall", "newId": "fence"}, 2),
        ("delete_object", {"id": "floor"}, 3),
        ("duplicate_object", {"id": "wall"}, 3),
        ("create_object", {"id": "post", "mesh": "cube"}, 4),
        ("add_component", {"id": "chute", "component": "light"}, 3),
    ],
)
def test_a_small_edit_is_a_small_diff(call, yard, tool, arguments, lines):
    before = (yard / MAIN).read_text()
    call(tool, **arguments)
    call("save_scene")
    assert len(diff(before, (yard / MAIN).read_text())) == lines
    assert json.loads((yard / MAIN).read_text()) == call.host.editor.document


def test_a_bom_line_ends_accents_and_permissions_are_kept(call, yard):
    scene = yard / MAIN
    scene.write_bytes(b"\xef\xbb\xbf" + scene.read_bytes().replace(b"\n", b"\r\n"))
    scene.chmod(0o600)
    call("create_object", id="café", mesh="cube")
    call("save_scene")
    saved = scene.read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf")
    assert saved.count(b"\n") == saved.count(b"\r\n")
    assert "café".encode() in saved
    assert scene.stat().st_mode & 0o777 == 0o600


def test_a_save_that_fails_leaves_the_file_whole_and_the_scene_unsaved(call, yard, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = (yard / MAIN).read_bytes()
    call("delete_object", id="wall")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(TalosError, match="No space"):
            call("save_scene")
    assert (yard / MAIN).read_bytes() == before
    assert call.host.editor.dirty


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("new_scene", {}),
        ("open_scene", {"scene": MAIN}),
        ("open_project", {"path": "."}),
        ("new_project", {"path": "../other"}),
        ("close_project", {}),
    ],
)
def test_unsaved_work_is_dropped_only_by_force(call, yard, tool, arguments):
    call("create_object", id="post")
    with pytest.raises(TalosError, match=r"unsaved changes.*save_scene.*force"):
        call(tool, **arguments)
    assert "post" in call("list_hierarchy")["ids"]
    assert not (yard.parent / "other").exists()
    assert not call(tool, **arguments, force="1")["dirty"]


def test_force_drops_nothing_if_the_other_scene_cannot_be_opened(call):
    call("create_object", id="post")
    with pytest.raises(TalosError, match='did you mean "scenes/main'):
        call("open_scene", scene="scenes/mian.scene.json", force=True)
    assert "post" in call("list_hierarchy")["ids"]


def test_a_scene_changed_on_disk_is_overwritten_only_by_force(call, yard):
    call("create_object", id="post")
    (yard / MAIN).write_text(theirs := (yard / MAIN).read_text().replace('"wall"', '"moat"'))
    assert call.host.editor.status().changed_on_disk
    with pytest.raises(TalosError, match="changed on disk"):
        call("save_scene")
    assert (yard / MAIN).read_text() == theirs
    call("save_scene", force=True)
    assert "post" in (yard / MAIN).read_text()


def test_saving_under_another_name_spares_a_file_that_is_there(call, yard):
    (yard / "scenes/cave.scene.json").write_text("mine")
    with pytest.raises(TalosError, match="exists already"):
        call("save_scene", scene="scenes/cave.scene.json")
    assert call("save_scene", scene="scenes/copy.scene.json")["scene"] == "scenes/copy.scene.json"
    assert (yard / "scenes/copy.scene.json").read_bytes() == (yard / MAIN).read_bytes()


def test_a_scene_without_edits_follows_its_file(call, yard):
    call("list_hierarchy")
    (yard / MAIN).write_text("{")
    with pytest.raises(TalosError, match="not JSON"):
        call("list_hierarchy")
    (yard / MAIN).write_text('{"format": 1, "entities": [{"id": "only"}]}')
    assert call("list_hierarchy")["ids"] == ["only"]


def test_a_scene_whose_file_is_deleted_counts_as_unsaved(call, yard):
    call("list_hierarchy")
    (yard / MAIN).unlink()
    with pytest.raises(TalosError, match="unsaved"):
        call("new_scene")
    call("save_scene")
    assert "wall" in (yard / MAIN).read_text()


def test_work_that_a_host_leaves_unsaved_is_offered_by_the_next(call, call_in, yard):
    call("create_object", id="post")
    assert not call("get_state")["rescued"]
    call.host.close()
    later = call_in(yard)
    [rescued] = later.host.editor.status().rescued
    assert "post" not in later("list_hierarchy")["ids"]
    later("open_scene", scene=rescued)
    assert "post" in later("list_hierarchy")["ids"]
    assert not later("save_scene", scene=MAIN, force=True)["rescued"]


@pytest.mark.parametrize(("tool", "arguments"), [("undo", {}), ("save_scene", {}), ("close_project", {"force": True})])
def test_unsaved_work_has_a_spare_copy_for_as_long_as_it_is_wanted(call, yard, tool, arguments):
    call("create_object", id="post")
    [spare] = (yard / ".talos/unsaved").iterdir()
    assert "post" in spare.read_text()
    call(tool, **arguments)
    assert not spare.exists()


def test_an_edit_stands_even_if_its_spare_copy_cannot_be_written(call, yard):
    (yard / ".talos").write_text("")
    call("create_object", id="post")
    assert not call("save_scene")["dirty"]


def test_writing_the_file_of_an_unsaved_scene_says_that_there_are_now_two(call, yard):
    assert "problem" not in call("write_project_file", path=MAIN, content=(yard / MAIN).read_text())
    call("create_object", id="post")
    assert "unsaved changes" in call("write_project_file", path=MAIN, content='{"format": 1}')["problem"]


@pytest.mark.parametrize("path", ["../out.scene.json", "way-out/out.scene.json", "/out.scene.json", "main.py"])
def test_a_scene_is_saved_only_as_json_inside_the_project(call, yard, path):
    (yard / "way-out").symlink_to(yard.parent)
    with pytest.raises(TalosError, match=r"outside|absolute|not a \.json"):
        call("save_scene", scene=path, force=True)


def test_a_project_is_made_in_a_missing_folder_and_loads(call_in, tmp_path):
    call = call_in(folder := tmp_path / 'mon "jeu"')
    with pytest.raises(TalosError, match="new_project"):
        call("list_hierarchy")
    assert call("new_project")["scene"] == MAIN
    call("create_object", id="floor", mesh="cube")
    call("set_scene_settings", meta={"hud": {"score": {"value": 3}}})
    call("save_scene")
    with talos.load(folder) as game:
        assert ("floor" in game, game.hud["score"], game.project.name) == (True, 3, folder.name)
    with pytest.raises(TalosError, match="a project already"):
        call("new_project")


def test_a_new_scene_needs_a_path_by_the_time_it_is_saved(call):
    call("new_scene")
    with pytest.raises(TalosError, match="no file yet"):
        call("save_scene")
    with pytest.raises(TalosError, match="exists already"):
        call("new_scene", scene=MAIN)


def test_a_project_with_a_broken_toml_opens_so_that_it_can_be_mended(call, yard):
    (yard / "talos.toml").write_text("name = ")
    assert "not TOML" in call("open_project", path=".")["problems"][0]
    call("write_project_file", path="talos.toml", content=f'scene = "{MAIN}"')
    assert "wall" in call("list_hierarchy")["ids"]

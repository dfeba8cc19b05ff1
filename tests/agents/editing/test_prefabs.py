import json

import pytest
from PIL import Image

import talos
from talos import TalosError

PATH = "prefabs/tower.json"


@pytest.fixture
def tower(call):
    call("create_object", id="keep", mesh="cylinder", position=[4, 0, 0])
    call("create_object", id="roof", mesh="cone", position=[0, 1, 0], parent="keep")
    call("create_prefab", objectId="keep", path=PATH)
    return call


def test_a_subtree_becomes_a_prefab_whose_instances_load(tower, yard):
    assert [tower("instantiate_prefab", path=PATH)["id"] for _ in range(2)] == ["tower", "tower-2"]
    tower("save_scene")
    with talos.load(yard) as game:
        [roof] = game["keep"].children
        assert (roof.name, game["keep"].position.x, game["tower-2"].position.x) == ("roof", 4, 0)


def test_making_a_prefab_is_one_step_and_spares_a_file_that_is_there(tower):
    tower("undo")
    assert tower("list_hierarchy", under="keep")["ids"] == ["keep", "roof"]
    with pytest.raises(TalosError, match="exists already"):
        tower("create_prefab", objectId="wall", path=PATH)
    assert tower("instantiate_prefab", path=PATH, parent="wall") == {"id": "tower", "prefab": "tower"}


def test_no_file_is_written_for_a_prefab_that_is_refused(call, yard):
    call("reparent_object", id="lamp", parent="wall")
    call("set_component", id="eye", component="camera", follow="lamp")
    with pytest.raises(TalosError, match='follows no entity "lamp"'):
        call("create_prefab", objectId="wall", path=PATH)
    assert not (yard / PATH).exists()


def test_a_prefab_is_edited_in_the_scenes_place(tower, yard):
    assert tower("open_prefab", path=PATH)["edit_context"] == "prefab"
    assert tower("list_hierarchy")["ids"] == ["tower", "roof"]
    tower("create_object", id="flag", mesh="plane")
    tower("reparent_object", id="flag", parent="roof")
    tower("rename_object", id="roof", newId="spire")
    for tool, arguments, reason in [
        ("save_scene", {}, "save_prefab"),
        ("close_prefab", {}, "policy"),
        ("new_scene", {}, "save_prefab"),
        ("delete_object", {"id": "tower"}, "prefab itself"),
        ("instantiate_prefab", {"path": PATH}, "contain each other"),
    ]:
        with pytest.raises(TalosError, match=reason):
            tower(tool, **arguments)
    tower("save_prefab")
    tower("delete_object", id="spire")
    assert tower("close_prefab", policy="discard")["edit_context"] == "scene"
    [spire] = json.loads((yard / PATH).read_text())["children"]
    assert (spire["name"], spire["children"][0]["name"]) == ("spire", "flag")
    assert tower("undo")["undone"] == "create_prefab keep"


def test_opening_and_saving_a_prefab_changes_no_byte(call, yard):
    (yard / "pair.json").write_text(text := '{"children": [{}, {"prefab":"coin"}, {"name": "a#"}],\n "scale": 2.0}')
    call("open_prefab", path="pair.json")
    assert not call("close_prefab", policy="save")["dirty"]
    assert (yard / "pair.json").read_text() == text


def test_a_prefab_changed_on_disk_stays_open_and_is_not_overwritten(tower, yard):
    tower("open_prefab", path="tower")
    tower("delete_object", id="roof")
    (yard / PATH).write_text("{}")
    with pytest.raises(TalosError, match="changed on disk"):
        tower("close_prefab", policy="save")
    assert ((yard / PATH).read_text(), tower("list_hierarchy")["ids"]) == ("{}", ["tower"])


def test_an_inline_prefab_is_saved_into_its_scene_as_one_step(call):
    call("open_prefab", path="coin")
    call("set_component", id="coin", component="mesh", material="red")
    assert call("close_prefab", policy="save")["dirty"]
    assert call("get_component", id="coin-2", component="mesh")["properties"]["material"] == "red"
    assert not call("undo")["dirty"]


def test_painting_replaces_what_a_cell_held_and_erasing_is_undone(call):
    assert call("paint_asset", asset="cube", col=-1, row=2, width=3, height=2, cellSize=2, solid=True)["count"] == 6
    call("rename_object", id="cell_0_2", newId="special")
    assert call("paint_asset", asset="crate", col=0, row=2, cellSize=2)["replaced"] == 1
    assert call("get_object", id="cell_0_2")["position"] == [0, 0, 4]
    assert call("erase_cell", col=-9, row=-9, width=20, height=20, cellSize=2)["count"] == 6
    assert "player" in call("list_hierarchy")["ids"]
    call("undo")
    assert call("list_hierarchy", search="painted")["total"] == 6


def test_textures_and_prefab_files_are_paintable(tower, yard):
    Image.new("RGB", (32, 32)).save(yard / "moss.png")
    kinds = {each["asset"]: each["kind"] for each in tower("list_paintable_assets")["assets"]}
    assert (kinds["moss.png"], kinds[PATH], kinds["coin"]) == ("texture", "prefab", "prefab")
    flat = tower("paint_asset", asset="moss.png", col=1, row=2, plane="xy", solid=True)["id"]
    block = tower("paint_asset", asset="moss.png", col=1, row=2)["id"]
    assert tower("get_component", id=flat, component="sprite")["properties"]["pixelsPerMeter"] == 32
    assert [tower("get_object", id=id)["position"] for id in (flat, block)] == [[1, 2, 0], [1, 0, 2]]


def test_painting_refuses_the_unknown_and_the_vast(call):
    with pytest.raises(TalosError, match='did you mean "crate"'):
        call("paint_asset", asset="crat", col=0, row=0)
    with pytest.raises(TalosError, match="over 10,000 cells"):
        call("paint_asset", asset="crate", col=0, row=0, width=200, height=200)

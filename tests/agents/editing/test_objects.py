import pytest

from talos import TalosError
from talos.agents.editing import checker, containment

GUARD = """
    import talos

    class Guard(talos.Behavior):
        watches: list[talos.Entity] = []
        word: str = ""
"""


def test_undo_and_redo_walk_the_history_and_the_dirty_flag_follows(call):
    ids = call("list_hierarchy")["ids"]
    call("delete_object", id="wall")
    assert call("undo") == {"undone": "delete_object wall", "dirty": False}
    assert call("list_hierarchy")["ids"] == ids
    assert call("redo")["dirty"]
    call("undo")
    call("create_object", id="post")
    with pytest.raises(TalosError, match="nothing to redo"):
        call("redo")


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("create_object", {"id": "wall"}, 'such as "wall-2"'),
        ("create_object", {"id": "a#1"}, "#"),
        ("create_object", {"id": "a", "mesh": "cub"}, 'did you mean "cube"'),
        ("create_object", {"id": "a", "rotation": [0, 0, 0, 0]}, "all zeros"),
        ("create_object", {"id": "a", "components": {"collider": {"shape": "blob"}}}, "blob"),
        ("create_object", {"id": "a", "parent": "wal"}, 'did you mean "wall"'),
        ("rename_object", {"id": "wall", "newId": "floor"}, "already"),
        ("reparent_object", {"id": "wall", "parent": "wall"}, "below it"),
        ("set_scene_settings", {"meta": {"gravty": [0, 0, 0]}}, 'did you mean "gravity"'),
        ("set_scene_settings", {"prefabs": {"coin": None}}, 'unknown prefab "coin"'),
    ],
)
def test_a_refused_edit_says_why_and_is_no_step(call, tool, arguments, reason):
    with pytest.raises(TalosError, match=reason):
        call(tool, **arguments)
    assert not call.host.editor.status().can_undo


def test_the_hierarchy_pages_and_is_searched(call):
    first = call("list_hierarchy", limit=4)
    rest = call("list_hierarchy", offset=first["next_offset"])
    assert first["ids"] + rest["ids"] == call("list_hierarchy")["ids"]
    assert "next_offset" not in rest
    assert call("list_hierarchy", search="PICKUP")["ids"] == ["coin-1", "coin-2"]


def test_an_object_is_shown_with_what_its_prefab_gives(call):
    coin = call("get_object", id="coin-1")
    assert (coin["name"], coin["scale"], coin["position"]) == ("Coin", [0.5] * 3, [0, 0.9, -3])
    assert [part["type"] for part in coin["components"]] == ["mesh", "trigger", "script"]


def test_a_new_parent_does_not_move_an_object_and_takes_it_along_when_deleted(call):
    call("create_object", id="rack", position="1 2 3", rotation="0.7071068 0 0.7071068 0", scale=2)
    call("create_object", id="hat", position=[5, 2, 3])
    assert call("reparent_object", id="hat", parent="rack")["position"] == pytest.approx([0, 0, 2], abs=1e-5)
    assert call("get_object", id="hat")["world_position"] == pytest.approx([5, 2, 3], abs=1e-5)
    assert call("list_hierarchy", under="rack")["parents"] == [None, "rack"]
    assert call("delete_object", id="rack")["deleted"] == ["rack", "hat"]


@pytest.fixture
def linked(project, call_in):
    project.write("guard.py", GUARD)
    guard = {"module": "guard.py", "state": {"watches": ["door"], "word": "door"}}
    project.scene(
        project.entity("door", collider={}, rigidbody={}),
        project.entity("sentry", script=guard, camera={"follow": "door"}) | {"parent": "door"},
        project.entity("sign", collider={}, rigidbody={}, joint={"to": "door"}),
    )
    return call_in(project.root)


def test_references_follow_a_rename_and_text_that_is_alike_does_not(linked):
    linked("rename_object", id="door", newId="gate")
    assert linked("get_component", id="sentry", component="Guard")["properties"] == {
        "watches": ["gate"],
        "word": "door",
    }
    assert linked("get_component", id="sentry", component="camera")["properties"]["follow"] == "gate"
    assert linked("get_component", id="sign", component="joint")["properties"]["to"] == "gate"
    assert linked("get_object", id="sentry")["parent"] == "gate"


def test_copies_stand_after_their_originals_and_refer_to_each_other(linked):
    linked("duplicate_object", id="door")
    assert linked("list_hierarchy")["ids"] == ["door", "sentry", "door-2", "sentry-2", "sign"]
    assert linked("get_component", id="sentry-2", component="guard")["properties"]["watches"] == ["door-2"]


def test_an_object_that_another_needs_is_not_deleted(linked):
    with pytest.raises(TalosError, match=r'"sign".*no entity "door"'):
        linked("delete_object", id="door")


def test_a_scene_with_mistakes_opens_and_can_be_mended(project, call_in):
    project.scene(project.entity("a", colider={}, light={"rang": 1}, script={"module": "gone.py"}))
    call = call_in(project.root)
    assert len(call.host.editor.status().problems) == 3
    with pytest.raises(TalosError, match="cub"):
        call("create_object", mesh="cub")
    call("remove_component", id="a", component="colider")
    call("remove_component", id="a", component="gone.py")
    call("set_component", id="a", component="light", properties={"rang": None, "range": 1})
    assert not call("save_scene")["problems"]


def script(call, body):
    call("write_project_file", path="scripts/fence.editor.py", content=f"import talos\ndef edit(scene, n=1):\n{body}")


def test_an_editor_script_is_one_undo_step(call):
    script(
        call,
        "    for x in range(n):\n"
        "        scene.create_object(f'post-{x}', 'cube', position=talos.Vec3(x, 0, 0), components={'collider': {}})\n"
        "    scene.set_component('wall', 'mesh', material='blue')\n"
        "    scene.get_object('wall')['position'][0] = 99\n"
        "    scene.get_component('wall', 'transform')['position'][0] = 99\n"
        "    return len(scene.ids)",
    )
    before = call("list_hierarchy")["total"]
    answer = call("run_editor_script", name="fence", arguments={"n": 3})
    assert (answer["result"], answer["created"], answer["changed"]) == (before + 3, 3, 1)
    assert call("get_object", id="post-2")["position"] == [2, 0, 0]
    assert call("get_object", id="wall")["position"][0] == 8
    assert not call("undo")["dirty"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("1 / 0", r"fence.editor.py:4: ZeroDivisionError"),
        ("scene.delete_object('wal')", r'fence.editor.py:4: .*did you mean "wall"'),
        ("raise SystemExit", r"fence.editor.py:4: it tried to end the process"),
        ("while True: len('')", r"fence.editor.py:4: it was stopped"),
        ("scene.create_object('b', position=[float('nan')] * 3)", "finite"),
        ("scene.create_object('b', 'cub')", "would not load"),
    ],
)
def test_an_editor_script_that_fails_changes_nothing(call, monkeypatch, line, reason):
    script(call, f"    scene.create_object('a')\n    {line}")
    if line.startswith("while"):
        monkeypatch.setattr(containment, "SECONDS", 1.0)
    with pytest.raises(TalosError, match=reason):
        call("run_editor_script", name="fence")
    assert not call.host.editor.dirty


def test_an_edit_of_a_large_scene_is_judged_with_all_that_it_bears_on(project, call_in):
    project.write("watcher.json", {"components": [{"type": "joint", "props": {"to": "c"}}]})
    project.scene(
        *(project.entity(id, collider={}, rigidbody={}) for id in "abcd"),
        project.entity("sign", collider={}, rigidbody={}, joint={"to": "a"}),
        project.entity("eye", camera={"follow": "b"}),
        *(project.entity(f"rock-{number}", mesh={}) for number in range(400)),
        prefabs={"watcher": "watcher.json"},
    )
    call = call_in(project.root)
    for id in "abc":
        with pytest.raises(TalosError, match=f'no entity "{id}"'):
            call("delete_object", id=id)
    with pytest.raises(TalosError, match="cub"):
        call("set_component", id="rock-7", component="mesh", asset="cub")
    assert call("delete_object", id="d")["count"] == 1


def test_a_large_scene_that_was_sound_is_not_checked_whole_to_be_saved(project, call_in, monkeypatch):
    project.scene(*(project.entity(f"rock-{number}", mesh={}) for number in range(301)))
    call, sizes, check = call_in(project.root), [], checker.scene_from
    call("get_state")
    monkeypatch.setattr(checker, "scene_from", lambda *given: sizes.append(len(given[2]["entities"])) or check(*given))
    call("create_object", id="post")
    assert not call("save_scene")["problems"] and sizes == [2]
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "gone.py"')
    assert "gone.py" in call("get_state")["problems"][0]


def test_a_file_given_without_its_folder_is_pointed_to(call):
    call("write_project_file", path="models/post.obj", content="")
    with pytest.raises(TalosError, match=r'did you mean "models/post\.obj"'):
        call("create_object", id="post", mesh="post.obj")


def test_a_position_of_two_numbers_is_told_of_the_third(call):
    with pytest.raises(TalosError, match="0 for z"):
        call("create_object", id="post", position=[1, 2])

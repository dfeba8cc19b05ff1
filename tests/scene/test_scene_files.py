import json
from copy import deepcopy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import talos
from talos import TalosError
from talos.game import check

SCENE = "scenes/main.scene.json"


def part(kind, **props):
    return {"type": kind, "props": props}


def test_a_message_names_the_file_the_place_and_the_remedy(project):
    project.scene(project.entity("door", mesh={}, colider={}))
    with pytest.raises(TalosError) as refusal:
        project.load()
    assert (
        str(refusal.value) == f'{SCENE}: entity "door", component 2: unknown type "colider"; did you mean "collider"?'
    )


@pytest.mark.parametrize(
    ("entities", "words"),
    [
        ([{"id": "a", "postion": [0, 0, 0]}], ['"a"', 'did you mean "position"']),
        ([{"id": "a", "position": [0, 0]}], ["position", "length 3"]),
        ([{"id": "a", "position": [1e300, 0, 0]}], ["position"]),
        ([{"id": "a", "rotation": [0, 0, 0, 0]}], ["all zeros"]),
        ([{"name": "a"}], ["entity 1", '"id" is missing']),
        ([7], ["entity 1", "expected object"]),
        ([{"id": "a#1"}], ["#"]),
        ([{"id": "twin"}, {"id": "twin"}], ['"twin"', "entity 2"]),
        ([{"id": "a", "parent": "hne"}, {"id": "hen"}], ['did you mean "hen"']),
        ([{"id": "a", "parent": "a"}], ["a -> a"]),
        ([{"id": "a", "prefab": "crate"}], ['unknown prefab "crate"']),
        ([{"id": "a", "components": [{"type": "mesh", "prop": {}}]}], ['did you mean "props"']),
        ([{"id": "a", "components": [part("light", intensty=1)]}], ['did you mean "intensity"']),
        ([{"id": "a", "components": [part("light", on=False)]}], ['"on"']),
        ([{"id": "a", "components": [part("collider", radius=-1)]}], ["radius"]),
        ([{"id": "a", "components": [part("mesh"), part("mesh")]}], ["component 2", "a second"]),
        ([{"id": "a", "components": [part("MESH")]}], ['did you mean "mesh"']),
        ([{"id": "a", "components": [part("transform")]}], ['"position"']),
        ([{"id": "a", "components": [part("talos.identity")]}], ["unknown type"]),
        ([{"id": "a", "components": [part("camera", follow="hreo")]}, {"id": "hero"}], ['did you mean "hero"']),
        ([{"id": "a", "scale": [1, 0, 1], "components": [part("collider")]}], ['"a"', "too thin"]),
        ([{"id": "a", "children": [{"components": [part("controller"), part("rigidbody")]}]}], ["child 1", "remove"]),
        ([{"id": "a", "components": [part("script")]}], ['"module" is missing']),
        ([{"id": "a", "components": [part("script", module="no.py")]}], ['no file "no.py"']),
        ([{"id": "a", "components": [part("script", module="talos.toml")]}], ["not a Python file"]),
    ],
)
def test_a_mistake_in_an_entity_is_named(project, entities, words):
    project.scene(*entities)
    [problem] = check(project.root)
    assert [word for word in [SCENE, *words] if word not in problem] == []


def binding(**fields):
    return {"input": {"active": "play", "contexts": {"play": {"go": fields}}}}


@pytest.mark.parametrize(
    ("meta", "words"),
    [
        ({"gravty": [0, 0, 0]}, 'did you mean "gravity"'),
        ({"tickRate": 0}, "tickRate"),
        ({"seed": -1}, "seed"),
        ({"physics": "rapeir"}, 'did you mean "rapier"'),
        ({"bounds": [[0, 0, 0], [1, 0, 1]]}, "each min below its max"),
        ({"hud": {"score": {"anchor": "topleft"}}}, 'did you mean "top-left"'),
        ({"hud": {"lives": {}, "score": {"lable": "S"}, "time": {}}}, 'hud["score"]: unknown key "lable"'),
        (binding(kind="buton"), 'contexts["play"]["go"].kind'),
        ({"environment": {"sky": {"prest": "dusk"}}}, 'did you mean "preset"'),
        ({"input": {"active": "paly", "contexts": {"play": {}}}}, 'did you mean "play"'),
        (binding(kind="button", keys=["Spcae"]), 'did you mean "Space"'),
        (binding(kind="axis2", keys=["W", "S"]), "in fours"),
        (binding(kind="button", gamepad=["LeftStick"]), "no gamepad control"),
        (binding(kind="button", mouse="delta"), "change the kind"),
    ],
)
def test_a_mistake_in_meta_is_named(project, meta, words):
    project.scene(**meta)
    [problem] = check(project.root)
    assert problem.startswith(f"{SCENE}: meta: ") and words in problem


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{"format": 1,\n "entities": [,]}', "line 2, column 15"),
        (b"", "the file is empty"),
        (b'{"format": 1,\n}', "no comma after the last item"),
        (b'{"format": 1, "entities": [{"id": "a"}, ]}', "no comma after the last item"),
        (b'{"format": 1, // why\n "entities": []}', "no comments"),
        (b"{'format': 1}", "double quotes"),
        (b'{"format": True}', "lower case"),
        (b'{"format": 1', "close its brackets"),
        (b'```json\n{"format": 1}', "```json"),
        (b'{"format": "1"}', 'write "format": 1'),
        (b'{"format": 1.0}', 'write "format": 1'),
        (b'{"format": 0}', 'write "format": 1'),
        (b"[]", "expected object"),
        (b"{}", '"format" is missing'),
        (b'{"format": 2, "layers": []}', "upgrade Talos"),
        (b'{"format": 1, "entites": []}', 'did you mean "entities"'),
        (b'{"format": 1, "meta": {}, "meta": {}}', '"meta" twice'),
        (b'{"format": 1, "meta": {"tickRate": NaN}}', "NaN"),
        (b'{"format": 1, "entities": [{"id": "\\ud800"}]}', "surrogate"),
        (b'{"format": 1, "assets": {"tree": {"kind": "model", "path": "tree.glb"}}}', 'asset "tree"'),
        ('{"format": 1, "entities": [{"id": "é"}]}'.encode("latin-1"), "save it as UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_file_that_is_no_scene_is_explained(project, content, words):
    project.scene().write_bytes(content)
    [problem] = check(project.root)
    assert problem.startswith(SCENE) and words in problem


def test_check_names_every_mistake_in_every_scene_once(project):
    broken = {"components": [part("mseh")]}
    copies = [{"id": f"copy-{n}", "prefab": "broken"} for n in range(3)]
    project.scene(project.entity("a", colider={}, lihgt={}), *copies, prefabs={"broken": broken}, sede=1)
    project.scene({"id": "b", "scael": 2}, name="other")
    problems = check(project.root)
    assert len(problems) == 5
    assert all(any(word in problem for problem in problems) for word in ("colider", "lihgt", "mseh", "sede", "scael"))


def test_a_sound_project_has_no_problems(yard):
    assert check(yard) == []


def test_files_saved_on_windows_load(project):
    project.write("règles.py", "").write_bytes("import talos\r\nclass É(talos.Behavior): ...\r\n".encode("utf-8-sig"))
    path = project.scene({**project.entity("zoë", script={"module": ".\\règles.py"}), "name": "Zoë"})
    for file, text in [
        (path, json.dumps(json.loads(path.read_text()), indent=1, ensure_ascii=False)),
        (project.root / "talos.toml", f'name = "Café"\nscene = "{SCENE}"\n'),
    ]:
        file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    game = project.load()
    assert (game["zoë"].name, game.project.name, "É" in game["zoë"]) == ("Zoë", "Café", True)


def test_a_parent_may_come_after_its_child(project):
    project.scene({"id": "hat", "parent": "head", "position": [0, 1, 0]}, {"id": "head", "position": [0, 2, 0]})
    game = project.load()
    assert game["hat"].world_position == (0, 3, 0)
    assert game.world.handles().tolist() == [game["hat"].handle, game["head"].handle]


def test_a_rotation_is_made_a_unit(project):
    project.scene({"id": "a", "rotation": [0, 2, 0, 0]})
    assert project.load()["a"].rotation == talos.Quat(0, 1, 0, 0)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "coin", "script", "player", "\0"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["type", "state", "x"]), inner),
    max_leaves=4,
)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_edit_to_a_scene_crashes_check(yard, data):
    edited = deepcopy(scene := json.loads((yard / SCENE).read_text()))
    *path, last = data.draw(st.sampled_from(list(places(scene))[1:]))
    target = edited
    for key in path:
        target = target[key]
    target[last] = data.draw(JSON)
    (yard / "edited.json").write_text(json.dumps(edited))
    assert all(problem.startswith("edited.json: ") for problem in check(yard / "edited.json"))

import pytest

import talos
from talos import TalosError

MOVER = '''
import enum
import talos

class Mood(enum.Enum):
    CALM = 1
    WILD = 2

@talos.component
class HitPoints:
    """What it can take."""
    left: int = 3
    mood: Mood = Mood.CALM

class Mover(talos.Behavior):
    top_speed: float = 1.0
    heading: talos.Vec3 = talos.Vec3(0, 0, 1)
    awake: bool = True
    friend: talos.Entity | None = None
'''


def properties(call, id, component):
    return call("get_component", id=id, component=component)["properties"]


def test_a_component_is_shown_with_its_defaults_kinds_and_options(call):
    light = call("get_component", id="lamp", component="light")
    fields = {field["name"]: field for field in light["fields"]}
    assert (light["properties"]["intensity"], light["properties"]["angle"]) == (5, 60)
    assert light["authored"] == ["kind", "intensity", "range"]
    assert fields["kind"]["options"] == ["directional", "point", "spot"]
    assert (fields["on"]["readonly"], fields["range"]["kind"]) == (True, "float")


def test_every_listed_component_is_described_and_is_added_or_refused_with_a_reason(call):
    call("create_object", id="probe")
    added = set()
    for entry in call("list_addable_components")["components"]:
        assert "fields" in call("list_addable_components", component=entry["name"])
        try:
            call("add_component", id="probe", component=entry["name"])
        except TalosError:
            continue
        given = {key: value for key, value in properties(call, "probe", entry["name"]).items() if value is not None}
        if given:  # what is read can be written back
            call("set_component", id="probe", component=entry["name"], properties=given)
        call("remove_component", id="probe", component=entry["name"])
        added.add(entry["name"])
    assert {"mesh", "collider", "camera", "velocity", "behaviors/blink.py"} <= added


@pytest.mark.parametrize(
    ("component", "key", "text", "value"),
    [
        ("TransformComponent", "position", "2 3 4", [2, 3, 4]),
        ("transform", "rotation", "0 0 1 0", [0, 1, 0, 0]),
        ("transform", "rotation", "[0, 0, 1, 0]", [0, 0, 1, 0]),
        ("transform", "scale", "2", 2),
        ("entity", "static", "1", True),
        ("entity", "name", "1 2 3", "1 2 3"),
        ("entity", "tags", "a,b", ["a", "b"]),
        ("light", "intensity", "2.5", 2.5),
        ("light", "kind", "2", "spot"),
        ("light", "color", "1 0 0.5", [1, 0, 0.5]),
        ("light", "color", "1 0 0.5 1", [1, 0, 0.5, 1]),
    ],
)
def test_values_may_come_as_text(call, component, key, text, value):
    call("set_component", id="lamp", component=component, **{key: text})
    assert properties(call, "lamp", component)[key] == value


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [({"rang": 1}, 'did you mean "range"'), ({"on": False}, "running game"), ({"range": -1}, "range")],
)
def test_one_wrong_property_sets_none(call, wrong, reason):
    with pytest.raises(TalosError, match=reason):
        call("set_component", id="lamp", component="light", properties={"intensity": 1, **wrong})
    assert properties(call, "lamp", "light")["intensity"] == 5


def test_an_instance_overrides_only_what_is_set_and_null_takes_that_back(call):
    call("set_component", id="coin-1", component="mesh", material="red")
    assert call("get_component", id="coin-1", component="mesh")["authored"] == ["material"]
    assert [properties(call, id, "mesh")["material"] for id in ("coin-1", "coin-2")] == ["red", "gold"]
    with pytest.raises(TalosError, match="open_prefab"):
        call("remove_component", id="coin-1", component="mesh")
    call("set_component", id="coin-1", component="mesh", properties={"material": None})
    assert not call.host.editor.dirty


def test_a_projects_own_behaviours_and_components_are_edited_like_any(call, yard):
    call("write_project_file", path="behaviors/walker.py", content=MOVER)
    listed = {entry["name"]: entry for entry in call("list_addable_components")["components"]}
    assert (listed["hit_points"]["summary"], listed["behaviors/walker.py"]["kind"]) == ("What it can take.", "behavior")
    with pytest.raises(TalosError, match=r"behaviors/walker\.py"):
        call("add_component", id="wall", component="hit_points")
    call("add_component", id="wall", component="Mover", topSpeed="2", heading="1 0 0", awake="0", friend="lamp")
    call("add_component", id="wall", component="HitPoints", left="7", mood="WILD")
    call("save_scene")
    with talos.load(yard) as game:
        mover, health = game["wall"]["Mover"], game["wall"]["hit_points"]
        assert (mover.top_speed, mover.heading.x, mover.awake, mover.friend.id) == (2, 1, False, "lamp")
        assert (health.left, health.mood.name) == (7, "WILD")


def test_a_behaviour_may_be_spelt_as_a_scene_spells_it(call):
    call("add_component", id="wall", component="script", module="behaviors/chute.py", state={"limit": 2})
    assert properties(call, "wall", "script")["limit"] == 2
    with pytest.raises(TalosError, match="already"):
        call("add_component", id="wall", component="chute")


def test_code_is_read_again_once_it_changes_and_a_mistake_in_it_is_placed(call):
    call("write_project_file", path="walker.py", content=MOVER)
    call("add_component", id="wall", component="walker")
    call("write_project_file", path="walker.py", content=MOVER + "    stride: int = 4\n")
    assert properties(call, "wall", "walker")["stride"] == 4
    call("write_project_file", path="walker.py", content="def broken(:\n")
    with pytest.raises(TalosError, match=r"walker\.py:1: SyntaxError"):
        call("add_component", id="lamp", component="walker")
    call("create_object", id="unrelated")


def test_code_that_exits_as_it_is_imported_does_not_end_the_host(call):
    call("write_project_file", path="walker.py", content=MOVER + "raise SystemExit\n")
    with pytest.raises(TalosError, match="tried to end the process"):
        call("add_component", id="wall", component="walker")
    assert any("problem" in entry for entry in call("list_addable_components")["components"])

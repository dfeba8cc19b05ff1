"""Stepping a game, reading and writing it, and taking it back."""

import pytest

from talos import TalosError
from talos.agents.results import result_of
from talos.agents.toolbox import tools

FORWARD = [{"type": "axis", "name": "move", "value": [0, 1], "frames": 600}]


def names(answer):
    return [event.get("name") or event.get("event") or event["type"] for event in answer["events"]]


def test_a_step_answers_with_the_entities_and_only_the_new_events(live):
    answer = live("step", ticks="60", input=FORWARD, entities="player,coin-1")
    assert (answer["frame"], answer["stepped"], answer["paused"]) == (60, 60, True)
    [player] = answer["entities"]  # the coin has been picked up
    assert player["position"][2] < -3
    assert "coin-touched" in names(answer)
    assert live("step", ticks=0)["events"] == []


def test_a_small_answer_drops_collisions_first_and_counts_them(live):
    answer = live("step", ticks=200, input=FORWARD, events=2)
    assert "collision" not in names(answer)
    assert answer["events_omitted"] > 2


@pytest.mark.parametrize(
    "until",
    [
        "coin-touched",
        {"hud": "score", "at_least": 1},
        '{"hud": "score", "equals": "1"}',
        {"entity": "coin-1", "gone": True},
        {"entity": "player", "near": "0 0 -3", "within": 0.6},
        {"entity": "player", "near": "coin-2", "within": 3.6},
    ],
)
def test_a_step_stops_at_a_condition(live, until):
    answer = live("step", input=FORWARD, until=until)
    assert answer["until_met"]
    assert 25 < answer["stepped"] == answer["frame"] < 55


def test_a_condition_that_never_holds_ends_with_the_ticks(live):
    answer = live("step", ticks=5, until="never")
    assert (answer["stepped"], answer["until_met"]) == (5, False)


@pytest.mark.parametrize(("until", "hint"), [({"hud": "scor"}, 'did you mean "score"'), ("colision", '"collision"')])
def test_a_misspelt_condition_gets_the_nearest_name(live, until, hint):
    live("step", ticks=120)
    assert hint in live("step", ticks=1, until=until)["hint"]


def test_one_input_event_needs_no_list(live):
    assert live("step", input=FORWARD[0])["input"]["accepted"] == 1


def test_the_hierarchy_takes_a_component_as_the_edit_world_spells_it(live):
    assert "ball" in live("runtime_hierarchy", component="RigidBodyComponent")["ids"]


def test_a_refusal_does_not_speak_of_the_route_behind_the_tool(live):
    [text] = result_of(tools()["raycast"], live.host, {"from": "0 0 0", "dir": "0 0 0"})["content"]
    assert "dir" in text["text"] and "POST" not in text["text"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"entities": ["playr"]}, 'did you mean "player"'),
        ({"until": {"entity": "playr", "gone": True}}, 'did you mean "player"'),
        ({"until": {"entity": "player"}}, "one of `near` and `gone`"),
        ({"until": {"hud": "score", "event": "x"}}, "exactly one"),
        ({"ticks": -1}, "ticks"),
    ],
)
def test_a_wrong_step_runs_no_tick(live, arguments, words):
    with pytest.raises(TalosError, match=words):
        live("step", **arguments)
    assert live("get_state")["frame"] == 0


def test_a_long_step_can_be_cancelled(live):
    live.host.cancelled.set()
    try:
        with pytest.raises(TalosError, match="cancelled after 120 ticks"):
            live("step", ticks=36_000)
    finally:
        live.host.cancelled.clear()


def test_the_clock_is_resumed_and_paused(live):
    live("resume")
    assert live("get_state")["play_mode"] == "playing"
    live("pause")
    assert live("get_state")["play_mode"] == "paused"


def test_the_hierarchy_pages_and_filters(live):
    first = live("runtime_hierarchy", limit=6)
    rest = live("runtime_hierarchy", offset=first["next_offset"])
    assert len({*first["ids"], *rest["ids"]}) == first["total"] == 10
    assert "next_offset" not in rest
    assert live("runtime_hierarchy", tag="pickup", fields="position")["entities"][0]["position"] == [0, 0.9, -3]


def test_the_selected_entity_is_described_with_its_present_values(live):
    live("step", ticks=5)
    live("runtime_select", id="player")
    assert live("runtime_state")["components"]["controller"]["grounded"] is True
    assert live("runtime_state", id="lamp")["scripts"][0]["state"]["ticks"] == 5
    live("runtime_select", id="")
    with pytest.raises(TalosError, match="runtime_select"):
        live("runtime_state")


@pytest.mark.parametrize(
    ("id", "component", "field", "given", "held"),
    [
        ("lamp", "transform", "position", "2 3 4", [2, 3, 4]),
        ("lamp", "transform", "rotation", "0 0 1 0", [0, 1, 0, 0]),
        ("lamp", "transform", "rotation", [0, 0, 1, 0], [0, 0, 1, 0]),
        ("lamp", "light", "range", "2.5", 2.5),
        ("lamp", "LightComponent", "range", "2.5", 2.5),
        ("ball", "RigidBody", "mass", "4", 4),
        ("lamp", "behaviors/blink.py", "ticks", "7", 7),
        ("eye", "camera", "primary", "0", False),
        ("lamp", "Blink", "ticks", "7", 7),
        ("ball", "velocity", "linear", "0 5 0", [0, 5, 0]),
    ],
)
def test_a_property_is_written_as_json_or_as_a_string(live, id, component, field, given, held):
    live("set_runtime_property", id=id, component=component, property=field, value=given)
    assert live("runtime_state", id=id, component=component)["components"][component][field] == held
    assert not live("get_state")["dirty"]


def test_a_behaviour_is_named_by_its_file_too_and_a_wrong_field_is_refused(live):
    live("set_runtime_property", id="lamp", component="blink", properties={"ticks": 9})
    assert live("runtime_state", id="lamp")["scripts"][0]["state"]["ticks"] == 9
    with pytest.raises(TalosError, match='did you mean "speed"'):
        live("set_runtime_property", id="player", component="controller", property="sped", value=1)


def test_console_variables_are_listed_and_tuned(live):
    assert live("set_cvar", name="lives", value="5")["was"] == 3
    live("set_cvar", name="god", value="1")
    assert live("set_cvar")["cvars"] == {"lives": 5, "god": True}
    with pytest.raises(TalosError, match='did you mean "lives"'):
        live("set_cvar", name="lifes", value=1)
    with pytest.raises(TalosError, match="lives"):
        live("set_cvar", name="lives", value=-1)


def test_input_waits_for_the_next_tick(live):
    assert "jump" in live("send_input")["input"]["contexts"]["play"]
    assert live("send_input", input=[*FORWARD, {"type": "action", "name": "fly", "held": True}])["unbound"] == ["fly"]
    assert live("step", ticks=10, entities=["player"])["entities"][0]["position"][2] < -0.1


def test_the_world_answers_questions(live):
    assert live("raycast", **{"from": "0 1 0", "dir": "1 0 0", "exclude": "player"})["hit"]["entity"] == "wall"
    assert live("raycast", **{"from": [0, 50, 0], "dir": [0, 1, 0]})["hit"] is None
    assert live("find_path", **{"from": [0, 0, 0], "to": [12, 0, 0]})["length"] > 14
    live("teleport", id="player", position="4 0 4")
    assert live("get_feel", section="player")["player"]["position"][0] == 4


def test_the_profile_names_the_costliest_spans(live):
    live("step", ticks=5)
    profile = live("get_profile", limit=3)
    assert len(profile["spans"]) == 3 < profile["total_spans"]


def test_a_saved_state_and_a_rewind_are_exact(live):
    game = live.host.player.game
    live("step", ticks=20, input=FORWARD)
    live("save_state")
    live("save_state", path="out/a state.json")
    then = game.state_hash()
    for tool, arguments in [
        ("rewind", {"ticks": 40}),
        ("restore_state", {}),
        ("restore_state", {"path": "out/a state.json"}),
    ]:
        live("step", ticks=40)
        assert live(tool, **arguments)["frame"] == 20
        assert game.state_hash() == then


def test_a_state_is_never_saved_over_a_scene(live):
    with pytest.raises(TalosError, match="not a saved state"):
        live("save_state", path="scenes/main.scene.json")
    with pytest.raises(TalosError, match='did you mean "start"'):
        live("restore_state", name="strat")


def test_a_changed_behaviour_runs_in_the_next_step_and_a_broken_one_does_not(live):
    file = live.host.path / "behaviors/blink.py"
    source = file.read_text()

    def ticks():
        return live("step", entities=["lamp"])["entities"][0]["script"]["state"]["ticks"]

    try:
        file.write_text(source.replace("+= 1", "+= 100"))
        assert ticks() == 100
        file.write_text("def broken(:\n" + source)
        with pytest.raises(TalosError, match=r"(?s)old version.*behaviors/blink.py:1"):
            live("reload_script", id="lamp")
        assert ticks() == 200
        live("get_ui_layout")
        assert live("step", ticks=0)["events"] == []  # it is not tried again until it changes
    finally:
        file.write_text(source)
    assert live("reload_script")["reloaded"] == ["behaviors/blink.py"]

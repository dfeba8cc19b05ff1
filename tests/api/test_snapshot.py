import base64
import json

import pytest
from pytest import approx

import talos


def entity(state, id):
    return next(each for each in state["entities"] if each["id"] == id)


def flipped(state, part):
    data = bytearray(base64.b64decode(state[part]["data"]))
    data[len(data) // 2] ^= 1
    state[part]["data"] = base64.b64encode(data).decode()


@pytest.fixture
def state(api):
    api.walk([0, 1], 100)
    return api.get("/snapshot")


def test_a_snapshot_shows_what_entities_does(api, state):
    listed = api.get("/entities")
    assert [each["id"] for each in state["entities"]] == [each["id"] for each in listed]
    for saved, live in zip(state["entities"], listed, strict=True):
        live.get("script", {}).pop("enabled", None)
        keys = ("name", "tags", "velocity", "overrides", "script", *(() if "parent" in live else ("position", "scale")))
        assert [saved.get(key) for key in keys] == [live.get(key) for key in keys]
    assert (state["format"], state["frame"], state["time"]) == (1, 100, approx(100 / 60))
    assert state["hud"] == dict(api.game.hud) and "session_paused" not in state


def test_another_server_has_the_same_future_and_the_same_bytes(api, state, serve, yard):
    other = serve(yard)
    assert other.post("/snapshot", **state) == {"restored": True, "frame": 100}
    assert other.get("/entities") == api.get("/entities")
    for each in (api, other):
        each.walk([0, 1], 120)
    assert other.call("GET", "/snapshot").body == api.call("GET", "/snapshot").body
    assert other.get("/hash") == {"hash": api.game.state_hash(), "frame": 220}


def test_a_restore_takes_the_frame_back_but_not_the_revision_or_the_events(api, state):
    api.walk([0, 1], 100)
    revision, events = int(api.call("GET", "/frame").stamp.split(".")[2]), api.get("/events")
    stamp = api.call("POST", "/snapshot", state).stamp
    assert stamp.split(".")[1:3] == ["100", str(revision + 1)] and api.get("/events") == events
    assert api.get(f"/snapshot?at={stamp}") == state
    api.post("/time", step=1)
    assert api.call("GET", f"/snapshot?at={stamp}").error == (409, "stale_stamp")


@pytest.mark.parametrize("dropped", [(), ("opaque",), ("engine", "format")])
def test_edited_fields_win(api, state, dropped):
    ball = entity(state, "ball")
    ball.update(position=[2, 9, 2], name="Orb", tags=["round"], velocity={"linear": [6, 0, 0], "angular": [0, 0, 0]})
    entity(state, "chute")["script"]["state"]["dropped"] = 2
    entity(state, "lamp")["overrides"] = {"light": {"intensity": 3.0, "color": [1.0, 0.0, 0.0]}}
    state.update(frame=600, time=10, rng_seed=5, hud={"score": None}, goals=[{**state["goals"][0], "reached": True}])
    api.post("/snapshot", **{key: value for key, value in state.items() if key not in dropped})
    again = api.get("/snapshot")
    for key in state.keys() - {"engine", "opaque"}:
        assert again[key] == state[key]
    api.post("/time", step=1)
    assert api.get("/entity/ball")["position"] == approx([2.1, 9, 2], abs=0.01)


def test_an_entity_without_overrides_goes_back_to_how_it_was_authored(api):
    def lamp(work):
        return api.runner.submit(lambda: work(api.game["lamp"])).result()

    authored = lamp(lambda lamp: lamp[talos.Light].intensity)
    lamp(lambda lamp: lamp.set("light", intensity=40, on=False))
    state = api.get("/snapshot")
    del entity(state, "lamp")["overrides"]
    api.post("/snapshot", **state)
    assert lamp(lambda lamp: (lamp[talos.Light].intensity, lamp[talos.Light].on)) == (authored, True)
    assert "overrides" not in api.get("/entity/lamp")


def test_a_pause_is_put_back_and_a_time_that_is_behind_is_kept(api, state):
    api.post("/snapshot", **{**state, "session_paused": True, "time": 1})
    api.post("/time", step=5)
    held = api.get("/snapshot")
    assert (held["frame"], held["time"], held["session_paused"]) == (105, approx(1), True)
    api.post("/snapshot", **{**state, "time": 99})
    assert api.get("/snapshot") == state


@pytest.mark.parametrize("other", [{"solver": "0.1"}, {"version": 2}])
def test_another_solvers_bytes_are_dropped_with_a_warning(api, state, caplog, other):
    api.post("/time", step=1)
    expected = api.get("/entity/crate%232")["position"]
    api.post("/snapshot", **{**state, "opaque": {**state["opaque"], **other}})
    api.post("/time", step=1)
    assert "bodies are made again" in caplog.text
    assert api.get("/entity/crate%232")["position"] == approx(expected, abs=0.02)


def test_what_the_project_has_lost_is_skipped_and_counted(project, serve):
    project.write("ghost.py", "import talos\nclass Ghost(talos.Behavior):\n    boos: int = 0")
    stays = [project.entity("ball", collider={}, rigidbody={}), project.entity("plain")]
    goes = [project.entity("wall", collider={}), {"id": "torch", "parent": "wall"}]
    project.scene(*stays, *goes, project.entity("ghost", script={"module": "ghost.py"}))
    state = serve(project.root).get("/snapshot")
    (project.root / "ghost.py").unlink()
    project.scene(*stays, project.entity("ghost"))
    api = serve(project.root)
    assert api.post("/snapshot", **state) == {"restored": True, "frame": 0, "skipped": 3}
    api.post("/time", step=2)
    assert api.ids() == ["ball", "plain"]
    project.scene(project.entity("stranger"))
    assert serve(project.root).call("POST", "/snapshot", state).error == (400, "bad_request")


def test_an_entity_whose_component_is_gone_is_skipped(project, serve):
    project.write(
        "rust.py", "import talos\n@talos.component\nclass Rust:\n    depth: int = 0\nclass R(talos.Behavior): ..."
    )
    project.scene(project.entity("nail", rust={}), project.entity("plank", script={"module": "rust.py"}))
    state = serve(project.root).get("/snapshot")
    project.write("rust.py", "import talos\nclass R(talos.Behavior): ...")
    project.scene(project.entity("nail"), project.entity("plank", script={"module": "rust.py"}))
    api = serve(project.root)
    assert api.post("/snapshot", **state)["skipped"] == 1 and api.ids() == ["plank"]


def test_a_state_of_another_scene_switches_to_it_with_its_edits(project, serve):
    project.scene({"id": "hall"})
    project.scene(project.entity("ball", collider={}, rigidbody={}), name="cellar")
    state, api = serve(project.root / "scenes/cellar.scene.json").get("/snapshot"), serve(project.root)
    entity(state, "ball")["position"] = [1, 2, 3]
    assert api.call("POST", "/snapshot", state).stamp.startswith("2.0.")
    assert [(each["id"], each["position"]) for each in api.get("/entities")] == [("ball", [1, 2, 3])]


def test_a_game_with_no_entities_is_restored(serve):
    api = serve(lambda game: None)
    state = api.get("/snapshot")
    api.post("/time", step=3)
    assert api.post("/snapshot", **state) == {"restored": True, "frame": 0} and "opaque" not in state


def test_one_edit_is_found_among_many_entities_and_a_mistake_is_placed(serve):
    api = serve(lambda game: [game.spawn(id=f"e{n}", position=(n, 0.1, 0)) for n in range(700)])
    state = api.get("/snapshot")
    state["entities"][333]["position"][1] = 5
    api.post("/snapshot", **state)
    assert api.get("/snapshot")["entities"] == state["entities"]
    for last, words in (({"id": "e0"}, "twice"), ({"id": "e699", "scale": 1}, "$[699].scale")):
        state["entities"][699] = last
        assert words in api.call("POST", "/snapshot", state).json["message"]


SPOILT = {
    "`opaque` is damaged": lambda state: flipped(state, "opaque"),
    "`engine` is damaged": lambda state: flipped(state, "engine"),
    "not the one": lambda state: state["opaque"].update(digest="00"),
    "format 2": lambda state: state.update(format=2),
    "no entity": lambda state: state.update(entities=[{"id": "stranger"}]),
    "200,000": lambda state: state.update(entities=[{"id": "a"}] * 200_001),
    "twice": lambda state: state["entities"].append({"id": "ball"}),
    "$.frame": lambda state: state.update(frame=-1),
    "rng_seed": lambda state: state.update(rng_seed=-1),
    "64 bits": lambda state: state.update(hud={"score": 2**64}),
    '"ball": position: must be 3 finite': lambda state: entity(state, "ball").update(position=[1e39, 0, 0]),
    "physics needs": lambda state: entity(state, "ball").update(position=[1e30, 0, 0]),
    "quaternion": lambda state: entity(state, "lamp").update(rotation=[0, 0, 0, 0]),
    'unknown prop "onn"': lambda state: entity(state, "lamp").update(overrides={"light": {"onn": True}}),
    "Chute.dropped": lambda state: entity(state, "chute")["script"]["state"].update(dropped="many"),
    'did you mean "dropped"': lambda state: entity(state, "chute")["script"]["state"].update(droped=1),
    "no behaviour": lambda state: entity(state, "ball").update(script={"module": "other.py"}),
}


def test_a_refused_body_says_why_and_changes_nothing(api, state):
    api.post("/time", step=20)
    before = api.call("GET", "/hash")
    for words, spoil in SPOILT.items():
        body = json.loads(json.dumps(state))
        spoil(body)
        reply = api.call("POST", "/snapshot", body)
        assert reply.error == (400, "bad_request") and words in reply.json["message"]
    after = api.call("GET", "/hash")
    assert (after.body, after.stamp) == (before.body, before.stamp)


def test_nan_is_shown_as_0_and_comes_back_as_nan(serve):
    def setup(game):
        game.world.get(game.spawn(id="lost").handle, talos.Transform).position = (float("nan"), 1, 2)

    api = serve(setup)
    before, state = api.get("/hash"), api.get("/snapshot")
    api.post("/snapshot", **state)
    assert state["entities"][0]["position"] == [0, 1, 2] and api.get("/hash") == before


@pytest.mark.parametrize("edit", [{"frame": 0}, {"frame": 900, "time": 99}, {"frame": 900}, {"time": 0.1}])
def test_timers_and_tweens_keep_their_places_when_the_clock_is_edited(serve, edit):
    def setup(game):
        game.tween(game.spawn(id="door"), "position.y", 6, 1)
        game.after(1, "rang")

    api = serve(setup)
    api.post("/time", step=30)
    api.post("/snapshot", **api.get("/snapshot") | edit)
    api.post("/time", step=20)
    assert (api.game["door"].position.y, api.game.events.named("rang")) == (approx(5), [])
    api.post("/time", step=10)
    assert len(api.game.events.named("rang")) == 1

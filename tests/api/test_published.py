import enum
from dataclasses import field

import pytest
from pytest import approx

import talos
from talos import Transform, Vec3


class Mood(enum.Enum):
    CALM = "calm"
    CROSS = "cross"


@talos.component
class Herder:
    stamina: float = 0.9
    mood: Mood = Mood.CALM
    dog: talos.Handle = 0
    flock: list[str] = field(default_factory=list)


def test_entities_come_in_spawn_order_with_the_scene_s_words(api):
    assert api.ids()[:4] == ["floor", "wall", "player", "coin-1"]
    assert api.get("/entity/wall") == {
        "id": "wall",
        "name": "wall",
        "tags": [],
        "position": [8, 1.5, 0],
        "rotation": [0, 0, 0, 1],
        "scale": [1, 3, 12],
        "static": True,
        "components": [
            {"type": "mesh", "props": {"asset": "cube", "material": "red"}},
            {"type": "collider", "props": {}},
        ],
        "frame": 0,
    }


def test_entities_narrow_by_id_name_tag_component_and_place(api):
    api.post("/time", step=100)
    assert api.ids("id=crate%23*,wall,ghost") == ["wall", "crate#1", "crate#2", "crate#3"]
    assert api.ids("name=Co*") == api.ids("id=coin-?") == api.ids("component=trigger") == ["coin-1", "coin-2"]
    assert api.ids("tag=moving") == ["player", "ball"]
    assert api.ids("tag=moving&tag=player") == ["player"]
    assert api.ids("component=script&component=light") == ["lamp"]
    assert api.ids("near=0,1,-3,1") == api.ids("inside=0,0.9,-3,0,0.9,-3") == ["coin-1"]
    assert api.ids("tag=nothing") == api.ids("component=nothing") == api.ids("id=coin-[12]*") == []


def test_fields_keep_only_what_was_asked_for(api):
    assert set(api.get("/entities?id=ball&fields=transform")[0]) == {"id", "position", "rotation", "scale"}
    assert api.get("/entities?id=player&fields=name,anim") == [{"id": "player", "name": "Player"}]


def test_pages_join_up_to_the_whole(serve):
    api = serve(lambda game: game.world.spawn_batch(700, Transform()))
    ids, cursor = [], "0"
    while cursor is not None:
        reply = api.call("GET", f"/entities?limit=300&cursor={cursor}")
        ids += [entity["id"] for entity in reply.json]
        cursor = reply.headers["x-argus-next-cursor"]
    assert ids == [f"entity#{n}" for n in range(1, 701)] and reply.headers["x-argus-total"] == "700"
    assert api.get("/entities?cursor=700") == []


@pytest.mark.parametrize(
    "query",
    [
        "near=1,2",
        "near=0,0,0,-1",
        "near=nan,0,0,1",
        "inside=a",
        "inside=1,0,0,0,0,0",
        "fields=colour",
        "limit=-1",
        "cursor=x",
        "limit=1&limit=2",
        "at=soon",
        "id=" + "*," * 65,
    ],
)
def test_a_malformed_parameter_is_named(bare, query):
    reply = bare.call("GET", f"/entities?{query}")
    assert reply.error == (400, "bad_request") and f"`{query.partition('=')[0]}`" in reply.json["message"]


def test_an_id_is_found_only_as_it_is_spelt(serve):
    api = serve(lambda game: [game.spawn(id="hall/café 1"), game.spawn()])
    assert api.get("/entity/hall%2Fcaf%C3%A9%201")["id"] == "hall/café 1"
    assert api.get("/entity/entity%232")["id"] == "entity#2"
    for id in ("entity%231", "entity%2302", "entity%23", "entity"):
        assert api.call("GET", f"/entity/{id}").error == (404, "not_found")


def test_what_was_authored_stays_apart_from_what_a_behaviour_set(api):
    authored = api.get("/entity/lamp")["components"]
    api.post("/time", step=30)
    lamp = api.get("/entity/lamp")
    assert (lamp["components"], lamp["overrides"]) == (authored, {"light": {"on": False}})
    assert lamp["script"] == {"module": "behaviors/blink.py", "state": {"ticks": 30}, "enabled": True}
    api.post("/time", step=30)
    assert api.get("/entity/lamp")["overrides"] == {"light": {"on": True}}


def test_a_falling_body_shows_its_velocity(api):
    api.post("/time", step=30)
    assert api.get("/entity/ball")["velocity"]["linear"] == approx([0, -4.9, 0], abs=0.1)


def test_a_child_is_shown_in_world_space(serve):
    api = serve(lambda game: game.spawn(id="hat", parent=game.spawn(id="head", position=(0, 2, 0)), position=(1, 0, 0)))
    hat = api.get("/entity/hat")
    assert (hat["parent"], hat["position"]) == ("head", [1, 2, 0])
    assert api.ids("near=1,2,0,0.1") == ["hat"]


def test_a_game_s_own_components_are_live_and_show_no_handles(serve):
    def setup(game):
        herder = game.spawn(Herder(dog=game.spawn(id="rex").handle), id="herder")
        game.add_system(lambda game, dt: herder[Herder].flock.append("ewe"))

    api = serve(setup)
    api.post("/time", step=2)
    live = {"herder": {"stamina": 0.9, "mood": "calm", "dog": "rex", "flock": ["ewe", "ewe"]}}
    assert api.get("/entities?component=herder&fields=live") == [{"id": "herder", "live": live}]


def test_a_published_state_does_not_change_as_the_game_goes_on(api):
    before = api.get("/entities")
    state = api.game._plugins["api"].source.feed.state
    lamp, ball = state.entity("lamp"), state.entity("ball")
    api.walk([0, 1], 100)
    assert api.get("/entities") != before
    assert (state.entity("lamp"), state.entity("ball")) == (lamp, ball)
    assert "coin-1" in state and "crate#1" not in state


def test_what_is_not_a_number_is_sent_as_zero_and_counted(serve):
    def setup(game):
        game.world.spawn(Transform(position=Vec3(float("nan"), 1, float("inf"))))
        game.events.emit("odd", {"x": float("nan")})

    api = serve(setup)
    assert api.get("/entities")[0]["position"] == [0, 1, 0]
    assert api.get("/events")[0]["data"] == {"x": 0}
    assert api.get("/perf")["nonfinite_scrubbed"] == 3


def test_perf_describes_the_last_frame(api):
    api.post("/time", step=40, scale=2)
    perf = api.get("/perf")
    assert (perf["frame"], perf["entities"], perf["time_scale"], perf["paused"]) == (40, 11, 2, True)
    assert perf["frame_ms"] > perf["physics_ms"] > 0 and perf["script_ms"] > 0 and perf["bodies"] >= 2
    assert sum(perf["unwired"].values()) == 0

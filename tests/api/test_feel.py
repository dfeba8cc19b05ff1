import math

import jsonschema
import pytest

from talos import Transform, Vec3
from talos.api.mock.world import write_project


@pytest.fixture
def api(serve, tmp_path):
    """Its guards e1, e11 and e21 have animators, and the first two have been asked for a state that they lack."""
    write_project(tmp_path, 30, 0)
    served = serve(tmp_path)
    served.runner.submit(lambda: [served.game.animator(id).set("run") for id in ("e1", "e11")]).result()
    return served


def named(entries):
    return [each["entity"] for each in entries]


def test_the_whole_answer_fits_its_schema_and_changes_nothing(api):
    api.post("/time", step=3)
    before, feel = api.get("/hash"), api.get("/feel")
    assert list(feel) == ["frame", "player", "camera", "animators", "audio", "animator_misses"] and feel["frame"] == 3
    assert (named(feel["animators"]), feel["audio"]["output"]) == (["e1", "e11", "e21"], "silent")
    assert not {"strides", "loop_ranges", "pops"} & feel["animators"][0].keys()
    jsonschema.validate(feel, api.get("/schema/FeelView"))
    assert api.get("/hash") == before


def test_sections_and_fields_narrow_it(api):
    assert list(api.get("/feel?section=audio,player")) == ["frame", "player", "audio"]
    [guard] = api.get("/feel?section=animators&id=e1&fields=states,gait")["animators"]
    assert {"entity", "states", "feet", "foot_joints", "feet_reason"} < guard.keys() and "pose" not in guard
    assert [list(each) for each in api.get("/feel?section=clips&id=e1")["clips"]] == [["entity", "clips", "loop_seams"]]


@pytest.mark.parametrize(
    ("query", "ids"),
    [("id=e?1", ["e11", "e21"]), ("name=Crate", []), ("tag=enemy&component=script&id=e1,floor", ["e1"])],
)
def test_filters_narrow_the_animators_and_the_misses_but_not_the_player(api, query, ids):
    feel = api.get(f"/feel?{query}")
    assert (named(feel["animators"]), named(feel["animator_misses"])) == (ids, [id for id in ids if id != "e21"])
    assert feel["player"]["id"] == "player" and feel["camera"]["entity"] == "eye"


def test_near_finds_an_animator_by_its_place(api):
    x, y, z = api.get("/entity/e11")["position"]
    assert named(api.get(f"/feel?near={x},{y},{z},1")["animators"]) == ["e11"]


@pytest.mark.parametrize("section", ["animators", "clips"])
def test_animators_come_a_page_at_a_time(api, section):
    first, last = (api.call("GET", f"/feel?section={section}&limit=2&cursor={cursor}") for cursor in (0, 2))
    assert (named(first.json[section]), named(last.json[section])) == (["e1", "e11"], ["e21"])
    assert (first.headers["x-argus-total"], first.headers["x-argus-next-cursor"]) == ("3", "2")
    assert "x-argus-next-cursor" not in last.headers


def test_pages_can_be_pinned_to_one_state(api):
    stamp = api.call("GET", "/feel").stamp
    assert api.call("GET", f"/feel?at={stamp}").stamp == stamp
    api.post("/time", step=1)
    assert api.call("GET", f"/feel?at={stamp}").json["error"] == "stale_stamp"


def test_a_wrong_word_is_refused_with_the_right_ones(api):
    for query, hint in [("section=smell", "animator_misses, clips"), ("fields=anim", "pops, gait"), ("near=1", "x,y")]:
        reply = api.call("GET", f"/feel?{query}")
        assert reply.error == (400, "bad_request") and hint in reply.json["message"]


def test_a_place_that_is_not_a_number_is_sent_as_zero(api):
    def spoil():
        api.game.world.get(api.game["e1"].handle, Transform).position = Vec3(math.nan, 0, 0)

    api.runner.submit(spoil).result()
    [guard] = api.get("/feel?id=e1")["animators"]
    assert guard["position"][0] == guard["feet"][0][0] == 0

import numpy as np
import pytest

from talos import Transform
from talos.api.live.numbers import Scrubber
from talos.api.source import TraceQuery
from talos.api.trace import POSE, Row, Trace, Traced


def frames(api, query=""):
    return [frame["frame"] for frame in api.get(f"/trace?{query}")]


def newest(api):
    return api.get("/trace?frames=1")[0]


def tick_after(api, change):
    """Return the deltas of a tick that follows `change(game)`."""
    api.runner.submit(lambda: change(api.game)).result(60)
    api.post("/time", step=1)
    return newest(api)["transforms"]


def crowd(count):
    def drift(game, dt):
        for (poses,) in game.world.query(Transform).tables():
            poses.position[:, 0] += 1

    return lambda game: (game.world.spawn_batch(count, Transform()), game.add_system(drift))


def test_a_keyframe_and_its_deltas_rebuild_the_present(api):
    api.walk([0, 1], 100)
    trace = api.get("/trace")
    assert [frame["frame"] for frame in trace if frame["keyframe"]] == [60]
    rebuilt = {}
    for frame in trace[19:]:
        for delta in frame["transforms"]:
            rebuilt.setdefault(delta["id"], {}).update(delta)
    present = {entity["id"]: entity for entity in api.get("/entities?fields=transform,static")}
    moving = {id: entity for id, entity in present.items() if not entity.pop("static")}
    assert {id: pose for id, pose in rebuilt.items() if id in present} == moving
    assert [event for frame in trace for event in frame["events"]] == api.get("/events?since=41") != []


def test_the_ring_keeps_300_frames_and_pages_backwards(bare):
    bare.post("/time", step=310)
    assert frames(bare) == list(range(251, 311))
    assert frames(bare, "frames=2&before=251") == [249, 250]
    assert frames(bare, "frames=99999999999999999999") == list(range(11, 311))
    assert frames(bare, "before=11") == frames(bare, "frames=0") == []
    assert "x-argus-trace-truncated" not in bare.call("GET", "/trace?frames=1000").headers
    for query in ("frames=-1", "frames=many", "before=1.5", "before=1&before=2"):
        assert bare.call("GET", f"/trace?{query}").error == (400, "bad_request")


def test_an_ordinary_frame_holds_only_what_changed(bare):
    whole = {"id": "rock", "position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    assert newest(bare) == {"frame": 0, "keyframe": True, "transforms": [whole], "events": []}

    def write(**fields):
        return tick_after(bare, lambda game: [setattr(game["rock"][Transform], *pair) for pair in fields.items()])

    moved = {"id": "rock", "position": [0.9, 0, 0]}
    assert write(position=(0.9, 0, 0)) == [moved]
    assert write(position=(0.9, 0, 0)) == []
    assert write(rotation=(0, 1, 0, 0)) == [moved | {"rotation": [0, 1, 0, 0]}]
    assert write(scale=(2, 2, 2)) == [moved | {"scale": [2, 2, 2]}]


def test_a_newcomer_is_listed_whole_and_keeps_its_id_once_it_is_gone(bare):
    [delta] = tick_after(bare, lambda game: (game["rock"].despawn(), game.spawn(id='caf\u00e9 "noir"')))
    assert (delta["id"], delta["scale"]) == ('caf\u00e9 "noir"', [1, 1, 1])
    assert [delta["id"] for delta in bare.get("/trace")[0]["transforms"]] == ["rock"]


def test_a_child_moves_with_its_parent_in_world_space(serve):
    api = serve(lambda game: game.spawn(id="rider", position=(0, 1, 0), parent=game.spawn(id="horse")))
    deltas = tick_after(api, lambda game: game["horse"].teleport((5, 0, 0)))
    assert deltas == [{"id": "horse", "position": [5, 0, 0]}, {"id": "rider", "position": [5, 1, 0]}]


def test_a_position_that_is_not_a_number_reads_as_zero_once(bare):
    def spoil(game):
        for (poses,) in game.world.query(Transform).tables():
            poses.position[:, 1] = np.nan

    assert tick_after(bare, spoil) == [{"id": "rock", "position": [0, 0, 0]}]
    assert tick_after(bare, spoil) == []
    assert bare.get("/perf")["nonfinite_scrubbed"] > 0


def test_a_rewind_or_a_restore_starts_the_trace_again_from_a_keyframe(api):
    api.walk([1, 0], 20)
    saved = api.get("/snapshot")
    api.post("/rewind", frame=10)
    api.post("/time", step=1)
    assert [(frame["frame"], frame["keyframe"]) for frame in api.get("/trace")] == [(10, True), (11, False)]
    api.post("/snapshot", **saved)
    [key] = api.get("/trace")
    [player] = [delta for delta in key["transforms"] if delta["id"] == "player"]
    assert (key["frame"], player["position"]) == (20, api.get("/entity/player")["position"])


def test_a_frame_that_is_played_again_is_traced_afresh(bare):
    for x in (1, 2):
        bare.post("/entity/rock/teleport", position=[x, 0, 0])
        bare.post("/time", step=2)
        assert bare.get("/trace?frames=2")[0]["transforms"][0]["position"] == [x, 0, 0]
        bare.post("/rewind", frame=0)


def test_a_scene_that_is_loaded_starts_the_trace_again(api):
    api.post("/time", step=5)
    api.post("/scene", scene="scenes/main.scene.json")
    assert [(frame["frame"], frame["keyframe"]) for frame in api.get("/trace")] == [(0, True)]


def test_edits_keep_the_past(bare):
    bare.post("/time", step=2)
    bare.post("/spawn", id="pebble", position=[1, 0, 0])
    bare.post("/entity/rock/despawn")
    bare.post("/time", step=1)
    assert (frames(bare), [delta["id"] for delta in newest(bare)["transforms"]]) == ([0, 1, 2, 3], ["pebble"])


def test_a_write_between_ticks_keeps_the_past_and_shows_in_the_next_frame(bare):
    bare.post("/time", step=2)
    bare.post("/entity/rock/teleport", position=[1, 2, 3])
    bare.post("/time", step=1)
    assert (frames(bare), newest(bare)["transforms"]) == ([0, 1, 2, 3], [{"id": "rock", "position": [1, 2, 3]}])


def test_a_page_keeps_the_newest_frames_that_fit(serve):
    api = serve(crowd(25_000))
    api.post("/time", step=4)
    reply = api.call("GET", "/trace")
    assert ([frame["frame"] for frame in reply.json], reply.headers["x-argus-trace-truncated"]) == ([3, 4], "3")
    assert reply.json[1]["transforms"][-1] == {"id": "entity#25000", "position": [4, 0, 0]}


def test_a_frame_too_large_for_a_page_says_how_many_it_left_out(serve):
    frame = newest(serve(crowd(60_005)))
    assert (len(frame["transforms"]), frame["omitted"]) == (60_000, 5)


@pytest.mark.parametrize(("rows", "events"), [(100, b""), (0, b"0" * 7200)])
def test_the_ring_stays_within_its_bytes(rows, events):
    trace = Trace(Scrubber(), lambda: None, budget=25_000)
    for frame in range(10):
        trace.append(
            Traced(frame, False, np.zeros((rows, len(Row)), np.int64), np.zeros((rows, POSE), np.float32), 0, events)
        )
    assert trace.size == 3 * 7200
    assert trace.page(TraceQuery(60, before=7), 9).json == b"[]"


def test_ids_stay_right_as_named_entities_come_and_go_between_pages(bare):
    for id in ('un "café"', "zinc", "apple"):
        assert [delta["id"] for delta in tick_after(bare, lambda game, id=id: game.spawn(id=id))] == [id]
    listed = [delta["id"] for frame in bare.get("/trace") for delta in frame["transforms"]]
    assert listed == ["rock", 'un "café"', "zinc", "apple"]

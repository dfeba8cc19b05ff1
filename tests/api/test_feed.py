from concurrent.futures import ThreadPoolExecutor, as_completed

from talos.wire import StateStamp


def stamp_of(reply):
    return StateStamp._parse(reply.stamp)


def test_events_are_gapless_and_narrow_by_seq_frame_kind_and_count(api):
    api.walk([0, 1], 200)
    events = api.get("/events")
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert api.get("/events?after_seq=3") == events[3:]
    assert api.get("/events?after_seq=3&limit=2") == events[3:5]
    assert api.get(f"/events?since={events[-1]['frame']}") == [e for e in events if e["frame"] == events[-1]["frame"]]
    assert [event["data"]["score"] for event in api.get("/events?filter=score-changed")] == [1, 2]
    assert {event["type"] for event in api.get("/events?filter=trigger,score-changed")} == {"trigger", "custom"}


def test_only_the_last_1024_events_are_kept(serve):
    api = serve(lambda game: game.add_system(lambda game, dt: game.events.emit("tick")))
    api.post("/time", step=1030)
    assert [event["seq"] for event in api.get("/events")] == list(range(7, 1031))


def test_a_stamp_moves_with_changes_and_not_with_reads(api):
    first = stamp_of(api.call("GET", "/frame"))
    assert stamp_of(api.call("GET", "/entities")) == stamp_of(api.call("POST", "/time", {})) == first
    pressed = stamp_of(api.call("POST", "/input", {"actions": [{"type": "key", "code": "E", "down": True}]}))
    assert (pressed.frame, pressed.structure) == (0, first.structure) and pressed.revision > first.revision
    spawned = stamp_of(api.call("POST", "/time", {"step": 30}))
    assert (spawned.artifact, spawned.frame) == (1, 30) and spawned.structure > first.structure


def test_a_new_scene_is_a_new_artifact(api):
    before = stamp_of(api.call("POST", "/time", {"step": 40}))
    api.runner.submit(lambda: api.game.load_scene("scenes/main.scene.json")).result(60)
    after = stamp_of(api.call("POST", "/time", {"step": 1}))
    assert (after.artifact, after.frame) == (2, 1) and after.revision > before.revision
    assert api.ids("tag=debris") == [] and api.call("GET", f"/perf?at={before}").error == (409, "stale_stamp")


def test_an_exact_read_is_exact_or_refused(serve):
    api = serve(lambda game: game.spawn(id="rock"), patience=0.5)
    at = api.call("POST", "/time", {"step": 1}).stamp
    assert api.call("GET", f"/entity/rock?at={at}").stamp == at
    now = api.call("POST", "/time", {"step": 1}).stamp
    stale = api.call("GET", f"/entities?at={at}")
    assert (stale.error, stale.json["wanted"], stale.json["current"]) == ((409, "stale_stamp"), at, now)
    assert api.call("GET", "/perf?at=1.9999.99999.1").error == (503, "timeout")


def test_an_exact_read_waits_for_its_state_and_a_full_house_leaves_plain_reads_answering(serve):
    api = serve(lambda game: None, max_exact_jobs=1, patience=60)
    with ThreadPoolExecutor(2) as pool:
        replies = [pool.submit(api.call, "GET", "/perf?at=1.1.2.1") for _ in range(2)]
        refused = next(as_completed(replies))
        assert refused.result().error == (503, "at_capacity")
        assert api.get("/frame") == 0
        api.post("/time", step=1)
    assert [reply.result().json["frame"] for reply in replies if reply is not refused] == [1]

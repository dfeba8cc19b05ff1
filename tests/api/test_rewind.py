import pytest


@pytest.mark.parametrize("vouched", [False, True])
def test_a_rewind_crosses_input_teleports_and_restores_and_the_stamp_goes_on(api, vouched):
    api.game.history._vouched = vouched  # as `talos run` has it
    api.walk([0, 1], 20)
    saved = api.get("/snapshot")
    api.post("/entity/ball/teleport", position=[1, 6, 1])
    api.walk([1, 0], 20)
    api.runner.submit(lambda: api.game.hud.update(score=9)).result()
    api.walk([0, 1], 10)
    then = api.get("/hash")
    api.walk([0, 1], 30)
    api.post("/snapshot", **saved)
    events, revision = api.get("/events"), api.game._plugins["api"].source.feed.state.stamp.revision
    assert api.post("/rewind", frame=50) == {"restored": True, "frame": 50}
    assert (api.get("/hash"), api.get("/events")) == (then, events)
    assert api.game._plugins["api"].source.feed.state.stamp.revision > revision


@pytest.mark.parametrize("body", [{"frame": 99}, {"frame": -1}, {"frame": "3"}, {}])
def test_a_frame_that_is_not_kept_is_refused(bare, body):
    bare.post("/step", step=5)
    assert bare.call("POST", "/rewind", body).status == 400
    assert bare.get("/frame") == 5


def test_pymunk_is_refused_by_name(serve, project):
    pytest.importorskip("pymunk")
    project.scene(physics="pymunk")
    reply = serve(project.root).call("POST", "/rewind", {"frame": 0})
    assert (reply.status, b"pymunk" in reply.body) == (400, True)


@pytest.mark.parametrize("vouched", [False, True])
def test_what_was_rewound_is_redone_with_its_input_until_something_else_happens(api, vouched):
    api.game.history._vouched, hashes = vouched, {}
    for way in ([0, 1], [1, 0], [0, -1]):
        api.walk(way, 20)
        hashes[api.get("/frame")] = api.get("/hash")
    for frame, redo in ((5, False), (40, True), (20, False), (60, True), (20, False)):
        api.post("/rewind", frame=frame, redo=redo)
        assert api.get("/rewind") == {"earliest": 0, "frame": frame, "latest": 60}
        assert frame == 5 or api.get("/hash") == hashes[frame]
    assert api.call("POST", "/rewind", {"frame": 61, "redo": True}).status == 400
    assert api.call("POST", "/rewind", {"frame": 40}).status == 400
    api.post("/entity/ball/teleport", position=[1, 6, 1])
    assert api.get("/rewind")["latest"] == 20
    assert api.call("POST", "/rewind", {"frame": 40, "redo": True}).status == 400

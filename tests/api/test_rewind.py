import pytest


@pytest.mark.parametrize("vouched", [False, True])
def test_a_rewind_crosses_input_teleports_and_restores_and_the_stamp_goes_on(api, vouched):
    api.game.history.vouched = vouched  # as `talos run` has it
    api.walk([0, 1], 20)
    saved = api.get("/snapshot")
    api.post("/entity/ball/teleport", position=[1, 6, 1])
    api.walk([1, 0], 20)
    api.runner.submit(lambda: api.game.hud.update(score=9)).result()
    api.walk([0, 1], 10)
    then = api.get("/hash")
    api.walk([0, 1], 30)
    api.post("/snapshot", **saved)
    events, revision = api.get("/events"), api.game.plugins["api"].source.feed.state.stamp.revision
    assert api.post("/rewind", frame=50) == {"restored": True, "frame": 50}
    assert (api.get("/hash"), api.get("/events")) == (then, events)
    assert api.game.plugins["api"].source.feed.state.stamp.revision > revision


@pytest.mark.parametrize("body", [{"frame": 99}, {"frame": -1}, {"frame": "3"}, {}])
def test_a_frame_that_is_not_kept_is_refused(bare, body):
    bare.post("/step", step=5)
    assert bare.call("POST", "/rewind", body).status == 400
    assert bare.get("/frame") == 5


def test_pymunk_is_refused_by_name(serve, project):
    pytest.importorskip("pymunk")
    project.scene(physics="pymunk")
    reply = serve(project.root).call("POST", "/rewind", {"frame": 0})
    assert (reply.status, b"pymunk" in reply.body) == (501, True)

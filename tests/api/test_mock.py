import pytest
from falcon.testing import TestClient

from talos.api import MockSource, create_app
from talos.errors import TalosError


def client(source):
    return TestClient(create_app(source), headers={"Host": "localhost"})


@pytest.fixture
def mock():
    with MockSource(60, paused=True) as source:
        yield client(source)


@pytest.mark.parametrize("count", [0, 1, 5, 500])
def test_it_has_as_many_entities_as_are_asked_for(count):
    with MockSource(count, paused=True) as source:
        assert len(client(source).get("/entities").json) == count


@pytest.mark.parametrize("count", [-1, 100_001, 2.5])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(TalosError, match="from 0 to 100,000"):
        MockSource(count)


def test_a_seed_always_gives_the_same_world_and_future():
    def hash_of(seed):
        with MockSource(30, seed=seed, paused=True) as source:
            client(source).post("/step", json={"step": 30})
            return client(source).get("/hash").json["hash"]

    assert hash_of(1) == hash_of(1) != hash_of(2)


def test_it_has_tags_velocities_script_state_and_parents(mock):
    mock.post("/step", json={"step": 5})
    ball, guard, lamp = mock.get("/entities?id=e0,e1,e2").json
    assert ball["velocity"]["linear"][1] < 0
    assert (guard["tags"], guard["script"]["state"]["heading"], lamp["parent"]) == (["enemy", "moving"], 1, "e1")


def test_playing_it_raises_events_and_no_complaint(mock):
    mock.post("/step", json={"input": [{"type": "axis", "name": "move", "value": [0, 1], "frames": 90}], "step": 90})
    assert {event["type"] for event in mock.get("/events").json} == {"collision", "trigger", "custom", "log"}
    assert not any(mock.get("/perf").json["unwired"].values())
    assert mock.get("/trace?frames=1").json[0]["transforms"]


def test_rays_snapshots_and_spawning_work(mock):
    assert mock.post("/raycast", json={"origin": [0, 5, 6], "dir": [0, -1, 0]}).json["entity"] == "floor"
    saved = mock.get("/snapshot").json
    assert mock.post("/spawn", json={"prefab": "crate"}).json["entity"] == "crate#1"
    assert mock.post("/snapshot", json=saved).status_code == 200
    assert len(mock.get("/entities").json) == 60


def test_it_has_a_navmesh_to_find_paths_on(mock):
    assert mock.get("/navmesh").json["area"] > 1000
    assert len(mock.post("/path", json={"from": [-12, 0, -13], "to": [12, 0, 11]}).json) > 2


def test_a_large_one_has_a_navmesh_that_is_small_enough_to_fetch_whole():
    with MockSource(1500, paused=True) as source:
        api = client(source)
        assert api.get("/navmesh").json["bounds"][1][0] < 72
        assert api.post("/path", json={"from": [-60, 0, -60], "to": [60, 0, 52]}).json
        assert api.post("/raycast", json={"origin": [76, 5, 0], "dir": [0, -1, 0]}).json["entity"] == "outskirts"


def test_it_runs_by_itself_until_it_is_stopped_and_leaves_no_files():
    with MockSource(20) as source:
        assert source.feed._events_after(0, 60)
        client(source).post("/stop")
        source.wait()
    assert not source._runner.game.project.root.exists()


def test_it_draws_real_pictures(mock, opengl):
    body = {"kind": "frame", "width": 32, "height": 18, "buffers": {"ids": True}}
    assert "floor" in mock.post("/capture?format=json", json=body).json["frames"][0]["entities"].values()
    assert mock.get("/frame.png").content.startswith(b"\x89PNG")


def test_its_guards_walk_at_the_pace_of_their_patrol(mock):
    [guard] = mock.get("/feel?id=e1").json["animators"]
    assert (guard["states"], guard["foot_joints"]) == (["idle", "walk"], ["LeftFoot", "RightFoot"])
    assert [clip["ground_speed"] for clip in guard["clips"]] == [0, pytest.approx(1.5)]
    assert mock.get("/entity/e1").json["anim"]["state"] == "walk"

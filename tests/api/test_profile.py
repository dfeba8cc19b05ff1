from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TALOS_PROFILE_DIR", str(tmp_path / "profiles"))
    return tmp_path / "profiles"


def test_the_profile_names_phases_and_behaviours_the_costliest_first(api):
    assert api.get("/profile") == {"enabled": True, "frames": 0, "spans": []}
    api.post("/time", step=130)
    profile = api.get("/profile")
    calls = {span["name"]: span["calls"] for span in profile["spans"]}
    assert profile["frames"] == calls["physics"] == calls["behaviors/blink.py:update"] == 120
    costs = [span["mean_ms"] for span in profile["spans"]]
    assert (profile["spans"][0]["name"], costs) == ("tick", sorted(costs, reverse=True))
    assert api.get("/profile?frames=5")["frames"] == 5
    assert api.call("GET", "/profile?frames=-5").error == (400, "bad_request")


def test_a_capture_is_listed_and_served(bare, folder):
    bare.post("/time", step=3)
    capture = bare.post("/profile/capture")
    assert capture == {"id": "manual-f3", "path": str(folder / "manual-f3.json"), "frames": 3}
    assert bare.get("/profile/captures") == [capture]
    assert bare.call("GET", "/profile/captures/manual-f3").body == Path(capture["path"]).read_bytes()


def test_a_capture_id_is_never_a_path(bare):
    for id in ("..%2Ftalos", "..", "a%5Cb", "a%00", "caf%C3%A9", "manual-f1%0A"):
        assert bare.call("GET", f"/profile/captures/{id}").error == (400, "bad_request")
    for id in ("manual-f1", "x" * 5000):
        assert bare.call("GET", f"/profile/captures/{id}").error == (404, "not_found")


def test_there_is_nothing_to_capture_before_the_first_frame(bare):
    assert bare.call("POST", "/profile/capture").status == 503
    assert bare.get("/profile/captures") == []


def test_a_folder_that_cannot_be_written_is_refused_by_name(bare, folder):
    folder.write_text("a file")
    bare.post("/time", step=1)
    reply = bare.call("POST", "/profile/capture")
    assert reply.status == 503 and "TALOS_PROFILE_DIR" in reply.json["message"]


@pytest.mark.parametrize("switch", ["TALOS_PROFILE", "ARGUS_PROFILE"])
def test_a_recorder_that_is_off_says_why(serve, monkeypatch, switch):
    monkeypatch.setenv(switch, "off")
    api = serve(lambda game: None)
    api.post("/time", step=1)
    profile = api.get("/profile")
    assert (set(profile), profile["enabled"]) == ({"enabled", "why"}, False) and switch in profile["why"]
    assert api.call("POST", "/profile/capture").status == 503


def test_a_game_that_is_stuck_can_still_be_profiled(bare):
    bare.post("/time", step=2)
    release = bare.busy()
    try:
        assert bare.get("/profile")["frames"] == bare.post("/profile/capture")["frames"] == 2
    finally:
        release.set()

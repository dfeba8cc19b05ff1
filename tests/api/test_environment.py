import json

import pytest
from PIL import Image

BAD = (400, "bad_request")


@pytest.fixture
def beach(serve, project):
    """Serve a scene with this sky. It lists the envmaps "beach", and "lost", which has no file."""

    def start(**sky):
        Image.new("RGB", (16, 8), "skyblue").save(project.root / "beach.png")
        scene = json.loads(project.scene(environment={"sky": sky}).read_text())
        scene["assets"] = {name: {"kind": "envmap", "path": f"{name}.png"} for name in ("beach", "lost")}
        project.write("scenes/main.scene.json", scene)
        return serve(project.root)

    return start


def test_the_default_sky_is_noon_and_an_empty_change_only_reports(bare):
    shown = bare.get("/environment")
    assert (shown["kind"], shown["preset"], shown["intensity"], shown["rotation"]) == ("procedural", "clear-noon", 1, 0)
    assert shown["sun_direction"][1] < 0 < shown["sun_intensity"]
    assert shown["persisted"] is shown["sun_from_sky"] is False and not {"asset", "findings"} & shown.keys()
    assert bare.post("/environment") == {**shown, "frame": 0, "changed": []}


def test_a_swap_keeps_the_rest_and_says_when_it_did_nothing(bare):
    before = bare.get("/environment")["sun_direction"]
    assert bare.post("/environment", sky={"rotation": 1.25})["sun_direction"] != before
    dusk = bare.post("/environment", sky={"preset": "dusk"}, fog={"density": 0.1})
    assert (dusk["preset"], dusk["rotation"], dusk["changed"]) == ("dusk", 1.25, ["sky", "fog"])
    assert bare.post("/environment", sky={"preset": "dusk"})["changed"] == []


def test_there_is_no_sun_at_night_or_from_below_the_horizon(beach):
    api = beach(atmosphere={"elevation": -5})
    shown = api.get("/environment")
    assert (shown["kind"], shown["preset"], shown["sun_from_sky"]) == ("atmosphere", "earth-clear", True)
    night = api.post("/environment", sky={"preset": "night"})
    for each in (shown, night):
        assert each["sun_intensity"] == 0 < each["sun_direction"][1]
    assert api.post("/environment", sun={"direction": [1, 1, 0], "intensity": 3})["sun_intensity"] == 0


def test_an_asset_means_hdr_and_a_colour_has_no_preset(beach):
    api = beach()
    shown = api.post("/environment", sky={"asset": "beach"})
    assert (shown["kind"], shown["asset"], shown["asset_path"]) == ("hdr", "beach", "beach.png")
    flat = api.post("/environment", sky={"color": "#f00"})
    assert (flat["kind"], flat["color"]) == ("color", [1, 0, 0])
    assert "preset" not in shown and not {"preset", "asset"} & flat.keys()
    assert api.call("POST", "/environment", {"sky": {"asset": "beach.png"}}).error == BAD


def test_a_missing_panorama_falls_back_and_says_why(beach):
    shown = beach(asset="lost").get("/environment")
    assert (shown["kind"], shown["preset"]) == ("procedural", "clear-noon") and "lost.png" in shown["findings"][0]


def test_a_sky_that_a_scene_could_not_have_is_refused(bare):
    before = bare.get("/hash")
    for sky in [{"intensity": -1}, {"turbidity": 1.7}, {"kind": "hdr"}, {"preset": "teatime"}, {"prest": "dusk"}]:
        assert bare.call("POST", "/environment", {"sky": {"rotation": 2, **sky}}).error == BAD
    assert bare.get("/hash") == before


def test_a_swap_is_in_the_history_and_not_on_disk(beach):
    api = beach()
    api.post("/step", step=2)
    api.post("/environment", sky={"preset": "dusk"})
    api.post("/step", step=4)
    api.post("/rewind", frame=4)
    assert api.get("/environment")["preset"] == "dusk"
    api.post("/scene", scene="scenes/main.scene.json")
    assert api.get("/environment")["preset"] == "clear-noon"


@pytest.mark.parametrize("body", [{}, {"sky": {}}])
def test_an_empty_change_leaves_the_stamp_good_for_an_exact_read(bare, body):
    assert bare.call("GET", "/frame").stamp == bare.call("POST", "/environment", body).stamp

import base64
import io
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from PIL import Image

import talos.client
from talos import Collider, Mesh
from talos.render.context import no_opengl

pytestmark = pytest.mark.usefixtures("opengl")
SMALL = {"width": 32, "height": 18}
DOWN = {"kind": "at", "pos": [0, 5, 0], "look": [0, 0, 0], **SMALL}


def rock(game):
    game.picture_size = (32, 18)
    game.spawn(Mesh("cube", "red"), Collider(), id="rock", scale=2)


@pytest.fixture
def api(serve):
    return serve(rock)


def image(data):
    return Image.open(io.BytesIO(data))


def test_one_picture_is_a_png_and_its_json_adds_the_buffers_and_the_table_of_ids(api):
    raw = api.call("POST", "/capture", DOWN)
    assert raw.headers["content-type"] == "image/png" and image(raw.body).size == (32, 18)
    (plain,) = api.post("/capture?format=json", **DOWN)["frames"]
    assert base64.b64decode(plain["png"]) == raw.body and not plain.keys() & {"depth", "ids", "entities", "view"}
    assert plain["camera"].keys() == {"eye", "target", "up", "fovY", "near", "far"} and plain["perf"]["encode_ms"] > 0
    (frame,) = api.post("/capture?format=json", **DOWN, buffers={"depth": True, "ids": True})["frames"]
    ids, depth = (np.frombuffer(base64.b64decode(frame[key]), kind) for key, kind in (("ids", "<u4"), ("depth", "<f4")))
    assert frame["entities"] == {str(ids[9 * 32 + 16]): "rock"} and ((ids == 0) == (depth == 1)).all()


def test_a_clip_holds_input_and_leaves_the_world_at_its_last_frame(serve, yard):
    api = serve(yard)
    api.post("/input", actions=[{"type": "axis", "name": "move", "value": [0, 1], "frames": 60}])
    reply = api.call("POST", "/capture", {"kind": "clip", "seconds": 1, "fps": 3, **SMALL})
    assert [frame["frame_index"] for frame in reply.json["frames"]] == [0, 20, 40]
    assert reply.headers["x-argus-frame"] == "40" and api.get("/entity/player")["position"][2] < -1


def test_the_last_frame_says_how_old_it_is_and_is_never_an_onlookers_view(api):
    api.call("POST", "/capture", DOWN)
    missing = api.call("GET", "/frame.png?fresh=typo")
    assert missing.error == (404, "not_found") and "fresh=1" in missing.json["message"]
    fresh = api.call("GET", "/frame.png?fresh=yes")
    api.post("/step", step=5)
    api.call("POST", "/capture", {"kind": "frame", "overlays": [{"type": "bounds"}]})
    old = api.call("GET", "/frame.png")
    assert old.body == fresh.body and (old.headers["x-argus-frame"], old.headers["x-argus-live-frame"]) == ("0", "5")


def test_a_capture_at_a_stamp_is_of_that_state_or_refused(api):
    stamp = api.call("POST", "/step", {}).stamp
    assert api.call("POST", f"/capture?at={stamp}", DOWN).stamp == stamp
    release = api.busy()
    api.runner.submit(lambda: api.runner._advance(1))
    with ThreadPoolExecutor(1) as pool:
        overtaken = pool.submit(api.call, "POST", f"/capture?at={stamp}", DOWN)
        while not api.get("/state")["exact_jobs"]:
            assert not overtaken.done()
        release.set()
    assert overtaken.result().error == (409, "stale_stamp") and api.get("/state")["exact_jobs"] == 0


def test_the_rays_of_the_last_request_stay_in_the_overlay(api):
    def vertices():
        return api.post("/capture?format=json", **DOWN, overlays=[{"type": "rays"}])["frames"][0]["perf"][
            "overlay_vertices"
        ]

    ray = {"from": [0, 5, 0], "dir": [0, 1, 0]}
    api.post("/raycast", rays=[ray] * 3)
    three = vertices()
    api.post("/raycast", **ray)
    api.post("/step", step=2)
    assert three == 3 * vertices() > 0


def test_a_bad_capture_is_refused_with_its_cause(api):
    for query, body, status, words in (
        ("", {}, 400, "kind"),
        ("", {"kind": "frame", "height": 0}, 400, "height"),
        ("", {"kind": "frame", "overlays": [{"type": "x-ray"}]}, 400, "x-ray"),
        ("", {"kind": "clip", "seconds": 60, "width": 4096, "height": 4096}, 400, "--record"),
        ("", {"kind": "material", "material": "brick"}, 400, "brick"),
        ("", {"kind": "material", "material": {"shading": "toon"}}, 400, "toon"),
        ("", {"kind": "views", "entity": "ghost"}, 404, "GET /entities"),
        ("?format=jpeg", DOWN, 400, "format"),
        ("?ui_only", {"kind": "clip", "seconds": 1}, 400, "ui_only"),
        ("?node=start", DOWN, 400, "no screen"),
    ):
        reply = api.call("POST", "/capture" + query, body)
        assert reply.status == status and words in reply.json["message"], reply.json
    assert api.get("/frame") == 0


def test_a_machine_that_cannot_draw_answers_501_with_the_remedy(api, monkeypatch):
    def refuse():
        raise no_opengl("no driver")

    monkeypatch.setattr("talos.render.offscreen.open_offscreen", refuse)
    reply = api.call("GET", "/frame.png?fresh=1")
    assert reply.error == (501, "unsupported") and "graphics driver" in reply.json["message"]


def test_the_client_gets_the_photos_that_the_game_itself_gives(api):
    with talos.client.attach(api.server.port) as remote, talos.load(rock) as local:
        assert remote.capture(overlays="colliders") == local.capture(overlays="colliders")
        theirs, ours = (game.photos.views(game["rock"], ids=True, depth=True)["iso"] for game in (remote, local))
        assert (theirs.camera, theirs.entity_at(16, 9), theirs.view) == (ours.camera, "rock", "iso")
        assert theirs.point_at(16, 9) == ours.point_at(16, 9)
        assert remote.photos.material(talos.Material("red")).image == local.photos.material({"baseColor": "red"}).image


def test_a_slow_picture_does_not_time_out_the_caller_behind_it(serve, monkeypatch):
    api = serve(lambda game: None, patience=0.25)
    pictures, drawing, outwaited = api.game._plugins["api"].source._pictures, Event(), Event()
    delayed = pictures.delayed

    def slowly(request, advance):
        drawing.set()
        outwaited.wait(30)
        return []

    monkeypatch.setattr(api.game.photos, "_take", slowly)
    monkeypatch.setattr(pictures, "delayed", lambda seconds: (delayed(seconds), outwaited.set())[0])
    with ThreadPoolExecutor() as pool:
        pool.submit(api.call, "POST", "/capture?format=json", {"kind": "frame"})
        drawing.wait(30)
        assert api.post("/time", step=1)["frame"] == 1

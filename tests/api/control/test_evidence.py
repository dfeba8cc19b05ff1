"""Screenshots and recordings."""

import io
import json
import threading

import pytest
from PIL import Image

REGION = {"x": "16", "y": "8", "width": "32", "height": "20"}


@pytest.fixture
def small(serve, project, control, opengl):
    project.scene(project.entity("box", mesh={"asset": "cube"}))
    api = serve(project.root, patience=60)
    channel = control(api.server)
    channel.result("window.setFrame", x=0, y=0, width=64, height=36)
    return api, channel


def finished(path):
    for thread in threading.enumerate():
        if thread.name == "talos-recording":
            thread.join(60)
    return json.loads(path.read_text())


def test_a_screenshot_is_the_frame_or_a_region_of_it(small, project):
    api, channel = small
    whole = Image.open(io.BytesIO(api.call("POST", "/capture", {"kind": "frame", "width": 64, "height": 36}).body))
    for method, area in (("AppWindow", None), ("Screen", None), ("Region", (16, 8, 48, 28))):
        answer = channel.result(f"capture.screenshot{method}", output="shots/é.png", **REGION, **channel.auth)
        assert answer["output"] == str(project.root / "shots/é.png")
        with Image.open(answer["output"]) as shot:
            assert shot.tobytes() == whole.crop(area).tobytes()
    assert "64x36" in channel.error("capture.screenshotRegion", output="a.png", **REGION | {"x": 40}, **channel.auth)


def test_nothing_is_written_outside_the_project_or_over_its_sources(small, project):
    channel = small[1]
    (project.root / "way-out").symlink_to(project.root.parent)
    before = {path: path.is_file() and path.read_bytes() for path in project.root.parent.rglob("*")}
    for path in ("../a.png", "way-out/a.png", str(project.root.parent / "a.png"), "talos.toml", ".", "a\0.png"):
        assert "`output`" in channel.error("capture.screenshotAppWindow", output=path, **channel.auth)
        assert channel.error("capture.recordAppWindow", output=path, **channel.auth).startswith("bad_request: ")
        for name in ("stopFile", "finishedFile", "debugLog"):
            assert name in channel.error("capture.recordAppWindow", output="a.gif", **{name: path}, **channel.auth)
    assert ".mp4" in channel.error("capture.recordAppWindow", output="a.mov", **channel.auth)
    assert {path: path.is_file() and path.read_bytes() for path in project.root.parent.rglob("*")} == before


def test_a_recording_outlasts_its_connection_and_ends_at_its_stop_file(small, project):
    (api, channel), root = small, project.root
    files, before = {"stopFile": "flags/stop", "finishedFile": "flags/done", "debugLog": "run.log"}, api.get("/hash")
    started = channel.result("capture.recordRegion", output="film", scale="0.5", **REGION, **files, **channel.auth)
    assert started["status"] == "recording"
    assert "another recording" in channel.error("capture.recordAppWindow", output="b.gif", **files, **channel.auth)
    channel.socket.close()
    assert not (root / "flags/done").exists()
    (root / "flags/stop").touch()
    report, frames = finished(root / "flags/done"), sorted((root / "film").iterdir())
    assert (report["status"], report["reason"], report["frames"]) == ("finished", "stop-file", str(len(frames)))
    with Image.open(frames[-1]) as last:
        assert last.size == (16, 10)
    assert "stop-file" in (root / "run.log").read_text() and api.get("/hash") == before


def test_a_recording_ends_whole_at_its_time_limit_or_with_the_game(small, project):
    (api, channel), root = small, project.root
    channel.result("capture.recordAppWindow", output="a.gif", fps="50", seconds="0.1", **channel.auth)
    assert finished(root / "a.gif.finished")["reason"] == "time-limit"
    with Image.open(root / "a.gif") as film:
        assert film.n_frames == 5
    channel.result("capture.recordAppWindow", output="b.gif", **channel.auth)
    api.server.close()
    assert json.loads((root / "b.gif.finished").read_text())["reason"] == "game-ended"


def test_a_recording_that_fails_says_so_in_its_finished_file(small, project):
    channel, root = small[1], project.root
    channel.result("capture.recordAppWindow", output="a.gif", **channel.auth)
    (root / "a.gif").unlink()
    report = finished(root / "a.gif.finished")
    assert report["status"] == "failed" and "a.gif" in report["error"]

"""The control channel's requests, its token and its capabilities."""

import json
import stat
import sys
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from talos.api import Access, ManagedSession, MockSource, Server

SESSION = "ses_" + "0" * 32
BEGIN = {"agent": "ada", "task": "a walk"}


def test_the_token_file_is_private_to_one_launch_and_goes_with_it(serve, bare, control):
    mine, other = control(bare.server), control(serve(lambda game: None).server)
    file = Path(mine.status["tokenFile"])
    if sys.platform != "win32":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]
    assert mine.error("drive.begin", **BEGIN, **other.auth).startswith("unauthorized: ")
    bare.server.close()
    assert not file.parent.exists()


def test_taking_over_needs_the_token_and_the_version(bare, control):
    channel = control(bare.server)
    assert "protocolVersion" in channel.error("drive.begin", **BEGIN, authToken=channel.auth["authToken"])
    assert "protocolVersion" in channel.error("drive.begin", **BEGIN, **channel.auth | {"protocolVersion": "0"})
    assert "`task`" in channel.error("drive.begin", agent="ada", **channel.auth)
    for method in ("drive.begin", *(name for name in channel.status["methods"].split(",") if "capture." in name)):
        assert channel.error(method, **BEGIN, output="a.png").startswith("unauthorized: ")


def test_a_bad_request_is_answered_and_the_channel_goes_on(bare, control):
    channel = control(bare.server)
    nested = '{"id": 7, "method": "ping", "params": {"a": []}}'
    for text, id in (("{", None), ("[]", None), (b"\xff", None), ('{"id": "x"}', "x"), (nested, 7)):
        channel.socket.send(text)
        assert channel.answer(id)["error"].startswith("bad_request: ")
    assert 'did you mean "window.getFrame"' in channel.error("window.getframe")
    for method in ("settings.openAccessibility", "settings.openScreenRecording", "drape", "workspace.dragFile"):
        assert channel.error(method).startswith("unsupported: ")
    channel.socket.send(['{"id": "in parts", ', '"method": "ping"}'])
    assert channel.answer("in parts")["ok"]


def test_a_request_that_waits_for_the_game_holds_up_no_other(serve, control):
    api = serve(lambda game: None, patience=60)
    channel, release = control(api.server), api.busy()
    waiting = [channel.send("window.getFrame") for _ in range(16)]
    assert channel.error("window.getFrame").startswith("at_capacity: ")
    assert channel.result("ping") and channel.begin()
    release.set()
    assert all(channel.answer(id)["ok"] for id in waiting)


def test_a_headless_game_has_a_frame_and_says_what_it_lacks(bare, control, opengl):
    channel = control(bare.server)
    found = channel.result("permissions.snapshot")
    assert [name for name, value in found.items() if value == "unavailable"] == ["window", "audio", "gamepads"]
    assert "headless" in found["windowReason"] and "--audio" in found["audioReason"]
    assert channel.result("permissions.request") == found
    assert channel.error("app.activate").startswith("unsupported: ")
    before = bare.get("/hash")
    channel.result("window.setFrame", width="320", bundleId="any")
    frame = channel.result("window.getFrame")
    assert (frame["width"], frame["height"], frame["headless"]) == ("320", "720", "true")
    assert "`height`" in channel.error("window.setFrame", height="tall") and bare.get("/hash") == before


def test_each_method_needs_its_routes_capability(serve, control):
    api = serve(lambda game: None, Access(ManagedSession(SESSION, "human-play")))
    anyone, holder = control(api.server), control(api.server, f"?nonce={api.server.handshake.nonce}")
    assert anyone.error("capture.screenshotScreen", output="a.png", **anyone.auth).startswith("session_required: ")
    for method in ("drive.begin", "window.setFrame", "app.activate", "workspace.drag"):
        assert holder.error(method, **BEGIN, **holder.auth).startswith("capability_denied: ")
    assert anyone.result("window.getFrame")


def test_a_lease_cannot_take_the_clock_from_those_who_have_it(serve, control):
    session = ManagedSession(SESSION, "test", anonymous_capabilities=("observe", "input"), job_id="job_" + "0" * 32)
    channel = control(serve(lambda game: None, Access(session)).server)
    assert "`time`" in channel.error("drive.begin", **BEGIN, **channel.auth)
    preview = serve(lambda game: None, Access(ManagedSession(SESSION, "preview")))
    assert control(preview.server, f"?nonce={preview.server.handshake.nonce}").begin()


def test_a_server_with_a_token_wants_it_to_open_the_channel(serve, control, tmp_path):
    api = serve(lambda game: None, Access(token_file=tmp_path / "token"))
    with pytest.raises(InvalidStatus) as refused:
        control(api.server)
    assert json.loads(refused.value.response.body)["error"] == "unauthorized"
    assert control(api.server, f"?token={(tmp_path / 'token').read_text().split()[1]}").begin()


def test_the_mock_answers_too(control):
    with MockSource(10, paused=True) as source, Server(source, 0, 0) as server:
        channel = control(server)
        assert channel.begin() and channel.result("window.getFrame")["headless"] == "true"

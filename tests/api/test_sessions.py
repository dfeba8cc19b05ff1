import json
import os
import re
import socket

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import talos
from talos.api import Access, Guard, ManagedSession
from talos.api.routes import ROUTES
from talos.wire import CAPABILITIES, ApiError

ID, JOB = "ses_" + "ab" * 16, "job_" + "cd" * 16
TAP = {"actions": []}


@pytest.fixture
def guarded(serve):
    def start(patience=2.0, **access):
        api = serve(lambda game: game.spawn(id="rock"), Access(**access), patience=patience)
        api.mine = {"x-argus-session": ID, "x-argus-nonce": api.server.handshake.nonce}
        return api

    return start


@pytest.fixture
def preview(guarded):
    return guarded(session=ManagedSession(ID, "preview", ("time", "observe", "input")))


def raw(api, request):
    """Send bytes, and return the status and the JSON of what comes back before the server hangs up."""
    with socket.create_connection(("127.0.0.1", api.server.port), timeout=30) as peer, peer.makefile("rb") as answer:
        peer.sendall(request.encode())
        head, _, body = answer.read().rpartition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)


def upgrade(api, query="", headers=None):
    """Return the first message of a socket, or the code of its refusal."""
    try:
        with connect(api.server.handshake.endpoints.ws + query, additional_headers=headers, proxy=None) as stream:
            return json.loads(stream.recv(30))["type"]
    except InvalidStatus as refusal:
        return json.loads(refusal.response.body)["error"]


def test_a_standalone_server_allows_everything_and_names_no_session(bare):
    handshake = bare.get("/session")
    assert list(handshake) == ["managed", "capabilities", "anonymous_capabilities", "pid", "endpoints", "version"]
    assert (handshake["managed"], handshake["pid"]) == (False, os.getpid())
    assert handshake["capabilities"] == handshake["anonymous_capabilities"] == sorted(CAPABILITIES)


def test_only_a_caller_that_has_the_nonce_is_shown_it(preview):
    ready = json.loads(preview.server.ready_line.split(" ", 1)[1])
    assert preview.call("GET", "/session", None, preview.mine).json == ready
    assert (ready["managed"], ready["session_id"], ready["kind"]) == (True, ID, "preview")
    del ready["nonce"]
    assert preview.call("GET", "/session", None, {"x-argus-session": ID}).json == ready


@pytest.mark.parametrize(
    ("kind", "granted"),
    [
        ("test", CAPABILITIES),
        ("preview", ("camera", "capture", "input", "observe")),
        ("human-play", ("capture", "observe", "snapshot-read")),
    ],
)
def test_a_session_s_kind_caps_holders_and_strangers_alike(kind, granted):
    session = ManagedSession(ID, kind, CAPABILITIES, CAPABILITIES, job_id=JOB)
    assert session._granted(holder=True) == session._granted(holder=False) == granted


def test_the_holder_gets_what_the_session_grants_and_others_only_watch(preview):
    assert preview.call("POST", "/input", TAP, preview.mine).status == 200
    assert preview.call("POST", "/step", {}, preview.mine).json["capability"] == "time"
    for headers in ({}, {"x-argus-session": ID}):
        assert preview.call("POST", "/input", TAP, headers).error == (428, "session_required")
    assert preview.get("/frame") == 0


def test_a_step_needs_input_as_well_as_time(guarded):
    api = guarded(session=ManagedSession(ID, "test", ("time",), job_id=JOB))
    assert api.call("POST", "/step", {}, api.mine).json["capability"] == "input"
    assert api.call("POST", "/time", {"step": 1}, api.mine).json["frame"] == 1


def test_every_route_but_the_handshake_and_the_inspector_s_code_needs_a_capability(guarded):
    api = guarded(session=ManagedSession(ID, "preview", (), ()))
    for route in (route for route in ROUTES if route.path not in ("/session", "/inspect/{file}")):
        path = route.path.format(id="rock", name="x")
        for headers, refusal in ((api.mine, (403, "capability_denied")), ({}, (428, "session_required"))):
            reply = api.call(route.method, path, None, headers)
            assert reply.error == refusal and set(reply.json) == {"error", "message", "capability"}
    assert (api.call("HEAD", "/frame").status, api.call("HEAD", "/session").status) == (428, 200)


def test_nothing_that_a_person_s_session_grants_changes_their_game():
    granted = set(ManagedSession(ID, "human-play")._granted(holder=True))
    posts = {route.path for route in ROUTES if route.method == "POST" and granted >= set(route.needs)}
    assert posts == {"/raycast", "/path", "/capture", "/profile/capture"}


@pytest.mark.parametrize("what", ["session", "nonce"])
def test_another_server_s_identity_is_refused_before_anything_else(preview, what):
    for method, path in (("GET", "/session"), ("GET", "/nowhere"), ("POST", "/time")):
        reply = preview.call(method, path, None, {**preview.mine, f"x-argus-{what}": "0" * 32})
        assert reply.error == (409, "session_mismatch") and reply.json["mismatch"] == what


@pytest.mark.parametrize("name", ["x-argus-session", "x-argus-nonce"])
def test_an_identity_sent_twice_never_matches(preview, name):
    header = f"{name}: {preview.mine[name]}\r\n"
    assert raw(preview, f"GET /frame HTTP/1.0\r\n{header}{header}\r\n")[0] == 409


def test_a_socket_may_give_its_identity_in_the_query(guarded):
    api = guarded(session=ManagedSession(ID, "preview", anonymous_capabilities=()))
    nonce = api.mine["x-argus-nonce"]
    assert upgrade(api) == upgrade(api, f"?session={ID}") == "session_required"
    assert upgrade(api, f"?session={ID}&nonce={nonce}") == upgrade(api, "?nonce=old", api.mine) == "hello"
    assert upgrade(api, f"?nonce={nonce}&nonce={nonce}") == upgrade(api, "?session=other") == "session_mismatch"


@pytest.mark.parametrize("length", [99, 2**30])
@pytest.mark.parametrize(
    ("line", "status"), [("POST /time", 428), ("POST /nowhere", 404), ("PUT /time", 405), ("GET /session", 200)]
)
def test_a_body_that_stalls_or_is_too_large_does_not_hide_the_answer(guarded, line, status, length):
    api = guarded(0.01, session=ManagedSession(ID, "preview"))
    assert raw(api, f"{line} HTTP/1.1\r\nContent-Length: {length}\r\n\r\n")[0] == status


def test_a_client_that_waits_to_continue_sends_its_body_and_then_hears_the_refusal(preview):
    with socket.create_connection(("127.0.0.1", preview.server.port), 30) as peer, peer.makefile("rb") as answer:
        peer.sendall(b"POST /time HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\nConnection: close\r\n\r\n")
        assert b" 100 " in answer.readline()
        peer.sendall(b"{}")
        assert b"session_required" in answer.read()


def test_a_large_body_is_read_before_it_is_refused(preview):
    assert preview.call("POST", "/snapshot", b" " * 2**23).error == (428, "session_required")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"session_id": ID + "\n"}, '"ses_" and 32'),
        ({"kind": "play"}, "human-play"),
        ({"kind": "test"}, "--job-id"),
        ({"job_id": "job_1"}, '"job_" and 32'),
        ({"artifact_id": "art_" + "0" * 32}, '"art_" and 64'),
        ({"project_id": "0" * 32}, "UUID"),
        ({"capabilities": ("input", "input")}, "twice"),
        ({"capabilities": "input"}, "tuple"),
        ({"anonymous_capabilities": ("obsreve",)}, 'did you mean "observe"'),
    ],
)
def test_a_malformed_session_is_refused_with_the_right_shape(fields, words):
    with pytest.raises(talos.TalosError, match=re.escape(words)):
        ManagedSession(**{"session_id": ID, "kind": "preview", **fields})


def test_a_token_guards_all_but_the_handshake(guarded, tmp_path):
    api = guarded(token_file=tmp_path / "token")
    token = (tmp_path / "token").read_text().split()[1]
    for given in ({}, *({"Authorization": wrong} for wrong in (token, f"Bearer {token[:-1]}", "Bearer é", "Bearer"))):
        reply = api.call("POST", "/time", {"step": 1}, given)
        assert reply.error == (401, "unauthorized") and reply.headers["WWW-Authenticate"] == "Bearer"
    assert [api.call("GET", path).status for path in ("/", "/frame", "/nowhere", "/session")] == [401, 401, 401, 200]
    right = {"Authorization": f"bearer {token}"}
    assert api.call("GET", "/frame", None, right).json == 0
    assert (upgrade(api), upgrade(api, "", right)) == ("unauthorized", "hello")
    assert token not in api.server.ready_line


def test_a_browser_gives_a_socket_the_token_in_the_query_and_nothing_else_takes_it_there(guarded, tmp_path):
    api = guarded(token_file=tmp_path / "token")
    token = (tmp_path / "token").read_text().split()[1]
    assert upgrade(api, f"?token={token}") == "hello"
    assert {upgrade(api, f"?token={wrong}") for wrong in ("", token[1:], f"{token}&token={token}")} == {"unauthorized"}
    assert upgrade(api, f"?token={token}", {"Origin": "http://game.example"}) == "forbidden"
    assert api.call("GET", f"/frame?token={token}").status == 401


def test_the_token_file_is_private_even_if_an_open_one_was_there_and_goes_with_the_server(guarded, tmp_path):
    file = tmp_path / "mon jeton"
    file.touch(0o644)
    api = guarded(token_file=file)
    assert re.fullmatch(rf"{api.server.port}\n\S{{32,}}\n", file.read_text())
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    api.close()
    assert not file.exists()


def test_a_server_leaves_the_token_file_that_a_later_one_wrote(guarded, tmp_path):
    first, second = guarded(token_file=tmp_path / "token"), guarded(token_file=tmp_path / "token")
    first.close()
    assert int((tmp_path / "token").read_text().split()[0]) == second.server.port


def test_a_folder_is_no_token_file(guarded, tmp_path):
    with pytest.raises(talos.TalosError, match="is a folder"):
        guarded(token_file=tmp_path)


def test_another_address_is_bound_with_a_warning(guarded, tmp_path, caplog):
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this machine has one loopback address")
    server = guarded(bind="127.0.0.2", token_file=tmp_path / "token").server
    assert server.handshake.endpoints.http == f"http://127.0.0.2:{server.port}" and "no encryption" in caplog.text
    socket.create_connection(("127.0.0.2", server.port)).close()


def test_a_server_on_another_address_takes_other_hosts_but_still_no_web_page():
    guard, token = Guard(token="secret", remote=True), {"Authorization": "Bearer secret"}
    guard._admit({"Host": "game-box.example:7700", **token}.get)
    guard._admit({"Host": "192.0.2.1:7700"}.get, needs_token=False)
    for headers in ({"Host": "game.example"}, {"Origin": "http://192.0.2.1", **token}):
        with pytest.raises(ApiError, match="web page"):
            guard._admit(headers.get, needs_token=False)


def test_stop_answers_and_ends_the_run(bare):
    assert bare.post("/stop") == {"stopping": True, "frame": 0}
    bare.loop.join(30)
    assert not bare.loop.is_alive()


def test_a_clip_needs_time_as_well_as_capture(guarded):
    api = guarded(session=ManagedSession(ID, "human-play"))
    assert api.call("POST", "/capture", {"kind": "clip", "seconds": 1}, api.mine).json["capability"] == "time"

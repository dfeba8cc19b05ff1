import json
import socket
import threading

import pytest

import talos
from talos.api.plugin import ApiPlugin
from talos.host.runner import Runner


def exchange(api, request):
    """Send raw bytes, and return the head and the JSON of what comes back before the server hangs up."""
    with socket.create_connection(("127.0.0.1", api.server.port), timeout=30) as peer, peer.makefile("rb") as answer:
        peer.sendall(request)
        head, _, body = answer.read().rpartition(b"\r\n\r\n")
    return head.decode().lower(), json.loads(body)


def test_the_ready_line_names_both_ports(bare):
    word, handshake = bare.server.ready_line.split(" ", 1)
    assert word == "argus-ready"
    assert json.loads(handshake)["endpoints"] == {
        "http": f"http://127.0.0.1:{bare.server.port}",
        "ws": f"ws://127.0.0.1:{bare.server.ws_port}/stream",
    }


@pytest.mark.parametrize("extra", [b"", b"Expect: 100-continue\r\n"])
@pytest.mark.parametrize("length", [2 * 2**20 + 1, 2**40])
def test_an_oversized_body_is_refused_before_it_is_sent(bare, length, extra):
    head, body = exchange(bare, b"POST /time HTTP/1.1\r\nContent-Length: %d\r\n%s\r\n" % (length, extra))
    assert head.startswith("http/1.1 413") and "x-argus-stamp" in head and body["error"] == "payload_too_large"


def test_a_chunked_body_is_held_to_the_same_limit(bare):
    start = b"POST /time HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
    assert exchange(bare, start + b"300000\r\n".ljust(2 * 2**20 + 1))[1]["error"] == "payload_too_large"


def test_a_body_right_at_the_limit_is_read(bare):
    assert bare.call("POST", "/time", b'{"step": 1}'.ljust(2 * 2**20)).json["frame"] == 1


def test_a_snapshot_may_be_larger_than_other_bodies(bare):
    assert bare.call("POST", "/snapshot", b" " * 3 * 2**20).status != 413


def test_a_body_that_stops_short_is_refused_and_does_nothing(serve):
    api = serve(lambda game: None, patience=0.05)
    head, body = exchange(api, b'POST /time HTTP/1.1\r\nContent-Length: 99\r\n\r\n{"step": 1}')
    assert head.startswith("http/1.1 400") and "did not arrive" in body["message"]
    assert api.get("/frame") == 0


@pytest.mark.parametrize(
    "request_",
    [
        b"hello\r\n\r\n",
        b"GET /frame HTTP/1.1\r\nno colon\r\n\r\n",
        b"GET http://[ HTTP/1.1\r\n\r\n",
        b"POST /time HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        b"POST /time HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        b"BREW /time HTTP/1.0\r\n\r\n",
    ],
)
def test_what_is_not_http_gets_the_same_error_body(bare, request_):
    head, body = exchange(bare, request_)
    assert head.split()[1] in ("400", "405") and "x-argus-stamp" in head and set(body) == {"error", "message"}


@pytest.mark.parametrize("flag", ["--port", "--ws-port"])
def test_a_port_in_use_is_named_with_its_flag(flag):
    with socket.create_server(("127.0.0.1", 0)) as taken, talos.Game() as game:
        port = taken.getsockname()[1]
        with pytest.raises(talos.TalosError, match=f"port {port} .* in use.* {flag},"):
            game.add_plugin(ApiPlugin(Runner(game), *((port, 0) if flag == "--port" else (0, port))))
        assert game.step(1) == 1


def test_closing_frees_the_ports_and_ends_the_threads(serve):
    before = set(threading.enumerate())
    api = serve(lambda game: None)
    started = set(threading.enumerate()) - before
    api.close()
    for thread in started:
        thread.join(30)
    assert started and not any(thread.is_alive() for thread in started)
    for port in (api.server.port, api.server.ws_port):
        socket.create_server(("127.0.0.1", port)).close()

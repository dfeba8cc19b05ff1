"""Servers that are not today's engine on a good day: newer, lagging, hanging up, or no game at all."""

import json
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest
from websockets.sync.server import serve

from talos import TalosError, client, wire
from talos.client.events import RemoteEvents


@contextmanager
def answering(*bodies, status=200):
    """Answer one request on each connection, and hang up unannounced. Yield the port and a count of hang-ups."""

    def answer():
        for body in bodies:
            with listener.accept()[0] as line:
                line.recv(65536)
                data = json.dumps(body).encode()
                line.sendall(b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s" % (status, len(data), data))
            hung_up.release()

    hung_up = threading.Semaphore(0)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        api = client.Connection(listener.getsockname()[1], timeout=30)
        yield api, hung_up
        api.close()


def record(seq, type="custom"):
    return {"type": type, "seq": seq, "frame": 1, "time": 0, "name": "ping", "novelty": 1}


def test_a_socket_that_was_closed_while_idle_is_replaced():
    with answering(1, 2) as (api, hung_up):
        assert api.get("/frame") == 1
        hung_up.acquire()
        assert api.get("/frame") == 2


def test_kinds_and_fields_from_a_later_engine_are_passed_over():
    with answering([record(1, "weather"), record(2)]) as (api, _):
        assert [each.seq for each in RemoteEvents(api)] == [2]


def test_an_error_code_from_a_later_engine_is_kept():
    server = answering({"error": "moody", "message": "later", "until": 3}, status=409)
    with server as (api, _), pytest.raises(client.RefusedError, match="GET /frame: later") as refused:
        api.get("/frame")
    assert (refused.value.code, refused.value.details) == ("moody", {"until": 3})


def test_another_major_version_is_refused():
    hello = {"managed": False, "capabilities": [], "anonymous_capabilities": [], "pid": 2, "version": "2.0.0"}
    server = answering({**hello, "endpoints": {"http": "", "ws": ""}})
    with server as (api, _), pytest.raises(TalosError, match=r"speaks API 2\.0\.0"):
        client.attach(api.port)


def test_a_server_that_is_no_game_is_called_so():
    with answering("Not Found", status=404) as (api, _), pytest.raises(TalosError, match="check the address"):
        client.attach(api.port)


def test_a_server_that_never_answers_is_given_up():
    with answering() as (api, _), pytest.raises(client.UnreachableError, match="did not answer"):
        client.attach(api.port, timeout=0.01)


def test_events_that_the_stream_dropped_are_fetched_and_only_the_rest_are_lost():
    def talk(line):
        stamp = {"artifact": 1, "frame": 0, "revision": 1, "structure": 1}
        line.send(json.dumps({"type": "hello", "version": "1.0.0", "frame": 0, "last_seq": 0, "stamp": stamp}))
        for message in ({"type": "omen"}, {"type": "lagged", "dropped": 4}, {"type": "event", "event": record(5)}):
            line.send(json.dumps(message))

    def ring(line, request):
        return (
            line.respond(200, json.dumps([record(seq) for seq in (3, 4, 5, 6)])) if "events" in request.path else None
        )

    with ExitStack() as stack:
        server = stack.enter_context(serve(talk, "127.0.0.1", 0, process_request=ring))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        api = client.Connection(server.socket.getsockname()[1])
        stack.callback(api.close)
        lagged, *events = stack.enter_context(client.Stream(api))
    assert (lagged, [each.event.seq for each in events]) == (wire.Lagged(2), [3, 4, 5])

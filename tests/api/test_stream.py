import json
import threading

import pytest
from websockets.exceptions import ConnectionClosedOK, InvalidStatus
from websockets.sync.client import connect


def open_stream(api, port="ws_port", query="", **options):
    return connect(f"ws://127.0.0.1:{getattr(api.server, port)}/stream{query}", proxy=None, **options)


def hear(stream):
    return json.loads(stream.recv(30))


def refusal(api, **options):
    with pytest.raises(InvalidStatus) as refused:
        open_stream(api, **options)
    return refused.value.response.status_code, json.loads(refused.value.response.body)["error"]


def chatter(count):
    return lambda game: game.add_system(lambda game, dt: [game.events.emit("tick") for _ in range(count)])


@pytest.mark.parametrize("port", ["port", "ws_port"])
def test_the_stream_picks_up_where_the_backlog_ends(serve, port):
    api = serve(chatter(2))
    api.post("/time", step=3)
    with open_stream(api, port) as stream:
        hello = hear(stream)
        assert (hello["type"], hello["version"], hello["frame"], hello["last_seq"]) == ("hello", "1.0.0", 3, 6)
        api.post("/time", step=2)
        assert [hear(stream)["event"] for _ in range(4)] == api.get("/events?after_seq=6")


def test_a_reader_is_told_how_many_events_it_missed(serve):
    api = serve(chatter(1030))
    with open_stream(api) as stream:
        hear(stream)
        api.post("/time", step=1)
        assert hear(stream) == {"type": "lagged", "dropped": 6}
        assert [hear(stream)["event"]["seq"] for _ in range(1024)] == list(range(7, 1031))


def test_a_web_page_cannot_listen(bare):
    assert refusal(bare, origin="https://example.org") == (403, "forbidden")


def test_a_socket_may_give_its_identity_in_the_query(bare):
    assert refusal(bare, query="?nonce=0") == (409, "session_mismatch")
    with open_stream(bare, query=f"?nonce={bare.server.handshake.nonce}") as stream:
        assert hear(stream)["type"] == "hello"


def test_readers_have_a_ceiling_and_a_closed_socket_frees_its_place(serve):
    api = serve(lambda game: None, max_readers=1)
    for _ in range(2):
        with open_stream(api):
            assert refusal(api) == (503, "at_capacity")
            assert api.get("/frame") == 0


def test_a_ping_is_answered(bare):
    with open_stream(bare) as stream:
        assert stream.ping().wait(30)


def test_the_end_of_a_game_closes_its_sockets_politely(bare):
    with open_stream(bare) as stream:
        hear(stream)
        bare.close()
        with pytest.raises(ConnectionClosedOK):
            hear(stream)


@pytest.mark.parametrize("headers", [{}, {"Upgrade": "websocket"}])
def test_a_request_that_is_not_a_handshake_is_told_so(bare, headers):
    assert bare.call("GET", "/stream", None, headers).error == (400, "bad_request")


def test_a_reader_that_stops_reading_is_dropped_and_the_game_goes_on(serve):
    def setup(game):
        game.add_system(lambda game, dt: game.events.emit("flood", "x" * 100_000))

    api = serve(setup, max_readers=1, patience=0.5)
    with open_stream(api, max_queue=1, close_timeout=0) as stalled:
        hear(stalled)
        [reader] = [thread for thread in threading.enumerate() if thread.name == "stream"]
        assert api.post("/time", step=400)["frame"] == 400
        reader.join(60)
        with open_stream(api) as fresh:
            assert hear(fresh)["last_seq"] == 400

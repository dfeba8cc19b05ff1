import json
import threading

import pytest
from websockets.exceptions import ConnectionClosedError, ConnectionClosedOK, InvalidStatus
from websockets.sync.client import connect


def open_stream(api, port="ws_port", query="", **options):
    return connect(f"ws://127.0.0.1:{getattr(api.server, port)}/stream{query}", proxy=None, **options)


def hear(stream, skipping=("frame", "perf")):
    while (message := json.loads(stream.recv(30)))["type"] in skipping:
        pass
    return message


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


def test_a_frame_message_follows_the_events_of_its_frame(serve):
    api = serve(chatter(1))
    with open_stream(api) as stream:
        hear(stream)
        for frame in (1, 2):
            api.post("/time", step=1)
            assert hear(stream, ())["event"]["frame"] == frame
            assert hear(stream, ()) == {"type": "frame", "frame": frame}


def test_perf_comes_every_sixty_frames(bare):
    with open_stream(bare) as stream:
        hear(stream)
        for ticks, frame in ((59, 59), (1, 60)):
            bare.post("/time", step=ticks)
            assert hear(stream, ()) == {"type": "frame", "frame": frame}
        perf = hear(stream, ())["perf"]
        assert (perf["frame"], perf.keys()) == (60, bare.get("/perf").keys())
        bare.post("/time", step=1)
        assert hear(stream, ()) == {"type": "frame", "frame": 61}


def test_a_socket_that_falls_behind_gets_every_event_but_only_the_newest_samples(serve):
    api = serve(lambda game: game.add_system(lambda game, dt: game.events.emit("tick", "x" * 50_000)), patience=30)
    with open_stream(api, max_queue=1, close_timeout=0) as stream:
        hear(stream)
        for _ in range(100):
            api.post("/time", step=3)
        heard = [hear(stream, ())]
        while heard[-1] != {"type": "frame", "frame": 300}:
            heard.append(hear(stream, ()))
    assert [message["event"]["seq"] for message in heard if "event" in message] == list(range(1, 301))
    assert sum(message["type"] == "frame" for message in heard) < 50


def test_sockets_that_opened_at_different_times_each_keep_their_own_place(serve):
    api = serve(chatter(1))
    with open_stream(api) as early:
        api.post("/time", step=2)
        with open_stream(api) as late:
            api.post("/time", step=1)
            assert (hear(early)["last_seq"], hear(late)["last_seq"]) == (0, 2)
            assert [hear(stream)["event"]["seq"] for stream in (early, early, early, late)] == [1, 2, 3, 3]


def test_a_rewind_takes_the_frame_back_and_repeats_no_event(serve):
    api = serve(chatter(1))
    api.post("/time", step=5)
    with open_stream(api) as stream:
        hear(stream)
        api.post("/rewind", frame=2)
        assert hear(stream, ()) == {"type": "frame", "frame": 2}
        api.post("/time", step=1)
        event = hear(stream)["event"]
        assert (event["seq"], event["frame"]) == (6, 3)


def test_what_a_client_says_is_ignored_unless_it_is_too_long(bare):
    with open_stream(bare) as stream:
        stream.send(["in ", "pieces"])
        assert stream.ping().wait(30)
        hear(stream)
        stream.send("x" * 66_000)
        with pytest.raises(ConnectionClosedError):
            hear(stream)


def test_a_stalled_socket_holds_up_no_other(serve):
    api = serve(lambda game: game.add_system(lambda game, dt: game.events.emit("tick", "x" * 50_000)), patience=60)
    with open_stream(api, max_queue=1, close_timeout=0), open_stream(api) as stream:
        hear(stream)
        api.post("/time", step=150)
        assert [hear(stream)["event"]["seq"] for _ in range(150)] == list(range(1, 151))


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

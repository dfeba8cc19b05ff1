import pytest


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://localhost.example.org"},
        {"Origin": "http://localhost:80@example.org"},
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org:7700"},
        {"Host": ""},
    ],
)
def test_a_web_page_can_neither_drive_nor_read_a_game(bare, headers):
    assert bare.call("POST", "/time", {"step": 1}, headers).error == (403, "forbidden")
    assert bare.call("GET", "/entities", None, headers).error == (403, "forbidden")
    assert bare.get("/frame") == 0


@pytest.mark.parametrize("host", ["localhost", "LocalHost:7700", "127.0.0.1:1", "[::1]:7700"])
def test_every_spelling_of_this_machine_is_let_in(bare, host):
    assert bare.call("GET", "/frame", None, {"Host": host, "Origin": f"http://{host}"}).status == 200


@pytest.mark.parametrize(("what", "value"), [("session", "ses_" + "0" * 32), ("nonce", "0" * 32), ("nonce", "é")])
def test_a_client_that_means_another_server_is_told_so(bare, what, value):
    reply = bare.call("GET", "/frame", None, {f"x-argus-{what}": value})
    assert reply.error == (409, "session_mismatch") and reply.json["mismatch"] == what


def test_the_nonce_on_the_ready_line_is_this_server_s(bare):
    assert bare.call("GET", "/frame", None, {"x-argus-nonce": bare.server.handshake.nonce}).status == 200

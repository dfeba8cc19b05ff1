"""The API as a WSGI application in someone else's server, over any source."""

from types import SimpleNamespace

import pytest
from falcon.testing import TestClient as Client

import talos
from talos.api import Guard, LiveSource, Runner, create_app

HERE = {"host": "localhost", "port": 8000, "root_path": "/game"}


@pytest.fixture
def source(game):
    game.spawn(id="rock")
    return LiveSource(Runner(game))


def test_a_mounted_api_answers_under_its_prefix_and_says_where_it_is(source):
    client = Client(create_app(source))
    assert client.get("/entity/rock", **HERE).json["id"] == "rock"
    assert client.get("/session", **HERE).json["endpoints"]["http"] == "http://localhost:8000/game"
    assert client.get("/openapi.json", **HERE).json["servers"] == [{"url": "/game"}]
    assert client.get("/stream", **HERE).status_code == 501


def test_a_mounted_api_keeps_its_guard_and_its_body_limit(source):
    client, token = Client(create_app(source, Guard(token="secret"))), {"Authorization": "Bearer secret"}
    assert client.get("/frame", **HERE).status_code == 401
    assert client.get("/frame", headers=token, host="game.example").status_code == 403
    assert client.post("/time", headers=token, body=b" " * 2**22, **HERE).status_code == 413
    assert client.get("/openapi.json", headers=token, **HERE).json["paths"]["/"]["get"]["security"] == [{"token": []}]


@pytest.mark.parametrize("options", [{"token": ""}, {"remote": True}])
def test_a_guard_that_would_guard_nothing_is_refused(options):
    with pytest.raises(talos.TalosError, match="token"):
        Guard(**options)


def test_what_a_source_lacks_is_a_501_that_names_the_route(source):
    client = Client(create_app(SimpleNamespace(feed=source.feed)))
    reply = client.post("/time", **HERE)
    assert reply.status_code == 501 and reply.json["message"].startswith("POST /time ")
    assert client.get("/frame", **HERE).json == 0


def test_a_fault_in_a_source_is_not_taken_for_a_lack(source):
    faulty = SimpleNamespace(feed=source.feed, set_time=lambda request: request.speed)
    assert Client(create_app(faulty)).post("/time", **HERE).json["error"] == "internal"

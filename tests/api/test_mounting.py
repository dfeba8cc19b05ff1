"""The API as a WSGI application in someone else's server, over any source."""

import runpy
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import msgspec
import pytest
import waitress
from falcon.testing import TestClient as Client

import talos
import talos.client
from talos.api import Guard, LiveSource, Runner, create_app
from talos.api.routes import ROUTES
from tests.manual.pages import shown

HERE = {"host": "localhost", "port": 8000, "root_path": "/game"}
MOUNTING, OWN_SOURCE = shown("api-embedding.md", "waitress"), shown("api-embedding.md", "class Sky")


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


def run(example, folder):
    (folder / "example.py").write_text(example, encoding="utf-8")
    return runpy.run_path(str(folder / "example.py"))


def test_the_manuals_mounted_game_plays_until_it_is_stopped(project, monkeypatch, tmp_path):
    project.scene(project.entity("rock"))
    made, create = Future(), waitress.create_server

    def on_a_free_port(app, listen, **options):
        made.set_result(create(app, listen="127.0.0.1:0", **options))
        return made.result()

    monkeypatch.setattr(waitress, "create_server", on_a_free_port)
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(run, MOUNTING.replace('"mygame"', repr(str(project.root))), tmp_path)
        server = made.result(120)
        address = f"127.0.0.1:{server.effective_port}"
        try:
            with talos.client.attach(f"http://{address}/game/") as game:
                game["rock"].position = 1, 2, 3
                assert game["rock"].position == (1, 2, 3)
        finally:
            with closing(HTTPConnection(address, timeout=60)) as line:
                line.request("POST", "/game/stop")
                assert line.getresponse().status == 200
        playing.result(120)
    server.trigger.pull_trigger(lambda: waitress.wasyncore.close_all(server._map))


def test_the_manuals_own_source_serves_its_reads_and_answers_501_for_what_it_left_out(tmp_path):
    client, statuses = Client(create_app(run(OWN_SOURCE, tmp_path)["Sky"]())), {}
    for route in ROUTES:
        path, body = route.path.replace("{id}", "kite"), route.example and msgspec.json.encode(route.example)
        statuses[str(route)] = client.simulate_request(route.method, path, body=body, **HERE).status_code
    assert 500 not in statuses.values(), statuses
    assert [statuses[name] for name in ("GET /entities", "GET /contacts", "GET /perf", "POST /time")] == [200] * 4
    assert [statuses[name] for name in ("GET /trace", "POST /spawn", "POST /stop")] == [501] * 3

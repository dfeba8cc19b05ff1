import http.client
import json
import threading
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

import talos
from talos.api.limits import Limits
from talos.api.plugin import ApiPlugin
from talos.host.runner import Runner


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body, parse_constant=pytest.fail)

    @property
    def error(self):
        return self.status, self.json["error"]

    @property
    def stamp(self):
        return self.headers["x-argus-stamp"]


class Served:
    """A game that is paused at frame 0 on a thread of its own, and a client for it."""

    def __init__(self, game, limits, access=None):
        self.game = game
        self.runner = Runner(game, paused=True)
        self.server = game.add_plugin(ApiPlugin(self.runner, 0, 0, limits, access)).server
        self.loop = threading.Thread(target=self.runner.run_in_real_time)
        self.loop.start()

    def close(self):
        self.runner.stop()
        self.loop.join()
        self.game.close()

    def call(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        try:
            data = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, data, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path):
        reply = self.call("GET", path)
        assert reply.status == 200, reply.body
        return reply.json

    def post(self, path, **body):
        reply = self.call("POST", path, body)
        assert reply.status == 200, reply.body
        return reply.json

    def ids(self, query=""):
        return [entity["id"] for entity in self.get(f"/entities?{query}")]

    def walk(self, value, ticks):
        self.post("/step", input=[{"type": "axis", "name": "move", "value": value, "frames": ticks}], step=ticks)

    def busy(self):
        """Hold the game's thread until the returned event is set."""
        taken, release = threading.Event(), threading.Event()
        self.runner.submit(lambda: (taken.set(), release.wait(60)))
        taken.wait(60)
        return release


@pytest.fixture
def serve():
    """Serve a project, or a setup function. Keywords are the server's limits."""
    with ExitStack() as stack:

        def start(what, access=None, **limits):
            served = Served(talos.load(what), Limits(**limits), access)
            stack.callback(served.close)
            return served

        yield start


@pytest.fixture
def api(serve, yard):
    return serve(yard)


@pytest.fixture
def bare(serve):
    """A game of one entity, for tests of the server alone."""
    return serve(lambda game: game.spawn(id="rock"))

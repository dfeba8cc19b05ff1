import json
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from websockets.sync.client import connect


class Channel:
    """A plain WebSocket client of `/control`."""

    def __init__(self, socket):
        self.socket, self._ids, self._early = socket, count(), {}
        self.status = self.result("status")
        self.auth = {"protocolVersion": self.status["protocolVersion"]}
        self.auth["authToken"] = Path(self.status["tokenFile"]).read_text()

    def send(self, method, **params):
        id = str(next(self._ids))
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        return id

    def answer(self, id):
        while id not in self._early:
            answer = json.loads(self.socket.recv(60))
            self._early[answer["id"]] = answer
        return self._early.pop(id)

    def result(self, method, **params):
        answer = self.answer(self.send(method, **params))
        assert answer["ok"] and answer["error"] is None, answer
        assert all(isinstance(value, str) for value in answer["result"].values())
        return answer["result"]

    def error(self, method, **params):
        answer = self.answer(self.send(method, **params))
        assert not answer["ok"] and answer["result"] is None, answer
        return answer["error"]

    def begin(self, **params):
        self.lease = self.result("drive.begin", agent="ada", task="a walk", **self.auth, **params)["leaseId"]
        return {"x-argus-lease": self.lease}


@pytest.fixture
def control():
    """Open a channel to a server."""
    with ExitStack() as stack:

        def open_channel(server, query=""):
            url = f"ws://127.0.0.1:{server.ws_port}/control{query}"
            return Channel(stack.enter_context(connect(url, proxy=None, close_timeout=1)))

        yield open_channel

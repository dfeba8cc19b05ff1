"""Calls tools in this process, with the checks and the encoding that a client meets."""

import json
from base64 import b64decode
from contextlib import ExitStack

import pytest

from talos.agents.host import Host
from talos.agents.results import answered
from talos.agents.toolbox import tools


class Caller:
    """`call("get_object", id="wall")` returns the structured answer, or raises the refusal as a `TalosError`."""

    def __init__(self, host):
        self.host = host
        self.pictures = []  # those of the last answer, as bytes

    def __call__(self, tool, /, **arguments):
        result = answered(tools()[tool](self.host, json.loads(json.dumps(arguments))))
        self.host.keep_unsaved()
        self.pictures = [b64decode(part["data"]) for part in result["content"] if part["type"] == "image"]
        return result["structuredContent"]


@pytest.fixture(scope="session")
def caller():
    """The class, for a fixture of a wider scope: `with Host(path) as host: yield caller(host)`."""
    return Caller


@pytest.fixture
def call_in():
    """A function that starts a host in a folder, until the test ends, and returns its `call`."""
    with ExitStack() as hosts:
        yield lambda path: Caller(hosts.enter_context(Host(path)))


@pytest.fixture
def call(call_in, yard):
    """Calls the tools of a host that has the yard open."""
    return call_in(yard)

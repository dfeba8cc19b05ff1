"""The methods of MCP, whatever carries them."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future

import msgspec

from talos.agents.coercion import coerce
from talos.agents.host import Host
from talos.agents.protocol import messages
from talos.agents.protocol.desk import Desk
from talos.agents.protocol.messages import HANDSHAKE_REVISIONS, STATELESS_REVISIONS, Message, RpcError
from talos.agents.results import result_of
from talos.agents.schemas import Json
from talos.agents.toolbox import tools
from talos.errors import suggest
from talos.version import VERSION

Reply = Future[Json | None]

_SERVER = {"name": "talos", "title": "Talos game engine", "version": VERSION}
_ABOUT = {
    "capabilities": {"tools": {"listChanged": False}},
    "instructions": (
        "Edits, plays and tests a Talos game. Begin with get_state; if no project is open, call new_project. "
        "get_python_api explains projects and behaviours, and list_addable_components what an object can have. "
        "Object and component tools change the open scene, with undo, until save_scene. play starts the game paused, "
        "in a process of its own; step advances it with input, runtime_* tools inspect it, screenshot_game shows it."
    ),
}
# What is listed does not change while the host runs, but another version of it may take its address.
_CACHEABLE = {"ttlMs": 60_000, "cacheScope": "public"}


class Endpoint:
    """Answers discovery at once, on the caller's thread, and hands tool calls to `desk`."""

    def __init__(self, host: Host) -> None:
        self.desk = Desk(host)
        self._host = host
        self._tools = tools()
        self._methods: dict[str, Callable[[Message], Json]] = {
            "initialize": _initialize,
            "server/discover": _discover,
            "ping": lambda message: {},
            "tools/list": self._list,
        }

    def receive(
        self, data: object, client: Hashable = None, check: Callable[[Message], None] = lambda message: None
    ) -> Reply:
        """Take one decoded message. Its reply is None if nothing is to be sent.

        Ids are told apart by `client`. `check` is the transport's own, and raises `RpcError`.
        """
        try:
            if (message := messages.message_from(data)) is None:
                return _settled(None)
            check(message)
            if message.id is msgspec.UNSET:
                if message.method == "notifications/cancelled":
                    self.desk.cancel((client, message.parameter("requestId")))
                return _settled(None)
            return self._serve(message, client)
        except RpcError as error:
            return _settled(error.reply(messages.id_of(data)))

    def _serve(self, message: Message, client: Hashable) -> Reply:
        if message.revision not in (None, *HANDSHAKE_REVISIONS, *STATELESS_REVISIONS):
            raise messages.unsupported(message.revision)
        if message.method == "tools/call":
            return self._call(message, client)
        if message.method not in self._methods:
            known = [*self._methods, "tools/call"]
            raise RpcError(messages.METHOD_NOT_FOUND, f'no method "{message.method}"{suggest(message.method, known)}')
        return _settled(_reply(message, self._methods[message.method](message)))

    def _list(self, message: Message) -> Json:
        listed = {"tools": [tool.listing for tool in self._tools.values()]}
        return listed | _CACHEABLE if message.revision in STATELESS_REVISIONS else listed

    def _call(self, message: Message, client: Hashable) -> Reply:
        name, arguments = message.parameter("name"), coerce(message.parameter("arguments") or {}, Json)
        if not isinstance(name, str) or not isinstance(arguments, dict):
            raise RpcError(messages.INVALID_PARAMS, 'tools/call takes {"name": "get_state", "arguments": {...}}')
        if name not in self._tools:
            raise RpcError(messages.INVALID_PARAMS, f'no tool "{name[:200]}"{suggest(name[:200], self._tools)}')
        tool = self._tools[name]

        def run() -> Json:
            result = result_of(tool, self._host, arguments)
            self._host.keep_unsaved()  # before the answer, so that no edit that was confirmed can be lost
            return _reply(message, result)

        return self.desk.submit((client, message.id), run)


def _initialize(message: Message) -> Json:
    asked = message.parameter("protocolVersion")
    revision = asked if asked in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[-1]
    return {"protocolVersion": revision, "serverInfo": _SERVER} | _ABOUT


def _discover(message: Message) -> Json:
    return {"supportedVersions": [*HANDSHAKE_REVISIONS, *STATELESS_REVISIONS]} | _ABOUT | _CACHEABLE


def _reply(message: Message, result: Json) -> Json:
    # Older clients refuse a result with a key that they do not know.
    if message.revision in STATELESS_REVISIONS or message.method == "server/discover":
        result = result | {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": _SERVER}}
    return {"jsonrpc": "2.0", "id": message.id, "result": result}


def _settled(reply: Json | None) -> Reply:
    future: Reply = Future()
    future.set_result(reply)
    return future

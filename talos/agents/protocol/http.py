"""MCP over Streamable HTTP: `POST /mcp`, answered in JSON."""

import logging
import secrets
import threading
from concurrent.futures import wait
from contextlib import ExitStack
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self

import falcon
import msgspec
from falcon import Request, Response
from waitress import create_server, wasyncore

from talos.agents.protocol import messages
from talos.agents.protocol.endpoint import Endpoint
from talos.agents.protocol.messages import HANDSHAKE_REVISIONS, STATELESS_REVISIONS, Message, RpcError
from talos.agents.schemas import Json
from talos.api.access import LOOPBACK
from talos.api.http.guard import Guard
from talos.api.http.listening import listen, reached_at
from talos.api.http.token import TokenFile
from talos.errors import TalosError
from talos.wire import ApiError

_log = logging.getLogger(__name__)
_THREADS = 16  # a call that waits its turn holds one
_OPEN = ("initialize", "notifications/initialized", "server/discover", "ping", "tools/list")
_MALFORMED = (messages.PARSE_ERROR, messages.INVALID_REQUEST, messages.HEADER_MISMATCH, messages.UNSUPPORTED_REVISION)


class HttpServer:
    """Serves from construction until `close`. With a `token_file` it makes a token, and writes it there."""

    def __init__(self, endpoint: Endpoint, port: int, token_file: Path | None = None, bind: str = LOOPBACK) -> None:
        address = _address(bind)
        remote = not ip_address(address).is_loopback
        if remote and token_file is None:
            raise TalosError(f"--mcp-bind {bind} would let whoever reaches it run code here; add --mcp-token-file FILE")
        token = secrets.token_urlsafe(32)
        with ExitStack() as bound:
            listener = bound.enter_context(listen(address, port, "--mcp-port", "--mcp-bind"))
            port = listener.getsockname()[1]
            self._token_file = token_file and TokenFile(token_file, port, token, "--mcp-token-file")
            bound.pop_all()
        if remote:
            _log.warning(
                "Warning: listening on %s with no encryption, so whoever sees that traffic can run code", address
            )
        self.url = f"http://{reached_at(address)}:{port}/mcp"
        app = falcon.App()
        app.add_sink(_Resource(endpoint, Guard(None, token if token_file else None, remote)).respond)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
        self._waitress = create_server(
            app,
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=2 * messages.MOST_BYTES,
            channel_request_lookahead=1,  # which is how it notices a client that has hung up
            log_socket_errors=False,
            ident="talos",
        )
        self._thread = threading.Thread(target=self._waitress.run, name="mcp", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Remove the token file and free the port."""
        if self._token_file:
            self._token_file.remove()
        self._waitress.task_dispatcher.shutdown(timeout=2)
        # On the loop's own thread: closing a socket under its select() would raise there.
        self._waitress.trigger.pull_trigger(partial(wasyncore.close_all, self._waitress._map))
        self._thread.join()


class _Resource:
    def __init__(self, endpoint: Endpoint, guard: Guard) -> None:
        self._endpoint, self._guard = endpoint, guard

    def respond(self, req: Request, resp: Response, **kwargs: Any) -> None:
        data = None
        try:
            self._guard._admit(req.get_header, needs_token=False)
            data = _body(req, resp)
            batch = data if isinstance(data, list) and data else [data]
            if not all(isinstance(each, dict) and each.get("method") in _OPEN for each in batch):
                self._guard._admit(req.get_header)
            replies = self._replies(req, batch)
            reply = (replies if batch is data else replies[0]) if replies else None
            resp.status = _status(req, reply)
            if isinstance(data, dict) and data.get("method") == "initialize":
                # It is never required. It only keeps one client's cancellation from another's call of the same id.
                resp.set_header("Mcp-Session-Id", secrets.token_hex(16))
        except ApiError as error:
            code = messages.DENIED if error.status in (401, 403) else messages.INVALID_REQUEST
            resp.status, reply = error.status, RpcError(code, str(error)).reply(messages.id_of(data))
            if error.status == 401:
                resp.set_header("WWW-Authenticate", "Bearer")
        except RpcError as error:
            resp.status, reply = 400, error.reply(messages.id_of(data))
        if reply is not None:
            resp.data = msgspec.json.encode(reply)

    def _replies(self, request: Request, batch: list[Any]) -> list[Json]:
        stateless = request.get_header("MCP-Protocol-Version") in STATELESS_REVISIONS
        client = object() if stateless else request.get_header("Mcp-Session-Id")
        replies = [self._endpoint.receive(each, client, partial(_check_headers, request)) for each in batch]
        while wait(replies, timeout=0.2).not_done:
            if stateless and request.env["waitress.client_disconnected"]():  # which is how that revision cancels
                for each in batch:
                    self._endpoint.desk.cancel((client, messages.id_of(each)))
                return []
        return [each for reply in replies if (each := reply.result())]


def _body(request: Request, response: Response) -> object:
    if request.path.rstrip("/") != "/mcp":
        raise ApiError("not_found", f'no route "{request.path}"; this server has only POST /mcp')
    if request.method != "POST":
        response.set_header("Allow", "POST")
        raise ApiError("method_not_allowed", f"/mcp takes POST, not {request.method}; it has no stream to open or end")
    if (request.content_length or 0) > messages.MOST_BYTES:
        raise ApiError("payload_too_large", str(messages.too_large()))
    return messages.decode(request.bounded_stream.read())


def _check_headers(request: Request, message: Message) -> None:
    """None is required, but one that is sent must agree with the body, since a gateway may have judged by it."""
    revision = request.get_header("MCP-Protocol-Version")
    repeated = {"MCP-Protocol-Version": message.revision, "Mcp-Method": message.method}
    if message.method == "tools/call":
        repeated["Mcp-Name"] = message.parameter("name")
    for header, value in repeated.items():
        if value is not None and request.get_header(header) not in (None, value):
            raise RpcError(messages.HEADER_MISMATCH, f'the body says "{value}", and {header} does not; send the same')
    if message.method != "initialize" and revision not in (None, *HANDSHAKE_REVISIONS, *STATELESS_REVISIONS):
        raise messages.unsupported(revision)


def _status(request: Request, reply: list[Json] | Json | None) -> int:
    if reply is None:
        return 202
    code = reply.get("error", {}).get("code") if isinstance(reply, dict) else None
    # In the older revisions a 404 says that the session has ended.
    if code == messages.METHOD_NOT_FOUND and request.get_header("MCP-Protocol-Version") in STATELESS_REVISIONS:
        return 404
    return 400 if code in _MALFORMED else 200


def _address(bind: str) -> str:
    """A slip of the finger must not open the port to the network."""
    try:
        return str(ip_address({"localhost": LOOPBACK}.get(bind, "0.0.0.0" if bind in ("any", "all", "*") else bind)))
    except ValueError:
        _log.warning('Warning: --mcp-bind "%s" is not an IP address, so this listens on %s', bind, LOOPBACK)
        return LOOPBACK

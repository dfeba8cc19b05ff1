"""One waitress connection, taught what stock waitress lacks: JSON errors, a body limit for each route, a deadline
for the body, and handing a WebSocket over. These are its internals, which is why its version is pinned.
"""

import time
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import parse_qs

import msgspec
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask, WSGITask
from waitress.utilities import RequestEntityTooLarge

from talos.api.control.channel import Connection, Control
from talos.api.feed import Feed
from talos.api.http.app import UNREAD, stamp_headers
from talos.api.http.guard import Guard
from talos.api.http.stream import Streams
from talos.api.limits import Limits, body_limit, too_large
from talos.api.routes import ROUTES
from talos.wire import ApiError

_SOCKETS = {(route.method, route.path): route for route in ROUTES if route.socket}
_IN_QUERY = {"x-argus-session": ("session", ""), "x-argus-nonce": ("nonce", ""), "Authorization": ("token", "Bearer ")}


class Shared(NamedTuple):
    """What all the connections of a server have in common."""

    feed: Feed
    guard: Guard
    streams: Streams
    limits: Limits
    control: Control


class _Request(HTTPRequestParser):  # type: ignore[misc]
    """`error` may hold an `ApiError` as well as one of waitress's own."""

    head = b""
    head_arrived: float | None = None
    command = path = query = ""
    error: Any
    unread: ApiError | None = None

    def parse_header(self, header_plus: bytes) -> None:
        self.head, self.head_arrived = header_plus, time.monotonic()
        try:
            super().parse_header(header_plus)
        except ValueError as error:  # such as an address that urlsplit cannot read; waitress would just hang up
            self.error = ApiError("bad_request", f"the request is not valid HTTP: {error}")

    def received(self, data: bytes) -> int:
        used: int = super().received(data)
        limit = body_limit(self.command, self.path)
        if max(self.content_length, self.body_bytes_received) > limit or isinstance(self.error, RequestEntityTooLarge):
            self.give_up(too_large(limit))
        if self.error or self.unread:
            self.completed = True
            used = len(data)  # what follows is the rest of this request, not another one
        if self.completed:
            self.expect_continue = False  # or sending "100 Continue" would mark it incomplete again
        return used

    def give_up(self, reason: ApiError) -> None:
        """Stop reading the body. The application still answers, since it may have a refusal of its own to give."""
        if self.head_arrived is None or not self.path:
            self.error = reason
        else:
            self.error, self.unread = None, reason
            self.headers["CONNECTION"] = "close"
        self.completed = True

    def header(self, name: str) -> str | None:
        value: str | None = self.headers.get(name.upper().replace("-", "_"))
        return value

    def header_or_parameter(self, name: str) -> str | None:
        """A browser's WebSocket cannot set headers, so it gives its identity and its token in the query."""
        value = self.header(name)
        if value is not None or name not in _IN_QUERY:
            return value
        parameter, scheme = _IN_QUERY[name]
        given = parse_qs(self.query, keep_blank_values=True).get(parameter)
        return None if given is None else scheme + ",".join(given)


class _Task(WSGITask):  # type: ignore[misc]
    wrote_header: bool

    def get_environment(self) -> dict[str, Any]:
        environ: dict[str, Any] = super().get_environment()
        if self.request.unread:
            environ[UNREAD] = self.request.unread
        return environ

    def write(self, data: bytes) -> None:
        """Send the head with the body. Stock waitress sends each by itself, which wakes the client twice."""
        if self.wrote_header or not (self.complete and self.has_body) or len(data) != self.content_length:
            super().write(data)
            return
        head = self.build_response_header()
        self.wrote_header, self.content_bytes_written = True, len(data)
        self.channel.write_soon(head + data)


class _Refusal(ErrorTask):  # type: ignore[misc]
    """Answers a request that never reached the application, in the application's words."""

    def execute(self) -> None:
        error = self.request.error
        if not isinstance(error, ApiError):
            error = ApiError("internal" if error.code == 500 else "bad_request", f"{error.reason}: {error.body}")
        body = msgspec.json.encode(error.body)
        self.status = f"{error.status} {HTTPStatus(error.status).phrase}"
        self.response_headers += [("Content-Type", "application/json")]
        self.response_headers += stamp_headers(self.channel.shared.feed.state.stamp)
        if error.status == 401:
            self.response_headers += [("WWW-Authenticate", "Bearer")]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = _Request
    task_class = _Task
    error_task_class = _Refusal
    request: _Request | None

    def __init__(self, shared: Shared, *args: Any, **options: Any) -> None:
        self.shared = shared
        super().__init__(*args, **options)
        self.sendbuf_len = 1 << 18  # each send copies this much of a reply first, however little the socket takes

    def service(self) -> None:
        """Answer the next request, on a worker thread."""
        self.shared.feed._give_way()
        request = self.requests[0]
        route = _SOCKETS.get((request.command, request.path))
        if route and (request.header("Upgrade") or "").lower() == "websocket" and not (request.error or request.unread):
            try:
                caller, streams = self.shared.guard._admit(request.header_or_parameter), self.shared.streams
                caller.require(route.needs, route)
                if route.path == "/control":
                    connection = Connection(self.shared.control, caller, streams.deliver)
                    streams.accept(request.head, self.socket, connection.due, connection)
                else:
                    streams.open(request.head, self.socket)
            except ApiError as error:
                request.error = error
            else:
                self.will_close = True  # our copy of the socket only: the stream has its own
                self.server.pull_trigger()
                return
        super().service()

    def handle_read(self) -> None:
        self.shared.feed._give_way()
        super().handle_read()

    def readable(self) -> bool:
        """Also refuse a body that is overdue, since this is the one hook that runs on every turn of the loop."""
        patience = self.shared.limits.patience
        with self.requests_lock:
            request = self.request
            arrived = None if request is None or self.requests else request.head_arrived
            if request is not None and arrived is not None and time.monotonic() - arrived > patience:
                message = f"the body did not arrive within {patience:g} s; send as much as Content-Length says"
                request.give_up(ApiError("bad_request", message))
                self.request = None
                self.requests.append(request)
                self.server.add_task(self)
        return bool(super().readable())

    def writable(self) -> bool:
        # While a worker is sending under this lock, stock waitress spins on the socket and takes the GIL from the game.
        if not super().writable() or not self.outbuf_lock.acquire(False):
            return False
        self.outbuf_lock.release()
        return True

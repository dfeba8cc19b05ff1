"""The Falcon application: the route table, with the conventions that hold on every response."""

import logging
from codecs import BOM_UTF8
from contextlib import nullcontext
from io import BytesIO
from itertools import groupby
from typing import Any
from urllib.parse import unquote

import falcon
import msgspec
from falcon import Request, Response

from talos.api import inspector
from talos.api.ceiling import Ceiling
from talos.api.control.leases import Leases
from talos.api.handlers.call import Call
from talos.api.http.guard import Guard
from talos.api.limits import Limits, body_limit, too_large
from talos.api.route import Route
from talos.api.routes import ROUTES
from talos.api.source import QuerySource, lacks
from talos.errors import suggest
from talos.wire import API_VERSION, LEASE_HEADER, ApiError, ClipCapture, StateStamp

_log = logging.getLogger(__name__)
_LARGE = 1 << 18
_OPEN = {
    (method, route.path.replace("{file}", name))  # a browser sends no token for a script, which holds nothing of a game
    for route in ROUTES
    if not route.needs
    for method in (route.method, "HEAD")
    for name in inspector.file_names()
}

UNREAD = "talos.unread"
"""The key under which a server that gave up on a request's body puts the reason, as an `ApiError`, in the environ."""


def stamp_headers(stamp: StateStamp) -> list[tuple[str, str]]:
    """Return the headers that every response carries."""
    return [("x-argus-api", API_VERSION), ("x-argus-frame", str(stamp.frame)), ("x-argus-stamp", str(stamp))]


def create_app(
    source: QuerySource,
    guard: Guard | None = None,
    limits: Limits | None = None,
    *,
    readers: Ceiling | None = None,
    leases: Leases | None = None,
) -> falcon.App[Request, Response]:
    """Return the WSGI application that serves `source`. `readers` and `leases` are those of a server with sockets."""
    api = _Api(source, guard or Guard(), limits or Limits(), readers or Ceiling(0, "open sockets"), leases or Leases())
    app = falcon.App(middleware=[api])
    for path, routes in groupby(sorted(ROUTES, key=lambda route: route.path), lambda route: route.path):
        app.add_route(path, _Resource(api, {route.method: route for route in routes}))
    app.add_sink(_no_such_route)
    for kind in (Exception, falcon.HTTPError):  # Falcon has a handler of its own for each
        app.add_error_handler(kind, api.refuse)
    return app


class _Api:
    def __init__(self, source: QuerySource, guard: Guard, limits: Limits, readers: Ceiling, leases: Leases) -> None:
        self._source = source
        self._guard = guard
        self._limits = limits
        self._readers = readers
        self._leases = leases
        self._exact_jobs = Ceiling(limits.max_exact_jobs, "captures and waiting exact reads")

    def process_request(self, request: Request, response: Response) -> None:
        request.context.caller = self._guard._admit(request.get_header, (request.method, request.path) not in _OPEN)
        # WSGI decodes a path before routing it, which would split an id at its "%2F". Route on the path as sent.
        sent = request.env.get("REQUEST_URI", "").partition("?")[0]
        if "%2f" in sent.lower():
            request.path, request.context.encoded = sent.removeprefix(request.root_path), True

    def answer(self, route: Route, request: Request, response: Response, path: dict[str, str]) -> None:
        caller = request.context.caller
        caller.require(route.needs, route)
        lease = request.get_header(LEASE_HEADER)
        if route.drives:  # before the body is judged
            self._leases.admit(lease)
        if route.needs and UNREAD in request.env:  # after the refusals, which say more; the handshake reads no body
            raise request.env[UNREAD]
        if route.socket and self._guard._endpoints is None:
            raise ApiError("unsupported", f"{route} is a WebSocket, which WSGI cannot carry; poll GET /events")
        if request.context.get("encoded"):
            path = {name: unquote(value) for name, value in path.items()}
        body = None if route.example is None else _decode(route, request)
        call = Call(self._source, self._limits, self._exact_jobs, request, path, body, caller, ROUTES, self._readers)
        try:
            with self._leases.driving(lease, body) if route.drives or isinstance(body, ClipCapture) else nullcontext():
                reply = route.handler(call)
        except AttributeError as error:
            if not lacks(self._source, error):
                raise
            lack = f"its source, a {type(self._source).__name__}, has no `{error.name}`"
            message = f"{route} ({route.summary}) is not served here, since {lack}; serve a game with talos run --serve"
            raise ApiError("unsupported", message) from None
        self._source.feed._give_way()
        data = reply.value if isinstance(reply.value, bytes) else msgspec.json.encode(reply.value)
        if reply.media:
            response.content_type = reply.media
        if len(data) > _LARGE:  # the server sends a file from where it lies, and anything else from a copy
            response.set_stream(BytesIO(data), len(data))
        else:
            response.data = data
        response.set_headers([*stamp_headers(reply.stamp), *reply.headers])

    def refuse(self, request: Request, response: Response, error: Exception, path: dict[str, Any]) -> None:
        if isinstance(error, falcon.HTTPError):
            error = ApiError("bad_request", error.description or error.title)
        if not isinstance(error, ApiError):
            _log.error("%s %s failed", request.method, request.path, exc_info=error)
            error = ApiError("internal", f"{type(error).__name__}: {error}; the game's stderr has the traceback")
        response.status = error.status
        if error.status == 401:
            response.set_header("WWW-Authenticate", "Bearer")
        response.data = msgspec.json.encode(error.body)
        response.set_headers(stamp_headers(self._source.feed.state.stamp))
        if error.status in (401, 428) and request.path == "/inspect" and "text/html" in request.accept:
            # An address bar cannot send credentials, so the refusal is the page, which asks for them.
            response.data, response.content_type = inspector.read(inspector.PAGE)
            response.set_headers(inspector.HEADERS)


class _Resource:
    """One path. It takes every method itself, so that the wrong one is refused in the API's own words."""

    def __init__(self, api: _Api, routes: dict[str, Route]) -> None:
        self._api = api
        self._routes = {**routes, "HEAD": routes["GET"]} if "GET" in routes else routes
        for method in falcon.COMBINED_METHODS:
            setattr(self, f"on_{method.lower()}", self._respond)

    def _respond(self, request: Request, response: Response, **path: str) -> None:
        if request.method not in self._routes:
            allowed = ", ".join(sorted(self._routes))
            response.set_header("Allow", allowed)
            raise ApiError("method_not_allowed", f"{request.path} takes {allowed}, not {request.method}")
        self._api.answer(self._routes[request.method], request, response, path)


def _no_such_route(req: Request, resp: Response, **kwargs: Any) -> None:
    raise ApiError("not_found", f'no route "{req.path}"' + suggest(req.path, {row.path for row in ROUTES}))


def _decode(route: Route, request: Request) -> object:
    """Read the body as JSON whatever its Content-Type says, since `curl -d` calls it a form."""
    limit = body_limit(route.method, route.path)
    if (request.content_length or 0) > limit:
        raise too_large(limit)
    data = request.bounded_stream.read().removeprefix(BOM_UTF8)
    try:
        data, shape = data if data.strip() else b"{}", route.example
        if route.batch and route.batch.__struct_fields__[0] in msgspec.json.decode(data, type=dict[str, msgspec.Raw]):
            shape = route.batch
        return msgspec.json.decode(data, type=route.takes or type(shape))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = "JSON is nested too deeply" if isinstance(error, RecursionError) else error
        example = " or ".join(msgspec.json.encode(each).decode() for each in (route.example, route.batch) if each)
        raise ApiError("bad_request", f"{route}: {cause}; a body looks like {example}") from None

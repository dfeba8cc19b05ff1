"""`/control`: reads each request, checks who sent it, runs it beside the others, and answers under its id."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from talos.api.ceiling import Ceiling
from talos.api.control.desk import Desk
from talos.api.control.leases import Leases
from talos.api.control.methods import DESKTOP_ONLY, METHODS, Call, Result, Work
from talos.api.control.recordings import Recordings
from talos.api.control.secret import Secret
from talos.api.http.guard import Caller
from talos.api.http.sockets import framed
from talos.api.source import QuerySource
from talos.errors import TalosError, suggest
from talos.wire import CONTROL_VERSION, ApiError, ControlRequest, ControlResponse

_MOST_AT_ONCE = 16
_EXAMPLE = '{"id": "1", "method": "ping", "params": {}}'

_log = logging.getLogger(__name__)


class Control:
    """What the connections of one server share."""

    def __init__(self, source: QuerySource, leases: Leases) -> None:
        self.leases, self.secret = leases, Secret()
        self.jobs = Ceiling(_MOST_AT_ONCE, "control requests that wait for the game")
        self._source = source
        self._recordings: Recordings | None = None

    @property
    def desk(self) -> Desk:
        if not isinstance(desk := getattr(self._source, "_desk", None), Desk):
            lack = f"this server's source, a {type(self._source).__name__}, is not a live game"
            raise ApiError("unsupported", f"{lack}; serve one with talos run --serve")
        return desk

    @property
    def recordings(self) -> Recordings:
        self._recordings = self._recordings or Recordings(self.desk, self._source.feed)
        return self._recordings

    def close(self) -> None:
        if self._recordings is not None:
            self._recordings.close()
        self.secret.remove()


class Connection:
    """One socket's `Listener`. `deliver` has the answers that are ready sent now."""

    def __init__(self, control: Control, caller: Caller, deliver: Callable[[], object]) -> None:
        self._control, self._caller, self._deliver = control, caller, deliver
        self._answers: deque[bytes] = deque()

    def due(self) -> Iterator[bytes]:
        self._control.leases.current()  # a lease runs out on time, though nobody asks
        while self._answers:
            yield self._answers.popleft()

    def hear(self, message: bytes) -> None:
        id = None
        try:
            try:
                given = msgspec.json.decode(message, type=dict[str, Any])
                id = given.get("id") if isinstance(given.get("id"), str | int | float) else None
                request = msgspec.convert(given, ControlRequest)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise ApiError("bad_request", f"{error}; a request looks like {_EXAMPLE}") from None
            self._start(request)
        except Exception as error:
            self._answer(_refusal(id, error))

    def end(self) -> None:
        leases = self._control.leases
        if (lease := leases.current()) is not None and lease.owner is self:
            leases.end(lease)

    def _start(self, request: ControlRequest) -> None:
        name, control = request.method, self._control
        if name in DESKTOP_ONLY:
            raise ApiError("unsupported", f"{name} acts on a desktop, not a game; use {DESKTOP_ONLY[name]}")
        if (method := METHODS.get(name)) is None:
            raise ApiError("not_found", f'there is no method "{name}"{suggest(name, METHODS) or "; status lists them"}')
        self._caller.require(method.needs, name)
        given = {key: _text(value) for key, value in (request.params or {}).items() if value is not None}
        if given.get("protocolVersion", CONTROL_VERSION) != CONTROL_VERSION:
            raise TalosError(f'`protocolVersion` is "{CONTROL_VERSION}" here, not "{given["protocolVersion"]}"')
        if method.token or "authToken" in given:
            control.secret.check(given.get("authToken"))
        outcome = method.handler(Call(control, self, self._caller, given))
        if not callable(outcome):
            self._answer(_success(request.id, outcome))
            return
        place = None if name == "workspace.drag" else control.jobs  # there is one drag at most, and it is under way
        if place is not None:
            place.take()
        threading.Thread(target=self._work, args=(request, outcome, place), name="talos-control", daemon=True).start()

    def _work(self, request: ControlRequest, work: Work, place: Ceiling | None) -> None:
        try:
            response = _success(request.id, work())
        except Exception as error:
            response = _refusal(request.id, error)
        if place is not None:
            place.release()
        self._answer(response)
        self._deliver()

    def _answer(self, response: ControlResponse) -> None:
        self._answers.append(framed(msgspec.json.encode(response)))


def _success(id: str | float | None, result: Result) -> ControlResponse:
    return ControlResponse(id, True, {name: _text(value) for name, value in result.items()})


def _refusal(id: str | float | None, error: Exception) -> ControlResponse:
    if isinstance(error, TalosError):
        code = error.body.error if isinstance(error, ApiError) else "bad_request"
        return ControlResponse(id, False, error=f"{code}: {error}")
    _log.error("a request to /control failed", exc_info=error)
    return ControlResponse(id, False, error=f"internal: {type(error).__name__}; the game's stderr has the traceback")


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)

"""HTTP to one game: any route, typed bodies, the session's headers, and refusals as exceptions."""

import http.client
import os
import selectors
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar, overload
from urllib.parse import quote, urlencode, urlsplit

import msgspec

from talos.client.errors import RefusedError, UnreachableError
from talos.client.values import encode
from talos.errors import TalosError
from talos.wire import StateStamp

T = TypeVar("T")
Query = Mapping[str, object]

_DEFAULT_PORT = 7700
_LONGEST_TIMEOUT = 1_000_000  # a socket's holds little more
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # select() fails past 1,024 open files


class Reply(NamedTuple):
    """A 2xx answer as it came. `headers` are named in lower case."""

    request: str
    status: int
    headers: dict[str, str]
    body: bytes

    @property
    def stamp(self) -> StateStamp | None:
        """The committed state that it describes."""
        return StateStamp._parse(self.headers.get("x-argus-stamp", ""))

    @overload
    def json(self, into: type[T]) -> T: ...

    @overload
    def json(self, into: object = ...) -> Any: ...

    def json(self, into: Any = Any) -> Any:
        """Return the body as a value of the type `into`, or else as plain data. Unknown fields are passed over."""
        try:
            return msgspec.json.decode(self.body, type=into)
        except msgspec.DecodeError as error:
            raise TalosError(f"{self.request}: the answer is not of the type that was asked for ({error})") from None


class Connection:
    """Calls any route of the game at `address`. Threads may share it; each call in flight has a socket of its own.

    `headers` go with every request. No proxy is used and no redirect followed, so they reach that address alone.
    """

    def __init__(self, address: str | int, headers: Mapping[str, str] | None = None, timeout: float = 120.0) -> None:
        if not isinstance(timeout, int | float) or not 0 < timeout < _LONGEST_TIMEOUT:
            raise TalosError(f"timeout takes seconds, above 0 and below {_LONGEST_TIMEOUT:,}, not {timeout!r}")
        self.host, self.port, self._prefix = _parse(address)
        self.url = f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}{self._prefix}"
        self.headers = dict(headers or {})
        self.timeout = timeout
        self._post_mortem: Callable[[], UnreachableError | None] = lambda: None
        self._idle: list[http.client.HTTPConnection] = []
        self._pid = os.getpid()
        self._closed = False

    @overload
    def get(self, path: str, into: type[T], /, **query: object) -> T: ...

    @overload
    def get(self, path: str, into: object = ..., /, **query: object) -> Any: ...

    def get(self, path: str, into: Any = Any, /, **query: object) -> Any:
        """Return a route's answer as `into`. In `query`, None is left out, a list repeats and a tuple takes commas."""
        return self.request("GET", path, query=query).json(into)

    @overload
    def post(self, path: str, body: object, into: type[T], /, **query: object) -> T: ...

    @overload
    def post(self, path: str, body: object = ..., into: object = ..., /, **query: object) -> Any: ...

    def post(self, path: str, body: object = None, into: Any = Any, /, **query: object) -> Any:
        """Send a struct of `talos.wire`, or plain data, and return the answer as `into`."""
        return self.request("POST", path, {} if body is None else body, query).json(into)

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        query: Query | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Return an answer's bytes and headers. A `body` of bytes is sent as it is, and any other as JSON."""
        what = f"{method} {path}"
        self._require_open(what)
        if not path.startswith("/"):
            raise TalosError(f'{what}: a path starts with "/", as in "/{path}"')
        data = body if body is None or isinstance(body, bytes) else encode(body, what)
        sent = {**self.headers, **({"Content-Type": "application/json"} if data else {}), **(headers or {})}
        reply = self._exchange(what, method, _target(self._prefix + path, query or {}), data, sent)
        if not 200 <= reply.status < 300:
            raise refusal(what, reply.status, reply.body)
        return reply

    def _require_open(self, what: str) -> None:
        """Refuse `what` after `close`: by then the port may be another game's."""
        if self._closed:
            raise TalosError(f"{what}: the game was closed; launch or attach again")

    def _unreachable(self, what: str, error: BaseException) -> UnreachableError:
        """Return the error for a call that `error` cut short, with the game's last words if it has ended."""
        if isinstance(error, TimeoutError):
            return UnreachableError(f"{what}: {self.url} did not answer in {self.timeout:g} s; raise `timeout`")
        return self._post_mortem() or UnreachableError(
            f"{what}: no game answers at {self.url} ({error}); start one with talos run PATH --serve"
        )

    def close(self) -> None:
        """Close its sockets, and refuse later calls."""
        self._closed = True
        while line := self._take():
            line.close()

    def _exchange(self, what: str, method: str, target: str, data: bytes | None, headers: dict[str, str]) -> Reply:
        line = self._line()
        try:
            response = _send(line, method, target, data, headers)
            named = {name.lower(): value for name, value in response.getheaders()}
            reply = Reply(what, response.status, named, response.read())
        except BaseException as error:  # Ctrl-C too: the answer on its way must not be taken for the next call's
            line.close()
            if isinstance(error, OSError | http.client.HTTPException):
                raise self._unreachable(what, error) from None
            if isinstance(error, ValueError):  # its message would quote the token
                raise TalosError(f"{what}: the method or a header holds a character that HTTP cannot carry") from None
            raise
        self._idle.append(line)
        if self._closed:
            self.close()
        return reply

    def _line(self) -> http.client.HTTPConnection:
        if self._pid != os.getpid():  # a fork that used its parent's sockets would read its parent's answers
            self._pid, self._idle = os.getpid(), []
        line = self._take() or http.client.HTTPConnection(self.host, self.port)
        line.timeout = self.timeout
        if line.sock is not None:
            line.sock.settimeout(self.timeout)
            # A write cannot be sent twice, so a socket that the server closed while it lay idle is found out first.
            with _Selector() as selector:
                selector.register(line.sock, selectors.EVENT_READ)
                if selector.select(0):
                    line.close()
        return line

    def _take(self) -> http.client.HTTPConnection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


def refusal(what: str, status: int, body: bytes) -> RefusedError:
    """Return the exception for an answer that is not 2xx, whatever its body."""
    try:
        details = msgspec.json.decode(body, type=dict[str, Any])
        code, message = str(details.pop("error")), str(details.pop("message"))
    except (msgspec.DecodeError, KeyError):
        return RefusedError(f"{what}: status {status}, and not in the words of a Talos game; check the address", status)
    return RefusedError(message if what in message else f"{what}: {message}", status, code, details)


def _send(
    line: http.client.HTTPConnection, method: str, target: str, data: bytes | None, headers: dict[str, str]
) -> http.client.HTTPResponse:
    try:
        line.request(method, target, data, headers)
    except (BrokenPipeError, ConnectionResetError):
        if line.sock is None:
            raise
        # A body that is too large is refused before it has all been sent, and the refusal is there to be read.
    return line.getresponse()


def _parse(address: str | int) -> tuple[str, int, str]:
    """Return the host, the port, and the path under which the API is mounted."""
    text = f"127.0.0.1:{address}" if str(address).isdigit() else str(address)
    try:
        parts = urlsplit(text if "//" in text else f"http://{text}")
        plain = not (parts.username or parts.query or parts.fragment) and text.isprintable() and " " not in text
        if parts.scheme == "http" and parts.hostname and parts.port != 0 and plain:
            return parts.hostname, parts.port or _DEFAULT_PORT, parts.path.rstrip("/")
    except ValueError:
        pass
    raise TalosError(f'an address is a port, such as 7700, or "http://127.0.0.1:7700"; not {address!r}')


def _target(path: str, query: Query) -> str:
    given = {name: value if isinstance(value, list) else [value] for name, value in query.items() if value is not None}
    pairs = [(name, _text(item)) for name, items in given.items() for item in items]
    # `#` is in the id of everything spawned, and a request has no fragment for it to begin.
    target = quote(path, safe="/%?&=,*:+", errors="replace")
    return f"{target}{'&' if '?' in path else '?'}{urlencode(pairs, errors='replace')}" if pairs else target


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)

"""A served game's events: the ring, on request, and the socket, as they happen."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, Self

import msgspec

from talos.client.connection import Connection, refusal
from talos.client.values import known
from talos.core.events import CustomRecord
from talos.errors import TalosError
from talos.wire import EventMessage, EventRecord, Hello, Lagged, StreamMessage

_UNREAD = 65536  # messages; past that the socket backs up, and the server drops this reader


class RemoteEvents:
    """`game.events`. Iterating gives the last 1,024 records, oldest first."""

    def __init__(self, api: Connection) -> None:
        self._api = api

    def __iter__(self) -> Iterator[EventRecord]:
        return iter(self._read())

    @property
    def seq(self) -> int:
        """The number of the newest record."""
        return max((record["seq"] for record in self._api.get("/events")), default=0)

    def since(self, seq: int) -> list[EventRecord]:
        """Return the records after the one numbered `seq`, as far back as they are kept."""
        return self._read(after_seq=max(seq, 0))

    def named(self, name: str) -> list[CustomRecord]:
        """Return the records of the events that were raised under `name`."""
        return [record for record in self._read() if isinstance(record, CustomRecord) and record.name == name]

    def _read(self, **query: object) -> list[EventRecord]:
        return known(self._api.get("/events", **query), EventRecord)


class Stream:
    """An open `/stream`. Iterating gives each message after `hello`, until either end closes it.

    Events that the server dropped are fetched from its ring, so `Lagged` comes only for those that are lost for good.
    """

    def __init__(self, api: Connection) -> None:
        from websockets.exceptions import InvalidStatus, WebSocketException
        from websockets.sync.client import connect

        self._api, self._stack = api, ExitStack()
        self._pending: deque[StreamMessage] = deque()
        try:
            opening = connect(
                f"ws{api.url.removeprefix('http')}/stream",
                additional_headers=api.headers,
                proxy=None,
                compression=None,
                open_timeout=api.timeout,
                ping_interval=None,
                close_timeout=1,
                max_size=None,
                max_queue=_UNREAD,
            )
            self._socket = self._stack.enter_context(opening)
            self.hello = msgspec.json.decode(self._socket.recv(api.timeout), type=Hello)
        except InvalidStatus as error:
            raise refusal("WS /stream", error.response.status_code, bytes(error.response.body or b"")) from None
        except (OSError, WebSocketException, msgspec.DecodeError) as error:
            self.close()
            raise api._unreachable("WS /stream", error) from None
        self._seq = self.hello.last_seq
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[StreamMessage]:
        from websockets.exceptions import ConnectionClosed

        try:
            while (message := self._next(None)) is not None:
                yield message
        except ConnectionClosed as error:
            if not self._closed and error.rcvd is None:  # neither end said goodbye
                raise self._api._unreachable("WS /stream", error) from None

    def receive(self, timeout: float | None = None) -> StreamMessage | None:
        """Return the next message, or None if there is none within `timeout` seconds."""
        from websockets.exceptions import ConnectionClosed

        try:
            return self._next(None if timeout is None else time.monotonic() + timeout)
        except ConnectionClosed as error:
            if self._closed:
                raise TalosError("the stream was closed; open another with game.stream()") from None
            raise self._api._unreachable("WS /stream", error) from None

    def wait_for(self, wanted: str | Callable[[EventRecord], object], timeout: float = 10.0) -> EventRecord:
        """Return the next event with that type or name, or that the function accepts. What comes first is dropped."""
        deadline = time.monotonic() + timeout
        while (message := self.receive(deadline - time.monotonic())) is not None:
            if isinstance(message, EventMessage):
                event = message.event
                name = event.name if isinstance(event, CustomRecord) else None
                if wanted(event) if callable(wanted) else wanted in (event.type, name):
                    return event
            elif time.monotonic() > deadline:  # a running game never stops sending frames
                break
        named = f' "{wanted}"' if isinstance(wanted, str) else " of that kind"
        raise TalosError(f"no event{named} came within {timeout:g} s; a paused game raises events only when stepped")

    def close(self) -> None:
        """Close the socket. Closing twice is harmless."""
        self._closed = True
        self._stack.close()

    def _next(self, deadline: float | None) -> StreamMessage | None:
        while not self._pending:
            try:
                text = self._socket.recv(None if deadline is None else max(deadline - time.monotonic(), 0))
            except TimeoutError:
                return None
            self._take(msgspec.json.decode(text))
        return self._pending.popleft()

    def _take(self, message: dict[str, Any]) -> None:
        if message.get("type") == "event":
            if message["event"]["seq"] > self._seq + 1:
                self._catch_up(message["event"]["seq"])
            self._deliver(message["event"])
        elif message.get("type") != "lagged":  # the gap in `seq` that follows it says exactly what is missing
            self._pending += known([message], StreamMessage)

    def _catch_up(self, seq: int) -> None:
        missed = [record for record in self._api.get("/events", after_seq=self._seq) if record["seq"] < seq]
        if lost := seq - self._seq - 1 - len(missed):
            self._pending.append(Lagged(lost))
        for record in missed:
            self._deliver(record)

    def _deliver(self, record: dict[str, Any]) -> None:
        self._seq = record["seq"]
        self._pending += map(EventMessage, known([record], EventRecord))

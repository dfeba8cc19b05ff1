"""`/stream`: what a socket is told. Each keeps its own place in the feed, so the game never waits for one."""

import socket
from collections import deque
from itertools import islice

import msgspec

from talos.api.feed import KEPT_EVENTS, Feed
from talos.api.http.sockets import Sockets, framed
from talos.api.limits import Limits
from talos.api.source import State
from talos.wire import API_VERSION, EventMessage, FrameMessage, Hello, Lagged, PerfMessage, StateStamp, StreamMessage

PERF_EVERY = 60


class Streams(Sockets):
    """The sockets of one server, with the route `/stream`."""

    def __init__(self, feed: Feed, limits: Limits) -> None:
        super().__init__(feed, limits)
        self._news = _News(feed)

    def open(self, head: bytes, connection: socket.socket) -> None:
        """Serve the upgrade that `head` asks for on a copy of `connection`, or raise `ApiError`."""
        self.accept(head, connection, _Subscription(self._news).due)


class _News:
    """The feed as messages, each encoded for the first socket that needs it. Sockets take turns, so it has no lock."""

    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self._events: deque[bytes] = deque(maxlen=KEPT_EVENTS)
        self._last_seq = 0
        self._perf: tuple[StateStamp | None, bytes] = None, b""

    def events_after(self, seq: int) -> tuple[int, list[bytes]]:
        """Return the newest `seq`, and the messages that take a socket there from this one."""
        if self.feed._last_seq <= seq:
            return seq, []
        if self.feed._last_seq > self._last_seq:
            fresh = self.feed._events_after(self._last_seq, 0)
            if fresh[0].seq != self._last_seq + 1:
                self._events.clear()
            self._events.extend(_message(EventMessage(event)) for event in fresh)
            self._last_seq = fresh[-1].seq
        messages = list(islice(reversed(self._events), self._last_seq - seq))[::-1]
        dropped = self._last_seq - seq - len(messages)
        return self._last_seq, [_message(Lagged(dropped)), *messages] if dropped else messages

    def perf(self, state: State) -> bytes:
        if self._perf[0] != state.stamp:
            self._perf = state.stamp, _message(PerfMessage(state.perf()))
        return self._perf[1]


class _Subscription:
    """How far one socket has been told. Samples never queue here, so each is the newest that there is."""

    def __init__(self, news: _News) -> None:
        self._news = news
        self._seq = 0
        self._told: StateStamp | None = None

    def due(self) -> list[bytes]:
        news = self._news
        state = news.feed.state  # before the events, so that a frame's message follows all of that frame's events
        was, now = self._told, state.stamp
        self._told = now
        if was is None:
            self._seq = news.feed._last_seq
            return [_message(Hello(API_VERSION, now.frame, self._seq, now))]
        self._seq, messages = news.events_after(self._seq)
        if now.frame != was.frame or now.artifact != was.artifact:
            messages.append(_message(FrameMessage(now.frame)))
            if now.frame // PERF_EVERY != was.frame // PERF_EVERY:
                messages.append(news.perf(state))
        return messages


def _message(message: StreamMessage) -> bytes:
    return framed(msgspec.json.encode(message))

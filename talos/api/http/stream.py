"""`/stream`: what a socket is told. Each keeps its own place in the feed, so the game never waits for one."""

import socket
import threading
import time
from collections import deque
from itertools import islice

import msgspec

from talos.api.feed import KEPT_EVENTS, Feed
from talos.api.http.app import stamp_headers
from talos.api.http.sockets import Peer, Sockets, framed
from talos.api.limits import Limits
from talos.api.source import State
from talos.wire import API_VERSION, EventMessage, FrameMessage, Hello, Lagged, PerfMessage, StreamMessage

PERF_EVERY = 60
# News wakes a socket at once. This is only how soon a ping, a close or the server's end is noticed.
_LISTEN_EVERY = 0.05


class Streams(Sockets):
    """The sockets of one server, and the conversation that those on `/stream` hold."""

    def __init__(self, feed: Feed, limits: Limits) -> None:
        super().__init__(limits.max_readers, limits.patience)
        self._feed = feed
        self._events = _EventMessages(feed)

    def open(self, head: bytes, connection: socket.socket) -> None:
        """Serve the upgrade that `head` asks for on a copy of `connection`, or raise `ApiError`."""
        self.accept(head, connection, stamp_headers(self._feed.state.stamp), self._converse)

    def _converse(self, peer: Peer) -> None:
        feed = self._feed
        told = feed.state.stamp
        seq = feed.last_seq
        peer.send([_message(Hello(API_VERSION, told.frame, seq, told))])
        listened, closing = time.monotonic(), False
        while peer.open and not closing:
            closing = self.closing.is_set()  # read first, so that the game's last events still go out
            feed.await_news(seq, told, 0 if closing else _LISTEN_EVERY)
            feed.give_way()
            state = feed.state  # before the events, so that a frame's message follows all of that frame's events
            seq, messages = self._events.after(seq)
            peer.send([*messages, *_samples(told.artifact, told.frame, state)])
            told = state.stamp
            if time.monotonic() - listened >= _LISTEN_EVERY:
                peer.receive()  # for its pings and its close; a client has nothing else to say
                listened = time.monotonic()


class _EventMessages:
    """The recent events, encoded by whichever socket needs them first, so that 32 sockets cost little more than one."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._messages: deque[bytes] = deque(maxlen=KEPT_EVENTS)
        self._last_seq = 0
        self._lock = threading.Lock()

    def after(self, seq: int) -> tuple[int, list[bytes]]:
        """Return the newest `seq`, and the messages that take a socket there from this one."""
        if self._feed.last_seq <= seq:
            return seq, []
        with self._lock:
            if fresh := self._feed.events_after(self._last_seq, 0):
                if fresh[0].seq != self._last_seq + 1:
                    self._messages.clear()
                self._messages.extend(_message(EventMessage(event)) for event in fresh)
                self._last_seq = fresh[-1].seq
            last = self._last_seq
            messages = list(islice(reversed(self._messages), last - seq))[::-1]
        dropped = last - seq - len(messages)
        return last, [_message(Lagged(dropped)), *messages] if dropped else messages


def _samples(artifact: int, frame: int, state: State) -> list[bytes]:
    """Return the samples due to a socket last told of that frame. None queues, so each is the newest there is."""
    now = state.stamp
    if (now.artifact, now.frame) == (artifact, frame):
        return []
    messages = [_message(FrameMessage(now.frame))]
    if now.frame // PERF_EVERY != frame // PERF_EVERY:
        messages.append(_message(PerfMessage(state.perf())))
    return messages


def _message(message: StreamMessage) -> bytes:
    return framed(msgspec.json.encode(message))

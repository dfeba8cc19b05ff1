"""WebSockets of any route: the handshake, the one thread that serves them all, and the bound on a send.

They use the sans-I/O protocol of `websockets`. That library's own server blocks for ever on a client that stops
reading, and cannot share a port with waitress. A thread for each would wake in a crowd at every tick, and compete
with the game for the GIL.
"""

import logging
import selectors
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Protocol

from websockets.exceptions import WebSocketException
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from talos.api.ceiling import Ceiling
from talos.api.feed import Feed
from talos.api.http.app import stamp_headers
from talos.api.limits import Limits
from talos.wire import ApiError

_LARGEST_INCOMING = 1 << 16
# One send, and the system's buffer. Left to grow, that holds megabytes, and hides that nobody is reading them.
_IN_FLIGHT = 1 << 16
_MOST_QUEUED = 4096  # past this a socket is not listened to, so that its pings cannot pile up pongs
# News wakes the thread at once. These are only how soon it notices a ping or a close, and room in a full socket.
_LISTEN_EVERY = 0.05
_RETRY_EVERY = 0.004
_ATTEND_EVERY = 0.01  # in place of the first, while any socket takes requests

_log = logging.getLogger(__name__)

Conversation = Callable[[], Iterable[bytes]]
"""Returns the `framed` messages that a socket is due. It is asked only once the last have gone, and never blocks."""


class Listener(Protocol):
    """The side of a route that takes messages. Its methods are called one at a time, and must not block."""

    def hear(self, message: bytes) -> None: ...

    def end(self) -> None:
        """The socket has closed, for whatever reason."""


def framed(text: bytes) -> bytes:
    """Return a text message as it goes on the wire, which is the same for every socket of a server."""
    return Frame(Opcode.TEXT, text).serialize(mask=False)


class _Peer:
    """One open socket. Nothing here blocks."""

    def __init__(
        self, protocol: ServerProtocol, connection: socket.socket, converse: Conversation, listener: Listener | None
    ) -> None:
        self.connection, self.listener = connection, listener
        self._message = bytearray()  # the one that is arriving
        self.queued = deque(protocol.data_to_send())
        self._protocol, self._converse = protocol, converse
        self._progressed = time.monotonic()

    def serve(self, heard: bool, closing: bool, patience: float) -> bool:
        """Listen, and send as much as the socket takes. Return whether it stays open."""
        protocol = self._protocol
        if heard and len(self.queued) < _MOST_QUEUED:
            self._listen()
        if self._flush() and protocol.state is State.OPEN:
            self.queued += self._converse()
            if closing:
                protocol.send_close(CloseCode.GOING_AWAY)
                self.queued += protocol.data_to_send()
            self._flush()
        return time.monotonic() - self._progressed < patience if self.queued else protocol.state is State.OPEN

    def _listen(self) -> None:
        with suppress(BlockingIOError):
            if data := self.connection.recv(_LARGEST_INCOMING):
                self._protocol.receive_data(data)
            else:
                self._protocol.receive_eof()
        for frame in self._protocol.events_received():  # the protocol answers pings and closes itself
            if self.listener is not None and isinstance(frame, Frame) and frame.opcode in DATA_OPCODES:
                self._message += frame.data
                if frame.fin:
                    message, self._message = bytes(self._message), bytearray()
                    self.listener.hear(message)
                    self.queued += self._converse()  # where they count towards the most that may be queued
        self.queued += self._protocol.data_to_send()

    def _flush(self) -> bool:
        """Return whether all that was queued has gone."""
        queued = self.queued
        while queued:
            data = bytearray()
            while queued and len(data) < _IN_FLIGHT:
                data += queued.popleft()
            try:
                sent = self.connection.send(data) if data else 0  # the protocol's last word is an empty one
            except BlockingIOError:
                queued.appendleft(bytes(data))
                return False
            self._progressed = time.monotonic()
            if sent < len(data):
                queued.appendleft(bytes(data[sent:]))
                return False
        self._progressed = time.monotonic()
        return True


class Sockets:
    """The open sockets of one server. Their thread runs while there are any, and wakes with each piece of news."""

    def __init__(self, feed: Feed, limits: Limits) -> None:
        self.readers = Ceiling(limits.max_readers, "open sockets")
        self._feed, self._patience = feed, limits.patience
        self._peers: list[_Peer] = []
        self._thread: threading.Thread | None = None
        self._closing = False
        self._lock = threading.Lock()
        self._door = threading.Lock()  # held while waiting for `_lock`, which constant news would keep taken

    def accept(
        self, head: bytes, connection: socket.socket, converse: Conversation, listener: Listener | None = None
    ) -> None:
        """Accept the upgrade in `head` and hold `converse` on a copy of `connection`, or raise `ApiError`."""
        protocol = ServerProtocol(max_size=_LARGEST_INCOMING)
        protocol.receive_data(head)
        requests = [event for event in protocol.events_received() if isinstance(event, Request)]
        response = protocol.accept(requests[0]) if requests else None
        if response is None or protocol.handshake_exc:
            raise ApiError("bad_request", f"this is not a WebSocket handshake: {protocol.handshake_exc}")
        response.headers.update(stamp_headers(self._feed.state.stamp))
        protocol.send_response(response)
        self.readers.take()
        try:
            peer = _Peer(protocol, connection.dup(), converse, listener)
            peer.connection.setblocking(False)
            peer.connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _IN_FLIGHT)
        except OSError as error:
            self.readers.release()
            raise ApiError("at_capacity", f"the system refused another socket ({error}); close one") from None
        with self._door, self._lock:
            # The first words are chosen before the client knows that it is accepted, and so before it can act on that.
            peer.queued += converse()
            self._peers.append(peer)
            self._serve(peer, heard=False, closing=False)
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="stream", daemon=True)
                self._thread.start()

    def deliver(self) -> None:
        """From another thread, send now what the sockets with listeners are due."""
        with self._door, self._lock:
            for peer in [peer for peer in self._peers if peer.listener is not None]:
                self._serve(peer, heard=False, closing=False)

    def close(self) -> None:
        """Send each socket what it is due, and say goodbye."""
        self._closing = True
        if thread := self._thread:
            thread.join(self._patience + 2 * _LISTEN_EVERY)

    def _run(self) -> None:
        feed, listened = self._feed, time.monotonic()
        while True:
            feed._give_way()
            seq, stamp, closing = feed._last_seq, feed.state.stamp, self._closing  # first, so that no news is missed
            with self._door:
                self._lock.acquire()
            try:
                heard: set[object] = set()
                every = _ATTEND_EVERY if any(peer.listener for peer in self._peers) else _LISTEN_EVERY
                if self._peers and time.monotonic() - listened >= every:
                    heard, listened = self._readable(), time.monotonic()
                for peer in tuple(self._peers):
                    feed._give_way()
                    self._serve(peer, peer.connection in heard, closing)
                if not self._peers:
                    self._thread = None
                    return
                behind = any(peer.queued for peer in self._peers)
            finally:
                self._lock.release()
            feed._await_news(seq, stamp, _RETRY_EVERY if behind else every)

    def _readable(self) -> set[object]:
        # Where there is poll, since select cannot take a descriptor past 1,023.
        with getattr(selectors, "PollSelector", selectors.SelectSelector)() as selector:
            for peer in self._peers:
                selector.register(peer.connection, selectors.EVENT_READ)
            return {key.fileobj for key, _ in selector.select(0)}

    def _serve(self, peer: _Peer, heard: bool, closing: bool) -> None:
        """Whatever goes wrong with a socket ends that socket alone."""
        try:
            if peer.serve(heard, closing, self._patience):
                return
        except (OSError, WebSocketException):
            pass
        except Exception:
            _log.exception("a socket was closed")
        self._peers.remove(peer)
        if peer.listener is not None:
            peer.listener.end()
        self.readers.release()  # before the client can see that it is closed, and ask for its place again
        peer.connection.close()

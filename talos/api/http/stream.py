"""`/stream`: one thread for each WebSocket, on the sans-I/O protocol of `websockets`.

That library's own server blocks for ever on a client that stops reading, and cannot share a port with waitress.
"""

import select
import socket
import threading
from contextlib import suppress

import msgspec
from websockets.exceptions import WebSocketException
from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from talos.api.ceiling import Ceiling
from talos.api.feed import Feed
from talos.api.http.app import stamp_headers
from talos.api.limits import Limits
from talos.wire import API_VERSION, ApiError, EventMessage, Hello, Lagged, StreamMessage

# An event wakes a reader at once. This is only how soon a ping, a close or the server's end is noticed.
_LISTEN_EVERY = 0.05
_LARGEST_INCOMING = 1 << 16


class Streams:
    """The open sockets of one server."""

    def __init__(self, feed: Feed, limits: Limits) -> None:
        self._feed = feed
        self._limits = limits
        self._readers = Ceiling(limits.max_readers, "open sockets")
        self._closing = threading.Event()
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def open(self, head: bytes, connection: socket.socket) -> None:
        """Serve the upgrade that `head` asks for on a copy of `connection`, or raise `ApiError`."""
        protocol = ServerProtocol(max_size=_LARGEST_INCOMING)
        protocol.receive_data(head)
        requests = [event for event in protocol.events_received() if isinstance(event, Request)]
        response = protocol.accept(requests[0]) if requests else None
        if response is None or protocol.handshake_exc:
            raise ApiError("bad_request", f"this is not a WebSocket handshake: {protocol.handshake_exc}")
        response.headers.update(stamp_headers(self._feed.state.stamp))
        protocol.send_response(response)
        self._readers.take()
        thread = threading.Thread(target=self._serve, args=(protocol, connection.dup()), name="stream", daemon=True)
        with self._lock:
            thread.start()
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]

    def close(self) -> None:
        self._closing.set()
        for thread in self._threads:
            thread.join(self._limits.patience)

    def _serve(self, protocol: ServerProtocol, peer: socket.socket) -> None:
        # Whatever goes wrong with a socket, a send that nobody reads included, ends that socket alone.
        with peer, suppress(OSError, WebSocketException):
            try:
                peer.settimeout(self._limits.patience)
                self._converse(protocol, peer)
            finally:
                self._readers.release()

    def _converse(self, protocol: ServerProtocol, peer: socket.socket) -> None:
        seq, stamp = self._feed.last_seq, self._feed.state.stamp
        _send(protocol, peer, [Hello(API_VERSION, stamp.frame, seq, stamp)])
        while protocol.state is State.OPEN:
            closing = self._closing.is_set()  # read first, so that the game's last events still go out
            if events := self._feed.events_after(seq, 0 if closing else _LISTEN_EVERY):
                dropped = events[0].seq - seq - 1
                _send(protocol, peer, [*([Lagged(dropped)] if dropped else []), *map(EventMessage, events)])
                seq = events[-1].seq
            if closing:
                protocol.send_close(CloseCode.GOING_AWAY)
            elif select.select([peer], [], [], 0)[0]:
                _receive(protocol, peer)
            _send(protocol, peer, [])


def _send(protocol: ServerProtocol, peer: socket.socket, messages: list[StreamMessage]) -> None:
    for message in messages:
        protocol.send_text(msgspec.json.encode(message))
    if data := b"".join(protocol.data_to_send()):
        peer.sendall(data)


def _receive(protocol: ServerProtocol, peer: socket.socket) -> None:
    if data := peer.recv(_LARGEST_INCOMING):
        protocol.receive_data(data)
    else:
        protocol.receive_eof()
    protocol.events_received()  # the protocol answers pings and closes itself; a client has nothing else to say

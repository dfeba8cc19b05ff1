"""WebSockets of any route: the handshake, a thread for each, and the bound on a send.

They use the sans-I/O protocol of `websockets`. That library's own server blocks for ever on a client that stops
reading, and cannot share a port with waitress.
"""

import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

from websockets.exceptions import WebSocketException
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from talos.api.ceiling import Ceiling
from talos.wire import ApiError

_LARGEST_INCOMING = 1 << 16
# One send, and the system's buffer. Left to grow, that holds megabytes, and hides that nobody is reading them.
_IN_FLIGHT = 1 << 16


def framed(text: bytes) -> bytes:
    """Return a text message as it goes on the wire, which is the same for every socket of a server."""
    return Frame(Opcode.TEXT, text).serialize(mask=False)


class Peer:
    """One open socket, for the use of its own thread."""

    def __init__(self, protocol: ServerProtocol, connection: socket.socket, patience: float) -> None:
        self._protocol, self._connection, self._patience = protocol, connection, patience
        self._fragments = b""

    @property
    def open(self) -> bool:
        return self._protocol.state is State.OPEN

    def send(self, messages: Iterable[bytes] = ()) -> None:
        """Send `framed` messages, after what the protocol has to say. Raises `TimeoutError` if nobody reads them."""
        waiting = bytearray().join(self._protocol.data_to_send())
        for message in messages:
            waiting += message
            if len(waiting) >= _IN_FLIGHT:
                self._write(waiting)
                waiting = bytearray()
        self._write(waiting)

    def receive(self, patience: float = 0.0) -> list[bytes]:
        """Return the messages that have arrived, waiting up to `patience` seconds. It answers pings and a close."""
        self._connection.settimeout(patience)
        try:
            data = self._connection.recv(_LARGEST_INCOMING)
        except (BlockingIOError, TimeoutError):
            return []
        finally:
            self._connection.settimeout(self._patience)
        if data:
            self._protocol.receive_data(data)
        else:
            self._protocol.receive_eof()
        messages = []
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode in DATA_OPCODES:
                self._fragments += event.data
                if event.fin:
                    messages.append(self._fragments)
                    self._fragments = b""
        self.send()
        return messages

    def say_goodbye(self) -> None:
        if self.open:
            self._protocol.send_close(CloseCode.GOING_AWAY)
            self.send()

    def _write(self, data: bytearray) -> None:
        for start in range(0, len(data), _IN_FLIGHT):
            self._connection.sendall(data[start : start + _IN_FLIGHT])


class Sockets:
    """The open sockets of one server. A conversation returns soon after `closing` is set, or its peer closes."""

    def __init__(self, most: int, patience: float) -> None:
        self.readers = Ceiling(most, "open sockets")
        self.closing = threading.Event()
        self._patience = patience
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def accept(
        self,
        head: bytes,
        connection: socket.socket,
        headers: Iterable[tuple[str, str]],
        converse: Callable[[Peer], None],
    ) -> None:
        """Accept the upgrade that `head` asks for and hold `converse` on a copy of `connection`, or raise `ApiError`.

        The client learns that it is accepted with the conversation's first `send`.
        """
        protocol = ServerProtocol(max_size=_LARGEST_INCOMING)
        protocol.receive_data(head)
        requests = [event for event in protocol.events_received() if isinstance(event, Request)]
        response = protocol.accept(requests[0]) if requests else None
        if response is None or protocol.handshake_exc:
            raise ApiError("bad_request", f"this is not a WebSocket handshake: {protocol.handshake_exc}")
        response.headers.update(list(headers))
        protocol.send_response(response)
        self.readers.take()
        try:
            arguments = protocol, connection.dup(), converse
            thread = threading.Thread(target=self._serve, args=arguments, name="stream", daemon=True)
            with self._lock:
                thread.start()
                self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        except (OSError, RuntimeError) as error:
            self.readers.release()
            raise ApiError("at_capacity", f"the system refused another socket ({error}); close one") from None

    def close(self) -> None:
        self.closing.set()
        for thread in self._threads:
            thread.join(self._patience)

    def _serve(self, protocol: ServerProtocol, connection: socket.socket, converse: Callable[[Peer], None]) -> None:
        # Whatever goes wrong with a socket, a send that nobody reads included, ends that socket alone.
        with connection, suppress(OSError, WebSocketException):
            try:
                connection.settimeout(self._patience)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _IN_FLIGHT)
                peer = Peer(protocol, connection, self._patience)
                converse(peer)
                peer.say_goodbye()
            finally:
                self.readers.release()

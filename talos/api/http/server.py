"""The server: two loopback listeners on waitress, in threads of their own."""

import errno
import logging
import os
import socket
import threading
from contextlib import ExitStack
from functools import partial

import msgspec
from waitress import create_server, wasyncore
from waitress.server import BaseWSGIServer

from talos.api.http.app import create_app
from talos.api.http.channel import Channel, Shared
from talos.api.http.guard import Guard
from talos.api.http.stream import Streams
from talos.api.limits import Limits
from talos.api.source import QuerySource
from talos.errors import TalosError
from talos.wire import API_VERSION, CAPABILITIES, READY_PREFIX, Endpoints, SessionHandshake

HTTP_PORT = 7700
WS_PORT = 7701

_LOOPBACK = "127.0.0.1"
# Exact reads and commands each hold a thread while they wait, and plain reads must still find one.
_THREADS = 32
_CONNECTIONS = 500
_IN_MEMORY = 1 << 27  # past its own limit of a megabyte, waitress would spill bodies to disk


class Server:
    """Serves `source` from construction until `close`. A port of 0 picks a free one."""

    def __init__(
        self, source: QuerySource, port: int = HTTP_PORT, ws_port: int = WS_PORT, limits: Limits | None = None
    ) -> None:
        limits = limits or Limits()
        with ExitStack() as bound:
            http = bound.enter_context(_listen(port, "--port"))
            ws = bound.enter_context(_listen(ws_port, "--ws-port"))
            bound.pop_all()
        self.port: int = http.getsockname()[1]
        self.ws_port: int = ws.getsockname()[1]
        self._shared = Shared(source.feed, Guard(), Streams(source.feed, limits), limits)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
        self._waitress = create_server(
            create_app(source, self._shared.guard, limits),
            sockets=[http, ws],
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            inbuf_overflow=_IN_MEMORY,
            outbuf_overflow=_IN_MEMORY,
            recv_bytes=1 << 18,  # a snapshot's megabytes would take a turn of the loop for every 8 kB
            log_socket_errors=False,
            ident="talos",
        )
        self._listeners = [each for each in self._waitress.map.values() if isinstance(each, BaseWSGIServer)]
        for listener in self._listeners:
            listener.channel_class = partial(Channel, self._shared)
        self._waitress.adj.asyncore_loop_timeout = 0.1  # how late a body's deadline can be noticed; the option is whole
        self._thread = threading.Thread(target=self._waitress.run, name="api", daemon=True)
        self._thread.start()

    @property
    def handshake(self) -> SessionHandshake:
        return SessionHandshake(
            managed=False,
            capabilities=CAPABILITIES,
            anonymous_capabilities=CAPABILITIES,
            pid=os.getpid(),
            nonce=self._shared.guard.nonce,
            endpoints=Endpoints(f"http://{_LOOPBACK}:{self.port}", f"ws://{_LOOPBACK}:{self.ws_port}/stream"),
            version=API_VERSION,
        )

    @property
    def ready_line(self) -> str:
        """The line from which whoever started the process learns its ports."""
        return READY_PREFIX + msgspec.json.encode(self.handshake).decode()

    def close(self) -> None:
        """Finish the requests in hand, say goodbye on each socket and free both ports. Closing twice is harmless."""
        if not self._thread.is_alive():
            return
        self._waitress.task_dispatcher.shutdown(timeout=2 * self._shared.limits.patience)
        self._shared.streams.close()
        # On the loop's own thread: closing a socket under its select() would raise there.
        self._listeners[0].trigger.pull_trigger(partial(wasyncore.close_all, self._waitress.map))
        self._thread.join()


def _listen(port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        code = getattr(error, "errno", None)
        cause = "is in use" if code == errno.EADDRINUSE else f"cannot be used ({os.strerror(code) if code else error})"
        raise TalosError(
            f"port {port} on {_LOOPBACK} {cause}; choose another with {flag}, or 0 for any free one"
        ) from None

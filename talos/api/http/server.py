"""The server: two listeners on waitress, in threads of their own."""

import logging
import secrets
import threading
from contextlib import ExitStack
from functools import partial
from typing import Self

import msgspec
from waitress import create_server, wasyncore
from waitress.server import BaseWSGIServer

from talos.api.access import LOOPBACK, Access
from talos.api.control.channel import Control
from talos.api.control.leases import Leases
from talos.api.http.app import create_app
from talos.api.http.channel import Channel, Shared
from talos.api.http.guard import Guard
from talos.api.http.listening import listen, reached_at
from talos.api.http.stream import Streams
from talos.api.http.token import TokenFile
from talos.api.http.workers import Workers
from talos.api.limits import Limits
from talos.api.source import QuerySource
from talos.wire import READY_PREFIX, Endpoints, SessionHandshake

HTTP_PORT = 7700
WS_PORT = 7701

_log = logging.getLogger(__name__)
# Exact reads and commands each hold a thread while they wait, and plain reads must still find one.
_THREADS = 32
_CONNECTIONS = 500
_IN_MEMORY = 1 << 27  # past its own limit of a megabyte, waitress would spill bodies to disk


class Server:
    """Serves `source` from construction until `close`. A port of 0 picks a free one."""

    def __init__(
        self,
        source: QuerySource,
        port: int = HTTP_PORT,
        ws_port: int = WS_PORT,
        limits: Limits | None = None,
        access: Access | None = None,
    ) -> None:
        limits, access = limits or Limits(), access or Access()
        token = None if access.token_file is None else secrets.token_urlsafe(32)
        with ExitStack() as bound:
            http = bound.enter_context(listen(access.bind, port, "--port"))
            ws = bound.enter_context(listen(access.bind, ws_port, "--ws-port"))
            self.port: int = http.getsockname()[1]
            self.ws_port: int = ws.getsockname()[1]
            self._token_file = TokenFile(access.token_file, self.port, token) if access.token_file and token else None
            bound.pop_all()
        remote = access.bind != LOOPBACK
        if remote:
            _log.warning(
                "Warning: listening on %s with no encryption, so whoever sees that traffic has the token and the game",
                access.bind,
            )
        host = reached_at(access.bind)
        guard = Guard(access.session, token, remote)
        guard._endpoints = self._endpoints = Endpoints(
            f"http://{host}:{self.port}", f"ws://{host}:{self.ws_port}/stream"
        )
        self._leases = Leases()
        self._shared = Shared(source.feed, guard, Streams(source.feed, limits), limits, Control(source, self._leases))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
        self._waitress = create_server(
            create_app(source, guard, limits, readers=self._shared.streams.readers, leases=self._leases),
            sockets=[http, ws],
            _dispatcher=Workers(_THREADS),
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
        return self._shared.guard._handshake(self._endpoints, holder=True)

    @property
    def ready_line(self) -> str:
        """The line from which whoever started the process learns its ports."""
        return READY_PREFIX + msgspec.json.encode(self.handshake).decode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the requests in hand, say goodbye on each socket and free both ports. Closing twice is harmless."""
        if not self._thread.is_alive():
            return
        if self._token_file:
            self._token_file.remove()
        self._waitress.task_dispatcher.shutdown(timeout=2 * self._shared.limits.patience)
        self._shared.streams.close()
        self._shared.control.close()
        # On the loop's own thread: closing a socket under its select() would raise there.
        self._listeners[0].trigger.pull_trigger(partial(wasyncore.close_all, self._waitress.map))
        self._thread.join()

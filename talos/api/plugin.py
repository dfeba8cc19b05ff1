"""The plugin that publishes a game over the query API."""

import gc
from typing import Any

from talos.api.access import Access
from talos.api.http.server import HTTP_PORT, WS_PORT, Server
from talos.api.limits import Limits
from talos.api.live.source import LiveSource
from talos.core.plugin import Plugin
from talos.host.runner import Runner


class ApiPlugin(Plugin):
    """Serves the game that `runner` drives, from when it is added until the game closes. It keeps no game state."""

    name = "api"
    source: LiveSource
    server: Server

    def __init__(
        self,
        runner: Runner,
        port: int = HTTP_PORT,
        ws_port: int = WS_PORT,
        limits: Limits | None = None,
        access: Access | None = None,
    ) -> None:
        self._runner = runner
        self._ports = port, ws_port
        self._limits = limits or Limits()
        self._access = access

    def build(self, game: Any) -> None:
        self.source = LiveSource(self._runner, self._limits)
        self.server = Server(self.source, *self._ports, self._limits, self._access)
        gc.freeze()  # or readers' garbage would set off collections through the whole game, each many ticks long

    def close(self) -> None:
        self._runner._cancel_commands()
        self.server.close()
        gc.unfreeze()

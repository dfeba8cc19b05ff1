"""`RemoteEnvironment`: the sky, sun, fog and effects of a game in another process."""

from talos.client.connection import Connection
from talos.wire import EnvironmentResponse, EnvironmentView


class RemoteEnvironment:
    def __init__(self, api: Connection) -> None:
        self._api = api

    def get(self) -> EnvironmentView:
        """Return the sky and the sun as they resolved."""
        return self._api.get("/environment", EnvironmentView)

    def set(self, **parts: object) -> list[str]:
        """Merge dicts into `sky`, `sun` and `fog`, or replace the list of `effects`. Return the parts that changed."""
        return list(self._api.post("/environment", parts, EnvironmentResponse).changed)

"""A served game's control channel: any of its methods, and a lease that is kept alive."""

import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Self

import msgspec

from talos.client.connection import Connection, refusal
from talos.client.errors import RefusedError
from talos.errors import TalosError
from talos.wire import CONTROL_VERSION, LEASE_HEADER, ControlRequest, ControlResponse

_WHAT = "WS /control"


class Control:
    """An open `/control`. Threads may share it, and their calls run side by side."""

    def __init__(self, api: Connection) -> None:
        from websockets.exceptions import InvalidStatus, WebSocketException
        from websockets.sync.client import connect

        api._require_open(_WHAT)
        self._api, self._stack, self._ids = api, ExitStack(), count(1)
        self._waiting: dict[object, Future[ControlResponse]] = {}
        self._closed = threading.Event()
        self._token: str | None = None
        url = f"ws{api.url.removeprefix('http')}/control"
        try:
            opening = connect(
                url,
                additional_headers=api.headers,
                proxy=None,
                open_timeout=api.timeout,
                ping_interval=None,
                close_timeout=1,
            )
            self._socket = self._stack.enter_context(opening)
        except InvalidStatus as error:
            raise refusal(_WHAT, error.response.status_code, bytes(error.response.body or b"")) from None
        except (OSError, WebSocketException) as error:
            raise api._unreachable(_WHAT, error) from None
        threading.Thread(target=self._listen, name="talos-control-client", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def call(self, method: str, /, **params: object) -> dict[str, str]:
        """Return a method's result, or raise `RefusedError`. The token and the protocol's version are sent for you."""
        from websockets.exceptions import ConnectionClosed

        if method == "drive.begin" or method.startswith("capture."):
            params = {
                "protocolVersion": CONTROL_VERSION,
                "authToken": params.get("authToken") or self._read_token(),
            } | params
        id, texts = str(next(self._ids)), {name: value for name, value in params.items() if value is not None}
        request = ControlRequest(id=id, method=method, params={name: str(value) for name, value in texts.items()})
        answer = self._waiting[id] = Future[ControlResponse]()
        try:
            self._socket.send(msgspec.json.encode(request), text=True)
            response = answer.result(self._api.timeout)
        except (ConnectionClosed, OSError) as error:
            if self._closed.is_set():
                raise TalosError(f"{method}: the channel was closed; open another with game.control()") from None
            raise self._api._unreachable(method, error) from None
        finally:
            self._waiting.pop(id, None)
        if not response.ok:
            code, _, message = (response.error or "").partition(": ")
            raise RefusedError(message if method in message else f"{method}: {message}", code=code)
        return response.result or {}

    def close(self) -> None:
        """Close the socket, which ends any lease that it has. Closing twice is harmless."""
        self._closed.set()
        self._stack.close()

    def _read_token(self) -> str:
        if self._token is None:
            path = self.call("status")["tokenFile"]
            try:
                self._token = Path(path).read_text(encoding="utf-8").strip()
            except OSError as error:
                raise TalosError(
                    f"{path}: cannot read it: {error.strerror}; run where the game does, as its user"
                ) from None
        return self._token

    def _listen(self) -> None:
        from websockets.exceptions import ConnectionClosed

        with suppress(ConnectionClosed):
            for text in self._socket:
                response = msgspec.json.decode(text, type=ControlResponse)
                if answer := self._waiting.pop(response.id, None):
                    answer.set_result(response)
        for answer in tuple(self._waiting.values()):
            answer.set_exception(ConnectionResetError("it closed the channel"))


class Lease(Control):
    """The game's input and clock, for this client alone until it is closed. A thread renews it."""

    def __init__(self, api: Connection, agent: str, task: str) -> None:
        super().__init__(api)
        try:
            granted = self.call("drive.begin", agent=agent, task=task)
        except BaseException:
            super().close()
            raise
        self.id = granted["leaseId"]
        api.headers = {**api.headers, LEASE_HEADER: self.id}
        every = float(granted["ttlSeconds"]) / 3
        threading.Thread(target=self._renew, args=(every,), name="talos-lease", daemon=True).start()

    def drag(self, source: str, target: str, operation: str | None = None) -> bool:
        """Drag one node of the UI onto another, and return whether that took the drop."""
        nodes = {"from": source, "to": target}
        operation = operation or f"drag-{next(self._ids)}"
        return self.call("workspace.drag", leaseId=self.id, operationId=operation, **nodes)["dropped"] == "true"

    def cancel(self, operation: str) -> None:
        """From another thread, end the drag that was given this name. Its own call raises `RefusedError`."""
        self.call("workspace.cancelOperation", leaseId=self.id, operationId=operation)

    def close(self) -> None:
        """Give the lease back, which lets go of all that was held under it. Closing twice is harmless."""
        if self._api.headers.get(LEASE_HEADER) == self.id:
            self._api.headers = {name: value for name, value in self._api.headers.items() if name != LEASE_HEADER}
            with suppress(TalosError):  # a game that has ended holds nothing
                self.call("drive.release", leaseId=self.id)
        super().close()

    def _renew(self, every: float) -> None:
        with suppress(TalosError):
            while not self._closed.wait(every):
                self.call("drive.touch", leaseId=self.id)

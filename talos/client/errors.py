"""What can go wrong between a client and a game, beyond what `Game` itself refuses."""

from collections.abc import Mapping
from typing import Any

from talos.errors import TalosError


class RefusedError(TalosError):
    """The game answered with an error. `code` is the body's `error`, and `details` whatever else the body holds."""

    def __init__(self, message: str, status: int = 0, code: str = "", details: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.details = status, code, dict(details or {})


class UnreachableError(TalosError):
    """No answer came. A write that met this may or may not have happened, so it is never sent again."""


class GameEndedError(UnreachableError):
    """A launched game's process has ended, with `status`. `log` holds the last lines that it printed."""

    def __init__(self, message: str, status: int = 0, log: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.status, self.log = status, log

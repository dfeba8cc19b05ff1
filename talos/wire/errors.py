"""The body of every refusal, and the exception that carries one."""

from typing import Literal

from msgspec import Struct

from talos.errors import TalosError

Code = Literal[
    "bad_request",
    "unauthorized",
    "forbidden",
    "capability_denied",
    "not_found",
    "method_not_allowed",
    "session_mismatch",
    "stale_stamp",
    "lease_held",
    "payload_too_large",
    "session_required",
    "internal",
    "unsupported",
    "timeout",
    "at_capacity",
]

_STATUS: dict[Code, int] = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "capability_denied": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "session_mismatch": 409,
    "stale_stamp": 409,
    "lease_held": 409,
    "payload_too_large": 413,
    "session_required": 428,
    "internal": 500,
    "unsupported": 501,
    "timeout": 503,
    "at_capacity": 503,
}


class ErrorBody(Struct, frozen=True, omit_defaults=True):
    """`mismatch` comes with `session_mismatch` only; `wanted` and `current` with `stale_stamp` only;
    `capability` with `capability_denied` and `session_required` only.
    """

    error: Code
    message: str
    capability: str | None = None
    mismatch: str | None = None
    wanted: str | None = None
    current: str | None = None


class ApiError(TalosError):
    """A request that the API refuses."""

    def __init__(self, code: Code, message: str, **details: str) -> None:
        super().__init__(message)
        self.status = _STATUS[code]
        self.body = ErrorBody(code, message, **details)


def no_such_entity(id: str) -> ApiError:
    """The refusal that every request naming an entity shares."""
    return ApiError("not_found", f'no entity with id "{id}"; GET /entities lists what the scene has')

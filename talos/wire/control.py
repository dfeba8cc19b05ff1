"""The messages of `/control`."""

from msgspec import Struct

CONTROL_VERSION = "1"
LEASE_HEADER = "x-argus-lease"


class ControlRequest(Struct, frozen=True, kw_only=True):
    """`params` is a flat map of strings. A number or a boolean is taken as its text."""

    id: str | int | float | None = None
    method: str
    params: dict[str, str | int | float | bool | None] | None = None


class ControlResponse(Struct, frozen=True):
    """It has its request's `id`, and either a `result`, or an `error` that starts with a code and a colon."""

    id: str | int | float | None
    ok: bool
    result: dict[str, str] | None = None
    error: str | None = None

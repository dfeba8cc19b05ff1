"""The bounds that a server holds itself to."""

from msgspec import Struct

from talos.wire import ApiError

_MIB = 1 << 20


class Limits(Struct, frozen=True):
    max_readers: int = 32
    max_exact_jobs: int = 8
    patience: float = 2.0
    """Seconds allowed for a body to arrive, a command to be taken, a state to be published or a socket to drain."""


def body_limit(method: str, path: str) -> int:
    """Return the most bytes that a request to this route may carry."""
    return 64 * _MIB if (method, path) == ("POST", "/snapshot") else 2 * _MIB


def too_large(limit: int) -> ApiError:
    return ApiError("payload_too_large", f"the body is over this route's {limit // _MIB} MiB; send less at a time")

"""The checks that every request passes first, whether it is for a route or a socket."""

import re
import secrets
from collections.abc import Callable
from ipaddress import ip_address

from talos.wire import ApiError

Header = Callable[[str], str | None]

# Matched whole, so that "localhost.example.org", "localhost@example.org" and a header sent twice all fail.
_AUTHORITY = r"(?:\[(?P<v6>[0-9a-f:]+)\]|(?P<name>[a-z0-9.]+))(?::[0-9]{1,5})?"
_HOST = re.compile(_AUTHORITY, re.IGNORECASE)
_ORIGIN = re.compile(f"https?://{_AUTHORITY}", re.IGNORECASE)


class Guard:
    """Keeps out web pages, and clients that mean to reach another process on this port."""

    def __init__(self) -> None:
        self.nonce = secrets.token_hex(16)

    def admit(self, header: Header) -> None:
        """Raise `ApiError` unless a request with these headers may go on."""
        # A page that points its own domain at 127.0.0.1 is given away by Host; any other page, by Origin.
        for name, shape in (("Host", _HOST), ("Origin", _ORIGIN)):
            value = header(name)
            if value is not None and not _is_loopback(shape.fullmatch(value)):
                raise ApiError(
                    "forbidden",
                    f'{name} "{value}" is not this machine, and a web page may not drive a game; '
                    "call from a local program, at 127.0.0.1 or localhost",
                )
        self._check_identity(header("x-argus-session"), header("x-argus-nonce"))

    def _check_identity(self, session: str | None, nonce: str | None) -> None:
        if session is not None:
            message = "this server belongs to no session; leave x-argus-session out, or look the session up again"
            raise ApiError("session_mismatch", message, mismatch="session")
        if nonce is not None and not secrets.compare_digest(nonce.encode(), self.nonce.encode()):
            message = "x-argus-nonce is another server's; take the nonce from the ready line of this one"
            raise ApiError("session_mismatch", message, mismatch="nonce")


def _is_loopback(authority: re.Match[str] | None) -> bool:
    if authority is None:
        return False
    host = authority["v6"] or authority["name"]
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False

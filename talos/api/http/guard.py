"""The checks that every request passes first, whether it is for a route or a socket."""

import os
import re
import secrets
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from msgspec import structs

from talos.api.access import ManagedSession
from talos.errors import TalosError
from talos.wire import API_VERSION, CAPABILITIES, ApiError, Endpoints, SessionHandshake

Header = Callable[[str], str | None]

# Matched whole, so that "localhost.example.org", "localhost@example.org" and a header sent twice all fail.
_AUTHORITY = r"(?:\[(?P<v6>[0-9a-f:]+)\]|(?P<name>[a-z0-9.]+))(?::[0-9]{1,5})?"
_HOST = re.compile(_AUTHORITY, re.IGNORECASE)
_ORIGIN = re.compile(f"https?://{_AUTHORITY}", re.IGNORECASE)


class Guard:
    """Keeps out web pages, callers without the `token`, and clients that mean to reach another process.

    `remote` lets in a `Host` other than this machine's loopback, and needs a token.
    """

    def __init__(self, session: ManagedSession | None = None, token: str | None = None, remote: bool = False) -> None:
        if token is not None and not re.fullmatch("[!-~]+", token):
            raise TalosError("a token is printable ASCII with no spaces; make one with secrets.token_urlsafe()")
        if remote and token is None:
            raise TalosError("a remote guard would let whoever reaches it drive the game; give it a token")
        self._session = session
        self._token = token
        self.nonce = secrets.token_hex(16)
        self._endpoints: Endpoints | None = None  # known only to a server that has bound its own ports
        self._remote = remote

    def _admit(self, header: Header, needs_token: bool = True) -> "Caller":
        """Return who sent these headers, or raise `ApiError` if the request may not go on."""
        has_token = self._has_token(header("Authorization"))
        # A page that points its own domain at this machine is given away by Host; any other page, by Origin.
        for name, shape in (("Host", _HOST), ("Origin", _ORIGIN)):
            value = header(name)
            if value is None:
                continue
            address = _address(shape.fullmatch(value))
            # Such a page has neither the token nor a bare address for its Host.
            excused = self._remote and name == "Host" and (has_token or address is not None)
            if not (excused or (address is not None and address.is_loopback)):
                raise ApiError(
                    "forbidden",
                    f'{name} "{value}" is not this machine, and a web page may not drive a game; '
                    "call from a local program, at 127.0.0.1 or localhost",
                )
        if needs_token and not has_token:
            message = 'this server needs "Authorization: Bearer TOKEN"; the token is the second line of its token file'
            raise ApiError("unauthorized", message)
        return Caller(self, self._is_holder(header("x-argus-session"), header("x-argus-nonce")))

    def _handshake(self, endpoints: Endpoints, holder: bool) -> SessionHandshake:
        """Say which process this is. Only a caller that has the nonce already is shown it."""
        standalone = SessionHandshake(
            managed=False,
            capabilities=CAPABILITIES,
            anonymous_capabilities=CAPABILITIES,
            pid=os.getpid(),
            nonce=self.nonce if holder else None,
            endpoints=endpoints,
            version=API_VERSION,
        )
        if self._session is None:
            return standalone
        capped = {"capabilities": self._session._granted(True), "anonymous_capabilities": self._session._granted(False)}
        return structs.replace(standalone, managed=True, **structs.asdict(self._session) | capped)

    def _has_token(self, authorization: str | None) -> bool:
        if self._token is None:
            return True
        scheme, _, given = (authorization or "").partition(" ")
        return scheme.lower() == "bearer" and _same(given.strip(), self._token)

    def _is_holder(self, session: str | None, nonce: str | None) -> bool:
        if session is not None and (self._session is None or session != self._session.session_id):
            own = "no session" if self._session is None else f"session {self._session.session_id}"
            message = f"x-argus-session names another server: this one belongs to {own}; look the session up again"
            raise ApiError("session_mismatch", message, mismatch="session")
        if nonce is not None and not _same(nonce, self.nonce):
            message = "x-argus-nonce is another server's, so its process may be gone; look the session up again"
            raise ApiError("session_mismatch", message, mismatch="nonce")
        return nonce is not None


class Caller(NamedTuple):
    """Someone whom the guard has let in. The session's holder is whoever has its nonce."""

    guard: Guard
    holder: bool

    def require(self, needs: Iterable[str], what: object) -> None:
        """Raise `ApiError` unless this caller has every capability that `what` needs."""
        session = self.guard._session
        if session is None:
            return
        granted = session._granted(self.holder)
        for capability in needs:
            if capability in granted:
                continue
            lack = f"{what} needs `{capability}`, and session {session.session_id} ({session.kind}) grants"
            listed = ", ".join(granted) or "nothing"
            if self.holder:
                message = f"{lack} {listed}; start a session that has it"
                raise ApiError("capability_denied", message, capability=capability)
            message = f"{lack} {listed} to a request without its nonce; send x-argus-session and x-argus-nonce"
            raise ApiError("session_required", message, capability=capability)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _address(authority: re.Match[str] | None) -> IPv4Address | IPv6Address | None:
    if authority is None:
        return None
    host = authority["v6"] or authority["name"]
    try:
        return ip_address("127.0.0.1" if host.lower() == "localhost" else host)
    except ValueError:
        return None

"""Opening a port, and saying how to reach it."""

import errno
import os
import socket
from ipaddress import ip_address

from talos.api.access import LOOPBACK
from talos.errors import TalosError


def listen(address: str, port: int, flag: str, bind_flag: str = "--bind") -> socket.socket:
    """Return a listening socket. The flags are those by which a user chooses another port and another address."""
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except (OSError, OverflowError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
            raise TalosError(f"this machine has no address {address}; give {bind_flag} one that it has") from None
        cause = "is in use" if code == errno.EADDRINUSE else f"cannot be used ({os.strerror(code) if code else error})"
        raise TalosError(
            f"port {port} on {address} {cause}; choose another with {flag}, or 0 for any free one"
        ) from None


def reached_at(bind: str) -> str:
    """Return the host of a URL by which this machine reaches a listener."""
    address = ip_address(bind)
    if address.version == 6:
        return "[::1]" if address.is_unspecified else f"[{address}]"
    return LOOPBACK if address.is_unspecified else bind

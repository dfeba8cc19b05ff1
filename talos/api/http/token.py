"""The file from which the programs of one user learn a server's port and token."""

from contextlib import suppress
from pathlib import Path

from talos.core.files import write_atomically
from talos.errors import TalosError


class TokenFile:
    """Holds the port and the token, a line each, from construction until `remove`."""

    def __init__(self, path: Path, port: int, token: str, flag: str = "--token-file") -> None:
        self._path = Path(path).absolute()
        self._content = f"{port}\n{token}\n".encode()
        with suppress(OSError):  # a path that cannot be examined is reported by the write
            if self._path.exists() and not self._path.is_file():
                raise TalosError(f"{flag} {path} is a folder or a device; give the name of a file")
        write_atomically(self._path, self._content, mode=0o600)

    def remove(self) -> None:
        """Delete it, so that nobody sends the token to the port's next owner, unless a later server has taken it."""
        with suppress(OSError):
            if self._path.read_bytes() == self._content:
                self._path.resolve().unlink()

"""The token of one launch, which a client shows to prove that it can read this user's files."""

import secrets
import shutil
import tempfile
from pathlib import Path

from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.wire import ApiError


class Secret:
    """Its file is made when first asked for, so that a server which nobody controls leaves nothing behind."""

    def __init__(self) -> None:
        self._token = secrets.token_urlsafe(32).encode()
        self._file: Path | None = None

    def file(self) -> Path:
        if self._file is None or not self._file.exists():  # a system clears its old temporary files
            try:
                self._file = Path(tempfile.mkdtemp(prefix="talos-control-")) / "token"
            except OSError as error:
                raise TalosError(f"cannot make a folder for the token ({error}); set TMPDIR to another") from None
            write_atomically(self._file, self._token, mode=0o600)
        return self._file

    def check(self, given: str | None) -> None:
        if not secrets.compare_digest((given or "").strip().encode(errors="replace"), self._token):
            fault = "missing" if given is None else "not this launch's"
            raise ApiError("unauthorized", f"`authToken` is {fault}; read it from the `tokenFile` that status names")

    def remove(self) -> None:
        if self._file is not None:
            shutil.rmtree(self._file.parent, ignore_errors=True)

"""One moment of a served game, as a value and as a file."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from talos.core.files import write_atomically
from talos.errors import TalosError


class _Head(msgspec.Struct):
    frame: int
    entities: msgspec.Raw


@dataclass(frozen=True, repr=False)
class RemoteSnapshot:
    """`json` is the body of `GET /snapshot`, kept as it came, since that is what restores exactly and quickly."""

    frame: int
    json: bytes

    def __repr__(self) -> str:
        return f"<Snapshot of a served game at frame {self.frame}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write its JSON. Whatever interrupts that, a file already at `path` is left whole."""
        write_atomically(path, self.json)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that `save` wrote, or that holds an answer of `GET /snapshot`."""
        try:
            json = Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf")
            return cls(msgspec.json.decode(json, type=_Head).frame, json)
        except OSError as error:
            raise TalosError(f"{path}: cannot read it: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise TalosError(
                f"{path} is not a snapshot of a served game ({error}); give one that `save` wrote"
            ) from None

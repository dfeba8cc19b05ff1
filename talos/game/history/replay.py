"""`Replay`: where a run began, its log, a hash for each tick and some checkpoints; and its file."""

import os
import zlib

import msgspec

from talos.core.files import Container
from talos.errors import TalosError
from talos.game.history.log import Turn
from talos.game.history.packing import inflate
from talos.game.snapshot import Snapshot

FORMAT = 1
_FILE = Container("replay", b"TALOSRPL", FORMAT)
_HASH_BYTES = 8


class Tick(msgspec.Struct, omit_defaults=True):
    """A tick's log, and what is known of the state that it left. One that raised has only the log."""

    frame: int
    turn: Turn | None = None
    hash: bytes = b""
    marks: bytes = b""  # MessagePack: those that differ from the tick before's; see `Marker`
    checkpoint: bytes = b""  # a packed snapshot


class Replay(msgspec.Struct):
    """A run. It holds no code: playing it needs the project."""

    talos: str  # the version that made it
    seed: int | None  # if one was chosen over the scenes'
    start: bytes  # a packed snapshot
    ticks: list[Tick]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file. Whatever interrupts that, a file already at `path` is left whole."""
        _FILE.save(path, zlib.compress(msgspec.msgpack.encode(self), 1))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """Read a file that `save` wrote. Raises `TalosError` if it is cut off, damaged, or of a newer format."""
        body = _FILE.load(path, bytes)
        try:
            return msgspec.msgpack.decode(inflate(body), type=cls)
        except (TalosError, msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
            raise TalosError(f"{path} is damaged ({error}); use an earlier copy") from None


def short_hash(snapshot: Snapshot) -> bytes:
    """Return as much of the state hash as a replay keeps."""
    return bytes.fromhex(snapshot.digest())[:_HASH_BYTES]

"""`Snapshot`: one moment of a game as a value, and its file."""

import hashlib
import os

import msgspec

from talos.core.files import Container
from talos.ecs import WorldState

FORMAT = 1
_FILE = Container("snapshot", b"TALOSAVE", FORMAT)


class Part(msgspec.Struct, frozen=True):
    """What one plugin saved, in MessagePack, under that plugin's version."""

    version: int
    data: bytes


class Snapshot(msgspec.Struct, frozen=True):
    """All that affects a game's later ticks. It holds no code and refers to no game, so it can be restored often."""

    scene: str | None
    frame: int
    world: WorldState
    core: Part
    plugins: dict[str, Part]

    def __repr__(self) -> str:
        return f"<Snapshot of {self.scene or 'a game'} at frame {self.frame}>"

    def digest(self) -> str:
        """Return the state hash of this moment."""
        return hashlib.sha256(msgspec.msgpack.encode(self)).hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file. Whatever interrupts that, a file already at `path` is left whole."""
        _FILE.save(path, self)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Snapshot":
        """Read a file that `save` wrote. Raises `TalosError` if it is cut off, damaged, or of a newer format."""
        return _FILE.load(path, cls)

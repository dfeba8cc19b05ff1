"""`Snapshot`: one moment of a game as a value, and its file."""

import hashlib
import os
import struct
import tempfile
from pathlib import Path

import msgspec

from talos.ecs import WorldState
from talos.errors import TalosError

FORMAT = 1
MAX_BYTES = 2**31
_MAGIC = b"TALOSAVE"
_HEADER = struct.Struct("<8sI32s")  # the magic, the format, and the SHA-256 of the rest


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
        body, target = msgspec.msgpack.encode(self), Path(path)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(".part", f".{target.name}.", target.parent)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(_HEADER.pack(_MAGIC, FORMAT, hashlib.sha256(body).digest()))
                    file.write(body)
                    file.flush()
                    os.fsync(descriptor)
                Path(draft).replace(target)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise TalosError(f"{target}: cannot save: {error.strerror}; free some space, or save elsewhere") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Snapshot":
        """Read a file that `save` wrote. Raises `TalosError` if it is cut off, damaged, or of a newer format."""
        try:
            with Path(path).open("rb") as file:
                header = file.read(_HEADER.size)
                if len(header) < _HEADER.size or not header.startswith(_MAGIC):
                    raise TalosError(f"{path} is not a Talos snapshot; give a file that Snapshot.save wrote")
                _, number, digest = _HEADER.unpack(header)
                if number != FORMAT:
                    raise TalosError(f"{path} has format {number}, and this Talos reads format {FORMAT}; upgrade Talos")
                if os.fstat(file.fileno()).st_size > MAX_BYTES:
                    raise TalosError(f"{path} is over {MAX_BYTES >> 30} GiB, the most that a snapshot may be")
                body = file.read()
        except OSError as error:
            raise TalosError(f"{path}: cannot be read: {error.strerror}") from None
        if hashlib.sha256(body).digest() != digest:
            raise TalosError(f"{path} is cut off or damaged; use an earlier save")
        try:
            return msgspec.msgpack.decode(body, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise TalosError(f"{path} is damaged ({error}); use an earlier save") from None

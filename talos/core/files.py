"""Files that must not be lost: one atomic write, and one sealed container for snapshots, replays and saves."""

import hashlib
import os
import secrets
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from talos.errors import TalosError

T = TypeVar("T")
_HEADER = struct.Struct("<8sIQ32s")  # the magic, the format, and the length and SHA-256 of the rest


def write_atomically(path: str | os.PathLike[str], *chunks: bytes, mode: int = 0o666) -> None:
    """Write `chunks` as one file, making its folder. Whatever interrupts that, a file already there is left whole."""
    try:
        target = Path(os.path.realpath(path))  # a link goes on pointing at the file
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:48]}.{secrets.token_hex(4)}.part")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TalosError(f"{path}: cannot save: {cause}; free some space, or save elsewhere") from None
    with suppress(OSError):  # so that the new name outlasts a power cut, where folders can be opened
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@dataclass(frozen=True)
class Container:
    """A kind of file: eight bytes of `magic`, a format number, a length, a digest, and then MessagePack."""

    noun: str
    magic: bytes
    format: int  # the one that is written; each from 1 up to it is read
    limit: int = 2**31

    def save(self, path: str | os.PathLike[str], value: object) -> None:
        """Write `value` atomically. Raises `TalosError`, leaving the old file whole, if that fails."""
        body = msgspec.msgpack.encode(value)
        if len(body) > self.limit:
            raise TalosError(f"{path}: cannot save: {self._too_large()}")
        write_atomically(path, _HEADER.pack(self.magic, self.format, len(body), hashlib.sha256(body).digest()), body)

    def load(self, path: str | os.PathLike[str], kind: type[T]) -> T:
        """Return the value in a file. Raises `TalosError` if it is missing, cut off, damaged or of a newer format."""
        try:
            return msgspec.msgpack.decode(self.read(path)[1], type=kind)
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
            raise TalosError(f"{path} is damaged ({error}); use an earlier copy") from None

    def read(self, path: str | os.PathLike[str]) -> tuple[int, bytes]:
        """Return a file's format number and its checked body."""
        try:
            with Path(path).open("rb") as file:
                header = file.read(_HEADER.size)
                if not self.magic.startswith(header[: len(self.magic)]):
                    raise TalosError(f"{path} is not a Talos {self.noun}; give a file that Talos saved as one")
                if len(header) < _HEADER.size:
                    raise TalosError(f"{path} is cut off after {len(header)} bytes; use an earlier copy")
                _, number, length, digest = _HEADER.unpack(header)
                if number > self.format:
                    raise TalosError(
                        f"{path} has format {number}, and this Talos reads up to format {self.format}; upgrade Talos"
                    )
                if length > self.limit:
                    raise TalosError(f"{path} is damaged, or {self._too_large()}")
                there = os.fstat(file.fileno()).st_size - _HEADER.size
                if there < length:
                    raise TalosError(f"{path} is cut off: it lacks {length - there:,} bytes; use an earlier copy")
                body = file.read(length + 1)
        except (OSError, ValueError) as error:
            raise TalosError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
        if number < 1 or len(body) != length or hashlib.sha256(body).digest() != digest:
            raise TalosError(f"{path} is damaged: it does not match its digest; use an earlier copy")
        return number, body

    def _too_large(self) -> str:
        return f"it is over {self.limit >> 20:,} MiB, the most that a {self.noun} may be"

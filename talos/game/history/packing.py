"""A snapshot as the compressed bytes that a replay holds, and back."""

import zlib

import msgspec

from talos.errors import TalosError
from talos.game.snapshot import Snapshot

LARGEST = 2**31


def inflate(data: bytes) -> bytes:
    """Return what was compressed. Raises `TalosError` if it is damaged, or over 2 GiB."""
    inflater = zlib.decompressobj()
    try:
        whole = inflater.decompress(data, LARGEST)
    except zlib.error as error:
        raise TalosError(str(error)) from None
    if not inflater.eof:
        raise TalosError(f"it is cut off, or unpacks to over {LARGEST >> 30} GiB")
    return whole


def pack(snapshot: Snapshot) -> bytes:
    """Return a snapshot as bytes."""
    return zlib.compress(msgspec.msgpack.encode(snapshot), 1)


def unpack(data: bytes) -> Snapshot:
    """Return the snapshot that `pack` was given."""
    try:
        return msgspec.msgpack.decode(inflate(data), type=Snapshot)
    except (TalosError, msgspec.DecodeError, RecursionError) as error:
        raise TalosError(f"a checkpoint of the replay is damaged ({error}); use another copy") from None

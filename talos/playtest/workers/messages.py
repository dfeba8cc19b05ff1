"""What a worker answers to a `RunSpec`, and how messages go down a pipe: a length, and then MessagePack."""

from typing import IO, TypeAlias

import msgspec

from talos.playtest.spec import RunResult

_LENGTH = 8  # bytes


class Chart(msgspec.Struct, frozen=True):
    """What stands still in a scene, for the report's map.

    `triangles` is little-endian float32: for each corner, its place across the map, its height, and its place down it.
    """

    scene: str | None
    planar: bool
    triangles: bytes
    goals: dict[str, tuple[float, float, float]]


class Playing(msgspec.Struct, frozen=True, tag=True):
    """The run has got this far, in game time."""

    seconds: float


class Played(msgspec.Struct, frozen=True, tag=True):
    """The run is over. `charts` are of the scenes that this worker has not been in before."""

    result: RunResult
    charts: list[Chart]


class Refused(msgspec.Struct, frozen=True, tag=True):
    """The game cannot be played, by this worker or any other."""

    reason: str


class Died(msgspec.Struct, frozen=True, tag=True):
    """The worker is gone, and another may do better. Whoever was listening to it says so."""

    reason: str


Reply: TypeAlias = Playing | Played | Refused | Died
encode = msgspec.msgpack.encode


def decode_reply(body: bytes) -> Reply:
    reply: Reply = msgspec.msgpack.decode(body, type=Reply)
    return reply


def send(pipe: IO[bytes], body: bytes) -> None:
    pipe.write(len(body).to_bytes(_LENGTH, "little") + body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """Return the next message, or None if the pipe closes before all of it has come."""
    if len(head := pipe.read(_LENGTH)) < _LENGTH:
        return None
    body = pipe.read(length := int.from_bytes(head, "little"))
    return body if len(body) == length else None

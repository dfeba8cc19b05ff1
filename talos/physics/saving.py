"""Physics' part of a snapshot. A damaged solver state can crash the process, so it is sealed with a digest."""

import hashlib

import msgspec

from talos.errors import TalosError
from talos.physics.backend import Backend
from talos.physics.forces import Lever
from talos.physics.mirror import MirrorState
from talos.physics.touches import Pair


class Opaque(msgspec.Struct):
    """All that only one version of one solver can take back."""

    backend: str
    version: str
    digest: bytes
    data: bytes


class PhysicsState(msgspec.Struct):
    """Without `opaque`, bodies are made again from their transforms and velocities."""

    touching: list[tuple[Pair, bool]] = []
    opaque: Opaque | None = None
    levers: list[Lever] = []


def seal(backend: Backend, state: MirrorState) -> Opaque:
    """Return `state` as bytes with their digest."""
    data = msgspec.msgpack.encode(state)
    return Opaque(backend.name, backend.version, hashlib.sha256(data).digest(), data)


def parse(data: object) -> PhysicsState:
    """Return what `PhysicsPlugin.save` gave, in whatever plain form it has come back, or raise `TalosError`."""
    try:
        return data if isinstance(data, PhysicsState) else msgspec.convert(data or {}, PhysicsState)
    except msgspec.ValidationError as error:
        raise _damaged(str(error)) from None


def unseal(backend: Backend, opaque: Opaque | None) -> MirrorState | None:
    """Return the state inside, or None if it is not this solver's. Raises `TalosError` if it is damaged."""
    if opaque is None or (opaque.backend, opaque.version) != (backend.name, backend.version):
        return None
    if hashlib.sha256(opaque.data).digest() != opaque.digest:
        raise _damaged("its solver state does not match its digest")
    try:
        return msgspec.msgpack.decode(opaque.data, type=MirrorState)
    except msgspec.DecodeError as error:
        raise _damaged(str(error)) from None


def _damaged(cause: str) -> TalosError:
    return TalosError(f"the snapshot's physics is damaged: {cause}; restore another copy of it")

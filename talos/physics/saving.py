"""Physics' part of a snapshot. A damaged solver state can crash the process, so it is sealed with a digest."""

import hashlib
import zlib

import msgspec

from talos.ecs import schema_of
from talos.errors import TalosError
from talos.physics.backend import Backend, BodySpec, PartSpec
from talos.physics.components import Joint
from talos.physics.forces import Lever
from talos.physics.joints import Link
from talos.physics.mirror import MirrorState
from talos.physics.recipes import PHYSICAL
from talos.physics.touches import Pair

# The sealed bytes go by position, so they are another solver's once any of these gains or loses a field.
# Raise the revision for a change to them that this cannot see, such as to what a backend's `save` holds.
_REVISION = 1
_FIELDS = [
    *(each.__struct_fields__ for each in (MirrorState, BodySpec, PartSpec, Link)),
    *([(field.name, field.kind) for field in schema_of(cls).fields] for cls in (Joint, *PHYSICAL)),
]
_LAYOUT = f"{_REVISION}.{zlib.crc32(msgspec.json.encode(_FIELDS)):08x}"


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
    return Opaque(backend.name, _version(backend), hashlib.sha256(data).digest(), data)


def parse(data: object) -> PhysicsState:
    """Return what `PhysicsPlugin.save` gave, in whatever plain form it has come back, or raise `TalosError`."""
    try:
        return data if isinstance(data, PhysicsState) else msgspec.convert(data or {}, PhysicsState)
    except msgspec.ValidationError as error:
        raise _damaged(str(error)) from None


def unseal(backend: Backend, opaque: Opaque | None) -> MirrorState | None:
    """Return the state inside, or None if it is not this solver's. Raises `TalosError` if it is damaged."""
    if opaque is None or (opaque.backend, opaque.version) != (backend.name, _version(backend)):
        return None
    if hashlib.sha256(opaque.data).digest() != opaque.digest:
        raise _damaged("its solver state does not match its digest")
    try:
        return msgspec.msgpack.decode(opaque.data, type=MirrorState)
    except msgspec.DecodeError as error:
        raise _damaged(str(error)) from None


def _version(backend: Backend) -> str:
    return f"{backend.version}+{_LAYOUT}"


def _damaged(cause: str) -> TalosError:
    return TalosError(f"the snapshot's physics is damaged: {cause}; restore another copy of it")

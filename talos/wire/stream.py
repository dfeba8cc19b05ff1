"""The messages that `/stream` sends."""

from msgspec import Struct

from talos.wire.events import EventRecord
from talos.wire.stamp import StateStamp


class Hello(Struct, frozen=True, tag="hello"):
    """The first message. Every event after `last_seq` follows it."""

    version: str
    frame: int
    last_seq: int
    stamp: StateStamp


class EventMessage(Struct, frozen=True, tag="event"):
    event: EventRecord


class Lagged(Struct, frozen=True, tag="lagged"):
    """The reader fell behind, and this many events were dropped before the next one."""

    dropped: int


StreamMessage = Hello | EventMessage | Lagged

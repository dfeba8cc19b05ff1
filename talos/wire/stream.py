"""The messages that `/stream` sends."""

from msgspec import Struct

from talos.wire.events import EventRecord
from talos.wire.perf import PerfSample
from talos.wire.stamp import StateStamp


class Hello(Struct, frozen=True, tag="hello"):
    """The first message. Every event after `last_seq` follows it."""

    version: str
    frame: int
    last_seq: int
    stamp: StateStamp


class EventMessage(Struct, frozen=True, tag="event"):
    """An event, as `/events` has it."""

    event: EventRecord


class FrameMessage(Struct, frozen=True, tag="frame"):
    """The newest published frame. It follows the events of that frame, and may skip frames."""

    frame: int


class PerfMessage(Struct, frozen=True, tag="perf"):
    """What `/perf` answers, each time that the frame passes a multiple of 60."""

    perf: PerfSample


class Lagged(Struct, frozen=True, tag="lagged"):
    """The reader fell behind, and this many events were dropped before the next one."""

    dropped: int


StreamMessage = Hello | EventMessage | FrameMessage | PerfMessage | Lagged

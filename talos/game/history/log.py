"""The log: all that reaches a game from outside, tick by tick. Rewinds and replays both play it back."""

from msgspec import Struct

from talos.core.input.signals import Signal


class Input(Struct, frozen=True, tag="input"):
    """What devices and programs queued."""

    signals: list[Signal]


class Teleport(Struct, frozen=True, tag="teleport"):
    """An entity, by its handle, was put somewhere."""

    entity: int
    position: tuple[float, float, float]
    yaw: float | None


class Restore(Struct, frozen=True, tag="restore"):
    """The game was restored, or written to from Python, and this packed snapshot is what came of it."""

    state: bytes


class Reading(Struct, frozen=True, omit_defaults=True):
    """A value that game code read from outside, in MessagePack, or the reason that it could not."""

    name: str
    value: bytes = b""
    error: str | None = None


Entry = Input | Teleport | Restore


class Turn(Struct, omit_defaults=True):
    """One tick's share of the log: what came before it, what it read, and what it raised if it did not finish."""

    entries: list[Entry] = []
    readings: list[Reading] = []
    error: str | None = None

"""The log: all that reaches a game from outside, tick by tick. Rewinds and replays both play it back."""

from typing import Any

from msgspec import Struct

from talos.core.input.signals import Signal

Props = dict[str, Any]


class Input(Struct, frozen=True, tag="input"):
    """What devices and programs queued."""

    signals: list[Signal]


class Teleport(Struct, frozen=True, tag="teleport"):
    """An entity, by its handle, was put somewhere."""

    entity: int
    position: tuple[float, float, float]
    yaw: float | None


class Write(Struct, frozen=True, tag="write"):
    """Fields of an entity's component were written; or of a script's state, by default its first script's."""

    entity: str
    component: str
    props: Props
    module: str | None = None


class Spawn(Struct, frozen=True, tag="spawn"):
    """An entity was spawned from a document in a prefab's form."""

    document: Props
    id: str | None = None
    parent: str | None = None


class Despawn(Struct, frozen=True, tag="despawn"):
    """An entity was despawned, with its descendants."""

    entity: str


class Tune(Struct, frozen=True, tag="tune"):
    """Resources, HUD fields and console variables were written, each by name."""

    resources: dict[str, Props] = {}
    hud: Props = {}
    cvars: Props = {}


class Relight(Struct, frozen=True, tag="relight"):
    """These parts were merged into the environment."""

    parts: Props


class Drive(Struct, frozen=True, tag="drive"):
    """One of the UI's verbs was called."""

    op: str
    args: list[Any]


class Restore(Struct, frozen=True, tag="restore"):
    """The game was restored, or written to from Python, and this packed snapshot is what came of it."""

    state: bytes


class Reading(Struct, frozen=True, omit_defaults=True):
    """A value that game code read from outside, in MessagePack, or the reason that it could not."""

    name: str
    value: bytes = b""
    error: str | None = None


Edit = Write | Spawn | Despawn | Tune | Relight | Drive
Entry = Input | Teleport | Edit | Restore


class Turn(Struct, omit_defaults=True):
    """One tick's share of the log: what came before it, what it read, and what it raised if it did not finish."""

    entries: list[Entry] = []
    readings: list[Reading] = []
    error: str | None = None

"""Events: a ring of frame-stamped records for observers, and the queues that carry them to behaviours."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from talos.core.identity import Ids
from talos.core.plain import plain
from talos.ecs import World
from talos.errors import TalosError

RING = 1024
Triple = tuple[float, float, float]


class Record(msgspec.Struct, frozen=True, tag_field="type", omit_defaults=True):
    """What every record has. `seq` rises by one for each record, and no restore rewinds it."""

    seq: int
    frame: int
    time: float

    @property
    def type(self) -> str:
        """The kind of record, as JSON spells it."""
        return str(self.__struct_config__.tag)


class TriggerRecord(Record, frozen=True, tag="trigger"):
    """Something entered or left a trigger volume."""

    volume: str
    other: str
    event: str
    entering: bool


class CollisionRecord(Record, frozen=True, tag="collision"):
    """Two colliders began or ceased to touch. The normal points from `a` to `b`."""

    a: str
    b: str
    point: Triple
    normal: Triple
    impulse: float
    entering: bool


class CustomRecord(Record, frozen=True, tag="custom"):
    """An event raised by name."""

    name: str
    data: Any = None
    by: str | None = None


class ScriptErrorRecord(Record, frozen=True, tag="script_error"):
    """A hook raised or ran over its budget, and its behaviour was disabled. Only a `budget` error has `ms`."""

    entity: str
    module: str
    phase: str
    message: str
    traceback: str
    ms: float | None = None


class ScriptWarningRecord(Record, frozen=True, tag="script_warning"):
    """A behaviour did something that has no effect."""

    entity: str
    module: str
    code: str
    message: str


class LogRecord(Record, frozen=True, tag="log"):
    """A behaviour's `ctx.log`."""

    entity: str
    message: str
    data: Any = None


class UiRecord(Record, frozen=True, tag="ui"):
    """Something happened to a screen or one of its nodes. `name` is an emitted event's, or a refusal's code."""

    what: str
    screen: str | None = None
    id: str | None = None
    name: str | None = None
    value: Any = None
    message: str | None = None


class Message(msgspec.Struct, array_like=True):
    """A named event on its way to behaviours, which hear it at the start of the next tick."""

    name: str
    data: Any
    recorded: bool = True
    to: int = 0  # the one entity whose behaviours hear it; 0 for all


class Touch(msgspec.Struct, array_like=True):
    """A trigger or a collision on its way to the hooks of the two entities."""

    trigger: bool
    a: int
    b: int
    entering: bool


class EventLog:
    """`game.events`. Iterating gives the last 1,024 records, oldest first."""

    def __init__(self, world: World, ids: Ids, now: Callable[[], tuple[int, float]]) -> None:
        self._world, self._ids, self._now = world, ids, now
        self._ring: deque[Record] = deque(maxlen=RING)
        self.seq = 0  # of the newest record
        self._muted = False  # while ticks are run again for a rewind: their records were made the first time
        self._queued: list[Message] = []
        self._arrived: Sequence[Message] = ()  # this tick's
        self._touches: list[Touch] = []

    def __iter__(self) -> Iterator[Record]:
        return iter(tuple(self._ring))

    def since(self, seq: int) -> list[Record]:
        """Return the records after the one numbered `seq`, as far back as they are kept."""
        return list(islice(reversed(self._ring), max(0, self.seq - seq)))[::-1]

    def named(self, name: str) -> list[CustomRecord]:
        """Return the records of the events that were raised under `name`."""
        return [record for record in self._ring if isinstance(record, CustomRecord) and record.name == name]

    def _forget(self) -> None:
        """Let go of the records so far. `seq` goes on rising."""
        self._ring.clear()

    def _record(self, kind: type[Record], *fields: object) -> None:
        """Stamp and keep a record, given the fields that follow the stamp."""
        if self._muted:
            return
        self.seq += 1
        self._ring.append(kind(self.seq, *self._now(), *fields))

    def emit(self, name: str, data: object = None, by: int = 0, to: int = 0) -> None:
        """Raise an event. It is recorded now, and heard at the start of the next tick.

        `by` is a handle, and so is `to`, which keeps the event from every other entity's behaviours.
        """
        data = checked(name, data)
        self._record(CustomRecord, name, data, self._ids.id_of(by) if by in self._world else None)
        self._queued.append(Message(name, checked(name, data), to=to))  # a copy, so no listener can edit the record

    def _post(self, name: str, data: object = None) -> None:
        """Raise an event that is both recorded and heard at the start of the next tick."""
        self._queued.append(Message(name, checked(name, data), recorded=False))

    def _trigger(self, volume: int, other: int, event: str, entering: bool) -> None:
        """Report that `other` entered or left `volume`. It is dropped if either has been despawned."""
        if volume in self._world and other in self._world:
            ids = {"volume": self._ids.id_of(volume), "other": self._ids.id_of(other)}
            self._record(TriggerRecord, *ids.values(), event, entering)
            self._touches.append(Touch(True, volume, other, entering))
            if event and entering:
                self._queued.append(Message(event, plain(ids, event)))

    def _collision(
        self, a: int, b: int, point: Sequence[float], normal: Sequence[float], impulse: float, entering: bool
    ) -> None:
        """Report that two colliders met or parted. It is dropped if either has been despawned."""
        if a in self._world and b in self._world:
            ids = self._ids.id_of(a), self._ids.id_of(b)
            self._record(CollisionRecord, *ids, tuple(point), tuple(normal), impulse, entering)
            self._touches.append(Touch(False, a, b, entering))

    def _deliver(self) -> None:
        """Begin a tick: what was queued arrives."""
        self._arrived, self._queued = self._queued, []
        for message in self._arrived:
            if not message.recorded:
                self._record(CustomRecord, message.name, without_blanks(checked(message.name, message.data)))


def without_blanks(data: Any) -> Any:
    """Return the data of one of the engine's own events as it is recorded: a key that holds None is left out."""
    if not isinstance(data, dict):
        return data
    return {key: without_blanks(value) for key, value in data.items() if value is not None}


def checked(name: str, data: object) -> Any:
    """Return a plain copy of an event's data, or raise `TalosError` if that or the name will not do."""
    if not isinstance(name, str) or not name:
        raise TalosError(f'an event is named by some text, such as "door-opened", not {name!r}')
    return None if data is None else plain(data, f'the data of event "{name}"')

"""The one-way channel from a game to its readers: the latest state, and the recent events."""

import threading
from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from talos.api.source import State
from talos.api.traffic import RightOfWay
from talos.core.events import CustomRecord
from talos.wire import ApiError, EventRecord, StateStamp

KEPT_EVENTS = 1024
_NO_STATE = StateStamp(0, 0, 0, 0)


class EventFilter(Struct, frozen=True):
    """`kinds` holds event types and the names of custom events. `limit` keeps the oldest, so polling has no gaps."""

    after_seq: int | None = None
    since: int | None = None
    kinds: frozenset[str] = frozenset()
    limit: int | None = None

    def passes(self, event: EventRecord) -> bool:
        if self.after_seq is not None and event.seq <= self.after_seq:
            return False
        if self.since is not None and event.frame < self.since:
            return False
        name = event.name if isinstance(event, CustomRecord) else None  # a `ui` record names what it emitted too
        return not self.kinds or event.type in self.kinds or name in self.kinds


class Feed:
    """The game's thread publishes and never waits; any thread reads.

    Readers keep their own place in the one ring of events, so publishing costs the same however many there are.
    """

    def __init__(self, state: State, traffic: RightOfWay | None = None) -> None:
        self.state = state
        self._traffic = traffic or RightOfWay()
        self._give_way = self._traffic.give_way
        self._contacts_stamp = _NO_STATE if state.contacts() is None else state.stamp
        self._last_seq = 0
        self._events: deque[EventRecord] = deque(maxlen=KEPT_EVENTS)
        self._state_published = threading.Condition()
        self._events_published = threading.Condition()

    def publish(self, state: State) -> None:
        with self._state_published:
            self.state = state
            if state.contacts() is not None:
                self._contacts_stamp = state.stamp
            self._state_published.notify_all()
        with self._events_published:  # sockets wait there, for either kind of news
            self._events_published.notify_all()

    def publish_events(self, events: Sequence[EventRecord]) -> None:
        if events:
            with self._events_published:
                self._events.extend(events)
                self._last_seq = events[-1].seq
                self._events_published.notify_all()

    def _stamps(self) -> tuple[StateStamp, StateStamp]:
        """Return the stamps of the latest state, and of the latest that was published with its contacts."""
        with self._state_published:
            return self.state.stamp, self._contacts_stamp

    def _state_at(self, wanted: StateStamp, patience: float) -> State:
        """Return exactly the state `wanted`, waiting for it if it is yet to come."""
        with self._state_published:
            self._state_published.wait_for(lambda: not _is_ahead(wanted, self.state.stamp), patience)
            state = self.state
        if state.stamp == wanted:
            return state
        if _is_ahead(wanted, state.stamp):
            raise ApiError(
                "timeout",
                f"state {wanted} was not published within {patience:g} s, and the game is at {state.stamp}; "
                "take `at` from the x-argus-stamp of a reply",
            )
        raise ApiError(
            "stale_stamp",
            f"state {wanted} is gone, and the game is at {state.stamp}; pause it to read one state twice",
            wanted=str(wanted),
            current=str(state.stamp),
        )

    def _kept_events(self, which: EventFilter) -> list[EventRecord]:
        with self._events_published:
            kept = list(self._events)
        return [event for event in kept if which.passes(event)][: which.limit]

    def _await_news(self, seq: int, stamp: StateStamp, patience: float) -> None:
        """Wait up to `patience` seconds for an event that follows `seq`, or a state other than `stamp`."""
        with self._events_published:
            self._events_published.wait_for(lambda: self._last_seq > seq or self.state.stamp != stamp, patience)

    def _events_after(self, seq: int, patience: float) -> list[EventRecord]:
        """Return the kept events that follow `seq`, waiting up to `patience` seconds for the first."""
        with self._events_published:
            self._events_published.wait_for(lambda: self._last_seq > seq, patience)
            fresh = min(self._last_seq - seq, len(self._events))
            return [self._events[-back] for back in range(fresh, 0, -1)]


def _is_ahead(wanted: StateStamp, current: StateStamp) -> bool:
    return wanted.artifact == current.artifact and wanted.revision > current.revision

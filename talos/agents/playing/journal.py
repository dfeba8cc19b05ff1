"""A run's latest events, kept on this side of the socket so that they outlast the game."""

import threading
from collections import deque
from collections.abc import Iterable
from itertools import takewhile

from talos.core.events import RING, CollisionRecord, LogRecord, ScriptErrorRecord, ScriptWarningRecord
from talos.wire import EventRecord


class Journal:
    """The stream and the tools both add to it, so a record may be offered twice."""

    def __init__(self) -> None:
        self.seq = 0
        self._records: deque[EventRecord] = deque(maxlen=RING)
        self._errors: deque[ScriptErrorRecord] = deque(maxlen=RING)  # apart, since a pile's collisions would bury them
        self._lock = threading.Lock()

    def add(self, records: Iterable[EventRecord]) -> None:
        with self._lock:
            for record in records:
                if record.seq > self.seq:
                    self.seq = record.seq
                    self._records.append(record)
                    if isinstance(record, ScriptErrorRecord):
                        self._errors.append(record)

    def since(self, seq: int = 0) -> list[EventRecord]:
        """Return the records after the one numbered `seq`, as far back as they are kept."""
        with self._lock:
            rings = (
                takewhile(lambda record: record.seq > seq, reversed(each)) for each in (self._errors, self._records)
            )
            kept = {record.seq: record for ring in rings for record in ring}
        return [kept[number] for number in sorted(kept)]

    def errors(self) -> list[ScriptErrorRecord]:
        with self._lock:
            return list(self._errors)

    def lines(self) -> list[str]:
        """Return what behaviours have logged and done wrong, for a game whose own output goes elsewhere."""
        lines = []
        for record in self.since():
            if isinstance(record, LogRecord):
                data = "" if record.data is None else f" {record.data}"
                lines.append(f"[{record.frame}] {record.entity}: {record.message}{data}")
            elif isinstance(record, ScriptErrorRecord):
                lines.append(f"[{record.frame}] Error: {record.message}")
            elif isinstance(record, ScriptWarningRecord):
                lines.append(f"[{record.frame}] Warning: {record.module}: {record.message}")
        return lines


def most_telling(records: Iterable[EventRecord], most: int) -> list[EventRecord]:
    """Return up to `most` records, in order. Errors are the last to be left out, collisions the first, and then age."""

    def worth(record: EventRecord) -> tuple[bool, bool, int]:
        return isinstance(record, ScriptErrorRecord), not isinstance(record, CollisionRecord), record.seq

    return sorted(sorted(records, key=worth, reverse=True)[:most], key=lambda record: record.seq)

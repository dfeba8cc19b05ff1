"""Readers: what one world keeps for its systems and queries between runs: trackers, by name, and sortings."""

from collections.abc import Callable, Sequence

from talos.ecs.changes import Seen, Tracker
from talos.ecs.grid import Sortings
from talos.ecs.schema import Schema
from talos.ecs.storage import Storage


class Readers:
    """Keeps what was restored for a reader until that reader turns up."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.sortings = Sortings(storage.mark)
        self._trackers: dict[str, Tracker] = {}
        self._waiting: dict[str, Seen] = {}

    def tracker(self, reader: str, watched: Sequence[Schema]) -> Tracker:
        """Return a reader's tracker."""
        if reader not in self._trackers:
            self._trackers[reader] = Tracker(self.storage, watched, self._waiting.pop(reader, None))
        return self._trackers[reader]

    def retire(self, gone: Callable[[str, Tracker], bool]) -> Callable[[], None]:
        """Let go of some readers' trackers, and return a function that takes them back."""
        leaving = {reader: tracker for reader, tracker in self._trackers.items() if gone(reader, tracker)}
        for reader in leaving:
            del self._trackers[reader]
        return lambda: self._trackers.update(leaving)

    def marks(self) -> list[int]:
        """Return something that changes whenever a reader has read."""
        return [tracker.mark for tracker in self._trackers.values()]

    def save(self) -> dict[str, Seen]:
        """Return what each reader has seen."""
        seen = {reader: saved for reader, tracker in self._trackers.items() if (saved := tracker.save())}
        return dict(sorted((self._waiting | seen).items()))

    def load(self, seen: dict[str, Seen]) -> None:
        """Go back to what `save` returned."""
        self._waiting = dict(seen)
        for reader, tracker in self._trackers.items():
            tracker.load(self._waiting.pop(reader, None))

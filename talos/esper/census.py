"""Census: finds which entities have joined or left a set, without a Python loop over those that have not."""

import numpy as np

from talos.ecs import slot_of
from talos.ecs.fields import NDArray


class Census:
    """Remembers a set of handles, by slot."""

    def __init__(self) -> None:
        self._seen: NDArray = np.zeros(0, np.int64)

    def take(self, handles: NDArray, doubtful: NDArray) -> tuple[list[int], list[int]]:
        """Return the handles that have joined since last time, and those that have left.

        Each of `doubtful` is reported either way, since it may have left and come back, or the reverse.
        """
        slots, asked = slot_of(handles), slot_of(doubtful)
        size = max(len(self._seen), slots.max(initial=0) + 1, asked.max(initial=0) + 1)
        before, now = np.zeros((2, size), np.int64)
        before[: len(self._seen)], now[slots] = self._seen, handles
        self._seen, changed = now, (before != now).nonzero()[0]
        present = now[asked] == doubtful
        joined = {*now[changed].tolist(), *doubtful[present].tolist()}
        left = {*before[changed].tolist(), *doubtful[~present].tolist()}
        return sorted(joined - {0}), sorted(left - {0})

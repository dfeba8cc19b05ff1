"""Deferral: holds structural changes back while a loop is going over the tables."""

from collections.abc import Callable

from talos.ecs.layout import Root


class Deferral:
    """A context manager, which nests. When the outermost one ends, however it ends, the changes are made in order."""

    def __init__(self, state: memoryview) -> None:
        self._state = state
        self.queue: list[Callable[[], object]] = []

    def __enter__(self) -> None:
        self._state[Root.DEFERRING] += 1

    def __exit__(self, *_: object) -> None:
        self._state[Root.DEFERRING] -= 1
        if self.queue and not self._state[Root.DEFERRING]:
            changes, self.queue = self.queue, []
            for change in changes:
                change()

    def submit(self, change: Callable[[], object]) -> None:
        """Make a change now, or as soon as no loop is open."""
        if self._state[Root.DEFERRING]:
            self.queue.append(change)
        else:
            change()

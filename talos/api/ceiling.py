"""A bound on how many of one kind of job run at once."""

import threading

from talos.wire import ApiError


class Ceiling:
    """Refuses at once when full, since a queue would slow every other reader down."""

    def __init__(self, most: int, what: str) -> None:
        self.most = most
        self.in_use = 0
        self._what = what
        self._lock = threading.Lock()

    def take(self) -> None:
        with self._lock:
            if self.in_use >= self.most:
                raise ApiError("at_capacity", f"all {self.most} places for {self._what} are taken; wait for one to end")
            self.in_use += 1

    def release(self) -> None:
        with self._lock:
            self.in_use -= 1

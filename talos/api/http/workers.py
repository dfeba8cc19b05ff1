"""Waitress's pool of threads, changed to give each request to the thread that worked last.

Stock waitress goes round them all, so each request of one client meets a cold stack and another heap.
"""

from __future__ import annotations

import ctypes
import platform
import threading

from waitress.task import ThreadedTaskDispatcher

_M_ARENA_MAX = -8


def _share_one_heap() -> None:
    """Have new threads allocate from the heaps that there are.

    glibc gives each thread a heap of its own, which keeps the most that it ever held, so memory would creep up as one
    thread after another met a large body. Threads that take turns at the GIL gain nothing from them.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class _LastInFirstOut:
    """As much of a `threading.Condition` as the pool uses. Every method is called with `lock` held."""

    def __init__(self, lock: threading.Lock) -> None:
        self._lock = lock
        self._sleepers: list[threading.Lock] = []

    def wait(self) -> None:
        alarm = threading.Lock()
        alarm.acquire()
        self._sleepers.append(alarm)
        self._lock.release()
        alarm.acquire()
        self._lock.acquire()

    def notify(self) -> None:
        if self._sleepers:
            self._sleepers.pop().release()

    def notify_all(self) -> None:
        while self._sleepers:
            self.notify()


class Workers(ThreadedTaskDispatcher):  # type: ignore[misc]
    def __init__(self, threads: int) -> None:
        super().__init__()
        _share_one_heap()
        self.queue_cv = _LastInFirstOut(self.lock)
        self.set_thread_count(threads)

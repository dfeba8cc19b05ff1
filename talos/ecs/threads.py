"""The threads that `parallel=True` systems share."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

from talos.errors import TalosError

MOST_THREADS = 64


def core_count() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """Return how many threads a system may use: `TALOS_THREADS`, or else the cores that this process may use."""
    setting = os.environ.get("TALOS_THREADS")
    if not setting:
        return min(core_count(), MOST_THREADS)
    if not setting.isdecimal() or not 1 <= int(setting) <= MOST_THREADS:
        raise TalosError(f"TALOS_THREADS is {setting!r}; set it to a whole number from 1 to {MOST_THREADS}")
    return int(setting)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS, "talos-system")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child has none of its parent's threads


def run_together(call: Callable[[int, float], None], jobs: Sequence[int], dt: float) -> None:
    """Run each job on a thread, the first on this one. When all have ended, raise the earliest job's error."""
    others = [_pool().submit(call, job, dt) for job in jobs[1:]]
    try:
        call(jobs[0], dt)
    finally:
        interrupt = None
        while not all(other.done() for other in others):
            try:
                wait(others)
            except KeyboardInterrupt as error:  # the tables must not change while a thread is still in them
                interrupt = error
        if interrupt:
            raise interrupt
    for other in others:
        other.result()

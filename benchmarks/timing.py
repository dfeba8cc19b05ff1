"""Timing that holds on a machine whose speed wanders."""

import gc
import time
from collections.abc import Callable, Mapping

_SHORTEST_SAMPLE = 2e-4  # below this, the clock's own cost shows


def timed(work: Callable[[], object], times: int = 1) -> float:
    """Return the seconds that one call takes, over several in a row."""
    rounds = range(times)
    start = time.perf_counter()
    for _ in rounds:
        work()
    return (time.perf_counter() - start) / times


def race(rivals: Mapping[str, Callable[[], object]], seconds: float = 1.5) -> dict[str, float]:
    """Return each rival's best time for one call. They take turns, so that a slow spell falls on all of them."""
    # A first call finds the processor's cache cold, and would make a quick rival's samples too short.
    repeats = {name: 1 + int(_SHORTEST_SAMPLE / min(timed(work) for _ in range(3))) for name, work in rivals.items()}
    best = dict.fromkeys(rivals, float("inf"))
    gc.collect()
    end, turns = time.perf_counter() + seconds, 0
    while time.perf_counter() < end or turns < 3:
        turns += 1
        for name, work in rivals.items():
            # The first sample of a turn brings the rival's data back into the processor's cache.
            best[name] = min(best[name], *(timed(work, repeats[name]) for _ in range(3)))
    return best

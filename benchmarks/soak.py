"""A served game's memory over a long run under load. TALOS_SOAK_SECONDS sets the length: ten minutes by default."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.report import Figure, duration
from benchmarks.served import serve
from benchmarks.state import write_project

_FILLING = 120.0  # seconds. The history holds up to 60, a checkpoint at a time, and the allocator settles after that
_FLAT = 0.02  # the share by which memory may rise, as the allocator settles
_SAMPLES = 120


def measure() -> Iterator[Figure]:
    seconds = float(os.environ.get("TALOS_SOAK_SECONDS", "600"))
    filling, memory, late = min(_FILLING, seconds / 2), [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(write_project(Path(folder))) as served,
        served.connect() as client,
    ):
        client.call("/time", {"step": 120})
        client.call("/time", {"paused": False})
        with served.besieged() as times:
            start = time.perf_counter()
            while (elapsed := time.perf_counter() - start) < seconds:
                client.call("/spawn", {"id": "guest"})  # so that what is kept for one set of entities is made anew
                client.call("/trace")
                client.call("/entity/guest/despawn", {})
                late += served.lateness()  # taken as it goes, or the figures themselves would be the leak
                if elapsed >= filling:
                    memory.append(client.json("/perf")["heap_mb"])
                time.sleep(max(seconds / _SAMPLES, 0.5))
    quarter = max(len(memory) // 4, 1)
    early, last = statistics.median(memory[:quarter]), statistics.median(memory[-quarter:])
    work = (
        f"memory over {seconds:g} s with 8 clients and 32 sockets: the first quarter after {filling:g} s, and the last"
    )
    met = last <= early * (1 + _FLAT) if filling == _FILLING else None  # a short run ends before the rings are full
    yield Figure(work, f"{early:.0f} MB, {last:.0f} MB", f"at most {max(memory):.0f} MB", f"within {_FLAT:.0%}", met)
    answered = f"{sum(map(len, times)):,} requests answered"
    yield Figure("ticks during it", f"{len(late) / elapsed:.1f} a second", answered, "60", len(late) / elapsed >= 59.5)
    yield Figure("how late they start, 99th percentile", duration(float(np.percentile(late, 99))))

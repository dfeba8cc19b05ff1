"""The ECS beside C, esper and the column stores. Those need Python 3.12: `pip install ".[peers]"`."""

import ctypes
import gc
import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np

from benchmarks.report import Figure, duration
from benchmarks.rivals import COLUMN_STORES, DT, installed
from benchmarks.timing import race
from talos.ecs.memory import aligned

LARGEST_FOR_PEERS = 100_000  # they spawn one entity at a time
CHORES = {
    "spawn": "spawn with two components",
    "add_and_remove": "add and remove a component",
    "despawn": "despawn",
    "read": "read one field from Python",
    "write": "write one field from Python",
    "loop": "`a.x += b.x` in a Python loop over a query",
}
MEMORY_PROBE = """
import pathlib, re, talos
resident = lambda: int(re.search(r"VmRSS:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]) * 1024
world = talos.World()
world.despawn(world.spawn(talos.Transform(), talos.Velocity()))
before = resident()
for _ in range(100):
    world.spawn_batch(10_000, talos.Transform(), talos.Velocity())
print(resident() - before)
"""


def _c_loop(folder: str) -> Callable[..., None] | None:
    compiler, library = shutil.which("cc"), Path(folder) / "movement.so"
    if compiler is None:
        return None
    source = Path(__file__).with_name("movement.c")
    subprocess.run([compiler, "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library], check=True)
    repeat = ctypes.CDLL(str(library)).repeat
    repeat.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_float, ctypes.c_size_t]
    return repeat


def _movers(rivals: dict[str, ModuleType], tables: int, rows: int) -> dict[str, Callable[[], object]]:
    """Return each rival's step, having seen that one step really moves every entity."""
    steps = {}
    for name, rival in rivals.items():
        steps[name], total = rival.movement(tables, rows)
        steps[name]()
        if not math.isclose(total(), tables * rows * DT, rel_tol=1e-2):
            raise RuntimeError(f"{name} did not move its entities")
    return steps


def _others(times: dict[str, float], scale: float = 1) -> str:
    return ", ".join(f"{name} {duration(seconds / scale)}" for name, seconds in times.items() if name != "talos")


def movement(rivals: dict[str, ModuleType]) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        repeat = _c_loop(folder)
    for count in (10_000, 100_000, 1_000_000):
        steps = _movers(rivals if count <= LARGEST_FOR_PEERS else {"talos": rivals["talos"]}, 1, count)
        work, times = f"movement, {count:,} entities", max(1, 1_000_000 // count)
        peers = race(steps) if len(steps) > 1 else {}
        if repeat is None:
            yield Figure(work, duration(race(steps)["talos"] / count), "no C compiler was found")
            continue
        positions, velocities = (aligned((count, 3), np.dtype(np.float32)) for _ in range(2))
        velocities[:] = 1
        in_c = partial(repeat, positions.ctypes.data, velocities.ctypes.data, count, DT, times)
        best = race({"talos": steps["talos"], "C": in_c}, seconds=4)
        best["C"] /= times
        ratio = best["talos"] / best["C"]
        ours = f"{duration(best['talos'] / count)} an entity: {ratio:.2f} times C"
        yield Figure(work, ours, _others({"C": best["C"], **peers}, count), "within 1.2 times C", ratio <= 1.2)


def fragments(rivals: dict[str, ModuleType]) -> Iterator[Figure]:
    for rows in (20, 1000):
        best = race(_movers(rivals, 26, rows), seconds=3)
        lead = min(seconds for name, seconds in best.items() if name != "talos") / best["talos"]
        ours = f"{duration(best['talos'])}: {lead:.0f} times the best"
        yield Figure(f"movement, 26 tables of {rows:,}", ours, _others(best), "10 times the best peer", lead >= 10)


def _laps(rivals: dict[str, ModuleType], count: int = 10_000) -> dict[str, dict[str, float]]:
    """Return, by chore, each rival's best seconds an entity."""
    best: dict[str, dict[str, float]] = defaultdict(dict)

    def lap(rival: str, chore: str, work: Callable[[], object]) -> object:
        start = time.perf_counter()
        result = work()
        best[chore][rival] = min(best[chore].get(rival, math.inf), (time.perf_counter() - start) / count)
        return result

    for turn in range(25):
        for name, rival in rivals.items():
            if turn < 5 or name not in COLUMN_STORES:
                gc.collect()
                rival.lifecycle(count, partial(lap, name))
    return best


def chores(rivals: dict[str, ModuleType]) -> Iterator[Figure]:
    best = _laps(rivals)
    for chore in ("spawn", "add_and_remove", "despawn"):
        ours, slow = best[f"batch {chore}"]["talos"], best[chore]["esper"]
        shown = f"{duration(ours)} an entity: {slow / ours:.0f} times esper's speed"
        yield Figure(
            f"{CHORES[chore]}, in a batch",
            shown,
            f"esper, which has no batches, {duration(slow)}",
            "15 times esper",
            slow >= 15 * ours,
        )
    for chore, work in CHORES.items():
        times = best[chore]
        ratio, ahead = (
            times["talos"] / times["esper"],
            all(times["talos"] < times.get(n, math.inf) for n in COLUMN_STORES),
        )
        target, met = "within 2 times esper, ahead of the column stores", ratio <= 2 and ahead
        if chore in ("read", "write"):
            target, met = "within 3 times esper", ratio <= 3
        shown = f"{duration(times['talos'])}: {ratio:.2f} times esper's time"
        yield Figure(work, shown, _others(times), *((target, met) if chore != "loop" else ()))


def memory() -> Iterator[Figure]:
    used = int(subprocess.run([sys.executable, "-c", MEMORY_PROBE], capture_output=True, check=True).stdout)
    raw = 1_000_000 * 4 * (10 + 6)
    shown = f"{used / 1e6:.0f} MB resident: {used / raw:.2f} times"
    work = "memory, 1,000,000 entities with a transform and a velocity"
    yield Figure(work, shown, f"their raw bytes {raw / 1e6:.0f} MB", "twice their raw bytes", used <= 2 * raw)


def measure() -> Iterator[Figure]:
    rivals = installed()
    if missing := [name for name in COLUMN_STORES if name not in rivals]:
        yield Figure("not installed, so not measured", "", ", ".join(missing))
    yield from movement(rivals)
    yield from fragments(rivals)
    yield from chores(rivals)
    if sys.platform == "linux":
        yield from memory()

"""The engine as a whole: a compiled system, a small game's tick, and the time to the first picture."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numba
import numpy as np

import talos
from benchmarks.report import Figure, duration
from benchmarks.rivals import DT, with_esper, with_talos
from benchmarks.timing import race, timed
from talos.ecs import compile_count
from talos.ecs.memory import aligned

YARD = Path(__file__).parent.parent / "tests" / "yard"


@numba.njit
def flat_loop(positions: np.ndarray, velocities: np.ndarray, dt: np.float32) -> None:
    for at in range(len(positions)):
        positions[at] += velocities[at] * dt


def movement(count: int = 100_000) -> Iterator[Figure]:
    positions, velocities = (aligned((3 * count,), np.dtype(np.float32)) for _ in range(2))
    velocities[:] = 1
    steps = {"talos": with_talos.movement(1, count)[0], "esper": with_esper.movement(1, count)[0]}
    best = race({**steps, "flat": partial(flat_loop, positions, velocities, np.float32(DT))}, seconds=4)
    work, ours = f"`position += velocity * dt` over {count:,}", f"{duration(best['talos'] / count)} an entity"
    ratio, lead = best["talos"] / best["flat"], best["esper"] / best["talos"]
    flat, slow = duration(best["flat"] / count), duration(best["esper"] / count)
    yield Figure(work, ours, f"a flat SIMD loop {flat}: {ratio:.2f} times", "within 1.2 times", ratio <= 1.2)
    yield Figure(work, ours, f"esper {slow}: {lead:.0f} times faster", "over 200 times", lead > 200)


def yard(ticks: int = 600) -> Iterator[Figure]:
    rates, compiled = [], 0
    for _ in range(9):
        with talos.load(YARD) as game:
            game.input.axis("move", (0, 1), frames=200)
            before = compile_count()
            rates.append(ticks / timed(partial(game.step, ticks)))
            compiled += compile_count() - before
    rate = statistics.median(rates)
    work = f"the yard's first {ticks} ticks, headless: the player walks and 12 crates pile up"
    yield Figure(work, f"{rate:,.0f} ticks a second", target="3,000", met=rate >= 3000)
    yield Figure("functions compiled or loaded during those ticks", str(compiled), target="0", met=compiled == 0)


def _first_picture(caches: str) -> tuple[float, bool]:
    """Return the seconds from launching `talos run` to its first picture on disk, and whether it said it compiles."""
    environment = {**os.environ, "TALOS_CACHE_DIR": caches, "MESA_SHADER_CACHE_DIR": caches}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "talos", "run", YARD, "--record", out, "--seconds", "1", "--fps", "1"]
        start = time.time()
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return min(path.stat().st_mtime for path in Path(out).glob("*.png")) - start, "compiling" in run.stderr


def start_up() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as caches:
        cold, announced = _first_picture(caches)
        warm = statistics.median(_first_picture(caches)[0] for _ in range(5))
    yield Figure("launch to the yard's first picture, warm cache", duration(warm), target="2 s", met=warm <= 2)
    yield Figure(
        "the same with an empty cache", duration(cold), target="15 s, and says so", met=cold <= 15 and announced
    )


def measure() -> Iterator[Figure]:
    yield from movement()
    yield from yard()
    yield from start_up()

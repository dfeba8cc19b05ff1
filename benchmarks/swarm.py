"""The whole tick of games/swarm, without drawing, with every enemy hunting a ship that cannot sink."""

import os
import statistics
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import talos
from benchmarks.report import Figure, duration
from benchmarks.timing import timed
from talos.ecs.threads import thread_count

SWARM = Path(__file__).parent.parent / "games" / "swarm"
CROWDS = (20_000, 50_000, 100_000, 200_000)
SETTLING = 900  # ticks in which the crowd closes in and packs
TURNS, TICKS_A_TURN = 12, 10
BUDGET, LINEAR = 8e-3, 1.25


def load(threads: int) -> talos.Game:
    with mock.patch.dict(os.environ, TALOS_THREADS=str(threads)):
        return talos.load(SWARM, strict=True)


def besieged(crowd: int) -> talos.Snapshot:
    """Return a round in which the surge never lets up, once the crowd is pressed round the ship."""
    with load(thread_count()) as game:
        game["arena"].set("rules", crowd=crowd, calm=0, hull=1e9)
        game.input.press("restart")
        game.step(SETTLING)
        return game.snapshot()


def tick_times(threads: tuple[int, ...]) -> dict[tuple[int, int], float]:
    """Return the median tick for each count of threads and crowd. They take turns, so a slow spell falls on all."""
    with ExitStack() as stack:
        games = {}
        for crowd in CROWDS:
            siege = besieged(crowd)
            for count in threads:
                games[count, crowd] = stack.enter_context(load(count))
                games[count, crowd].restore(siege)
        times: dict[tuple[int, int], list[float]] = {key: [] for key in games}
        for _ in range(TURNS):
            for key, game in games.items():
                times[key] += [timed(game.step) for _ in range(TICKS_A_TURN)]
    return {key: statistics.median(ticks) for key, ticks in times.items()}


def measure() -> Iterator[Figure]:
    threads = tuple(sorted({1, thread_count()}))
    ticks, fewest = tick_times(threads), CROWDS[0]
    for count in threads:
        for crowd in CROWDS:
            tick = ticks[count, crowd]
            work = f"a tick with {crowd:,} enemies, on {'one thread' if count == 1 else f'{count} threads'}"
            ours = f"{duration(tick)}: {duration(tick / crowd)} an enemy"
            if crowd == fewest:
                yield Figure(work, ours, target="8 ms", met=tick <= BUDGET)
            else:
                ratio = (tick / crowd) / (ticks[count, fewest] / fewest)
                beside = f"{ratio:.2f} times an enemy's cost at {fewest:,}"
                yield Figure(work, ours, beside, f"linear: within {LINEAR} times", ratio <= LINEAR)

"""What keeping 30 seconds of history costs a tick, how much memory it takes, and how long a rewind is."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import talos
from benchmarks.report import Figure, duration
from benchmarks.spine import YARD
from benchmarks.state import BODIES, ENTITIES, write_project
from benchmarks.swarm import SWARM
from benchmarks.timing import timed

TICKS, TICKS_A_TURN, SHARE = 2400, 20, 0.10


def _turn(game: talos.Game) -> float:
    start = time.process_time()
    game.input.axis("move", (0.3, 1), frames=5)
    for _ in range(TICKS_A_TURN):
        game.step()  # one at a time, so that each tick pays for the search for writes from Python
    return time.process_time() - start


def _stir(game: talos.Game, dt: float) -> None:
    if game.frame % 30 == 0:
        for velocity, _ in game.world.query(talos.Velocity, talos.RigidBody).tables():
            velocity.linear[:, 1] = 1.0


def scene(name: str, path: Path, stirred: bool = False, hosted: bool = False) -> Iterator[Figure]:
    with talos.load(path) as keeping, talos.load(path) as forgetting:
        forgetting.history.seconds = 0
        for game in (keeping, forgetting):
            game.history._vouched = hosted
            if stirred:
                game.add_system(_stir)
            game.step()  # the first checkpoint is part of starting
        # They take turns, so that a slow spell falls on both.
        turns = [(_turn(keeping), _turn(forgetting)) for _ in range(TICKS // TICKS_A_TURN)]
        kept, bare = (sum(times) / TICKS for times in zip(*turns, strict=True))
        share, memory = kept / bare - 1, f"{keeping.history.size / 2**20:.0f} MiB"
        ours, beside = f"{duration(kept)} a tick, {memory}", f"{duration(bare)} without: {share:+.1%}"
        yield Figure(f"keeping history: {name}", ours, beside, f"under {SHARE:.0%}", share < SHARE)
        rewinds = [timed(partial(keeping.rewind, keeping.frame - 233)) for _ in range(7)]
        yield Figure("a rewind there", f"{duration(statistics.median(rewinds))}, at most {duration(max(rewinds))}")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as root:
        large = write_project(Path(root))
        yield from scene(f"{ENTITIES:,} entities, {BODIES} of them bodies kept awake", large, stirred=True)
        yield from scene("the same once its piles are asleep", large)
        yield from scene("the same asleep, as `talos run` plays it", large, hosted=True)
    yield from scene("the yard", YARD)
    yield from scene("the yard, as `talos run` plays it", YARD, hosted=True)
    yield from scene("games/swarm", SWARM)

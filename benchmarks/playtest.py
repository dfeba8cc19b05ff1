"""`talos playtest` of games/courtyard, from the command's start to its report, on one core and on two."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from benchmarks.report import Figure, duration
from benchmarks.timing import timed
from talos.ecs.threads import core_count
from talos.playtest import Report

COURTYARD = Path(__file__).parent.parent / "games" / "courtyard"
RUNS, SECONDS = 8, 60
SPEED, GAIN = 20, 1.7


def playtested(workers: int, runs: int, seconds: float) -> tuple[Report, float]:
    """Return the report, and how long the whole command took."""
    with TemporaryDirectory() as out:
        options = [f"--runs={runs}", f"--seconds={seconds}", f"--workers={workers}", f"--out={out}"]
        command = [sys.executable, "-m", "talos", "playtest", str(COURTYARD), *options]
        ended: list[subprocess.CompletedProcess[str]] = []
        took = timed(lambda: ended.append(subprocess.run(command, capture_output=True, text=True, check=False)))
        if ended[0].returncode:  # evidence and retries take time, so the figure would be of something else
            raise RuntimeError(f"the playtest of the courtyard is not clean:\n{ended[0].stdout}{ended[0].stderr}")
        return msgspec.json.decode(Path(out, "report.json").read_bytes(), type=Report), took


def measure() -> Iterator[Figure]:
    playtested(1, runs=1, seconds=5)  # fills the caches of kernels and navmeshes
    work = f"{RUNS} runs of {SECONDS} s of courtyard"
    report, alone = playtested(1, RUNS, SECONDS)
    speed = report.played / alone
    ours = f"{duration(alone)}: {speed:.1f} times real time"
    yield Figure(f"{work}, on one worker", ours, target=f"{SPEED} times real time", met=speed >= SPEED)
    if core_count() > 1:
        report, paired = playtested(2, RUNS, SECONDS)
        ours, gain = f"{duration(paired)}: {report.played / paired:.1f} times real time", alone / paired
        yield Figure(f"{work}, on two workers", ours, f"{gain:.2f} times one worker", f"{GAIN} times", gain >= GAIN)

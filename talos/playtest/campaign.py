"""`playtest`: spreads runs over workers, and makes one report of what they find."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec

from talos.ecs.threads import core_count
from talos.errors import TalosError, suggest
from talos.playtest.folder import check_folder, write_folder
from talos.playtest.report import LostRun, Report, merge, warnings_of
from talos.playtest.spec import RunResult, RunSpec
from talos.playtest.workers.local import LocalWorker
from talos.playtest.workers.messages import Chart, Died, Played, Playing
from talos.playtest.workers.pool import News, Pool, Worker
from talos.scene.project import find_project

MOST_RUNS = 100_000
MOST_WORKERS = 1024
LONGEST = 86_400  # seconds, of a run and of patience
OUT = "out/playtest"


class Progress(msgspec.Struct, frozen=True):
    """How far a playtest has got: runs that are over, seconds of game time, and distinct faults.

    `note` is not empty when a worker has just died.
    """

    runs: int
    played: float
    findings: int
    note: str = ""


class _Tally:
    """All that the workers have said so far."""

    def __init__(self) -> None:
        self.results: list[RunResult] = []
        self.lost: list[LostRun] = []
        self.charts: dict[str | None, Chart] = {}
        self._faults: set[tuple[str, str]] = set()
        self._playing: dict[int, float] = {}
        self._played = 0.0

    def add(self, news: News) -> Progress:
        note = ""
        self._playing.pop(news.run, None)
        match news.reply:
            case Playing(seconds):
                self._playing[news.run] = seconds
            case Played(result, charts):
                self.results.append(result)
                self.charts |= {chart.scene: chart for chart in charts}
                self._faults |= {(each.code, each.key) for each in result.findings}
                self._played += result.seconds
            case Died(reason):
                self.lost += [LostRun(news.run, reason)] * news.last
                note = f"Run {news.run}: {reason.splitlines()[0]}; {'giving up' if news.last else 'trying again'}"
        over = len(self.results) + len(self.lost)
        return Progress(over, self._played + sum(self._playing.values()), len(self._faults), note)


def playtest(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    runs: int = 8,
    seconds: float = 60.0,
    seed: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    pictures: bool = True,
    patience: float = 180.0,
    progress: Callable[[Progress], object] | None = None,
) -> Report:
    """Have bots play a project's folder, scene file or Python file, and write what they find to the folder `out`.

    `out` is the project's out/playtest by default. `workers` is by default the number of cores, here or in the Ray
    cluster at the address `ray`. A worker that makes no progress for `patience` seconds is replaced. Raises
    `TalosError` if the game does not load. When interrupted, it first reports the runs that have finished.
    """
    _check_number("runs", runs, 1, MOST_RUNS)
    _check_number("seconds", seconds, 0.1, LONGEST)
    _check_number("seed", seed, 0, 2**63 - 1)
    _check_number("workers", 1 if workers is None else workers, 1, MOST_WORKERS)
    _check_number("patience", patience, 1.0, LONGEST)
    target = _existing(path)
    name, folder = find_project(target).name, out_folder(path, out).absolute()
    check_folder(folder)
    specs = [RunSpec(str(target), run, float(seconds), seed, bool(pictures)) for run in range(runs)]
    tally = _Tally()

    def conclude() -> Report:
        from talos.playtest.page import page_of

        results = sorted(tally.results, key=lambda each: each.run)
        findings, evidence = merge(results)
        report = Report(
            game=name,
            seed=seed,
            runs=runs,
            seconds=float(seconds),
            finished=len(results),
            played=round(sum(each.seconds for each in results), 3),
            ticks=sum(each.ticks for each in results),
            goals=sorted({goal for each in results for goal in each.goals}),
            lost=sorted(tally.lost, key=lambda each: each.run),
            findings=findings,
            warnings=warnings_of(results),
        )
        trail = [stretch for each in results for stretch in each.trail]
        page = page_of(report, evidence, trail, tally.charts, os.fspath(path))
        write_folder(folder, report, evidence, page)
        return report

    try:
        with (
            _workplace(target, folder, ray, patience) as (hire, cores),
            closing(Pool(hire, workers or min(max(cores, 1), MOST_WORKERS), specs).play()) as told,
        ):
            for news in told:
                so_far = tally.add(news)
                if progress:
                    progress(so_far)
    except KeyboardInterrupt:
        if tally.results:
            conclude()
        raise
    return conclude()


def out_folder(path: str | os.PathLike[str], out: str | os.PathLike[str] | None) -> Path:
    """Return where a playtest of `path` puts its report."""
    return find_project(_existing(path)).root / OUT if out is None else Path(out)


@contextmanager
def _workplace(target: Path, out: Path, ray: str | None, patience: float) -> Iterator[tuple[Callable[[], Worker], int]]:
    if ray is None:
        yield partial(LocalWorker, patience), core_count()
        return
    from talos.playtest.workers.bundle import pack
    from talos.playtest.workers.cluster import cluster

    with cluster(ray, pack(target, out.resolve()), patience) as joined:
        yield joined


def _existing(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TalosError(f"bots play in other processes, so give a project's folder or a file, not {path!r}")
    try:
        return Path(path).resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        nearby = (other.name for other in Path(path).parent.glob("*"))
        raise TalosError(f"{path}: no such folder or file{suggest(Path(path).name, nearby)}") from None


def _check_number(name: str, value: object, least: float, most: int) -> None:
    whole = isinstance(least, int)
    if isinstance(value, bool) or not isinstance(value, int if whole else int | float) or not least <= value <= most:
        raise TalosError(f"{name} is {value!r}; give a {'whole ' * whole}number from {least:g} to {most:,}")

"""What a playtest answers, which is also `report.json`; and how runs are merged into one finding for each fault."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import get_args

import msgspec

from talos.playtest import findings
from talos.playtest.findings import Code, Point
from talos.playtest.spec import RunResult

FORMAT = 1
EVIDENCE = "evidence"


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """One fault. `frame`, `position` and the evidence are from `run`, one of the `runs` that met it.

    `replay` and `picture` are paths from the report's folder. Where either is None, `lacking` says why.
    """

    code: Code
    message: str
    frame: int
    position: Point
    replay: str | None
    picture: str | None
    lacking: str
    scene: str | None
    run: int
    runs: list[int]


class LostRun(msgspec.Struct, frozen=True):
    """A run that ended its worker each time that it was tried."""

    run: int
    reason: str


class Report(msgspec.Struct, frozen=True, kw_only=True, tag_field="kind", tag="talos-playtest"):
    """`runs` of `seconds` each were asked for, and `finished` of them came to `played` seconds of game time."""

    format: int = FORMAT
    game: str
    seed: int
    runs: int
    seconds: float
    finished: int
    played: float
    ticks: int
    goals: list[str]
    lost: list[LostRun]
    findings: list[Finding]
    warnings: list[str] = []

    @property
    def clean(self) -> bool:
        """Whether every run was played, and none found anything."""
        return self.finished == self.runs and not self.findings


def merge(results: Iterable[RunResult]) -> tuple[list[Finding], dict[str, bytes]]:
    """Return each fault once, and the files of their evidence. The order of `results` makes no difference."""
    alike: dict[tuple[Code, str], list[tuple[int, findings.Finding]]] = {}
    reached: set[str] = set()
    for result in sorted(results, key=lambda each: each.run):
        if len(scenes := {stretch.scene for stretch in result.trail}) == 1:  # else an id may be another scene's
            reached |= {f"{scene}:{goal}" for scene in scenes for goal in result.goals}
        for found in result.findings:
            alike.setdefault((found.code, found.key), []).append((result.run, found))
    for key in reached:  # one run's luck outweighs another's verdict
        alike.pop(("goal-unreachable", key), None)
    files: dict[str, bytes] = {}
    merged = [_merged(sightings, files) for sightings in alike.values()]
    return sorted(merged, key=lambda each: get_args(Code).index(each.code)), files


def warnings_of(results: Iterable[RunResult]) -> list[str]:
    """Return what kept the bots from doing all that they can, so that no findings are not taken for no faults."""
    lost = "while the game cannot be saved, the bots do not branch, judge goals, compare two runs or record replays"
    return [f"{lost}: {result.unsaved}" for result in results if result.unsaved][:1]


def evidence_name(code: str, content: bytes, suffix: str) -> str:
    """Return a path that goes by the content, so that writing there replaces nothing else."""
    return f"{EVIDENCE}/{code}-{hashlib.sha256(content).hexdigest()[:10]}{suffix}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _merged(sightings: Sequence[tuple[int, findings.Finding]], files: dict[str, bytes]) -> Finding:
    run, best = min(sightings, key=lambda each: each[1].replay is None)

    def kept(content: bytes | None, suffix: str) -> str | None:
        if content is None:
            return None
        files[name := evidence_name(best.code, content, suffix)] = content
        return name

    return Finding(
        code=best.code,
        message=best.message,
        frame=best.frame,
        position=best.position,
        replay=kept(best.replay, ".replay"),
        picture=kept(best.picture, ".png"),
        lacking=best.lacking,
        scene=best.scene,
        run=run,
        runs=sorted({number for number, _ in sightings}),
    )

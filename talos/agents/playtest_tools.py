"""The tool that has bots play the project, as a job."""

import sys
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from talos.agents.host import Host
from talos.agents.jail import inside
from talos.agents.jobs import Job
from talos.agents.paging import Limit, Offset, page
from talos.agents.tool import Answer, Picture, tool
from talos.errors import TalosError
from talos.playtest import Report
from talos.playtest.campaign import LONGEST, MOST_RUNS
from talos.playtest.folder import DATA, PAGE

FOLDER = ".talos/playtest"
_KIND = "playtest"
_REPORTED = (0, 1, 3)  # the command's statuses that come with a report
_MOST_PICTURES = 3


@tool(camel=True)
def playtest(
    host: Host,
    scene: str | None = None,
    runs: Annotated[int, Meta(ge=1, le=MOST_RUNS)] = 4,
    seconds: Annotated[float, Meta(ge=0.1, le=LONGEST)] = 30,
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0,
    job_id: str | None = None,
    wait: Annotated[float, Meta(ge=0, le=600)] = 45,
    cancel: bool = False,
    inline: bool = True,
    offset: Offset = 0,
    limit: Limit = 20,
) -> Answer:
    """Have bots play the game, and answer with the faults that they meet, each with a replay and a picture.

    They find falls out of the world, goals out of reach, traps, script errors, camera and animation faults, clipped
    sound and broken screens. They play the files on disk, so call save_scene first. If `status` is "running", call
    again with the `jobId`.

    Args:
        scene: A scene's path; the project's first scene, if left out.
        seconds: Game time for each run.
        seed: The bots' seed. The same one finds the same faults.
        job_id: Ask after that playtest, in place of starting one.
        wait: Seconds to wait for it to end.
        cancel: End the playtest now; the latest, without a jobId.
        inline: Whether the first three pictures come with the answer.
    """
    if job_id is None and not cancel:
        root = host.editor.require_project().root
        target = inside(root, scene or ".")
        job = host.jobs.start(_KIND, lambda folder: _command(target, folder, runs, seconds, seed), root, LONGEST)
    else:
        job = host.jobs.find(_KIND, job_id, "playtest")
    if cancel:
        job.stop()
    job.wait(None if cancel else wait, host.cancelled)
    if job.status is None:
        return Answer({"jobId": job.id, "status": "running", "progress": job.output.rpartition("\n")[2]})
    if job.cut_short:
        return Answer({"jobId": job.id, "status": "done", "ok": False, "error": f"it did not finish: {job.cut_short}"})
    return _findings(job, inline, offset, limit)


def _command(target: Path, job_folder: Path, runs: int, seconds: float, seed: int) -> list[str]:
    options = {"runs": runs, "seconds": seconds, "seed": seed, "out": _out(job_folder)}
    # -B: cached code is judged by whole seconds, and an agent edits faster than that.
    start = [sys.executable, "-B", "-P", "-m", "talos", "playtest", str(target)]
    return [*start, *(f"--{name}={value}" for name, value in options.items())]


def _out(job_folder: Path) -> str:
    """Return a folder of the project's that is this job's alone, since several may run at once."""
    return f"{FOLDER}/{job_folder.name.rpartition('-')[2]}"


def _findings(job: Job, inline: bool, offset: int, limit: int) -> Answer:
    out = _out(job.folder)
    if job.status not in _REPORTED or not (job.cwd / out / DATA).is_file():
        raise TalosError(f"the playtest left no report; mend what it printed:\n{job.output}")
    report = msgspec.json.decode((job.cwd / out / DATA).read_bytes(), type=Report)
    found, rest = page(report.findings, offset, limit)
    shown = [
        msgspec.structs.replace(
            each, replay=each.replay and f"{out}/{each.replay}", picture=each.picture and f"{out}/{each.picture}"
        )
        for each in found
    ]
    value = {
        "jobId": job.id,
        "status": "done",
        "ok": report.clean,
        "count": len(report.findings),
        "findings": shown,
        "goals": report.goals,
        "lost": report.lost[:limit],
        "report": f"{out}/{PAGE}",
    }
    value |= {"warnings": report.warnings} if report.warnings else {}
    files = [job.cwd / each.picture for each in shown if inline and each.picture][:_MOST_PICTURES]
    pictures = [Picture(file.read_bytes()) for file in files if file.is_file()]
    return Answer(value if rest is None else value | {"next_offset": rest}, pictures)

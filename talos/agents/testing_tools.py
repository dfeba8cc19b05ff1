"""Tools that run a project's pytest, as jobs."""

import sys
from contextlib import closing
from importlib.util import find_spec
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from talos.agents import pytest_report
from talos.agents.host import Host
from talos.agents.jobs import Command, Job, tail
from talos.agents.paging import Limit, Offset, page
from talos.agents.pytest_report import Line, read_report
from talos.agents.tool import tool
from talos.errors import TalosError

_KIND = "test"
_REPORT = "report.jsonl"
_LISTING_SECONDS = 120
_NO_TESTS = 5  # pytest's exit status

Filter = Annotated[str, Meta(description="Only tests whose names hold this text, or match it as a regular expression.")]
Label = Annotated[str, Meta(description='Only tests with this pytest marker; "not slow" works too.')]


class Listed(Struct, omit_defaults=True):
    tests: list[str]
    count: int
    next_offset: int | None = None
    build_errors: str | None = field(default=None, name="buildErrors")


class Accepted(Struct, rename="camel"):
    accepted: bool
    job_id: str


class Verdict(Struct, omit_defaults=True, kw_only=True):
    job_id: str = field(name="jobId")
    status: Literal["running", "done"]
    ok: bool | None = None
    seconds: float
    total: int
    passed: int
    failed: int
    skipped: int
    failed_names: list[str]
    failed_durations: list[float]
    failed_logtails: list[str]
    next_offset: int | None = None
    build_failed: bool = field(default=False, name="buildFailed")
    build_errors: str | None = field(default=None, name="buildErrors")
    error: str | None = None


@tool(read_only=True)
def list_tests(host: Host, filter: Filter = "", label: Label = "", offset: Offset = 0, limit: Limit = 200) -> Listed:
    """List the project's pytest tests. `buildErrors` tells of test files that cannot be imported."""
    root = host.editor.require_project().root
    with closing(Job(_KIND, _pytest(filter, label, "--collect-only"), root, _LISTING_SECONDS)) as job:
        job.wait(unless=host.cancelled)
        lines = read_report(job.folder / _REPORT)
        if job.status not in (0, _NO_TESTS) and not _build_errors(lines):
            why = job.cut_short or "pytest could not start"
            raise TalosError(f"the tests cannot be listed, since {why}; mend what it printed:\n{job.output}")
    names = [line.name for line in lines if line.outcome == "found"]
    shown, rest = page(names, offset, limit)
    return Listed(list(shown), len(names), rest, _build_errors(lines))


@tool
def run_tests(
    host: Host,
    filter: Filter = "",
    label: Label = "",
    build: bool = True,
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 900,
) -> Accepted:
    """Start the project's pytest in another process, and answer at once with a `jobId` for get_test_results.

    Tests see the files on disk, so call save_scene first.

    Args:
        build: Run nothing unless every test file can be imported.
        timeout: Seconds after which the run is ended.
    """
    flags = [] if build else ["--continue-on-collection-errors"]
    job = host.jobs.start(_KIND, _pytest(filter, label, *flags), host.editor.require_project().root, timeout)
    return Accepted(True, job.id)


@tool(camel=True)
def get_test_results(
    host: Host,
    job_id: str | None = None,
    wait: Annotated[float, Meta(ge=0, le=600)] = 0,
    cancel: bool = False,
    offset: Offset = 0,
    limit: Limit = 10,
) -> Verdict:
    """Say how a run of tests is going, or how it went: counts, and the name, time and last output of each failure.

    Args:
        job_id: From run_tests; the latest run, if left out.
        wait: Seconds to wait for it to end, in place of polling.
        cancel: End the run now.
    """
    job = host.jobs.find(_KIND, job_id, "run_tests")
    if cancel:
        job.stop()
    job.wait(None if cancel else wait, host.cancelled)
    status = job.status  # before the report, which is then sure to be whole
    lines = read_report(job.folder / _REPORT)
    tests = _latest(lines)
    if status is not None:  # a test that began and never ended took the process with it
        why = job.cut_short or f"pytest ended with status {status}"
        for name in [name for name, line in tests.items() if line.outcome == "started"]:
            tests[name] = Line(name, "failed", log=f"{job.output}\nThis test did not finish: {why}.")
    outcomes = [line.outcome for line in tests.values()]
    failures, rest = page([line for line in tests.values() if line.outcome == "failed"], offset, limit)
    broken = _build_errors(lines)
    return Verdict(
        job_id=job.id,
        status="running" if status is None else "done",
        ok=None if status is None else status == 0 and not job.cut_short and "failed" not in outcomes,
        seconds=job.seconds,
        total=len(tests),
        passed=outcomes.count("passed"),
        failed=outcomes.count("failed"),
        skipped=outcomes.count("skipped"),
        failed_names=[line.name for line in failures],
        failed_durations=[round(line.seconds, 3) for line in failures],
        failed_logtails=[tail(line.log) for line in failures],
        next_offset=rest,
        build_failed=broken is not None,
        build_errors=broken,
        error=_trouble(job, status, explained=broken is not None or "failed" in outcomes),
    )


def _pytest(filter: str, label: str, *flags: str) -> Command:
    if find_spec("pytest") is None:
        raise TalosError(f"pytest is not installed; run: {sys.executable} -m pip install pytest")
    # -B: cached code is judged by whole seconds, and an agent edits faster than that.
    start = [sys.executable, "-B", "-m", "pytest", "-p", pytest_report.__name__, "-q", "--tb=short", "--color=no"]
    choice = [f"--talos-filter={filter}", *([f"-m={label}"] if label else [])]
    return lambda folder: [*start, *choice, *flags, f"--talos-report={folder / _REPORT}"]


def _latest(lines: list[Line]) -> dict[str, Line]:
    """Return each test's last news, or its first failure."""
    tests: dict[str, Line] = {}
    for line in lines:
        if line.outcome != "broken" and tests.setdefault(line.name, line).outcome != "failed":
            tests[line.name] = line
    return tests


def _build_errors(lines: list[Line]) -> str | None:
    return "\n\n".join([f"{line.name}:\n{tail(line.log)}" for line in lines if line.outcome == "broken"][:3]) or None


def _trouble(job: Job, status: int | None, explained: bool) -> str | None:
    if status is not None and job.cut_short:
        return f"the run did not finish: {job.cut_short}"
    if status == _NO_TESTS:
        return "no test was found; list_tests shows what there is, and tests go in files such as tests/test_game.py"
    return f"pytest ended with status {status}:\n{job.output}" if status and not explained else None

"""Work that outlasts a tool call: a command in a process of its own, which ends when the host does."""

import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from talos.client import keeper
from talos.errors import TalosError, suggest

MOST_RUNNING = 4
_MOST_KEPT = 32
_TAIL_LINES = 40
_TAIL_CHARACTERS = 4000

Command = Callable[[Path], Sequence[str]]
"""Given a job's own folder, where it may leave its findings, returns what to run."""


def tail(text: str) -> str:
    """Return as much of the end of some output as an answer should hold."""
    return "\n".join(text.rstrip().splitlines()[-_TAIL_LINES:])[-_TAIL_CHARACTERS:]


class Job:
    """Runs from construction until its command ends, or `timeout` seconds have passed."""

    def __init__(self, kind: str, command: Command, cwd: Path, timeout: float) -> None:
        self.id = f"job_{secrets.token_hex(16)}"
        self.kind = kind
        self.cwd = cwd
        self.cut_short: str | None = None  # why, if it did not end by itself
        self._scratch = TemporaryDirectory(prefix="talos-job-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        self._began = time.monotonic()
        self._ended: float | None = None
        try:
            with (self.folder / "output").open("wb") as output:
                self._keeper = subprocess.Popen(
                    [sys.executable, "-I", "-S", keeper.__file__, keeper.WITH_CHILDREN, *command(self.folder)],
                    cwd=cwd,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=output,
                    env={**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"},
                    start_new_session=True,
                )
        except (OSError, ValueError) as error:
            self._scratch.cleanup()
            raise TalosError(f"cannot start the {kind} job in {cwd}: {error}; check its arguments") from None
        self._watcher = threading.Thread(target=self._watch, args=(timeout,), name="talos-job", daemon=True)
        self._watcher.start()

    @property
    def status(self) -> int | None:
        """Its exit status, or None while it runs."""
        return None if self._ended is None else self._keeper.returncode

    @property
    def seconds(self) -> float:
        return round((self._ended or time.monotonic()) - self._began, 2)

    @property
    def output(self) -> str:
        """The end of what it printed."""
        with (self.folder / "output").open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 4 * _TAIL_CHARACTERS))
            return tail(file.read().decode(errors="replace"))

    def wait(self, seconds: float | None = None, unless: threading.Event | None = None) -> None:
        """Wait until it ends, `seconds` have passed or `unless` is set."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        while self._watcher.is_alive() and time.monotonic() < deadline and not (unless and unless.is_set()):
            self._watcher.join(0.05)

    def stop(self, why: str = "it was cancelled") -> None:
        """Have it end, with all that it started. One that has ended is left as it is."""
        if self._keeper.poll() is None:
            self.cut_short = self.cut_short or why
        assert self._keeper.stdin
        self._keeper.stdin.close()

    def close(self) -> None:
        self.stop()
        self.wait()
        self._scratch.cleanup()

    def _watch(self, timeout: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(timeout)
        self.stop(f"it ran past its timeout of {timeout:g} s")
        self._keeper.wait()
        self._ended = time.monotonic()


class Jobs:
    """The jobs that are running, and the last few that have ended."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    def start(self, kind: str, command: Command, cwd: Path, timeout: float) -> Job:
        running = [job.id for job in self._jobs.values() if job.status is None]
        if len(running) >= MOST_RUNNING:
            raise TalosError(
                f"{MOST_RUNNING} jobs are running already ({', '.join(running)}); wait for one, or cancel it"
            )
        for old in [job for job in self._jobs.values() if job.status is not None][:-_MOST_KEPT]:
            self._jobs.pop(old.id).close()
        job = Job(kind, command, cwd, timeout)
        self._jobs[job.id] = job
        return job

    def find(self, kind: str, id: str | None, starter: str) -> Job:
        """Return a job by its id, or the latest of its kind. `starter` is the tool that starts one."""
        alike = {job.id: job for job in self._jobs.values() if job.kind == kind}
        if not alike:
            raise TalosError(f"there is no {kind} job; start one with {starter}")
        if id is not None and id not in alike:
            raise TalosError(f'there is no {kind} job "{id}"{suggest(id, alike)}')
        return alike[id or next(reversed(alike))]

    def close(self) -> None:
        for job in self._jobs.values():
            job.stop()
        while self._jobs:
            self._jobs.popitem()[1].close()

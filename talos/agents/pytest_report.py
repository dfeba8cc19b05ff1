"""A pytest plugin that picks tests by name, and writes what becomes of each as a line of JSON, as it happens."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

if TYPE_CHECKING:
    import pytest

Outcome = Literal["found", "started", "passed", "failed", "skipped", "broken"]


class Line(msgspec.Struct):
    """News of a test, or with "broken" of a file that could not be imported."""

    name: str
    outcome: Outcome
    seconds: float = 0.0
    log: str = ""


def read_report(path: Path) -> list[Line]:
    """Return the whole lines so far."""
    written = path.read_bytes() if path.exists() else b""
    return [msgspec.json.decode(line, type=Line) for line in written.split(b"\n")[:-1]]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--talos-report", type=Path, help="the file to append results to")
    parser.addoption("--talos-filter", default="", help="run the tests whose names hold this text or match it")


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):  # a worker of pytest-xdist hands its reports on
        config.pluginmanager.register(_Reporter(config))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    wanted = config.getoption("--talos-filter")
    names = [_name(config, item.nodeid) for item in items]
    # A name that was listed picks that test alone, though it may hold brackets or begin another's.
    chosen = [name == wanted for name in names] if wanted in names else [_matches(wanted, name) for name in names]
    items[:] = [item for item, keep in zip(items, chosen, strict=True) if keep]


def _name(config: pytest.Config, nodeid: str) -> str:
    """Spell a test from the project's root. pytest's own is the folder of its settings, which may be one above."""
    file, separator, rest = nodeid.partition("::")
    return Path(os.path.relpath(config.rootpath / file, config.invocation_params.dir)).as_posix() + separator + rest


def _matches(wanted: str, name: str) -> bool:
    try:
        return wanted in name or re.search(wanted, name) is not None
    except re.error:
        return False


class _Reporter:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._write(report.nodeid, "broken", log=report.longreprtext)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            self._write(item.nodeid, "found")

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._write(nodeid, "started")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            printed = "".join(f"--- {title}\n{text.rstrip()}\n" for title, text in report.sections)
            self._write(report.nodeid, "failed", report.duration, printed + report.longreprtext)
        elif report.skipped or report.when == "call":
            self._write(report.nodeid, "skipped" if report.skipped else "passed", report.duration)

    def _write(self, nodeid: str, outcome: Outcome, seconds: float = 0.0, log: str = "") -> None:
        end = log[-16_000:].encode(errors="replace").decode()
        with self._config.getoption("--talos-report").open("ab") as file:
            file.write(msgspec.json.encode(Line(_name(self._config, nodeid), outcome, seconds, end)) + b"\n")

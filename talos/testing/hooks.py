"""What pytest calls: options, the marker, collecting replays, and leaving evidence of a failure."""

from __future__ import annotations

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from talos.testing.fixtures import DATA_DIR, GAMES, INHERITED_DATA_DIR
from talos.testing.places import failures_of, project_of
from talos.testing.replays import ReplayFile

_TEST_FOLDERS = {"test", "tests"}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("talos", "Talos games").addoption
    add("--talos-seed", type=int, metavar="N", help="the seed of every game whose test names none")
    add("--talos-out", type=Path, metavar="DIR", help="where failures leave pictures and replays (.talos/failures)")
    add("--talos-update-pictures", action="store_true", help="write the reference pictures that are missing or differ")
    add("--talos-update-replays", action="store_true", help="record replays that diverge again, from their own input")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "talos(scene, seed, strict): how the `game` fixture loads a Talos game")
    config.stash[INHERITED_DATA_DIR] = os.environ.get(DATA_DIR)
    # pytest rewrites the asserts of every package that brings a plugin, and has no public way to decline. For the
    # whole engine that takes seconds, in each run where the result cannot be cached.
    getattr(config.pluginmanager.rewrite_hook, "_must_rewrite", set()).discard("talos")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".replay" or (root := project_of(file_path)) is None:
        return None
    # Elsewhere in a project are the replays of playtests and of casual runs, which nobody has chosen to keep.
    if _TEST_FOLDERS.intersection(file_path.relative_to(root).parts) or parent.session.isinitpath(file_path):
        return ReplayFile.from_parent(parent, path=file_path)
    return None


# The older kind of wrapper, since the newer would stop pytest 7 from starting. It is outermost, to see xfail's verdict.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and (games := item.stash.get(GAMES, None)):
        from talos.testing.evidence import leave_evidence

        text = "\n".join(leave_evidence(games, failures_of(item)))
        if hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("Talos", text)
        else:
            report.sections.append(("Talos", text))

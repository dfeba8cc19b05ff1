"""`--watch`: saves are noticed, in a paused game too."""

import time

import pytest
import watchfiles

from talos.host.runner import Runner
from talos.host.watcher import Watcher, watching

SCRIPT = "import talos\nclass Idle(talos.Behavior):\n    pass\n"


@pytest.fixture
def runner(project):
    project.write("idle.py", SCRIPT)
    project.scene(project.entity("a", script={"module": "idle.py"}))
    runner = Runner(project.load(), paused=True)
    runner.outcomes = []
    runner._on_reload.append(runner.outcomes.append)
    return runner


def next_outcome(runner):
    deadline = time.monotonic() + 60
    while not runner.outcomes:
        assert time.monotonic() < deadline
        runner._wait()
    return runner.outcomes.pop(0)


def test_each_save_by_renaming_is_noticed_and_so_is_a_module_that_was_missing(project, runner):
    with watching(runner):
        for mark in ("# one", "# two", "import later"):
            project.write("idle.py~", SCRIPT + mark).replace(project.root / "idle.py")
            assert next_outcome(runner).ok == (mark != "import later")
        project.write("later.py", "")
        assert next_outcome(runner).reloaded == ["idle.py"]


def test_where_the_system_gives_no_notices_it_polls(project, runner, monkeypatch):
    def refuse(*paths, **options):
        raise OSError("the limit on watches is reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    with watching(runner):
        project.write("idle.py~", SCRIPT + "# edited").replace(project.root / "idle.py")
        assert next_outcome(runner).ok


def test_a_broken_edit_is_reported_once(project, runner):
    project.write("idle.py", "def broken(:")
    watcher = Watcher(runner)
    watcher.look()
    watcher.look()
    assert [outcome.ok for outcome in runner.outcomes] == [False]

"""Real workers on this machine, and the command that starts them."""

import json
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from click.testing import CliRunner

from talos.cli import main
from talos.playtest import playtest
from talos.playtest.spec import RunSpec
from talos.playtest.workers import local
from talos.playtest.workers.messages import Died, Playing

QUICK = ["--seconds", "0.5", "--no-pictures"]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_findings_are_the_same_on_one_worker_and_on_two_of_which_one_dies(project, hazard, tmp_path):
    hazard("die")
    notes, options = [], {"runs": 3, "seconds": 0.5, "pictures": False}
    two = playtest(project.root, tmp_path / "two", workers=2, progress=lambda now: notes.append(now.note), **options)
    assert sum("trying again" in note for note in notes) >= 1
    result = CliRunner().invoke(main, ["playtest", str(project.root), "--runs", "3", "--workers", "1", *QUICK])
    assert result.exit_code == 1 and "1 finding in 3 runs" in result.stdout and "3 of 3 runs" in result.stderr
    assert (project.root / "out/playtest/report.json").read_bytes() == (tmp_path / "two/report.json").read_bytes()
    (found,) = two.findings
    assert (found.code, found.runs) == ("script-error", [0, 1, 2]) and str(project.root) not in found.message


def test_a_worker_makes_a_faults_evidence_only_for_the_first_run_that_meets_it(project, hazard):
    hazard()
    replayed = []
    with closing(local.LocalWorker(patience=180)) as worker:
        for run in (2, 3, 1):
            worker.begin(RunSpec(str(project.root), run, seconds=0.2, pictures=False))
            while isinstance(reply := worker.reply(), Playing):
                pass
            replayed += [finding.replay is not None for finding in reply.result.findings]
    assert replayed == [True, False, True]


def test_a_game_that_always_crashes_its_worker_is_not_called_clean(project):
    game = project.write("crash.py", "import os\nprint('last words')\nos._exit(7)")
    result = CliRunner().invoke(main, ["playtest", str(game), "--runs", "1", *QUICK])
    (lost,) = json.loads((project.root / "out/playtest/report.json").read_text())["lost"]
    assert result.exit_code == 3 and lost["reason"] == "its worker ended with status 7\nlast words"


def test_a_worker_that_hangs_is_given_up(project, monkeypatch):
    monkeypatch.setattr(local, "GRACE", 60)
    game = project.write("hang.py", "import threading\nthreading.Event().wait()")
    worker = local.LocalWorker(patience=0.5)
    worker.begin(RunSpec(str(game)))
    while isinstance(reply := worker.reply(), Playing):
        pass
    worker.close()
    assert isinstance(reply, Died) and "no progress for 0.5 s" in reply.reason and 'File "' in reply.reason


def test_a_game_that_does_not_load_is_a_mistake_and_not_a_finding(project):
    project.scene(project.entity("wall", colider={}))
    result = CliRunner().invoke(main, ["playtest", str(project.root), "--workers", "1"])
    assert result.exit_code == 2 and 'did you mean "collider"' in result.stderr
    assert not (project.root / "out").exists()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--runs=0", "runs is 0"),
        ("--seconds=nan", "seconds is nan"),
        ("--workers=0", "workers is 0"),
        ("--seed=-1", "seed is -1"),
        ("--ray=head", "not a Ray address"),
    ],
)
def test_a_bad_option_is_refused(project, option, message):
    result = CliRunner().invoke(main, ["playtest", str(project.root), option])
    assert result.exit_code == 2 and message in result.stderr


def test_an_interrupted_playtest_reports_the_runs_that_finished(project, hazard, tmp_path):
    def interrupt(now):
        if now.runs:
            raise KeyboardInterrupt

    hazard()
    with pytest.raises(KeyboardInterrupt):
        playtest(project.root, tmp_path, runs=50, seconds=0.5, workers=1, pictures=False, progress=interrupt)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["finished"], report["runs"], len(report["findings"])) == (1, 50, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize(("how", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_worker_outlives_the_command(project, hazard, how, status, tmp_path, monkeypatch):
    mark = hazard("hang")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    # A background job would ignore Ctrl-C.
    start = "import signal, talos.cli; signal.signal(signal.SIGINT, signal.default_int_handler); talos.cli.main()"
    line = [sys.executable, "-c", start, "playtest", project.root, "--runs", "1", *QUICK]
    with subprocess.Popen(line, stderr=subprocess.PIPE) as command:
        until(lambda: mark.exists() or command.poll() is not None)
        worker = psutil.Process(int(mark.read_text()))
        command.send_signal(getattr(signal, how))
        assert command.communicate()[1] == b"" and command.returncode == status
    until(lambda: gone(worker))

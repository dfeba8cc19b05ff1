"""The project's tests as jobs, and the processes behind jobs."""

import socket
import sys

import pytest

from talos import TalosError
from talos.agents.jobs import MOST_RUNNING, Jobs

TESTS = """
    import os, pytest

    @pytest.mark.parametrize("coins", [1, 2])
    def test_coins(coins):
        print("counting")
        assert coins == 1, "one too many"

    @pytest.mark.skip
    def test_later(): ...

    def test_crash():
        os._exit(7)
"""
# It starts a child that holds a connection open for as long as it lives.
HOLDER = "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1]))).recv(1)"
PARENT = f"import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', {HOLDER!r}, sys.argv[1]])"


@pytest.fixture
def call(call_in, project, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # which takes longer than these tests do
    project.scene()
    project.write("tests/test_game.py", TESTS)
    return call_in(project.root)


@pytest.fixture
def jobs():
    yield (made := Jobs())
    made.close()


def verdict(call, **arguments):
    return call("get_test_results", jobId=call("run_tests", **arguments)["jobId"], wait=120)


def test_tests_are_listed_by_pattern_and_by_marker_even_inside_a_larger_repository(call, project):
    (project.root.parent / "pytest.ini").write_text("[pytest]")
    assert call("list_tests", filter="co.ns")["tests"] == [f"tests/test_game.py::test_coins[{n}]" for n in (1, 2)]
    assert call("list_tests", label="skip") == {"tests": ["tests/test_game.py::test_later"], "count": 1}


def test_a_run_gives_counts_and_why_each_failure_failed_even_a_crash(call):
    found = verdict(call)
    assert [found[key] for key in ("status", "ok", "total", "passed", "failed", "skipped")] == [
        "done",
        False,
        4,
        1,
        2,
        1,
    ]
    assert [name.partition("::")[2] for name in found["failed_names"]] == ["test_coins[2]", "test_crash"]
    assertion, crash = found["failed_logtails"]
    assert "one too many" in assertion and "counting" in assertion and "status 7" in crash


def test_a_listed_name_runs_that_test_alone(call):
    found = verdict(call, filter="tests/test_game.py::test_coins[1]")
    assert (found["ok"], found["total"], found["passed"]) == (True, 1, 1)


def test_a_run_of_no_tests_is_not_a_pass(call):
    found = verdict(call, filter="nothing like it")
    assert not found["ok"] and "no test was found" in found["error"]


def test_a_test_file_that_cannot_be_imported_stops_the_run_with_its_line(call, project):
    project.write("tests/test_bad.py", "\ndef (:")
    found = verdict(call)
    assert found["buildFailed"] and "line 2" in found["buildErrors"] and found["passed"] == 0


def test_a_run_can_be_polled_and_cancelled(call, project):
    project.write("tests/test_game.py", "import threading\ndef test_forever(): threading.Event().wait()")
    with pytest.raises(TalosError, match="start one with run_tests"):
        call("get_test_results")
    call("run_tests")
    assert call("get_test_results")["status"] == "running"
    assert "cancelled" in call("get_test_results", cancel=True)["error"]
    with pytest.raises(TalosError, match='no test job "7"'):
        call("get_test_results", jobId="7")


def test_a_job_ends_at_its_timeout(jobs, tmp_path):
    job = jobs.start(
        "test", lambda folder: [sys.executable, "-S", "-c", "import time; time.sleep(600)"], tmp_path, 0.01
    )
    job.wait()
    assert "timeout" in job.cut_short and job.status != 0


def test_only_a_few_jobs_run_at_once_and_what_they_started_ends_with_them(jobs, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        command = [sys.executable, "-S", "-c", PARENT, str(listener.getsockname()[1])]
        started = [jobs.start("test", lambda folder: command, tmp_path, 600) for _ in range(MOST_RUNNING)]
        held = [listener.accept()[0] for _ in started]
        with pytest.raises(TalosError, match="running already"):
            jobs.start("test", lambda folder: command, tmp_path, 600)
        jobs.close()
    for connection in held:
        with connection:
            connection.settimeout(60)
            assert connection.recv(1) == b""
    assert not any(job.folder.exists() for job in started)

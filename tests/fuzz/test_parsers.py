"""The first cases of each target of `python -m tests.fuzz`, which are the same in every run."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="it forks, and caps the address space")
def test_spoilt_input_to_any_parser_is_answered_or_refused():
    # The cap on time leaves room for kernels that are not in the cache yet.
    command = [sys.executable, "-m", "tests.fuzz", "--cases", "15", "--seconds", "120"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count("ran to case 15") == 12

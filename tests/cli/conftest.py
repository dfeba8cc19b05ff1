import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from talos.cli import main


@pytest.fixture
def cli():
    """Run a command in this process. An exception that would reach the user as a traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def start():
    """Start Python in a process of its own, on a machine with no display."""
    with ExitStack() as stack:

        def start(*words, **variables):
            inherited = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = subprocess.Popen([sys.executable, *map(str, words)], env={**inherited, **variables}, **pipes)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start

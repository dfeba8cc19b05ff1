"""Runs an example's shell lines. `talos` and pytest run in this process, which spares a start for each."""

import os
import re
import shlex
import subprocess
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

import pytest

from talos.cli import main
from talos.host.runner import Runner

# A refusal is noted in a file, since the exit status of a pipe or a substitution would hide it.
_STRICT = 'curl() { command curl -q -sS --noproxy "*" --fail-with-body "$@" || echo "$*" >> refused; }\n'
_ADDRESS = re.compile(r"(localhost|127\.0\.0\.1):770[01]")
# Of two values for a flag the last counts, so the example's own are still parsed.
_SHORTER = {
    "--record": ["--seconds", "0.1", "--size", "64x36"],
    "playtest": ["--runs", "1", "--seconds", "2", "--no-pictures"],
}
_WINDOW_TICKS = 30


class Terminal:
    """One page's shell. In place of a window a few ticks run, and servers take free ports."""

    def __init__(self, patch, closing):
        self._patch, self._closing, self._yard = patch, closing, None
        patch.setenv("TALOS_NO_AUDIO", "1")
        patch.setattr("talos.host.launch.require_display", lambda: None)
        for module in ("launch", "window"):
            patch.setattr(f"talos.host.{module}.play", _play)

    def run(self, script):
        """Run a block. A server that it starts answers its `curl` lines, and ends with it."""
        with ExitStack() as servers:
            port, waiting = None, []
            for line in script.replace("\\\n", "").splitlines():
                if not line.startswith(("talos ", "cd ", "python -m pytest")):
                    waiting.append(line)
                    continue
                self._bash(waiting, port)
                waiting = []
                match shlex.split(line.removesuffix("&"), comments=True):
                    case ["cd", folder]:
                        self._patch.chdir(folder)
                    case ["python", "-m", "pytest", *words]:
                        run_pytest(*words)
                    case ["talos", *words] if "--serve" in words or "serve-mock" in words:
                        port = servers.enter_context(self.serving(*words))
                    case ["talos", *words]:
                        run_talos(*words)
            self._bash(waiting, port)

    def addressed(self, text, port=None):
        """Return `text` with a real port for the default ones: that given, or else the yard's."""
        if port is None and _ADDRESS.search(text):
            port = self._yard = self._yard or self._closing.enter_context(
                self.serving("run", "yard", "--serve", "--headless", "--paused")
            )
        return _ADDRESS.sub(f"127.0.0.1:{port}", text)

    @contextmanager
    def serving(self, *words):
        """Run a command that serves on a thread, and yield its port."""
        port, runner, loop = Future(), Future(), Runner.run_in_real_time
        with ThreadPoolExecutor(1) as pool:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr("click.echo", lambda text, **_: _note_port(text, port))
                patch.setattr(Runner, "run_in_real_time", lambda self: (runner.set_result(self), loop(self)))
                command = pool.submit(run_talos, *words, "--port", "0", "--ws-port", "0")
                for each in (port, runner):
                    wait([command, each], return_when=FIRST_COMPLETED)
            try:
                if not command.done():
                    yield port.result()
            finally:
                if runner.done():
                    runner.result().stop()
                command.result()

    def _bash(self, lines, port):
        if script := self.addressed("\n".join(lines), port).strip():
            shell = ["bash", "-ec", f"{_STRICT}{script}\ntest ! -e refused || {{ cat refused; false; }}"]
            result = subprocess.run(shell, capture_output=True, timeout=300, check=False)
            assert result.returncode == 0, (result.stdout[-2000:] + result.stderr).decode(errors="replace")


def run_talos(*words):
    shorter = [flag for word in words for flag in _SHORTER.get(word, [])]
    try:
        status = main([*words, *shorter], "talos", standalone_mode=False)
    except SystemExit as end:
        status = end.code
    assert not status, f"talos {' '.join(words)} ended with status {status}"


def run_pytest(*words):
    plain = ["-c", os.devnull, "--rootdir=.", "--import-mode=importlib", "--talos-update-pictures", "-qs"]
    # These are the outer run's business, and the last collects all of the process's garbage five times.
    without = [f"-pno:{plugin}" for plugin in ("cacheprovider", "faulthandler", "unraisableexception")]
    assert pytest.main([*plain, *without, "--disable-plugin-autoload", "-ptalos.testing", *words]) == 0


def _play(runner, **window):
    if "api" in runner.game._plugins:
        runner.run_in_real_time()
    else:
        runner.frames = runner.frames or _WINDOW_TICKS
        runner.run_flat_out()


def _note_port(text, port):
    if ready := re.search(r'"http":"http://127\.0\.0\.1:(\d+)"', text):
        port.set_result(int(ready[1]))

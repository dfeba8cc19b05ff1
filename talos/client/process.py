"""A game's process: starting it, reading its ready line and its log, and ending it."""

import os
import signal
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import IO

import msgspec

from talos.client import keeper
from talos.client.errors import GameEndedError, UnreachableError
from talos.errors import TalosError
from talos.wire import READY_PREFIX, SessionHandshake

_KEPT_LINES = 1000
_QUOTED_LINES = 20
_LONGEST_LINE = 16384
_KEPT_FRAMES = 8

_running: "weakref.WeakSet[GameProcess]" = weakref.WeakSet()


class _Output:
    """Drains both of a process's pipes, so that printing never blocks it."""

    def __init__(self, stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self.lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self.ready_line: str | None = None
        self.settled = threading.Event()  # the ready line has come, or never will
        self._threads = [
            threading.Thread(target=self._drain, args=(pipe, pipe is stdout), name="talos-game-log", daemon=True)
            for pipe in (stdout, stderr)
        ]
        for thread in self._threads:
            thread.start()

    def finish(self) -> None:
        """Wait for the last lines of a process that has ended; not for long, since a child of its may hold a pipe."""
        for thread in self._threads:
            thread.join(1)

    def _drain(self, pipe: IO[bytes], announces: bool) -> None:
        with pipe:
            while raw := pipe.readline(_LONGEST_LINE):
                line = raw.decode(errors="replace").rstrip("\r\n")
                if announces and self.ready_line is None and READY_PREFIX in line:
                    line, _, self.ready_line = line.partition(READY_PREFIX)  # after a print that ended no line
                    self.settled.set()
                    if not line:
                        continue
                self.lines.append(line)
        if announces:
            self.settled.set()


class GameProcess:
    """A `talos` command that ends when this is closed or collected, or when this process ends, however it ends."""

    def __init__(self, arguments: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        # -P: a `random.py` or a `talos` folder where the launcher happens to be must not be imported in their place.
        game = [sys.executable, "-P", "-u", "-m", "talos", *arguments]
        try:
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, *game],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
                start_new_session=True,  # Ctrl-C at a prompt interrupts the call in hand, and the game lives
            )
        except (OSError, TypeError, ValueError) as error:
            raise TalosError(f"cannot start a game with {sys.executable}: {error}") from None
        assert self._keeper.stdout and self._keeper.stderr
        self._output = _Output(self._keeper.stdout, self._keeper.stderr)
        self._end = weakref.finalize(self, _end, self._keeper)
        _running.add(self)

    @property
    def status(self) -> int | None:
        """Its exit status, or None while it runs. One above 128 is that and the number of the signal that ended it."""
        return self._keeper.poll()

    @property
    def log(self) -> tuple[str, ...]:
        """The last 1,000 lines that it printed, to either stream. They can still be read after it has ended."""
        return _condensed(tuple(self._output.lines))

    def wait(self, timeout: float | None = None) -> int | None:
        """Wait for it to end, and return its status; None if it is still running after `timeout` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(timeout)
            self._output.finish()
        return self.status

    def close(self) -> None:
        """Ask it to end, kill it if it has not in five seconds, and wait. Closing twice is harmless."""
        self._end()
        self._output.finish()

    def handshake(self, timeout: float) -> SessionHandshake:
        """Wait for its ready line, and return what that says."""
        if not self._output.settled.wait(timeout):
            raise UnreachableError(
                f"the game was not ready within {timeout:g} s; raise `startup`, or look for a loop in its setup"
                + self._quoted()
            )
        if self._output.ready_line is None:
            self.wait(keeper.GRACE)
            self.close()
            raise self._ended(" before it was ready")
        try:
            return msgspec.json.decode(self._output.ready_line, type=SessionHandshake)
        except msgspec.DecodeError as error:
            raise TalosError(f'the game printed a "{READY_PREFIX.strip()}" line of its own ({error})') from None

    def _post_mortem(self) -> GameEndedError | None:
        """Say why it stopped answering, if that is because it has ended. Its sockets close a moment before it does."""
        return None if self.wait(2) is None else self._ended("")

    def _ended(self, when: str) -> GameEndedError:
        status = self.status or 0
        names = {128 + each.value: f" ({each.name})" for each in signal.Signals}
        message = f"the game ended with status {status}{names.get(status, '')}{when}{self._quoted()}"
        return GameEndedError(message, status, self.log)

    def _quoted(self) -> str:
        lines = self.log[-_QUOTED_LINES:]
        return "\n  ".join([". It last printed:", *lines]) if lines else ""


def _condensed(lines: tuple[str, ...]) -> tuple[str, ...]:
    """Cut a dump of Python's fault handler, which has every thread's whole stack, down to where the fault was."""
    start = next((n for n, line in enumerate(lines) if line.startswith("Fatal Python error: ")), len(lines))
    thread = next((n for n in range(start, len(lines)) if lines[n].startswith("Current thread ")), None)
    if thread is None:
        return lines
    frames = takewhile(lambda line: line.startswith("  "), lines[thread + 1 : thread + 1 + _KEPT_FRAMES])
    return (*lines[: start + 1], lines[thread], *frames)


def _end(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin
    process.stdin.close()
    try:
        process.wait(2 * keeper.GRACE)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _disown() -> None:
    """In a forked child: its copies of the pipes would keep the games alive after their launcher."""
    for process in _running:
        process._end.detach()
        assert process._keeper.stdin
        process._keeper.stdin.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)

"""A worker on this machine, as the process that started it sees it."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory

from talos.playtest.spec import RunSpec
from talos.playtest.workers.messages import Died, Reply, decode_reply, encode, receive, send

GRACE = 10.0  # seconds beyond its patience in which a worker may still say where it hangs
_TAIL = 3000  # bytes of its output that a dead worker is remembered by
# A run has one core. With a fixed hash seed, even a game that loops over a set plays alike on every worker.
_SETTINGS = {
    "TALOS_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONUNBUFFERED": "1",
}


class LocalWorker:
    """A process that plays one run after another. On Linux it ends with the thread that made it."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._scratch = TemporaryDirectory(prefix="talos-playtest-", ignore_cleanup_errors=True)
        self._log = Path(self._scratch.name, "output")
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        # So that no saves of a person's are touched, and a worker that is killed leaves no files behind.
        own = dict.fromkeys(("TALOS_DATA_DIR", "TMPDIR"), self._scratch.name)
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "talos.playtest.workers.serve", str(patience)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | _SETTINGS | own | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is for the command, which then ends its workers
            )
        threading.Thread(target=self._listen, name="talos-playtest-listener", daemon=True).start()

    def begin(self, spec: RunSpec) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has died, as `reply` will say
            send(self._process.stdin, encode(spec))

    def reply(self) -> Reply:
        with suppress(Empty):
            if (body := self._replies.get(timeout=self._patience + GRACE)) is not None:
                return decode_reply(body)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE)
        return Died(self._last_words())

    def interrupt(self) -> None:
        """End it, and all that its game has started."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        assert self._process.stdin
        self.interrupt()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        self._scratch.cleanup()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while (body := receive(pipe)) is not None:
                self._replies.put(body)
        self._replies.put(None)

    def _last_words(self) -> str:
        with self._log.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 8 * _TAIL))
            output = log.read()
        _, hung, stacks = output.rpartition(b"Timeout (")  # faulthandler's heading; the innermost call comes first
        status = self._process.poll()
        if hung or status is None:
            how = f"made no progress for {self._patience:g} s"
        else:
            how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
        shown = stacks.partition(b"\n")[2][:_TAIL] if hung else output[-_TAIL:]
        return f"its worker {how}\n{shown.decode(errors='replace')}".rstrip()

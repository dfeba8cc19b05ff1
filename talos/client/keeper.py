"""A script: runs a command, and ends it once standard input closes, as it does however the launcher ends.

This is a process rather than a thread of the game's, which could not run while a kernel held the GIL; and Linux's
parent-death signal would follow the thread that launched, not its process. It imports nothing of Talos.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE = 5.0  # seconds in which a game may run its dispose hooks and write its saves
WITH_CHILDREN = "--with-children"  # before the command: what it started ends with it, where there are process groups


def keep(command: list[str]) -> int:
    """Return the command's status; for one that a signal ended, 128 and the signal's number, as a shell does."""
    grouped = command[0] == WITH_CHILDREN
    game = subprocess.Popen(command[1:] if grouped else command, stdin=subprocess.DEVNULL, start_new_session=grouped)
    threading.Thread(target=_end_with_input, args=(game,), daemon=True).start()
    status = game.wait()
    if grouped and hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(game.pid, signal.SIGKILL)
    return status if status >= 0 else 128 - status


def _end_with_input(game: "subprocess.Popen[bytes]") -> None:
    os.read(0, 1)  # nothing is ever written; and `sys.stdin` would hold a lock that exiting needs
    game.terminate()
    try:
        game.wait(GRACE)
    except subprocess.TimeoutExpired:
        game.kill()


if __name__ == "__main__":
    sys.exit(keep(sys.argv[1:]))

"""A script: runs a command, and ends it once standard input closes, as it does however the launcher ends.

This is a process rather than a thread of the game's, which could not run while a kernel held the GIL; and Linux's
parent-death signal would follow the thread that launched, not its process. It imports nothing of Talos.
"""

import os
import subprocess
import sys
import threading

GRACE = 5.0  # seconds in which a game may run its dispose hooks and write its saves


def keep(command: list[str]) -> int:
    """Return the command's status; for one that a signal ended, 128 and the signal's number, as a shell does."""
    game = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    threading.Thread(target=_end_with_input, args=(game,), daemon=True).start()
    status = game.wait()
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

"""Runs a project's code inside the host, which holds unsaved work and must outlive whatever that code does."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talos.errors import TalosError
from talos.game.blame import blame
from talos.game.budget.call import Overrun

SECONDS = 60.0


@contextmanager
def contained(root: Path) -> Iterator[None]:
    """Turn `sys.exit()`, or Python that is still running after `SECONDS`, into a `TalosError` with file and line."""
    thread, lock, running = ctypes.c_ulong(threading.get_ident()), threading.Lock(), True

    def interrupt() -> None:
        with lock:
            if running:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Overrun))

    timer = threading.Timer(SECONDS, interrupt)
    timer.daemon = True
    try:
        try:
            timer.start()
            yield
        finally:
            with lock:
                running = False
            timer.cancel()
    except (Overrun, SystemExit) as error:
        late = f"it was stopped after {SECONDS:g} s; end the loop, or do less at once"
        cause = late if isinstance(error, Overrun) else "it tried to end the process; return or raise instead"
        raise TalosError(blame(TalosError(cause).with_traceback(error.__traceback__), root)) from None

"""Has a second process fill the cache with some kernels, while this one compiles others."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from talos.ecs.jit import cache
from talos.ecs.jit.kernel import Kernel

_LONGEST = 120.0  # seconds to wait for it


class Aside:
    """Kernels on their way. If there is no second process, or it fails, `finish` compiles them here."""

    def __init__(self, kernels: Sequence[Kernel[..., Any]]) -> None:
        self._kernels = kernels
        self._process: subprocess.Popen[bytes] | None = None
        missing = [f"{each.py_func.__module__}:{each.py_func.__name__}" for each in kernels if not each.is_cached()]
        if missing and _worth_it():
            # It starts in the folder that holds this very package, and so imports nothing of the user's.
            with suppress(OSError):
                self._process = subprocess.Popen(
                    [sys.executable, "-m", __name__, *missing],
                    cwd=Path(__file__).parents[3],
                    env=os.environ | {"TALOS_CACHE_DIR": str(cache.folder().parent.resolve())},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )

    def finish(self) -> None:
        """Wait for the kernels, and load them."""
        if self._process is not None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_LONGEST)
            self.cancel()
        for kernel in self._kernels:
            kernel.prepare()

    def cancel(self) -> None:
        """End the second process, if it is still running."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None


def _worth_it() -> bool:
    """Whether there is a core to spare, a Python to start, and a cache that it can write to."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cores < 2 or not sys.executable or getattr(sys, "frozen", False):
        return False
    try:
        cache.folder().mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    return os.access(cache.folder(), os.W_OK)


if __name__ == "__main__":
    for module, _, name in (argument.partition(":") for argument in sys.argv[1:]):
        getattr(import_module(module), name).prepare()

"""Puts an exception from a user's code into one line that names the user's file."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from traceback import walk_tb

from talos.errors import TalosError

_PLACED = re.compile(r"[^\n\"]+?\.py:\d+: ")
ENGINE = Path(__file__).resolve().parents[1]
_LIBRARIES = (ENGINE, *(Path(sysconfig.get_path(key)) for key in ("stdlib", "purelib")))


@lru_cache(maxsize=1024)
def is_users(filename: str) -> bool:
    """Return whether a file of code is neither the engine's nor a library's."""
    if getattr(sys, "frozen", False) and not Path(filename).is_absolute():  # an export's own code has no folder
        return False
    return not filename.startswith("<") and not any(Path(filename).is_relative_to(library) for library in _LIBRARIES)


def blame(error: BaseException, root: Path) -> str:
    """Return "file:line: cause", for the innermost frame that is neither the engine's nor a library's."""
    frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    cause = str(error) if isinstance(error, TalosError) else f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, TalosError) and _PLACED.match(cause):  # it knows a place that is nearer the mistake
        return cause.removeprefix(f"{root}{os.sep}")
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno or 1))
        cause = f"{type(error).__name__}: {error.msg}"
    for name, line in reversed(frames):
        if is_users(name):
            path = Path(name)
            return f"{path.relative_to(root).as_posix() if path.is_relative_to(root) else path}:{line}: {cause}"
    return cause


def users_mistake(error: Exception, root: Path) -> str | None:
    """Return the message for an exception that is the user's to mend; None for the engine's own fault."""
    message = blame(error, root)
    return message if isinstance(error, TalosError) or _PLACED.match(message) else None


@contextmanager
def blaming(root: Path) -> Iterator[None]:
    """Turn whatever a user's code raises in the block into a `TalosError`, which keeps it as its cause."""
    try:
        yield
    except Exception as error:
        raise TalosError(blame(error, root)) from error

"""`Sources`: which of a project's files a game has asked for, and what each held then."""

import zlib
from pathlib import Path
from threading import Lock
from weakref import WeakSet

Stamp = tuple[int, int] | None  # None for a file that is not there
_SMALL = 256 << 10  # known by their content, since a clock can miss an edit and a touch is none

_listening: "WeakSet[Sources]" = WeakSet()
_lock = Lock()  # scenes are read ahead on another thread


class Sources:
    """It hears of every file under `root` that is looked for while it lives, whichever reader looks."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.stamps: dict[Path, Stamp] = {}
        with _lock:
            _listening.add(self)

    def changed(self) -> dict[Path, Stamp]:
        """Return the new stamp of each file that is no longer as it was."""
        return {path: now for path, then in self.stamps.copy().items() if (now := stamp_of(path)) != then}

    def close(self) -> None:
        """Hear of no more files."""
        with _lock:
            _listening.discard(self)


def consult(path: Path) -> None:
    """Say that a resolved path is about to be read."""
    with _lock:
        listening = list(_listening)
    for sources in listening:
        if path not in sources.stamps and path.is_relative_to(sources.root):
            sources.stamps[path] = stamp_of(path)


def stamp_of(path: Path) -> Stamp:
    """Return something that changes when a file does."""
    try:
        if not path.is_file():
            return None
        status = path.stat()
        return status.st_size, zlib.crc32(path.read_bytes()) if status.st_size <= _SMALL else status.st_mtime_ns
    except OSError:
        return None

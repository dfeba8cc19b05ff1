"""Captures: recorded frames as Chrome trace-event files, in a folder that keeps the newest few."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from talos.core.files import write_atomically
from talos.core.flight.frames import Frame

KEPT = 8
Cause = Literal["manual", "absolute"]

# The folder may be one of the user's own, so no other file in it is listed, served or deleted.
_ID = re.compile(r"(?:manual|absolute)-f([0-9]{1,18})(?:\.([0-9]{1,9}))?")
_HEAD = re.compile(rb'\{"otherData":\{"frames":([0-9]+)')


class Capture(msgspec.Struct, frozen=True):
    """A capture on disk. Its id is the file's stem."""

    id: str
    path: str
    frames: int


class _Event(msgspec.Struct, gc=False):
    """A complete event of the trace-event format, in microseconds."""

    name: str
    ts: float
    dur: float
    args: dict[str, int | str]
    ph: str = "X"
    pid: int = 1
    tid: int = 1


class Captures:
    """The captures in `folder`, whichever run wrote them. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._saving = threading.Lock()
        self._latest: dict[Cause, tuple[int, str]] = {}

    def save(self, cause: Cause, frames: Sequence[Frame]) -> Capture:
        """Write `frames`, and delete all but the newest captures. Raises `TalosError` if it cannot be written."""
        chunks = list(_trace_events(frames))
        with self._saving:
            id = self._name(cause, frames[-1].number)
            write_atomically(self._path(id), *chunks)
            self._latest[cause] = frames[-1].number, id
            for old in [each for each in self.kept() if each.id != id][KEPT - 1 :]:
                with suppress(OSError):
                    Path(old.path).unlink()
        return Capture(id, str(self._path(id)), len(frames))

    def kept(self) -> list[Capture]:
        """Return the captures, the newest first."""
        found = []
        for path in self.folder.glob("*.json"):
            if name := _ID.fullmatch(path.stem):
                with suppress(OSError), path.open("rb") as file:  # another run may have just deleted it
                    if head := _HEAD.match(file.read(64)):
                        # A file system's clock can give two captures one time.
                        age = os.fstat(file.fileno()).st_mtime_ns, int(name[1]), int(name[2] or 0)
                        found.append((age, Capture(path.stem, str(path), int(head[1]))))
        return [capture for _, capture in sorted(found, key=lambda pair: pair[0], reverse=True)]

    def read(self, id: str) -> bytes | None:
        """Return a capture's JSON, or None if there is none of that id."""
        if any(capture.id == id for capture in self.kept()):
            with suppress(OSError):
                return self._path(id).read_bytes()
        return None

    def _path(self, id: str) -> Path:
        return self.folder / f"{id}.json"

    def _name(self, cause: Cause, frame: int) -> str:
        """Two runs captured at one frame, before and after a change, must not overwrite each other."""
        number, id = self._latest.get(cause, (0, ""))
        if number == frame:
            return id
        id, copy = f"{cause}-f{frame}", 1
        while os.path.lexists(self._path(id)):
            copy += 1
            id = f"{cause}-f{frame}.{copy}"
        return id


def _trace_events(frames: Sequence[Frame]) -> Iterator[bytes]:
    """Give the file a frame at a time, since one call of the encoder keeps every other thread waiting."""
    origin = min(start for _, _, start, _ in frames[0].spans())
    yield b'{"otherData":{"frames":%d},"displayTimeUnit":"ms","traceEvents":[' % len(frames)
    for frame in frames:
        events = []
        # A viewer nests events by their order when they start together, so the longer goes first.
        for name, entity, start, end in sorted(frame.spans(), key=lambda span: (span[2], -span[3])):
            args: dict[str, int | str] = {"frame": frame.number}
            if entity:
                args["entity"] = entity
            begins, ends = round((start - origin) * 1e6, 3), round((end - origin) * 1e6, 3)
            events.append(_Event(name, begins, round(ends - begins, 3), args))
        yield msgspec.json.encode(events)[1:-1] + (b"]}" if frame is frames[-1] else b",")

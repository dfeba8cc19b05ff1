"""Recordings in real time. Each runs on a thread until its stop file appears, and ends by writing its finished file."""

from __future__ import annotations

import logging
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from talos.api.control.desk import Desk
from talos.api.control.params import Record, Region
from talos.api.control.shots import framing, inside
from talos.api.feed import Feed
from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.host.films import film_for
from talos.wire import ApiError

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST = 4
_LOOK_EVERY = 0.05  # seconds between looks for the stop file
_STALE = 0.5  # seconds after which a game that stands still is drawn again, since its view or its assets may change
_MOST_OWED = 2.0  # seconds; time that the encoder falls behind by, past this, is left out

_log = logging.getLogger(__name__)


class Recordings:
    """They belong to the server, so a client may start one and hang up."""

    def __init__(self, desk: Desk, feed: Feed) -> None:
        self._desk, self._feed = desk, feed
        self._running: list[_Recording] = []
        self._closing = threading.Event()
        self._lock = threading.Lock()

    def start(self, params: Record, region: Region | None) -> dict[str, object]:
        """Return once the first picture is written, so that whatever is wrong with the request is in its answer."""
        with self._lock:
            self._running = [each for each in self._running if each.thread.is_alive()]
            if len(self._running) >= _MOST or self._closing.is_set():
                raise ApiError("at_capacity", f"{_MOST} recordings are running, or the game is ending; stop one first")
            recording = _Recording(self._desk, self._feed, self._closing, params, region)
            for path in (each for other in self._running for each in recording.files if each in other.files):
                raise TalosError(f"another recording is using {path}; give this one files of its own")
            answer = recording.begin()
            self._running.append(recording)
        return answer

    def close(self) -> None:
        """End each recording, whole and with its finished file."""
        self._closing.set()
        with self._lock:
            for recording in self._running:
                recording.thread.join()


class _Recording:
    def __init__(self, desk: Desk, feed: Feed, closing: threading.Event, params: Record, region: Region | None) -> None:
        self._desk, self._feed, self._closing, self._params = desk, feed, closing, params
        root = desk.game.project.root
        self._output = inside(root, "output", params.output)
        self._stop = inside(root, "stopFile", params.stop_file or f"{self._output}.stop")
        self._finished = inside(root, "finishedFile", params.finished_file or f"{self._output}.finished")
        self._notes = None if params.debug_log is None else inside(root, "debugLog", params.debug_log)
        self.files = self._output, self._stop, self._finished
        self._check_files()
        self._film = film_for(self._output, params.fps)
        self._size, self._box = framing(desk.pixels(), region, params.scale)
        self._written = self._drawn = 0
        self.thread = threading.Thread(target=self._run, name="talos-recording", daemon=True)

    def begin(self) -> dict[str, object]:
        self._draw()
        width, height = self._picture.size
        try:
            for path in (self._stop, self._finished, self._notes or self._output):
                path.parent.mkdir(parents=True, exist_ok=True)
            self._note(f"recording {self._output} at {width}x{height}, {self._params.fps:g} a second")
            self._write()
        except OSError as error:
            raise TalosError(self._unwritable(error)) from None
        self.thread.start()
        files = {"output": self._output, "stopFile": self._stop, "finishedFile": self._finished}
        return {"status": "recording", **files, "width": width, "height": height, "fps": self._params.fps}

    def _check_files(self) -> None:
        if len({*self.files, self._notes}) <= len(self.files):
            raise TalosError("`output`, `stopFile`, `finishedFile` and `debugLog` share a path; give each its own")
        for name, path in (("stopFile", self._stop), ("finishedFile", self._finished)):
            if path.exists():
                raise TalosError(f"`{name}` {path} exists already, and would mislead; delete it, or name another")
        if self._notes is not None and self._notes.exists() and self._notes.suffix.lower() not in (".log", ".txt"):
            raise TalosError(f"`debugLog` {self._notes} exists and is no log; name a new file, or a .log to add to")

    def _run(self) -> None:
        report = {"status": "finished", "output": str(self._output)}
        try:
            try:
                report["reason"] = self._follow()
            finally:
                self._film.close()
        except Exception as error:  # whoever waits for the finished file must hear of it, whatever it is
            if not isinstance(error, TalosError | OSError):
                _log.exception("a recording failed")
            report |= {
                "status": "failed",
                "error": self._unwritable(error) if isinstance(error, OSError) else str(error),
            }
        report |= {"frames": str(self._written), "drawn": str(self._drawn)}
        with suppress(OSError):
            self._note(", ".join(f"{name}: {value}" for name, value in report.items()))
        try:
            write_atomically(self._finished, msgspec.json.encode(report), b"\n")
        except TalosError as error:
            _log.error("Error: %s", error)

    def _follow(self) -> str:
        """Write a picture for each 1/fps of real time, repeating the last while there is no newer. Say why it ends."""
        fps = self._params.fps
        most, start = max(1, round(self._params.seconds * fps)), time.monotonic()
        while self._written < most:
            early = start + self._written / fps - time.monotonic()
            if self._closing.wait(min(max(early, 0), _LOOK_EVERY)):
                return "game-ended"
            if early > _LOOK_EVERY and not self._stop.exists():
                continue
            stopping = self._stop.exists()
            start += max(-early - _MOST_OWED, 0)
            owed = min(int((time.monotonic() - start) * fps), most - 1)
            while self._written < owed:
                self._write()
            self._refresh(stopping)
            self._write()
            if stopping:
                return "stop-file"
        return "time-limit"

    def _refresh(self, last: bool) -> None:
        """Draw again if there is news. The game gets at least as long between two pictures as the first took."""
        age = time.monotonic() - self._drawn_at
        if not last and (age < self._cost or (self._feed.state.stamp == self._stamp and age < _STALE)):
            return
        try:
            self._draw()
        except ApiError as error:
            if error.body.error != "timeout":
                raise
            self._note("the game is busy, so the last picture is repeated")

    def _draw(self) -> None:
        stamp, began = self._feed.state.stamp, time.monotonic()
        self._picture: Image = self._desk.picture(self._size)[0].crop(self._box)
        self._stamp, self._drawn_at = stamp, time.monotonic()
        self._cost = min(self._drawn_at - began, _STALE)  # more is a first picture's set-up, or a wait in the queue
        self._drawn += 1

    def _write(self) -> None:
        self._feed._give_way()
        self._film.add(self._picture)
        self._written += 1

    def _note(self, line: str) -> None:
        if self._notes is not None:
            with self._notes.open("a", encoding="utf-8") as file:
                file.write(f"{time.strftime('%H:%M:%S')} {line}\n")

    def _unwritable(self, error: OSError) -> str:
        return f"cannot write {error.filename or self._output}: {error.strerror}; make room, or choose another place"

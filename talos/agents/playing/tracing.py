"""`Recording`: where things are and what happens as a game plays, written as one JSON object a line."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from talos import wire
from talos.agents.playing.journal import Journal
from talos.client import RemoteGame
from talos.core.files import write_atomically
from talos.errors import TalosError, suggest
from talos.feel.views import CameraFeel
from talos.math import Vec3

MOST_BYTES = 2 << 20
MOST_OBJECTS = 256
_TRUNCATED = b'{"truncated":1}\n'
_MOST_READ = 5000
_FIELDS = ("position", "velocity", "static")


class Recorded(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a recording stands. Its file is written when `recording` turns false; `error` says why it could not be."""

    path: str
    recording: bool
    ticks: int
    samples: int
    events: int
    bytes: int
    truncated: bool = False
    error: str | None = None


class Recording:
    """Counts game time, so a paused game records nothing until it is stepped. Any thread may call it."""

    def __init__(
        self, game: RemoteGame, journal: Journal, file: Path, path: str, seconds: float, every: int, ids: Sequence[str]
    ) -> None:
        self.done = threading.Event()
        self._game, self._journal, self._file, self._path = game, journal, file, path
        self._every, self._ids = every, tuple(ids)
        clock = game.api.post("/time", wire.TimeRequest(), wire.TimeResponse)
        self._tick, self._frame = clock.fixed_dt, clock.frame
        self.length = max(1, round(seconds / clock.fixed_dt))
        width, height = game.ui.screens().viewport
        self._aspect = width / height
        self._seq = journal.seq
        self._text = bytearray()
        self._ticks = self._samples = self._events = 0
        self._truncated = False
        self._error: str | None = None
        self._lock = threading.RLock()
        self._sample()

    @property
    def state(self) -> Recorded:
        with self._lock:
            counts = self._ticks, self._samples, self._events, len(self._text)
            return Recorded(self._path, not self.done.is_set(), *counts, self._truncated, self._error)

    def ticks_to_sample(self) -> int:
        """Return how many ticks may run before the next sample is due."""
        with self._lock:
            since = self._game.frame - self._frame
            if since < 0:  # after a rewind, a restore or another scene
                self._frame, since = self._frame + since, 0
            return max(1, self._interval() - since)

    def reach(self, frame: int) -> None:
        """Take a sample if one is due. `frame` may be old news, so the game's own has the last word."""
        with self._lock:
            if self.done.is_set() or 0 <= frame - self._frame < self._interval():
                return
            frame = self._game.frame
            self._frame = min(self._frame, frame)
            if frame - self._frame >= self._interval():
                self._sample()
                if self._truncated or self._ticks >= self.length:
                    self.finish()

    def finish(self) -> None:
        """Write the file with what there is, even if the game has crashed. Finishing twice is harmless."""
        with self._lock:
            if self.done.is_set():
                return
            with suppress(TalosError):
                if not self._truncated and self._ticks < self.length and self._game.frame != self._frame:
                    self._sample()
            self._note_events()
            try:
                write_atomically(self._file, bytes(self._text))
            except TalosError as error:
                self._error = str(error)
            self.done.set()

    def _interval(self) -> int:
        return min(self._every, self.length - self._ticks)

    def _sample(self) -> None:
        query = {"id": self._ids or None, "fields": _FIELDS, "limit": MOST_OBJECTS if self._ids else _MOST_READ}
        reply = self._game.api.request("GET", "/entities", query=query)
        frame, total = int(reply.headers["x-argus-frame"]), int(reply.headers["x-argus-total"])
        read = reply.json(list[wire.EntitySnapshot])
        wanted = [each for each in read if self._ids or not each.static]
        total -= len(read) - len(wanted)
        perf = self._game.api.get("/perf", wire.PerfSample)
        sees = _sight(self._game.feel("camera").camera, self._aspect)
        objects = [
            {"id": each.id, "pos": each.position, "visible": sees(each.position or (0, 0, 0))}
            | ({"vel": each.velocity.linear} if each.velocity else {})
            for each in wanted[:MOST_OBJECTS]
        ]
        self._journal.add(self._game.events.since(self._journal.seq))
        self._note_events()
        self._ticks += max(0, frame - self._frame)
        self._frame = frame
        line = {"t": round(self._ticks * self._tick, 6), "frame": frame, "dt": round(perf.frame_ms / 1000, 6)}
        left_out = {"omitted": total - len(objects)} if total > len(objects) else {}
        self._samples += self._write({**line, "mem": round(perf.heap_mb * 2**20), "objects": objects, **left_out})

    def _note_events(self) -> None:
        for record in self._journal.since(self._seq):
            self._seq = record.seq
            self._events += self._write(record)

    def _write(self, value: object) -> bool:
        line = msgspec.json.encode(value) + b"\n"
        if not self._truncated and len(self._text) + len(line) + len(_TRUNCATED) > MOST_BYTES:
            self._truncated = True
            self._text += _TRUNCATED
        if not self._truncated:
            self._text += line
        return not self._truncated


def ids_of(game: RemoteGame, wanted: Sequence[str]) -> list[str]:
    """Return ids and patterns for `GET /entities`, given those or names. A pattern may match what is yet to spawn."""
    ids = []
    for each in wanted:
        if "*" in each or "?" in each or each in game:
            ids.append(each)
        elif named := game.entities(name=each, fields="id", limit=MOST_OBJECTS):
            ids += [entity.id for entity in named]
        else:
            known = [entity.id for entity in game.entities(fields="id", limit=2000)]
            raise TalosError(f'no entity has the id or the name "{each}"{suggest(each, known)}')
    return ids


def _sight(camera: CameraFeel | None, aspect: float) -> Callable[[Sequence[float]], bool]:
    """Return a test of whether a point is within the camera's view, hidden or not."""
    assert camera is not None
    eye, forward = Vec3(*camera.position), Vec3(*camera.forward)
    right = Vec3(math.cos(camera.yaw), 0, -math.sin(camera.yaw))
    up, slope = right.cross(forward), math.tan(math.radians(camera.fov_y) / 2)

    def sees(point: Sequence[float]) -> bool:
        offset = Vec3(*point) - eye
        depth = offset.dot(forward)
        half = depth * slope if camera.ortho_height is None else camera.ortho_height / 2
        return depth >= camera.near and abs(offset.dot(up)) <= half and abs(offset.dot(right)) <= half * aspect

    return sees

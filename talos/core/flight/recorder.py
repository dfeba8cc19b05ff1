"""The ring of recent frames, and the captures that are taken of it."""

import logging
import math
import os
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from talos.core.flight.captures import Capture, Captures
from talos.core.flight.frames import CELLS, Frame, SpanCost, summarize
from talos.errors import TalosError

KEPT_FRAMES = 300
KEPT_SPANS = 50_000  # which a summary gets through in under 30 ms
SLOW_FRAME = 0.1
QUIET_AFTER_CAPTURE = 10.0

_OFF = ("off", "0", "false", "no")
_log = logging.getLogger(__name__)


class NothingRecordedError(TalosError):
    """A capture was asked of a recorder that is off, or that has closed no frame yet."""


class FlightRecorder:
    """`game.profiler.recorder`. The game's thread closes frames; any thread may read them, since none changes.

    With `automatic`, a slow frame saves a capture by itself. `why_off` is None while it records.
    """

    def __init__(self, root: Path) -> None:
        name, switch = _setting("PROFILE")
        self._why_off = f"the flight recorder is off; start without {name}={switch}" if switch.lower() in _OFF else None
        self._captures = Captures(Path(_setting("PROFILE_DIR")[1] or root / ".talos" / "profile").absolute())
        self.automatic = False
        self._frames: deque[Frame] = deque()
        self._closed = self._cells = 0
        self._quiet_until = -math.inf
        self._writer: threading.Thread | None = None

    def _close_frame(self, cells: Sequence[Any], cost: float, now: float) -> None:
        """Keep a copy of the spans of a frame that worked for `cost` seconds and ended at `now`."""
        if self._why_off:
            return
        self._closed += 1
        frames = self._frames
        frames.append(Frame(self._closed, tuple(cells)))
        self._cells += len(cells)
        while len(frames) > KEPT_FRAMES or (self._cells > KEPT_SPANS * CELLS and len(frames) > 1):
            self._cells -= len(frames.popleft().cells)
        if cost > SLOW_FRAME and self.automatic and now >= self._quiet_until:
            self._quiet_until = now + QUIET_AFTER_CAPTURE
            # On a thread, or one slow frame would be followed by another.
            self._writer = threading.Thread(target=self._save_slow_frame, args=(self._last_frames(),), name="profile")
            self._writer.start()

    def _last_frames(self, count: int = KEPT_FRAMES) -> list[Frame]:
        """Return the last `count` frames, or as many as are kept, the oldest first."""
        return list(self._frames.copy())[-count:] if count > 0 else []

    def summary(self, frames: int = 120) -> list[SpanCost]:
        """Return what each span cost over the last `frames` frames, the costliest first."""
        return summarize(self._last_frames(frames))

    def capture(self) -> Capture:
        """Write the ring to a file. Raises `TalosError` if it is empty or cannot be written."""
        if frames := self._last_frames():
            return self._captures.save("manual", frames)
        raise NothingRecordedError(self._why_off or "no frame has been recorded yet; step the game, and then capture")

    def _finish(self) -> None:
        """Wait until the capture of a slow frame, if one is being written, is on disk."""
        if self._writer is not None:
            self._writer.join()

    def _save_slow_frame(self, frames: list[Frame]) -> None:
        try:
            self._captures.save("absolute", frames)
        except TalosError as error:
            self.automatic = False
            _log.warning("Warning: slow frames will not be captured: %s (TALOS_PROFILE_DIR names the folder)", error)


def _setting(suffix: str) -> tuple[str, str]:
    """Return the name and value of an environment variable that has two spellings."""
    name = next((name for name in (f"TALOS_{suffix}", f"ARGUS_{suffix}") if os.environ.get(name)), "")
    return name, os.environ.get(name, "")

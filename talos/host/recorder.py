"""The recorder: plays a game as fast as it can be drawn, and writes each frame to a folder as it goes."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from talos.errors import TalosError

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.host.runner import Runner

MOST_FRAMES = 1_000_000  # their names have six digits
_HALF = 0.5 + 1e-6  # of a tick; a sum of halves may land a hair short
_FRAME = re.compile(r"frame_\d+\.png")
_NOT_FOLDERS = (".gif", ".mp4", ".png", ".webm", ".mov", ".avi")


def record(
    runner: Runner,
    out: Path,
    seconds: float | None,
    fps: float,
    size: tuple[int, int],
    on_frame: Callable[[int, int], object] = lambda done, total: None,
) -> int:
    """Write `out`/frame_000000.png and on, the first being the game as it stands. Return how many were written.

    It stops early, with every file whole, once the runner is done. `on_frame(done, total)` follows its progress.
    With no `seconds` it goes on until then, however much the game's time scale stretches the runner's `frames`.
    """
    length = _seconds_left(runner) if seconds is None else seconds
    if not 0 <= length * fps <= MOST_FRAMES or fps <= 0 or seconds == 0:
        raise TalosError(
            f"{length:g} seconds at {fps:g} frames a second cannot be recorded; ask for 1 to {MOST_FRAMES:,} frames"
        )
    total = max(1, round(length * fps))
    game, start = runner.game, runner.ticks
    _check(out)
    picture = game.capture(*size)  # before the folder is made, so that a machine with no OpenGL is left as it was
    written, played = 0, 0.0  # pictures, and the ticks that they stand for
    # Pillow's encoder lets go of the GIL, so one frame is compressed while the next is simulated and drawn.
    with ThreadPoolExecutor(1, "talos-recorder") as encoder:
        while True:
            saving: Future[None] = encoder.submit(_save, picture, out / f"frame_{written:06d}.png")
            written += 1
            played += game.session.pace / fps / game.dt
            due = start + math.floor(played + _HALF) - runner.ticks
            if seconds is None:
                total = min(written + math.ceil(_seconds_left(runner) * fps), MOST_FRAMES)
            try:
                more = runner.step(max(due, 0)) >= due and written < total and not runner.stopped
                if more:
                    picture = game.capture(*size)
            finally:
                saving.result()
            on_frame(written, total if more or seconds else written)
            if not more:
                return written


def _seconds_left(runner: Runner) -> float:
    return ((runner.frames or 0) - runner.ticks) * runner.game.dt / runner.game.session.pace


def _check(out: Path) -> None:
    try:
        if out.is_dir():
            if any(_FRAME.fullmatch(path.name) for path in out.iterdir()):
                raise TalosError(f"{out} holds a recording already; record to another folder, or delete its frames")
        elif out.exists():
            raise TalosError(f"{out} is a file; a recording is a folder of pictures, so name a folder")
        elif out.suffix.lower() in _NOT_FOLDERS:
            raise TalosError(
                f"cannot record a {out.suffix} file; name a folder for PNGs, such as {out.with_suffix('')}"
            )
    except OSError as error:
        raise TalosError(f"cannot record to {out}: {error.strerror}; choose another folder") from None


def _save(picture: Image, path: Path) -> None:
    # Renaming is atomic, so however the process ends, a file with a frame's name is a whole picture.
    partial = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            picture.save(partial, "PNG", compress_level=1)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TalosError(
            f"cannot write {path}: {error.strerror or error}; make room, or choose another folder"
        ) from None

"""The recorder: plays a game as fast as it can be drawn, and writes each frame as it goes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from talos.errors import TalosError
from talos.host.films import Film, SoundFilm, film_for
from talos.host.soundtrack import Soundtrack

if TYPE_CHECKING:
    from talos.host.runner import Runner

MOST_FRAMES = 1_000_000  # their names have six digits
_HALF = 0.5 + 1e-6  # of a tick; a sum of halves may land a hair short


def record(
    runner: Runner,
    out: Path,
    seconds: float | None,
    fps: float,
    size: tuple[int, int],
    on_frame: Callable[[int, int], object] = lambda done, total: None,
    sound: bool = True,
) -> int:
    """Write a .gif, an .mp4 or a folder of PNGs, from the game as it stands. Return how many frames were written.

    It stops early, with every file whole, once the runner is done. `on_frame(done, total)` follows its progress.
    With no `seconds` it goes on until then, however much the game's time scale stretches the runner's `frames`.
    With `sound`, a folder gets audio.wav and an .mp4 a track.
    """
    length = _seconds_left(runner) if seconds is None else seconds
    if not 0 <= length * fps <= MOST_FRAMES or fps <= 0 or seconds == 0:
        raise TalosError(
            f"{length:g} seconds at {fps:g} frames a second cannot be recorded; ask for 1 to {MOST_FRAMES:,} frames"
        )
    total = max(1, round(length * fps))
    with _writing(out):
        film = film_for(out, fps, sound)
    track = Soundtrack(runner.game, fps) if sound and isinstance(film, SoundFilm) else None
    try:
        return _shoot(runner, film, track, out, None if seconds is None else total, fps, size, on_frame)
    finally:  # a game that crashed leaves the film of how it came to
        if track is not None:
            track.close()
        with _writing(out):
            film.close()


def _shoot(
    runner: Runner,
    film: Film,
    track: Soundtrack | None,
    out: Path,
    wanted: int | None,
    fps: float,
    size: tuple[int, int],
    on_frame: Callable[[int, int], object],
) -> int:
    game, start = runner.game, runner.ticks
    picture = game.capture(*size)
    written, played = 0, 0.0  # pictures, and the ticks that they stand for
    # The encoders let go of the GIL, so one frame is compressed while the next is simulated and drawn.
    with ThreadPoolExecutor(1, "talos-recorder") as encoder:
        while True:
            saving = encoder.submit(film.add, picture)
            if runner._on_picture is not None:
                runner._on_picture(picture, game.frame)
            written += 1
            played += game.session._pace / fps / game.dt
            due = start + math.floor(played + _HALF) - runner.ticks
            total = wanted or min(written + math.ceil(_seconds_left(runner) * fps), MOST_FRAMES)
            try:
                more = runner.step(max(due, 0)) >= due and written < total and not runner.stopped
                if more:
                    picture = game.capture(*size)
            finally:
                with _writing(out):
                    saving.result()
                    if track is not None and isinstance(film, SoundFilm):
                        film.add_sound(track.next_picture())
            on_frame(written, total if more or wanted else written)
            if not more:
                return written


def _seconds_left(runner: Runner) -> float:
    return ((runner.frames or 0) - runner.ticks) * runner.game.dt / runner.game.session._pace


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TalosError(f"cannot write {out}: {error.strerror or error}; make room, or choose another place") from None

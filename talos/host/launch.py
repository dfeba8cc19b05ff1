"""Starts a run and sees it out: loading, Ctrl-C, reporting what behaviours do wrong, and closing."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from talos.errors import TalosError
from talos.game import Game, load
from talos.game.blame import users_mistake
from talos.game.loading import load_for_replay
from talos.host.console import Console
from talos.host.replays import leave_behind
from talos.host.runner import Runner
from talos.host.speaker import sounding
from talos.host.window import has_display, play
from talos.scene.look import LARGEST_PICTURE

Setup = Callable[[Game], object]

_loading: ContextVar[bool] = ContextVar("loading", default=False)


def run(
    setup: Setup,
    *,
    seed: int | None = None,
    size: tuple[int, int] | None = None,
    title: str | None = None,
    fullscreen: bool | None = None,
) -> None:
    """Play the game that `setup(game)` builds, in a window, until it is closed.

    This is a program's last line, so a mistake ends the process with one message and status 1.
    `talos run FILE` runs the same `setup` with no window, into a recording or as a server.
    """
    if _loading.get():  # `talos run` is importing a file that calls this outside `if __name__ == "__main__"`
        return
    try:
        if not callable(setup):
            raise TalosError(f"talos.run takes the function itself, as in talos.run(setup), not {setup!r}")
        if size is not None and not _is_size(size):
            raise TalosError(f"talos.run's size is a width and a height, such as (1280, 720), not {size!r}")
        require_display()
        with running(setup, seed) as runner, sounding(runner):
            project = runner.game.project
            full = project.fullscreen if fullscreen is None else bool(fullscreen)
            play(runner, size=size or project.size, title=title or project.name, fullscreen=full)
    except TalosError as error:
        raise SystemExit(f"Error: {error}") from None


def _is_size(size: object) -> bool:
    match size:
        case [int(width), int(height)]:
            return 1 <= width <= LARGEST_PICTURE and 1 <= height <= LARGEST_PICTURE
    return False


def require_display() -> None:
    """Refuse before a game is loaded, which can take seconds, if it could not be shown."""
    if not has_display():
        command = "" if getattr(sys, "frozen", False) else "talos run PATH "  # an export's player has no such command
        raise TalosError(
            "there is no display to open a window on; "
            f"use {command}--record DIR to get pictures, or --headless to draw nothing"
        )


@contextmanager
def running(
    what: Path | Setup, seed: int | None, paused: bool = False, frames: int | None = None, *, replaying: bool = False
) -> Iterator[Runner]:
    """Load a game and yield its runner. What the game's own code raises comes out as a `TalosError` with its place."""
    with _importing():
        game = load_for_replay(what, seed) if replaying else load(what, seed=seed)
    runner, console = Runner(game, paused, frames), Console(game, sys.stderr)
    runner._on_reload.append(console.reloaded)
    game.profiler.recorder.automatic = not replaying
    game.history._vouched = True  # between this run's ticks there are only its devices, its pictures and its commands
    try:
        with stopping_on_signals(runner), _importing(), game:  # a reload imports the files again
            yield runner
    except Exception as error:
        message = users_mistake(error, game.project.root)
        left = leave_behind(game) if game.history._failed or not isinstance(error, TalosError) else None
        if message is None:  # the engine's own fault keeps its traceback, for the report
            if left:
                error.add_note(left)
            raise
        raise TalosError(f"{message}\n{left}" if left else message) from error
    finally:
        console.catch_up()  # a dispose hook runs as the game closes


@contextmanager
def _importing() -> Iterator[None]:
    token = _loading.set(True)
    try:
        yield
    finally:
        _loading.reset(token)


@contextmanager
def stopping_on_signals(runner: Runner) -> Iterator[None]:
    """Let Ctrl-C end the run between ticks, where nothing is half written. A second one interrupts an endless tick."""

    def stop(number: int, frame: Any) -> None:
        if runner.stopped:
            raise KeyboardInterrupt
        runner.stop()

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

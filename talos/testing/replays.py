"""A replay as a regression test: the game must play it as it was recorded, and raise nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pytest

from talos.errors import TalosError
from talos.testing.places import failures_of, project_of

if TYPE_CHECKING:
    from talos.game import Game
    from talos.game.history.playback import Playback
    from talos.game.library import Setup


def assert_replay(path: str | os.PathLike[str] | Setup, file: str | os.PathLike[str], *, update: bool = False) -> None:
    """Fail unless the game at `path` plays a replay as it was recorded, with no exception from a behaviour.

    With `update`, a replay that diverges is recorded again from its own input, unless the game raises.
    """
    __tracebackhide__ = True
    _check(path, Path(file), update, None)


def _check(path: str | os.PathLike[str] | Setup, file: Path, update: bool, failures: Path | None) -> None:
    __tracebackhide__ = True
    from talos.game.history.playback import Playback
    from talos.game.history.recording import Recording
    from talos.game.history.replay import Replay
    from talos.game.loading import load_apart
    from talos.host.replays import report

    recorded = Replay.load(file)
    with (
        TemporaryDirectory() as saves,
        load_apart(path, recorded.seed, Path(saves), strict=True, for_replay=True) as game,
    ):
        playback = Playback(game, recorded)
        recording = Recording(game) if update else None
        try:
            game.step(len(recorded.ticks), until=lambda: playback.explained and not update)
        except Exception as error:
            error.add_note(f"{file.name} raises this at frame {game.frame}{_screenshot(game, failures)}")
            raise
        if recording is None:
            if diverged := report(playback, Path(file.name)):
                remedy = "If the game is meant to play differently now, run pytest with --talos-update-replays."
                raise DivergenceError(f"{diverged}\n{remedy}{_screenshot(game, failures)}")
        elif recording.problem:
            raise TalosError(f"{file} is left as it was: {recording.problem}")
        elif _outdated(playback):
            recording.finish().save(file)


def _outdated(playback: Playback) -> bool:
    """Whether a replay diverged, or has ticks with no hash, as one that a crash left has."""
    return playback.divergence is not None or not all(tick.hash for tick in playback.replay.ticks)


def _screenshot(game: Game, folder: Path | None) -> str:
    from talos.testing.pictures import save_picture

    if folder is None:
        return ""
    try:
        save_picture(game.capture(), path := folder / "game.png")
    except Exception as error:  # nothing here may hide the test's own failure
        return f"\nno screenshot: {error}"
    return f"\nscreenshot: {path}"


class DivergenceError(AssertionError):
    """A game no longer plays a replay as it was recorded."""


class ReplayFile(pytest.File):
    """A `.replay` among a project's tests."""

    def collect(self) -> Iterator[pytest.Item]:
        yield _ReplayTest.from_parent(self, name="replay")


class _ReplayTest(pytest.Item):
    def runtest(self) -> None:
        update = self.config.getoption("talos_update_replays")
        _check(project_of(self.path) or self.path.parent, self.path, update, failures_of(self))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        root = project_of(self.path) or self.path.parent
        # Of all the frames of pytest and of the engine, the game's own are the ones to read.
        own = excinfo.traceback.filter(
            lambda entry: Path(entry.path).is_relative_to(root) and "site-packages" not in Path(entry.path).parts
        )
        if own:
            excinfo.traceback = own
        elif isinstance(excinfo.value, DivergenceError | TalosError):
            return "\n".join([str(excinfo.value), *getattr(excinfo.value, "__notes__", ())])
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name

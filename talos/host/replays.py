"""Replays around a run: saving one as it ends, leaving one behind after a crash, and saying how one played."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from talos.errors import TalosError
from talos.game import Game
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording, recent
from talos.game.userdata import folder_of
from talos.version import VERSION

_CRASHES_KEPT = 10


@contextmanager
def saving(game: Game, path: Path, say: Callable[[str], object]) -> Iterator[None]:
    """Record the block's ticks, and write them to `path` however it ends."""
    _check_writable(path)
    recording = Recording(game)
    finished = False
    try:
        yield
        finished = True
    finally:
        replay = recording.finish()
        if finished or replay.ticks:  # a run that never began must not replace an earlier one's file
            replay.save(path)
            say(f"Saved a replay of {len(replay.ticks)} tick{'s' * (len(replay.ticks) != 1)} in {path.absolute()}")
    if recording.problem:
        raise TalosError(recording.problem)


def _check_writable(path: Path) -> None:
    """Refuse now, rather than when an hour's play is over."""
    try:
        if path.is_dir():
            raise TalosError(f"{path} is a folder; name a file for the replay, such as {path / 'run.replay'}")
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise TalosError(f"cannot save a replay as {path}: {error.strerror}; choose another place") from None


def leave_behind(game: Game) -> str | None:
    """Write the last seconds of a game that has crashed. Return a line that says where, if there is any to write."""
    replay = None if game.replaying else recent(game)
    if replay is None:
        return None
    name = f"crash-{datetime.now().astimezone():%Y%m%d-%H%M%S}-{os.getpid()}.replay"
    exported = getattr(sys, "frozen", False)
    folder = (folder_of(game.project) if exported else game.project.root / ".talos") / "crashes"
    try:
        replay.save(path := folder / name)
    except TalosError:  # an installed game's folder may be read-only
        try:
            replay.save(path := Path(tempfile.gettempdir(), f"talos-{name}"))
        except TalosError as error:
            return f"No replay of the crash could be left: {error}"
    with suppress(OSError):
        for old in sorted(folder.glob("crash-*.replay"))[:-_CRASHES_KEPT]:
            old.unlink()
    return f"A replay of the crash is in {path}"


def report(playback: Playback, path: Path) -> str | None:
    """Return how a replay diverged, if it did."""
    if playback.divergence is None:
        return None
    made = playback.replay.talos
    note = f"\nTalos {made} made it, and this is {VERSION}; a replay is promised to match only on its own version."
    return f"{path} {playback.divergence}{note * (made != VERSION)}"

"""What a failing test leaves behind: a screenshot and a replay of each of its games."""

from collections.abc import Iterator
from pathlib import Path

from talos.errors import TalosError
from talos.game import Game
from talos.game.history.recording import recent
from talos.testing.pictures import save_picture


def leave_evidence(games: list[Game], folder: Path) -> Iterator[str]:
    """Write the files, and yield lines that say where they are, or why there are none."""
    for number, game in enumerate(games, 1):
        name = "game" if number == 1 else f"game-{number}"
        yield f"{game.scene_path or game.project.name}, seed {game.seed}, at frame {game.frame}"
        # The replay goes first, since drawing runs game code, which may be what is broken.
        for noun, write, suffix in (("replay", _replay, ".replay"), ("screenshot", _screenshot, ".png")):
            try:
                write(game, path := folder / f"{name}{suffix}")
            except Exception as error:  # nothing here may hide the test's own failure
                yield f"  no {noun}: {error}"
            else:
                yield f"  {noun}: {path}"


def _replay(game: Game, path: Path) -> None:
    if (replay := recent(game)) is None:
        stretches = game.history._timeline.stretches
        raise TalosError((stretches and stretches[-1].problem) or "the game's history holds no tick")
    replay.save(path)


def _screenshot(game: Game, path: Path) -> None:
    save_picture(game.capture(), path)

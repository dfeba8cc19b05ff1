"""The fixtures `game`, `load_game` and `assert_picture`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pytest

from talos.errors import TalosError, suggest
from talos.testing.places import project_of

if TYPE_CHECKING:
    from talos.game import Game
    from talos.game.library import Setup
    from talos.testing.pictures import References

DATA_DIR = "TALOS_DATA_DIR"
GAMES: pytest.StashKey[list[Game]] = pytest.StashKey()  # those that a test has loaded
INHERITED_DATA_DIR: pytest.StashKey[str | None] = pytest.StashKey()
_MARKED = ("scene", "seed", "strict")


@pytest.fixture
def game(request: pytest.FixtureRequest, load_game: Callable[..., Game]) -> Game:
    """The Talos project that holds this test, at frame 0: strict, seeded, and with no window.

    `@pytest.mark.talos(scene="scenes/two.scene.json", seed=7, strict=False)` chooses otherwise.
    """
    __tracebackhide__ = True
    return load_game(_marked(request.node).get("scene", ""))


@pytest.fixture
def load_game(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., Game]]:
    """A function `(path="", seed=None, strict=None)` that loads a Talos game, and closes it when the test ends.

    `path` is a scene or a .py file, relative to the project's root. A test's games share saves, which start empty.
    """
    __tracebackhide__ = True
    from talos.game import load

    marked, root = _marked(request.node), project_of(request.path)
    loaded = request.node.stash[GAMES] = []

    def start(path: str | os.PathLike[str] | Setup = "", seed: int | None = None, strict: bool | None = None) -> Game:
        __tracebackhide__ = True
        if root is None and not path:
            raise TalosError(
                f"no folder above {request.path} has a talos.toml; move the test into the project, "
                'or name the game: @pytest.mark.talos(scene="game.py")'
            )
        seed = marked.get("seed", request.config.getoption("talos_seed")) if seed is None else seed
        what = (root or request.path.parent) / path if isinstance(path, str | os.PathLike) else path
        loaded.append(
            games.enter_context(load(what, seed, strict=marked.get("strict", True) if strict is None else strict))
        )
        return loaded[-1]

    with pytest.MonkeyPatch.context() as patch, ExitStack() as games:
        if os.environ.get(DATA_DIR) == request.config.stash[INHERITED_DATA_DIR]:  # else a fixture has chosen a folder
            patch.setenv(DATA_DIR, str(tmp_path_factory.mktemp("saves")))
        games.callback(loaded.clear)  # pytest keeps every test until the run ends
        yield start


@pytest.fixture
def assert_picture(request: pytest.FixtureRequest) -> References:
    """A function `(game or image, name=None, *, tolerance=0.001, threshold=16)` that compares with a saved picture.

    `--talos-update-pictures` writes the saved ones.
    """
    from talos.testing.pictures import References

    return References(request.node)


def _marked(item: pytest.Item) -> dict[str, Any]:
    """Return what a test's markers ask for. The function's own wins over its class's and its module's."""
    __tracebackhide__ = True
    chosen: dict[str, Any] = {}
    for mark in item.iter_markers("talos"):
        if len(mark.args) > 1:
            raise TalosError("pytest.mark.talos takes one scene; name the rest, as in seed=7")
        for name in mark.kwargs:
            if name not in _MARKED:
                raise TalosError(f'pytest.mark.talos has no option "{name}"{suggest(name, _MARKED)}')
        chosen = {**dict(zip(_MARKED, mark.args, strict=False)), **mark.kwargs, **chosen}
    return chosen

"""Many copies of a game, as one of Gymnasium's vector environments."""

import os
from functools import partial
from typing import Any

from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorEnv

from talos.errors import TalosError
from talos.game.library import Setup
from talos.gym.env import GameEnv


def make_vector(
    count: int, path: str | os.PathLike[str] | Setup, *, processes: bool = False, **options: Any
) -> VectorEnv[Any, Any, Any]:
    """Return `count` of `GameEnv(path, **options)` that step together; with `processes`, each in its own."""
    if not isinstance(count, int) or count < 1:
        raise TalosError(f"make_vector takes a number of environments, 1 or more, and then the game, not {count!r}")
    makers = [partial(GameEnv, path, **options)] * count
    # A forked copy would lack the threads of OpenGL's driver, and wait for them for ever.
    return AsyncVectorEnv(makers, context="spawn") if processes else SyncVectorEnv(makers)

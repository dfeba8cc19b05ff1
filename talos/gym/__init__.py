"""Any game as a Gymnasium environment. It needs the `rl` extra."""

from importlib.util import find_spec

if find_spec("gymnasium") is None:
    raise ModuleNotFoundError('talos.gym needs Gymnasium; run: pip install "talos-engine[rl]"', name="gymnasium")

import gymnasium

from talos.gym.env import GameEnv
from talos.gym.vector import make_vector

__all__ = ["GameEnv", "make_vector"]

gymnasium.register("talos/Game-v0", "talos.gym:GameEnv")

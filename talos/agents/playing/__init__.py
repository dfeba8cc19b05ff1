"""Playing: a game in another process, and the tools that drive it, look into it and gather evidence from it."""

from talos.agents.playing.player import Player

__all__ = ["Player"]

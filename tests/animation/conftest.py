"""A puppet with clips whose poses are easy to read off."""

import pytest

from tests.puppet import Puppet


class Actor(Puppet):
    """Idle holds its head at 1 m above bind, Wave lifts it from 0 to 1 m in half a second, and Lunge goes 2 m."""

    def __init__(self, project):
        super().__init__(project)
        self.clip("Idle", 2.0, Head=lambda phase: (0, 1, 0)).clip("Wave", 0.5, Head=lambda phase: (0, phase, 0))
        self.gait("Walk", 1.5).gait("Run", 4.0, seconds=0.5)
        self.clip("Lunge", 1.0, Hips=lambda phase: (0, 0.1 * phase, -2 * phase**2))

    def start(self, **animator):
        """Return a game, and what drives its `hero`. Its states are idle, walk and wave unless given."""
        states = {"idle": {"clip": "Idle"}, "walk": {"clip": "Walk"}, "wave": {"clip": "Wave", "loop": False}}
        game = self.play(**{"states": states, **animator})
        return game, game.animator("hero")

    def joint(self, game, name, id="hero"):
        """Return how far a joint is from its place at bind, in its parent's frame."""
        plugin = game._plugins["animation"]
        plugin.refresh()
        troupe, row = plugin.find(game[id].handle)
        return troupe.local[row, troupe.rig.names.index(name), :3] - self.bones[name][1]


@pytest.fixture
def actor(project):
    return Actor(project)

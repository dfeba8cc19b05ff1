import pytest

from talos import Collider


@pytest.fixture
def ground(game):
    """A game with a floor whose top is at y = 0."""
    game.spawn(Collider(), id="floor", position=(0, -0.5, 0), scale=(40, 1, 40))
    return game

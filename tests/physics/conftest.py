import pytest

import talos
from talos import Collider


@pytest.fixture(params=["rapier", "rapier-2d", "pymunk"])
def backend(request):
    """A value of `meta.physics`. A test that asks for it runs once on each, and so do its `game` and `ground`."""
    return request.param


@pytest.fixture(params=["rapier-2d", "pymunk"])
def planar(request):
    """As `backend`, for a test that is about two dimensions."""
    return request.param


@pytest.fixture
def game(request):
    """An empty, strict game: on the test's `backend` or `planar` if it has one, or else on `rapier`."""
    chosen = [request.getfixturevalue(name) for name in ("backend", "planar") if name in request.fixturenames]
    with talos.Game(physics=chosen[0] if chosen else "rapier", strict=True) as empty:
        yield empty


@pytest.fixture
def ground(game):
    """A game with a floor whose top is at y = 0."""
    game.spawn(Collider(), id="floor", position=(0, -0.5, 0), scale=(40, 1, 40))
    return game

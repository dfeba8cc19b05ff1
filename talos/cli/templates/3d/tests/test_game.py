"""Tests play the game with no window, many times faster than real time."""

from collections.abc import Iterator
from pathlib import Path

import pytest

import talos


@pytest.fixture
def game() -> Iterator[talos.Game]:
    # With strict=True a mistake in a behaviour fails the test.
    with talos.load(Path(__file__).parents[1], strict=True) as game:
        yield game


def test_walking_forward_collects_a_coin(game: talos.Game) -> None:
    game.input.key("W")
    game.step(120, until=lambda: game.hud["coins"] == 1)
    assert game.hud["coins"] == 1
    assert "coin-1" not in game
    assert game.audio.playing("sounds/coin.ogg")


def test_a_player_who_falls_off_comes_back(game: talos.Game) -> None:
    game["player"].teleport((30, 0, 0))
    game.step(180)
    assert game["player"].position.distance(talos.Vec3(0, 0, 4)) < 0.5

"""Tests play the game with no window, many times faster than real time.

Talos gives pytest the `game` fixture: this project at frame 0, in which a mistake in a behaviour fails the test.
A test that fails leaves a screenshot and a replay in .talos/failures, and a .replay file in this folder is a test.
"""

import talos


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

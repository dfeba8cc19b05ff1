"""Tests play the game with no window, many times faster than real time.

Talos gives pytest the `game` fixture: this project at frame 0, in which a mistake in a behaviour fails the test.
A test that fails leaves a screenshot and a replay in .talos/failures, and a .replay file in this folder is a test.
"""

import talos


def run_to(game: talos.Game, x: float) -> None:
    game.input.key("D")
    game.step(600, until=lambda: game["player"].position.x > x)
    game.input.key("D", down=False)


def jump(game: talos.Game) -> None:
    game.input.press("jump", frames=30)
    game.step(5)
    game.step(120, until=lambda: game["player"][talos.Controller].grounded)


def test_running_right_collects_a_coin(game: talos.Game) -> None:
    run_to(game, 3)
    assert game.hud["coins"] == 1
    assert "coin-1" not in game


def test_a_player_who_falls_in_a_pit_comes_back(game: talos.Game) -> None:
    game["player"].teleport((11.5, 0, 0))
    game.step(120)
    assert game["player"].position.length() < 0.1


def test_the_level_can_be_won_with_every_coin(game: talos.Game) -> None:
    run_to(game, 5.5)
    jump(game)  # up through the ledge
    run_to(game, 9.6)
    game.step(60)
    game.input.key("D")
    jump(game)  # over the pit
    run_to(game, 16.5)
    jump(game)
    jump(game)
    run_to(game, 20)
    game.step(60)
    game.step(300, until=lambda: game["ferry"].position.x < 23.7)
    run_to(game, 23.2)
    game.step(300, until=lambda: game["ferry"].position.x > 30.3)
    run_to(game, 41)  # pushing the crates along
    assert game.hud["message"] == "You made it, with 5 of 5 coins!"
    assert game.audio.playing("sounds/win.ogg")

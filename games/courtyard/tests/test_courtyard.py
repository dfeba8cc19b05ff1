"""Plays the courtyard, with no window."""

import pytest

import talos


@pytest.fixture
def game(game):
    game.ui.activate("play")
    return game


def run_forward(game, seconds, jumping=False):
    """Return the greatest height at which the player stood."""
    highest = 0.0
    for tick in range(seconds * 60):
        game.input.axis("move", (0, 1))
        if jumping and tick % 32 == 0:
            game.input.press("jump", frames=30)
        game.step()
        if game["player"][talos.Controller].grounded:
            highest = max(highest, game["player"].position.y)
    return highest


def test_the_autopilot_wins_before_the_demo_ends(load_game):
    game = load_game("autoplay.py")
    game.step(21 * 60, until=lambda: game.ui.stack)
    assert game.ui.stack == ["victory"] and game.goals.complete
    assert game.ui.get("score", "text").startswith("8 coins in 0:") and "best" not in game.save
    assert game.events.named("teleported") == []
    game.step(60)
    feel = game.feel()
    assert [(each.loop_seams, each.pops or None) for each in feel.animators] == [([], None)] * 3
    assert all(abs(stride.rate - 1) < 0.02 for each in feel.animators for stride in each.strides)
    assert feel.audio.level.max_peak <= 1 and not feel.audio.unplayable


def test_walking_forward_takes_the_first_coin(game):
    game.input.key("W")
    game.step(60)
    assert game.hud["coins"] == "1 / 8" and "coin-1" not in game


def test_the_gate_stays_shut_while_a_coin_is_left(game):
    for coin in game.find("coin")[1:]:
        game["player"].teleport(coin.world_position - (0, 0.9, 0))
        game.step(3)
    game["player"].teleport((0, 0, -10))
    run_forward(game, 4, jumping=True)
    assert game.hud["coins"] == "7 / 8" and game["player"].position.z > -14 and not game.goals.complete


def test_the_terrace_is_too_high_without_a_crate(game):
    game["player"].teleport((-9, 0, 2))
    assert run_forward(game, 3, jumping=True) < 0.1


def test_a_lost_crate_can_be_called_back(game):
    game.step(5)
    home = game["step-crate"].position
    game["step-crate"].position = (-12, 0.6, 12)
    game.input.key("E")
    game.step(5)
    assert game["step-crate"].position.distance(home) < 0.05

"""Presses the courtyard's quick-save, quick-load and rewind keys."""

import pytest


@pytest.fixture
def game(game):
    game.ui.activate("play")
    game.step(10)
    return game


def tap(game, key, ticks=5):
    """Hold a key down for a few ticks, as a finger does."""
    game.input.key(key)
    game.step(ticks)
    game.input.key(key, False)
    game.step()


def test_a_quick_load_puts_back_the_coin_that_was_taken_since_the_quick_save(game):
    start = game["player"].position
    tap(game, "F5")
    assert game.hud["notice"] == "Saved"
    tap(game, "W", 60)
    assert "coin-1" not in game
    tap(game, "F9")
    assert (game.hud["notice"], game.hud["coins"], game["player"].position) == ("Loaded", "0 / 8", start)
    assert "coin-1" in game and len(game.events.named("slot-loaded")) == 1


def test_a_quick_save_is_there_in_the_next_run_and_its_keys_do_not_stick(game, load_game):
    game.input.key("W")
    game.step(60)
    tap(game, "F5")
    later = load_game()
    later.ui.activate("play")
    tap(later, "F9")
    assert later.hud["coins"] == "1 / 8" and not later.input.actions.held("move")


def test_a_quick_load_with_nothing_saved_says_so_for_a_moment(game):
    tap(game, "F9")
    assert game.hud["notice"].startswith("Nothing is saved")
    game.step(90)
    assert not game.hud["notice"]


def test_each_press_of_the_rewind_key_goes_back_three_seconds(game):
    game.step(230)
    tap(game, "W", 60)
    tap(game, "R")
    assert (game.hud["notice"], game.hud["coins"], game.frame) == ("Rewound 3.0 s", "0 / 8", 127)
    tap(game, "R")
    assert (game.hud["notice"], game.frame) == ("Rewound 2.1 s", 5)

"""The title, pause, settings and victory screens, used with keys, a gamepad and the pointer."""

import pytest


@pytest.fixture
def game(game):
    game.step(2)
    return game


def tap(game, *keys):
    for key in keys:
        for down in (True, False):
            game.input.key(key, down)
            game.step(2)


def push(game, *buttons):
    for button in buttons:
        for level in (1, 0):
            game.input.gamepad(button, level)
            game.step(2)


def click(game, *ids):
    for id in ids:
        assert game.ui.activate(id)
        game.step(2)


def win(game):
    game["player"].teleport(game["gem"].position.with_y(0))
    game.step(70)


def test_the_title_keeps_the_keys_and_the_clock_until_enter_starts_the_game(game):
    start = game["player"].position
    game.input.key("W")
    game.step(90)
    assert game["player"].position.distance(start) < 0.1 and not game.hud["time"]
    tap(game, "Return")
    assert (game.ui.stack, game.hud["time"], game.hud["coins"]) == ([], "0:00", "0 / 8")


def test_the_title_has_a_way_out(game):
    assert not game.session.quitting
    push(game, "DpadUp", "A")
    assert game.session.quitting


def test_escape_or_start_pauses_the_world_and_lets_it_go_on(game):
    push(game, "A")
    for press, control in ((tap, "Escape"), (push, "Start")):
        press(game, control)
        time = game.time
        game.step(10)
        assert (game.ui.stack, game.time) == (["pause"], time)
        press(game, control)
        assert game.ui.stack == [] and game.time > time


def test_a_gamepad_alone_changes_the_settings_and_the_next_run_has_them(game, load_game):
    push(game, "DpadDown", "A", "DpadLeft", "DpadLeft")
    push(game, "DpadDown", "DpadDown", "A", "DpadDown", "DpadDown", "A")
    push(game, "DpadDown", "A", "DpadDown", "A", "B")
    assert (game.ui.stack, game.ui.get("play", "text")) == (["title"], "Spielen")
    later = load_game()
    later.step()
    assert (later.audio.bus("master"), later.ui.scale, later.ui.locale) == (pytest.approx(0.9), 1.5, "de")


def test_a_key_that_is_taken_trades_places_and_the_hints_name_it(game):
    click(game, "settings", "key#0")
    tap(game, "Space")
    assert [game.ui.get(f"cap#{row}", "text") for row in (0, 4)] == ["Space", "W"]
    click(game, "back", "play")
    assert "Space A S D walks, W jumps" in game.hud["hint"]
    game.input.key("Space")
    game.step(60)
    assert game.hud["coins"] == "1 / 8"


def test_escape_leaves_a_key_as_it_was_and_reset_gives_back_the_first_ones(game):
    click(game, "settings", "key#4")
    tap(game, "J")
    click(game, "key#4")
    tap(game, "Escape")
    assert (game.ui.top, game.ui.get("cap#4", "text")) == ("settings", "J")
    click(game, "reset")
    assert game.ui.get("cap#4", "text") == "Space"


def test_a_rewind_into_a_menu_keeps_the_new_language_and_goes_on_playing(game):
    click(game, "settings", "language", "german", "back", "play")
    tap(game, "R")
    assert (game.ui.stack, game.ui.locale) == ([], "de") and game.hud["notice"].endswith("zurückgespult")


def test_play_again_skips_the_title_and_a_slower_win_is_no_record(game):
    click(game, "play")
    win(game)
    assert game.ui.get("record", "visible")
    click(game, "again")
    game.step(70)
    assert (game.ui.stack, game.hud["time"]) == ([], "0:01")
    win(game)
    assert (game.ui.get("record", "visible"), game.ui.get("best", "text")) == (False, "Your best is 0:00")
    click(game, "title")
    assert game.ui.stack == ["title"]


def test_the_settings_outlast_starting_again(game):
    click(game, "settings", "language", "german", "key#4")
    tap(game, "J")
    click(game, "back", "play")
    tap(game, "Escape")
    click(game, "again")
    assert (game.frame, game.ui.stack, game.ui.locale, game.input.binding("jump").keys[0]) == (1, [], "de", "J")


def test_saved_settings_that_will_not_do_are_left_out(game):
    game.save.update(master="loud", scale=40, language="xx", keys={"jump": ["Spcae", "J"]}, music=50)
    game.session.restart()
    game.step(2)
    assert (game.ui.scale, game.ui.locale, game.audio.bus("music")) == (1, "", 0.5)
    assert len([event for event in game.events if event.type == "log"]) == 4


def test_every_string_has_a_german_one(game):
    strings = game.meta.strings
    assert {key.removeprefix("de.") for key in strings if key.startswith("de.")} == {
        key for key in strings if not key.startswith("de.")
    }

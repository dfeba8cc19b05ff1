"""The guards, with no window."""

import pytest

import talos


@pytest.fixture
def game(game):
    game.ui.activate("play")
    return game


def moods(game):
    return {guard["Guard"].mood for guard in game.find("guard")}


def stand_by_a_guard(game, metres_ahead):
    game.step(30)
    guard = game["guard-1"]
    game["player"].teleport(guard.position + guard.rotation.rotate(talos.Vec3(0, 0, -metres_ahead)))
    game.step(12)
    return guard


def test_guards_walk_their_rounds_and_never_see_a_player_who_stays_at_the_start(game):
    seen = {(guard.id, guard["Guard"].post, guard["Guard"].mood) for _ in range(45) for guard in rounds(game)}
    assert seen == {(g.id, post, "patrol") for g in game.find("guard") for post in range(len(g["Guard"].posts))}
    assert not game.events.named("nav_stuck") and not game.events.named("nav_unreachable")


def rounds(game):
    game.step(40)
    return game.find("guard")


def test_a_guard_does_not_see_behind_it(game):
    stand_by_a_guard(game, -2)
    assert moods(game) == {"patrol"}


def test_a_guard_that_sees_the_player_runs_up_and_sends_them_back_to_the_start(game):
    guard = stand_by_a_guard(game, 5)
    assert guard["Guard"].mood == "chase" and guard["label"].text == "!"
    game.step(20)
    assert guard["navagent"].velocity.length() == pytest.approx(4.2, abs=0.1)
    game.step(90)
    assert game["player"].position.distance(talos.Vec3(0, 0, 8.5)) < 0.1 and game.hud["notice"].startswith("Caught")
    assert moods(game) == {"patrol"}


def test_a_guard_that_loses_sight_of_the_player_searches_and_then_gives_up(game):
    guard = stand_by_a_guard(game, 5)
    game["player"].teleport((-4.5, 0, -16.5))  # behind the wall
    game.step(12)
    assert guard["Guard"].mood == "search"
    game.step(400)
    assert guard["Guard"].mood == "patrol"

"""How the courtyard moves and sounds, by the engine's own measures."""

from itertools import groupby, pairwise
from pathlib import Path

import pytest

import talos


@pytest.fixture
def game(game):
    game.ui.activate("play")
    game.step(10)
    return game


def plays(game):
    return {Path(each.asset).stem: each.plays for each in game.audio.account().sounds}


@pytest.mark.parametrize(
    ("stick", "sprinting", "clip"), [(0.27, False, "walk"), (1, False, "run"), (1, True, "sprint")]
)
def test_the_heros_gait_follows_the_stick_and_a_planted_foot_stays_put(game, stick, sprinting, clip):
    game["player"].teleport((-11, 0, 12))
    game.input.axis("move", (stick, 0), frames=100)
    game.input.key("LShift", down=sprinting)
    game.step(30)
    path = []
    for _ in range(60):
        game.step()
        path.append(talos.Vec3(*game.feel("animators", entities=["player"], fields=["feet"]).animators[0].feet[0]))
    floor = min(foot.y for foot in path) + 0.004
    slides = [a.distance(b) for a, b in pairwise(path) if max(a.y, b.y) < floor]
    assert game.animator("player").clip == clip and sorted(slides)[len(slides) // 2] < 0.005


def test_a_jump_rises_falls_and_lands_and_is_heard_once(game):
    game.input.press("jump", frames=30)
    states = []
    for _ in range(70):
        game.step()
        states.append(game.animator("player").state)
    assert [state for state, _ in groupby(states)][-3:] == ["jump", "fall", "move"]
    assert (plays(game)["jump"], plays(game)["land"]) == (1, 1)


def test_drums_join_the_music_for_as_long_as_a_guard_gives_chase(game):
    guard = game["guard-1"]
    game["player"].teleport(guard.position + guard.rotation.forward() * 4)
    game.step(12)
    assert game.audio.playing("sounds/chase.ogg")
    game.step(120)
    assert not game.audio.playing("sounds/chase.ogg") and (plays(game)["music"], plays(game)["caught"]) == (1, 1)

"""Plays pinball with no window, on both 2D solvers."""

import shutil
from pathlib import Path

import pytest

import talos

SECOND = 120  # ticks


@pytest.fixture(params=["pymunk", "rapier-2d"])
def load(request, tmp_path, load_game):
    """Give a function that starts a copy of the project in which one word, the scene's `physics`, is changed."""
    project = shutil.copytree(Path(__file__).parents[1], tmp_path / "pinball")
    scene = project / "scenes/main.scene.json"
    scene.write_text(scene.read_text("utf-8").replace('"pymunk"', f'"{request.param}"'), "utf-8")

    def start(entry=""):
        game = load_game(project / entry)
        assert game.meta.physics == request.param
        game.step(SECOND // 2)
        return game

    return start


def score(game):
    return int(game.hud["score"].replace(",", ""))


def throw(game, x, y, velocity=(0, 0, 0)):
    [ball] = game.find("ball")
    ball.teleport((x, y, 0))
    ball.velocity = velocity
    return ball


def test_a_game_is_played_to_its_end_and_another_begins(load):
    game = load("autoplay.py")
    balls = set()
    while not game.hud["message"] and game.time < 300:
        if game.time > 10 and game.frame % (3 * SECOND) == 0:  # the autopilot would last minutes: now only launch
            if "autopilot" in game:
                game["autopilot"].despawn()
            game.input.press("plunge", frames=SECOND)
        game.step(SECOND // 4)
        balls.add(game.hud["ball"])
        assert all(-5 < ball.position.x < 6 and ball.position.y < 18 for ball in game.find("ball"))
    assert game.hud["message"].startswith("Game over") and balls == {"1 of 3", "2 of 3", "3 of 3"}
    final = game.hud["score"]
    assert score(game) > 100
    sound = game.audio.account()
    assert sound.recent[-2:] == ("sounds/drained.ogg", "sounds/over.ogg")
    assert sound.level.max_peak <= 1 and not sound.unplayable
    game.step(SECOND)
    game.input.key("Space")
    game.step(3)
    assert (game.hud["score"], game.hud["best"], game.hud["ball"]) == ("0", final, "1 of 3")


def test_a_full_draw_launches_the_ball_round_the_top_and_a_tap_does_not(load):
    game = load()
    [ball] = game.find("ball")
    game.input.press("plunge", frames=10)
    game.step(5 * SECOND, until=lambda: ball.position.x < 5)
    assert ball.position.x > 5
    game.input.press("plunge", frames=SECOND)
    game.step(3 * SECOND, until=lambda: ball.position.x < -3)
    assert ball.position.x < -3 and ball.position.y > 14


@pytest.mark.parametrize(("key", "x"), [("A", -1.1), ("D", 1.1)])
def test_a_flipper_sends_the_ball_up_the_table(load, key, x):
    game = load()
    ball = throw(game, x, 1.65)
    game.step(6)
    game.input.key(key)
    game.step(12)
    assert ball.velocity.y > 12


def test_a_ball_that_is_lost_early_comes_back_once(load):
    game = load()
    for ball, news in (("1 of 3", "Ball saved"), ("2 of 3", "Ball 2")):
        throw(game, 0, 0)
        game.step(SECOND)
        assert (game.hud["ball"], game.hud["news"]) == (ball, news)


def test_three_lit_lanes_double_what_a_bumper_scores(load):
    game = load()
    for lane in game.find("lane"):
        throw(game, lane.position.x, lane.position.y)
        game.step(3)
    before, ball = score(game), throw(game, 0.2, 9.6, (0, 6, 0))
    game.step(12)
    assert (game.hud["multiplier"], score(game) - before) == ("x2", 200) and ball.velocity.y < -10


def test_six_targets_start_multiball(load):
    game = load()
    for target in game.find("target"):
        facing = target.rotation.rotate(talos.Vec3(0, -1, 0))
        throw(game, *(target.position + facing * 0.5)[:2], facing * -8)
        game.step(5)
    assert len(game.find("ball")) == 3 and game.hud["news"] == "MULTIBALL!"
    assert game.audio.playing("sounds/multiball.ogg")


def test_a_saved_game_goes_on_the_same_way_each_time(load):
    game = load("autoplay.py")
    game.step(4 * SECOND)
    saved, futures = game.snapshot(), set()
    for _ in range(2):
        game.restore(saved)
        game.step(2 * SECOND)
        futures.add(game.state_hash())
    assert len(futures) == 1

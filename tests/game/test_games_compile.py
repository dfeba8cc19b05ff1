"""A sample game that is played to its end compiles nothing on the way. Its own tests may not ask the compiler."""

import shutil
from pathlib import Path

import pytest

import talos
from talos.ecs import compile_count

GAMES = Path(__file__).parents[2] / "games"


def test_a_race_compiles_nothing_in_mid_play():
    with talos.load(GAMES / "racer/autoplay.py", strict=True) as game:
        referee, compiled = game["referee"]["Referee"], compile_count()
        referee.laps = 2
        game.step(110 * 60, until=lambda: "player" in referee.finished)
        assert game.hud["message"].startswith("You win!") and compile_count() == compiled


@pytest.mark.parametrize("physics", ["pymunk", "rapier-2d"])
def test_a_game_of_pinball_compiles_nothing_in_mid_play(tmp_path, physics):
    project = shutil.copytree(GAMES / "pinball", tmp_path / "pinball")
    scene = project / "scenes/main.scene.json"
    scene.write_text(scene.read_text("utf-8").replace('"pymunk"', f'"{physics}"'), "utf-8")
    with talos.load(project / "autoplay.py", strict=True) as game:
        second, compiled = round(1 / game.dt), compile_count()
        game.step(12 * second)
        game["autopilot"].despawn()  # which would last minutes
        while not game.hud["message"] and game.time < 300:
            game.input.press("plunge", frames=second)
            game.step(3 * second)
        assert game.hud["message"].startswith("Game over") and compile_count() == compiled

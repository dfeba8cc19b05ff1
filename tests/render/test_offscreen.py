import os
import subprocess
import sys

import numpy as np
import pytest

import talos
from talos import Mesh, TalosError, Transform
from talos.ecs import compile_count

pytestmark = pytest.mark.usefixtures("opengl")


def test_drawing_never_changes_the_future(yard):
    with talos.load(yard) as drawn, talos.load(yard) as alone:
        for _ in range(4):
            drawn.capture(32, 18)
            drawn.step(25)
        alone.step(100)
        assert drawn.state_hash() == alone.state_hash()


def test_a_restored_moment_looks_the_same_to_the_pixel(yard):
    with talos.load(yard) as game:
        game.step(70)
        moment, picture = game.snapshot(), game.capture(160, 90)
        game.step(100)
        assert game.capture(160, 90) != picture
        game.restore(moment)
        assert game.capture(160, 90) == picture


def test_games_in_one_process_each_draw_their_own_world():
    games = [talos.Game(), talos.Game()]
    for game, color in zip(games, ("red", "green"), strict=True):
        game.spawn(Mesh("cube", color), scale=4)
    red, green = (game.capture(48, 32) for game in games)
    assert red != green and games[0].capture(48, 32) == red
    games[0].close()
    assert games[1].capture(48, 32) == green
    games[1].close()


def test_twenty_thousand_meshes_in_many_colours_take_no_more_draw_calls_than_one():
    with talos.Game() as game:
        game.spawn(Mesh("gem"))
        game.capture(32, 18)
        calls, compiled = game.profiler._counters["draw_calls"], compile_count()
        for color in ("red", "blue"):
            batch = game.world.spawn_batch(10_000, Transform(), Mesh("gem", color))
            batch[Transform].position[:, 0] = np.linspace(-2, 2, 10_000)
        game.capture(32, 18)
        assert (game.profiler._counters["draw_calls"], game.profiler._counters["instances"]) == (calls, 20_001)
        assert compile_count() == compiled


def test_a_picture_is_the_size_asked_for():
    with talos.Game() as game:
        assert [game.capture(*size).size for size in [(33, 17), (1, 1), (20, 90)]] == [(33, 17), (1, 1), (20, 90)]


@pytest.mark.parametrize("size", [(0, 10), (10, -1), (4097, 10), (1.5, 10), ("640", 360)])
def test_an_impossible_size_is_refused(size):
    with talos.Game() as game, pytest.raises(TalosError, match="1 to 4096"):
        game.capture(*size)


@pytest.mark.skipif(sys.platform != "linux", reason="only EGL can be told to load a library that is not there")
def test_no_opengl_gets_one_message_with_the_remedy(yard, tmp_path):
    command = [sys.executable, "-m", "talos", "run", yard, "--record", tmp_path / "out"]
    without = {**os.environ, "GLCONTEXT_LINUX_LIBEGL": str(tmp_path / "libEGL.so")}
    run = subprocess.run(command, env=without, capture_output=True, text=True, check=False)
    assert run.returncode != 0 and "apt-get install libegl1" in run.stderr and "Traceback" not in run.stderr
    assert not (tmp_path / "out").exists()

import signal
import subprocess
import sys

import av
import pytest
from PIL import Image

import talos
from talos import TalosError
from talos.host.recorder import record
from talos.host.runner import Runner

pytestmark = pytest.mark.usefixtures("opengl")
SIZE = (64, 36)


@pytest.fixture
def runner():
    with talos.Game() as game:
        game.add_system(lambda game, dt: game.hud.update(frame=game.frame))
        yield Runner(game)


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "audio.wav")


def test_each_frame_is_on_disk_as_it_is_reported_and_shows_its_moment(runner, tmp_path):
    out, seen = tmp_path / "new folder" / "é", []
    assert record(runner, out, 1, 4, SIZE, lambda done, total: seen.append((done, total, len(names(out))))) == 4
    assert seen == [(n, 4, n) for n in (1, 2, 3, 4)] and runner.game.frame == 60
    with talos.Game() as game:
        game.hud["frame"] = 30
        assert Image.open(out / "frame_000002.png").tobytes() == game.capture(*SIZE).tobytes()


@pytest.mark.parametrize("fps", [7, 25, 120])
def test_a_rate_that_does_not_divide_the_tick_rate_does_not_drift(runner, tmp_path, fps):
    assert (record(runner, tmp_path, 1, fps, (8, 8)), runner.game.frame) == (fps, 60)


@pytest.mark.parametrize("name", ["crash.gif", "crash.mp4"])
def test_a_game_that_crashes_leaves_the_film_of_how_it_came_to(runner, tmp_path, name):
    runner.game.add_system(lambda game, dt: 1 / (game.frame - 25), name="crash")
    with pytest.raises(ZeroDivisionError):
        record(runner, tmp_path / name, 10, 6, SIZE)
    with av.open(tmp_path / name) as film:
        assert len(list(film.decode(video=0))) == 3


def test_a_recording_ends_with_the_run(runner, tmp_path):
    runner.frames = 25
    assert record(runner, tmp_path, 10, 6, SIZE) == len(names(tmp_path)) == 3


def test_an_earlier_recording_is_neither_mixed_with_nor_destroyed(runner, tmp_path):
    (tmp_path / "frame_000900.png").write_text("precious")
    with pytest.raises(TalosError, match="holds a recording"):
        record(runner, tmp_path, 1, 1, SIZE)
    assert names(tmp_path) == ["frame_000900.png"] and runner.game.frame == 0


def test_other_files_in_the_folder_are_left_alone(runner, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    record(runner, tmp_path, 1, 1, SIZE)
    assert names(tmp_path) == ["frame_000000.png", "notes.txt"]


@pytest.mark.parametrize(
    ("out", "words"), [("file", "is a file"), ("file/in", "cannot write"), ("a.webm", "name a .gif")]
)
def test_a_place_that_cannot_hold_a_recording_is_refused(runner, tmp_path, out, words):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(TalosError, match=words):
        record(runner, tmp_path / out, 1, 1, SIZE)
    assert names(tmp_path) == ["file"]


@pytest.mark.parametrize(("seconds", "fps"), [(0, 30), (-1, -30), (1e9, 30), (float("nan"), 30)])
def test_an_impossible_length_is_refused(runner, tmp_path, seconds, fps):
    with pytest.raises(TalosError, match="cannot be recorded"):
        record(runner, tmp_path, seconds, fps, SIZE)


def test_a_disk_that_fills_keeps_the_whole_frames_and_no_piece_of_one(runner, tmp_path, monkeypatch):
    def full(picture, path, *args, **options):
        path.write_bytes(b"\x89PNG")
        raise OSError(28, "No space left on device")

    with pytest.raises(TalosError, match="No space left"):
        record(runner, tmp_path, 1, 5, SIZE, lambda done, total: monkeypatch.setattr(Image.Image, "save", full))
    assert names(tmp_path) == ["frame_000000.png"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_keeps_what_was_recorded(tmp_path):
    (tmp_path / "game.py").write_text(
        "import os, signal\n"
        "def setup(game):\n"
        f"    game.add_system(lambda game, dt: game.frame == 25 and os.kill(os.getpid(), {signal.SIGINT:d}))\n"
    )
    flags = ["--record", "out", "--seconds", "600", "--fps", "6", "--size", "64x36"]
    run = subprocess.run(
        [sys.executable, "-m", "talos", "run", "game.py", *flags],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Traceback" not in run.stderr
    assert [Image.open(path).convert("RGB").size for path in (tmp_path / "out").glob("*.png")] == [SIZE] * 3

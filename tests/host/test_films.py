import sys
import tracemalloc

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from talos import TalosError
from talos.host.films import film_for


def sky(step, size=(96, 64)):
    """Return a smooth picture of many colours, across which a red square moves."""
    y, x = np.mgrid[: size[1], : size[0]]
    pixels = np.dstack([40 + x // 2, 90 + y, 250 - y // 2]).astype(np.uint8)
    pixels[20:30, step : step + 10] = (230, 20, 20)
    return Image.fromarray(pixels)


def write(path, pictures, fps=30):
    film = film_for(path, fps)
    for picture in pictures:
        film.add(picture)
    film.close()
    return path


def gif_frames(path):
    with Image.open(path) as gif:
        return [
            (np.asarray(frame.convert("RGB"), int), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)
        ]


def test_a_gif_loops_shows_each_picture_and_lasts_as_long_as_the_play(tmp_path):
    pictures = [sky(step) for step in (0, 9, 9, 30, 60, 2)]
    frames = gif_frames(path := write(tmp_path / "née ici" / "run.GIF", pictures))
    assert sum(duration for _, duration in frames) == 200 and b"NETSCAPE" in path.read_bytes()
    assert all(np.abs(shown - picture).max() < 16 for (shown, _), picture in zip(frames, pictures, strict=True))


def test_pixel_art_keeps_its_colours_exactly_in_a_gif(tmp_path):
    colours = np.random.default_rng(1).integers(0, 256, (200, 3), np.uint8)
    art = Image.fromarray(colours[np.arange(1600).reshape(40, 40) % 200])
    assert (gif_frames(write(tmp_path / "art.gif", [art]))[0][0] == art).all()


def test_a_slow_fade_is_not_lost_in_a_gif(tmp_path):
    greys = [Image.new("RGB", (4, 4), (level,) * 3) for level in range(30)]
    assert gif_frames(write(tmp_path / "fade.gif", greys))[-1][0].min() >= 27


def test_what_stands_still_costs_a_gif_almost_nothing(tmp_path):
    one, many = (write(tmp_path / f"{n}.gif", [sky(0, (150, 150))] * n).stat().st_size for n in (1, 3))
    assert many - one < 2000 < one


def test_a_gif_plays_even_if_it_is_never_closed(tmp_path):
    film = film_for(tmp_path / "cut.gif", 10)
    for step in range(3):
        film.add(sky(step))
        assert len(gif_frames(tmp_path / "cut.gif")) == step + 1


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the size of files")
@pytest.mark.parametrize(("name", "kept"), [("full.gif", ["full.gif"]), ("full.mp4", [])])
def test_a_disk_that_fills_leaves_nothing_that_cannot_be_played(tmp_path, name, kept):
    import resource

    noise = (Image.fromarray(each) for each in np.random.default_rng(1).integers(0, 256, (60, 64, 64, 3), np.uint8))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write(tmp_path / name, noise)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in tmp_path.iterdir()] == kept
    assert all(len(gif_frames(tmp_path / each)) == 3 for each in kept)


@pytest.mark.parametrize("name", ["long.gif", "long.mp4"])
def test_a_film_keeps_no_pictures_in_memory(tmp_path, name):
    film = film_for(tmp_path / name, 30)
    film.add(sky(0))
    tracemalloc.start()
    for step in range(60):
        film.add(sky(step))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    film.close()
    assert held < 20 * 96 * 64 * 3


def test_an_mp4_has_every_picture_in_its_colours_at_its_rate_and_with_even_sides(tmp_path):
    pictures = [sky(step * 8, (95, 63)) for step in range(9)]
    with av.open(write(tmp_path / "été 1" / "run.mp4", pictures, 29.97)) as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]
        assert float(video.streams.video[0].average_rate) == pytest.approx(29.97)
    assert frames[0].shape == (64, 96, 3) and [path.name for path in (tmp_path / "été 1").iterdir()] == ["run.mp4"]
    assert all(np.abs(shown[:63, :95] - each).mean() < 3 for shown, each in zip(frames, pictures, strict=True))
    assert np.abs(frames[4][25, 37] - (230, 20, 20)).max() < 12


def test_an_mp4_without_the_extra_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(TalosError, match=r"talos-engine\[video\]"):
        film_for(tmp_path / "run.mp4", 30)


@pytest.mark.parametrize("name", ["mine.gif", "mine.mp4"])
def test_a_film_that_exists_is_not_recorded_over(tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(TalosError, match="exists already"):
        film_for(tmp_path / name, 30)


def test_a_rate_that_browsers_would_play_slowly_is_refused_for_a_gif(tmp_path):
    with pytest.raises(TalosError, match="to 50 frames a second"):
        film_for(tmp_path / "fast.gif", 60)

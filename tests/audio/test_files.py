"""Reading sound files, and writing a recording's."""

import msgspec
import numpy as np
import pytest
import soundfile
from pytest import approx

from talos import TalosError
from talos.host.recorder import record
from talos.host.runner import Runner


@pytest.mark.parametrize("suffix", ["wav", "ogg", "flac", "mp3"])
@pytest.mark.parametrize("seconds", [1, 11])
def test_each_format_plays_at_its_pitch_whole_or_streamed(studio, suffix, seconds):
    studio.add(f"é tone.{suffix}", studio.tone(600, seconds, 8000), 8000)
    game = studio.load()
    game.audio.play(f"é tone.{suffix}")
    heard = studio.hear(30)[:, 0]
    assert studio.hertz(heard) == 600 and heard.std() == approx(0.354, rel=0.1)
    account = game.audio.account()
    assert (account.sounds[0].rms is msgspec.UNSET) == (seconds == 11) and account.level.rms == approx(0.354, rel=0.1)


def test_surround_sound_is_folded_and_samples_that_are_no_numbers_are_silence(studio):
    studio.add("odd.wav", np.tile([0.6, np.nan, 0, 0.6, 0, 0], (1600, 1)), subtype="FLOAT")
    studio.load().audio.play("odd")
    assert studio.hear(1)[-1] == approx((0.2, 0.2))


@pytest.mark.parametrize("name", ["bad.wav", "bad.raw"])
def test_a_file_that_is_no_sound_is_refused_by_name(studio, project, name):
    project.write(name, "la la la")
    with pytest.raises(TalosError, match=f"{name}: cannot be read as a sound.*export it as WAV"):
        studio.load(project.entity("radio", audio={"asset": name}))


def test_a_file_with_no_samples_is_refused(studio, project):
    studio.add("empty.wav", np.zeros(0))
    with pytest.raises(TalosError, match="holds no samples"):
        studio.load(project.entity("radio", audio={"asset": "empty"}))


def film(studio, out, fps, **options):
    """Record a second of a game that beeps half-way through."""
    game = studio.load()
    game.add_system(lambda game, dt: game.frame == 31 and game.audio.play("beep"))
    record(Runner(game), out, 1, fps, (16, 16), **options)
    return out


def onset(samples):
    return np.argmax(np.abs(samples) > 0.1) / 48_000


@pytest.mark.parametrize("fps", [1, 7, 24])
def test_a_folder_s_sound_is_in_step_with_its_pictures(opengl, studio, tmp_path, fps):
    samples, rate = soundfile.read(film(studio, tmp_path / "out", fps) / "audio.wav")
    assert (samples.shape, rate) == ((48_000, 2), 48_000) and onset(samples[:, 0]) == approx(0.5, abs=0.017)


def test_an_mp4_has_the_sound_as_a_track(opengl, studio, tmp_path):
    import av

    with av.open(film(studio, tmp_path / "out.mp4", 4)) as container:
        left = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert len(left) == approx(48_000, abs=1024) and onset(left) == approx(0.5, abs=0.005)


def test_a_recording_never_overwrites_a_sound_and_can_go_without(opengl, studio, tmp_path):
    (tmp_path / "audio.wav").write_text("mine")
    with pytest.raises(TalosError, match=r"audio\.wav exists already"):
        film(studio, tmp_path, 1)
    assert (film(studio, tmp_path, 1, sound=False) / "audio.wav").read_text() == "mine"

"""The samples themselves."""

import numpy as np
import pytest
from pytest import approx

from talos.audio.mixdown import Mixdown
from talos.audio.samples import CEILING, LOOK_AHEAD
from talos.host.speaker import cue_of


def steepest(samples):
    return np.abs(np.diff(samples, axis=0)).max()


@pytest.mark.parametrize(("rate", "pitch"), [(8000, 1), (22_050, 1), (44_100, 1.5), (48_000, 1), (96_000, 0.5)])
def test_a_loop_at_any_rate_is_the_same_tone_with_no_seam(studio, rate, pitch):
    studio.add("tone.wav", studio.tone(440, 0.1, rate), rate)
    studio.load().audio.play("tone", loop=True, pitch=pitch)
    heard = studio.hear(30)[LOOK_AHEAD:, 0]
    assert np.abs(heard - studio.tone(440 * pitch, 0.5)[: len(heard)]).max() < 1e-3


def test_a_sharp_effect_keeps_its_attack_even_if_it_is_over_within_a_tick(studio):
    snap = np.array([0.9, -0.7, 0.5, -0.3, 0.1])
    studio.add("snap.wav", snap, subtype="FLOAT")
    studio.load().audio.play("snap")
    heard = studio.hear(2)[LOOK_AHEAD:, 1]
    assert heard[:5] == approx(snap) and not heard[5:].any()


CHANGES = {
    "stop": lambda game: game.audio.stop("flat"),
    "bus": lambda game: game.audio.bus("sfx", 0),
    "volume": lambda game: game.audio.adjust("flat", volume=0),
    "pause": lambda game: game.session.pause(),
    "scene": lambda game: game.load_scene(game.scene_path),
    "crowded out": lambda game: game.audio.play("flat", volume=1e-9, priority=5),
}


@pytest.mark.parametrize("change", CHANGES)
def test_silencing_a_sound_takes_a_short_ramp_and_makes_no_click(studio, change):
    game = studio.load(audio={"voices": 1})
    game.audio.play("flat", loop=True)
    before = studio.hear(3)[-10:]
    CHANGES[change](game)
    heard = np.concatenate([before, studio.hear(2)])
    assert heard[0] == approx(0.5) and heard[-600:] == approx(0, abs=1e-6) and steepest(heard) < 1e-3


def test_a_fade_in_starts_from_nothing_and_rises_evenly(studio):
    studio.load().audio.play("flat", fade=0.05)
    assert studio.hear(4)[LOOK_AHEAD:, 0][:2400] == approx(np.linspace(0, 0.5, 2400), abs=1e-3)


@pytest.mark.parametrize(("at", "ears"), [((10, 0, 0), (0, 0.25)), ((-5, 0, 0), (0.5, 0)), ((0, 0, -5), (0.5, 0.5))])
def test_a_sound_is_heard_from_its_side(studio, at, ears):
    studio.load().audio.play("flat", at=at)
    assert studio.hear(1)[-1] == approx(ears, abs=1e-4)


def test_stereo_keeps_its_sides_unless_it_is_placed(studio):
    studio.add("wide.wav", np.tile([0.5, 0.25], (9600, 1)))
    game = studio.load()
    voice = game.audio.play("wide")
    assert studio.hear(1)[-1] == approx((0.5, 0.25))
    game.audio.adjust(voice, at=(0, 0, -1))
    assert studio.hear(2)[-1] == approx((0.375, 0.375))


def test_the_limiter_turns_a_loud_mix_down_without_clipping_it_and_lets_go(studio):
    game = studio.load()
    game.audio.play("hum", loop=True)
    game.audio.play("hum", volume=7)
    loud = studio.hear(30)[4800:, 0]
    spectrum = np.abs(np.fft.rfft(loud * np.hanning(len(loud))))
    assert np.abs(loud).max() == approx(CEILING, abs=1e-4) and spectrum[400:].max() < 0.01 * spectrum.max()
    assert np.abs(studio.hear(100)[-800:]).max() == approx(0.5, abs=0.01)


@pytest.mark.parametrize("name", ["long.wav", "long.flac"])
def test_long_music_is_streamed_and_loops_with_no_seam(studio, name):
    studio.add(name, studio.tone(100, 11, 8000), 8000)
    game = studio.load()
    game.audio.play("long", loop=True, pitch=12)
    heard = studio.hear(120)[LOOK_AHEAD:, 0]
    assert game.assets._load("long", "sound").samples is None
    assert np.abs(heard - studio.tone(1200, 2)[: len(heard)])[8:].max() < 1e-3  # but for the filtered onset


def test_music_whose_file_has_gone_is_silent_and_said(studio, caplog):
    studio.add("long.wav", studio.tone(100, 11, 8000), 8000)
    studio.load().audio.music("long")
    (studio.project.root / "long.wav").unlink()
    assert not studio.hear(3).any() and caplog.text.count("long.wav") == 1


def test_sounds_go_on_undisturbed_as_others_are_first_heard(studio):
    for index in range(6):
        studio.add(f"quiet{index}.wav", np.zeros(30_000 * (index + 1)))
    game = studio.load()
    game.audio.play("beep", volume=0), game.audio.play("hum")
    parts = []
    for index in range(6):
        game.audio.play(f"quiet{index}")
        parts.append(studio.hear(2))
    heard = np.concatenate(parts)[LOOK_AHEAD + 4 :, 0]
    assert np.abs(heard - studio.tone(440, 1)[4 : len(heard) + 4]).max() < 1e-3


def test_sound_goes_on_through_a_late_tick_and_a_new_layer_joins_in_step(studio):
    studio.add("inverse.wav", -studio.tone(440, 1, 22_050), 22_050)
    game, mixdown = studio.load(), Mixdown()
    game.audio.music("hum", fade=0)
    game.step()
    mixdown.follow(cue_of(game))
    assert studio.hertz(mixdown.render(12_345)[-4800:, 0]) == 440
    game.audio.music({"hum": 1, "inverse": 1}, fade=0)
    game.step()
    mixdown.follow(cue_of(game))
    assert np.abs(mixdown.render(2000)[-1000:]).max() < 1e-3


def test_a_rewind_plays_none_of_the_ticks_that_it_runs_again(studio):
    game = studio.load()
    game.add_system(lambda game, dt: game.frame == 10 and game.audio.play("beep"))
    assert studio.hear(40).any()
    game.rewind(30)
    assert not studio.hear(5).any() and game.audio.account().started == 1


def test_a_restored_sound_goes_on_from_where_it_was_with_no_click(studio):
    studio.add("rise.wav", np.linspace(0, 0.9, 48_000), subtype="FLOAT")
    game = studio.load()
    game.audio.play("rise")
    studio.hear(10)
    saved, before = game.snapshot(), studio.hear(30)
    game.restore(saved)
    after = studio.hear(5)
    assert after[1600:] == approx(before[1600:4000], abs=1e-4) and steepest(np.concatenate([before, after])) < 1e-3


def test_being_heard_changes_no_game(studio):
    hashes = []
    for run in (lambda: studio.game.step(20), lambda: studio.hear(20)):
        studio.load().audio.play("hum", at=(3, 0, 0), fade=0.1)
        run()
        hashes.append((studio.game.state_hash(), studio.game.audio.account()))
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize(("rate", "pitch", "seconds"), [(96_000, 1, 0.1), (48_000, 5, 0.1), (96_000, 1.5, 11)])
def test_what_is_too_high_to_play_does_not_fold_back(studio, rate, pitch, seconds):
    low, high = (studio.tone(hertz / pitch, seconds, rate) for hertz in (3000, 39_000))
    studio.add("bright.wav", np.column_stack([low, high]), rate, subtype="FLOAT")
    studio.load().audio.play("bright", pitch=pitch, loop=True)
    left, right = studio.hear(13)[800:].T
    assert np.abs(np.fft.rfft(left))[600] / 4800 == pytest.approx(0.5, abs=0.005)
    assert np.abs(np.diff(left)).max() < 0.2  # no click where blocks or loops join
    assert np.abs(right).max() < 0.001

"""Playing sounds, as the account tells it. No sample is mixed here."""

import subprocess
import sys

import msgspec
import numpy as np
import pytest
from pytest import approx

from talos import Audio, Behavior, Quat, TalosError, Transform, Vec3
from talos.audio import rows
from talos.game.snapshot import Part


def gains(game):
    return [voice.gain for voice in game.audio.account().voices]


def test_a_sound_plays_for_its_length_and_is_remembered(studio):
    game = studio.load()
    voice = game.audio.play("beep", volume=0.8)
    game.step(3)
    (heard,) = game.audio.account().voices
    assert (heard.voice, heard.asset, heard.bus, heard.gain, heard.seconds) == (voice, "beep", "sfx", 0.8, approx(0.05))
    game.step(3)
    account = game.audio.account()
    assert not game.audio.playing(voice)
    assert (account.started, account.playing, account.peak_voices, account.recent) == (1, 0, 1, ("beep",))
    assert msgspec.structs.astuple(account.sounds[0]) == ("beep", 1, 0.8, 1, 0, approx(0.5 / 2**0.5, rel=1e-3))


def test_a_higher_pitch_ends_sooner(studio):
    game = studio.load()
    game.audio.play("hum", pitch=2)
    assert game.step(100, until=lambda: not game.audio.playing("hum")) == 30


def test_the_level_adds_power_and_peaks(studio):
    game = studio.load()
    game.audio.play("flat", volume=0.6), game.audio.play("flat", volume=0.8)
    game.step()
    assert gains(game) == [0.8, 0.6]
    assert msgspec.structs.astuple(game.audio.account().level) == approx((0.5, 0.7, 0.5, 0.7))
    game.audio.stop()
    assert msgspec.structs.astuple(game.audio.account().level) == approx((0, 0, 0.5, 0.7))


def test_a_voice_fades_in_and_out_however_often_it_is_told_to(studio):
    game = studio.load()
    voice = game.audio.play("hum", loop=True, fade=1)
    game.step(15)
    assert gains(game) == [approx(0.25)]
    game.step(45)
    for _ in range(15):
        game.audio.stop(voice, fade=0.5)
        game.step()
    assert gains(game) == [approx(0.5)] and not game.audio.playing(voice)
    game.step(15)
    assert gains(game) == []


def test_a_voice_can_be_changed_while_it_plays(studio):
    game = studio.load()
    game.audio.adjust(game.audio.play("hum"), volume=0.5, pitch=1.5, at=(0, 0, 10))
    (voice,) = game.audio.account().voices
    assert (voice.gain, voice.pitch, voice.spatial, voice.distance) == (0.25, 1.5, True, 10)


def test_three_loops_in_the_centre_are_said_once_and_spatial_ones_never(studio, caplog):
    game = studio.load()
    for x in range(3):
        game.audio.play("flat", loop=True, at=(x, 0, 0)), game.audio.play("hum", loop=True, volume=0.5)
    game.step(5)
    assert [msgspec.structs.astuple(each) for each in game.audio.account().stacked] == [("hum", 3, 1.5)]
    assert [sound.max_stacked_loops for sound in game.audio.account().sounds] == [0, 3]
    assert caplog.text.count("audio-loops-stacked") == 1


@pytest.mark.parametrize(
    ("rolloff", "expected"), [("inverse", [1, 0.2, 0.04, 0]), ("linear", [1, 0.6, 0.1, 0]), ("none", [1, 1, 1, 1])]
)
def test_sound_dies_away_with_distance(studio, rolloff, expected):
    game = studio.load()
    for metres in (1, 10, 20, 30):
        game.audio.play("hum", at=(0, metres, 0), near=2, far=22, rolloff=rolloff)
    assert gains(game) == approx(expected)


def test_a_voice_follows_a_child_entity_and_only_a_loop_dies_with_it(studio):
    game = studio.load()
    cart = game.spawn()
    horn = game.spawn(parent=cart, position=(1, 0, 0))
    game.audio.play("hum", at=horn), game.audio.play("flat", at=horn, loop=True)
    cart.position = (9, 0, 0)
    game.step()
    assert [voice.distance for voice in game.audio.account().voices] == [10, 10]
    cart.despawn()
    game.step()
    assert [(voice.asset, voice.distance) for voice in game.audio.account().voices] == [("hum", 10)]


def test_an_entity_that_is_thrown_to_nan_is_silent_and_can_be_saved(studio):
    game = studio.load()
    lost = game.spawn(Audio("hum", autoplay=True))
    game.world.write([lost.handle], Transform, "position", np.nan)
    game.step()
    game.restore(game.snapshot())
    assert gains(game) == [0]


def test_the_listener_can_stand_at_an_entity(studio):
    game = studio.load()
    game.audio.listen(game.spawn(position=(20, 0, 0)))
    game.audio.play("hum", at=(23, 0, 0))
    assert game.audio.account().voices[0].distance == 3


def test_an_orthographic_camera_hears_no_depth(studio):
    game = studio.load()
    studio.view = {"position": Vec3(0, 0, 100), "rotation": Quat(), "ortho_height": 10}
    game.audio.play("hum", at=(3, 4, 0))
    game.step()
    assert game.audio.account().voices[0].distance == approx(5)


def test_a_component_plays_at_load_and_follows_its_volume_until_it_is_removed(studio, project):
    game = studio.load(
        project.entity("fan", audio={"asset": "hum", "loop": True, "autoplay": True, "volume": 0.5}),
        project.entity("bell", audio={"asset": "beep"}),
    )
    assert gains(game) == [0.5]
    game.tween("fan", "audio.volume", 1.0, 1)
    game.step(30)
    assert gains(game) == [approx(0.75)] and game.audio.account().started == 1
    game.world.remove(game["fan"].handle, Audio)
    game.step()
    assert gains(game) == []


def test_a_component_that_is_spawned_or_replaced_starts_its_sound(studio):
    game = studio.load()
    radio = game.spawn(Audio("hum", loop=True, autoplay=True))
    game.step(2)
    game.world.add(radio.handle, Audio("flat", loop=True, autoplay=True))
    game.step(2)
    account = game.audio.account()
    assert account.recent == ("hum", "flat") and [voice.asset for voice in account.voices] == ["flat"]


class Bell(Behavior):
    def update(self, ctx, dt):
        if ctx.frame == 1:
            ctx.audio.play(volume=0.5), ctx.audio.play("flat", loop=True)
        elif ctx.frame == 3:
            ctx.audio.stop()


def test_a_behaviour_plays_and_stops_its_component_and_its_loops_end_with_it(studio):
    game = studio.load()
    bell = game.spawn(Audio("hum", volume=0.5), Bell())
    game.step(2)
    assert gains(game) == [1, 0.25]
    game.step()
    assert gains(game) == [1]
    bell.despawn()
    game.step()
    assert gains(game) == []


def test_past_the_limit_the_quietest_gives_way_and_a_loop_comes_back(studio):
    game = studio.load(audio={"voices": 2})
    game.audio.play("hum", loop=True, volume=0.2), game.audio.play("flat", volume=0.3)
    game.audio.play("beep"), game.audio.play("beep", volume=0.1, priority=1)
    game.step()
    assert gains(game) == [1, 0.1] and game.audio.account().peak_voices == 2
    game.step(10)
    assert gains(game) == [0.2]


def test_a_flood_of_sounds_does_not_push_out_the_music(studio):
    game = studio.load()
    game.audio.music("hum", fade=0)
    for _ in range(1100):
        game.audio.play("beep", volume=2)
    game.step()
    account = game.audio.account()
    assert (account.started, account.playing, account.voices[-1].asset) == (1100, 64, "hum")


def test_buses_multiply_up_to_the_master_and_a_snapshot_ducks_them(studio):
    mix = {"buses": {"steps": {"parent": "sfx", "volume": 0.5}}, "snapshots": {"menu": {"sfx": 0.2}}}
    game = studio.load(audio=mix)
    game.audio.play("hum", bus="steps", loop=True)
    game.audio.bus("master", 0.5)
    game.audio.snapshot("menu", fade=0.5)
    game.step(15)
    assert gains(game) == [approx(0.25 * 0.6)]
    game.audio.snapshot(None, fade=0)
    assert gains(game) == [0.25] and game.audio.bus("steps") == 0.5


def test_music_layers_fade_without_starting_again(studio):
    game = studio.load()
    game.audio.music({"hum": 1, "flat": 0}, fade=0)
    game.step(10)
    game.audio.music({"flat": 1}, fade=1)
    game.step(15)
    assert gains(game) == approx([0.75, 0.25])
    game.audio.music(None, fade=0)
    account = game.audio.account()
    assert (account.music, account.started, account.playing) == (2, 0, 0)


def test_a_pause_holds_the_world_but_not_music_or_a_menu_s_click(studio):
    game = studio.load()
    game.audio.music("hum"), game.audio.play("flat")
    game.step(6)
    game.session.pause()
    game.audio.play("beep")
    game.step(12)
    ages = {voice.asset: voice.seconds for voice in game.audio.account().voices}
    assert ages == {"hum": approx(0.3), "flat": approx(0.1)} and gains(game)[1] == 0


def test_slow_motion_does_not_slow_sound(studio):
    game = studio.load()
    game.session.time_scale = 0.5
    game.audio.play("hum")
    assert game.step(100, until=lambda: not game.audio.playing()) == 30


def test_what_the_scene_lacks_is_counted_and_said_once(studio, caplog):
    game = studio.load()
    assert game.audio.play("humm") == game.audio.play("humm") == 0
    game.audio.bus("sxf", 0), game.audio.snapshot("cave"), game.audio.music("theme")
    counts, account = game.unwired.counts, game.audio.account()
    assert (counts.audio_play, counts.audio_bus, counts.audio_snapshot, counts.audio_music) == (2, 1, 1, 1)
    assert (account.unplayable, account.started, account.sounds) == (2, 0, ())
    assert caplog.text.count('did you mean "hum"') == 1


@pytest.mark.parametrize(
    "wrong",
    [{"volume": -1}, {"pitch": 0}, {"fade": np.nan}, {"at": (1, 2)}, {"at": "nobody"}, {"near": 99}, {"rolloff": "x"}],
)
def test_a_wrong_argument_is_refused_and_changes_nothing(studio, wrong):
    game = studio.load()
    before = game.state_hash()
    with pytest.raises(TalosError, match=f"{next(iter(wrong))}|nobody"):
        game.audio.play("hum", **wrong)
    assert game.state_hash() == before


@pytest.mark.parametrize(
    ("mix", "said"),
    [
        ({"buses": {"a": {"parent": "sxf"}}}, "no bus"),
        ({"buses": {"a": {"parent": "b"}, "b": {"parent": "a"}}}, "its own ancestor"),
        ({"snapshots": {"cave": {"musik": 0.5}}}, 'did you mean "music"'),
    ],
)
def test_a_wrong_mix_is_refused_at_load(studio, mix, said):
    with pytest.raises(TalosError, match=said):
        studio.load(audio=mix)


def test_reading_the_account_changes_nothing(studio):
    game = studio.load()
    for _ in range(2):
        before = game.state_hash()
        game.audio.account(), game.audio.playing(), game.audio.bus("sfx")
        assert game.state_hash() == before
        game.audio.play("hum", at=game.spawn(Audio("flat", autoplay=True)))


@pytest.mark.parametrize("column", ["SOUND", "BUS", "PITCH", "NEAR"])
def test_a_damaged_save_is_refused(studio, column):
    game = studio.load()
    game.audio.play("hum")
    snapshot = game.snapshot()
    saved = msgspec.msgpack.decode(snapshot._plugins["audio"].data)
    voice = np.frombuffer(saved["voices"]).copy()
    voice[getattr(rows, column)] = -7
    snapshot._plugins["audio"] = Part(1, msgspec.msgpack.encode({**saved, "voices": voice.tobytes()}))
    with pytest.raises(TalosError, match="its voices are damaged"):
        game.restore(snapshot)


def test_a_headless_game_loads_no_mixer_and_no_device(studio):
    studio.scene()
    code = (
        "import sys, talos; game = talos.load(sys.argv[1]); game.audio.play('hum'); game.step(5);"
        "print(game.audio.account().playing, *{'sounddevice', 'talos.audio.mixdown'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, studio.project.root], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1"]

import numpy as np
import pytest
import soundfile

import talos
from tests.puppet import Puppet


def walled(game, drawn=True, **camera):
    """A hero walks past walls that stand where a camera 7 m behind it would be."""
    hero = game.spawn(talos.Mesh("capsule"))
    game.camera.follow(hero, pitch=0, **camera)
    for x in (0, 10):
        game.spawn(talos.Collider(), *[talos.Mesh()] * drawn, id=f"wall-{x}", position=(x, 0, 7), scale=(9, 10, 2))
    return lambda: setattr(hero, "position", hero.position + talos.Vec3(0.2, 0, 0))


def test_a_camera_that_passes_through_walls_is_one_fault(game, watch):
    [fault] = watch(game, 70, walled(game, collide=False))
    assert fault.code == "camera-clip" and '"wall-0"' in fault.message and fault.position[2] == pytest.approx(7)


@pytest.mark.parametrize("sound", [{}, {"drawn": False, "collide": False}], ids=["a spring arm", "unseen walls"])
def test_a_camera_that_shows_no_inside_is_clean(game, watch, sound):
    assert watch(game, 70, walled(game, **sound)) == []


@pytest.mark.parametrize(("z", "codes"), [(0.55, ["camera-clip"]), (0.7, [])])
def test_a_wall_may_be_near_a_fixed_camera_but_not_across_its_near_plane(game, watch, z, codes):
    game.spawn(talos.Collider(), talos.Mesh())
    game.camera.fixed((0, 0, z), (0, 0, 0))
    assert [fault.code for fault in watch(game)] == codes


@pytest.fixture
def puppet(project):
    made = Puppet(project).gait("Walk", 1.5).gait("Run", 5, down=0.25, seconds=0.6)
    return made.clip("Idle", Head=lambda phase: 0).clip("Skid", Head=lambda phase: 90)


def test_a_loop_that_jumps_is_one_fault_for_all_who_play_it(puppet, watch):
    puppet.clip("Look", 0.3, Head=lambda phase: 60 * phase).write()
    puppet.project.scene(*(puppet.entity(id, states={"look": {"clip": "Look"}}) for id in "ab"))
    [fault] = watch(puppet.project.load(), 60)
    assert fault.code == "anim-pop" and '"Head"' in fault.message and '"Look" looped' in fault.message


@pytest.mark.parametrize(("fade", "codes"), [(0, ["anim-pop"]), (0.2, [])])
def test_a_cut_pops_and_a_fade_is_clean(puppet, watch, fade, codes):
    game = puppet.play()
    faults = watch(game, 40, lambda: game.frame == 10 and game.animator("hero").set("Skid", fade=fade))
    assert [fault.code for fault in faults] == codes


def test_a_cut_is_blamed_on_its_own_state_though_that_lasts_one_tick(puppet, watch):
    game, changes = puppet.play(), {10: ("Skid", 0), 11: ("Idle", 0.5)}

    def change():
        if game.frame in changes:
            state, fade = changes[game.frame]
            game.animator("hero").set(state, fade=fade)

    [fault] = watch(game, 20, change)
    assert 'a cut to the state "Skid"' in fault.message


@pytest.mark.parametrize(("degrees", "codes"), [(30, ["anim-pop"]), (18, [])])
def test_a_jerk_within_a_clip_must_be_more_than_a_runners_knee_makes(puppet, watch, degrees, codes):
    game = puppet.clip("Odd", Head=lambda phase: degrees * (phase > 0.5)).play(states={"odd": {"clip": "Odd"}})
    assert [fault.code for fault in watch(game, 40)] == codes


def test_a_state_that_an_animator_lacks_is_unwired(puppet, watch):
    game = puppet.play()
    [fault] = watch(game, 5, lambda: game.animator("hero").set("Wolk"))
    assert fault.code == "unwired" and 'did you mean "Walk"' in fault.message


def walking(puppet, watch, state, speed, stick=1.0, floor=None):
    puppet.write()
    hero = puppet.entity(states={"go": state}, params={"speed": {"from": "speed", "damp": 0.1}})
    hero["components"].append({"type": "controller", "props": {"speed": speed, "input": "script"}})
    ground = puppet.project.entity("floor", (0, -0.5, 0), (200, 1, 200), collider={}, **floor or {})
    puppet.project.scene(ground, hero)
    game = puppet.project.load(strict=True)

    def go():
        game["hero"][talos.Controller].move = (0, stick)
        if floor:
            game["floor"].position += talos.Vec3(0.05, 0, 0)

    return watch(game, 100, go)


MATCHED = {"param": "speed", "strideMatch": True, "points": [{"clip": "Idle", "at": 0}, {"clip": "Walk", "at": 1.5}]}


@pytest.mark.parametrize(("clip", "speed"), [("Walk", 4), ("Walk", 0.7), ("Run", 2), ("Idle", 2)])
def test_feet_that_do_not_keep_pace_slide(puppet, watch, clip, speed):
    [fault] = walking(puppet, watch, {"clip": clip}, speed)
    assert fault.code == "foot-slide" and f'"{clip}"' in fault.message


@pytest.mark.parametrize(
    ("state", "speed"),
    [({"clip": "Walk"}, 1.6), ({"clip": "Run"}, 5), ({"blend": MATCHED}, 3), ({"blend": MATCHED}, 0.8)],
)
def test_feet_that_keep_pace_are_clean(puppet, watch, state, speed):
    assert walking(puppet, watch, state, speed) == []


def test_a_skid_is_meant_to_slide(puppet, watch):
    assert walking(puppet, watch, {"clip": "Skid"}, 4) == []


@pytest.mark.parametrize(("clip", "stick"), [("Idle", 0), ("Walk", 1)])
def test_riding_a_platform_is_no_slide(puppet, watch, clip, stick):
    assert walking(puppet, watch, {"clip": clip}, 1.5, stick, {"rigidbody": {"kind": "kinematic"}}) == []


@pytest.fixture
def loud(project):
    """`hum.wav` is a tone at half scale, and `tick.wav` is silent but for a click at 0.8."""
    project.scene()
    tone = 0.5 * np.sin(np.arange(48_000) * 2 * np.pi * 480 / 48_000)
    for name, samples in (("hum", tone), ("drone", np.tile(tone, 11)), ("tick", 0.8 * (np.arange(48_000) == 1200))):
        soundfile.write(project.root / f"{name}.wav", samples, 48_000)
    return project.load(strict=True)


@pytest.mark.parametrize("sound", ["hum.wav", "drone.wav"])
def test_a_sound_that_is_too_loud_is_blamed_and_those_that_join_it_are_not(loud, watch, sound):
    loud.audio.play(sound, volume=4)
    [fault] = watch(loud, 20, lambda: loud.frame == 10 and loud.audio.play("tick.wav"))
    assert (fault.code, fault.key) == ("audio-clipping", sound) and "peaks at 2.00" in fault.message


def test_a_sound_that_is_started_in_every_tick_piles_up(loud, watch):
    [fault] = watch(loud, 20, lambda: loud.audio.play("hum.wav"))
    assert "voices" in fault.message


def test_loud_sounds_whose_peaks_miss_each_other_are_clean(loud, watch):
    assert watch(loud, 20, lambda: loud.audio.play("tick.wav")) == []
    assert loud.audio.account().level.max_peak > 10

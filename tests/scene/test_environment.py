import numpy as np
import pytest

from talos import TalosError, Vec3


def test_a_change_keeps_what_it_does_not_name_and_says_what_moved(game):
    assert game.environment.set(sky={"rotation": 1.25}, fog={"density": 0.004}) == ["sky"]
    game.environment.set(sky={"preset": "dusk"})
    assert (game.environment.sky.preset, game.environment.sky.rotation) == ("dusk", 1.25)


def test_a_field_with_no_kind_implies_its_own(game):
    for sky, kind in [
        ({"color": "red"}, "color"),
        ({"intensity": 2}, "color"),
        ({"atmosphere": {"preset": "mars"}}, "atmosphere"),
        ({"atmosphere": {"elevation": 5}}, "atmosphere"),
        ({"preset": "night"}, "procedural"),
        ({"kind": "color"}, "color"),
        ({"color": None}, "procedural"),
    ]:
        game.environment.set(sky=sky)
        assert game.environment.sky.kind == kind
    assert game.environment.sky.atmosphere.preset == "mars"


def test_none_is_the_default_and_vectors_and_numpy_are_numbers(game):
    game.environment.set(sun={"direction": Vec3(0, -1, 1), "intensity": np.float32(2)})
    game.environment.set(sun={"intensity": None})
    assert (game.environment.sun.direction, game.environment.sun.intensity) == ((0, -1, 1), None)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"sky": {"preset": "dusc"}}, 'did you mean "dusk"'),
        ({"skyy": {}}, 'did you mean "sky"'),
        ({"sky": {"turbidity": 50}}, "sky.turbidity"),
        ({"sky": {"rotation": float("nan")}}, "sky.rotation"),
        ({"sky": {"kind": "hdr"}}, 'needs an "asset"'),
        ({"sky": {"kind": "color"}}, 'needs a "color"'),
        ({"sky": {"asset": "beach"}}, 'no envmap "beach"'),
        ({"sky": object()}, "use numbers, text"),
        ({"sun": {"direction": [0, float("inf"), 0]}}, "not finite"),
        ({"effects": [{"kind": "blom"}]}, "blom"),
        ({"effects": [{"kind": "bloom"}] * 2}, "bloom twice"),
        ({"effects": [{"kind": "shader", "path": "../x.glsl"}]}, "outside the project"),
    ],
)
def test_a_wrong_change_changes_nothing(game, parts, message):
    before = game.state_hash()
    with pytest.raises(TalosError, match=message):
        game.environment.set(fog={"density": 0.5}, **parts)
    assert game.state_hash() == before


def test_an_effect_is_added_adjusted_and_taken_off(game):
    game.environment.effect("bloom", radius=0.1)
    game.environment.effect("vignette")
    game.environment.effect("bloom", intensity=2)
    bloom, vignette = game.environment.effects
    assert (bloom.radius, bloom.intensity) == (0.1, 2)
    game.environment.effect("bloom", False)
    assert game.environment.effects == (vignette,)
    with pytest.raises(TalosError, match='did you mean "bloom"'):
        game.environment.effect("blom")


def test_a_snapshot_holds_the_environment_and_a_scene_starts_with_its_own(project):
    project.scene(environment={"sky": {"preset": "night"}})
    game = project.load()
    start, hashed = game.snapshot(), game.state_hash()
    game.environment.set(sky={"preset": "dusk"}, effects=[{"kind": "grade", "color": [1, 0.5, 0.5]}])
    changed, effects = game.snapshot(), game.environment.effects
    game.restore(start)
    assert game.environment.sky.preset == "night"
    game.restore(changed)
    assert (game.environment.sky.preset, game.environment.effects) == ("dusk", effects)
    game.environment.reset()
    assert game.state_hash() == hashed
    game.restore(changed)
    game.load_scene("scenes/main.scene.json")
    assert game.environment.sky.preset == "night"


def test_a_rewind_meets_a_change_made_between_ticks(game):
    game.step(3)
    game.environment.set(fog={"density": 0.5})
    game.step(5)
    game.rewind(6)
    assert game.environment.fog.density == 0.5
    game.rewind(2)
    assert game.environment.fog.density == 0.004


def test_a_scene_that_names_a_missing_shader_or_uniform_is_refused(project):
    project.scene(environment={"effects": [{"kind": "shader", "path": "wave.glsl", "uniforms": {"strenth": 1}}]})
    with pytest.raises(TalosError, match=r'main\.scene\.json.*no file "wave\.glsl"'):
        project.load()
    project.write("wave.glsl", "uniform float strength;")
    with pytest.raises(TalosError, match='did you mean "strength"'):
        project.load()

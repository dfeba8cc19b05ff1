import msgspec
import numpy as np
import pytest

from talos import Behavior, Particles, Quat, Spray, TalosError, Vec3
from talos.particles.births import PLACE, VELOCITY
from talos.particles.presets import PRESETS

STILL = {"speed": (0, 0), "lifetime": (9, 9)}


def born(game, at=PLACE):
    return game._plugins["particles"].pool.alive[:, at : at + 3]


def test_an_emitter_keeps_its_rate_and_its_particles_die_on_time(game):
    game.spawn(Particles(Spray(rate=20, lifetime=(2, 2)), amount=0.5))
    game.step(60)
    assert game.particles.count == 10
    game.step(240)
    assert game.particles.count == 20


def test_particles_outlive_their_emitter(game):
    torch = game.spawn(Particles(Spray(rate=60)))
    game.step(30)
    torch.despawn()
    game.step(10)
    assert game.particles.count == 30
    game.step(60)
    assert len(born(game)) == 0


def test_a_burst_fires_each_time_the_emitter_is_turned_on(game):
    gun, counts = game.spawn(Particles(Spray(burst=5, **STILL))), []
    for on in (True, True, False, True):
        gun.set("particles", emitting=on)
        game.step(2)
        counts.append(game.particles.count)
    assert counts == [5, 5, 5, 10]


def test_a_prewarmed_emitter_starts_full(game):
    game.spawn(Particles(Spray(rate=50, lifetime=(2, 2)), prewarm=True))
    game.step()
    assert game.particles.count == 100


def test_a_fast_trail_has_no_gaps_and_a_teleport_leaves_none(game):
    comet = game.spawn(Particles(Spray(per_metre=4, **STILL)))
    for x in (0, 2, 4):
        comet.position = (x, 0, 0)
        game.step()
    assert np.diff(np.sort(born(game)[:, 0])) == pytest.approx([0.25] * 15)
    comet.teleport((6, 0, 0))
    game.step()
    assert game.particles.count == 16


def test_a_child_emits_from_its_place_in_the_world_and_turns_with_its_parent(game):
    ship = game.spawn(position=(5, 0, 0), rotation=Quat.look_at((1, 0, 0)))
    game.spawn(Particles(Spray(burst=1, direction=(0, 0, 9), spread=0), scale=2), parent=ship, position=(0, 0, 1))
    game.step()
    assert [*born(game)[0], *born(game, VELOCITY)[0]] == pytest.approx([4, 0, 0, -2, 0, 0], abs=1e-5)


@pytest.mark.parametrize("direction", [(1, 0, 0), (0, -1, 0), (0, 0.6, 0.8)])
def test_a_burst_fills_a_cone_about_its_direction(game, direction):
    game.particles.emit(Spray(spread=30), (0, 0, 0), count=300, direction=direction)
    angles = np.degrees(np.arccos(born(game, VELOCITY) @ direction))
    assert angles.min() < 5 < 28 < angles.max() < 30.01


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_fired_once_with_any_count(game, preset):
    assert game.particles.emit(preset, (0, 0, 0)) > 0
    assert game.particles.emit(preset, (0, 0, 0), count=7) == 7


def test_a_full_pool_takes_no_more(game):
    assert [game.particles.emit("dust", (0, 0, 0), count=70_000) for _ in range(3)] == [70_000, 30_000, 0]
    game.particles.clear()
    assert game.particles.count == 0


def test_the_games_pause_holds_particles(game):
    game.spawn(Particles("fire"))
    game.step(10)
    game.session.pause()
    before = game._plugins["particles"].save()
    game.step(10)
    assert game._plugins["particles"].save() == before


def test_particles_use_none_of_the_games_random_numbers(game):
    before = game.rng.getstate()
    game.particles.emit("explosion", (0, 0, 0))
    assert game.rng.getstate() == before


def test_counting_particles_switches_nothing_on(game):
    before = game.state_hash()
    assert (game.particles.count, game.state_hash()) == (0, before)


def test_a_rewind_keeps_a_burst_that_python_fired_between_ticks(game):
    game.spawn(Particles("fire"))
    game.step(5)
    game.particles.emit("confetti", (0, 0, 0))
    game.step(5)
    then = game.state_hash()
    game.step(5)
    game.rewind(10)
    assert game.state_hash() == then


def test_sprays_made_afresh_for_every_burst_do_not_pile_up(game):
    game.spawn(Particles(Spray(rate=60, speed=(7, 7))))
    for tick in range(400):
        game.particles.emit(Spray(burst=1, lifetime=(0.01, 0.01), drag=tick), (0, 0, 0))
        game.step()
    assert len(game._plugins["particles"].pool.sprays) < 300
    assert np.linalg.norm(born(game, VELOCITY)[-1]) == pytest.approx(7)


class Knocker(Behavior):
    def init(self, ctx):
        ctx.particles.emit("sparks", count=3)
        ctx.particles.emit("sprks")
        ctx.particles.emit()
        ctx.particles.stop()


def test_a_behaviour_needs_no_emitter_for_a_burst_and_its_misses_are_counted(game):
    game.spawn(Knocker(), position=(1, 2, 3))
    game.step()
    assert (born(game).tolist(), game.unwired.counts.particles_emit) == ([[1, 2, 3]] * 3, 3)


def test_a_behaviour_fires_and_stops_its_own_emitter(game):
    entity = game.spawn(Knocker(), Particles(Spray(burst=4), amount=2))
    game.step()
    assert (game.particles.count, entity[Particles].emitting, game.unwired.counts.particles_emit) == (11, False, 1)


def test_a_scene_may_spell_out_its_own_effect(project):
    project.scene(project.entity("a", particles={"effect": [{"burst": 2, "sizeVariation": 0}, {"burst": 3}]}))
    game = project.load()
    game.step()
    assert game.particles.count == 5


@pytest.mark.parametrize(
    ("props", "message"),
    [
        ({"effect": "fier"}, 'did you mean "fire"'),
        ({"effect": {"rate": -1}}, "rate"),
        ({"effect": {"colors": ["rde"]}}, 'unknown colour "rde"'),
        ({"effect": {"direction": [0, 0, 0]}}, "all zeros"),
        ({"effect": {"texture": "flame"}}, 'no texture "flame"'),
        ({"effect": []}, "from 1 to 16"),
        ({"color": "#12"}, "not a colour"),
    ],
)
def test_a_scene_with_a_bad_effect_is_refused(project, props, message):
    project.scene(project.entity("torch", particles=props))
    with pytest.raises(TalosError, match=f'torch".*{message}'):
        project.load()


@pytest.mark.parametrize(
    "wrong",
    [{"count": -1}, {"count": 10**9}, {"scale": 0}, {"position": (0, float("nan"), 0)}, {"effect": Spray(size=())}],
)
def test_a_bad_burst_is_refused_and_changes_nothing(game, wrong):
    before = game.state_hash()
    with pytest.raises(TalosError):
        game.particles.emit(**{"effect": "dust", "position": Vec3(0, 0, 0), **wrong})
    assert game.state_hash() == before


def test_a_misspelt_effect_that_is_written_through_a_view_is_named(game):
    game.spawn(Particles())[Particles].effect = "fier"
    with pytest.raises(TalosError, match='did you mean "fire"'):
        game.step()


def test_saved_particles_of_an_unknown_spray_are_refused(game):
    game.particles.emit("dust", (0, 0, 0))
    plugin = game._plugins["particles"]
    with pytest.raises(TalosError, match="damaged"):
        plugin.check(msgspec.to_builtins(msgspec.structs.replace(plugin.save(), sprays=[])))

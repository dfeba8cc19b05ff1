import pytest

import talos
from talos import TalosError, Transform, Velocity


def noting(calls, name):
    def note(game, dt):
        calls.append(name)

    note.__name__ = name
    return note


@talos.system
def glide(t: Transform, v: Velocity, dt: float) -> None:
    t.position += v.linear * dt


def test_phases_run_in_order_and_draw_only_when_asked(game):
    calls = []
    for phase in ("draw", "late", "physics", "update", "input"):
        game.add_system(noting(calls, phase), phase)
    game.step()
    assert calls == ["input", "update", "physics", "late"]
    game._draw()
    assert calls[4:] == ["draw"]


def test_before_and_after_take_a_system_a_name_or_a_list(game):
    calls = []
    a, b, c, d = (noting(calls, name) for name in "abcd")
    game.add_system(a)
    game.add_system(b, before=a)
    game.add_system(c, after="b", before=[a])
    game.add_system(d)
    game.step()
    assert calls == list("bcad")


def test_behaviours_run_ahead_of_the_games_systems_unless_asked_otherwise(game):
    calls = []

    class Noter(talos.Behavior):
        def update(self, ctx, dt):
            calls.append("behaviour")

    game.add_system(noting(calls, "usual"))
    game.add_system(noting(calls, "eager"), before="behaviors")
    game.spawn(Noter())
    game.step()
    assert calls == ["eager", "behaviour", "usual"]


def test_physics_runs_first_in_its_phase_even_when_switched_on_later(game):
    heights = []
    game.add_system(lambda game, dt: heights.append(game["ball"].position.y), "physics")
    game.spawn(talos.Collider("sphere"), talos.RigidBody(), id="ball")
    game.step()
    assert heights[0] < 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"phase": "udpate"}, 'did you mean "update"'),
        ({"before": "frist"}, 'did you mean "first"'),
        ({"after": "second", "before": "first"}, "do not run in that order"),
        ({"phase": "late", "after": "first"}, 'must be added to phase "late"'),
    ],
)
def test_an_order_that_cannot_be_kept_is_refused(game, options, words):
    calls = []
    game.add_system(noting(calls, "first"))
    game.add_system(noting(calls, "second"))
    with pytest.raises(TalosError, match=words):
        game.add_system(noting(calls, "third"), **options)
    game.step()
    assert calls == ["first", "second"]


def test_a_compiled_system_is_given_the_scenes_tick(project):
    project.scene(tickRate=20)
    game = project.load()
    game.add_system(glide)
    arrow = game.spawn(Velocity((2, 0, 0)))
    game.step(10)
    assert (arrow.position.x, game.time) == pytest.approx((1, 0.5))


def test_step_stops_when_told_and_counts_its_ticks(game):
    assert game.step(100, until=lambda: game.frame == 7) == 7
    assert (game.step(3, until=lambda: False), game.step(0), game.frame) == (3, 0, 10)


@pytest.mark.parametrize("ticks", [-1, 1.5, "3"])
def test_a_senseless_number_of_ticks_is_refused(game, ticks):
    with pytest.raises(TalosError, match="whole number"):
        game.step(ticks)


def test_a_system_cannot_step_its_own_game(game):
    game.add_system(lambda game, dt: game.step() if game.frame == 1 else None)
    with pytest.raises(TalosError, match="middle of a tick"):
        game.step()
    assert game.step() == 1


def test_a_closed_game_says_so(game):
    game.close()
    with pytest.raises(TalosError, match="closed"):
        game.step()


def test_the_profiler_names_each_system_and_phase(game):
    game.add_system(noting([], "mine"))
    game.step()
    assert {"mine", "update", "physics", "behaviors"} <= set(game.profiler._spans)

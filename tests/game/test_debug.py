import pytest

from talos import TalosError

ORIGIN = (0, 0, 0)


def shown(game):
    return len(game._sketch.lines()) + len(game._sketch.notes())


def test_drawing_leaves_no_mark_on_the_state(game):
    before = game.state_hash()
    game.debug.sphere(ORIGIN, seconds=5)
    game.debug.text("hello")
    assert (shown(game), game.state_hash()) == (2, before)


def test_a_shape_lasts_a_tick_or_its_seconds(game):
    game.debug.box(ORIGIN)
    game.debug.point(ORIGIN, seconds=0.5)
    assert [shown(game), game.step() and shown(game), game.step(28) and shown(game)] == [2, 1, 1]
    game.step()
    assert shown(game) == 0


def test_what_the_draw_phase_draws_lasts_one_picture(game):
    game.add_system(lambda game, dt: game.debug.text("fps"), "draw")
    for _ in range(3):
        game._draw()
    assert shown(game) == 1


def test_the_games_pause_keeps_the_last_ticks_shapes_and_piles_up_no_more(game):
    game.add_system(lambda game, dt: game.debug.box(ORIGIN))
    game.add_system(lambda game, dt: game.paused and game.debug.text("paused"), "input")
    game.step(3)
    game.session.pause()
    game.step(5)
    assert shown(game) == 2


def test_a_restore_takes_the_shapes_away(game):
    start = game.snapshot()
    game.debug.arrow(ORIGIN, (1, 0, 0), seconds=60)
    game.restore(start)
    assert shown(game) == 0


def test_nothing_is_kept_while_it_is_off(game):
    game.debug.enabled = False
    game.debug.circle(ORIGIN)
    game.debug.text("no")
    assert shown(game) == 0


def test_a_capsule_is_as_tall_as_asked_and_turns(game):
    game.debug.capsule((0, 5, 0), 0.5, 3, rotation=(0, 0, 1, 1))
    points = game._sketch.lines()[0][:, :6].reshape(-1, 3)
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx([-1.5, 4.5, -0.5, 1.5, 5.5, 0.5], abs=1e-5)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda debug: debug.line(ORIGIN, (1, 2)), "end takes 3 finite numbers"),
        (lambda debug: debug.path([ORIGIN, (0, float("inf"), 0)]), "finite"),
        (lambda debug: debug.lines([ORIGIN, ORIGIN]), "pairs of points"),
        (lambda debug: debug.sphere(ORIGIN, -1), "radius"),
        (lambda debug: debug.box(ORIGIN, colour="red"), 'did you mean "color"'),
        (lambda debug: debug.text("x", color="rde"), "unknown colour"),
    ],
)
def test_a_mistake_is_refused_at_the_call(game, draw, message):
    with pytest.raises(TalosError, match=message):
        draw(game.debug)

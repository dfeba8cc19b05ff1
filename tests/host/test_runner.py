import sys
import threading
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from pytest import approx

from talos.host.runner import Runner


class Ticker:
    """All that a runner needs of a game."""

    dt = 1 / 60
    frame = 0
    session = SimpleNamespace(_pace=1.0, quitting=False)
    history = SimpleNamespace(_watching=nullcontext)

    def step(self, ticks):
        self.frame += ticks


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def runner(clock):
    runner = Runner(Ticker(), clock=clock)
    runner._pump()
    return runner


def draw_frames(runner, clock, count, rate):
    for _ in range(count):
        clock.now += 1 / rate
        alpha = runner._pump()
    return alpha


@pytest.mark.parametrize("rate", [24, 60, 144, 1000])
def test_a_second_is_sixty_ticks_at_any_frame_rate(runner, clock, rate):
    draw_frames(runner, clock, rate, rate)
    assert runner.game.frame == 60


def test_a_picture_between_two_ticks_knows_how_far_along_it_is(runner, clock):
    assert draw_frames(runner, clock, 5, 240) == approx(0.25)


def test_scale_speeds_the_clock(runner, clock):
    runner.scale = 10
    draw_frames(runner, clock, 60, 60)
    assert runner.game.frame == 600


def test_a_long_stall_is_dropped_rather_than_caught_up(runner, clock):
    clock.now += 30
    runner._pump()
    assert runner.game.frame == 6


def test_time_spent_paused_is_not_owed(runner, clock):
    runner.paused = True
    clock.now += 5
    runner.submit(lambda: setattr(runner, "paused", False))
    runner._wait()
    runner._pump()
    assert runner.game.frame == 0


def test_a_paused_game_moves_only_when_stepped(runner, clock):
    runner.paused = True
    assert draw_frames(runner, clock, 10, 60) == 1
    assert (runner.step(3), runner.game.frame) == (3, 3)


def test_a_run_ends_on_exactly_its_last_frame(runner, clock):
    runner.frames = 4
    draw_frames(runner, clock, 3, 20)
    assert (runner.done, runner.game.frame) == (True, 4)


def test_watchers_hear_once_for_a_batch_of_ticks(runner):
    heard = []
    runner._watch(lambda: heard.append(runner.game.frame))
    runner.step(5)
    runner.step(0)
    assert heard == [5]


def test_a_command_that_raises_fails_alone(runner):
    bad, good = runner.submit(lambda: 1 / 0), runner.submit(lambda: "fine")
    runner._pump()
    assert isinstance(bad.exception(0), ZeroDivisionError) and good.result(0) == "fine"


def test_a_command_that_ends_the_program_still_answers_whoever_asked(runner):
    asked = runner.submit(sys.exit)
    with pytest.raises(SystemExit):
        runner._pump()
    assert "ended" in str(asked.exception(0))


def test_a_cancelled_command_never_runs(runner):
    runner.submit(lambda: runner._advance(1)).cancel()
    runner._pump()
    assert runner.game.frame == 0


def test_commands_that_keep_coming_cannot_hold_up_a_tick(runner, clock):
    def again():
        runner.submit(again)

    again()
    draw_frames(runner, clock, 2, 60)
    assert runner.game.frame == 2


def test_a_paused_loop_answers_another_thread_and_stops_for_it():
    runner = Runner(Ticker(), paused=True)
    loop = threading.Thread(target=runner.run_in_real_time)
    loop.start()
    answered_on = runner.submit(threading.current_thread).result(10)
    runner.stop()
    loop.join()
    assert answered_on is loop and runner.game.frame == 0


def test_a_scene_that_has_just_begun_has_its_first_tick_before_it_is_shown(runner, clock):
    steps = iter([0, 1])  # the first tick restarts the scene
    runner.game.step = lambda ticks: setattr(runner.game, "frame", next(steps))
    clock.now += 1 / 60
    runner._pump()
    assert runner.game.frame == 1

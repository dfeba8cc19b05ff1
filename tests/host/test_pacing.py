import numpy as np
import pytest
from pytest import approx

from talos.host.pacing import Pacer
from talos.host.runner import Runner

PERIOD = 1 / 60


def beats(times):
    pacer = Pacer()
    return np.array([pacer.begin(now, PERIOD) for now in times])


@pytest.mark.parametrize("rate", [60, 59.94, 144, 25])
def test_a_loop_that_wakes_unevenly_shows_even_motion_and_keeps_to_the_clock(rate):
    times = 100 + np.arange(2000) / rate + np.random.default_rng(1).uniform(0, 0.002, 2000)
    shown = beats(times)
    assert np.diff(shown[50:]).std() < np.diff(times).std() / 5
    assert np.abs(shown - times)[50:].max() < 0.002


def test_a_stall_is_caught_up_with_at_once():
    times = np.arange(40) * PERIOD + 0.05 * (np.arange(40) >= 20)
    assert beats(times) == approx(times)


def test_without_vsync_oversleeping_does_not_lower_the_frame_rate():
    pacer, now = Pacer(), 100.0
    for _ in range(600):
        pacer.begin(now, PERIOD)
        now = pacer.wake(now + 0.004) + 0.001
    assert now == approx(110, abs=0.01)


def test_a_frame_that_vsync_held_back_is_not_slept_on():
    pacer = Pacer()
    pacer.begin(100, PERIOD)
    assert pacer.wake(100.015) == 100.015


def test_a_beat_behind_the_clock_takes_no_time_back(game):
    runner = Runner(game, clock=lambda: 100.0)
    runner._pump()
    assert runner._pump(99.99) == 0 and runner._pump(100 + PERIOD * 1.5) == approx(0.5) and game.frame == 1

import threading

import pytest

from talos.api import traffic
from talos.api.traffic import RightOfWay


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def way(clock):
    return RightOfWay(clock)


def test_readers_stand_aside_only_while_a_tick_is_due(way, clock):
    way.expect(0.016)
    for clock.now, waits in ((0.010, False), (0.0155, True), (0.020, True), (0.1, False)):
        assert bool(way.patience()) == waits


def test_a_paused_game_holds_nobody_up(way, clock):
    way.expect(0.016)
    way.expect(None)
    clock.now = 0.016
    assert not way.patience()


def test_a_game_that_is_behind_still_leaves_readers_a_turn(way, clock):
    way.expect(-0.005)
    clock.now = 0.002
    assert not way.patience()


def test_a_reader_goes_on_as_soon_as_the_tick_has_run(way, clock, monkeypatch):
    monkeypatch.setattr(traffic, "_LONGEST", 60)
    way.expect(0.016)
    clock.now = 0.016
    reader = threading.Thread(target=way.give_way)
    reader.start()
    reader.join(0.01)
    assert reader.is_alive()
    way.expect(0.016)
    reader.join(10)
    assert not reader.is_alive()

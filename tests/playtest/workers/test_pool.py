"""How runs are handed out, with workers that only pretend."""

import threading

import pytest

from talos import TalosError
from talos.playtest.spec import RunResult, RunSpec
from talos.playtest.workers.messages import Died, Played, Refused
from talos.playtest.workers.pool import ATTEMPTS, Pool


class Crew:
    """`fate(run, attempt)` gives a worker's reply, or None for a run that goes on until it is interrupted."""

    def __init__(self, fate):
        self.fate, self.begun, self.open = fate, [], set()

    def play(self, runs, size=2):
        return Pool(lambda: Pretender(self), size, [RunSpec("game", run) for run in range(runs)]).play()


class Pretender:
    def __init__(self, crew):
        self.crew, self.interrupted = crew, threading.Event()
        crew.open.add(self)

    def begin(self, spec):
        self.run = spec.run
        self.crew.begun.append(spec.run)

    def reply(self):
        return self.crew.fate(self.run, self.crew.begun.count(self.run)) or (self.interrupted.wait() and Died("ended"))

    def interrupt(self):
        self.interrupted.set()

    def close(self):
        self.crew.open.remove(self)


def played(run):
    return Played(RunResult(run, [], [], 60, 1.0), [])


def endings(news):
    return {each.run: type(each.reply) for each in news if each.last}


def test_a_worker_that_dies_costs_only_its_run_which_is_tried_again():
    crew = Crew(lambda run, attempt: Died("oh") if (run, attempt) == (1, 1) else played(run))
    assert endings(crew.play(4)) == dict.fromkeys(range(4), Played)
    assert sorted(crew.begun) == [0, 1, 1, 2, 3] and not crew.open


def test_a_run_that_ends_every_worker_is_given_up_and_the_rest_are_played():
    crew = Crew(lambda run, attempt: Died("oh") if run == 0 else played(run))
    assert endings(crew.play(2, size=1)) == {0: Died, 1: Played}
    assert crew.begun == [0] * ATTEMPTS + [1]


def test_a_game_that_cannot_be_played_stops_every_worker():
    crew = Crew(lambda run, attempt: Refused("no such scene") if run == 1 else None)
    with pytest.raises(TalosError, match="no such scene"):
        list(crew.play(2))
    assert not crew.open


def test_a_worker_that_cannot_start_is_one_message():
    def hire():
        raise OSError("out of memory")

    with pytest.raises(TalosError, match="cannot start a worker: out of memory"):
        list(Pool(hire, 2, [RunSpec("game")]).play())

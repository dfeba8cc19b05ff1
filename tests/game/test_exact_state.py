"""The one restore-then-step test, over every row of `ROWS`."""

import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talos
from talos import Snapshot, Vec3
from tests.game.workouts import ROWS, Gossip, the_yard

MOMENTS = (0, 1, 47, 130)
LAST = 200
STOPS = sorted({*MOMENTS, *range(0, LAST + 1, 10)})

EDITS = {
    "step": lambda game, a, b: game.step(3),
    "child": lambda game, a, b: game.spawn(Gossip(), parent=a, position=(1, 0, 0)),
    "body": lambda game, a, b: game.spawn(talos.Collider(), talos.RigidBody(), position=a.position),
    "trigger": lambda game, a, b: game.spawn(talos.Trigger(event="in"), parent=a),
    "move": lambda game, a, b: setattr(a, "position", b.position + Vec3(0, 0.5, 0)),
    "adopt": lambda game, a, b: setattr(a, "parent", b),
    "despawn": lambda game, a, b: a.despawn(),
    "vanish": lambda game, a, b: game.world.despawn(a.handle),
    "key": lambda game, a, b: game.input.key("W", a == b),
}


def play(game, end=LAST):
    """Return, for each stop after this frame and up to `end`, its frame, its hash and the events on the way to it."""
    story = []
    for stop in [stop for stop in STOPS if game.frame < stop <= end]:
        seq = game.events.seq
        game.step(stop - game.frame)
        story.append((stop, game.state_hash(), [(record.frame, record.type) for record in game.events.since(seq)]))
    return story


@pytest.fixture(params=ROWS, ids=lambda row: row.__name__)
def start(request, yard):
    games = []

    def start():
        games.append(talos.load(yard, strict=True))
        request.param(games[-1])
        return games[-1]

    yield start
    for game in games:
        game.close()


def test_restore_then_step_equals_stepping_on(start, tmp_path):
    game, stranger = start(), start()
    story, hashes = [], {}
    for moment in MOMENTS:
        story += play(game, moment)
        game.snapshot().save(tmp_path / f"{moment}.save")
        hashes[moment] = game.state_hash()
    story += play(game)
    for moment in MOMENTS:
        for restored in (stranger, game):
            restored.restore(Snapshot.load(tmp_path / f"{moment}.save"))
            assert (restored.frame, restored.state_hash()) == (moment, hashes[moment])
            assert play(restored) == [stop for stop in story if stop[0] > moment]


def test_watching_a_game_does_not_change_it(start):
    watched, alone = start(), start()
    for _ in range(LAST // 5):
        watched.step(5)
        watched.snapshot()
        watched._draw(0.5)
        watched.raycast((-8, 10, 6), (0, -1, 0))
        watched.overlap(3, (0, 1, 0), triggers=True)
        watched.contacts()
        for handle in watched.world.handles().tolist():
            watched._describe(handle)
    alone.step(LAST)
    assert watched.state_hash() == alone.state_hash()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(EDITS)), st.integers(0, 99), st.integers(0, 99)), max_size=30))
def test_edits_between_ticks_come_out_the_same_if_each_is_followed_by_a_restore(edits):
    with talos.Game() as unbroken, talos.Game() as restored:
        for name, *picks in edits:
            for game in (unbroken, restored):
                handles = game.world.handles().tolist() or [game.spawn().handle]
                with suppress(talos.TalosError):
                    EDITS[name](game, *(game.entity(handles[pick % len(handles)]) for pick in picks))
            saved = restored.snapshot()
            restored.step(2)
            restored.restore(saved)
        for game in (unbroken, restored):
            game.step(10)
        assert unbroken.state_hash() == restored.state_hash()


def test_a_save_has_the_same_future_in_another_process(yard, tmp_path):
    with talos.load(yard) as game:
        the_yard(game)
        game.step(70)
        game.snapshot().save(tmp_path / "save")
        game.step(100)
        code = "import sys, talos; g = talos.load(sys.argv[1]); g.restore(talos.Snapshot.load(sys.argv[2]))"
        command = [sys.executable, "-c", code + "; g.step(100); print(g.state_hash())", yard, tmp_path / "save"]
        assert subprocess.check_output(command, text=True).strip() == game.state_hash()

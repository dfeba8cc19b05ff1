from dataclasses import field
from random import Random

import numpy as np
import pytest

import talos
from talos.ecs import Array
from talos.errors import TalosError


@talos.component
class Heat:
    degrees: float = 0.0


@talos.component
class Pockets:
    items: list[int] = field(default_factory=list)


@talos.resource
class Weather:
    wind: float = 0.0
    gusts: Array[float] = field(default_factory=lambda: np.zeros(3, np.float32))


@talos.event
class Bell:
    loudness: float = 1.0


class Diary(talos.Behavior):
    days: int = 0
    notes: list = field(default_factory=list)

    def update(self, ctx, dt):
        self.days += 1


class Counter(talos.Plugin):
    count = 0

    def save(self):
        return self.count

    def load(self, data):
        self.count = data


@talos.system
def warm(heat: Heat) -> None:
    heat.degrees += 1


@talos.system
def warm_by_lookup(me: talos.Self, place: talos.Transform, heats: talos.Lookup[Heat]) -> None:
    if me.handle in heats:
        heats[me.handle].degrees += 1


def furnish(game):
    game.spawn(Heat(), Pockets(), Diary(), id="stove")
    game.spawn(talos.Collider("box"), talos.RigidBody(), id="crate", position=(0, 50, 0))
    game.world.set_resource(Weather())
    game.add_plugin(Counter())
    game.goals.add("win")


def play(game, ticks):
    hashes = {}
    for _ in range(ticks):
        game.step()
        hashes[game.frame] = game.state_hash()
    return hashes


def diary(game):
    return game._scripts.on(game["stove"].handle)[0]


def heats(game):
    ((heat,),) = game.world.query(Heat).tables()
    return heat.degrees


WRITES = {
    "position": lambda game: setattr(game["crate"], "position", (5, 8, 5)),
    "view": lambda game: setattr(game["stove"][Heat], "degrees", 3),
    "numpy view": lambda game: heats(game).fill(7),
    "object in a column": lambda game: game["stove"][Pockets].items.append(1),
    "bulk write": lambda game: game.world.write([game["stove"].handle], Heat, "degrees", [4.0]),
    "lookup": lambda game: game.world.run(warm_by_lookup),
    "spawn": lambda game: game.spawn(Heat()),
    "despawn": lambda game: game.world.despawn(game["crate"].handle),
    "component removed": lambda game: game.world.remove(game["stove"].handle, Heat),
    "system run": lambda game: game.world.run(warm),
    "system added": lambda game: game.add_system(warm),
    "changed query": lambda game: list(game.world.query(Heat, changed=[Heat])),
    "resource": lambda game: setattr(game.world.resource(Weather), "wind", 2),
    "resource's array": lambda game: game.world.resource(Weather).gusts.fill(4),
    "typed event": lambda game: game.world.emit(Bell()),
    "named event": lambda game: game.events.emit("ring"),
    "hud": lambda game: game.hud.update(score=3),
    "goal": lambda game: game.goals.reach("win"),
    "rng": lambda game: game.rng.random(),
    "behaviour's field": lambda game: setattr(diary(game), "days", 2**70),
    "behaviour's list": lambda game: diary(game).notes.append("rain"),
    "camera": lambda game: game.camera.follow(game["crate"]),
    "plugin": lambda game: setattr(game.plugin(Counter), "count", 9),
    "pause": lambda game: game.session.pause(),
    "input": lambda game: game.input.key("W"),
    "teleport": lambda game: game["crate"].teleport((1, 20, 1)),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_rewind_reaches_both_sides_of_what_python_did(game, write):
    furnish(game)
    hashes = play(game, 5)
    write(game)
    hashes |= play(game, 5)
    for frame in (7, 6, 5, 3):
        game.rewind(frame)
        assert game.state_hash() == hashes[frame]


def test_a_numpy_view_that_is_held_across_ticks_is_watched(game):
    furnish(game)
    degrees = heats(game)
    game.step(3)
    play(game, 3)
    assert len(game.history._timeline.stretches) == 1
    degrees[:] = 5
    hashes = play(game, 3)
    game.rewind(8)
    assert game.state_hash() == hashes[8]


def test_a_write_from_until_is_remembered(game):
    furnish(game)
    game.step(10, until=lambda: game.hud.update(seen=game.frame))
    game.rewind(6)
    assert game.hud["seen"] == 5


def test_reading_input_and_teleports_take_no_checkpoint(yard):
    with talos.load(yard) as game:
        for _ in range(40):
            game.step()
            game.input.press("jump")
            game["ball"].teleport((0, 9, 0))
            game.state_hash(), game["ball"].position, game.find("coin"), game.raycast((0, 9, 0), (0, -1, 0))
        assert len(game.history._timeline.stretches) == 1


def test_random_play_rewinds_to_every_frame_that_is_asked_for(yard):
    chance = Random(5)
    with talos.load(yard) as game:
        hashes = play(game, 1)
        for _ in range(60):
            game.input.axis("move", (chance.uniform(-1, 1), chance.uniform(-1, 1)), frames=chance.randint(1, 20))
            if chance.random() < 0.2:
                game["ball"].position = (chance.uniform(-3, 3), 4, 0)
            hashes |= play(game, chance.randint(1, 15))
            if chance.random() < 0.3:
                game.rewind(frame := chance.randint(max(1, game.frame - 25), game.frame))
                assert game.state_hash() == hashes[frame]


def test_the_last_thirty_seconds_are_kept_and_no_more_than_twice_that(game):
    furnish(game)
    game.step(4200)
    then = game.state_hash()
    game.step(1800)
    with pytest.raises(TalosError, match="frames that are kept"):
        game.rewind(10)
    game.rewind(4200)
    assert game.state_hash() == then


@pytest.mark.parametrize("frame", [11, -1, 2.0, "3", True, None])
def test_a_refused_rewind_changes_nothing(game, frame):
    furnish(game)
    before = play(game, 10)[10]
    with pytest.raises(TalosError, match="rewind"):
        game.rewind(frame)
    assert game.state_hash() == before


def test_a_rewind_undoes_a_restore(yard):
    with talos.load(yard) as game:
        game.step(5)
        saved, hashes = game.snapshot(), play(game, 30)
        game.restore(saved)
        game.step(3)
        assert game.history.earliest == 5
        game.rewind(30)
        assert game.state_hash() == hashes[30]


def test_a_rewind_publishes_nothing_and_seq_goes_on(game):
    seen, commits = [], []
    game.add_system(lambda game, dt: (seen.append(game.replaying), game.events.emit("tick")))
    game.on_commit(lambda: commits.append(game.frame))
    game.step(10)
    game.rewind(4)
    assert (seen, len(commits), game.events.seq) == ([False] * 10 + [True] * 4, 10, 10)
    game.step()
    assert [(record.seq, record.frame) for record in game.events][-1] == (11, 5)


def test_what_was_read_from_outside_is_not_read_again(game):
    clock = iter(range(100))
    game.add_system(lambda game, dt: game.hud.update(now=game.outside("clock", lambda: next(clock))))
    game.step(10)
    game.rewind(4)
    assert (game.hud["now"], next(clock)) == (3, 10)


def test_game_code_rewinds_between_ticks(game):
    def hold_rewind(game, dt):
        if game.input.actions.held("jump"):
            game.between_ticks(lambda: game.rewind(max(game.history.earliest, game.frame - 3)))

    game.add_system(hold_rewind)
    game.step(5)
    for frame in (3, 1, 0):
        game.input.press("jump")
        game.step()
        assert game.frame == frame


def test_over_budget_checkpoints_thin_out_and_every_frame_stays(game, monkeypatch):
    monkeypatch.setattr("talos.game.history.keeper._THRIFT", 0)
    furnish(game)
    game.step()
    game.history.budget = 4 * game.history.size
    then = play(game, 4)[5]
    game.step(900)
    assert game.history.size <= game.history.budget
    game.rewind(5)
    assert game.state_hash() == then


def test_writes_that_overflow_the_budget_shorten_the_past(game):
    furnish(game)
    game.step()
    game.history.budget = 10 * game.history.size
    for score in range(30):
        game.hud["score"] = score
        game.step()
    assert game.history.size <= game.history.budget
    assert 15 < game.history.earliest < 30


def test_something_unsaveable_fails_only_the_rewind_that_needs_it(game):
    furnish(game)
    then = play(game, 5)[4]
    diary(game).notes.append(object())
    game.step(100)
    with pytest.raises(TalosError, match=r'"stove", Diary\.notes'):
        game.rewind(90)
    game.rewind(4)
    assert game.state_hash() == then


def test_ticks_that_do_not_run_again_leave_the_game_as_it_was(game):
    game.add_system(lambda game, dt: 1 / (not game.replaying), name="fickle")
    before = play(game, 5)[5]
    with pytest.raises(TalosError, match="did not run again"):
        game.rewind(3)
    assert game.state_hash() == before


def test_pymunk_is_refused_by_name():
    pytest.importorskip("pymunk")
    with talos.Game(physics="pymunk") as game:
        game.step(5)
        with pytest.raises(TalosError, match=r"pymunk.*rapier-2d"):
            game.rewind(2)

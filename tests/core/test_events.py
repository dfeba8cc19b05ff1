import msgspec
import numpy as np
import pytest

import talos
from talos import TalosError


def test_a_record_has_the_shape_that_the_wire_gives_it(game):
    game.step(3)
    game.events.emit("scored", {"at": talos.Vec3(1, 2, 3), "n": np.int64(2)}, by=game.spawn(id="judge").handle)
    assert [msgspec.to_builtins(record) for record in game.events] == [
        {"type": "custom", "seq": 1, "frame": 3, "time": 0.05, "name": "scored", "by": "judge"}
        | {"data": {"at": [1, 2, 3], "n": 2}}
    ]


def test_the_last_1024_records_are_kept_without_a_gap(game):
    for _ in range(1500):
        game.events.emit("tick")
    assert [record.seq for record in game.events] == list(range(477, 1501))
    assert [record.seq for record in game.events.since(1498)] == [1499, 1500]


def test_a_restore_does_not_rewind_the_numbering(game):
    start = game.snapshot()
    game.events.emit("first")
    game.restore(start)
    game.events.emit("second")
    assert [record.seq for record in game.events] == [1, 2]


def test_data_is_kept_as_it_was_when_raised(game):
    data = {"keys": ["red"]}
    game.events.emit("found", data)
    data["keys"].append("blue")
    assert game.events.named("found")[0].data == {"keys": ["red"]}


def test_data_that_cannot_be_saved_is_refused(game):
    with pytest.raises(TalosError, match='event "opened"'):
        game.events.emit("opened", {"door": object()})
    assert list(game.events) == []


@talos.component
class Fuse:
    ticks: int = 2


@talos.event
class Bang:
    power: int = 0


@talos.system
def burn(fuse: Fuse, me: talos.Self) -> None:
    fuse.ticks -= 1
    if fuse.ticks == 0:
        me.emit(Bang(9))


def test_an_event_from_a_compiled_system_is_recorded(game):
    game.add_system(burn)
    game.spawn(Fuse(), id="bomb")
    game.step(5)
    assert [(record.frame, record.data, record.by) for record in game.events.named("bang")] == [
        (2, {"power": 9}, "bomb")
    ]


def test_the_same_seed_gives_the_same_numbers():
    with talos.Game(seed=1) as a, talos.Game(seed=1) as b, talos.Game(seed=2) as other:
        assert a.rng.random() == b.rng.random() != other.rng.random()

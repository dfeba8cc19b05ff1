import errno
import os
from collections import deque
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
import pytest
from msgspec.structs import replace

import talos
from talos import Behavior, Snapshot, TalosError
from talos.game.snapshot import Part


class Mood(Enum):
    CALM = "calm"


@dataclass(frozen=True)
class Quest:
    steps: tuple


class Cell(NamedTuple):
    row: int


class Keeper(Behavior):
    kept: object = None


@pytest.mark.parametrize(
    "value",
    [
        *(
            1,
            1.0,
            True,
            -(2**100),
            "é",
            b"\0",
            float("inf"),
            (1, [2]),
            {3, 1},
            frozenset("a"),
            {(1, 2): {"b": 1, "a": 2}},
        ),
        *(deque([1], 3), talos.Vec3(0.1, 2, 3), talos.Quat(), Mood.CALM, Quest((Cell(1),)), np.float32(2), np.eye(2)),
        ["entity", 1, "x"],
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_field_comes_back_with_the_very_type_that_it_had(game, value):
    keeper = game.spawn(Keeper(kept=value))
    saved = game.snapshot()
    keeper[Keeper].kept = None
    game.restore(saved)
    assert repr(keeper[Keeper].kept) == repr(value)


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize("value", [print, [object()], LOOP], ids=["function", "object", "loop"])
def test_something_unsaveable_is_named_and_can_still_be_looked_at(game, value):
    chest = game.spawn(Keeper(), id="chest")
    chest[Keeper].kept = value
    with pytest.raises(TalosError, match=r'entity "chest", Keeper\.kept'):
        game.snapshot()
    assert game.describe(chest.handle).scripts[0].state["kept"]


def test_a_restore_undoes_spawns_and_despawns_and_keeps_ids_and_order(yard):
    with talos.load(yard) as game:
        game.step(40)
        ids = [game.entity(handle).id for handle in game.world.handles()]
        saved, coin = game.snapshot(), game["coin-1"]
        coin.despawn()
        game.step(40)
        game.restore(saved)
        assert [game.entity(handle).id for handle in game.world.handles()] == ids
        assert coin.alive and game.instantiate("crate").id == "crate#2"


class Purse(talos.Plugin):
    coins = 0

    def save(self):
        return self.coins

    def check(self, data):
        if data < 0:
            raise TalosError("a purse cannot owe")

    def load(self, data):
        self.coins = data


def test_a_plugins_state_of_none_is_restored_too(game):
    class Lock(talos.Plugin):
        holder = None

        def save(self):
            return self.holder

        def load(self, data):
            self.holder = data

    lock = game.add_plugin(Lock())
    saved = game.snapshot()
    lock.holder = "thief"
    game.restore(saved)
    assert lock.holder is None


def test_a_plugin_without_state_leaves_no_mark_on_the_hash(game):
    before = game.state_hash()
    game.add_plugin(type("Observer", (talos.Plugin,), {})())
    assert game.state_hash() == before


def with_part(snapshot, name, version, data):
    return replace(snapshot, plugins={**snapshot.plugins, name: Part(version, data)})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda saved: with_part(saved, "Purse", 1, b"\xff"), "cannot owe"),
        (lambda saved: with_part(saved, "Purse", 2, b"\x01"), "version 2"),
        (lambda saved: with_part(saved, "Wallet", 1, b"\x01"), "add the plugin"),
        (lambda saved: with_part(saved, "behaviors", 1, b"\x91\x01"), "behaviors"),
        (lambda saved: with_part(saved, "physics", 1, b"\x01"), "physics"),
        (lambda saved: replace(saved, core=Part(1, saved.core.data[:-1])), "the core"),
        (lambda saved: replace(saved, scene="../elsewhere.json"), "outside the project"),
        (lambda saved: replace(saved, scene="scenes/empty.scene.json", core=Part(9, b"")), "version 9"),
        (lambda saved: "save.bin", "Snapshot.load"),
    ],
)
def test_a_refused_restore_changes_nothing(yard, spoil, words):
    (yard / "scenes" / "empty.scene.json").write_text('{"format": 1}')
    with talos.load(yard) as game:
        game.add_plugin(Purse())
        saved = game.snapshot()
        game.step(70)
        before = game.state_hash()
        with pytest.raises(TalosError, match=words):
            game.restore(spoil(saved))
        assert game.state_hash() == before


def test_restoring_a_save_of_another_scene_switches_to_it(project):
    project.scene({"id": "hall"})
    project.scene(project.entity("ball", collider={}, rigidbody={}), name="cellar", gravity=[0, -1, 0])
    cellar, game = project.load("scenes/cellar.scene.json"), project.load()
    cellar.step(5)
    game.restore(cellar.snapshot())
    for each in (cellar, game):
        each.step(20)
    assert (game.scene_path, game.state_hash()) == ("scenes/cellar.scene.json", cellar.state_hash())


def test_a_restore_crosses_the_moment_when_physics_was_switched_on(game):
    def drop():
        game.spawn(talos.Collider(), talos.RigidBody())
        game.step(10)
        return game.snapshot()

    before = game.snapshot()
    after = drop()
    for saved in (before, after, before):
        game.restore(saved)
        assert game.state_hash() == saved.digest()
    assert drop().digest() == after.digest()


def test_a_save_outlives_a_change_of_a_behaviours_fields(project):
    source = "import talos\nclass Hero(talos.Behavior):\n    level: int = 1\n    {}: int = 7"
    project.write("hero.py", source.format("luck"))
    project.scene(project.entity("hero", script={"module": "hero.py"}))
    old = project.load()
    old["hero"]["Hero"].level = 5
    project.write("hero.py", source.format("charm"))
    new = project.load()
    new.restore(old.snapshot())
    assert vars(new["hero"]["Hero"]) == {"level": 5, "charm": 7}


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:-1], "cut off or damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "cut off or damaged"),
        (lambda data: data[:8] + b"\x02" + data[9:], "format 2"),
        (lambda data: b"{}", "not a Talos snapshot"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_reason(game, tmp_path, spoil, words):
    path = tmp_path / "save"
    game.snapshot().save(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(TalosError, match=words):
        Snapshot.load(path)


def test_a_full_disk_leaves_the_old_save_whole(game, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    game.snapshot().save(tmp_path / "save")
    game.step()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TalosError, match="No space left"):
        game.snapshot().save(tmp_path / "save")
    assert Snapshot.load(tmp_path / "save").frame == 0 and list(tmp_path.iterdir()) == [tmp_path / "save"]

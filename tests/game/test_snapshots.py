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
    assert game._describe(chest.handle).scripts[0].state["kept"]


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
    return replace(snapshot, _plugins={**snapshot._plugins, name: Part(version, data)})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda saved: with_part(saved, "Purse", 1, b"\xff"), "cannot owe"),
        (lambda saved: with_part(saved, "Purse", 2, b"\x01"), "version 2"),
        (lambda saved: with_part(saved, "Wallet", 1, b"\x01"), "add the plugin"),
        (lambda saved: with_part(saved, "behaviors", 1, b"\x91\x01"), "behaviors"),
        (lambda saved: with_part(saved, "physics", 1, b"\x01"), "physics"),
        (lambda saved: replace(saved, _core=Part(1, saved._core.data[:-1])), "the core"),
        (lambda saved: replace(saved, scene="../elsewhere.json"), "outside the project"),
        (lambda saved: replace(saved, scene="scenes/empty.scene.json", _core=Part(9, b"")), "version 9"),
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


def test_a_save_outlives_a_change_of_the_fields_of_a_component_and_of_a_kept_dataclass(project):
    source = """
        import dataclasses, talos
        @talos.component
        class Stats:
            level: int = 1
            {0}: int = 7
        @dataclasses.dataclass(slots=True)
        class Pack:
            coins: int = 0
            {0}: int = 7
        class Hero(talos.Behavior):
            pack: Pack = Pack()
    """
    project.write("hero.py", source.format("luck"))
    project.scene(project.entity("hero", script={"module": "hero.py"}, stats={}))
    old = project.load()
    old["hero"][old._catalog.find("stats")].level = old["hero"]["Hero"].pack.coins = 5
    project.write("hero.py", source.format("charm"))
    new = project.load()
    new.restore(old.snapshot())
    stats, pack = new["hero"][new._catalog.find("stats")], new["hero"]["Hero"].pack
    assert (stats.level, stats.charm, pack.coins, pack.charm) == (5, 7, 5, 7)


def test_a_plugin_migrates_what_an_older_version_of_it_saved(game):
    purse = game.add_plugin(Purse())
    purse.coins = 3
    saved = game.snapshot()
    purse.version = 2
    with pytest.raises(TalosError, match=r"version 1, and is now at 2; give Purse a method migrate"):
        game.restore(saved)
    purse.migrate = lambda data, version: data * 100 * version
    game.restore(saved)
    assert purse.coins == 300


@pytest.mark.parametrize("value", [[1], {"a": 1}, {1}, deque([1]), np.zeros(2)], ids=lambda value: type(value).__name__)
def test_a_value_that_two_behaviours_share_is_still_one_after_a_restore(game, value):
    first, second = (game.spawn(Keeper()) for _ in range(2))
    first[Keeper].kept, second[Keeper].kept = value, Quest((value, value.copy()))
    saved = game.snapshot()
    game.restore(saved)
    same, apart = second[Keeper].kept.steps
    assert same is first[Keeper].kept is not apart and game.state_hash() == saved.digest()


def test_a_colour_that_was_set_as_a_tuple_is_saved(game):
    lamp = game.spawn(talos.Light())
    lamp.set("light", color=(1, 0, 0))
    game.restore(game.snapshot())
    assert game._describe(lamp.handle).overrides == {"light": {"color": [1, 0, 0]}}


def test_two_views_of_one_array_are_refused_by_name(game):
    grid = np.zeros((2, 2))
    game.spawn(Keeper(), id="map")[Keeper].kept = [grid, grid[0]]
    with pytest.raises(TalosError, match=r'"map", Keeper\.kept: this array shares memory'):
        game.snapshot()


def test_a_strangers_save_loads_without_its_solver_bytes(game, tmp_path):
    ball = game.spawn(talos.Collider("sphere"), talos.RigidBody(), position=(0, 50, 0))
    game.step(30)
    saved, solver = game.snapshot(), game._plugins["physics"].save().opaque
    saved._amended("physics", opaque=replace(solver, data=b"not a solver")).save(tmp_path / "save")
    game.step(30)
    landing = ball.position
    with pytest.raises(TalosError, match="digest"):
        game.restore(Snapshot.load(tmp_path / "save"))
    game.restore(Snapshot.load(tmp_path / "save", solver=False))
    game.step(30)
    assert ball.position == pytest.approx(landing, abs=1e-3)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:-1], "cut off: it lacks 1 bytes"),
        (lambda data: b"", "cut off after 0 bytes"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data[:12] + b"\xff" * 8 + data[20:], "over 2,048 MiB"),
        (lambda data: data[:8] + b"\x02" + data[9:], "format 2.*upgrade"),
        (lambda data: b"{}", "not a Talos snapshot"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_reason(game, tmp_path, spoil, words):
    path = tmp_path / "save"
    game.snapshot().save(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(TalosError, match=words):
        Snapshot.load(path)

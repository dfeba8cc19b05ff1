"""An esper world in a game: ticked, served, drawn, saved and restored."""

import json
import subprocess
import sys
import threading
from collections import defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum
from random import Random
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

import talos
from talos import Mesh, TalosError, Transform, Vec3, esper
from talos.api.limits import Limits
from talos.api.plugin import ApiPlugin
from talos.host.runner import Runner
from tests.manual.pages import shown

Cell = namedtuple("Cell", "row column")
Mood = Enum("Mood", "CALM CROSS")


class Place:
    x = 0.0


class Box:
    __slots__ = ("content",)

    def __init__(self, content):
        self.content = content


@dataclass(frozen=True)
class Team:
    short_name: str


@talos.component
class Leash:
    to: talos.Handle = 0


@talos.resource
class Weather:
    wind: float = 0.0


class Walk(esper.Processor):
    __unsaved__ = ("lock",)

    def __init__(self):
        self.ticks, self.lock = 0, threading.Lock()

    def process(self, dt):
        self.ticks += 1
        for _, place in esper.get_component(Place):
            place.x += 1


class Idle(esper.Processor):
    def process(self, dt):
        self.dt = dt


def test_entities_come_along_with_their_ids_and_processors_tick(game):
    rock, place = game.spawn(id="rock"), Place()
    esper.delete_entity(esper.create_entity(), immediate=True)
    walker = esper.create_entity(place)
    esper.add_processor(Walk())
    esper.attach(game)
    game.step(3)
    assert (esper.component_for_entity(walker, Place) is place, place.x) == (True, 3)
    assert (walker, esper.entity_of(rock.handle), esper.create_entity(), len(game.world)) == (2, 3, 4, 3)


def test_declared_components_resources_and_handles_come_along(game):
    game.spawn()
    owner = esper.create_entity(Place())
    dog = esper.create_entity(Leash(esper.handle_of(owner)))
    esper.talos_world().set_resource(Weather(2))
    stale = esper.component_for_entity(dog, Leash)
    esper.attach(game)
    assert esper.entity_of(game.world.get(esper.handle_of(dog), Leash).to) == owner
    assert game.world.resource(Weather).wind == 2
    with pytest.raises(talos.DeadEntityError):
        stale.to  # noqa: B018


def test_a_game_ticks_its_own_world_whichever_is_current(game):
    esper.attach(game, lambda dt: esper.create_entity(Place()))
    esper.switch_world("menu")
    game.step(2)
    assert (esper.current_world, list(esper.get_entities()), len(game.world)) == ("menu", [], 2)
    with pytest.raises(PermissionError, match="close the game"):
        esper.delete_world("test")


def test_closing_a_game_leaves_an_empty_world_for_the_next():
    for _ in range(2):
        with talos.Game() as game:
            assert esper.create_entity(Place()) == 1
            esper.attach(game)


def test_a_world_and_a_game_are_attached_once(game):
    esper.attach(game)
    with talos.Game() as other, pytest.raises(TalosError, match="switch_world"):
        esper.attach(other)
    esper.switch_world("another")
    with pytest.raises(TalosError, match="takes only one"):
        esper.attach(game)


def test_an_attach_that_is_refused_moves_nothing(game):
    @talos.component(name="transform")
    class Rival: ...

    game.spawn()
    entity = esper.create_entity(Rival(), Place())
    with pytest.raises(TalosError, match="transform"):
        esper.attach(game)
    assert (len(game.world), esper.has_components(entity, Rival, Place)) == (1, True)


def test_a_served_game_shows_plain_components(game):
    esper.create_entity(Place(), Team("red"), Leash())
    esper.create_entity(Box([Cell(1, 2)]), "a note")
    esper.add_processor(Walk())
    esper.attach(game)
    game.step(2)
    runner = Runner(game, paused=True)
    port = game.add_plugin(ApiPlugin(runner, 0, 0, Limits())).server.port
    loop = threading.Thread(target=runner.run_in_real_time)
    loop.start()
    try:
        fetch = build_opener(ProxyHandler({})).open
        both, some = (json.load(fetch(f"http://127.0.0.1:{port}/entities{q}")) for q in ("", "?component=box"))
    finally:
        runner.stop()
        loop.join()
    assert both[0]["live"] == {"place": {"x": 2}, "team": {"shortName": "red"}, "leash": {}}
    assert {"type": "place", "props": {"x": 2}} in both[0]["components"]
    assert [(e["id"], e["live"]) for e in some] == [
        ("entity#2", {"box": {"content": [[1, 2]]}, "str": {"value": "a note"}})
    ]


def test_an_entity_with_a_mesh_is_drawn(game, opengl):
    esper.attach(game)
    empty = game.capture(64, 36)
    esper.create_entity(Place(), Transform(scale=(3, 3, 3)), Mesh("cube", material="red"))
    assert game.capture(64, 36).tobytes() != empty.tobytes()


@pytest.mark.parametrize(
    "value",
    [
        *(None, 1, 2**80, 0.1, "é", b"\0", (1, [2]), {3: {4}}, frozenset("ab"), Cell(1, 2), Mood.CROSS, Team("red")),
        *(Vec3(1, 2, 3), deque([1], 4), defaultdict(list, a=[1]), {Team("a"): 1}, np.arange(3), np.float32(1), Place),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_comes_back_as_it_was(game, value):
    entity = esper.create_entity(Box(value))
    esper.attach(game)
    saved = game.snapshot()
    esper.clear_database()
    game.restore(saved)
    content = esper.component_for_entity(entity, Box).content
    assert (type(content), game.state_hash()) == (type(value), saved.digest())
    assert np.array_equal(content, value) if isinstance(value, np.ndarray) else content == value


def test_what_was_shared_is_shared_again_however_long_the_chain(game):
    head = tail = Box(None)
    for _ in range(5000):
        head = Box(head)
    tail.content = head
    esper.create_entity(head)
    esper.create_entity(tail)
    esper.attach(game)
    game.restore(game.snapshot())
    (_, first), (_, second) = esper.get_component(Box)
    assert second.content is first


def test_views_and_random_generators_in_a_component_are_restored(game):
    esper.attach(game)
    entity = esper.create_entity(Transform(position=(1, 2, 3)))
    esper.add_component(entity, Box([esper.component_for_entity(entity, Transform), Random(5), game.rng]))
    game.restore(game.snapshot())
    view, own, games = esper.component_for_entity(entity, Box).content
    view.position = (4, 5, 6)
    assert game.entity(esper.handle_of(entity)).position == (4, 5, 6)
    assert (own.random(), games) == (Random(5).random(), game.rng)


def test_a_restore_brings_back_processors_ids_and_waiting_deletions(game):
    walk, doomed = Walk(), esper.create_entity(Place())
    esper.add_processor(walk)
    esper.add_processor(Idle(), priority=3)
    esper.attach(game)
    esper.delete_entity(doomed)
    saved, lock = game.snapshot(), walk.lock
    esper.remove_processor(Idle)
    esper.create_entity()
    game.step(2)
    game.restore(saved)
    assert (esper.get_processor(Walk), walk.ticks, walk.lock, esper.get_processor(Idle).priority) == (walk, 0, lock, 3)
    assert (list(esper.get_entities()), esper.entity_exists(doomed), esper.create_entity()) == ([doomed], False, 2)


def test_a_restore_to_before_the_attach_gives_no_id_twice(game):
    rock = game.spawn()
    saved = game.snapshot()
    for _ in range(3):
        esper.create_entity(Place())
    esper.attach(game)
    game.restore(saved)
    made = [esper.create_entity() for _ in range(6)]
    assert (esper.get_component(Place), list(esper.get_entities())) == ([], [esper.entity_of(rock.handle), *made])


@pytest.mark.parametrize("value", [threading.Lock(), lambda: 0, {Box(1)}], ids=["lock", "function", "set"])
def test_a_snapshot_names_what_it_cannot_hold(game, value):
    esper.create_entity(Box(Box(value)))
    esper.attach(game)
    with pytest.raises(TalosError, match=r"esper entity 1: Box\.content\.content"):
        game.snapshot()


def test_a_restore_that_is_refused_changes_nothing(game):
    esper.add_processor(Walk())
    esper.attach(game)
    saved = game.snapshot()
    esper.remove_processor(Walk)
    esper.create_entity(Place())
    before = game.state_hash()
    with pytest.raises(TalosError, match="Walk has attributes that are not saved"):
        game.restore(saved)
    assert game.state_hash() == before


def test_a_save_of_the_manuals_game_has_the_same_future_in_another_process(project):
    path = project.write("rain.py", shown("esper.md", "def setup"))
    game = project.load("rain.py")
    game.step(70)
    game.snapshot().save(save := project.root / "save")
    game.step(100)
    code = "import sys, talos; g = talos.load(sys.argv[1]); g.restore(talos.Snapshot.load(sys.argv[2]))"
    command = [sys.executable, "-c", code + "; g.step(100); print(g.state_hash())", path, save]
    assert subprocess.check_output(command, text=True).strip() == game.state_hash()

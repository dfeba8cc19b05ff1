import enum
from dataclasses import dataclass
from typing import Annotated

import msgspec
import pytest

import talos
from talos import Array, Events, Self, TalosError, Vec3
from talos.ecs import WorldState


@dataclass
class Item:
    name: str
    at: Vec3


@talos.component
class Bag:
    items: list[Item]
    owner: Annotated[str, talos.Shared] = ""
    weight: float = 0.0


@talos.component
class Anything:
    value: object = None


@talos.resource
class Log:
    weights: Array[float]
    heard: int = 0


@talos.event
class Drop:
    weight: float = 0.0


@talos.system(changed=[talos.Velocity])
def jostle(bag: Bag, me: Self):
    bag.weight += me.random()
    me.emit(Drop(bag.weight))
    me.spawn(talos.Transform())


@talos.system
def listen(drops: Events[Drop], log: Log):
    for drop in drops:
        log.heard += 1
        log.weights[log.heard % 2] += drop.weight


def wire(world):
    return msgspec.msgpack.encode(world.save())


def play(world, ticks):
    for tick in range(ticks):
        world.run(listen)
        world.run(jostle)
        world.get(world.handles()[tick % 3], talos.Velocity).linear += (1, 0, 0)
        world.despawn(world.handles()[-1])
        world.end_tick()
    return wire(world)


@pytest.fixture
def busy(world):
    world.set_resource(Log([0, 0]))
    world.spawn_batch(5, Bag([Item("épée", Vec3(1, 2, 3))], "Zoë"), talos.Velocity())
    play(world, 4)
    return world


def test_a_loaded_world_has_the_same_future_here_and_in_a_new_world(busy):
    saved = msgspec.msgpack.decode(wire(busy), type=WorldState)
    future = play(busy, 6)
    fresh = talos.World(seed=99)
    for world in (busy, fresh):
        world.load(saved)
        assert play(world, 6) == future


def test_a_view_works_again_when_its_entity_is_back(busy):
    saved, handle = busy.save(), busy.handles()[0]
    view = busy.get(handle, Bag)
    view.items.clear()
    busy.despawn(handle)
    busy.load(saved)
    assert view.items == [Item("épée", Vec3(1, 2, 3))]


def test_reading_leaves_no_trace_in_the_state(busy):
    before = wire(busy)
    list(busy.query(Anything, Bag))
    [bag.weight for (bag,) in busy.query(Bag).tables()]
    busy.events(Drop)
    assert wire(busy) == before


@pytest.mark.parametrize("value", [print, (1, 2), Item("a", Vec3())])
def test_what_would_not_come_back_is_refused_by_name(world, value):
    world.spawn(Anything(value))
    with pytest.raises(TalosError, match=r"Anything\.value cannot be saved"):
        world.save()


@pytest.mark.parametrize(
    "damage",
    [
        lambda s: {"slots": 1},
        lambda s: {"slots": 10**8},
        lambda s: {"serials": s.serials[:-3]},
        lambda s: {"free": s.tables[0].handles},
        lambda s: {"tables": [*s.tables, s.tables[0]]},
        lambda s: {"tables": [msgspec.structs.replace(s.tables[0], handles=s.tables[0].handles[8:])]},
        lambda s: {"tables": [msgspec.structs.replace(s.tables[0], components={"nonesuch": {}})]},
        lambda s: {"channels": [msgspec.structs.replace(s.channels[0], cursors={"x": 999})]},
    ],
)
def test_a_damaged_state_is_refused_and_changes_nothing(busy, damage):
    saved = busy.save()
    before = play(busy, 1)
    with pytest.raises(TalosError):
        busy.load(msgspec.structs.replace(saved, **damage(saved)))
    assert wire(busy) == before


def test_a_state_loads_after_fields_come_and_go_and_an_enum_is_renumbered():
    def declare(numbers, **fields):
        gait = enum.Enum("Gait", numbers)
        members = {"__annotations__": {"gait": gait} | dict.fromkeys(fields, int), "gait": gait.WALK, **fields}
        return talos.component(type("Walker", (), members)), gait

    (old, old_gait), (new, new_gait) = declare(["WALK", "RUN"], kept=1, lost=2), declare(["RUN", "WALK"], kept=0, new=5)
    before, after = talos.World(), talos.World()
    handle = before.spawn(old(old_gait.RUN))
    after.load(before.save(), resolve=lambda *_: new)
    assert after.get(handle, new) == new(new_gait.RUN, kept=1, new=5)


def test_a_resource_and_a_component_of_one_name_are_each_found_by_their_role():
    classes = {role: getattr(talos, role)(type("Twin", (), {})) for role in ("component", "resource")}
    before, after = talos.World(), talos.World()
    handle = before.spawn(classes["component"]())
    before.set_resource(classes["resource"]())
    after.load(before.save(), resolve=lambda _, role: classes[role])
    assert after.has(handle, classes["component"])
    assert after.has_resource(classes["resource"])

"""The machine code that stands in for a world's methods must be as safe as the Python that it replaces."""

import gc
import sys
import tracemalloc
import weakref

import numpy as np
import pytest

import talos
from talos import Quat, Vec3


@talos.component
class Plain:
    number: float = 0.0
    whole: int = 0
    flag: bool = False
    place: Vec3 = Vec3()


@talos.component
class Holder:
    thing: object = None


def test_no_reference_is_leaked_or_lost(world):
    thing, place = object(), Vec3(1, 2, 3)
    held = world.get(world.spawn(Holder(thing)), Holder)

    def churn():
        for _ in range(500):
            handle = world.spawn(Plain(place=place))
            view = world.get(handle, Plain)
            view.number, view.whole, view.flag, view.place = (
                view.number + 0.5,
                view.whole + 10**12,
                not view.flag,
                place,
            )
            assert (view.place, held.thing) == (place, thing)
            world.add(handle, Plain(place=place))
            world.remove(handle, Plain)
            world.despawn(handle)

    def counts():
        return [sys.getrefcount(item) for item in (thing, place, Plain, type(held), None, True, False)]

    churn()
    gc.collect()
    before = counts()
    tracemalloc.start()
    churn()
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert np.abs(np.subtract(counts(), before)).max() < 100
    assert grown < 5000


@pytest.mark.parametrize(
    ("field", "given", "held"),
    [
        ("number", 3, 3.0),
        ("number", np.float32(0.5), 0.5),
        ("number", 1e300, float("inf")),
        ("whole", np.int8(-1), -1),
        ("whole", True, 1),
        ("flag", np.True_, True),
        ("flag", 0, False),
        ("place", [1, 2, 3], (1, 2, 3)),
        ("place", np.ones(3), (1, 1, 1)),
    ],
)
def test_a_field_takes_whatever_stands_for_its_type(world, field, given, held):
    view = world.get(np.int64(world.spawn(Plain(flag=True))), Plain)
    setattr(view, field, given)
    assert getattr(view, field) == held == getattr(world.get(world.spawn(Plain(**{field: given})), Plain), field)


@pytest.mark.parametrize(
    ("field", "given"),
    [("number", "1"), ("whole", 1.5), ("whole", 2**63), ("flag", "no"), ("place", Quat()), ("place", (1, 2, "3"))],
)
def test_a_field_that_refuses_a_value_keeps_its_own(world, field, given):
    view = world.get(world.spawn(Plain()), Plain)
    with pytest.raises(talos.TalosError, match=f"Plain.{field}"):
        setattr(view, field, given)
    assert view == Plain()


def test_a_value_that_despawns_its_entity_while_being_read_harms_no_other(world):
    class Treacherous(float):
        def __index__(self):
            world.despawn(first)
            return 7

    first, second = world.spawn(Plain()), world.spawn(Plain())
    with pytest.raises(talos.TalosError):
        world.get(first, Plain).whole = Treacherous()
    assert world.get(second, Plain).whole == 0


def test_a_view_keeps_its_worlds_memory_alive_and_a_forgotten_world_is_freed():
    world = talos.World()
    view, watch = world.get(world.spawn(Plain(whole=5)), Plain), weakref.ref(world._storage)
    del world
    gc.collect()
    assert view.whole == 5
    del view
    gc.collect()
    assert watch() is None


def test_a_subclass_may_override_a_method():
    class Counting(talos.World):
        calls = 0

        def spawn(self, *components):
            self.calls += 1
            return super().spawn(*components)

    world = Counting()
    assert (len({world.spawn(Plain()), world.spawn(Plain())}), world.calls) == (2, 2)

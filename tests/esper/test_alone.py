"""talos.esper without a game: where it does better than esper, and the move to compiled systems."""

import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talos
from talos import TalosError, esper


@dataclass
class Label:
    text: str = ""


@talos.component
class Fuel:
    left: float = 1.0


@talos.component
class Ash: ...


@talos.system
def burn(fuel: Fuel, dt: float) -> None:
    fuel.left -= dt


@talos.system
def burn_out(fuel: Fuel, me: talos.Self) -> None:
    if fuel.left <= 0:
        me.despawn()
        me.spawn(Ash())


class Ear:
    def __init__(self):
        self.heard = []

    def hear(self, *args):
        self.heard.append(args)


class Gauge(esper.Processor):
    def __init__(self, readings):
        self.readings = readings

    def process(self, dt):
        self.readings += [fuel.left for _, fuel in esper.get_component(Fuel)]


@pytest.mark.parametrize(
    "line", ["from talos import esper", "import talos.esper as esper", "from talos.esper import *; import talos.esper"]
)
def test_a_game_of_plain_classes_loads_nothing_heavy(line):
    code = f"{line}; import sys; e = sys.modules['talos.esper']; e.create_entity(1); e.process()"
    probe = code + "; print(*{'numpy', 'numba', 'esper'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == ""


def test_a_method_is_heard_until_it_is_removed_or_its_object_dies():
    kept, lost = Ear(), Ear()
    esper.set_handler("hit", kept.hear)
    esper.set_handler("hit", lost.hear)
    del lost
    esper.dispatch_event("hit", 1, 2)
    esper.remove_handler("hit", kept.hear)
    esper.dispatch_event("hit", 3)
    assert (kept.heard, esper.event_registry) == ([(1, 2)], {})


def test_a_handler_that_dies_leaves_its_own_world():
    ear = Ear()
    esper.set_handler("hit", ear.hear)
    esper.switch_world("elsewhere")
    del ear
    esper.switch_world("test")
    assert esper.event_registry == {}


def test_a_handler_may_remove_itself():
    def once():
        esper.remove_handler("hit", once)

    esper.set_handler("hit", once)
    esper.dispatch_event("hit")
    assert esper.event_registry == {}


def test_deleting_an_unknown_entity_fails_once_and_the_others_still_go():
    entity = esper.create_entity(Label())
    esper.delete_entity(entity)
    esper.delete_entity(99)
    with pytest.raises(KeyError, match="99"):
        esper.process()
    esper.process()
    assert list(esper.get_entities()) == []


def test_a_declared_component_is_a_view_of_the_worlds_columns():
    label = Label()
    entity = esper.create_entity(label, Fuel(3))
    esper.component_for_entity(entity, Fuel).left -= 1
    assert esper.talos_world().read([esper.handle_of(entity)], Fuel, "left").tolist() == [2]
    assert esper.components_for_entity(entity) == (label, Fuel(2))
    assert esper.remove_component(entity, Fuel) == Fuel(2)
    assert len(esper.talos_world().query(Fuel)) == 0


def test_a_system_takes_its_turn_by_priority_and_can_be_removed():
    readings = []
    esper.create_entity(Fuel())
    esper.add_processor(Gauge(readings), priority=2)
    esper.add_processor(Gauge(readings), priority=0)
    esper.add_processor(burn, priority=1)
    esper.timed_process(dt=0.25)
    assert (sorted(esper.process_times), esper.get_processor(burn).priority) == (["Gauge", "burn"], 1)
    esper.remove_processor(burn)
    esper.process(0.25)
    assert readings == [1, 0.75, 0.75, 0.75]


def test_processors_see_what_systems_spawn_and_despawn():
    spent, full = esper.create_entity(Label(), Fuel(0)), esper.create_entity(Label(), Fuel())
    esper.add_processor(burn_out)
    assert len(esper.get_component(Label)) == 2
    esper.process()
    assert [entity for entity, _ in esper.get_component(Label)] == [full]
    assert (esper.entity_exists(spent), esper.get_component(Ash), esper.create_entity()) == (False, [(3, Ash())], 4)


def test_the_component_of_an_entity_that_a_system_despawned_hears_no_more():
    ear = Ear()
    heard = ear.heard
    esper.set_handler("hit", ear.hear)
    esper.create_entity(ear, Fuel(0))
    del ear
    esper.add_processor(burn_out)
    esper.process()
    esper.dispatch_event("hit")
    assert heard == []


def test_an_entity_that_waits_to_be_deleted_may_be_despawned_first():
    entity = esper.create_entity(Fuel())
    esper.delete_entity(entity)
    esper.talos_world().despawn(esper.handle_of(entity))
    esper.process()
    assert list(esper.get_entities()) == []


def test_changes_inside_a_loop_over_the_worlds_query_show_when_it_ends():
    first, second = esper.create_entity(Fuel()), esper.create_entity(Fuel())
    for handle, _ in esper.talos_world().query(Fuel):
        if handle == esper.handle_of(first):
            esper.add_component(first, Ash())
            esper.add_component(first, Label("a"))
            esper.delete_entity(second, immediate=True)
            esper.create_entity(Ash(), Label("b"))
            esper.talos_world().spawn()
            assert not esper.entity_exists(second)
    assert esper.get_components(Label, Ash) == [(1, (Label("a"), Ash())), (3, (Label("b"), Ash()))]
    assert list(esper.get_entities()) == [1, 3, 4]


def test_a_system_that_takes_dt_says_so_when_there_is_none():
    esper.add_processor(burn)
    with pytest.raises(TalosError, match=r"burn takes dt; call esper.process\(dt\)"):
        esper.process()


def test_a_value_that_does_not_fit_its_column_makes_no_entity():
    with pytest.raises(TalosError, match=r"Fuel\.left: must be a number"):
        esper.create_entity(Label(), Fuel("lots"))
    assert (esper.get_component(Label), esper.create_entity()) == ([], 1)


def test_a_plain_object_cannot_stand_in_for_a_declared_class():
    with pytest.raises(TalosError, match="cannot hold a Label"):
        esper.add_component(esper.create_entity(), Label(), type_alias=Fuel)


EDITS = {
    "create": lambda world, handle: esper.create_entity(Label(), Fuel()),
    "add": lambda world, handle: esper.add_component(esper.entity_of(handle), Fuel()),
    "take": lambda world, handle: esper.try_remove_component(esper.entity_of(handle), Fuel),
    "delete": lambda world, handle: esper.delete_entity(esper.entity_of(handle), immediate=True),
    "spawn": lambda world, handle: world.spawn(Fuel()),
    "give": lambda world, handle: world.add(handle, Fuel()),
    "remove": lambda world, handle: world.remove(handle, Fuel),
    "despawn": lambda world, handle: world.despawn(handle),
    "read": lambda world, handle: esper.get_component(Fuel),
}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(EDITS)), st.integers(0, 2)), max_size=20))
def test_esper_and_the_world_agree_whichever_of_them_was_changed(edits):
    world = esper.talos_world()
    esper.clear_database()
    before = world._spawned
    for name, pick in edits:
        handles = world.handles().tolist() or [world.spawn()]
        EDITS[name](world, handles[pick % len(handles)])
    assert list(esper.get_entities()) == (world._serials(world.handles()) - before).tolist()
    fuelled = [esper.handle_of(entity) for entity, _ in esper.get_component(Fuel)]
    assert sorted(fuelled) == sorted(world.query(Fuel).handles().tolist())

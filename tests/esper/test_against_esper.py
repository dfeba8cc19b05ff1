"""Every call is made on esper and on talos.esper, and must return the same thing or raise the same type."""

import inspect
from contextlib import ExitStack
from dataclasses import dataclass
from types import ModuleType

import esper as real
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import talos
from talos import esper


@dataclass
class Armour:
    value: int


class Plate(Armour): ...


@dataclass(slots=True)
class Name:
    value: int


@talos.component
class Charge:
    value: int


CLASSES = [Armour, Plate, Name, Charge]
classes = st.sampled_from(CLASSES)
values = st.builds(lambda cls, value: cls(value), classes, st.integers(0, 99))
entities, names, small = st.integers(0, 6), st.sampled_from(["one", "two", "three"]), st.integers(0, 2)


def comparable(result):
    """A plain component must be the very same object; a declared one comes back as a view of the same value."""
    if isinstance(result, list | tuple):
        return type(result), [comparable(item) for item in result]
    if isinstance(result, Charge):
        return "charge", result.value
    return id(result) if isinstance(result, Armour | Name) else result


def processors_for(library, log):
    class Reaper(library.Processor):
        def process(self, *args, **kwargs):
            log.append((type(self).__name__, self.priority, args, kwargs))
            for entity, _ in sorted(library.get_component(Name))[:1]:
                library.delete_entity(entity)

    class Sower(Reaper):
        def process(self, *args, **kwargs):
            log.append(("Sower", self.priority, library.create_entity()))

    return [Reaper, Sower, library.Processor]


class Side:
    def __init__(self, library):
        self.library, self.log = library, []
        self.processors = processors_for(library, self.log)
        self.handlers = [self.handler(number) for number in range(3)]

    def handler(self, number):
        log = self.log
        return lambda *args: log.append((number, args))


class Twins(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.sides, self.games = [Side(real), Side(esper)], ExitStack()
        self.call("switch_world", "one")

    def teardown(self):
        self.games.close()
        self.call("switch_world", "test")
        for side in self.sides:
            for name in {"one", "two", "three"}.intersection(side.library.list_worlds()):
                side.library.delete_world(name)

    def both(self, act):
        outcomes = []
        for side in self.sides:
            try:
                outcomes.append(comparable(act(side.library, side)))
            except Exception as error:
                outcomes.append(type(error))
        assert outcomes[0] == outcomes[1]

    def call(self, name, *args, **kwargs):
        self.both(lambda library, _: getattr(library, name)(*args, **kwargs))

    def clear_the_unknown(self):
        # esper stays broken after this KeyError, and talos.esper does not; only the error itself is compared.
        if real._dead_entities.difference(real._entities):
            self.call("clear_dead_entities")
            real._dead_entities.intersection_update(real._entities)
            real.clear_dead_entities()
            real.clear_cache()

    @initialize(crowd=st.lists(st.lists(st.builds(Armour, small) | st.builds(Name, small), max_size=2), max_size=4))
    def populate(self, crowd):
        for parts in crowd:
            self.call("create_entity", *parts)

    @rule(parts=st.lists(values, max_size=3))
    def create(self, parts):
        self.call("create_entity", *parts)

    @rule(entity=entities, immediate=st.booleans())
    def delete(self, entity, immediate):
        self.call("delete_entity", entity, immediate=immediate)

    @rule(entity=entities, value=values, aliased=st.booleans())
    def add(self, entity, value, aliased):
        alias = Armour if aliased and isinstance(value, Plate) else None
        self.call("add_component", entity, value, type_alias=alias)
        if entity not in real._entities:  # esper has listed it before raising
            listed = real._components[alias or type(value)]
            listed.discard(entity)

    @rule(entity=entities, cls=classes, name=st.sampled_from(["remove_component", "try_remove_component"]))
    def remove(self, entity, cls, name):
        self.call(name, entity, cls)

    @rule(entity=entities, some=st.lists(classes, max_size=3))
    def ask_for_several(self, entity, some):
        self.call("has_components", entity, *some)
        self.call("try_components", entity, *some)
        self.both(lambda library, _: sorted(library.get_components(*some), key=lambda row: row[0]))

    @rule(name=st.sampled_from(["clear_cache", "clear_database", "clear_dead_entities"]))
    def clear(self, name):
        self.clear_the_unknown()
        self.call(name)

    @rule(kind=small, priority=small)
    def add_processor(self, kind, priority):
        self.both(lambda library, side: library.add_processor(side.processors[kind](), priority=priority))

    @rule(kind=small)
    def remove_processor(self, kind):
        self.both(lambda library, side: library.remove_processor(side.processors[kind]))

    @rule(name=st.sampled_from(["process", "timed_process"]), dt=small)
    def process(self, name, dt):
        self.clear_the_unknown()
        self.call(name, dt, paused=False)

    @rule(name=names, number=small, verb=st.sampled_from(["set_handler", "remove_handler"]))
    def handle(self, name, number, verb):
        self.both(lambda library, side: getattr(library, verb)(name, side.handlers[number]))

    @rule(number=small)
    def let_a_handler_die(self, number):
        for side in self.sides:
            current = side.library.current_world
            for world in {"one", "two", "three"}.intersection(side.library.list_worlds()) - {current}:
                side.library.switch_world(world)  # esper would look for it in the wrong world
                for name in list(side.library.event_registry):
                    side.library.remove_handler(name, side.handlers[number])
            side.library.switch_world(current)
            side.handlers[number] = side.handler(number)

    @rule(name=names, value=small)
    def dispatch(self, name, value):
        self.call("dispatch_event", name, value)
        for side in self.sides:
            side.log.sort()  # esper calls handlers in no order

    @rule(name=names)
    def switch_world(self, name):
        self.call("switch_world", name)

    @rule(name=names)
    def delete_world(self, name):
        if name not in getattr(self, "attached", ()):
            for side in self.sides if name != real.current_world and name in real.list_worlds() else ():
                current = side.library.current_world
                side.library.switch_world(name)
                side.library.event_registry.clear()  # as above
                side.library.switch_world(current)
            self.call("delete_world", name)

    @rule()
    def attach(self):
        if not hasattr(self, "attached"):
            self.attached = [esper.current_world]
            esper.attach(self.games.enter_context(talos.Game()))

    @invariant()
    def they_hold_the_same(self):
        self.both(lambda library, side: (library.current_world, side.log[:], side.log.clear()))
        self.both(lambda library, _: (library.list_worlds()[-1], sorted(library.process_times)))
        self.both(lambda library, _: sorted((name, len(each)) for name, each in library.event_registry.items()))
        self.both(lambda library, side: [getattr(library.get_processor(p), "priority", None) for p in side.processors])
        self.both(lambda library, _: list(library.get_entities()))
        for cls in CLASSES:
            self.both(lambda library, _, cls=cls: sorted(library.get_component(cls), key=lambda row: row[0]))
        for entity in range(7):
            self.call("entity_exists", entity)
            self.both(lambda library, _, entity=entity: declared_last(library.components_for_entity(entity)))
            for cls in CLASSES:
                for name in ("component_for_entity", "has_component", "try_component"):
                    self.call(name, entity, cls)


def declared_last(parts):
    return type(parts)(sorted(parts, key=lambda part: isinstance(part, Charge)))


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # esper's, as its handlers die
def test_any_run_of_calls_does_what_it_does_in_esper():
    quick = settings(max_examples=60, stateful_step_count=40, derandomize=True, deadline=None, database=None)
    run_state_machine_as_test(Twins, settings=quick)


PUBLIC = [
    name
    for name, value in vars(real).items()
    if not name.startswith("_") and name not in ("annotations", "inf") and not isinstance(value, ModuleType)
]


def test_no_public_name_of_esper_is_missing():
    assert set(esper.__all__) - {"attach", "entity_of", "handle_of", "talos_world"} == set(PUBLIC)
    assert [name for name in esper.__all__ if not hasattr(esper, name)] == []


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(getattr(real, name))])
def test_a_function_takes_the_same_arguments(name):
    ours, theirs = (inspect.signature(getattr(library, name)).parameters.values() for library in (esper, real))
    assert [(p.name, p.kind, p.default) for p in ours] == [(p.name, p.kind, p.default) for p in theirs]

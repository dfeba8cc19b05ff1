"""Holds a world against a plain model: a dict of dicts."""

import copy
import dataclasses

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import talos
from talos import Vec3


@talos.component
class Number:
    n: int = 0


@talos.component
class Place:
    at: Vec3 = Vec3()
    seen: bool = False


@talos.component
class Words:
    text: str = ""
    size: float = 0.0


@talos.component
class Mark: ...


@talos.system(without=[Mark])
def evolve(number: Number, me: talos.Self):
    number.n += 1
    if number.n % 4 == 0:
        me.despawn()
    elif number.n % 4 == 1:
        me.add(Place(Vec3(number.n, 0, 0)), Words(size=2))
    elif number.n % 4 == 2:
        me.remove(Words)
        me.spawn(Mark(), Number(-number.n))


CLASSES = [Number, Place, Words, Mark]
small = st.integers(-9, 9)
values = st.one_of(
    st.builds(Number, small),
    st.builds(Place, st.tuples(small, small, small), st.booleans()),
    st.builds(Words, st.text(max_size=2), small),
    st.builds(Mark),
)
bundles = st.lists(values, unique_by=type)
picks = st.integers(0, 999)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world, self.model, self.gone, self.saved = talos.World(), {}, [], None

    def pick(self, *numbers):
        return [list(self.model)[number % len(self.model)] for number in numbers]

    def born(self, handle, bundle):
        assert handle not in self.model and handle not in self.gone
        self.model[int(handle)] = {type(value): copy.copy(value) for value in bundle}

    def died(self, handle):
        if self.model.pop(handle, None) is not None:
            self.gone.append(handle)

    @rule(bundle=bundles)
    def spawn(self, bundle):
        self.born(self.world.spawn(*bundle), bundle)

    @rule(count=st.integers(0, 20), bundle=bundles)
    def spawn_batch(self, count, bundle):
        for handle in self.world.spawn_batch(count, *bundle).handles:
            self.born(handle, bundle)

    @precondition(lambda self: self.model)
    @rule(
        changes=st.lists(
            st.tuples(st.sampled_from("ard"), st.lists(picks, min_size=1), values, st.booleans()), max_size=4
        ),
        in_a_loop=st.booleans(),
    )
    def change(self, changes, in_a_loop):
        changes = [(op, self.pick(*numbers), value, batch) for op, numbers, value, batch in changes]
        loop = iter(self.world.query() if in_a_loop else ())
        next(loop, None)
        for op, handles, value, batch in changes:
            handles = [handle for handle in handles if in_a_loop or handle in self.model]  # noqa: PLW2901
            for target in [np.array(handles, np.int64)] if batch else handles:
                {
                    "a": lambda: self.world.add(target, value),  # noqa: B023
                    "r": lambda: self.world.remove(target, type(value)),  # noqa: B023
                    "d": lambda: self.world.despawn(target),  # noqa: B023
                }[op]()
            for handle in handles:
                if op == "d":
                    self.died(handle)
                elif op == "a":
                    self.model.get(handle, {})[type(value)] = copy.copy(value)
                else:
                    self.model.get(handle, {}).pop(type(value), None)
        list(loop)

    @precondition(lambda self: self.model)
    @rule(number=picks, value=values)
    def write(self, number, value):
        [handle] = self.pick(number)
        if type(value) in self.model[handle]:
            self.model[handle][type(value)] = value
            for field in dataclasses.fields(value):
                setattr(self.world.get(handle, type(value)), field.name, getattr(value, field.name))

    @rule()
    def run_a_kernel(self):
        order, known, spawned = self.world.query(Number, without=[Mark]).handles().tolist(), set(self.model), []
        self.world.run(evolve)
        for handle in order:
            held = self.model[handle]
            n = held[Number].n + 1
            held[Number] = Number(n)
            if n % 4 == 0:
                self.died(handle)
            elif n % 4 == 1:
                held.update({Place: Place((n, 0, 0)), Words: Words(size=2)})
            elif n % 4 == 2:
                held.pop(Words, None)
                spawned.append([Mark(), Number(-n)])
        for handle, bundle in zip([h for h in self.world.handles().tolist() if h not in known], spawned, strict=True):
            self.born(handle, bundle)

    @rule()
    def save(self):
        self.saved = self.world.save(), copy.deepcopy(self.model), list(self.gone)

    @precondition(lambda self: self.saved)
    @rule()
    def load(self):
        self.world.load(self.saved[0])
        self.model, self.gone = copy.deepcopy(self.saved[1:])

    @invariant()
    def agrees(self):
        world = self.world
        assert (len(world), world.handles().tolist()) == (len(self.model), list(self.model))
        for cls in CLASSES:
            assert dict(world.query(cls)) == {handle: held[cls] for handle, held in self.model.items() if cls in held}
        for handle in self.gone[-3:]:
            with pytest.raises(talos.DeadEntityError):
                world.get(handle, Number)


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=60, stateful_step_count=30, derandomize=True, deadline=None, database=None)

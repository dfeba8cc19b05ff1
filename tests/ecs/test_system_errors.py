import math
import random
import re
import time

import numpy as np
import pytest

import talos
from talos import Array, Events, Handle, Lookup, Near, Self, Transform, Vec3


@talos.component
class Thing:
    hp: float = 1.0
    n: int = 0
    other: Handle = 0
    label: str = ""


@talos.resource
class Store:
    total: float = 0.0
    items: Array[int] = (1, 2, 3)


@talos.event
class Ping:
    n: int = 0


LEDGER = {"a": 1}
TABLE = np.arange(4)
score = 0


def typo(t: Transform):
    t.postion += Vec3(1, 0, 0)  # here


def typo_in_a_write(t: Transform):
    t.sclae = Vec3(1, 1, 1)  # here


def inner(t):
    return t.position.lenght()  # here


def typo_in_a_helper(t: Transform, thing: Thing):
    thing.hp = inner(t)


def one_axis(t: Transform):
    t.position.x += 1  # here


def one_axis_by_index(t: Transform):
    t.position[0] = 1  # here


def object_field(thing: Thing):
    thing.n = len(thing.label)  # here


def float_into_int(thing: Thing):
    thing.n = thing.hp * 2  # here


def number_into_vector(t: Transform):
    t.scale = 2.0  # here


def vector_plus_number(t: Transform):
    t.position = t.position + 1  # here


def wrong_argument(t: Transform, thing: Thing):
    thing.hp = t.position.distance(3)  # here


def stdlib_random(thing: Thing):
    thing.hp = random.random()  # here


def numpy_random(thing: Thing):
    thing.hp = np.random.rand()  # noqa: NPY002  # here


def wall_clock(thing: Thing):
    thing.hp = time.time()  # here


def printing(thing: Thing):
    print(thing.hp)  # here


def global_dict(thing: Thing):
    thing.n = LEDGER["a"]  # here


def global_write(thing: Thing):
    global score  # noqa: PLW0603
    score = thing.n  # here


def constant_write(thing: Thing):
    TABLE[0] = thing.n  # here


def undefined(thing: Thing):
    thing.hp = speed  # noqa: F821  # here


def local_list(thing: Thing):
    items = [1, 2]  # here
    thing.n = items[thing.n]


def new_array(thing: Thing):
    thing.hp = np.zeros(3)[0]  # here


def raw_pointer(thing: Thing, store: Store):
    thing.n = store.items.ctypes.data  # here


def two_types(t: Transform, thing: Thing):
    value = t.position if thing.n else 0.0  # here
    t.position = value


def forever(n):
    return forever(n - 1)  # here


def recursion(thing: Thing):
    thing.n = forever(3)


def class_for_instance(_: Thing, me: Self):
    me.add(Transform)  # here


def unknown_keyword(_: Thing, me: Self):
    me.spawn(Transform(pos=(1, 2, 3)))  # here


def neighbour_write(t: Transform, crowd: Near[Transform]):
    for _, other in crowd.within(t.position, 1):
        other.position = t.position  # here


def event_write(pings: Events[Ping]):
    for ping in pings:
        ping.n = 1  # here


def dead_lookup(thing: Thing, things: Lookup[Thing]):
    thing.hp = things[thing.other].hp  # here


def lacking_lookup(thing: Thing, me: Self, others: Lookup[talos.Velocity]):
    thing.hp = others[me.handle].linear.x  # here


def past_an_array(thing: Thing, store: Store):
    store.items[thing.n + 3] = 1  # here


def before_an_array(thing: Thing, store: Store):
    thing.n = store.items[thing.n - 4]  # here


def entry(index):
    return TABLE[index]  # here


def past_a_constant(thing: Thing):
    thing.n = entry(thing.n + 4)


def past_a_tuple(thing: Thing):
    thing.n = (1, 2)[thing.n + 2]  # here


def past_a_vector(t: Transform, thing: Thing):
    thing.hp = t.position[thing.n + 3]  # here


def past_the_events(thing: Thing, pings: Events[Ping]):
    thing.n = pings[0].n  # here


def own_exception(thing: Thing):
    if thing.hp > 0:
        raise ValueError("too healthy")  # here


def unassigned(thing: Thing, things: Lookup[Thing]):
    if thing.other in things:
        victim = things[thing.other]
    victim.hp = 0  # here


def after_an_empty_loop(thing: Thing, pings: Events[Ping]):
    for ping in pings:  # noqa: B007
        pass
    thing.n = ping.n  # here


def still_none(thing: Thing, things: Lookup[Thing]):
    victim = None
    if thing.other in things:
        victim = things[thing.other]
    victim.hp = 0  # here


def generator(t: Transform, thing: Thing, crowd: Near[Transform]):
    thing.n = sum(1 for _ in crowd.within(t.position, 1))  # here


def true_vector(t: Transform, thing: Thing):
    if t.position:  # here
        thing.n = 1


def named_exception(thing: Thing):
    try:
        thing.n = TABLE[thing.n]
    except IndexError:  # here
        thing.n = 0


def sequence_pattern(thing: Thing):
    match thing.n, thing.other:
        case (0, 0):  # here
            thing.n = 1


def missing_maths(t: Transform, thing: Thing):
    thing.hp = math.dist(t.position, t.scale)  # here


def mixed_loop(thing: Thing):
    for step in (1, 2.5):  # here
        thing.hp += step


def negative_power(thing: Thing):
    thing.hp = 2 ** (thing.n - 1)  # here


def index_from_infinity(thing: Thing, store: Store):
    store.items[int(thing.hp * math.inf)] = 1  # here


def index_from_an_overflow(thing: Thing, store: Store):
    store.items[abs(thing.n) + 2**62 + 2**62] = 1  # here


def numbered(vector):
    return enumerate(vector)


def escaping_iterator(t: Transform, thing: Thing):
    for at, axis in numbered(t.scale):  # here
        thing.hp += at * axis


MISTAKES = {
    escaping_iterator: "returns an iterator",
    true_vector: "neither true nor false",
    named_exception: "catch Exception",
    sequence_pattern: "other patterns with `if`",
    missing_maths: "`dist` cannot be compiled",
    mixed_loop: "give its items one type",
    negative_power: r"2\.0 \*\* n",
    index_from_infinity: "IndexError",
    index_from_an_overflow: "IndexError",
    unassigned: "`victim` has no value yet",
    after_an_empty_loop: "`ping` has no value yet",
    still_none: "got None",
    generator: "write a `for` loop",
    typo: 'no field "postion"; did you mean "position"',
    typo_in_a_write: 'did you mean "scale"',
    typo_in_a_helper: 'in inner: a Vec3 has no "lenght"; did you mean "length"',
    one_axis: "with_x",
    one_axis_by_index: "with_x",
    object_field: "Thing.label holds Python objects",
    float_into_int: r"Thing.n holds int.*int\(",
    number_into_vector: "Transform.scale holds Vec3, and cannot take float",
    vector_plus_number: r"`\+` cannot take \(Vec3, int\)",
    wrong_argument: r"distance\(\) cannot take \(Vec3, int\)",
    stdlib_random: r"me.random\(\)",
    numpy_random: r"me.random\(\)",
    wall_clock: "count time with dt",
    printing: "TALOS_JIT=0",
    global_dict: "`LEDGER` is a dict.*resource",
    global_write: "keep it in a resource",
    constant_write: "is a constant",
    undefined: "`speed` is not defined",
    local_list: "cannot make lists",
    new_array: "`np.zeros` cannot be compiled",
    raw_pointer: 'no "ctypes"',
    two_types: "on one path",
    recursion: "calls itself",
    class_for_instance: r"not the class: Transform\(\)",
    unknown_keyword: "pos",
    neighbour_write: "through a Lookup",
    event_write: "emit another",
    dead_lookup: "despawned.*`handle in things`",
    lacking_lookup: "has no Velocity",
    past_an_array: "IndexError",
    before_an_array: "IndexError",
    past_a_constant: "in entry: IndexError",
    past_a_tuple: "IndexError",
    past_a_vector: "IndexError",
    past_the_events: "IndexError",
    own_exception: "ValueError: too healthy",
}


@pytest.mark.parametrize("function", MISTAKES, ids=lambda function: function.__name__)
def test_a_mistake_is_reported_at_its_line_with_a_remedy(world, function):
    world.set_resource(Store())
    world.spawn(Transform(), Thing())
    with pytest.raises(talos.TalosError, match=MISTAKES[function]) as caught:
        world.run(talos.system(function))
    file, line = re.match(r"(.*):(\d+): in ", str(caught.value)).groups()
    with open(file, encoding="utf-8") as source:  # noqa: PTH123
        assert source.readlines()[int(line) - 1].endswith("# here\n")
    assert "numba" not in str(caught.value).lower()
    assert len(str(caught.value)) < 500


def unannotated(t): ...
def twice(a: Thing, b: Thing): ...
def two_floats(thing: Thing, dt: float, speed: float): ...
def tuned(thing: Thing, speed: float = 5.0): ...
def bare_event(ping: Ping): ...
def nowhere(crowd: Near[Thing]): ...
def starred(*things: Thing): ...


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (unannotated, 'parameter "t": annotate it'),
        (twice, r"Lookup\[Thing\]"),
        (two_floats, "dt and speed"),
        (tuned, "never its default"),
        (bare_event, "Events"),
        (nowhere, "needs a `position`"),
        (starred, "no `"),
    ],
)
def test_a_bad_signature_is_refused_where_it_is_declared(function, words):
    with pytest.raises(talos.CompileError, match=f"test_system_errors.py:.*{words}"):
        talos.system(function)


def writes_a_resource(thing: Thing, store: Store):
    store.total += thing.hp


def writes_another(thing: Thing, things: Lookup[Thing]):
    things[thing.other].hp = 0


def reads_what_it_writes(thing: Thing, things: Lookup[Thing]):
    thing.hp = things[thing.other].hp


@pytest.mark.parametrize("function", [writes_a_resource, writes_another, reads_what_it_writes])
def test_a_parallel_system_that_would_race_is_refused(world, function):
    with pytest.raises(talos.CompileError, match="depend on the threads"):
        world._prepare(talos.system(parallel=True)(function))


def test_changes_asked_for_before_an_error_are_made(either):
    @talos.system
    def fail(thing: Thing, me: Self):
        if thing.n:
            raise talos.TalosError("stop")
        me.despawn()

    first, second = either.spawn(Thing()), either.spawn(Thing(n=1))
    with pytest.raises(talos.TalosError, match="stop"):
        either.run(fail)
    assert (first in either, second in either) == (False, True)


def test_a_plain_function_is_not_taken_for_a_system(world):
    with pytest.raises(talos.TalosError, match=r"@talos\.system"):
        world.run(typo)


def test_a_system_that_writes_is_kept_out_of_the_draw_phase(game):
    with pytest.raises(talos.CompileError, match='use "late"'):
        game.add_system(talos.system(writes_a_resource), phase="draw")

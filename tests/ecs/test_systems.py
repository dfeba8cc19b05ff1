import enum
import math
from typing import Annotated, Literal

import numpy as np
import pytest

import talos
from talos import Array, Events, Handle, Lookup, Near, Quat, Self, Shared, Transform, Vec2, Vec3, Velocity


@talos.component
class Health:
    hp: float = 100.0
    most: float = 100.0

    def heal(self, amount=1.0):
        self.hp = min(self.most, self.hp + amount)

    @property
    def share(self):
        return self.hp / self.most


@talos.component
class Frozen: ...


@talos.component
class Count:
    n: int = 0
    odd: bool = False


class Mood(enum.Enum):
    CALM = "calm"
    ANGRY = "angry"


class Rank(enum.IntEnum):
    PAWN = 1
    KING = 9


@talos.component
class Unit:
    mood: Mood = Mood.CALM
    rank: Rank = Rank.PAWN
    team: Literal["red", "blue"] = "red"
    name: Annotated[str, Shared] = "nobody"


@talos.component
class Target:
    entity: Handle = 0


@talos.component
class Notes:
    lines: list[str] = ["first"]  # noqa: RUF012
    pages: int = 1


@talos.component
class Dot:
    position: Vec2 = Vec2()


@talos.resource
class Tally:
    total: float = 0.0
    runs: int = 0


@talos.resource
class Route:
    points: Array[Vec3]
    visits: Array[int]


@talos.event
class Hit:
    target: Handle = 0
    damage: float = 0.0


def hps(world):
    return [world.get(handle, Health).hp for handle in world.handles() if world.has(handle, Health)]


def test_a_system_visits_every_matching_table(either):
    @talos.system(without=[Frozen])
    def move(t: Transform, v: Velocity, dt: float):
        t.position += v.linear * dt

    extras = [(), (Health(),), (Frozen(),)]
    handles = [either.spawn(Transform(), Velocity(linear=(2, 0, 0)), *extra) for extra in extras]
    either.run(move, dt=0.5)
    late = either.spawn(Transform(), Velocity(linear=(2, 0, 0)), Count())
    either.run(move, dt=0.5)
    assert [either.get(handle, Transform).position.x for handle in (*handles, late)] == [2, 2, 0, 1]


def test_with_narrows_a_system_by_a_tag(either):
    @talos.system(with_=[Frozen])
    def chill(health: Health):
        health.hp -= 1

    either.spawn(Health())
    either.spawn(Health(), Frozen())
    either.run(chill)
    assert hps(either) == [100, 99]


def test_ints_and_bools_are_read_and_written(either):
    @talos.system
    def count(c: Count):
        c.n += 2**40 + 1
        c.odd = c.n % 2 == 1 and not c.odd

    handle = either.spawn(Count())
    either.run(count)
    assert either.get(handle, Count) == Count(2**40 + 1, True)


def test_enums_literals_and_shared_names_are_compared_and_assigned(either):
    @talos.system
    def promote(unit: Unit):
        if unit.mood is Mood.CALM and unit.team == "red" and unit.mood in (Mood.CALM, Mood.ANGRY):
            unit.mood, unit.team = Mood.ANGRY, "blue"
            unit.rank = Rank.KING if unit.rank < Rank.KING else Rank.PAWN
        unit.name = "Zoë ♛" if unit.rank == Rank.KING else "pawn"

    changed, kept = either.spawn(Unit()), either.spawn(Unit(team="blue"))
    either.run(promote)
    assert either.get(changed, Unit) == Unit(Mood.ANGRY, Rank.KING, "blue", "Zoë ♛")
    assert either.get(kept, Unit) == Unit(team="blue", name="pawn")


def test_a_system_with_no_component_runs_once(either):
    @talos.system
    def tick(tally: Tally):
        tally.runs += 1

    either.set_resource(Tally())
    either.spawn_batch(5, Health())
    either.run(tick)
    assert either.resource(Tally).runs == 1


def test_a_system_adds_up_into_a_resource(either):
    @talos.system
    def total(health: Health, tally: Tally):
        tally.total += health.hp

    either.set_resource(Tally())
    either.spawn_batch(40, Health(hp=2))
    either.run(total)
    assert either.resource(Tally).total == 80


def test_a_missing_resource_is_named_with_the_remedy(either):
    @talos.system
    def tick(tally: Tally):
        tally.runs += 1

    with pytest.raises(talos.MissingComponentError, match=r"test_systems.py.*set_resource\(Tally"):
        either.run(tick)


def test_a_resource_holds_arrays(either):
    @talos.system
    def walk(t: Transform, route: Route):
        for at, point in enumerate(route.points):
            t.position += point
            route.visits[at] += 1

    either.set_resource(Route(points=[(1, 0, 0), (0, 2, 0)], visits=[0, 5]))
    handle = either.spawn(Transform())
    either.run(walk)
    either.resource(Route).points = np.array([[0, 0, 3]])
    either.run(walk)
    assert either.get(handle, Transform).position == (1, 2, 3)
    assert either.resource(Route).visits.tolist() == [2, 6]


def clamp(value, low=0.0, high=1.0):
    return max(low, min(high, value))


class Tuning:
    GAIN = 3
    STEPS = (1, 2.5)
    TABLE = np.array([[1, 2], [3, 4]])


def test_a_system_calls_helpers_methods_and_math_and_reads_constants(either):
    @talos.system
    def mend(health: Health, c: Count):
        health.heal()
        health.heal(amount=clamp(math.sqrt(health.share) * 100, high=Tuning.GAIN))
        c.n = int(sum(Tuning.STEPS) * 2) + Tuning.TABLE[1, c.n] + Tuning.TABLE[0][1] + math.floor(math.pi)

    handle = either.spawn(Health(hp=10), Count())
    either.run(mend)
    assert (either.get(handle, Health).hp, either.get(handle, Count).n) == (14, 7 + 3 + 2 + 3)


def test_systems_from_one_factory_keep_their_own_constants(either):
    def healer(amount):
        @talos.system
        def heal(health: Health):
            health.hp += amount

        return heal

    either.spawn(Health(hp=0))
    for amount in (1, 10):
        either.run(healer(amount))
    assert hps(either) == [11]


def test_a_kernel_despawns_spawns_adds_and_removes_in_order(either):
    spark = Unit(name="spark")

    @talos.system
    def live(health: Health, t: Transform, me: Self):
        if health.hp <= 0:
            me.spawn(t, Count(n=int(t.position.x)), spark, Notes(pages=7))
            me.despawn()
            me.add(Frozen())  # too late: it is gone by then
        else:
            me.add(Frozen(), Count(n=1))
            me.remove(Frozen, Health)
            me.add(Count(n=2))

    for x in range(40):
        either.spawn(Health(hp=x % 2), Transform(position=(x, 0, 0)))
    either.run(live)
    survivors, sparks = either.handles()[:20], either.handles()[20:]
    assert {tuple(either.components(handle)) for handle in survivors} == {(Count, Transform)}
    assert either.read(survivors, Count, "n").tolist() == [2] * 20
    assert either.read(sparks, Count, "n").tolist() == list(range(0, 40, 2))
    assert [either.get(sparks[3], cls) for cls in (Unit, Notes)] == [spark, Notes(["first"], 7)]
    assert either.get(sparks[3], Transform).position.x == 6


def test_a_kernel_changes_other_entities(either):
    @talos.system
    def curse(target: Target, c: Count, me: Self):
        if c.n:
            me.despawn(target.entity)
        else:
            me.add(Frozen(), to=target.entity)
            me.remove(Health, of=target.entity)

    doomed, cursed = either.spawn(Health()), either.spawn(Health())
    for target, n in ((doomed, 1), (cursed, 0), (0, 0), (doomed, 0)):
        either.spawn(Target(target), Count(n))
    either.run(curse)
    assert (doomed in either, either.components(cursed)) == (False, [Frozen])


def test_a_system_run_inside_a_loop_waits_for_the_loop(either):
    @talos.system
    def vanish(_: Health, me: Self):
        me.despawn()

    either.spawn_batch(3, Health())
    sizes = []
    for _ in either.query(Health):
        either.run(vanish)
        sizes.append(len(either))
    assert (sizes, len(either)) == ([3, 3, 3], 0)


@talos.system
def roll(health: Health, c: Count, me: Self):
    health.hp, health.most, c.n = me.random(), me.uniform(-2, 2), me.randint(1, 3)


def rolls(world, times=1):
    handles = world.spawn_batch(500, Health(), Count()).handles
    for _ in range(times):
        world.run(roll)
    return [world.read(handles, cls, name).tolist() for cls, name in ((Health, "hp"), (Health, "most"), (Count, "n"))]


def test_random_numbers_repeat_for_a_seed_and_differ_otherwise(either, monkeypatch):
    first = rolls(either)
    monkeypatch.setenv("TALOS_JIT", "1")
    assert first == rolls(talos.World(seed=3)) != rolls(talos.World(seed=4))
    assert first != rolls(talos.World(seed=3), times=2)
    assert np.histogram(first[0], 5, (0, 1))[0].min() > 70
    assert abs(np.corrcoef(first[0], first[1])[0, 1]) < 0.15
    assert set(first[2]) == {1, 2, 3}


def test_a_lookup_reads_and_writes_another_entity(either):
    @talos.system
    def bite(target: Target, c: Count, healths: Lookup[Health]):
        if target.entity in healths:
            victim = healths[target.entity]
            victim.hp -= 30
            c.n = int(victim.hp)

    prey, gone, stone = either.spawn(Health()), either.spawn(Health()), either.spawn()
    either.despawn(gone)
    biters = [either.spawn(Target(handle), Count()) for handle in (prey, gone, stone, 0, -5, 2**62, prey)]
    mark = either._mark()
    either.run(bite)
    assert either.read(biters, Count, "n").tolist() == [70, 0, 0, 0, 0, 0, 40]
    assert either.query(Health)._was_written(mark)


@talos.system
def census(t: Transform, c: Count, target: Target, crowd: Near[Transform, Health], me: Self):
    c.n = 0
    for _, other, health in crowd.within(t.position, 1.5):
        c.n += int(health.hp) if other.position.distance(t.position) < 1.6 else 1000
    target.entity = crowd.nearest(t.position, 1.5, skip=me.handle)


@pytest.mark.parametrize("spread", [(8, 8, 8), (12, 0, 12), (0, 0, 0), (1e4, 1, 1)])
def test_neighbours_are_exactly_those_within_the_radius(either, spread):
    points = np.random.default_rng(1).uniform(0, 1, (120, 3)).astype(np.float32) * np.float32(spread)
    points[0], points[1] = 1e9, np.nan
    handles = either.spawn_batch(120, Transform(), Health(hp=1), Count(), Target()).handles
    either.write(handles, Transform, "position", points)
    either.add(handles[::3], Frozen())
    either.run(census)
    distances = np.linalg.norm(points[:, None].astype(float) - points, axis=2)
    assert either.read(handles, Count, "n").tolist() == (distances <= 1.5).sum(axis=1).tolist()
    np.fill_diagonal(distances, np.inf)
    for row, nearest in enumerate(either.read(handles, Target, "entity")):
        least = np.nan_to_num(distances[row], nan=np.inf).min()
        assert distances[row, handles == nearest] == least if least <= 1.5 else nearest == 0


def test_neighbours_work_in_two_dimensions_and_among_nobody(either):
    @talos.system
    def look(c: Count, dots: Near[Dot]):
        for _ in dots.within((0, 0), 5):
            c.n += 1

    watcher = either.spawn(Count())
    either.run(look)
    for position in ((3, 4), (4, 4), (-1, 0)):
        either.spawn(Dot(position))
    either.run(look)
    assert either.get(watcher, Count).n == 2


@talos.system
def strike(target: Target, me: Self):
    me.emit(Hit(target.entity, damage=5))


@talos.system
def suffer(hits: Events[Hit], healths: Lookup[Health]):
    if hits:
        for hit in hits:
            healths[hit.target].hp -= hit.damage


@pytest.mark.parametrize("order", [(strike, suffer), (suffer, strike)])
def test_each_event_is_read_once_whichever_system_runs_first(either, order):
    victim = either.spawn(Health(hp=1000))
    either.spawn_batch(20, Target(victim))
    either.emit(Hit(victim, 1))
    for _ in range(3):
        for system in order:
            either.run(system)
        either.end_tick()
    either.run(suffer)
    assert hps(either) == [1000 - 1 - 3 * 20 * 5]


def test_what_kernels_emit_can_be_taken_once(either):
    @talos.system
    def shout(_: Health, me: Self):
        me.emit("landed")
        me.emit(Hit(damage=0.1))

    handle = either.spawn(Health())
    either.emit(Hit())
    either.run(shout)
    assert either._take_emitted() == [("hit", {"target": 0, "damage": 0.1}, handle), ("landed", None, handle)]
    assert either._take_emitted() == []
    assert len(either.events(Hit)) == 2


def test_a_changed_system_visits_only_what_differs_from_its_last_run(either):
    @talos.system(changed=[Health])
    def notice(health: Health, c: Count):
        c.n += 1
        health.most += 1  # its own writes do not wake it

    batch = either.spawn_batch(4, Health(), Count())
    either.run(notice)
    batch[Health].hp[1] = 5
    either.get(batch.handles[2], Health).hp = 100
    either.add(batch.handles[3], Frozen())
    either.run(notice)
    either.run(notice)
    assert either.read(batch.handles, Count, "n").tolist() == [1, 2, 1, 1]


def test_a_written_system_skips_the_tables_that_nobody_wrote(world):
    @talos.system(written=[Health])
    def notice(c: Count):
        c.n += 1

    hurt, idle = world.spawn(Health(), Count()), world.spawn(Health(), Count(), Frozen())
    world.run(notice)
    world.get(hurt, Health).hp = 1
    world.run(notice)
    world.run(notice)
    assert [world.get(handle, Count).n for handle in (hurt, idle)] == [2, 1]


def test_a_system_marks_only_the_columns_that_it_writes(world):
    @talos.system
    def spin(t: Transform, v: Velocity):
        t.rotation *= Quat.from_yaw(v.angular.y)

    world.spawn(Transform(), Velocity())
    query, mark = world.query(Transform, Velocity), world._mark()
    world.run(spin)
    assert (query._was_written(mark, Transform), query._was_written(mark, Velocity)) == (True, False)


def test_parallel_results_do_not_depend_on_the_thread_count(monkeypatch):
    @talos.system(parallel=True)
    def churn(t: Transform, health: Health, crowd: Near[Transform], me: Self):
        for _, other in crowd.within(t.position, 1):
            t.position += (t.position - other.position) * 0.1
        health.hp -= me.uniform(0, 90)
        if health.hp < 0:
            me.spawn(Transform(position=t.position), Health())
            me.emit(Hit(me.handle))
            me.despawn()

    def outcome(threads):
        monkeypatch.setenv("TALOS_THREADS", str(threads))
        world = talos.World()
        batch = world.spawn_batch(9000, Transform(), Health())
        batch[Transform].position = np.random.default_rng(2).uniform(0, 25, (9000, 3))
        world.add(batch.handles[::4], Frozen())
        for _ in range(3):
            world.run(churn)
        assert len(world.events(Hit)) > 1000
        return world.save()

    assert outcome(1) == outcome(2) == outcome(7)


def test_a_system_can_be_called_as_a_plain_function():
    @talos.system
    def hurt(health: Health, dt: float):
        health.hp -= dt

    health = Health()
    hurt(health, 4)
    assert health.hp == 96


def test_an_assignment_expression_compiles(either):
    @talos.system
    def aim(t: Transform, target: Target, crowd: Near[Transform, Health]):
        if found := crowd.nearest(t.position, 5):
            target.entity = found

    prey, hunter = either.spawn(Transform(), Health()), either.spawn(Transform(), Target())
    either.run(aim)
    assert either.get(hunter, Target).entity == prey


def test_neighbours_follow_every_kind_of_move(either):
    watcher, batch = either.spawn(Transform(), Count(), Target()), either.spawn_batch(3, Transform(), Health(hp=1))
    held, counts = batch[Transform].position, []
    for change in (
        lambda: None,
        lambda: held.__setitem__(0, 9),
        lambda: setattr(either.get(batch.handles[1], Health), "hp", 5),
        lambda: either.despawn(batch.handles[2]),
    ):
        change()
        either.run(census)
        counts.append(either.get(watcher, Count).n)
    assert counts == [3, 2, 6, 5]


def test_a_variable_may_be_assigned_on_some_paths_only(either):
    @talos.system
    def finish_off(target: Target, c: Count, healths: Lookup[Health]):
        weakest = None
        if target.entity in healths:
            weakest, bonus = healths[target.entity], 2
        if weakest is not None:
            weakest.hp = 0
            c.n = bonus

    prey = either.spawn(Health())
    hunters = [either.spawn(Target(handle), Count()) for handle in (0, prey)]
    either.run(finish_off)
    assert (hps(either), either.read(hunters, Count, "n").tolist()) == ([0], [0, 2])


@pytest.mark.parametrize("tables", [1, 2])
def test_a_parallel_search_gives_each_entity_what_a_serial_one_does(world, tables):
    def crowding(t: Transform, count: Count, crowd: Near[Transform]):
        for _ in crowd.within(t.position, 1.5):
            count.n += 1

    for extra in [[], [Frozen()]][:tables]:
        batch = world.spawn_batch(3000, Transform(), Count(), *extra)
        batch[Transform].position[:] = np.random.default_rng(len(extra)).uniform(0, 20, (3000, 3))
    world.run(talos.system(crowding))
    serial = world.read(world.handles(), Count, "n")
    world.run(talos.system(parallel=True)(crowding))
    assert (world.read(world.handles(), Count, "n") == 2 * serial).all()


def test_a_resources_array_cannot_be_freed_under_a_system(world):
    given = np.arange(3)
    world.set_resource(Route(points=[], visits=given))
    given.resize(10**6, refcheck=False)
    with pytest.raises(ValueError, match="own its data"):
        world.resource(Route).visits.resize(10**6, refcheck=False)
    assert world.resource(Route).visits.tolist() == [0, 1, 2]

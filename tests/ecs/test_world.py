import enum
import gc
import weakref
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
import numpy as np
import pytest

import talos
from talos import DeadEntityError, MissingComponentError, TalosError, Transform, Vec3, Velocity
from talos.ecs import schema_of


@talos.component
class Health:
    hp: float = 100.0


@talos.component
class Frozen: ...


class Mode(enum.Enum):
    WALK = "walk"
    FLY = "fly"


@talos.component
class Pet:
    name: str = "Rex"
    tricks: list[str] = []  # noqa: RUF012
    mode: Mode = Mode.WALK
    size: Literal["small", "large"] = "small"
    top_speed: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    legs: int = 4
    tame: Annotated[bool, talos.Runtime] = False


@talos.component
class Holder:
    thing: object = None


@talos.resource
class Wind:
    force: Vec3 = Vec3(0, 0, 0)


@dataclass
class Thing:
    n: int = 0


def test_a_view_is_an_instance_that_follows_its_entity(world):
    handle = world.spawn(Health(hp=1), Transform(position=(1, 2, 3)))
    view = world.get(handle, Health)
    world.spawn_batch(5000, Health(), Transform())
    world.add(handle, Frozen())
    view.hp += 1
    assert isinstance(view, Health)
    assert (world.get(handle, Health), repr(view)) == (Health(2), "Health(hp=2.0)")
    assert world.get(handle, Transform).position == Vec3(1, 2, 3)


def test_a_copy_stays_as_it_was(world):
    handle = world.spawn(Health(hp=1))
    kept, twin = world.copy(handle, Health), world.spawn(world.get(handle, Health))
    world.get(handle, Health).hp = 9
    assert (kept.hp, world.get(twin, Health).hp) == (1, 1)


@pytest.mark.parametrize(
    "use",
    [
        lambda world, handle, _: world.get(handle, Health),
        lambda world, handle, _: world.has(handle, Health),
        lambda world, handle, _: world.add(handle, Frozen()),
        lambda world, handle, _: world.add([handle], Frozen()),
        lambda world, handle, _: world.remove(handle, Health),
        lambda world, handle, _: world.read([handle], Health, "hp"),
        lambda _, __, view: view.hp,
        lambda _, __, view: setattr(view, "hp", 3.0),
    ],
)
def test_a_dead_handle_never_reaches_the_entity_that_took_its_place(world, use):
    old = world.spawn(Health(hp=1))
    view = world.get(old, Health)
    world.despawn(old)
    world.despawn(old)
    new = world.spawn(Health(hp=2))
    with pytest.raises(DeadEntityError):
        use(world, old, view)
    assert (old in world, world.components(new), world.get(new, Health).hp) == (False, [Health], 2)


@pytest.mark.parametrize("stranger", [0, -1, 7, 2**32 + 10**6, 2**63, 2**70, None, "player", 1.5])
def test_what_never_was_a_handle_is_not_in_the_world(world, stranger):
    world.spawn(Health())
    assert stranger not in world
    with pytest.raises(TalosError):
        world.get(stranger, Health)
    with pytest.raises(TalosError):
        world.add(stranger, Frozen())


def test_a_view_of_a_removed_component_says_so(world):
    handle = world.spawn(Health())
    view = world.get(handle, Health)
    world.remove(handle, Health, Frozen)
    with pytest.raises(MissingComponentError, match="no Health"):
        view.hp  # noqa: B018


def test_batches_are_added_to_removed_from_and_despawned(world):
    handles = world.spawn_batch(3000, Health(), Pet()).handles
    world.write(handles, Health, "hp", np.arange(3000))
    world.add(handles[::2], Velocity(linear=(1, 0, 0)))
    world.remove(handles[::3], Pet)
    world.despawn(np.concatenate([handles[::5], handles[::5]]))
    kept = np.arange(3000) % 5 != 0
    assert world.read(handles[kept], Health, "hp").tolist() == np.arange(3000)[kept].tolist()
    assert world.has(handles, Velocity).tolist() == (kept & (np.arange(3000) % 2 == 0)).tolist()
    assert len(world.query(Pet)) == (kept & (np.arange(3000) % 3 != 0)).sum()


def test_a_batch_with_one_dead_handle_changes_nothing(world):
    handles = world.spawn_batch(3, Health()).handles
    world.despawn(handles[2])
    with pytest.raises(DeadEntityError):
        world.add(handles, Frozen())
    assert len(world.query(Frozen)) == 0


def test_a_tables_own_handles_can_be_despawned(world):
    world.spawn_batch(10, Health())
    [(health,)] = world.query(Health).tables()
    world.despawn(health.handles)
    assert len(world) == 0


def test_each_entity_of_a_batch_has_its_own_objects(world):
    first, second = world.spawn_batch(2, Pet(tricks=["sit"])).handles
    world.get(first, Pet).tricks.append("beg")
    assert (world.get(second, Pet).tricks, Pet().tricks) == (["sit"], [])


@pytest.mark.parametrize("drop", [lambda w, h: w.despawn(h), lambda w, h: w.remove([h], Holder)])
def test_an_object_is_kept_through_moves_and_let_go_with_its_component(world, drop):
    thing = Thing()
    handle, watch = world.spawn(Holder(thing)), weakref.ref(thing)
    other = world.spawn(Holder("other"))
    world.add(handle, Frozen())
    world.remove(handle, Frozen)
    assert world.get(handle, Holder).thing is thing
    del thing
    drop(world, handle)
    assert (watch(), world.get(other, Holder).thing) == (None, "other")


def test_a_query_sees_what_was_added_after_it_first_ran(world):
    query = world.query(Health, without=[Frozen])
    handle = world.spawn(Transform())
    assert list(query) == []
    world.add(handle, Health(hp=3))
    assert list(query) == [(handle, Health(3))]


def test_changes_in_a_loop_wait_for_its_end_and_keep_their_order(world):
    handles = world.spawn_batch(10, Health()).handles
    visited = []
    for handle, _ in world.query(Health):
        visited.append(handle)
        world.despawn(handles[::-1][len(visited) - 1])
        child = world.spawn(Health(hp=1))
        world.get(child, Health).hp += 1
        world.add(child, Frozen())
        world.remove(child, Frozen)
        assert len(world.query(Health)) == 10
    assert visited == handles.tolist()
    assert [health.hp for _, health in world.query(Health, without=[Frozen])] == [2] * 10


@pytest.mark.parametrize("error", [None, KeyError])
def test_changes_are_made_however_a_loop_ends(world, error):
    def loop():
        for handle, _ in world.query(Health):
            world.despawn(handle)
            if error:
                raise error
            break

    world.spawn_batch(3, Health())
    try:
        loop()
    except KeyError:
        assert error
    assert len(world) == 2


def test_spawning_while_holding_a_tables_arrays_loses_no_write(world):
    handles = world.spawn_batch(16, Health()).handles
    for (health,) in world.query(Health).tables():
        hp = health.hp
        world.spawn_batch(1000, Health())
        hp -= 1
    assert world.read(handles, Health, "hp").tolist() == [99] * 16


def test_a_stale_array_is_safe_and_a_scattered_batch_says_so(world):
    batch = world.spawn_batch(16, Health())
    stale = batch[Health].hp
    world.spawn_batch(100_000, Health())
    world.despawn(batch.handles[0])
    gc.collect()
    stale[:] = 0
    assert world.read(batch.handles[1:], Health, "hp").tolist() == [100] * 15
    with pytest.raises(TalosError, match="moved apart"):
        batch[Health]


def test_an_array_counts_as_written_for_as_long_as_it_is_held(world):
    held, query = world.spawn_batch(4, Transform())[Transform].position[:, 1], world.query(Transform)
    assert query._was_written(world._mark())
    del held
    mark = world._mark()
    [(t,)] = query.tables(readonly=True)
    assert not t.position.flags.writeable
    assert not query._was_written(mark)


def test_a_changed_query_gives_each_change_once(world):
    first, second = world.spawn(Health()), world.spawn(Health())

    def changed():
        return [handle for handle, _ in world.query(Health, changed=[Health])]

    assert (changed(), changed()) == ([first, second], [])
    world.get(second, Health).hp = 1
    assert len(world.query(Health, changed=[Health])) == 1
    assert (changed(), changed()) == ([second], [])


def test_entity_order_is_spawn_order_whatever_the_table_or_slot(world):
    first, second, third = world.spawn(Health()), world.spawn(Frozen()), world.spawn(Health())
    world.despawn(first)
    fourth = world.spawn()
    assert world.handles().tolist() == [second, third, fourth]
    assert [world._by_serial(serial) for serial in (1, 4)] == [0, fourth]


def test_a_resource_has_one_live_view(world):
    with pytest.raises(MissingComponentError, match="set_resource"):
        world.resource(Wind)
    world.set_resource(Wind(force=(1, 0, 0)))
    wind = world.resource(Wind)
    world.set_resource(Wind(force=(2, 0, 0)))
    wind.force *= 2
    assert world.resource(Wind).force == (4, 0, 0)


def test_a_world_takes_hundreds_of_component_classes(world):
    tags = [talos.component(type(f"Tag{n}", (), {})) for n in range(200)]
    handle = world.spawn(Health(hp=7))
    for tag in tags:
        world.add(handle, tag())
    assert (len(world.components(handle)), world.get(handle, Health).hp) == (201, 7)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda w, _: w.spawn(Health), r"not the class: Health\(\)"),
        (lambda w, _: w.spawn(Thing()), "@talos.component"),
        (lambda w, _: w.spawn(Wind()), "@talos.resource"),
        (lambda w, _: w.spawn(Health(), Health()), "given twice"),
        (lambda w, _: w.spawn(Health(hp="full")), "Health.hp: must be a number"),
        (lambda w, _: w.spawn(Transform(position=(1, 2))), "Transform.position: must be 3 numbers"),
        (lambda w, _: w.spawn(Pet(size="smal")), 'did you mean "small"'),
        (lambda w, _: w.spawn(Pet(top_speed=0)), "above 0"),
        (lambda w, _: w.spawn(Pet(legs=2.5)), "whole number"),
        (lambda w, _: w.spawn(Pet(legs=2**64)), "64 bits"),
        (lambda w, _: w.spawn_batch(-1, Health()), "how many"),
        (lambda w, _: w.spawn_batch(10**12, Health()), "at most"),
        (lambda w, _: w.query(Health()), "not an instance"),
        (lambda w, h: w.add(h, Frozen(), Health(hp=None)), "Health.hp"),
        (lambda w, h: w.add(h, Frozen), "not the class"),
        (lambda w, h: w.remove(h, Health()), "not an instance"),
        (lambda w, h: w.get(h, Frozen), "no Frozen"),
        (lambda w, h: setattr(w.get(h, Health), "hp", "full"), "Health.hp"),
        (lambda w, h: w.read([h], Health, "hpp"), 'did you mean "hp"'),
        (lambda w, _: w.despawn([0.5]), "array of handles"),
        (lambda w, _: w.spawn(talos.component(type("Health", (), {}))()), "both called"),
    ],
)
def test_misuse_is_named_and_changes_nothing(world, mistake, words):
    handle = world.spawn(Health())
    before = world.save()
    with pytest.raises(TalosError, match=words):
        mistake(world, handle)
    assert world.save() == before


def test_one_declaration_reads_writes_and_describes_a_scenes_props():
    schema = schema_of(Pet)
    pet = schema.from_props({"topSpeed": 0.1, "mode": "fly", "tricks": ["sit"]})
    assert pet == Pet(tricks=["sit"], mode=Mode.FLY, top_speed=0.1)
    assert schema.from_props(schema.to_props(pet)) == pet
    assert "topSpeed" in str(schema.json_schema())
    assert "tame" not in str(schema.json_schema())
    for props, words in [({"topspeed": 1}, '"topSpeed"'), ({"tame": True}, "unknown"), ({"legs": "4"}, '"legs"')]:
        with pytest.raises(TalosError, match=words):
            schema.from_props(props)


def test_a_class_that_the_world_has_met_can_be_given_by_name(world):
    handle = world.spawn(Health(hp=3))
    world.set_resource(Wind(force=(1, 0, 0)))
    assert (world.get(handle, "health").hp, world.resource("wind").force.x, len(world.query("health"))) == (3, 1, 1)
    with pytest.raises(TalosError, match='did you mean "health"'):
        world.query("helth")


def test_a_picker_follows_its_entities_as_they_move_and_are_restored(world):
    first, *handles = (world.spawn(talos.Transform(position=(x, 0, 7))) for x in (1, 2, 3))
    pick, saved, out = world.picker((talos.Transform, "position", 1)), world.save(), np.zeros((2, 4))
    world.despawn(first)
    world.write(handles, talos.Transform, "position", [(4, 0, 0), (5, 0, 0)])
    pick(np.array(handles), out)
    assert out[:, 1].tolist() == [4, 5]
    world.load(saved)
    pick(np.array(handles), out)
    assert out.tolist() == [[0, 2, 0, 7], [0, 3, 0, 7]]


def test_a_picker_leaves_alone_what_an_entity_lacks(world):
    handles = np.array([world.spawn(talos.Transform()), world.spawn(Health(1)), world.spawn(talos.Transform()), 0])
    world.despawn(handles[2])
    out = np.full((4, 4), 9.0)
    world.picker((talos.Transform, "scale", 0), (Health, None, 3))(handles, out)
    assert out.tolist() == [[1, 1, 1, 9], [9, 9, 9, 1], [9] * 4, [9] * 4]


def test_a_picker_refuses_a_field_that_a_float_cannot_hold(world):
    with pytest.raises(TalosError, match="floats, vectors and bools"):
        world.picker((talos.RigidBody, "kind", 0))


def test_many_small_tables_keep_their_own_rows_as_they_grow(world):
    tags = [talos.component(type(f"Group{n}", (), {})) for n in range(12)]
    handles = np.concatenate([world.spawn_batch(3**step, Health(), tag()).handles for step in range(9) for tag in tags])
    world.write(handles, Health, "hp", np.arange(len(handles)))
    assert world.read(handles, Health, "hp").tolist() == list(range(len(handles)))

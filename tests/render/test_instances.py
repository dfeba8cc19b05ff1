import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import talos
from talos import Mesh, Quat, Transform, Vec3, Velocity
from talos.render.instances import Instances
from talos.render.poses import History


@talos.system
def fly(t: Transform, v: Velocity, dt: float) -> None:
    t.position += v.linear * dt


@talos.system
def redden(mesh: Mesh, v: Velocity) -> None:
    mesh.tint = Vec3(1, 0, 0)


@pytest.fixture
def instances(game):
    game.add_system(fly)
    return Instances(game.world, History(game))


def flier(game, **where):
    return game.spawn(Mesh(), Velocity(linear=(60, 0, 0)), **where)  # a metre a tick


def xs(instances, alpha):
    return sorted(x for batch in instances.gather(alpha) for x in batch.rows[:, 0].tolist())


def test_a_frame_between_two_ticks_shows_a_mover_between_its_places(game, instances):
    flier(game)
    game.step(3)
    before = game.state_hash()
    assert [xs(instances, alpha) for alpha in (0, 0.25, 1, 0.5)] == [[approx(x)] for x in (2, 2.25, 3, 2.5)]
    assert game.state_hash() == before


def test_a_mover_that_stops_comes_to_rest_where_it_is(game, instances):
    entity = flier(game)
    game.step()
    xs(instances, 0.5)
    game.world.remove(entity.handle, Velocity)
    game.step()
    assert xs(instances, 0.5) == [approx(1)]


@pytest.mark.parametrize("jump", [lambda e: e.teleport((2, 0, 0)), lambda e: setattr(e, "position", (200, 0, 0))])
def test_a_teleport_or_a_leap_across_the_map_is_not_drawn_on_its_way(game, instances, jump):
    entity = game.spawn(Mesh())
    game.add_system(lambda game, dt: jump(entity))
    game.step()
    assert xs(instances, 0.5) == [entity.position.x]


def test_a_newcomer_does_not_fly_in_from_the_entity_whose_slot_it_took(game, instances):
    old = game.spawn(Mesh())
    game.add_system(lambda game, dt: (old.despawn(), game.spawn(Mesh(), position=(3, 0, 0))))
    game.step()
    assert xs(instances, 0.5) == [3]


def test_a_turn_is_drawn_the_short_way_round(game, instances):
    entity = game.spawn(Mesh(), rotation=Quat.from_yaw(3.0))
    game.add_system(lambda game, dt: setattr(entity, "rotation", Quat.from_yaw(-3.0)))
    game.step()
    [batch] = instances.gather(0.5)
    assert abs(Quat(*batch.rows[0, 4:8]).normalized().yaw()) == approx(np.pi, abs=1e-3)


def test_only_what_was_written_is_sent_again(game, instances):
    game.world.spawn_batch(1000, Transform(), Mesh())
    game.world.spawn_batch(10, Transform(), Mesh(), Velocity(linear=(1, 0, 0)))
    game.spawn(Mesh("sphere"))
    game.step()
    instances.gather()
    game.step()
    assert {batch.mesh: len(batch.changed) for batch in instances.gather()} == {"cube": 10, "sphere": 0}


def test_a_kernel_can_tint(game, instances):
    flier(game)
    instances.gather()
    game.add_system(redden)
    game.step()
    red, green, blue = instances.gather()[0].rows[0, 12:15]
    assert red > 0.5 and green == blue == 0


CHANGES = st.tuples(st.sampled_from(["spawn", "despawn", "move", "hide", "table", "mesh", "paint"]), st.integers(0, 99))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(CHANGES, max_size=4), max_size=12))
def test_sending_only_the_changes_always_matches_sending_everything(frames):
    world, alive, sent = talos.World(), [], {}
    instances = Instances(world)
    for changes in frames:
        for kind, n in changes:
            if kind == "spawn" or not alive:
                mesh = Mesh(["cube", "gem", "cone"][n % 3], cast_shadow=n % 2 == 0)
                alive.append(world.spawn(Transform(position=(n, 0, 0)), mesh, *[Velocity()] * (n > 50)))
            elif kind == "despawn":
                world.despawn(alive.pop(n % len(alive)))
            else:
                change(world, alive[n % len(alive)], kind, n)
        for batch, fresh in zip(instances.gather(), Instances(world).gather(), strict=True):
            buffer = sent.setdefault(batch.mesh, np.zeros((50, batch.rows.shape[1]), np.float32))
            buffer[batch.changed] = batch.rows[batch.changed]
            assert np.array_equal(buffer[: len(fresh.rows)], fresh.rows) and batch.casters == fresh.casters


def change(world, handle, kind, n):
    if kind == "move":
        world.get(handle, Transform).position = (0, n, 0)
    elif kind == "table":
        world.add(handle, Velocity())
    else:
        field, value = {"hide": ("visible", n % 2 == 0), "mesh": ("asset", "gem"), "paint": ("material", f"#0{n:02d}")}[
            kind
        ]
        setattr(world.get(handle, Mesh), field, value)

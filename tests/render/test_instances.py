import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import talos
from talos import Controller, Material, Mesh, Quat, Transform, Vec3, Velocity
from talos.assets.store import Assets
from talos.camera.lens import Lens
from talos.core.view import View
from talos.render.bounds import mesh_boxes
from talos.render.instances import Instances
from talos.render.meshes import segments_for
from talos.render.poses import History

EVERYTHING = Lens(View(position=(0, 0, 300), rotation=Quat(), ortho_height=900, far=600), 1).matrix()
AHEAD = Lens(View(position=(0, 0, 0), rotation=Quat(), fov_y=90, far=100), 1).matrix()
X, Z, COLOR = 3, 11, slice(12, 15)
GLASS = Material(opacity=0.5)


@talos.system
def fly(t: Transform, v: Velocity, dt: float) -> None:
    t.position += v.linear * dt


@talos.system
def redden(mesh: Mesh, v: Velocity) -> None:
    mesh.tint = Vec3(1, 0, 0)


@pytest.fixture
def instances(game):
    game.add_system(fly)
    return Instances(game.world, game.assets, History(game))


def flier(game, **where):
    return game.spawn(Mesh(), Velocity(linear=(60, 0, 0)), **where)  # a metre a tick


def rows(instances, alpha=1.0, clip=EVERYTHING):
    instances.gather(alpha)
    return np.concatenate([np.zeros((0, 24)), *(batch.rows for kind in instances.seen(clip) for batch in kind)])


def xs(instances, alpha):
    return sorted(rows(instances, alpha)[:, X].tolist())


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
    assert rows(instances, 0.5)[0, :12].reshape(3, 4)[:, :3] == approx(np.diag([-1, 1, -1]), abs=1e-3)


def test_a_kernel_can_tint(game, instances):
    flier(game)
    rows(instances)
    game.add_system(redden)
    game.step()
    red, green, blue = rows(instances)[0, COLOR]
    assert red > 0.5 and green == blue == 0


@pytest.mark.parametrize(
    ("position", "scale", "seen"),
    [
        ((0, 0, -10), 1, True),
        ((10.4, 0, -10), 1, True),
        ((13, 0, -10), 1, False),
        ((0, -13, -10), 1, False),
        ((0, 0, 3), 1, False),
        ((0, 0, -102), 1, False),
        ((40, 0, -10), (70, 1, 1), True),
        ((40, 0, -10), (-70, 1, 1), True),
    ],
)
def test_only_what_reaches_into_the_view_is_drawn(game, instances, position, scale, seen):
    game.spawn(Mesh(), position=position, scale=scale)
    assert len(rows(instances, clip=AHEAD)) == seen


def test_a_model_is_culled_by_where_its_vertices_are_and_not_its_origin(game, instances):
    game.meshes.add("aside", [(50, 0, 0), (51, 0, 0), (50, 1, 0)])
    thing = game.spawn(Mesh("aside"), position=(0, 0, -5))
    assert len(rows(instances, clip=AHEAD)) == 0
    thing.rotation = Quat.from_yaw(np.pi / 2)
    assert len(rows(instances, clip=AHEAD)) == 1


def test_a_mesh_that_is_nowhere_is_left_out(game, instances):
    game.world.spawn_batch(2, Transform(), Mesh())[Transform].position[0] = np.nan
    assert xs(instances, 1) == [0]


def test_what_is_behind_a_light_s_view_casts_into_it_unless_told_not_to(game, instances):
    for x, casts in (1, True), (2, False), (5000, True):
        game.spawn(Mesh(cast_shadow=casts), position=(x, 0, 4000))
    instances.gather()
    assert [batch.rows[:, X].tolist() for batch in instances.casters(EVERYTHING)] == [[1]]


def test_see_through_meshes_come_back_to_front_among_one_another(game, instances):
    for name, z in ("cube", -3), ("gem", -2), ("cube", -1), ("cube", -4):
        game.spawn(Mesh(name, GLASS), position=(0, 0, z))
    instances.gather()
    assert [batch.rows[:, Z].tolist() for batch in instances.seen(AHEAD)[1]] == [[-4, -3], [-2], [-1]]


def test_a_shuffled_crowd_of_see_through_meshes_takes_a_call_for_each_mesh(game, instances):
    for first, name in enumerate(("cube", "gem")):
        game.world.spawn_batch(500, Transform(), Mesh(name, GLASS))[Transform].position[:, 2] = (
            np.arange(first, 1000, 2) * -0.05 - 1
        )
    instances.gather()
    batches = instances.seen(AHEAD)[1]
    assert len(batches) == 2 and all((np.diff(batch.rows[:, Z]) > 0).all() for batch in batches)


def test_a_wrong_name_written_into_a_column_is_warned_of_and_the_rest_is_drawn(game, instances):
    game.world.spawn(Transform(), Mesh("cub"))
    game.spawn(Mesh(), position=(1, 0, 0))
    assert xs(instances, 1) == [1] and 'did you mean "cube"' in next(iter(game.assets._warnings))


def test_colours_that_are_no_longer_used_are_forgotten(game, instances, monkeypatch):
    monkeypatch.setattr("talos.render.instances._SPARE_LOOKS", 5)
    instances, cube = Instances(game.world, game.assets), game.spawn(Mesh())
    for n in range(40):
        cube[Mesh].material = (n / 40, 0.0, 0.0)
        assert rows(instances)[0, COLOR] == approx([n / 40, 0, 0])
    assert len(instances.palette.looks) < 10


def test_a_round_mesh_is_finer_when_large_on_screen_and_coarser_in_a_crowd():
    small, large, crowded = (segments_for("sphere", *each, 100_000) for each in [(2, 1), (300, 1), (300, 5000)])
    assert small == crowded < large


def test_a_mesh_s_box_follows_its_pose_and_its_controller(game):
    plank = game.spawn(Mesh(), position=(1, 0, 0), scale=(4, 1, 2), rotation=Quat.from_yaw(np.pi / 2))
    walker, bare = game.spawn(Mesh("capsule"), Controller(radius=0.5, height=3)), game.spawn()
    assert mesh_boxes(game, [plank.handle])[0] == approx(np.array([(0, -0.5, -2), (2, 0.5, 2)]), abs=1e-5)
    assert mesh_boxes(game, [walker.handle])[0, :, 1] == approx([0, 3])
    assert len(mesh_boxes(game, [bare.handle])) == 0 and len(mesh_boxes(game)) == 2


KINDS = ["spawn", "despawn", "move", "hide", "table", "mesh", "paint", "cast", "veil"]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.tuples(st.sampled_from(KINDS), st.integers(0, 99)), max_size=4), max_size=10))
def test_what_is_kept_between_frames_always_matches_starting_afresh(tmp_path_factory, frames):
    world, assets, alive = talos.World(), Assets(tmp_path_factory.getbasetemp()), []
    kept = Instances(world, assets)
    for changes in frames:
        veiled = []
        for kind, n in changes:
            if kind == "spawn" or not alive:
                mesh = Mesh(["cube", "gem", "cone"][n % 3], cast_shadow=n % 2 == 0)
                alive.append(world.spawn(Transform(position=(n, 0, 0)), mesh, *[Velocity()] * (n > 50)))
            elif kind == "despawn":
                world.despawn(alive.pop(n % len(alive)))
            elif kind == "veil":
                veiled.append(alive[n % len(alive)])
            else:
                change(world, alive[n % len(alive)], kind, n)
        assert drawn(kept, veiled) == drawn(Instances(world, assets), veiled)


def drawn(instances, veiled):
    instances.gather(veiled=veiled)
    batches = [*instances.seen(EVERYTHING)[0], *instances.casters(EVERYTHING)]
    return [(batch.style, batch.flags, batch.rows.tolist()) for batch in batches]


def change(world, handle, kind, n):
    if kind == "move":
        world.get(handle, Transform).position = (0, n * 9, 0)
    elif kind == "table":
        world.add(handle, Velocity())
    else:
        writes = {
            "hide": ("visible", n % 2 == 0),
            "cast": ("cast_shadow", n % 2 == 0),
            "mesh": ("asset", "gem"),
            "paint": ("material", f"#0{n:02d}"),
        }
        setattr(world.get(handle, Mesh), *writes[kind])

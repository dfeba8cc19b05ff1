"""Rays and sweeps."""

import math

import pytest
from pytest import approx

import talos
from talos import Collider, Controller, RigidBody, Trigger

DOWN = (0, -1, 0)


@pytest.fixture(params=[0, 2], ids=["before the first tick", "later"])
def stack(request, ground):
    """From the top: a trigger, a hat, the character that wears it, and the floor."""
    player = ground.spawn(Controller(), id="player")
    ground.spawn(Collider(), id="hat", parent=player, position=(0, 2.5, 0))
    ground.spawn(Trigger(), id="cloud", position=(0, 6, 0))
    ground.step(request.param)
    return ground


def test_a_ray_gives_the_point_normal_and_metres_whatever_the_length_of_its_direction(stack):
    entity, point, normal, distance = stack.raycast((5, 4, 0), (6, -8, 0))
    assert entity.id == "floor" and (*point, *normal, distance) == approx((8, 0, 0, 0, 1, 0, 5), abs=1e-5)
    assert stack.raycast((5, 4, 0), (6, -8, 0), max_distance=4.9) is None


@pytest.mark.parametrize(
    ("options", "first"),
    [({}, "hat"), ({"triggers": True}, "cloud"), ({"exclude": "hat"}, "player"), ({"exclude": "player"}, "floor")],
)
def test_a_ray_passes_over_triggers_and_what_is_excluded(stack, options, first):
    assert stack.raycast((0, 10, 0), DOWN, **options).entity.id == first


def test_a_query_can_look_past_everything_that_moves(stack):
    assert stack.plugins["physics"].raycast((0, 10, 0), DOWN, fixed_only=True).handle == stack["floor"].handle


def test_a_ray_that_starts_inside_hits_at_once(stack):
    hit = stack.raycast((5, -0.2, 0), DOWN)
    assert (hit.distance, hit.normal) == (0, (0, 1, 0))


def test_a_sphere_catches_what_a_ray_misses(stack):
    physics = stack.plugins["physics"]
    assert physics.raycast((0.8, 10, 0), DOWN).handle == stack["floor"].handle
    hit = physics.sweep_sphere((0.8, 10, 0), DOWN, 0.5)
    assert hit.handle == stack["hat"].handle and (*hit.point, hit.distance) == approx((0.5, 3, 0, 6.6), abs=0.01)


def test_a_ray_sees_a_move_a_spawn_and_a_despawn_at_once(stack):
    stack["player"].position = (5, 0, 0)
    assert [stack.raycast((x, 10, 0), DOWN).entity.id for x in (0, 5)] == ["floor", "hat"]
    stack.spawn(Collider(), id="new", position=(0, 1, 0))
    assert stack.raycast((0, 10, 0), DOWN).entity.id == "new"
    stack["floor"].despawn()
    assert stack.raycast((9, 10, 0), DOWN) is None


def test_casting_rays_does_not_change_the_future(ground):
    def play(looking):
        for tick in range(120):
            if tick % 10 == 0:
                box = ground.spawn(Collider(), RigidBody(), position=(tick % 7 / 10, 4 + tick / 10, 0))
            if tick % 30 == 25:
                box.despawn()
            if looking:
                assert ground.raycast((0, 30, 0), DOWN)
            ground.step()
        return ground.state_hash()

    start = ground.snapshot()
    watched = play(looking=True)
    ground.restore(start)
    assert play(looking=False) == watched


@pytest.mark.parametrize(
    ("direction", "distance", "word"),
    [((0, 0, 0), 9, "direction"), (DOWN, -1, "distance"), (DOWN, math.nan, "distance")],
)
def test_a_senseless_ray_is_refused(ground, direction, distance, word):
    with pytest.raises(talos.TalosError, match=word):
        ground.raycast((0, 5, 0), direction, distance)

"""Rays, sweeps, overlaps and contacts, on every backend."""

import math

import numpy as np
import pytest
from pytest import approx

import talos
from talos import Collider, Controller, RigidBody, Trigger

DOWN = (0, -1, 0)
QUARTER_TURN = talos.Quat.from_axis_angle((0, 0, 1), math.pi / 2)
pytestmark = pytest.mark.usefixtures("backend")


@pytest.fixture(params=[0, 2], ids=["before the first tick", "later"])
def stack(request, ground):
    """From the top: a trigger, a hat, the character that wears it, and the floor."""
    player = ground.spawn(Controller(), id="player", tags=["hero"])
    ground.spawn(Collider(layer=0b10), id="hat", tags=["felt"], parent=player, position=(0, 2.5, 0))
    ground.spawn(Trigger(), id="cloud", position=(0, 6, 0))
    ground.step(request.param)
    return ground


def test_a_ray_gives_the_point_normal_and_metres_whatever_the_length_of_its_direction(stack):
    entity, point, normal, distance = stack.raycast((5, 4, 0), (6, -8, 0))
    assert entity.id == "floor" and (*point, *normal, distance) == approx((8, 0, 0, 0, 1, 0, 5), abs=1e-5)
    assert stack.raycast((5, 4, 0), (6, -8, 0), max_distance=4.9) is None


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({}, "hat"),
        ({"triggers": True}, "cloud"),
        ({"exclude": "hat"}, "player"),
        ({"exclude": ["player"]}, "floor"),
        ({"exclude_tags": ["felt", "other"]}, "player"),
        ({"exclude_tags": "hero"}, "floor"),
        ({"mask": ~0b10}, "player"),
    ],
)
def test_a_ray_passes_over_triggers_and_what_is_excluded(stack, options, first):
    assert stack.raycast((0, 10, 0), DOWN, **options).entity.id == first
    assert stack.sweep(0.1, (0, 10, 0), DOWN, **options).entity.id == first
    assert stack.raycast_batch((0, 10, 0), DOWN, **options).handles.tolist() == [stack[first].handle]


def test_a_ray_that_starts_inside_hits_at_once(stack):
    hit = stack.raycast((5, -0.2, 0), DOWN)
    assert (hit.distance, hit.normal) == (0, (0, 1, 0))


def test_a_sphere_catches_what_a_ray_misses(stack):
    assert stack.raycast((0.8, 10, 0), DOWN).entity.id == "floor"
    hit = stack.sweep(0.5, (0.8, 10, 0), DOWN)
    assert hit.entity.id == "hat" and (*hit.point, hit.distance) == approx((0.5, 3, 0, 6.6), abs=0.01)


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
                assert ground.raycast((0, 30, 0), DOWN) and ground.sweep(1, (0, 30, 0), DOWN)
                assert ground.overlap(2, (0, 1, 0))
                ground.contacts()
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


def test_a_change_of_tags_is_seen_at_once(stack):
    assert stack.raycast((0, 10, 0), DOWN, exclude_tags="felt").entity.id == "player"
    stack["hat"].tags = ["straw"]
    assert stack.raycast((0, 10, 0), DOWN, exclude_tags="felt").entity.id == "hat"


def test_a_batch_of_rays_answers_in_arrays(stack):
    hits = stack.raycast_batch(np.array([[0, 10, 0], [5, 10, 0], [99, 10, 0], [5, 10, 0]]), (0, -3, 0), [50, 50, 50, 9])
    assert hits.handles.tolist() == [stack["hat"].handle, stack["floor"].handle, 0, 0]
    assert hits.hit.tolist() == [True, True, False, False]
    assert hits.distances.tolist() == approx([7, 10, math.inf, math.inf], abs=0.02)
    assert (hits.points[1].tolist(), hits.normals[1].tolist()) == (approx([5, 0, 0], abs=1e-4), approx([0, 1, 0]))
    assert stack.raycast_batch(np.empty((0, 3)), DOWN).points.shape == (0, 3)
    assert stack.raycast_batch([], []).points.shape == (0, 3)


def test_a_swept_box_is_turned_by_its_rotation(stack):
    plank = Collider(size=(4, 0.2, 1))
    assert stack.sweep(plank, (9, 10, 0), DOWN).distance == approx(9.9, abs=0.01)
    assert stack.sweep(plank, (9, 10, 0), DOWN, rotation=QUARTER_TURN).distance == approx(8, abs=0.01)
    assert stack.sweep(plank, (9, 10, 0), DOWN, max_distance=9) is None


def test_an_overlap_lists_each_entity_once_in_entity_order(stack):
    stack["hat"].add(Trigger())
    column = Collider(size=(0.5, 14, 0.5))
    assert [each.entity.id for each in stack.overlap(column, (0, 0, 0))] == ["floor", "player", "hat"]
    found = stack.overlap(column, (0, 0, 0), triggers=True, exclude="floor")
    assert [each.entity.id for each in found] == ["player", "hat", "cloud"]
    assert stack.overlap(column, (9, 4, 0), rotation=QUARTER_TURN) == []


def test_an_overlap_says_how_to_get_out(stack):
    [(entity, _, normal, depth)] = stack.overlap(0.5, (5, 0.3, 0))
    assert entity.id == "floor" and (*normal, depth) == approx((0, 1, 0, 0.2), abs=0.01)


def test_a_resting_box_presses_with_its_weight_asleep_or_awake(ground):
    box = ground.spawn(Collider(), RigidBody(mass=3), position=(2, 0.5, 0))
    assert ground.contacts() == []
    for ticks in (20, 400):
        ground.step(ticks)
        for side, way in ((box, -1), (ground["floor"], 1)):
            contacts = ground.contacts(side)
            assert sum(each.impulse for each in contacts) == approx(3 * 9.81 / 60, rel=0.1)
            for each in contacts:
                assert each.a == side and (*each.normal, each.point.y, each.depth) == approx(
                    (0, way, 0, 0, 0), abs=0.02
                )
    box.despawn()
    assert ground.contacts() == []


def test_a_game_with_no_physics_has_nothing_to_hit(game):
    assert game.raycast((0, 0, 0), DOWN) is None and game.sweep(1, (0, 0, 0), DOWN) is None
    assert game.overlap(1, (0, 0, 0)) == game.contacts() == [] and not game.raycast_batch((0, 0, 0), DOWN).hit.any()


@pytest.mark.parametrize(
    ("ask", "word"),
    [
        (lambda game: game.raycast_batch([[0, 0, 0], [0, math.nan, 0]], DOWN), "ray 1.*origin"),
        (lambda game: game.raycast_batch(np.zeros((2, 3)), np.ones((3, 3))), "batch takes"),
        (lambda game: game.raycast_batch([1, 2], DOWN), "batch takes"),
        (lambda game: game.raycast((0, 0, 0), DOWN, "far"), "distance"),
        (lambda game: game.raycast((0, 0, 0), DOWN, exclude="flor"), "did you mean"),
        (lambda game: game.raycast((0, 0, 0), DOWN, exclude_tags=[1]), "tags"),
        (lambda game: game.raycast((0, 0, 0), DOWN, mask=1 << 32), "mask"),
        (lambda game: game.sweep(0, (0, 0, 0), DOWN), "radius"),
        (lambda game: game.overlap("box", (0, 0, 0)), "Collider"),
        (lambda game: game.overlap(1, (0, 1e9, 0)), "position"),
        (lambda game: game.overlap(1, (0, 0, 0), rotation=(0, 0, 0, 0)), "rotation"),
    ],
)
def test_a_senseless_query_is_refused(ground, ask, word):
    with pytest.raises(talos.TalosError, match=word):
        ask(ground)


def test_in_two_dimensions_a_cast_goes_along_the_plane_or_picks_what_it_starts_in(game, backend):
    game.spawn(Collider(), id="tile")
    assert game.raycast((0.4, 0, 9), (0, 0, -1)).entity.id == game.sweep(1, (1, 0, 9), (0, 0, -1)).entity.id == "tile"
    assert game.raycast((0.6, 0, 9), (0, 0, -1)) is None and game.sweep(1, (3, 0, 9), (0, 0, -1)) is None
    slanted = game.raycast((3, 0, 0), (-1, 0, 1))
    assert slanted is None if backend == "rapier" else slanted.distance == approx(2.5, abs=1e-3)


@pytest.mark.parametrize("speed", [0, 15])
def test_a_balls_depth_is_how_far_it_is_sunk_now_and_not_as_it_landed(backend, ground, speed):
    ball = ground.spawn(Collider("sphere"), RigidBody(), position=(-15, 5, 0))
    ground.step(90)
    ball.velocity = (speed, 0, 0)
    ground.step(60)
    assert [contact.depth for contact in ground.contacts()] == [approx(0.5 - ball.position.y, abs=0.003)]

"""The pymunk backend by itself: its own casts against Rapier's, and the library's traps."""

import gc
import math
import random
import sys

import numpy as np
import pytest
from pytest import approx

from talos import Quat, Vec3
from talos.physics.backend import (
    BodySpec,
    Box,
    Capsule,
    Heightfield,
    JointSpec,
    Part,
    PartSpec,
    Pose,
    Role,
    Sieve,
    SolverError,
    Sphere,
    find_backend,
)

DT = 1 / 60
CRATE, STILL = Box((0.5, 0.5, 0.5)), (0, 0, 0)
FLOOR = 1000


def solver(name="pymunk", gravity=-9.81):
    return find_backend(name)((0, gravity, 0), DT)


def turn(angle):
    return tuple(Quat.from_axis_angle((0, 0, 1), angle))


def fix(space, entity, shape, x, y, angle=0.0, **spec):
    space.add_part(Part(entity, Role.SOLID), PartSpec(shape, Pose((x, y, 0), turn(angle)), friction=0.5, **spec))


def drop(space, entity, x, y, shape=CRATE, z=0.0, **spec):
    space.set_body(entity, BodySpec("dynamic", **spec))
    space.place_body(entity, Pose((x, y, z)))
    space.add_part(Part(entity, Role.SOLID), PartSpec(shape, body=entity, friction=0.5))


def run(space, ticks):
    """Return the contacts, and the last x, y, z and angle that each body was reported at."""
    contacts, poses = [], {}
    for _ in range(ticks):
        contacts += space.step()
        motion = space.motion()
        for entity, position, (_, _, z, w) in zip(motion.entities, motion.position, motion.rotation, strict=True):
            poses[entity] = (*position, 2 * math.atan2(z, w))
    return contacts, poses


@pytest.fixture
def floored():
    space = solver()
    fix(space, FLOOR, Box((100, 0.5, 1)), 0, -0.5)
    return space


def test_sweeps_and_overlaps_agree_with_rapiers():
    rng, met = random.Random(4), 0

    def shape():
        a, b = rng.uniform(0.2, 1), rng.uniform(0.2, 1)
        return rng.choice([Box((a, b, 1)), Sphere(a), Capsule(a, b)])

    for _ in range(200):
        mover, obstacle, angle, rotation = shape(), shape(), rng.uniform(-3, 3), turn(rng.uniform(-3, 3))
        start = Vec3(rng.uniform(-3, 3), rng.uniform(-3, 3), 0)
        way = (Vec3(rng.uniform(-1, 1), rng.uniform(-1, 1), 0) - start).normalized()
        answers = []
        for name in ("pymunk", "rapier-2d"):
            fix(space := solver(name), 1, obstacle, 0, 0, angle)
            space.refresh()
            inside = space.overlap(mover, start, Sieve(), rotation)
            answers.append((bool(inside), inside or space.sweep(mover, start, way, 9, Sieve(), 0.0, rotation)))
        (inside, ours), (also_inside, theirs) = answers
        assert (inside, bool(ours)) == (also_inside, bool(theirs))
        if ours and not inside:
            met += 1
            assert (ours.distance, *ours.point) == approx((theirs.distance, *theirs.point), abs=0.03)
        elif ours:
            fix(space := solver(), 1, obstacle, 0, 0, angle)
            freed = [start + ours.normal * (ours.distance + more) for more in (-0.001, 0.001)]
            assert [bool(space.overlap(mover, at, Sieve(), rotation)) for at in freed] == [True, False]
    assert met > 80


def test_each_body_keeps_its_own_row_and_depth_as_others_sleep_wake_and_go(floored):
    for entity in range(1, 121):
        drop(floored, entity, 1.5 * entity - 90, 0.5 + entity % 5, z=entity)
    _, poses = run(floored, 200)
    assert poses == {e: approx((1.5 * e - 90, 0.5, e, 0), abs=0.02) for e in range(1, 121)}
    assert len(floored.motion().entities) == 0
    floored.remove_part(Part(3, Role.SOLID))
    floored.remove_body(3)
    floored.set_velocity(7, (0, 3, 0), STILL)
    assert run(floored, 10)[1] == {7: approx((-79.5, 0.88, 7, 0), abs=0.03)}


def test_a_pile_that_rests_awake_makes_no_python_call_for_each_body_or_contact(floored):
    for entity in range(1, 201):
        drop(floored, entity, 1.5 * (entity % 100) - 75, 0.498 + 0.998 * (entity > 100))
    run(floored, 15)
    calls = []
    sys.setprofile(lambda frame, event, argument: calls.append(event))
    try:
        floored.step()
        moved = floored.motion()
    finally:
        sys.setprofile(None)
    assert len(moved.entities) == 200 and calls.count("call") < 40


def test_a_damped_body_still_falls_asleep(floored):
    drop(floored, 1, 0, 0.5, Sphere(0.5), angular_damping=4, gravity_scale=2)
    floored.set_velocity(1, (2, 0, 0), STILL)
    run(floored, 600)
    assert floored.is_asleep(1)


@pytest.mark.parametrize(
    "shove",
    [
        lambda space: space.set_velocity(1, (8, 0, 0), STILL),
        lambda space: space.push(1, Vec3(1, 0, 0), 8, 100),
        lambda space: space.apply_impulse(1, Vec3(8, 0, 0)),
    ],
)
def test_a_body_that_is_shoved_at_a_wall_in_every_tick_stays_out_of_it(floored, shove):
    fix(floored, 2, Box((0.1, 2, 1)), 1.6, 2)
    drop(floored, 1, 0.9, 0.5, lock_rotation=True)
    for _ in range(60):
        shove(floored)
        _, poses = run(floored, 1)
    assert poses[1][0] == approx(1, abs=0.02)


@pytest.mark.parametrize("ccd", [True, False])
def test_only_ccd_stops_a_bullet_at_a_thin_wall(ccd):
    space = solver(gravity=0)
    fix(space, 2, Box((0.01, 2, 1)), 10.5, 0)
    drop(space, 1, 0, 0, Sphere(0.05), ccd=ccd)
    space.set_velocity(1, (300, 0, 0), STILL)
    assert run(space, 10)[1][1][0] == approx(10.44 if ccd else 50, abs=0.01)


def test_a_box_slides_over_the_joins_of_a_surface_without_tripping():
    space = solver()
    fix(space, 2, Heightfield(np.zeros((2, 41), np.float32).tobytes(), 41, (20, 1, 1)), 0, 0)
    drop(space, 1, -8, 0.246, Box((0.5, 0.25, 1)))
    space.set_velocity(1, (8, 0, 0), STILL)
    contacts, poses = run(space, 150)
    assert poses[1] == approx((-8 + 64 / 9.81, 0.25, 0, 0), abs=0.2) and len(contacts) == 1


def test_a_part_that_meets_nothing_is_still_seen_by_rays(floored):
    fix(floored, 2, CRATE, 0, 2, mask=0)
    drop(floored, 1, 0, 4)
    assert run(floored, 120)[1][1][1] == approx(0.5, abs=0.01)
    assert floored.raycast(Vec3(0, 9, 0), Vec3(0, -1, 0), 20, Sieve()).handle == 2


def test_a_joint_to_the_world_leaves_its_body_solid_to_the_level(floored):
    drop(floored, 1, 0, 2)
    floored.set_joint(9, JointSpec("rope", 1, other_anchor=(0, 3, 0), length=10))
    assert run(floored, 120)[1][1][1] == approx(0.5, abs=0.01)


@pytest.mark.parametrize("kind", ["fixed", "hinge", "slider", "distance", "spring"])
def test_a_joint_that_has_nothing_to_move_or_turn_makes_no_nan(kind):
    space = solver()
    drop(space, 1, 0, 0, lock_rotation=True)
    space.set_joint(9, JointSpec(kind, 1, axis=(1, 0, 0) if kind == "slider" else (0, 0, 1), stiffness=1e9))
    assert run(space, 30)[1][1] == approx((0, 0, 0, 0), abs=0.02)
    space.set_body(1, BodySpec("kinematic"))
    run(space, 2)
    assert space.velocity_at(1, Vec3(1, 0, 0)) == STILL


@pytest.mark.parametrize(("axis", "speed", "angle"), [(1, 30, 1), (1, -30, -0.25), (-1, 30, -1)])
def test_a_fast_motor_stops_at_its_limit_without_overshooting(axis, speed, angle):
    space = solver(gravity=0)
    drop(space, 1, 0, 0)
    space.set_joint(9, JointSpec("hinge", 1, axis=(0, 0, axis), limits=(-0.25, 1), motor_speed=speed, motor_force=1e4))
    angles = [run(space, 1)[1][1][3] for _ in range(10)]
    assert (angles[-1], max(angles, key=abs)) == approx((angle, angle), abs=1e-3)


def test_a_restore_reports_no_contact_twice_and_ends_those_that_are_over(floored):
    drop(floored, 1, 0, 0.5), drop(floored, 2, 5, 0.5)
    run(floored, 100)
    floored.place_body(2, Pose((5, 9, 0)))
    (restored := solver()).load(floored.save())
    assert restored.save() == floored.save()
    assert {point.a.entity for point in restored.contact_points()} == {1}
    assert [(each.a.entity, each.began) for each in run(restored, 5)[0]] == [(2, False)]


def test_a_nan_is_an_error_that_names_its_body(floored):
    drop(floored, 1, 0, 5), drop(floored, 2, 5, 5)
    floored.apply_force(2, (math.inf, 0, 0), STILL)
    with pytest.raises(SolverError) as caught:
        run(floored, 1)
    assert caught.value.entity == 2


@pytest.mark.filterwarnings("error")
def test_a_space_with_contacts_joints_and_sleepers_is_collected_quietly(capfd):
    space = solver()
    fix(space, FLOOR, Box((100, 0.5, 1)), 0, -0.5)
    drop(space, 1, 0, 0.5), drop(space, 2, 0, 1.5), drop(space, 3, 5, 0.5, can_sleep=False)
    space.set_joint(9, JointSpec("rope", 1, 2, length=2, collide=True))
    run(space, 100)
    assert space.is_asleep(1) and not space.is_asleep(3)
    del space
    gc.collect()
    assert capfd.readouterr().err == ""


def test_a_box_and_a_ball_come_to_rest_on_a_curved_surface():
    space, bowl = solver(), np.tile(np.linspace(-1, 1, 41, dtype=np.float32) ** 2, (2, 1))
    fix(space, 9, Heightfield(bowl.tobytes(), 41, (20, 3, 1)), 0, 0)
    drop(space, 1, -5, 1.6), drop(space, 2, 3, 1, Sphere(0.3), angular_damping=5)
    _, poses = run(space, 1500)
    assert space.is_asleep(1) and space.is_asleep(2) and poses[2][:2] == approx((0, 0.3), abs=0.5)


def test_a_collapsing_pile_reports_the_same_contacts_in_the_same_order_wherever_it_is_in_memory():
    spaces = [solver(), solver()]
    for space in spaces:
        fix(space, FLOOR, Box((100, 0.5, 1)), 0, -0.5)
        for entity in range(1, 61):
            drop(space, entity, entity % 6 * 1.1 + entity // 6 * 0.4, 0.6 + entity // 6 * 1.2)
    assert run(spaces[0], 150) == run(spaces[1], 150)


def test_a_sleeper_is_read_again_when_a_character_that_stood_beside_it_shoves_it(floored):
    drop(floored, 1, 1, 0.5)
    floored.set_body(2, BodySpec("character"))
    floored.place_body(2, Pose((-0.002, 0.6, 0)))
    floored.add_part(Part(2, Role.SOLID), PartSpec(Sphere(0.5), body=2))
    run(floored, 100)
    assert floored.is_asleep(1)
    floored.sweep_body(2, Pose((0.03, 0.6, 0)))
    assert run(floored, 10)[1][1][0] > 1.02

"""Colliders and bodies, against what mechanics predicts."""

import math

import numpy as np
import pytest
from pytest import approx

import talos
from talos import Collider, Quat, RigidBody, Transform, Velocity

pytestmark = pytest.mark.usefixtures("backend")

LAG = 0.05  # metres after half a second's fall: pymunk moves a body before it applies gravity


def roll(entity):
    """Return how far an entity has turned about Z, the one turn that every backend has."""
    return 2 * math.atan2(entity.rotation.z, entity.rotation.w)


def crate(game, position=(0, 0.5, 0), **body):
    return game.spawn(Collider(), RigidBody(**body), position=position)


def test_a_body_falls_as_newton_says(game):
    ball, half = crate(game, (0, 5, 0)), crate(game, (3, 5, 0), gravity_scale=0.5)
    game.step(30)
    assert (ball.position.y, ball.velocity.y) == approx((5 - 9.81 / 8, -9.81 / 2), abs=LAG)
    assert half.velocity.y == approx(-9.81 / 4, abs=0.01)


@pytest.mark.parametrize(
    ("collider", "scale", "height"),
    [
        (Collider(size=(1, 0.5, 1)), (3, 2, 3), 0.5),
        (Collider(), (-2, -2, 2), 1),
        (Collider("sphere"), (1, 1, 3), 1.5),
        (Collider("capsule", radius=0.25, height=1), (1, 3, 1), 1.5),
        (Collider("capsule", radius=0.5, height=0.2), 1, 0.5),
    ],
)
def test_a_collider_is_scaled_with_its_entity(ground, collider, scale, height):
    thing = ground.spawn(collider, RigidBody(), position=(0, height + 0.1, 0), scale=scale)
    ground.step(30)
    assert thing.position.y == approx(height, abs=0.01)


def test_a_sliding_box_stops_where_friction_says_and_then_reads_as_still(ground):
    box = ground.spawn(Collider(), RigidBody(velocity=(5, 0, 0)), position=(0, 0.25, 0), scale=(1, 0.5, 1))
    ground.step(400)
    assert box.position.x == approx(5**2 / (2 * 0.5 * 9.81), rel=0.05)
    assert box.velocity == (0, 0, 0)


def test_momentum_is_shared_by_mass_whatever_the_size(game):
    heavy = game.spawn(Collider("sphere"), RigidBody(mass=3, velocity=(4, 0, 0), gravity_scale=0), scale=0.5)
    light = game.spawn(Collider("sphere"), RigidBody(mass=1, gravity_scale=0), position=(3, 0, 0), scale=3)
    game.step(60)
    assert (heavy.velocity.x, light.velocity.x) == approx((3, 3), abs=0.05)


def test_a_bouncy_ball_comes_back_up(game):
    game.spawn(Collider(restitution=1), position=(0, -0.5, 0))
    ball = game.spawn(Collider("sphere", restitution=0.6), RigidBody(), position=(0, 2.5, 0))
    game.step(200, until=lambda: ball.velocity.y > 0)
    game.step(200, until=lambda: ball.velocity.y < 0)
    assert ball.position.y - 0.5 == approx(2 * 0.8**2, abs=0.15)


def test_a_body_without_a_collider_still_falls(game):
    stone = game.spawn(RigidBody())
    game.step(60)
    assert stone.velocity.y == approx(-9.81, abs=0.01)


@talos.system
def lift(transform: Transform, body: RigidBody) -> None:
    transform.position = transform.position.with_y(9.0)


def lift_by_array(game, box):
    for transforms, _ in game.world.query(Transform, RigidBody).tables():
        transforms.position[:, 1] = 9


@pytest.mark.parametrize(
    "write",
    [
        lambda game, box: setattr(box, "position", (0, 9, 0)),
        lambda game, box: game.world.run(lift, dt=0),
        lift_by_array,
    ],
    ids=["entity", "kernel", "array"],
)
def test_anyone_may_place_a_sleeping_body(ground, write):
    box = crate(ground)
    ground.step(300)
    write(ground, box)
    ground.step(30)
    assert box.position.y == approx(9 - 9.81 / 8, abs=LAG)


def test_writing_a_velocity_wakes_a_body(ground):
    box = crate(ground)
    ground.step(300)
    box.velocity, box[Velocity].angular = (0, 5, 0), (0, 0, 1)
    ground.step(30)
    assert (box.position.y, roll(box)) == approx((0.5 + 2.5 - 9.81 / 8, 0.5), abs=0.06)


def test_writing_what_is_already_there_changes_nothing(ground):
    crate(ground, (0, 3, 0)), crate(ground, (0.4, 5, 0))
    start = ground.snapshot()
    ground.step(120)
    alone = ground.state_hash()
    ground.restore(start)
    for _ in range(120):
        for transforms, velocities in ground.world.query(Transform, Velocity).tables():
            transforms.position[:] = transforms.position.copy()
            velocities.linear[:] = velocities.linear.copy()
        ground.step()
    assert ground.state_hash() == alone


@pytest.mark.parametrize(
    "take",
    [
        lambda floor: floor.despawn(),
        lambda floor: floor.remove(Collider),
        lambda floor: floor.remove(Transform),
        lambda floor: setattr(floor, "position", (100, 0, 0)),
        lambda floor: setattr(floor, "scale", 1),
        lambda floor: floor.set("collider", size=(0.01, 1, 0.01)),
    ],
)
def test_a_sleeping_body_falls_when_its_floor_goes(ground, take):
    box = crate(ground, (5, 0.5, 0))
    ground.step(300)
    take(ground["floor"])
    ground.step(60)
    assert box.position.y < -3


def test_a_kinematic_body_sweeps_things_along_but_a_teleported_one_does_not(ground):
    blade, box = crate(ground, (-2, 0.5, 0), kind="kinematic"), crate(ground)
    ground.step(5)
    blade.teleport((-1.01, 0.5, 0))
    ground.step(5)
    assert box.velocity.length() < 0.05
    for tick in range(60):
        blade.position = (-1 + tick / 20, 0.5, 0)
        ground.step()
    assert box.position.x == approx(blade.position.x + 1, abs=0.1) and box.velocity.x == approx(3, abs=0.2)


def test_a_kinematic_body_follows_its_velocity(game):
    lift = crate(game, (0, 0, 0), kind="kinematic", velocity=(0, 1, 0))
    rider = crate(game, (0, 1, 0))
    game._ready()
    lift[Velocity].angular = (0, 0.5, 0)
    game.step(120)
    assert (lift.position.y, lift.rotation.yaw(), rider.position.y) == approx((2, 1, 3), abs=0.02)


def test_a_body_can_be_frozen_and_let_go(game):
    box = crate(game, (0, 0, 0), kind="kinematic")
    game.step(10)
    box[RigidBody].kind = "dynamic"
    game.step(30)
    box.remove(RigidBody)
    game.step(30)
    assert box.position.y == approx(-9.81 / 8, abs=LAG)
    assert game.raycast((0, 5, 0), (0, -1, 0)).point.y == approx(box.position.y + 0.5)


def test_a_child_collider_is_where_its_parents_put_it(game):
    hinge = game.spawn(position=(0, 1, 0), rotation=Quat.from_yaw(math.pi / 2), scale=2)
    game.spawn(Collider(), parent=game.spawn(parent=hinge, position=(0, 0, -1)), position=(0, 0, -1))
    box = crate(game, (-4, 3, 0))
    game.step(60)
    assert box.position.y == approx(2.5, abs=0.01)
    hinge.rotation = Quat()
    game.step(60)
    assert box.position.y < 0


def test_the_children_of_a_body_are_parts_of_it(ground):
    table = ground.spawn(Collider(size=(2, 0.1, 2)), position=(0, 3, 0), scale=2)
    for x, z in ((-0.9, -0.9), (-0.9, 0.9), (0.9, -0.9), (0.9, 0.9)):
        ground.spawn(Collider(size=(0.1, 0.6, 0.1)), parent=table, position=(x, -0.3, z))
    ground.step(5)
    table.add(RigidBody())
    ground.step(120)
    assert table.position == approx((0, 1.2, 0), abs=0.02)
    table.despawn()
    ground.step()
    assert ground.raycast((1.8, 5, 1.8), (0, -1, 0)).entity.id == "floor"


def test_a_parented_body_keeps_a_transform_that_is_local(ground):
    room = ground.spawn(position=(5, 4, 0), rotation=Quat.from_axis_angle((0, 0, 1), math.pi / 2), scale=2)
    box = ground.spawn(Collider(), RigidBody(), parent=room)
    ground.step(300)
    assert box.world_position == approx((5, 1, 0), abs=0.02)
    assert box.position == approx((-1.5, 0, 0), abs=0.02) and box.velocity == (0, 0, 0)


def test_a_batch_spawned_straight_into_the_world_is_simulated(ground):
    batch = ground.world.spawn_batch(30, Transform(), Collider(), RigidBody())
    batch[Transform].position[:] = [(1.2 * n - 18, 2, 0) for n in range(30)]
    ground.step(90)
    assert ground.world.read(batch.handles, Transform, "position")[:, 1] == approx(np.full(30, 0.5), abs=0.01)
    ground.world.despawn(batch.handles[::2])
    ground.world.spawn(Transform(position=(0, 0.5, 5)), Collider(), RigidBody())
    ground.step()
    assert ground._plugins["physics"].body_count == 16


def test_a_behaviour_can_strike_its_body(game):
    class Kick(talos.Behavior):
        def init(self, ctx):
            ctx.body.apply_impulse((6, 0, 0))
            ctx.body.angular_velocity = (0, 0, 2)

    box = game.spawn(Collider(), RigidBody(mass=2, gravity_scale=0, velocity=(1, 0, 0)), Kick())
    game.step(30)
    assert (box.position.x, roll(box)) == approx((2, 1), abs=0.01)


@pytest.mark.parametrize(
    "change",
    [
        lambda box, shelf: shelf.despawn(),
        lambda box, shelf: shelf.teleport((9, 3, 0)),
        lambda box, shelf: shelf.set("collider", mask=0),
        lambda box, shelf: shelf.set("collider", size=(0.1, 0.1, 0.1)),
        lambda box, shelf: shelf.add(RigidBody()),
        lambda box, shelf: box.set("collider", mask=0),
        lambda box, shelf: box.set("rigidbody", gravity_scale=-1),
    ],
    ids=["gone", "moved", "masked", "shrunk", "let go", "ghost", "weightless"],
)
def test_a_sleeper_wakes_when_what_kept_it_still_changes(backend, game, change):
    shelf, box = game.spawn(Collider(), position=(0, 3, 0)), game.spawn(Collider(), RigidBody(), position=(0, 4, 0))
    game.step(300, until=lambda: box.body.asleep)
    assert box.body.asleep
    change(box, shelf)
    game.step(30)
    assert abs(box.position.y - 4) > 0.3


@pytest.mark.parametrize("way", ["spawned", "dropped", "moved", "grown", "teleported"])
def test_a_wall_that_comes_into_a_sleeper_pushes_it_out(backend, ground, way):
    box = ground.spawn(Collider(), RigidBody(), position=(0, 0.5, 0))
    bystander = ground.spawn(Collider(size=(0.1, 0.1, 0.1)), RigidBody(), position=(0.9, 0.05, 0))
    wall = ground.spawn(Collider(), *[RigidBody("kinematic")][: way == "teleported"], position=(2, 0.5, 0))
    ground.step(300, until=lambda: box.body.asleep)
    assert box.body.asleep
    bystander.despawn()  # the solver's index of colliders then has a dead entry
    if way == "spawned":
        ground.spawn(Collider(), position=(0.7, 0.5, 0))
    elif way == "dropped":
        ground.spawn(Collider(), RigidBody(mass=1000), position=(0.7, 0.5, 0))
    elif way == "grown":
        wall.scale = (3.6, 1, 1)
    else:
        wall.teleport((0.7, 0.5, 0))
    ground.step(60)
    assert box.position.x < -0.25


def test_a_sleeper_that_gains_a_collider_inside_a_wall_is_pushed_out(backend, ground):
    box = ground.spawn(Collider(), RigidBody(lock_rotation=True), position=(0, 0.5, 0))
    ground.spawn(Collider(), position=(1.7, 0.5, 0))
    ground.step(300, until=lambda: box.body.asleep)
    assert box.body.asleep
    ground.spawn(Collider(size=(1, 0.8, 0.8)), parent=box, position=(1, 0, 0))
    ground.step(60)
    assert box.position.x < -0.25

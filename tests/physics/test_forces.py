"""Forces, torques and impulses; sleeping, layers, one-way colliders and CCD. All on every backend."""

import math

import pytest
from pytest import approx

import talos
from talos import Behavior, Collider, RigidBody, TalosError, Trigger, Vec3, Velocity

pytestmark = pytest.mark.usefixtures("backend")


@pytest.fixture
def block(game):
    """Two kilograms, adrift, with a moment of inertia of a third."""
    return game.spawn(Collider(), RigidBody(mass=2, gravity_scale=0), id="block", position=(0, 5, 3))


class Thruster(Behavior):
    def update(self, ctx, dt):
        ctx.body.apply_force((4, 0, 0))
        ctx.body.apply_torque((0, 0, 1))


@talos.system
def thrust(body: RigidBody) -> None:
    body.force += Vec3(4, 0, 0)
    body.torque += Vec3(0, 0, 1)


@pytest.mark.parametrize("start", [lambda game: game["block"].add(Thruster()), lambda game: game.add_system(thrust)])
def test_a_steady_force_and_torque_speed_a_body_up(game, block, start):
    start(game)
    game.step(60)
    assert (tuple(block.velocity), block[Velocity].angular.z) == (approx((2, 0, 0), abs=0.01), approx(3, rel=0.01))
    assert block.position.z == approx(3)


def test_forces_add_up_and_last_one_step(game, block):
    block.body.apply_force((60, 0, 0))
    block.body.apply_force((60, 0, 0))
    game.step(10)
    assert block.velocity.x == approx(1, abs=0.001)


def test_a_force_equal_to_its_weight_holds_a_body_still(game):
    drone = game.spawn(Collider(), RigidBody(mass=3))
    game.add_system(lambda game, dt: drone.body.apply_force((0, 3 * 9.81, 0)))
    game.step(120)
    assert drone.position.y == approx(0, abs=0.001)


@pytest.mark.parametrize(
    "push",
    [
        lambda body: body.apply_impulse((2, 0, 0), point=(0, 5.5, 3)),
        lambda body: body.apply_force((120, 0, 0), point=(0, 5.5, 3)),
        lambda body: (body.apply_impulse((2, 0, 0)), body.apply_angular_impulse((0, 0, -1))),
    ],
)
def test_a_push_off_centre_also_spins_even_before_the_first_tick_and_across_a_restore(game, block, push):
    push(block.body)
    game.restore(game.snapshot())
    game.step(2)
    assert (block.velocity.x, tuple(block.body.angular_velocity)) == (approx(1, abs=0.01), approx((0, 0, -3), abs=0.03))


def test_a_compound_turns_about_the_centre_of_all_its_parts(game, block):
    game.spawn(Collider(), parent=block, position=(2, 0, 0))
    block.body.apply_impulse((0, 2, 0), point=(1, 5, 3))
    game.step(30)
    assert (block.position.y, block.body.angular_velocity.z) == (approx(5.5, abs=0.02), approx(0, abs=0.001))


def test_a_body_with_its_rotation_locked_is_moved_but_not_turned(game, block):
    block[RigidBody].lock_rotation = True
    block.body.apply_impulse((2, 0, 0), point=(0, 5.5, 3))
    game.step(60)
    assert (block.position.x, tuple(block.rotation)) == (approx(1, abs=0.02), approx((0, 0, 0, 1)))


def test_a_kinematic_body_ignores_pushes(game, block):
    block[RigidBody].kind = "kinematic"
    block.body.apply_force((100, 0, 0), point=(0, 0, 0))
    block[RigidBody].impulse = Vec3(5, 0, 0)
    game.step(5)
    assert block.position == (0, 5, 3)


def test_a_bad_force_is_refused_and_moves_nothing(game, block):
    for bad in ((math.nan, 0, 0), (1e20, 0, 0), 5):
        with pytest.raises(TalosError, match="a force is"):
            block.body.apply_force(bad)
    game.world.write([block.handle], RigidBody, "impulse", [(math.inf, 0, 0)])
    with pytest.raises(TalosError, match=r'"block": impulse is \[inf'):
        game.step()
    block[RigidBody].impulse = Vec3(2, 0, 0)
    game.step()
    assert block.velocity.x == approx(1)


def test_an_entity_with_no_rigidbody_has_no_body(game):
    with pytest.raises(talos.MissingComponentError, match="RigidBody"):
        game.spawn().body.apply_force((1, 0, 0))


def test_a_resting_body_sleeps_until_it_is_pushed_unless_it_may_not(ground):
    crate = ground.spawn(Collider(), RigidBody(), position=(0, 0.5, 0))
    restless = ground.spawn(Collider(), RigidBody(can_sleep=False), position=(5, 0.5, 0))
    ground.step(240)
    assert (crate.body.asleep, restless.body.asleep) == (True, False)
    crate.body.apply_force((0, 300, 0))
    ground.step(10)
    assert not crate.body.asleep and crate.position.y > 1


@pytest.mark.parametrize(("layer", "mask", "stopped"), [(2, 4, True), (1, 4, False), (2, 3, False), (1 << 31, 4, True)])
def test_two_colliders_meet_only_if_each_is_in_the_other_s_mask(game, layer, mask, stopped):
    game.spawn(Collider(layer=4, mask=2 | 1 << 31))
    crate = game.spawn(Collider(layer=layer, mask=mask), RigidBody(), position=(0, 1.5, 0))
    game.step(60)
    assert (crate.position.y > 0.9) == stopped


@pytest.mark.parametrize("joined", [False, True])
def test_a_kinematic_body_wakes_the_sleeper_that_it_meets_or_tows(ground, joined):
    plough = ground.spawn(Collider(), RigidBody("kinematic"), position=(3 if joined else -3, 0.6, 0))
    crate = ground.spawn(Collider(), RigidBody(), position=(0, 0.5, 0))
    if joined:
        crate.add(talos.Joint("rope", plough.handle, length=4))
    ground.step(240)
    plough.velocity = (2, 0, 0)
    ground.step(120)
    assert crate.position.x > 1.8


def test_a_sleeper_falls_through_once_its_mask_says_so(ground):
    crate = ground.spawn(Collider(), RigidBody(), position=(0, 0.5, 0))
    ground.step(240)
    crate[Collider].mask = 2
    ground.step(60)
    assert crate.position.y < -2


def test_a_trigger_senses_only_the_layers_in_its_mask(game):
    game.spawn(Trigger(size=(9, 1, 1), mask=2))
    for x, layer in ((-2, 1), (2, 2)):
        game.spawn(Collider(layer=layer), RigidBody(), id=f"layer-{layer}", position=(x, 1.5, 0))
    game.step(60)
    assert {event.other for event in game.events.since(0) if event.type == "trigger"} == {"layer-2"}


@pytest.mark.parametrize("first", ["ledge", "ball"])
def test_a_body_passes_up_through_a_one_way_collider_and_lands_on_it(game, first):
    parts = {
        "ledge": ([Collider(size=(4, 0.2, 4), one_way=True)], (0, 2, 0)),
        "ball": ([Collider("sphere"), RigidBody(velocity=(0, 9, 0))], (0, 0, 0)),
    }
    for id in sorted(parts, key=lambda id: id != first):
        game.spawn(*parts[id][0], id=id, position=parts[id][1])
    game.step(180)
    assert game["ball"].position.y == approx(2.6, abs=0.03)


def test_a_bullet_with_ccd_stops_at_a_thin_plate(game):
    game.spawn(Collider(size=(0.05, 4, 4)), RigidBody(mass=1000, gravity_scale=0), position=(10, 0, 0))
    bullet = game.spawn(Collider("sphere", radius=0.05), RigidBody(mass=0.01, velocity=(250, 0, 0), ccd=True))
    game.step(10)
    assert 5 < bullet.position.x < 10.1

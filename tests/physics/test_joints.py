"""Joints, on every backend."""

import math

import pytest
from pytest import approx

import talos
from talos import Collider, Joint, Quat, RigidBody, TalosError, Vec3

pytestmark = pytest.mark.usefixtures("backend")


def hang(game, joint, position=(2, 5, 0), **body):
    return game.spawn(Collider(size=(0.5, 0.5, 0.5)), RigidBody(**body), joint, position=position)


def degrees(entity):
    across = entity.rotation.rotate(Vec3(1, 0, 0))
    return math.degrees(math.atan2(across.y, across.x))


def distances(game, entity, point, ticks=120):
    return [game.step() and entity.position.distance(Vec3(*point)) for _ in range(ticks)]


def test_a_fixed_joint_holds_two_bodies_as_they_were_placed(game):
    post = game.spawn(Collider(), RigidBody("kinematic"), position=(0, 5, 0), rotation=Quat.from_euler(0, 0, 1))
    sign = hang(game, Joint(to=post.handle))
    game.step(30)
    post.velocity = (1, 0, 0)
    game.step(60)
    assert (tuple(sign.position), degrees(sign)) == (approx((3, 5, 0), abs=0.05), approx(0, abs=1))


@pytest.mark.parametrize("kind", ["hinge", "ball"])
def test_a_pendulum_swings_with_the_period_that_its_length_gives(game, kind):
    bob = hang(game, Joint(kind, anchor=(-0.3, 4, 0)), (0.3, 1, 0))
    game.step(1000, until=lambda: bob.position.x < 0)
    half = game.step(1000, until=lambda: bob.position.x > 0)
    assert half / 60 == approx(math.pi * math.sqrt(4 / 9.81), rel=0.03)


@pytest.mark.parametrize(("axis", "stop"), [((0, 0, 1), -30), ((0, 0, -1), -10)])
def test_a_hinge_stops_at_its_limit(game, axis, stop):
    arm = hang(game, Joint("hinge", anchor=(-1, 0, 0), axis=axis, limits=(-30, 10)))
    game.step(120)
    assert degrees(arm) == approx(stop, abs=1.5)


def test_a_motor_turns_a_hinge_at_its_speed_and_can_be_reversed(game):
    wheel = hang(game, Joint("hinge", motor_speed=60, motor_force=100))
    game.step(60)
    assert degrees(wheel) == approx(60, abs=2)
    wheel[Joint].motor_speed = -90
    game.step(60)
    assert degrees(wheel) == approx(-30, abs=3)


def test_changing_a_motor_wakes_its_body_and_keeps_the_limits_where_they_were(game):
    arm = hang(game, Joint("hinge", anchor=(-1, 0, 0), limits=(-30, 30)))
    game.step(300)
    arm.set("joint", motor_speed=180, motor_force=500)
    game.step(60)
    assert degrees(arm) == approx(30, abs=2)


@pytest.mark.parametrize(("force", "height"), [(30, 6), (15, 4)])
def test_a_slider_lifts_only_what_its_motor_can(game, force, height):
    lift = hang(game, Joint("slider", axis=(0, 1, 0), limits=(-1, 1), motor_speed=1, motor_force=force), mass=2)
    lift.velocity = (3, 0, 0)
    game.step(150)
    assert tuple(lift.position) == approx((2, height, 0), abs=0.05)


def test_a_distance_joint_neither_stretches_nor_gives(game):
    bob = hang(game, Joint("distance", to_anchor=(1.5, 3, 0)))
    assert distances(game, bob, (1.5, 3, 0)) == approx([math.hypot(0.5, 2)] * 120, abs=0.05)
    assert abs(bob.position.x - 2) > 0.2


def test_a_rope_is_slack_until_it_is_taut(game):
    bob = hang(game, Joint("rope", to_anchor=(2, 6, 0), length=3))
    found = distances(game, bob, (2, 6, 0))
    assert (found[29], found[-1]) == (approx(1 + 9.81 / 8, abs=0.06), approx(3, abs=0.03))


def test_a_spring_stretches_by_the_weight_that_it_carries(game):
    bob = hang(game, Joint("spring", to_anchor=(2, 6, 0), stiffness=40, damping=10), mass=2)
    assert distances(game, bob, (2, 6, 0), 300)[-1] == approx(1 + 2 * 9.81 / 40, abs=0.04)


def test_a_body_has_more_joints_on_its_children(game):
    plank = game.spawn(Collider(size=(4, 0.2, 1)), RigidBody(), position=(0, 5, 0))
    for x in (-2, 2):
        game.spawn(Joint("rope", to_anchor=(x, 7, 0)), parent=plank, position=(x, 0, 0))
    game.step(90)
    assert (plank.position.y, degrees(plank)) == (approx(5, abs=0.03), approx(0, abs=1))


@pytest.mark.parametrize(("collide", "height"), [(True, 0.75), (False, -2)])
def test_joined_bodies_meet_only_if_asked_to(game, collide, height):
    base = game.spawn(Collider(), RigidBody("kinematic"))
    piston = hang(game, Joint("slider", base.handle, axis=(0, 1, 0), limits=(-3, 0), collide=collide), (0, 1, 0))
    game.step(120)
    assert piston.position.y == approx(height, abs=0.05)


@pytest.mark.parametrize("cut", [lambda hook, lamp: hook.despawn(), lambda hook, lamp: lamp.remove(Joint)])
def test_a_sleeping_body_falls_when_its_joint_breaks(game, cut):
    hook = game.spawn(Collider(), RigidBody("kinematic"), position=(2, 7, 0))
    lamp = hang(game, Joint("rope", hook.handle))
    game.step(200)
    cut(hook, lamp)
    game.step(60)
    assert Joint not in lamp and lamp.position.y < 1


def test_a_joint_outlasts_a_spell_of_being_kinematic(game):
    arm = hang(game, Joint("hinge", anchor=(-1, 0, 0), limits=(-30, 0)), kind="kinematic")
    for kind in ("dynamic", "kinematic", "dynamic"):
        game.step(10)
        arm[RigidBody].kind = kind
    game.step(120)
    assert degrees(arm) == approx(-30, abs=1.5)


def test_a_joint_to_nothing_is_refused_until_it_is_mended(game):
    gone = game.spawn(RigidBody())
    lamp = hang(game, Joint(to=gone.handle))
    gone.despawn()
    with pytest.raises(TalosError, match=f'"{lamp.id}": its joint is to an entity that does not exist'):
        game.step()
    lamp[Joint].to = 0
    game.step(30)
    assert lamp.position.y == approx(5, abs=0.02)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"rigidbody": {}, "joint": {"to": "pots"}}, 'no entity "pots"; did you mean "post"'),
        ({"rigidbody": {}, "joint": {"to": "marker"}}, "neither a rigidbody nor a collider"),
        ({"rigidbody": {}, "joint": {"to": "door"}}, "from a body to itself"),
        ({"collider": {}, "joint": {"to": "post"}}, "no body to hold"),
        ({"rigidbody": {}, "joint": {"kind": "rope", "to": "post"}}, "has no length"),
        ({"rigidbody": {}, "joint": {"kind": "hinge", "axis": [0, 0, 0]}}, "give a direction"),
        ({"rigidbody": {}, "joint": {"kind": "hinge", "limits": [40, -40]}}, "the least and then the most"),
        ({"rigidbody": {}, "joint": {"kind": "ball", "motorForce": 1}}, "no limits and no motor"),
    ],
)
def test_check_names_a_joint_that_cannot_be(project, backend, parts, words):
    others = project.entity("post", collider={}), project.entity("marker")
    project.scene(project.entity("door", **parts), *others, physics=backend)
    [problem] = talos.game.check(project.root)
    assert 'entity "door"' in problem and words in problem


def test_a_scene_joins_entities_by_id(project, backend):
    door = project.entity("door", (1, 0, 0), collider={}, rigidbody={}, joint={"kind": "rope", "to": "post"})
    project.scene(door, project.entity("post", (1, 3, 0), collider={}), physics=backend)
    game = project.load()
    game.step(60)
    assert game["door"].position.y == approx(0, abs=0.03)

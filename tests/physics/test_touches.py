"""Collision events, triggers and goals."""

import pytest
from pytest import approx

import talos
from talos import Collider, Controller, Goal, RigidBody, Trigger

pytestmark = pytest.mark.usefixtures("backend")


def crossings(game):
    return [(each.volume, each.other, each.entering) for each in game.events if each.type == "trigger"]


def collisions(game):
    return [each for each in game.events if each.type == "collision"]


def test_a_landing_reports_its_point_normal_and_impulse(ground):
    ball = ground.spawn(Collider("sphere"), RigidBody(mass=2), id="ball", position=(3, 5, 0))
    ground.step(120)
    ball.velocity = (0, 5, 0)
    ground.step(10)
    landing, parting = collisions(ground)
    assert {landing.a, landing.b} == {"ball", "floor"} and landing.entering
    assert landing.point == approx((3, 0, 0), abs=0.01)
    assert landing.normal == approx((0, 1 if landing.a == "floor" else -1, 0))
    assert landing.impulse == approx(2 * (2 * 9.81 * 4.5) ** 0.5, rel=0.05)
    assert (parting.entering, parting.impulse) == (False, 0)


def test_a_character_touches_the_floor_once_however_far_it_walks_and_then_the_wall(ground):
    ground.spawn(Controller(input_basis="world"), id="player")
    ground.spawn(Collider(), id="wall", position=(12, 2, 0), scale=4)
    ground.input.axis("move", (1, 0), frames=200)
    ground.step(200)
    assert [({each.a, each.b} - {"player"}, each.entering) for each in collisions(ground)] == [
        ({"floor"}, True),
        ({"wall"}, True),
    ]


@pytest.mark.parametrize(
    "visitor",
    [(Controller(),), (Collider(), RigidBody()), (Collider(), RigidBody("kinematic", velocity=(0, -5, 0)))],
    ids=["character", "dynamic", "kinematic"],
)
def test_whatever_moves_enters_and_leaves_a_trigger(game, visitor):
    game.spawn(Trigger(event="rang"), id="bell")
    game.spawn(*visitor, id="visitor", position=(0, 2, 0))
    game.step(90)
    assert crossings(game) == [("bell", "visitor", True), ("bell", "visitor", False)]
    assert {each.event for each in game.events if each.type == "trigger"} == {"rang"}


def test_fixed_colliders_other_triggers_and_its_own_body_do_not_set_a_trigger_off(ground):
    ground.spawn(Trigger(), position=(0, 2, 0), scale=2)
    box = ground.spawn(Collider(), Trigger("sphere", radius=2), RigidBody(), position=(2, 0.45, 0))
    ground.spawn(Trigger(), parent=box)
    ground.step(30)
    assert crossings(ground) == []


def test_a_trigger_that_a_character_carries_finds_a_sleeping_body(ground):
    ground.spawn(Collider(), RigidBody(), id="box", position=(5, 0.5, 0))
    player = ground.spawn(Controller(input_basis="world", turn_speed=0))
    ground.spawn(Trigger(), id="hand", parent=player, position=(2, 0.5, 0))
    ground.step(300)
    ground.input.axis("move", (1, 0), frames=30)
    ground.step(30)
    assert crossings(ground) == [("hand", "box", True)]


def test_a_trigger_that_grows_is_entered_once_and_one_that_is_removed_is_left(ground):
    zone = ground.spawn(Trigger(), id="zone")
    ground.spawn(Controller(), id="player")
    for tick in range(20):
        zone.scale = 1 + tick / 10
        ground.step()
    assert crossings(ground) == [("zone", "player", True)]
    zone.remove(Trigger)
    ground.step()
    assert crossings(ground)[1:] == [("zone", "player", False)]


def test_a_hook_may_despawn_what_it_touches(ground):
    class Mine(talos.Behavior):
        def on_trigger(self, ctx, other, entering):
            other.despawn()
            ctx.entity.despawn()

    ground.spawn(Trigger(), Mine(), id="mine")
    ground.spawn(Collider(), RigidBody(), id="box", position=(0, 2, 0))
    ground.step(90)
    assert "mine" not in ground and "box" not in ground and len(crossings(ground)) == 1


def test_only_the_player_reaches_a_goal(ground):
    player = ground.spawn(Controller(), id="player", position=(9, 0, 0))
    ground.spawn(Goal(size=(6, 2, 6), index=3, label_key="goal.exit"), id="exit")
    ground.spawn(Controller(), position=(2, 0, 0))
    ground.spawn(Collider(), RigidBody(), position=(-2, 1, 0))
    ground.step(30)
    assert [(goal.id, goal.order, goal.label_key, goal.reached) for goal in ground.goals] == [
        ("exit", 3, "goal.exit", False)
    ]
    player.teleport((0, 0, 0))
    ground.step()
    assert ground.goals["exit"].at_frame == 31 and crossings(ground) == [("exit", "player", True)]


@talos.component
class Bruise:
    impulse: float = 0.0


@talos.system
def bruise(collisions: talos.Collisions, bruises: talos.Lookup[Bruise]) -> None:
    for row in range(len(collisions.a)):
        for handle in (collisions.a[row], collisions.b[row]):
            if collisions.entering[row] and handle in bruises:
                bruises[handle].impulse += collisions.impulse[row]


@pytest.mark.parametrize("phase", ["update", "late"])
def test_a_compiled_system_reads_each_collision_once(ground, phase):
    ground.add_system(bruise, phase)
    balls = [ground.spawn(Collider("sphere"), RigidBody(), Bruise(), position=(x, x, 0)) for x in (2, 4)]
    ground.step(120)
    landings = [each.impulse for each in collisions(ground) if each.entering]
    assert [ball[Bruise].impulse for ball in balls] == approx(landings) and min(landings) > 4


def test_the_arrays_hold_what_the_events_say_and_come_back_with_a_restore(ground):
    ground.spawn(Collider("sphere"), RigidBody(), position=(3, 2, 0))
    ground.step(120, until=lambda: collisions(ground))
    saved, [event] = ground.snapshot(), collisions(ground)
    for _ in range(2):
        rows = ground.world.resource(talos.Collisions)
        assert [ground.entity(side[0]).id for side in (rows.a, rows.b)] == [event.a, event.b]
        assert (*rows.point[0], *rows.normal[0], *rows.impulse) == approx((*event.point, *event.normal, event.impulse))
        ground.step()
        assert len(ground.world.resource(talos.Collisions).a) == 0
        ground.restore(saved)

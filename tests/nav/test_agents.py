import math

import numpy as np
import pytest
from pytest import approx

import talos
from talos import Collider, Controller, NavAgent, NavArea, NavLink, RigidBody, TalosError, Transform, Vec3
from tests.nav.herds import Ear, block, doorway, floor, news, trail, walker, wall


@pytest.fixture
def walled(game):
    floor(game), wall(game)
    return game


def clear_of_the_wall(points):
    return not ((abs(points[:, 0]) < 0.8) & (abs(points[:, 2]) < 4.1)).any()


def test_an_agent_walks_round_a_wall_at_its_speed_and_says_once_that_it_arrived(walled):
    agent, bystander = walker(walled, (-4, 0, 0), (4, 0, 0), Ear(), speed=3), walled.spawn(Ear())
    seen = trail(walled, agent)
    walled.step(5)
    assert clear_of_the_wall(seen) and agent.position == approx((4, 0, 0), abs=0.01)
    assert np.linalg.norm(np.diff(seen, axis=0), axis=1).max() == approx(3 / 60, rel=1e-3)
    assert len(seen) / 60 == approx(walled.path((-4, 0, 0), (4, 0, 0)).length / 3, abs=0.4)
    assert agent[Ear].heard == [("nav_arrived", {"entity": agent.id})] and not news(bystander)
    assert walled.nav.agent(agent).arrived and agent[NavAgent].velocity == (0, 0, 0)


def test_it_faces_its_way_and_shows_its_speed_and_route(walled):
    agent = walker(walled, (-4, 0, 7), (6, 0, 7))
    walled.step(60)
    nav = walled.nav.agent(agent)
    assert agent.rotation.rotate(Vec3(0, 0, -1)) == approx((1, 0, 0), abs=0.01)
    assert nav.velocity == approx((3.5, 0, 0), abs=0.01) and nav.remaining == approx(6 - agent.position.x, abs=0.1)
    assert np.allclose(nav.route, [agent.position, (6, 0, 7)], atol=1e-4)


def test_it_stops_short_and_keeps_its_lift(walled):
    agent = walker(walled, (-4, 0.9, 7), (6, 0, 7), stop_distance=2, lift=0.9)
    assert trail(walled, agent)[-1] == approx((4, 0.9, 7), abs=0.02)


def test_stop_halts_it(walled):
    agent = walker(walled, (-4, 0, 7), (6, 0, 7))
    walled.step(30)
    walled.nav.agent(agent).stop()
    walled.step(60)
    assert agent.position.x < -2 and agent[NavAgent].state == "idle" and not walled.nav.agent(agent).route


def test_it_chases_a_target_round_a_corner_and_stays_on_the_mesh(walled):
    quarry, hunter = walled.spawn(position=(-2, 0, 0), id="quarry"), walker(walled, (-2, 0, -3), stop_distance=1)
    walled.nav.agent(hunter).follow("quarry")
    for corner in ((-2, 0, 6), (2, 0, 6), (2, 0, -2)):
        while quarry.position != corner:
            quarry.position = quarry.position.move_toward(Vec3(*corner), 0.125)
            walled.step()
            assert math.dist(walled.nav.nearest(hunter.position), hunter.position) < 1e-3
    trail(walled, hunter)
    assert math.dist(hunter.position, quarry.position) == approx(1, abs=0.02) and hunter.position.x > 0
    quarry.position = (8, 0, -2)
    walled.step(150)
    assert math.dist(hunter.position, quarry.position) == approx(1, abs=0.02)
    quarry.despawn()
    walled.step()
    assert (hunter[NavAgent].state, hunter[NavAgent].target) == ("idle", 0)


def test_following_another_agent_does_not_push_it_along(walled):
    leader = walker(walled, (4, 0, 7))
    follower = walker(walled, (-4, 0, 7), target=leader.handle)
    walled.step(240)
    assert leader.position == (4, 0, 7) and follower[NavAgent].state == "arrived"


def test_with_no_way_there_it_goes_as_near_as_it_can(game):
    floor(game), doorway(game, width=0)
    near, lost = walker(game, (-4, 0, 0), (4, 0, 0), Ear()), walker(game, (-4, 0, 5), (99, 0, 0), Ear())
    adrift = walker(game, (50, 0, 0), (0, 0, 0), Ear())
    game.step(120)
    assert -1.3 < near.position.x < -0.8 and lost.position == (-4, 0, 5) and adrift.position == (50, 0, 0)
    assert news(near) == news(lost) == news(adrift) == ["nav_unreachable"]


def test_it_says_when_it_is_stuck_and_goes_on_when_it_can(game):
    floor(game), doorway(game, width=1.4)
    plug = walker(game, (0, 0, 0), speed=0, radius=0.7)
    agent = walker(game, (-4, 0, 0), (4, 0, 0), Ear(), patience=1)
    game.step(240)
    assert game.nav.agent(agent).stuck and plug.position == (0, 0, 0)
    plug.despawn()
    game.step(150)
    assert news(agent) == ["nav_stuck", "nav_arrived"]


def test_it_follows_the_ground_up_a_ramp_to_the_floor_above(game):
    floor(game), block(game, (6, 2.9, 0), (8, 0.2, 8))
    block(game, (-2, 1.4, 0), (8.55, 0.2, 3), rotation=talos.Quat.from_axis_angle(Vec3(0, 0, 1), math.atan(3 / 8)))
    seen = trail(game, walker(game, (6, 0, 0), (6, 3, 0)))
    assert seen[-1] == approx((6, 3, 0), abs=0.05) and abs(np.diff(seen[:, 1])).max() < 0.3 and seen[:, 0].min() < -4


def test_it_does_not_cut_the_corner_of_costly_ground(game):
    floor(game), game.spawn(NavArea(size=(4, 2, 8), cost=20))
    seen = trail(game, walker(game, (-4, 0, 0), (4, 0, 0)))
    assert not ((abs(seen[:, 0]) < 1.7) & (abs(seen[:, 2]) < 3.7)).any() and seen[-1, 0] == approx(4, abs=0.01)


def test_a_teleported_agent_finds_a_new_way(walled):
    agent = walker(walled, (4, 0, -7), (4, 0, 0))
    walled.step(10)
    agent.teleport((-4, 0, 0))
    seen = trail(walled, agent)
    assert seen[0, 0] < -3.9 and clear_of_the_wall(seen) and agent[NavAgent].state == "arrived"


def test_a_child_walks_in_the_world(walled):
    group = walled.spawn(position=(1, 2, 3), rotation=talos.Quat.from_yaw(1), scale=2)
    agent = walled.spawn(NavAgent(), parent=group, position=(0, -1, 1))
    walled.nav.agent(agent).move_to((8, 0, agent.world_position.z))
    assert trail(walled, agent)[-1][:2] == approx((8, 0), abs=0.01)
    assert (group.rotation * agent.rotation).rotate(Vec3(0, 0, -1)) == approx((1, 0, 0), abs=0.01)


BODIES = {
    "nothing": lambda: ((), 0),
    "a controller": lambda: ((Controller(input="script"),), 0),
    "a kinematic body": lambda: ((Collider("capsule", radius=0.3), RigidBody("kinematic")), 1),
    "a dynamic body": lambda: ((Collider("sphere", radius=0.3, friction=0), RigidBody(lock_rotation=True)), 0.3),
}


@pytest.mark.parametrize("body", BODIES)
def test_it_rounds_a_wall_and_jumps_onto_a_ledge_with(walled, body):
    parts, lift = BODIES[body]()
    block(walled, (7, 0.75, 0), (4, 1.5, 4))
    walled.spawn(NavLink((3.5, 0, 0), (5.8, 1.5, 0), "jump"))
    agent = walker(walled, (-4, lift, 0), (8, 1.5, 0), Ear(), *parts, lift=lift)
    seen = trail(walled, agent)
    walled.step(30)
    assert clear_of_the_wall(seen) and seen[:, 1].max() > 1.7 + lift
    assert agent.position == approx((8, 1.5 + lift, 0), abs=0.12) and news(agent) == ["nav_link", "nav_arrived"]
    assert agent[Ear].heard[0][1]["kind"] == "jump" and agent[Ear].heard[0][1]["end"] == approx([5.8, 1.5, 0], abs=0.1)


def test_one_that_is_stopped_in_mid_jump_lands_first(game):
    floor(game), block(game, (6, 0.75, 0), (4, 1.5, 4)), game.spawn(NavLink((2, 0, 0), (5, 1.5, 0), "jump"))
    agent = walker(game, (0, 0, 0), (7, 1.5, 0))
    game.step(200, until=lambda: agent[NavAgent].crossing == "jump")
    game.nav.agent(agent).stop()
    game.step(120)
    assert agent.position == approx((5.2, 1.5, 0), abs=0.25) and agent[NavAgent].crossing == ""


def test_a_character_is_stuck_behind_what_the_mesh_does_not_know_of(game):
    floor(game), game.spawn(Collider(size=(1, 3, 20)), RigidBody("kinematic"), position=(0, 1.5, 0))
    agent = walker(game, (-3, 0, 0), (4, 0, 0), Controller(input="script"), patience=0.5)
    assert trail(game, agent)[-1, 0] < -0.8 and agent[NavAgent].state == "stuck"


def test_a_speed_that_its_controller_cannot_reach_is_counted(walled):
    nav = walled.nav.agent(walker(walled, (-4, 0, 7), None, Controller(speed=2, input="script")))
    nav.move_to((6, 0, 7), speed=2)
    assert walled.unwired.counts.nav_speed_override == 0
    nav.move_to((6, 0, 7), speed=5)
    walled.step(30)
    assert walled.unwired.counts.nav_speed_override == 1 and nav.velocity.length() == approx(2, abs=0.01)


def test_an_idle_agent_leaves_its_controller_to_other_code(walled):
    agent = walker(walled, (-4, 0, 7), None, Controller(input="script"))
    agent[Controller].move = (1, 0)
    walled.step(60)
    assert agent.position.x > 0


def test_a_compiled_system_gives_orders(walled):
    @talos.system
    def pace(agent: NavAgent, t: Transform) -> None:
        if agent.state == "idle" or agent.state == "arrived":
            agent.move_to(Vec3(-t.position.x, 0, 7))

    walled.add_system(pace)
    agent = walker(walled, (-1, 0, 7))
    across = [walled.step(10) and agent.position.x for _ in range(12)]
    assert max(across) > 0.8 and min(across[6:]) < -0.8


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (lambda nav, me: nav.move_to("home"), "move_to's point"),
        (lambda nav, me: nav.move_to((math.nan, 0, 0)), "move_to's point"),
        (lambda nav, me: nav.move_to((1, 0, 0), speed=-1), "speed is from 0"),
        (lambda nav, me: nav.follow("nobody"), "another living entity"),
        (lambda nav, me: nav.follow(me), "another living entity"),
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(walled, order, words):
    agent = walker(walled, (-4, 0, 0))
    before = walled.state_hash()
    with pytest.raises(TalosError, match=words):
        order(walled.nav.agent(agent), agent)
    assert walled.state_hash() == before


def test_a_number_that_is_not_finite_names_its_agent(walled):
    agent = walker(walled, (-4, 0, 0))
    for (agents,) in walled.world.query(NavAgent).tables():
        agents.destination[:] = math.nan
    with pytest.raises(TalosError, match=f'"{agent.id}".*finite'):
        walled.step()

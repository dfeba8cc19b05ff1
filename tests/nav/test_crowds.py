import msgspec
import numpy as np
import pytest
from pytest import approx

from talos import Controller, NavAgent, TalosError, Velocity
from talos.game.snapshot import Part
from talos.nav import rows
from talos.nav.minds import MOST_ROUTES
from tests.nav.herds import block, closest, crowd, doorway, floor, places, states, trail, walker


def grid(columns, lines, left, apart=1.0):
    return np.array([(left + x * apart, 0, (z - lines / 2) * apart) for x in range(columns) for z in range(lines)])


def play(game, handles, seconds):
    """Return the nearest that any two came."""
    return min(game.step(3) and closest(places(game, handles)) for _ in range(20 * seconds))


def test_two_that_meet_head_on_pass_on_their_right_without_touching(game):
    floor(game)
    handles = crowd(game, [(-5, 0, 0), (5, 0, 0)], [(5, 0, 0), (-5, 0, 0)])
    game.step(90)
    assert places(game, handles)[0, 2] > 0.3 and closest(places(game, handles)) > 0.78
    assert play(game, handles, 2) > 0.78 and states(game, handles) == {"arrived"}


def test_a_ring_crosses_its_own_middle(game):
    floor(game)
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    ring = 8 * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    handles = crowd(game, ring, -ring)
    assert play(game, handles, 10) > 0.5 and states(game, handles) == {"arrived"}


def test_a_crowd_gets_through_a_door(game):
    floor(game), doorway(game)
    starts = grid(4, 6, -9, apart=1.7)
    handles = crowd(game, starts, starts * (-1, 1, 1))
    assert play(game, handles, 12) > 0.45
    assert states(game, handles) == {"arrived"} and places(game, handles)[:, 0].min() > 1


def test_two_crowds_get_through_each_other_in_a_passage(game):
    floor(game), doorway(game, width=4)
    starts = np.concatenate([grid(3, 6, -8), grid(3, 6, 6)])
    handles = crowd(game, starts, starts * (-1, 1, 1))
    game.step(1500, until=lambda: game.frame % 30 == 0 and states(game, handles) == {"arrived"})
    assert states(game, handles) == {"arrived"} and (places(game, handles)[:, 0] * starts[:, 0] < -16).all()


def test_many_sent_to_one_point_gather_round_it_and_come_to_rest(game):
    floor(game)
    handles = crowd(game, grid(6, 6, -8), (4, 0, 0))
    game.step(600)
    gathered = places(game, handles)
    game.step(30)
    assert states(game, handles) == {"arrived"} and (places(game, handles) == gathered).all()
    assert closest(gathered) > 0.75 and np.linalg.norm(gathered - (4, 0, 0), axis=1).max() < 4.5


def test_agents_spawned_on_one_spot_spread_out(game):
    floor(game)
    handles = crowd(game, np.zeros((60, 3)), (0, 0, 0))
    game.step(300)
    assert closest(places(game, handles)) > 0.7


def test_those_on_different_floors_and_those_told_not_to_do_not_give_way(game):
    floor(game), block(game, (0, 2.9, 0), (10, 0.2, 10))
    agents = [walker(game, (-4, 0, 0), (4, 0, 0)), walker(game, (4, 3, 0), (-4, 3, 0))]
    agents += [walker(game, (-4, 0, 8), (4, 0, 8), avoid=False), walker(game, (4, 0, 8), (-4, 0, 8), avoid=False)]
    game.step(75)
    assert [agent.position.z for agent in agents] == approx([0, 0, 8, 8], abs=1e-4)


def test_agents_go_round_a_player_that_is_an_agent_too(game):
    floor(game)
    player, agent = walker(game, (0, 0, 0), None, Controller(), avoid=False), walker(game, (-4, 0, 0), (4, 0, 0))
    assert np.linalg.norm(trail(game, agent), axis=1).min() > 0.75 and player.position == approx((0, 0, 0), abs=0.02)


def test_more_orders_than_a_tick_has_time_for_wait_their_turn(game):
    floor(game, 40)
    starts = grid(20, 20, -10)
    handles = crowd(game, starts, starts + np.array([5, 0, 0]))
    for routed in (MOST_ROUTES, 400):
        game.step()
        assert np.count_nonzero(game.world.read(handles, NavAgent, "remaining")) == routed
    assert states(game, handles) == {"moving"}


def test_agents_keep_their_routes_as_others_come_and_go(game):
    floor(game), doorway(game)
    first, second = walker(game, (-8, 0, -8), (-8, 0, 8)), walker(game, (-4, 0, 5), (4, 0, 5))
    game.step(20)
    corners = game.nav.agent(second).route[1:]
    first.despawn(), second.add(Velocity()), walker(game, (8, 0, 8), (8, 0, -8))
    game.step()
    assert game.nav.agent(second).route[1:] == corners and len(corners) > 1


def test_a_snapshot_with_damaged_routes_is_refused(game):
    floor(game), walker(game, (-4, 0, 0), (4, 0, 0))
    game.step(5)
    saved = game.snapshot()
    survey, walked, (handles, minds, corners) = msgspec.msgpack.decode(saved._plugins["nav"].data)
    minds = np.frombuffer(minds).copy()
    minds[rows.END] = 1e6
    saved._plugins["nav"] = Part(1, msgspec.msgpack.encode((survey, walked, (handles, minds.tobytes(), corners))))
    with pytest.raises(TalosError, match="routes are damaged"):
        game.restore(saved)

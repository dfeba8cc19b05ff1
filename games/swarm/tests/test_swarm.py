"""Plays small, short rounds of the swarm, with no window."""

import numpy as np
import pytest

import talos

WON, LOST = "You outlasted the swarm", "The swarm has you"


@pytest.fixture
def play(load_game):
    """Give a function that starts a round under other rules."""

    def start(entry="", **rules):
        game = load_game(entry)
        game["arena"].set("rules", **rules)
        game.input.press("restart")
        game.step()
        return game

    return start


def all_with(game, name):
    return [game.entity(handle) for handle, _ in game.world.query(name)]


def finish(game):
    game.step(60 * 60, until=lambda: game.hud["message"])
    return game.hud["message"]


def test_the_autopilot_wins_a_round_that_standing_still_loses(play):
    rules = {"crowd": 1500, "seconds": 30, "calm": 8}
    assert finish(play(**rules)) == LOST
    game = play("autoplay.py", **rules)
    assert finish(game) == WON
    assert game.hud["time"] == "0:00" and game.world.resource("player").level > 1
    sound = game.audio.account()
    assert {f"sounds/{name}.ogg" for name in ("shot", "pop", "gem", "level", "surge", "won")} <= {
        each.asset for each in sound.sounds
    }
    assert sound.level.max_peak <= 1 and not sound.unplayable


def test_a_win_wipes_the_swarm_out(play):
    game = play(crowd=200, seconds=1)
    game.step(240)
    assert game.hud["message"] == WON and not all_with(game, "enemy")


def test_r_starts_afresh_after_a_loss(play):
    game = play(crowd=1500, calm=0, hull=5)
    assert finish(game) == LOST and game.hud["kills"] != "0"
    game.input.key("R")
    game.step()
    assert [game.hud[field] for field in ("message", "hull", "kills", "time")] == ["", 5, "0", "3:00"]
    assert len(all_with(game, "enemy")) == 1500 and not all_with(game, "pickup")


def test_the_ship_follows_the_keys_as_far_as_the_rim(play):
    game = play(crowd=0)
    game.input.key("W")
    game.step(60)
    assert game["ship"].position.distance((0, 0, -8)) < 0.01
    game.step(600)
    assert game["ship"].position.length() < game["arena"].scale.x


def test_the_nova_must_recharge(play):
    game = play(crowd=0)
    for _ in range(2):
        game.input.press("nova")
        game.step(3)
        assert len(all_with(game, "bullet")) == 150


def test_the_dead_are_replaced(play):
    game = play(crowd=300, calm=0, hull=1e6)
    game.step(600)
    assert game.world.resource("round").kills > 300 and 280 < len(all_with(game, "enemy")) <= 300


def test_neighbours_fly_the_same_way_and_keep_apart(play):
    game = play(crowd=1000, calm=60, hull=1e6)
    enemies = all_with(game, "enemy")
    for enemy in enemies:
        enemy[talos.Velocity].linear = talos.Quat.from_yaw(game.rng.uniform(0, 7)).forward() * 3
    game.step(120)
    places = np.array([enemy.position for enemy in enemies if enemy.alive])
    headings = np.array([enemy.velocity.normalized() for enemy in enemies if enemy.alive])
    gaps = np.linalg.norm(places - places[:, None], axis=2) + 99 * np.eye(len(places))
    assert np.median((headings * headings[gaps.argmin(axis=1)]).sum(axis=1)) > 0.95
    assert np.quantile(gaps.min(axis=1), 0.1) > 0.25


def test_a_snapshot_has_the_same_future_in_another_game(play):
    game, other = play("autoplay.py", crowd=800, calm=0), play("autoplay.py", crowd=10)
    game.step(200)
    other.restore(game.snapshot())
    game.step(200)
    other.step(200)
    assert other.state_hash() == game.state_hash()


def hash_of_a_fight(play, crowd, ticks):
    game = play(crowd=crowd, calm=0)
    game.input.axis("move", (0.6, 0.8), frames=ticks)
    game.step(ticks - 30)
    game.input.press("nova")
    game.step(30)
    assert game.hud["kills"] != "0"
    return game.state_hash()


def test_the_number_of_threads_changes_nothing(play, monkeypatch):
    hashes = set()
    for threads in "123":
        monkeypatch.setenv("TALOS_THREADS", threads)
        hashes.add(hash_of_a_fight(play, crowd=4000, ticks=90))
    assert len(hashes) == 1


def test_plain_python_plays_the_same_game(play, monkeypatch):
    compiled = hash_of_a_fight(play, crowd=60, ticks=90)
    monkeypatch.setenv("TALOS_JIT", "0")
    assert hash_of_a_fight(play, crowd=60, ticks=90) == compiled

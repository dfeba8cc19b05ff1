"""Plays the racer, with no window."""

from pathlib import Path

import talos

COUNTDOWN = 181  # ticks


def test_the_autopilot_drifts_its_way_to_a_win_and_can_race_again(load_game):
    game = load_game("autoplay.py")
    car, tiers = game["player"][talos.Vehicle], set()

    def finished():
        tiers.add(car.drift_tier)
        return "player" in game["referee"]["Referee"].finished

    game["referee"]["Referee"].laps = 2  # a third would show nothing new
    game.step(COUNTDOWN)
    assert car.input == "auto"
    game.step(100 * 60, until=finished)
    assert game.hud["message"].startswith("You win!")
    assert (game.hud["lap"], game.hud["place"]) == ("2 / 2", "1st of 4")
    assert tiers == {0, 1, 2, 3} and all(each["Entrant"].laps >= 1 for each in game.find("car"))
    assert [event.frame for event in game.events.named("teleported") if event.frame > 1] == []
    sound = game.audio.account()
    plays = {Path(each.asset).stem: each.plays for each in sound.sounds if each.peak_gain > 0}
    assert (plays["beep"], plays["engine"], plays["finish"]) == (4, 4, 1) and {"skid", "boost"} <= set(plays)
    assert sound.level.max_peak <= 1 and not sound.unplayable
    game.input.key("R")
    game.step(5)
    assert (game.hud["message"], game.hud["lap"], game.hud["place"]) == ("3", "1 / 2", "4th of 4")


def test_nobody_moves_until_the_countdown_ends(game):
    grid = {car: car.position.z for car in game.find("car")}
    game.input.key("W")
    game.step(COUNTDOWN - 5)
    assert game.hud["message"] == "1" and all(abs(car.position.z - z) < 0.05 for car, z in grid.items())
    game.step(60)
    assert all(car.position.z < z - 3 for car, z in grid.items())


def test_crossing_the_line_again_and_again_is_not_a_lap(game):
    game.step(COUNTDOWN + 120)
    game.input.key("W")
    for _ in range(3):
        game["player"].teleport((5, 0.65, 4), yaw=0)
        game.step(70)
        assert game["player"].position.z < -2
    assert game.hud["lap"] == "1 / 3" and game["player"]["Entrant"].gates == 1


def test_driving_the_wrong_way_is_pointed_out_and_r_mends_it(game):
    game.step(COUNTDOWN + 60)
    game["player"].teleport((0, 0.65, 22), yaw=3.14)
    game.input.key("W")
    game.step(40)
    assert game.hud["message"] == "Wrong way"
    game.input.key("R")
    game.step(5)
    assert not game.hud["message"] and game["player"].rotation.forward().z < -0.9


def test_a_car_on_its_roof_is_put_back_on_its_wheels(game):
    game["player"].rotation = (0, 0, 1, 0)
    game.step(4 * 60)
    assert game["player"][talos.Vehicle].wheels_on_ground == 4


def test_the_barrier_holds_a_car_at_full_boost(game):
    game.step(COUNTDOWN)
    game["player"].teleport((0, 0.65, 25), yaw=-1.3)
    game["player"].velocity = game["player"].rotation.forward() * 45
    game.step(60)
    assert game["player"].position.x < 12

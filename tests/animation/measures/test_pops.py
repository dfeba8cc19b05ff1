import pytest
from pytest import approx

STATES = {"ahead": {"clip": "Nod"}, "aside": {"clip": "Aside"}, "look": {"clip": "Look"}}


def pops(game):
    return game.feel("animators", fields="pops").animators[0].pops


def test_a_loop_that_does_not_meet_itself_pops_at_each_wrap(puppet):
    game = puppet.play(states=STATES, initial="look")
    game.step(59)
    assert pops(game) is None
    game.step(11)
    [pop] = pops(game).recent
    assert (pop.deg, pop.joint, pop.clip, pop.cause) == (approx(59, abs=1.1), "Head", "Look", "wrap")
    assert pop.ticks_ago in (9, 10)
    game.step(540)
    assert (pops(game).count, len(pops(game).recent), pops(game).recent[-1].ticks_ago) == (10, 8, pop.ticks_ago)


@pytest.mark.parametrize("fade", [0, 0.2])
def test_a_cut_pops_and_a_crossfade_does_not(puppet, fade):
    game = puppet.play(states=STATES, initial="ahead")
    game.step(30)
    game.animator("hero").set("aside", fade=fade)
    assert pops(game) is None  # and having looked must not hide it
    game.step(20)
    seen = pops(game) and pops(game).worst
    assert seen is None if fade else (seen.cause, seen.clip, seen.ticks_ago) == ("cut", "Aside", 19)


@pytest.mark.parametrize("damp", [0, 0.2])
def test_a_parameter_that_steps_pops_and_one_that_is_damped_does_not(puppet, damp):
    tree = {"blend": {"param": "way", "points": [{"clip": "Nod", "at": 0}, {"clip": "Aside", "at": 1}]}}
    game = puppet.play(states={"turn": tree}, params={"way": {"value": 0, "damp": damp}})
    game.step(30)
    game.animator("hero").set_param("way", 1)
    game.step(20)
    assert pops(game) is None if damp else pops(game).worst.cause == "blend"


@pytest.mark.parametrize(
    ("turn", "causes"),
    [(lambda p: 40 * (p > 0.5), ["other"]), (lambda p: 14 * (p > 0.5), None), (lambda p: 1800 * p, None)],
    ids=["a jerk", "a small jerk", "a fast spin"],
)
def test_a_pop_is_both_large_and_sudden(puppet, turn, causes):
    game = puppet.clip("Odd", Head=turn).play(states={"odd": {"clip": "Odd"}})
    game.step(50)
    assert (pops(game) and [pop.cause for pop in pops(game).recent]) == causes


def test_a_restore_is_no_pop_and_a_rewind_takes_back_those_after_it(puppet):
    game = puppet.play(states=STATES, initial="look")
    game.step(5)
    early = game.snapshot()
    game.step(50)
    game.restore(early)
    game.step(10)
    assert pops(game) is None
    game.step(185)
    assert pops(game).count == 3
    game.rewind(150)
    assert pops(game).count == 2
    game.step(50)
    assert pops(game).count == 3


def test_pops_are_seen_while_others_come_and_go_in_every_tick(puppet):
    puppet.write()
    hero = puppet.entity(states=STATES, initial="look")
    puppet.project.scene(hero, prefabs={"twin": {"components": hero["components"]}})
    game = puppet.project.load()
    for _ in range(65):
        twin = game.instantiate("twin")
        game.step()
        twin.despawn()
    assert pops(game).count == 1


def test_the_worst_pop_and_the_count_outlast_the_list(puppet):
    puppet.clip("Twitch", 0.1, Head=lambda phase: 20 * phase)
    game = puppet.play(states={**STATES, "twitch": {"clip": "Twitch"}}, initial="aside")
    game.step(5)
    game.animator("hero").set("twitch", fade=0)
    game.step(1803)
    assert (pops(game).count, pops(game).worst.cause) == (301, "cut")

"""States, crossfades, transitions, one-shots and events."""

from itertools import pairwise

import pytest
from pytest import approx

import talos
from talos import TalosError


def frames_of(game, name):
    return [record.frame for record in game.events.named(name)]


def test_it_starts_idle_and_posed_before_any_tick(actor):
    game, hero = actor.start()
    assert (hero.state, hero.clip, hero.time, actor.joint(game, "Head")[1]) == ("idle", "Idle", 0, approx(1))


def test_with_no_states_each_clip_is_one(actor):
    game, hero = actor.start(states={}, initial="Wave", phase=0.5)
    game.step(18)
    assert (hero.states, hero.time) == (("Idle", "Lunge", "Run", "Walk", "Wave"), approx(0.05))


def test_a_model_with_no_clips_stands_at_bind(actor):
    actor.clips.clear()
    game, _ = actor.start(states={})
    game.step(3)
    assert actor.joint(game, "Head") == approx([0, 0, 0], abs=1e-6)


def test_speeds_multiply_and_zero_holds(actor):
    game, hero = actor.start(states={"walk": {"clip": "Walk", "speed": 0.5}}, speed=3)
    game.step(10)
    hero.speed = 0
    game.step(10)
    assert hero.time == approx(0.25)


def test_a_crossfade_takes_its_time_though_it_is_asked_for_in_every_tick(actor):
    class Walker(talos.Behavior):
        def update(self, ctx, dt):
            ctx.animator.set("walk", fade=0.5)

    game, hero = actor.start()
    game["hero"].add(Walker())
    game.step(6)
    assert (hero.state, hero.weights) == ("walk", {"Walk": approx(0.2), "Idle": approx(0.8)})
    assert actor.joint(game, "Head")[1] == approx(0.8)
    game.step(24)
    assert (hero.weights, hero.time) == ({"Walk": 1}, approx(0.5))


def test_crossfades_that_interrupt_each_other_never_jump(actor):
    game, hero = actor.start(fade=0.5)
    heights = []
    for turn in range(12):
        hero.set("idle" if turn % 2 else "walk")
        for _ in range(8):
            game.step()
            heights.append(actor.joint(game, "Head")[1])
            assert sum(hero.weights.values()) == approx(1)
    assert max(abs(a - b) for a, b in pairwise(heights)) < 0.04 < 0.2 < max(heights) - min(heights)


def test_more_crossfades_than_there_is_room_for_drop_the_faintest(actor):
    game, hero = actor.start(states={}, fade=1)
    for clip, ticks in (("Lunge", 20), ("Run", 1), ("Walk", 20), ("Wave", 1)):
        hero.set(clip)
        game.step(ticks)
    assert (set(hero.weights), sum(hero.weights.values())) == ({"Idle", "Lunge", "Walk", "Wave"}, approx(1))


def test_a_transition_gives_set_its_fade_and_one_that_names_the_state_wins(actor):
    transitions = [{"to": "walk", "duration": 0}, {"from": "idle", "to": "walk", "duration": 1}]
    game, hero = actor.start(transitions=transitions)
    game.step(5)
    assert hero.state == "idle"
    hero.set("walk")
    game.step(6)
    assert hero.weights["Walk"] == approx(0.1)
    hero.set("wave")
    hero.set("walk")
    assert hero.weights == {"Walk": 1}


@pytest.mark.parametrize(
    ("when", "taken"),
    [
        *[("speed > 2", False), ("speed >= 2", True), ("speed<2", False), ("speed <= 2", True), ("speed != -.5", True)],
        *[("speed == 2 and armed", False), ("speed and not armed", True), ("!armed", True), ("armed == false", True)],
    ],
)
def test_a_transition_is_taken_when_all_its_terms_hold(actor, when, taken):
    game, hero = actor.start(params={"speed": 2, "armed": False}, transitions=[{"to": "walk", "when": when}])
    game.step(31)
    assert (hero.state, hero.time) == (("walk", approx(0.5)) if taken else ("idle", approx(31 / 60)))


@pytest.mark.parametrize(("exit_time", "ticks"), [(0.5, 30), (1, 60)])
def test_an_exit_time_waits_for_its_phase(actor, exit_time, ticks):
    game, hero = actor.start(initial="walk", transitions=[{"from": ["walk"], "to": "idle", "exitTime": exit_time}])
    assert game.step(200, until=lambda: hero.state == "idle") == ticks


def test_a_trigger_lasts_one_tick_and_a_state_leads_to_its_next(actor):
    states = {"idle": {"clip": "Idle"}, "wave": {"clip": "Wave", "next": "idle"}}
    game, hero = actor.start(states=states, params={"hi": False}, transitions=[{"to": "wave", "when": "hi"}])
    hero.trigger("hi")
    game.step()
    assert (hero.state, hero.param("hi")) == ("wave", 0)
    game.step(100)
    assert (hero.state, frames_of(game, "animation-ended")) == ("idle", [31])


def test_a_state_that_does_not_loop_holds_its_last_pose_and_ends_once(actor):
    game, hero = actor.start(initial="wave")
    game.step(90)
    assert (hero.finished, hero.time, actor.joint(game, "Head")[1]) == (True, 0.5, approx(1))
    assert [(r.frame, r.data) for r in game.events.named("animation-ended")] == [
        (30, {"entity": "hero", "state": "wave"})
    ]
    hero.set("wave", restart=True)
    assert (hero.finished, hero.time) == (False, 0)


def test_a_one_shot_plays_a_clip_and_goes_back(actor):
    game, hero = actor.start(initial="walk", params={"on": True}, transitions=[{"to": "walk", "when": "on"}])
    hero.play("Lunge", speed=2)
    game.step(12)
    assert (hero.state, hero.once.next, hero.once.remaining) == ("Lunge", "walk", approx(0.3))
    game.step(18)
    assert (hero.state, hero.once) == ("walk", None)


def test_set_during_a_one_shot_chooses_what_follows_and_stop_cuts_it_short(actor):
    game, hero = actor.start()
    hero.play("walk", next="wave")
    hero.play("Run")
    assert hero.once.next == "wave"
    hero.set("walk")
    game.step(5)
    assert hero.state == "Run"
    hero.stop(fade=0)
    assert hero.weights == {"Walk": 1}


def test_a_sequence_plays_its_clips_in_turn_and_round_again(actor):
    game, hero = actor.start(states={"busy": {"clips": ["Wave", "Walk"]}})
    seen = [(game.step(ticks), hero.clip, hero.time)[1:] for ticks in (15, 15, 30, 36)]
    assert seen == [("Wave", approx(0.25)), ("Walk", approx(0)), ("Walk", approx(0.5)), ("Wave", approx(0.1))]


def test_a_loop_range_plays_only_its_part(actor):
    game, hero = actor.start(states={"wave": {"clip": "Wave", "loopStart": 0.2, "loopEnd": 0.4}})
    game.step(15)
    assert (hero.time, hero.phase, actor.joint(game, "Head")[1]) == approx((0.25, 0.25, 0.5))


@pytest.mark.parametrize(
    ("state", "time", "frames"),
    [
        ({"clip": "Walk"}, 0.25, [15, 75]),
        ({"clip": "Walk"}, 0, [1, 60, 120]),
        ({"clip": "Walk"}, 1, [60, 120]),
        ({"clip": "Walk", "loop": False}, 0, [1]),
        ({"clip": "Walk", "loop": False}, 1, [60]),
        ({"clip": "Walk", "loopStart": 0.5}, 0.25, []),
        ({"clips": ["Wave", "Walk"]}, 0.25, [45]),
    ],
)
def test_an_event_is_raised_each_time_that_its_moment_is_passed(actor, state, time, frames):
    game, _ = actor.start(states={"go": state}, events=[{"clip": "Walk", "time": time, "name": "step"}])
    game.step(125)
    assert frames_of(game, "step") == frames


def test_only_its_own_behaviours_hear_an_event_and_a_seek_raises_none(actor):
    class Ear(talos.Behavior):
        heard: int = 0

        def on_event(self, ctx, name, data):
            self.heard += (name, data) == ("step", {"entity": "hero", "clip": "Walk"})

    game, hero = actor.start(initial="walk", events=[{"clip": "Walk", "time": 0.25, "name": "step"}])
    game["hero"].add(Ear())
    other = game.spawn(Ear())
    hero.seek(0.5)
    game.step(60)
    assert (game["hero"][Ear].heard, other[Ear].heard) == (1, 0)


def test_a_misspelt_state_is_counted_and_said_once_and_play_refuses_it(actor, caplog):
    game, hero = actor.start()
    before = game.state_hash()
    for _ in range(3):
        hero.set("Wlak")
    with pytest.raises(TalosError, match='no state or clip "Lung"; did you mean "Lunge"'):
        hero.play("Lung")
    misses = game._plugins["animation"].misses
    assert {key: miss.count for key, miss in misses.items()} == {
        ("hero", "set", "Wlak"): 3,
        ("hero", "play", "Lung"): 1,
    }
    assert (caplog.text.count('no state "Wlak"'), game.state_hash()) == (1, before)


def test_a_bad_call_is_refused_and_changes_nothing(actor):
    game, hero = actor.start(params={"speed": {"from": "speed"}, "lean": 0})
    before = game.state_hash()
    for mistake, words in [
        (lambda: hero.set("walk", fade=-1), "a fade is a number from 0"),
        (lambda: hero.play("wave", next="Run"), 'no state "Run"'),
        (lambda: hero.play("wave", speed=0), "a speed is a number"),
        (lambda: hero.seek(2), "a phase is a number from 0 to 1"),
        (lambda: hero.set_param("lean", float("nan")), "not nan"),
        (lambda: hero.set_param("leen", 1), 'did you mean "lean"'),
        (lambda: hero.set_param("speed", 1), 'remove its "from"'),
        (lambda: setattr(hero, "speed", -1), "at least 0"),
    ]:
        with pytest.raises(TalosError, match=words):
            mistake()
    assert game.state_hash() == before
    with pytest.raises(TalosError, match="has no animator"):
        game.animator(game.spawn())

"""Mistakes in an animator, edits to a running one, and what is kept."""

import copy

import msgspec
import pytest
from pytest import approx

from talos import Animator, Mesh, TalosError

WALK = {"walk": {"clip": "Walk"}}


def blend(*points, param="p"):
    return {"params": {"p": 0}, "states": {"a": {"blend": {"param": param, "points": points}}}}


@pytest.mark.parametrize(
    ("props", "words"),
    [
        ({"states": {"a": {"clip": "Wlak"}}}, 'state "a": the model has no clip "Wlak"; did you mean "Walk"'),
        ({"states": {"a": {"clpi": "Walk"}}}, "clpi"),
        ({"states": {"a": {}}}, "exactly one of"),
        ({"states": {"*": {"clip": "Walk"}}}, "reserved"),
        ({"states": WALK, "initial": "wakl"}, 'initial: .*did you mean "walk"'),
        ({"initial": "Fly"}, 'no state "Fly"'),
        ({"states": {"a": {"clip": "Walk", "next": "b"}}}, 'no state "b"'),
        ({"states": {"a": {"clip": "Walk", "next": "a", "loop": True}}}, "never reaches"),
        ({"states": {"a": {"clip": "Walk", "loopEnd": 2}}}, 'past the end of "Walk"'),
        ({"states": {"a": {"clip": "Walk", "loopStart": 0.5, "loopEnd": 0.5}}}, "must come before"),
        ({"states": {"a": {"clips": ["Walk"], "loopEnd": 0.5}}}, 'go with a "clip"'),
        (blend({"clip": "Walk", "at": 1}, param="q"), 'no parameter "q"'),
        (blend({"clip": "Walk", "at": 1}, {"clip": "Run", "at": 1}), "in one place"),
        (blend({"clip": "Walk", "at": 1, "atY": 1}), "paramY"),
        (blend(), "length >= 1"),
        ({"states": WALK, "transitions": [{"from": "run", "to": "walk"}]}, 'transition 1: .*no state "run"'),
        ({"transitions": [{"to": "Fly"}]}, 'transition 1: .*no state "Fly"'),
        ({"transitions": [{"to": "Walk", "when": "p"}]}, 'no parameter "p"'),
        ({"params": {"p": 0}, "transitions": [{"to": "Walk", "when": "p > 1 or p < 0"}]}, "second transition"),
        ({"events": [{"clip": "Walk", "time": 3, "name": "step"}]}, "event 1: its time .* past the end"),
    ],
)
def test_a_faulty_animator_is_refused_as_its_scene_loads(actor, props, words):
    with pytest.raises(TalosError, match=rf'(?s)entity "hero".*{words}'):
        actor.play(**props)


def test_an_animator_needs_a_model_but_a_prefab_may_leave_that_to_its_users(actor, project):
    actor.write()
    project.scene(project.entity("hero", mesh={"asset": "cube"}, animator={}))
    with pytest.raises(TalosError, match='needs a "mesh" on the same entity'):
        project.load()
    walker = {"components": [{"type": "animator", "props": {"states": WALK}}]}
    project.scene(
        project.entity("hero", mesh={"asset": "puppet.gltf"}) | {"prefab": "walker"}, prefabs={"walker": walker}
    )
    assert project.load().animator("hero").clip == "Walk"


def test_a_spawn_whose_clips_are_missing_leaves_nothing(actor):
    game, _ = actor.start()
    with pytest.raises(TalosError, match='no clip "Fly"'):
        game.spawn(Mesh("puppet.gltf"), Animator({"fly": {"clip": "Fly"}}))
    assert len(game.world) == 1


def test_a_mesh_that_no_longer_fits_is_said_and_the_game_goes_on(actor):
    game, hero = actor.start()
    game["hero"][Mesh].asset = "cube"
    game.step(2)
    assert 'entity "hero": animator: needs a "mesh"' in "".join(game.assets._warnings)
    with pytest.raises(TalosError, match='entity "hero": animator: needs'):
        hero.set("walk")


def test_others_come_and_go_and_each_keeps_its_own_place(actor):
    game, hero = actor.start(states=WALK, params={"p": 1})
    game.step(10)
    crowd = [game.spawn(Mesh("puppet.gltf"), Animator(WALK, params={"p": n}, phase=n / 10)) for n in range(4)]
    game.step(5)
    crowd.pop(1).despawn()
    game.step(1)
    assert (hero.time, len(game._plugins["animation"].troupes)) == (approx(16 / 60), 1)
    assert [(game.animator(each).param("p"), game.animator(each).time) for each in crowd] == [
        (n, approx(0.1 + n / 10)) for n in (0, 2, 3)
    ]


@pytest.mark.parametrize("ticks", [0, 1])
def test_one_that_joins_disturbs_nobody_s_blend_between_ticks_and_no_other_batch(actor, ticks):
    game, _ = actor.start(states=WALK)
    game.spawn(Mesh("puppet.gltf"), Animator(), id="other")
    game.step(10)
    plugin = game._plugins["animation"]
    apart, (troupe, _) = plugin.find(game["other"].handle), plugin.find(game["hero"].handle)
    left = (troupe.local if ticks else troupe.local_before)[0].copy()
    new = game.spawn(Mesh("puppet.gltf"), Animator(WALK, phase=10 / 60))
    game.step(ticks)
    plugin.refresh()
    troupe, row = plugin.find(new.handle)
    assert plugin.find(game["other"].handle) == apart
    assert (troupe.local_before[1 - row] == left).all() and (troupe.local[1 - row] != left).any()
    assert troupe.matrices[row] == approx(troupe.matrices[1 - row], abs=1e-5)
    assert troupe.local_before[row] == approx(left if ticks else troupe.local[row], abs=1e-5)


def test_an_edit_keeps_what_still_has_a_name_and_takes_a_new_value(actor):
    game, hero = actor.start(initial="walk", params={"kept": 0, "written": 0})
    hero.set_param("kept", 5)
    game.step(6)
    game["hero"].set(
        "animator", states={"amble": {"clip": "Run"}, **WALK}, params={"kept": 0, "written": 7, "added": 1}
    )
    assert (hero.state, hero.time, hero.param("kept"), hero.param("written")) == ("walk", approx(0.1), 5, 7)
    game["hero"].set("animator", states={"amble": {"clip": "Run"}}, initial="")
    assert (hero.state, hero.time, hero.param("kept")) == ("amble", 0, 5)


def test_looking_between_two_edits_does_not_change_the_future(actor):
    hashes = set()
    for looks in (False, True):
        game, hero = actor.start(states=WALK)
        game.step(6)
        game["hero"].set("animator", states={"run": {"clip": "Run"}})
        assert not looks or hero.state == "run"
        game["hero"].set("animator", states=WALK)
        game.step()
        hashes.add(game.state_hash())
    assert len(hashes) == 1


def test_a_restore_brings_back_the_pose_in_the_middle_of_a_crossfade(actor):
    game, hero = actor.start(fade=1)
    hero.play("wave")
    game.step(10)
    saved, head = game.snapshot(), actor.joint(game, "Head").tolist()
    game.step(50)
    game.restore(saved)
    assert (actor.joint(game, "Head").tolist(), hero.once.name) == (head, "wave")


@pytest.mark.parametrize("damage", [lambda minds: minds[:-8], lambda minds: b"\x47" * len(minds)])
def test_a_damaged_save_is_refused(actor, damage):
    game, _ = actor.start()
    game.step()
    saved = msgspec.to_builtins(game._plugins["animation"].save(), builtin_types=[bytes])
    saved[0]["minds"] = damage(saved[0]["minds"])
    with pytest.raises(TalosError, match="animators' data"):
        game._plugins["animation"].check(saved)


def test_settings_are_shared_so_they_cannot_be_changed_in_place():
    animator = copy.deepcopy(Animator(WALK, params={"b": 1, "a": 2}))
    assert list(animator.params) == ["a", "b"]
    with pytest.raises(TalosError, match="assign the field a new one"):
        animator.params["a"] = 3


def test_a_clip_whose_keys_are_all_before_zero_holds_its_last(actor):
    actor.clip("Early", -1.0, Head=lambda phase: (0, 1, 0))
    game, _ = actor.start(states={"early": {"clip": "Early"}})
    assert actor.joint(game, "Head") == approx((0, 1, 0))

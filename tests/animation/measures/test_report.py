import logging
import math

import numpy as np
import pytest
from pytest import approx

from talos import Quat, TalosError

LEGS = ["LeftFoot", "RightFoot", "LeftToe", "RightToe"]


def hero(game):
    return game.feel("animators").animators[0]


def states(**clips):
    return {name: {"clip": clip} if isinstance(clip, str) else clip for name, clip in clips.items()}


def gaits(*points):
    return {"params": {"speed": 1.5}, "states": states(move={"blend": blend(*points) | {"strideMatch": True}})}


def blend(*points):
    return {"param": "speed", "points": points}


@pytest.fixture
def said(caplog):
    caplog.set_level(logging.WARNING)
    return lambda: [record.getMessage() for record in caplog.records if "measures" in record.name]


def test_a_pose_at_bind_has_no_deviation_and_a_joint_that_only_turns_has_some(puppet):
    game = puppet.clip("Still", Head=lambda phase: 0).play(states=states(idle="Still", aside="Aside"), scale=3)
    still = hero(game)
    assert (still.bind_deviation, still.joints, still.rig_joints) == (0, 6, ["Hips", "Head", *LEGS])
    game.animator("hero").set("aside", fade=0)
    game.step()
    aside = hero(game)
    assert aside.bind_deviation == approx(0.1 * math.sqrt(2), abs=1e-4)
    assert [a != b for a, b in zip(still.pose, aside.pose, strict=True)] == [
        name == "Head" for name in still.rig_joints
    ]


def test_a_pose_is_at_most_32_points_that_do_not_move_with_the_entity(puppet):
    puppet.bones |= {f"Hair{n}": ("Head", (n, 0, 0)) for n in range(40)}
    game = puppet.play(states=states(idle="Aside"))
    before = hero(game)
    game["hero"].teleport((5, 0, 5), 1.0)
    assert len(before.pose) == 32 and hero(game).pose == before.pose and hero(game).position == (5, 0, 5)


def test_feet_and_speeds_are_in_the_world_at_the_entity_s_scale(puppet):
    turn = tuple(Quat.from_yaw(math.pi / 2))
    feel = hero(puppet.gait(travels=True).play(states=states(idle="Nod"), position=(10, 1, 0), scale=2, rotation=turn))
    assert np.array(feel.feet) == approx(np.array([(9.8, 1, 0.2), (9.8, 1, -0.2)]), abs=1e-4)
    assert (feel.foot_joints, feel.feet_from, feel.feet_unknown) == (["LeftToe", "RightToe"], "auto", [])
    assert (feel.clips[-1].name, feel.clips[-1].ground_speed, feel.clips[-1].root_travel) == ("Walk", approx(3), 3)


def slide(game, speed):
    """Carry the hero along for a second, and return how fast its slowest foot mostly goes."""
    feet = []
    for _ in range(60):
        game["hero"].position += (0, 0, -speed * game.dt)
        game.step()
        feet.append(hero(game).feet)
    return np.median(np.linalg.norm(np.diff(feet, axis=0)[:, :, ::2], axis=2).min(axis=1)) / game.dt


@pytest.mark.parametrize("excess", [0, 1])
def test_the_slowest_foot_slides_by_as_much_as_the_body_outruns_its_clip(puppet, excess):
    assert slide(puppet.gait().play(states=states(walk="Walk")), 1.5 + excess) == approx(excess, abs=0.01)


def test_a_misspelt_foot_is_listed_and_said(puppet, said):
    feel = hero(puppet.play(states=states(idle="Nod"), feet=["LeftFoot", "RightFoot", "LeftTo"]))
    assert (feel.feet_from, feel.feet_unknown) == ("animator", ["LeftTo"])
    assert len(said()) == 1 and 'did you mean "LeftToe"' in said()[0]


def test_a_sound_animator_has_no_finding_and_no_warning(puppet, said):
    animator = gaits({"clip": "Nod", "at": 0}, {"clip": "Walk", "at": 1.5})
    animator["states"] |= states(once={"clip": "Look", "loop": False}, both={"clips": ["Nod", "Nod"]})
    game = puppet.gait().play(**animator, initial="move")
    game.step(130)
    feel = hero(game)
    assert (feel.states, feel.loop_seams, feel.loop_ranges, feel.pops) == (["both", "move", "once"], [], None, None)
    assert [(each.clip, each.rate) for each in feel.strides] == [("Nod", 1), ("Walk", approx(1, rel=0.01))]
    assert said() == []


def test_a_looping_state_with_a_seam_is_listed_and_said_once_however_many_have_it(puppet, said):
    puppet.write()
    look = {"states": states(idle="Look")}
    puppet.project.scene(puppet.entity(**look), prefabs={"twin": {"components": puppet.entity(**look)["components"]}})
    game = puppet.project.load()
    game.instantiate("twin", scale=2)
    game.restore(game.snapshot())
    game.step(2)
    [seam] = hero(game).loop_seams
    assert (seam.state, seam.clip, seam.next, seam.joint, seam.seam_deg) == ("idle", "Look", "Look", "Head", 60)
    assert len(said()) == 1 and said()[0].startswith('animator-loop-seam: entity "hero", state "idle", clip "Look"')


@pytest.mark.parametrize(("loop", "more"), [(False, []), (True, [("Aside", "Nod", 90)])])
def test_a_sequence_lists_only_the_hand_overs_that_jump(puppet, loop, more):
    feel = hero(puppet.play(states=states(all={"clips": ["Nod", "Look", "Aside"], "loop": loop})))
    assert [(each.clip, each.next, each.seam_deg) for each in feel.loop_seams] == [("Look", "Aside", 30), *more]


def test_a_loop_range_is_measured_by_itself(puppet):
    bad = {"clip": "Nod", "loopStart": 0.25, "loopEnd": 0.75}
    good = {"blend": blend({"clip": "Nod", "at": 0}, {"clip": "Nod", "at": 1, "loopEnd": 0.5})}
    feel = hero(puppet.play(params={"speed": 0}, states=states(bad=bad, good=good)))
    ranges = [(each.state, each.point, each.loop_start, each.loop_end, each.loopable) for each in feel.loop_ranges]
    assert ranges == [("bad", None, 0.25, 0.75, False), ("good", 1, 0, 0.5, True)]
    assert [(each.state, each.seam_deg, each.loop_range) for each in feel.loop_seams] == [("bad", 40, (0.25, 0.75))]


@pytest.mark.parametrize(
    ("point", "rate", "warnings"),
    [({"at": 6}, 4, 1), ({"at": 0.3}, 0.2, 1), ({"at": 3}, 2, 0), ({"at": 6, "refSpeed": 5}, 1.2, 0)],
)
def test_a_point_far_from_its_clip_s_speed_is_said_unless_a_ref_speed_mends_it(puppet, said, point, rate, warnings):
    stride = hero(puppet.gait().play(**gaits({"clip": "Nod", "at": 0}, {"clip": "Walk", **point}))).strides[1]
    assert (stride.measured, stride.ref_speed, stride.rate) == (approx(1.5), point.get("refSpeed"), approx(rate))
    assert [line.partition(":")[0] for line in said()] == ["animator-stride-rate"] * warnings


def test_misses_are_counted_by_call_and_name(puppet):
    game = puppet.play(states=states(idle="Nod"))
    for name in ("Run", "idle", "Run"):
        game.animator("hero").set(name)
    with pytest.raises(TalosError):
        game.animator("hero").play("Wave")
    misses = [(each.entity, each.call, each.name, each.count, each.states) for each in game.feel().animator_misses]
    assert misses == [("hero", "set", "Run", 2, ["idle"]), ("hero", "play", "Wave", 1, ["idle"])]
    assert game.feel(entities=[]).animator_misses == []


def test_feeling_an_animator_changes_no_state(puppet):
    felt, left = (puppet.gait().play(**gaits({"clip": "Look", "at": 0}, {"clip": "Walk", "at": 2})) for _ in range(2))
    for _ in range(5):
        felt.feel()
        assert felt.state_hash() == left.state_hash() and felt.step() == left.step()


@pytest.mark.parametrize("scale", [1, 2])
def test_a_stride_matched_tree_keeps_a_foot_planted_at_a_speed_that_its_clip_lacks(puppet, scale):
    animator = gaits({"clip": "Nod", "at": 0}, {"clip": "Walk", "at": 2}) | {"params": {"speed": 2.5}}
    assert slide(puppet.gait().play(**animator, scale=scale), 2.5) == approx(0, abs=0.01)

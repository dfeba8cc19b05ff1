import pytest

from talos.animation.measures.facts import feet_of


def found(puppet, *named):
    rig = puppet.rig()
    feet = feet_of(rig, named)
    return feet.method, [rig.names[joint] for joint in feet.joints], feet


def test_feet_are_the_lowest_ends_of_the_limbs_named_as_feet(puppet):
    method, names, standing = found(puppet)
    assert (method, names) == ("names", ["LeftToe", "RightToe"])
    walking = found(puppet.gait())[2]
    assert 0.5 < standing.confidence < walking.confidence and 'clip "Walk" plants them' in walking.reason


@pytest.mark.parametrize("name", ["IK-foot.l", "footIK", "ik_foot_l", "FootTarget", "control-toe-roll", "Barefooted"])
def test_a_control_or_a_word_that_only_holds_foot_is_no_foot(puppet, name):
    puppet.bones[name] = "Hips", (0, -1.1, 0)
    assert found(puppet)[1] == ["LeftToe", "RightToe"]


@pytest.mark.parametrize("name", ["mixamorig:{}ToeBase", "b_{}Foot02_018", "toes.{}", "ANKLE_{}", "{} foot"])
def test_names_are_read_in_any_style(puppet, name):
    puppet.anonymous().renamed |= {"LeftToe": name.format("Left"), "RightToe": name.format("Right")}
    assert found(puppet)[:2] == ("names", [name.format("Left"), name.format("Right")])


def test_a_foot_with_several_toes_is_one_foot(puppet):
    puppet.bones["LeftToe2"] = "LeftFoot", (0.03, -0.09, -0.1)
    assert found(puppet)[1] == ["LeftToe", "RightToe"]
    assert found(puppet.anonymous())[1] == ["bone3", "bone5"]


def test_unnamed_feet_are_those_that_step_in_turn_and_not_a_tail_that_drags(puppet):
    puppet.bones["Tail"] = "Hips", (0, -1, 1)
    method, names, feet = found(puppet.gait().anonymous())
    assert (method, names) == ("motion", ["bone3", "bone5"]) and feet.confidence > 0.5


def test_feet_that_only_hop_together_are_guessed_from_the_bind_pose_with_little_confidence(puppet):
    method, names, feet = found(puppet.gait(lag=0).anonymous())
    assert (method, names) == ("bind", ["bone3", "bone5"]) and feet.confidence < 0.5


def test_a_rig_with_one_leg_has_no_feet(puppet):
    del puppet.bones["RightFoot"], puppet.bones["RightToe"]
    method, names, feet = found(puppet)
    assert (method, names, feet.confidence) == ("none", [], 0)


def test_a_centipede_has_four_feet(puppet):
    puppet.bones |= {f"Foot{n}": ("Hips", (n, -1, 0)) for n in range(10)}
    assert len(found(puppet)[1]) == 4


def test_the_animator_s_own_names_win_unless_fewer_than_two_exist(puppet):
    method, names, feet = found(puppet, "RightFoot", "Hoof", "LeftFoot")
    assert (method, names, feet.unknown, feet.confidence) == ("animator", ["RightFoot", "LeftFoot"], ("Hoof",), 1)
    method, names, feet = found(puppet, "LeftFoot", "LeftFoot", "Hoof")
    assert (method, names, feet.unknown) == ("names", ["LeftToe", "RightToe"], ("Hoof",))

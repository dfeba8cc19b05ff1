import math

import pytest
from pytest import approx

from talos import LookAt, Quat, Reach, Vec3

SHOULDER = Vec3(0.5, 2, 0)
BENT = {("elbow", "rotation"): Quat.from_euler(0, 0, 1), ("spine", "rotation"): Quat.from_euler(0.2, 0.4, 0)}


@pytest.mark.parametrize("goal", [(1.5, 2.5, 1), (0.5, 2.2, 0), (-1, 2, 0), (0.5, 1, -1), (2.4, 2, 0)])
@pytest.mark.parametrize("clip", ["still", "strike"])
def test_a_hand_gets_to_its_goal_and_the_bones_keep_their_lengths(game, figure, joint, mannequin, goal, clip):
    body = figure(Reach(point=goal), clip=clip, asset=mannequin("bent.glb", BENT))
    game.step(40)
    shoulder, elbow, hand = (joint(body, name)[0] for name in ("shoulder", "elbow", "hand"))
    assert hand == approx(goal, abs=1e-3)
    assert (shoulder.distance(elbow), elbow.distance(hand)) == approx((1, 1), abs=1e-4)


@pytest.mark.parametrize("top", [{}, {"scale": (-1, 1, 1)}])
def test_it_follows_an_entity_in_the_world_even_when_mirrored(game, figure, joint, mannequin, top):
    cart = game.spawn(position=(10, 0, 0), rotation=Quat.from_yaw(1), scale=2)
    game.spawn(id="lever", position=(10, 1, 0), parent=game.spawn(position=(0, 4, 1)))
    body = figure(Reach(target="lever", fade=0), parent=cart, asset=mannequin("other.glb", top=top))
    assert joint(body, "hand")[0] == approx((10, 5, 1), abs=1e-3)


def test_what_is_out_of_reach_is_pointed_at(figure, joint):
    assert joint(figure(Reach(point=(0.5, 2, 9), fade=0)), "hand")[0] == approx((0.5, 2, 2), abs=1e-3)


@pytest.mark.parametrize("pole", [(0, 1, 0), (0, -1, 0), (0, 0, -1)])
def test_the_elbow_points_at_the_pole(game, figure, joint, mannequin, pole):
    asset = mannequin("bent.glb", {("elbow", "rotation"): Quat.from_yaw(1)})
    body = figure(Reach(point=(0.5 + math.sqrt(2), 2, 0), pole=pole), clip="strike", asset=asset)
    game.step(40)
    assert joint(body, "elbow")[0] == approx(SHOULDER + (Vec3(1, 0, 0) + pole) / math.sqrt(2), abs=1e-3)


def test_half_the_weight_goes_half_the_way(figure, joint):
    assert joint(figure(Reach(point=(0.5, 2, 1), weight=0.5, fade=0)), "hand")[0] == approx((1.5, 2, 0.5), abs=1e-3)


@pytest.mark.parametrize("keep", [True, False])
def test_a_foot_can_stay_level(figure, joint, keep):
    _, turn = joint(figure(Reach(point=(1, 1, 0.5), keep_rotation=keep, fade=0)), "hand")
    assert (turn.angle_to(Quat()) < 1e-2) == keep


def test_a_limb_may_skip_joints_and_be_given_by_a_child(game, figure, joint):
    body = figure()
    game.spawn(Reach("hand", point=(1, 3, 1), middle="shoulder", root="hips", fade=0), parent=body)
    assert joint(body, "hand")[0] == approx((1, 3, 1), abs=1e-3)


def test_a_hand_stays_put_while_the_spine_turns_to_look(figure, joint):
    body = figure(Reach(point=(1, 2, 1), fade=0), LookAt(point=(5, 3, 5), chain=2, fade=0))
    assert joint(body, "hand")[0] == approx((1, 2, 1), abs=1e-3) and joint(body, "spine")[1] != Quat()


def test_a_goal_that_is_no_number_and_a_body_of_no_size_leave_the_pose_whole(game, figure, joint):
    body, speck = figure(Reach(fade=0)), figure(Reach(fade=0), LookAt(fade=0), scale=0)
    game.world.write([body.handle], Reach, "point", [(math.nan, math.inf, 0)])
    assert joint(body, "hand")[0] == (2.5, 2, 0) and joint(speck, "hand")[0] == (0, 0, 0)

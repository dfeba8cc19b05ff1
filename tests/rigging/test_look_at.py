import math

import pytest
from pytest import approx

from talos import Animator, LookAt, Mesh, Quat, TalosError, Vec3

AHEAD = Vec3(0, 0, 1)


def yaw_of(rotation):
    x, _, z = rotation * AHEAD
    return math.degrees(math.atan2(x, z))


def at(degrees):
    return 5 * math.sin(math.radians(degrees)), 3, 5 * math.cos(math.radians(degrees))


@pytest.mark.parametrize("chain", [1, 3, 16])
def test_a_head_faces_its_target_over_a_clip_wherever_the_body_stands(game, figure, joint, chain):
    bird = game.spawn(id="bird", position=(9, 8, 6))
    look = LookAt(target="bird", point=(0, 1, 0), chain=chain, fade=0, damp=0, limit=180)
    body = figure(look, clip="strike", position=(3, 0, 1), rotation=Quat.from_yaw(0.6), scale=2)
    game.step(40)
    head, turn = joint(body, "head")
    assert turn * AHEAD == approx((bird.position + Vec3(0, 1, 0) - head).normalized(), abs=0.03 if chain > 1 else 1e-4)


def test_a_chain_shares_the_turn(figure, joint):
    body = figure(LookAt(point=at(60), chain=2, fade=0))
    assert [yaw_of(joint(body, name)[1]) for name in ("hips", "spine", "head")] == approx([0, 30, 60], abs=0.01)


@pytest.mark.parametrize(("target", "turned"), [(40, 40), (100, 60), (-100, -60), (150, 30), (179.9, 0.1)])
def test_it_stops_at_its_limit_and_gives_up_on_what_is_behind(figure, joint, target, turned):
    assert yaw_of(joint(figure(LookAt(point=at(target), limit=60, fade=0)), "head")[1]) == approx(turned, abs=0.01)


def test_it_fades_in_to_its_weight_and_out_when_the_target_is_gone(game, figure, joint):
    bird = game.spawn(id="bird", position=at(60))
    body = figure(LookAt(target="bird", weight=0.5, fade=1))
    assert yaw_of(joint(body, "head")[1]) == approx(1, abs=0.01)
    game.step(60)
    assert yaw_of(joint(body, "head")[1]) == approx(30, abs=0.01)
    bird.despawn()
    assert yaw_of(joint(body, "head")[1]) == approx(29, abs=0.01)
    game.step(30)
    assert yaw_of(joint(body, "head")[1]) == 0 and not game.assets._warnings


def test_its_gaze_lags_a_target_that_jumps(game, figure, joint):
    body = figure(LookAt(point=at(0), fade=0, damp=0.2))
    game.step()
    body.set("look_at", point=at(60))
    assert 0 < yaw_of(joint(body, "head")[1]) < 10
    game.step(120)
    assert yaw_of(joint(body, "head")[1]) == approx(60, abs=0.1)


@pytest.mark.parametrize("top", [{"scale": (0.01,) * 3}, {"rotation": Quat.from_euler(-math.pi / 2, 0.3, 0)}])
def test_forward_is_the_models_whatever_its_joints_axes(figure, joint, mannequin, top):
    asset = mannequin("turned.glb", top=top)
    _, rest = joint(figure(asset=asset), "head")
    head, turn = joint(figure(LookAt(point=(50, 9, -50), forward=(0, 0, -1), fade=0), asset=asset), "head")
    assert turn * rest.inverse() * -AHEAD == approx((Vec3(50, 9, -50) - head).normalized(), abs=1e-4)


def test_a_model_with_no_clips_does_not_wind_up(game, project, joint):
    project.write("bust.gltf", {"asset": {"version": "2.0"}, "nodes": [{"name": "head", "translation": [0, 3, 0]}]})
    bust = game.spawn(Mesh("bust.gltf"), Animator(), LookAt(point=at(70), limit=20, fade=0))
    game.step(5)
    assert yaw_of(joint(bust, "head")[1]) == approx(20, abs=0.01)


def test_forward_needs_a_direction():
    with pytest.raises(TalosError, match="cannot be all zeros"):
        LookAt(forward=(0, 0, 0))

"""Blend trees, the parameters that drive them, stride matching and root motion."""

import math

import pytest
from pytest import approx

from talos import Animator, Collider, Controller, Mesh, Quat, Vec3, Velocity

POINTS = [{"clip": "Run", "at": 4}, {"clip": "Idle", "at": 0}, {"clip": "Walk", "at": 2}]


def tree(points=POINTS, **more):
    return {"move": {"blend": {"param": "speed", "points": points, **more}}}


@pytest.mark.parametrize(
    ("speed", "weights"),
    [
        (-1, {"Idle": 1}),
        (1.5, {"Walk": 0.75, "Idle": 0.25}),
        (2, {"Walk": 1}),
        (3.5, {"Run": 0.75, "Walk": 0.25}),
        (9, {"Run": 1}),
    ],
)
def test_a_tree_blends_the_two_points_around_its_parameter_heaviest_first(actor, speed, weights):
    _, hero = actor.start(states=tree(), params={"speed": speed})
    assert (hero.weights, list(hero.weights), hero.clip) == (approx(weights), list(weights), next(iter(weights)))


def test_a_tree_keeps_its_clips_in_step_and_raises_one_footfall(actor):
    events = [{"clip": "Walk", "time": 0.5, "name": "step"}, {"clip": "Run", "time": 0.25, "name": "step"}]
    game, hero = actor.start(states=tree(), params={"speed": 3.5}, events=events)
    game.step(30)
    assert (hero.phase, hero.time) == approx((0.5 / 0.625, 0.4))
    assert [record.data["clip"] for record in game.events.named("step")] == ["Run"]


def test_a_tree_can_span_a_plane(actor):
    points = [{"clip": "Idle", "at": 0}, {"clip": "Walk", "at": 1}, {"clip": "Run", "at": 0, "atY": 1}]
    _, hero = actor.start(states=tree(points, paramY="side"), params={"speed": 0, "side": 1})
    assert hero.weights == {"Run": 1}
    hero.set_param("speed", 1)
    assert hero.weights == {"Walk": 0.5, "Run": 0.5}


def test_a_damped_parameter_eases_to_its_target_and_gets_there(actor):
    game, hero = actor.start(states=tree(), params={"speed": {"damp": 0.1}})
    hero.set_param("speed", 2)
    game.step(6)
    assert hero.param("speed") == approx(2 * (1 - 1 / math.e))
    game.step(90)
    assert hero.weights == {"Walk": 1}


FELT = {"speed": {"from": "speed"}, "rise": {"from": "rise"}, "down": {"from": "grounded"}}


def test_parameters_follow_the_character_that_carries_the_model(actor):
    game, _ = actor.start()
    game.spawn(Collider(size=(50, 1, 50)), position=(0, -0.5, 0))
    body = game.spawn(Controller(speed=3, input="script"))
    model = game.animator(game.spawn(Mesh("puppet.gltf"), Animator(params=FELT), parent=body))
    body[Controller].move = (0.6, 0.8)
    game.step(20)
    assert [model.param(name) for name in FELT] == approx([3, 0, 1], abs=1e-3)
    body[Controller].jump = True
    game.step(3)
    assert model.param("rise") > 2 and not model.param("down")


def test_a_model_that_changes_its_parent_feels_the_new_one(actor):
    game, _ = actor.start()
    slow, fast = (game.spawn(Velocity(linear=(speed, 0, 0))) for speed in (1, 5))
    model = game.spawn(Mesh("puppet.gltf"), Animator(params=FELT), parent=slow)
    game.step(2)
    model.parent = fast
    game.step()
    assert game.animator(model).param("speed") == 5


def test_without_a_velocity_speed_is_how_far_it_moved_but_not_by_teleport(actor):
    game, hero = actor.start(params=FELT)
    game.step()
    game["hero"].position += Vec3(0.05, 0, 0)
    game.step()
    assert Velocity not in game["hero"] and hero.param("speed") == approx(3)
    game["hero"].teleport((9, 0, 0))
    game.step()
    assert hero.param("speed") == 0


@pytest.mark.parametrize(("speed", "scale"), [(0.5, 1), (2, 1), (2, 2), (6, 1)])
def test_stride_matching_keeps_the_planted_foot_still(actor, speed, scale):
    game, hero = actor.start(states=tree(strideMatch=True), params={"speed": speed}, scale=scale)
    hero.seek(0.2)
    before = actor.joint(game, "LeftFoot")[2]
    game.step(3)
    assert (actor.joint(game, "LeftFoot")[2] - before) * scale * 20 == approx(speed, rel=0.03)


def test_a_reference_speed_replaces_the_measured_one_and_standing_plays_as_authored(actor):
    points = [{"clip": "Idle", "at": 0}, {"clip": "Walk", "at": 2, "refSpeed": 4}]
    game, hero = actor.start(states=tree(points, strideMatch=True), params={"speed": 2}, scale=3)
    game.step(30)
    assert hero.phase == approx(0.25)
    hero.set_param("speed", 0)
    game.step(30)
    assert hero.phase == approx(0.5)


LUNGE = {"idle": {"clip": "Idle"}, "lunge": {"clip": "Lunge", "rootMotion": True}}


def test_root_motion_moves_the_entity_and_leaves_the_body_over_it(actor):
    game, _ = actor.start(states=LUNGE, initial="lunge", scale=2, rotation=tuple(Quat.from_yaw(math.pi / 2)))
    game.step(90)
    assert game["hero"].position == approx((-2 * 2.5, 0, 0), abs=1e-3)
    assert actor.joint(game, "Hips") == approx([0, 0.05, 0], abs=1e-3)


def test_root_motion_is_found_under_a_turned_and_scaled_armature(actor, project):
    actor.bones = {"Armature": (None, (0, 0, 0)), **actor.bones, "Hips": ("Armature", (0, 1, 0))}
    actor.write()
    path = project.root / "puppet.gltf"
    path.write_text(
        path.read_text().replace('"Armature",', '"Armature", "scale": [3, 3, 3], "rotation": [0, 1, 0, 0],')
    )
    project.scene(actor.entity(states=LUNGE, initial="lunge"))
    game = project.load()
    game.step(30)
    assert game["hero"].position == approx((0, 0, 1.5), abs=1e-3)
    assert actor.joint(game, "Hips") == approx([0, 0.05, 0], abs=1e-3)


def test_without_root_motion_the_body_leaves_the_entity(actor):
    game, _ = actor.start(states={"lunge": {"clip": "Lunge"}})
    game.step(30)
    assert (game["hero"].position, actor.joint(game, "Hips")[2]) == ((0, 0, 0), approx(-0.5))


def test_root_motion_steers_a_character_which_walls_stop_and_which_halts_after(actor):
    game, hero = actor.start(states=LUNGE, initial="lunge", fade=0)
    game.spawn(Collider(size=(50, 1, 50)), position=(0, -0.5, 0))
    game.spawn(Collider(size=(9, 9, 1)), position=(0, 0, -3.5))
    game["hero"].add(Controller(input="script"))
    game.step(60)
    assert game["hero"].position.z == approx(-2, abs=0.1)
    game.step(110)
    assert game["hero"].position.z == approx(-2.6, abs=0.05)
    hero.set("idle")
    game.step(2)
    assert game["hero"][Controller].move == (0, 0)

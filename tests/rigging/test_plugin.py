import math

import pytest
from pytest import approx

from talos import Attachment, LookAt, Quat, Reach, TalosError
from talos.game.loading import check

BODY = {"mesh": {"asset": "mannequin.glb"}, "animator": {}}


def test_a_sword_is_in_the_hand_in_the_same_tick_and_keeps_its_size(game, figure, mannequin):
    asset = mannequin(
        "bent.glb", {("elbow", "rotation"): Quat.from_euler(0, 0, math.pi / 2), ("hand", "scale"): [9] * 3}
    )
    turn = Quat.from_yaw(1)
    sword = game.spawn(Attachment("hand", (0.5, 0, 0), turn), parent=figure(clip="strike", asset=asset), scale=2)
    game.step(15)
    assert sword.position == approx((1.5 + 1.5 / math.sqrt(2), 2 + 1.5 / math.sqrt(2), 0), abs=1e-3)
    assert sword.rotation.angle_to(Quat.from_euler(0, 0, math.pi / 4) * turn) < 1e-2 and sword.scale == (2, 2, 2)


def test_a_scenes_attachments_are_in_place_before_the_first_tick(project, mannequin):
    mannequin()
    project.scene(
        project.entity("hero", **BODY), project.entity("cap", attachment={"joint": "head"}) | {"parent": "hero"}
    )
    assert project.load()["cap"].position == (0, 3, 0)


def test_attachments_go_quietly_with_their_bearer(game, figure):
    sword = game.spawn(Attachment(), parent=(body := figure()))
    game.add_system(lambda game, dt: game.world.despawn(body.handle))
    game.step(2)
    assert not sword.alive and not game.assets._warnings


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"look_at": {"joint": "haed"}}, 'look_at: mannequin.glb has no joint "haed"; did you mean "head"'),
        ({"reach": {"joint": "hips"}}, 'has no joint above "root"'),
        ({"reach": {"middle": "head"}}, 'does not have "head" above "hand"'),
    ],
)
def test_a_scene_with_a_wrong_joint_is_refused(project, mannequin, parts, said):
    mannequin()
    project.scene(project.entity("hero", **BODY, **parts))
    with pytest.raises(TalosError, match=f"hero.*{said}"):
        project.load()


def test_check_finds_a_wrong_joint_in_a_child_and_in_a_prefab(project, mannequin):
    mannequin()
    sword = project.entity("sword", attachment={"joint": "fist"})
    knight = {"components": project.entity("", **BODY)["components"], "children": [{"components": sword["components"]}]}
    project.scene(project.entity("hero", **BODY), sword | {"parent": "hero"}, prefabs={"knight": knight})
    found = check(project.root)
    assert len(found) == 2 and all('has no joint "fist"' in each for each in found)


@pytest.mark.parametrize(
    ("part", "said"),
    [
        (LookAt("haed"), 'did you mean "head"'),
        (Reach(target="nobody"), 'its target "nobody" is no entity'),
        (Attachment(), 'needs an "animator" and a model on the entity\'s parent'),
    ],
)
def test_in_play_a_fault_is_said_once_and_the_rest_go_on(game, figure, joint, part, said):
    figure(part), figure(part)
    assert joint(figure(Reach(point=(1, 2, 1), fade=0)), "hand")[0] == approx((1, 2, 1), abs=1e-3)
    game.step(3)
    assert [said in each for each in game.assets._warnings] == [True]


def test_a_game_that_only_plays_clips_has_no_rigging(project, mannequin):
    mannequin()
    project.scene(project.entity("hero", **BODY))
    assert {"animation", "rigging"} & project.load()._plugins.keys() == {"animation"}


def test_a_sword_changes_joint_and_a_hand_changes_target_in_play(game, figure):
    game.spawn(id="near", position=(1, 2, 1)), game.spawn(id="low", position=(1, 1, 0))
    sword = game.spawn(Attachment("head"), parent=(body := figure(Reach(target="near", fade=0))))
    game.step()
    sword.set("attachment", joint="hand")
    game.step()
    assert sword.position == approx((1, 2, 1), abs=1e-3)
    body.set("reach", target="low")
    game.step()
    assert sword.position == approx((1, 1, 0), abs=1e-3)

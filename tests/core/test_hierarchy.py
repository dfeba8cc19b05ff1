from math import pi

import pytest
from pytest import approx

import talos
from talos import Quat, TalosError
from talos.core.hierarchy import MAX_DEPTH, WorldTransform


@pytest.fixture
def arm(game):
    shoulder = game.spawn(position=(1, 0, 0), rotation=Quat.from_yaw(pi / 2), scale=2)
    elbow = game.spawn(parent=shoulder, position=(0, 0, -1))
    return shoulder, elbow, game.spawn(parent=elbow, position=(0, 1, -1))


def test_a_child_is_placed_through_all_its_parents(game, arm):
    game.step()
    assert tuple(arm[2].world_position) == approx((-3, 2, 0), abs=1e-5)
    assert arm[2][WorldTransform].position == arm[2].world_position


def test_children_keep_up_with_a_parent_that_a_late_system_moves(game, arm):
    game.add_system(lambda game, dt: setattr(arm[0], "position", (1, game.frame, 0)), "late")
    game.step(3)
    assert arm[2][WorldTransform].position.y == approx(5)


def test_a_picture_shows_a_move_made_between_ticks(game, arm):
    game.step()
    arm[0].position = (1, 10, 0)
    game._draw()
    assert arm[2][WorldTransform].position.y == approx(12)


def test_despawning_a_parent_despawns_its_descendants(game, arm):
    arm[1].despawn()
    assert [entity.alive for entity in arm] == [True, False, False]


def test_children_follow_a_parent_that_the_world_despawned(game, arm):
    game.world.despawn(arm[0].handle)
    game.step()
    assert len(game.world) == 0


def test_a_detached_child_outlives_its_parent(game, arm):
    assert (arm[1].parent, arm[1].children) == (arm[0], [arm[2]])
    arm[2].parent = None
    arm[0].despawn()
    assert arm[2].world_position == (0, 1, -1)


def test_an_entity_cannot_be_its_own_ancestor(arm):
    with pytest.raises(TalosError, match="own ancestor"):
        arm[0].parent = arm[2]
    assert arm[0].parent is None


def test_the_deepest_child_allowed_is_placed_and_one_deeper_is_refused(game):
    link = game.spawn(position=(1, 0, 0))
    for _ in range(MAX_DEPTH):
        link = game.spawn(parent=link, position=(1, 0, 0))
    game.step()
    assert link[WorldTransform].position == talos.Vec3(MAX_DEPTH + 1, 0, 0)
    with pytest.raises(TalosError, match="64 deep"):
        game.spawn(parent=link)

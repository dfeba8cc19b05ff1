"""Meshes that a game makes from arrays."""

import numpy as np
import pytest

import talos
from talos import Collider, Mesh, RigidBody, TalosError
from tests.manual.pages import shown

FLOOR = np.array([(-5, 0, 5), (5, 0, 5), (0, 0, -5)], np.float32)
FOLD = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (0, 0, 1)], [(0, 2, 1), (0, 1, 3)]


def primitive(game, name="m"):
    return game.assets.model(name).parts[0].primitive


def test_normals_are_smooth_or_flat(game):
    game.meshes.add("m", *FOLD)
    assert primitive(game).normals[0] == pytest.approx([0.5**0.5, 0, 0.5**0.5])
    game.meshes.add("m", *FOLD, colors=[(1, 0, 0)] * 4, flat=True)
    assert primitive(game).normals.tolist() == [[0, 0, 1]] * 3 + [[1, 0, 0]] * 3
    assert primitive(game).colors.tolist() == [[1, 0, 0, 1]] * 6


def test_a_mesh_keeps_a_copy_of_its_arrays(game):
    points = FLOOR.copy()
    game.meshes.add("m", points)
    points += 1
    assert (primitive(game).positions == FLOOR).all()


def test_another_game_gets_the_mesh_from_a_snapshot_and_collides_with_it(game):
    game.spawn(Mesh(game.meshes.add("m", FLOOR)), Collider("trimesh", asset="m"))
    game.spawn(Collider("sphere"), RigidBody(), id="ball", position=(0, 1, 0))
    with talos.Game() as other:
        other.restore(game.snapshot())
        other.step(60)
        assert other["ball"].position.y == pytest.approx(0.5, abs=0.02)


def test_a_rewind_brings_back_the_earlier_shape(game):
    game.meshes.add("m", FLOOR)
    game.step(5)
    game.meshes.add("m", FLOOR * 2)
    game.meshes.add("later", FLOOR)
    game.step(5)
    version = game.assets._version
    game.rewind(3)
    assert (primitive(game).positions == FLOOR).all() and "later" not in game.meshes and game.assets._version > version


def test_a_mesh_in_use_is_not_removed_nor_changed_under_a_collider(game):
    thing = game.spawn(Mesh(game.meshes.add("m", FLOOR)), Collider("trimesh", asset="m"), id="land")
    with pytest.raises(TalosError, match='the collider of entity "land" uses it; add the new shape under another'):
        game.meshes.add("m", FLOOR * 2)
    with pytest.raises(TalosError, match='the mesh of entity "land" uses it'):
        game.meshes.remove("m")
    thing.despawn()
    game.meshes.remove("m")
    assert "m" not in game.meshes


def test_meshes_go_with_their_scene(project):
    project.scene()
    game = project.load()
    game.meshes.add("m", FLOOR)
    game.load_scene("scenes/main.scene.json")
    assert "m" not in game.meshes and game.assets._names("model") == []


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"name": "cube"}, "a built-in mesh"),
        ({"name": "a.glb"}, "no dot or slash"),
        ({"positions": FLOOR[:, :2]}, r"positions has the shape \(3, 2\)"),
        ({"positions": [(0, 0, 0), (1, 0)]}, "rows of one length"),
        ({"positions": FLOOR * np.nan}, "finite"),
        ({"positions": FLOOR[:2]}, "each three vertices make one"),
        ({"triangles": [(0, 1, 3)]}, "uses vertex 3, and there are 3"),
        ({"triangles": [(0, 1, -1)]}, "uses vertex -1"),
        ({"triangles": [(0, 1, 2.0)]}, "astype"),
        ({"triangles": []}, "no triangles"),
        ({"uvs": [(0, 0)]}, r"uvs has the shape \(1, 2\).*\(3, 2\)"),
        ({"colors": [(255, 0, 0)] * 3}, "divide bytes by 255"),
    ],
)
def test_wrong_arrays_are_refused_and_change_nothing(game, wrong, words):
    before = game.state_hash()
    with pytest.raises(TalosError, match=words):
        game.meshes.add(**{"name": "m", "positions": FLOOR, **wrong})
    assert game.state_hash() == before


def test_the_manuals_hills_hold_a_ball(project):
    project.write("hills.py", shown("assets.md", "hills"))
    game = project.load("hills.py")
    ball = game.spawn(Collider("sphere"), RigidBody())
    game.step(60)
    assert -2 < ball.position.y < 0 and primitive(game, "hills").normals[:, 1].min() > 0.9

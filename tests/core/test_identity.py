import pytest

import talos
from talos import TalosError, Transform


def test_copies_of_a_prefab_are_numbered_and_no_number_is_given_twice(project):
    project.scene(prefabs={"crate": {}})
    game = project.load()
    game.instantiate("crate").despawn()
    second = game.instantiate("crate")
    assert (second.id, game["crate#2"], "crate#1" in game) == ("crate#2", second, False)


def test_an_entity_of_a_batch_has_an_id(game):
    batch = game.world.spawn_batch(1000, Transform())
    assert game["entity#700"].handle == batch.handles[699]


@pytest.mark.parametrize("id", ["entity#1", "entity#02", "entity#", "entity#-2", "entity#٢", "door#0", "#", "entity"])
def test_an_entity_answers_to_one_id_only(game, id):
    game.spawn(id="door")
    game.spawn()
    assert id not in game and "entity#2" in game


def test_an_id_is_free_again_once_its_entity_is_gone(game):
    game.world.despawn(game.spawn(id="boss").handle)
    assert "boss" not in game
    assert game.spawn(id="boss", name="Zoë").name == game["boss"].name == "Zoë"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"id": "door"}, "already"),
        ({"id": "a#1"}, "#"),
        ({"id": ""}, "some text"),
        ({"name": 3}, "some text"),
        ({"tags": "enemy"}, "list of words"),
        ({"parent": "dor"}, 'did you mean "door"'),
        ({"position": (1, 2)}, "3 finite numbers"),
        ({"position": (0, float("nan"), 0)}, "finite"),
        ({"scale": "big"}, "scale"),
        ({"rotation": (0, 0, 0, 0)}, "all zeros"),
    ],
)
def test_a_refused_spawn_leaves_no_trace(game, options, words):
    game.spawn(id="door")
    before = game.state_hash()
    with pytest.raises(TalosError, match=words):
        game.spawn(**options)
    assert game.state_hash() == before


def test_entities_are_found_by_tag_in_spawn_order(game):
    a = game.spawn(talos.Velocity(), tags=["red", "round"])
    b = game.spawn(tags=["red"])
    c = game.spawn(talos.Velocity(), tags=["blue"])
    c.tags = [*c.tags, "red"]
    assert (game.find("red"), game.find("green")) == ([a, b, c], [])


def test_the_player_is_the_marked_entity_or_else_the_first_controller(project):
    first, second = project.entity("first", controller={}), project.entity("second", controller={}, spawn={})
    project.scene(first, second)
    game = project.load()
    assert game.player == game["second"].handle
    game["second"].despawn()
    assert game.player == game["first"].handle

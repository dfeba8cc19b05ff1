from math import pi

import pytest
from pytest import approx

import talos
from talos import DeadEntityError, Light, Mesh, TalosError, Transform


@talos.component
class Stamina:
    left: float = 10.0


def test_an_entity_is_a_live_view_of_the_world(game):
    runner = game.spawn(Stamina(), Transform(position=(1, 2, 3)), scale=2)
    runner[Stamina].left -= 4
    runner.velocity = (0, 1, 0)
    assert (runner["stamina"].left, runner.position, runner.scale) == (6, (1, 2, 3), (2, 2, 2))
    assert game.world.get(runner.handle, talos.Velocity).linear == runner.velocity == (0, 1, 0)


def test_components_come_and_go(game):
    runner = game.spawn(id="runner")
    runner.add(Stamina())
    assert Stamina in runner
    runner.remove(Stamina)
    runner.remove(Stamina)
    with pytest.raises(talos.MissingComponentError, match='"runner" has no Stamina'):
        runner[Stamina]


def test_entities_are_spawned_and_despawned_inside_a_loop_over_a_query(game):
    for _ in range(3):
        game.spawn(parent=game.spawn(Stamina()))
    for handle, _ in game.world.query(Stamina):
        game.entity(handle).despawn()
        game.spawn(Stamina(), tags=["heir"], parent=game.spawn()).position = (1, 0, 0)
    assert [heir.position.x for heir in game.find("heir")] == [1, 1, 1] and len(game.world) == 6


def test_a_despawned_entity_says_so_and_never_becomes_another(game):
    ghost = game.spawn(id="ghost")
    ghost.despawn()
    game.spawn()
    assert (ghost.id, ghost.alive, ghost in game) == ("ghost", False, False)
    with pytest.raises(DeadEntityError, match='"ghost" was despawned'):
        ghost.position = (1, 1, 1)


@pytest.mark.parametrize(("part", "words"), [(Mesh, r"Mesh\(\)"), ("cube", "neither")])
def test_what_is_no_component_is_refused(game, part, words):
    with pytest.raises(TalosError, match=words):
        game.spawn(part)


def test_set_writes_the_component_and_leaves_the_authored_truth(project):
    project.scene(project.entity("lamp", mesh={}, light={"intensity": 5}))
    game = project.load()
    lamp = game["lamp"]
    authored = game._describe(lamp.handle).components
    lamp.set("light", on=False)
    lamp.set("light", intensity=2)
    lamp.set("material", base_color="red")
    assert (lamp[Light].on, lamp[Light].intensity) == (False, 2)
    assert game._describe(lamp.handle).components == authored and authored[1]["props"] == {"intensity": 5}
    assert game._describe(lamp.handle).overrides == {
        "light": {"on": False, "intensity": 2},
        "material": {"baseColor": "red"},
    }


@pytest.mark.parametrize(
    ("component", "fields", "words"),
    [
        ("lihgt", {"on": False}, 'did you mean "light"'),
        ("light", {"on": False, "intensty": 1}, 'did you mean "intensity"'),
        ("light", {"on": False, "range": -1}, "range"),
        ("light", {"on": False, "color": "bleu"}, "bleu"),
        ("mesh", {"visible": False}, "no mesh"),
        ("material", {"roughness": 0}, "Mesh"),
    ],
)
def test_a_refused_set_writes_nothing(game, component, fields, words):
    lamp = game.spawn(Light(), id="lamp")
    before = game.state_hash()
    with pytest.raises(TalosError, match=f'entity "lamp".*{words}'):
        lamp.set(component, **fields)
    assert game.state_hash() == before


def test_a_teleport_is_told_to_the_game_in_the_next_tick(game):
    assert game.spawn(id="pawn").teleport((1, 2, 3), yaw=pi / 2) == (1, 2, 3)
    game.step()
    [told] = game.events.named("teleported")
    assert (told.frame, told.data["entity"], told.data["from"]) == (1, "pawn", [0, 0, 0])
    assert game["pawn"].rotation.yaw() == approx(pi / 2)


def test_a_teleport_out_of_bounds_moves_nothing(yard):
    with talos.load(yard) as game:
        with pytest.raises(TalosError, match="bounds"):
            game["player"].teleport((99, 0, 0))
        assert game["player"].position == (0, 0, 0)


def test_a_ray_finds_an_entity_before_the_first_tick(yard):
    with talos.load(yard) as game:
        hit = game.raycast((0, 10, 0), (0, -2, 0), exclude="player")
        assert (hit.entity, hit.distance) == (game["floor"], approx(10))


def test_a_ray_in_a_game_without_colliders_finds_nothing(game):
    assert game.raycast((0, 0, 0), (0, -1, 0)) is None

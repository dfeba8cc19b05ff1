"""Each test runs in-process and against a process, unchanged."""

import inspect
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import talos
from talos import Collider, Controller, RigidBody, TalosError, Transform, Vec3, client


def test_the_player_collects_both_coins(either):
    before = either.events.seq
    either.input.axis("move", (0, 1), frames=200)
    ran = either.step(200, until=lambda: either.hud["score"] == 2)
    assert 60 < ran == either.frame < 200
    assert "coin-1" not in either and either.find("pickup") == []
    assert either.events.named("score-changed")[-1].data == {"score": 2}
    assert [each.volume for each in either.events.since(before) if each.type == "trigger"] == ["coin-1", "coin-2"]


def play(game):
    game.input.press("jump", frames=2)
    game.input.key("D")
    game.step(40)
    game.instantiate("crate", position=(2.1, 3, 0.3), tags=["mine"], scale=0.7)
    game["ball"].velocity = (1, 0, 0.1)
    game["player"].teleport((1, 0, 1), yaw=0.3)
    game["lamp"].set("light", intensity=2.5)
    game["chute"].position = (-8, 5, 6.1)
    game["coin-2"].despawn()
    game.hud["score"] = 7
    game.step(50)
    player, hit = game["player"], game.raycast((2.1, 9, 0.3), (0, -1, 0))
    return game.state_hash(), player.position, player.velocity, game["crate#2"].rotation, hit.entity.id, hit[1:]


def test_the_same_verbs_give_the_same_state_to_the_bit(local, remote):
    assert play(local) == play(remote)


def test_a_restore_and_a_rewind_bring_a_moment_back(either, tmp_path):
    either.step(20)
    either.snapshot().save(tmp_path / "moment")
    saved = type(either.snapshot()).load(tmp_path / "moment")
    either.step(20)
    later = either.state_hash()
    either.restore(saved)
    assert either.frame == saved.frame == 20
    either.step(30)
    either.rewind(40)
    assert either.state_hash() == later


def test_a_held_button_lasts_until_it_is_released(either):
    either.input.axis("move", (1, 0), frames=None)
    either.input.press("jump", frames=None)
    either.step(10)
    assert either["player"].velocity.x > 0 and not either["player"][Controller].grounded
    either.input.release("move")
    either.input.release("jump")
    either.step(90)
    assert either["player"].velocity.x == 0 and either["player"][Controller].grounded


def test_components_and_behaviours_are_live_views(either):
    troll, chute = either["troll"], either["chute"]["Chute"]
    assert "health" in troll and Controller not in troll and "Fuse" in troll
    troll["health"].max_hp = 4.5
    chute.limit = 1
    either.step(70)
    assert (troll["health"].max_hp, chute.dropped) == (4.5, 1)
    assert troll[Transform].position == Vec3(0, 50, 0)
    assert either["player"][Controller].jump_height == float(np.float32(1.2))
    assert not hasattr(troll["health"], "mana")
    with pytest.raises(talos.MissingComponentError):
        troll[RigidBody]


def test_a_spawned_body_falls_and_touches_the_floor(either):
    ball = either.spawn(Collider(shape="sphere"), RigidBody(), id="b 1", name="Bé", position=np.array([4, 1, 4]))
    either.step(60)
    assert (ball.name, ball.position.y) == ("Bé", approx(0.5, abs=0.02))
    contact = either.contacts(ball)[0]
    assert (contact.a, contact.b, contact.normal.y) == (ball, either["floor"], approx(-1))
    assert either.contacts("floor")[0].normal.y == approx(1)


def test_a_childs_transform_is_local_to_its_parent(either):
    chest = either.instantiate("chest", position=(1, 2, 3), scale=2)
    (lid,) = chest.children
    assert lid.parent == chest and chest.parent is None
    assert (lid.position, lid.scale, lid.world_position) == (approx((0, 0.9, 0)), (1, 1, 1), approx((1, 3.8, 3)))


def test_a_ray_passes_over_what_is_excluded(either):
    down = (0, 10, 0), (0, -1, 0)
    assert either.raycast(*down).entity == either["player"]
    assert either.raycast(*down, exclude=either["player"]).entity.id == "floor"
    assert either.raycast(*down, exclude_tags="player").distance == approx(10)
    assert either.raycast(*down, max_distance=1) is None


def test_a_path_is_the_same_from_afar(local, remote):
    here, there = (game.path((-5, 0, 0.3), (4.1, 0, 3)) for game in (local, remote))
    assert here.status == "complete" and there == here._replace(length=approx(here.length))


def test_a_despawned_entity_says_so(either):
    coin = either["coin-1"]
    coin.despawn()
    coin.despawn()
    assert not coin.alive and coin not in either
    for use in (lambda: coin.position, lambda: coin.set("mesh", visible=False), lambda: coin["mesh"]):
        with pytest.raises(talos.DeadEntityError, match="coin-1"):
            use()


def test_console_variables_and_scenes(either):
    either.cvars["difficulty"] = 3
    assert dict(either.cvars) == {"difficulty": 3} and either.hud.get("lives") is None
    either.step(5)
    either.load_scene(Path("scenes", "menu.scene.json"))
    assert (either.scene_path, either.frame) == ("scenes/menu.scene.json", 0)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda game: game["plyer"], 'did you mean "player"'),
        (lambda game: game.hud["scor"], 'did you mean "score"'),
        (lambda game: game.input.press("jmup"), 'did you mean "jump"'),
        (lambda game: game.input.key("Spce"), 'did you mean "Space"'),
        (lambda game: game.instantiate("crat"), 'did you mean "crate"'),
        (lambda game: game["lamp"]["lihgt"], 'did you mean "light"'),
        (lambda game: game["lamp"].set("light", rang=1), 'did you mean "range"'),
        (lambda game: game["player"].teleport((0, 1, 0), yaw=math.nan), "finite"),
        (lambda game: game["player"].teleport((0, 1)), "position"),
        (lambda game: game.step(-1), "whole number"),
        (lambda game: game.step(5, until=True), "is a function"),
        (lambda game: game.restore("save.json"), "Snapshot"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(either, mistake, said):
    before = either.state_hash()
    with pytest.raises(TalosError, match=said):
        mistake(either)
    assert either.state_hash() == before


def test_a_verb_that_both_have_takes_its_arguments_in_one_order(local, remote):
    for near, far in (
        (talos.Game, client.RemoteGame),
        (talos.Entity, client.RemoteEntity),
        (local.input, remote.input),
    ):
        for name, verb in inspect.getmembers(far, inspect.isroutine):
            if not name.startswith("_") and hasattr(near, name):
                ours, theirs = (inspect.signature(each).parameters.values() for each in (verb, getattr(near, name)))
                shared = [
                    (each.name, each.kind, each.default) for each in theirs if each.name not in ("mask", "player")
                ]
                assert [(each.name, each.kind, each.default) for each in ours] == shared, name


def test_the_sky_is_changed_in_the_same_words(either):
    assert either.environment.set(sky={"preset": "dusk"}, fog={"density": 0.004}) == ["sky"]
    assert either.environment.set(sky={"preset": "dusk"}) == []


def test_feel_has_the_sections_that_are_asked_for(either):
    either.step(2)
    whole, part = either.feel(), either.feel(["player", "clips"], entities=[], fields="clips")
    assert (whole.frame, whole.camera.entity, whole.animators, whole.audio.playing) == (2, "eye", [], 0)
    assert (part.player, part.camera, part.clips) == (whole.player, None, []) and part.player.grounded

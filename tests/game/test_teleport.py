"""Teleports: where an entity lands, and what the camera and the game are told."""

import math

import pytest
from pytest import approx

import talos
from talos import Behavior, Collider, Controller, Quat, RigidBody, TalosError


@pytest.fixture(params=["rapier", "rapier-2d", "pymunk"])
def walled(request, project):
    """A floor, and a wall from x = 7.5 to 8.5, within bounds."""
    floor = project.entity("floor", (0, -0.5, 0), (20, 1, 20), collider={})
    wall = project.entity("wall", (8, 1.5, 0), (1, 3, 12), collider={})
    player = project.entity("player", controller={"inputBasis": "world"})
    project.scene(floor, wall, player, physics=request.param, bounds=[[-10, -1, -10], [10, 8, 10]])
    return project.load(strict=True)


@pytest.fixture
def filmed(game):
    game.spawn(Collider(), position=(0, -0.5, 0), scale=(40, 1, 40))
    player = game.spawn(Controller(), id="player")
    game.camera.follow(player, yaw=0.5)
    game.step(2)
    return player


def warnings(game):
    return [record for record in game.events if record.type == "script_warning"]


@pytest.mark.parametrize(
    ("to", "lands"), [((3, 0, 0), (3, 0, 0)), ((7.7, 0, 0), (7.1, 0, 0)), ((8.3, -0.3, 0), (8.9, 0, 0))]
)
def test_a_character_is_pushed_out_of_what_it_is_sent_into(walled, to, lands):
    landed = walled["player"].teleport(to)
    assert landed == approx(lands, abs=0.01) and walled["player"].position == landed
    walled.step(5)
    assert walled["player"].position == approx(landed, abs=0.002)
    assert walled.events.named("teleported")[0].data["position"] == approx(landed)


def test_it_finds_the_way_out_from_between_two_walls_that_were_only_just_spawned(walled):
    for x in (-0.6, 0.6):
        walled.spawn(Collider(), position=(x - 4, 3, 0), scale=(1, 6, 12))
    assert walled["player"].teleport((-3.9, 0, 0)) == approx((-2.5, 0, 0), abs=0.02)


def test_it_is_pushed_the_longer_way_if_the_shorter_leaves_the_bounds(walled):
    walled.spawn(Collider(), position=(-9, 3, 0), scale=(2, 6, 18))
    assert walled["player"].teleport((-9.9, 0, 0)) == approx((-7.6, 0, 0), abs=0.02)


def test_triggers_and_one_way_platforms_push_nobody(walled):
    walled.spawn(talos.Trigger(), position=(3, 1, 0))
    walled.spawn(Collider(one_way=True), position=(3, 1, 0))
    assert walled["player"].teleport((3, 0, 0)) == (3, 0, 0)


@pytest.mark.parametrize(
    ("to", "yaw", "why"),
    [
        ((99, 0, 0), 1, "outside"),
        ((3, 1, 0), 1, "no way out"),
        ((math.nan, 0, 0), 1, "finite"),
        ((0, 0, 0), "N", "yaw"),
    ],
)
def test_a_refusal_changes_nothing(walled, to, yaw, why):
    walled.step(3)
    walled.spawn(Collider(), scale=30)
    before = walled.state_hash()
    with pytest.raises(TalosError, match=why):
        walled["player"].teleport(to, yaw)
    assert walled.state_hash() == before


def test_a_position_is_local_to_the_parent_and_the_bounds_are_the_worlds(walled):
    player = walled["player"]
    player.parent = walled.spawn(position=(5, 0, 0), rotation=Quat.from_yaw(math.pi))
    assert player.teleport((-2.7, 0, 0)) == approx((-2.1, 0, 0), abs=0.01)
    assert player.teleport((12, 0, 0)) == (12, 0, 0)
    with pytest.raises(TalosError, match="outside"):
        player.teleport((-6, 0, 0))


def test_it_arrives_at_rest_with_no_jump_in_hand(walled):
    walled.input.axis("move", (1, 0), frames=10)
    walled.step(9)
    walled.input.press("jump", frames=30)
    walled.step()
    walled["player"].teleport((-3, 2, 0))
    assert walled["player"].velocity == (0, 0, 0)
    walled.step(30)
    assert walled["player"].position == approx((-3, 2 - 9.81 / 8, 0), abs=0.01)


def test_a_body_goes_exactly_where_it_is_sent(walled):
    assert walled.spawn(Collider(), RigidBody()).teleport((8, 1, 0)) == (8, 1, 0)


@pytest.mark.parametrize(("yaw", "facing", "heading"), [(3.0, 3.0, 3.0), (None, 0, 0.5)])
def test_a_yaw_turns_the_character_and_the_rig_that_films_it(game, filmed, yaw, facing, heading):
    filmed.teleport((5, 0, 5), yaw)
    game.step(5)
    assert (filmed.rotation.yaw(), game.camera.rotation.yaw()) == approx((facing, heading), abs=1e-3)
    assert warnings(game) == []


def test_anothers_yaw_leaves_the_view_alone(game, filmed):
    game.spawn(Controller(), position=(3, 0, 0)).teleport((5, 0, 5), 3.0)
    game.step(5)
    assert game.camera.rotation.yaw() == approx(0.5, abs=1e-3) and warnings(game) == []


class Director(Behavior):
    yaw: float = 0.5
    listens: bool = False

    def on_event(self, ctx, name, data):
        if name == "teleported" and self.listens:
            self.yaw = data["yaw"]

    def update(self, ctx, dt):
        ctx.camera.follow(ctx.game["player"], yaw=self.yaw)


@pytest.mark.parametrize("listens", [False, True])
def test_a_behaviour_that_turns_the_view_back_is_warned_two_ticks_later_even_after_a_restore(game, filmed, listens):
    director = game.spawn(Director(listens=listens))
    game.step()
    filmed.teleport((5, 0, 5), 3.0)
    game.restore(game.snapshot())
    game.step(9)
    module = game._describe(director.handle).scripts[0].module
    told = [(record.frame, record.entity, record.module, record.code) for record in warnings(game)]
    assert told == ([] if listens else [(5, "player", module, "teleport-heading-ignored")])

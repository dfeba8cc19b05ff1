"""A newcomer's wrong guesses at the API are refused, with the right spelling."""

import pytest

import talos
from talos import Collider, Controller, NavAgent, Particles, RigidBody, TalosError


def context(game, *parts):
    found = []

    class Host(talos.Behavior):
        def init(self, ctx):
            found.append(ctx)

    game.spawn(Collider(size=(9, 1, 9)), position=(0, -0.5, 0))
    game.spawn(Host(), *parts)
    game.step()
    return found[0]


@pytest.mark.parametrize(
    ("parts", "handle", "name", "remedy"),
    [
        ([], "game", "score", "HUD"),
        ([], "hud", "score", r'hud\["score"\]'),
        ([], "save", "best", r'save\["best"\]'),
        ([], "camera", "fov", "camera.set"),
        ([], "camera", "position", "only be read.*camera.fixed"),
        ([], "ui", "scale", "set_scale"),
        ([], "audio", "volume", "audio.bus"),
        ([NavAgent()], "nav", "speed", "navagent"),
        ([Controller()], "controller", "speed", '"controller"'),
        ([Collider(), RigidBody()], "body", "mass", "rigidbody"),
        ([Particles()], "particles", "amount", '"particles"'),
    ],
)
def test_an_assignment_that_would_be_lost_is_refused(game, parts, handle, name, remedy):
    with pytest.raises(TalosError, match=f'"{name}".*{remedy}'):
        setattr(getattr(context(game, *parts), handle), name, 1)


@pytest.mark.parametrize("handle", ["cvars", "display", "environment"])
def test_so_is_one_on_the_games_own_handles(game, handle):
    with pytest.raises(TalosError, match='no "fog_density"'):
        getattr(game, handle).fog_density = 1


@pytest.mark.parametrize(("name", "owner"), [("spawn", "game"), ("world", "game"), ("position", "entity")])
def test_ctx_says_where_a_member_of_the_game_or_the_entity_is(game, name, owner):
    with pytest.raises(AttributeError, match=rf"use ctx\.{owner}\.{name}"):
        getattr(context(game), name)


def test_an_entity_given_in_place_of_a_point_is_named(game):
    with pytest.raises(TalosError, match="takes 3 finite numbers, not <Entity keep>"):
        game.spawn(position=game.spawn(id="keep"))


def test_a_component_asked_for_by_its_class_name_gives_its_name_in_scenes(game):
    with pytest.raises(talos.MissingComponentError, match='ask for "rigidbody"'):
        game.spawn(Collider(), RigidBody())["RigidBody"]


def test_code_outside_the_project_can_use_a_handle_that_the_game_never_mentions(game):
    assert context(game).particles.emit("sparks") > 0
    assert game.particles.count > 0

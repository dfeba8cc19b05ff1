"""Physics is built before play if the game's code will call for it, wherever that code was written."""

import pytest

import talos
from talos import Behavior
from talos import Collider as Solid
from talos.ecs import compile_count


def drop(game, dt=0.0):
    if game.frame == 3:
        game.spawn(Solid(), parent=game.spawn())


class Dropper(Behavior):
    def update(self, ctx, dt):
        drop(ctx.game)


class Heir(Dropper): ...


class Rain(talos.Plugin):
    def build(self, game):
        game.add_system(self.fall)

    def fall(self, game, dt):
        drop(game)


@pytest.mark.parametrize(
    "begin",
    [
        lambda game: game.spawn(Dropper()),
        lambda game: game.spawn().add(Heir()),
        lambda game: game.add_system(drop),
        lambda game: game.add_plugin(Rain()),
    ],
)
def test_the_first_body_and_the_first_child_compile_nothing(game, begin):
    begin(game)
    assert "physics" in game._plugins
    compiled = compile_count()
    game.step(5)
    assert (len(game.world.query(Solid)), compile_count()) == (1, compiled)


def test_code_that_has_no_use_for_physics_does_not_build_it(game):
    game.spawn(Behavior())
    game.add_system(lambda game, dt: game.spawn(talos.Mesh()))
    game.step(2)
    assert "physics" not in game._plugins


def test_a_handle_of_physics_is_none_in_a_game_that_has_no_physics(game):
    class Asker(Behavior):
        def init(self, ctx):
            ctx.hud["handles"] = f"{ctx.body} {ctx.controller}"

    game.spawn(Asker())
    game.step()
    assert (game.hud["handles"], "physics" in game._plugins) == ("None None", False)

import subprocess
import sys

import pytest

import talos
from talos import TalosError


class Weather(talos.Plugin):
    rain = 0
    closed = 0

    def build(self, game):
        game.add_system(self.fall)
        game.add_context("weather", lambda entity: self)

    def fall(self, game, dt):
        self.rain += 1

    def close(self):
        self.closed += 1


def test_a_plugin_adds_a_system_and_a_handle(game):
    class Umbrella(talos.Behavior):
        seen: int = 0

        def update(self, ctx, dt):
            self.seen = ctx.weather.rain

    weather = game.add_plugin(Weather())
    walker = game.spawn(Umbrella())
    game.step(4)
    assert (weather.rain, walker[Umbrella].seen, game.plugin(Weather)) == (4, 3, weather)


def test_a_plugin_is_closed_once(game):
    weather = game.add_plugin(Weather())
    game.close()
    game.close()
    assert weather.closed == 1


def test_a_plugin_is_added_once(game):
    game.add_plugin(Weather())
    with pytest.raises(TalosError, match="already"):
        game.add_plugin(Weather())


def test_a_plugin_that_fails_to_build_leaves_nothing_behind(game):
    class Storm(Weather):
        def build(self, game):
            super().build(game)
            raise RuntimeError("no clouds")

    storm = Storm()
    with pytest.raises(RuntimeError):
        game.add_plugin(storm)
    game.add_plugin(Weather())
    game.step()
    assert storm.rain == 0 and game.plugin(Storm) is None


def test_a_game_without_bodies_or_pictures_imports_neither_library():
    probe = "import sys, talos; talos.Game().step(); print(*[m for m in sys.modules if m in ('rapier3d', 'moderngl')])"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == ""


def test_a_body_spawned_straight_into_the_world_falls(game):
    ball = game.world.spawn(talos.Transform(), talos.Collider("sphere"), talos.RigidBody())
    game.step(5)
    assert game.entity(ball).position.y < 0


def test_physics_is_built_at_load_if_a_behaviour_will_need_it(project):
    source = "import talos\nclass Gun(talos.Behavior):\n    def update(self, ctx, dt): ctx.game.spawn(talos.Collider())"
    project.write("gun.py", source)
    project.scene(project.entity("gun", script={"module": "gun.py"}))
    assert "physics" in project.load()._plugins

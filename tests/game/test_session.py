"""Pausing, the time scale, restarts and changes of scene."""

import threading
from itertools import count

import pytest
from pytest import approx

import talos
from talos import Behavior, Collider, RigidBody, TalosError
from talos.game.library import Library
from talos.host.runner import Runner

TWO = "scenes/two.scene.json"


class Menu(Behavior):
    updates: int = 0
    heard: int = 0

    def update(self, ctx, dt):
        self.updates += 1
        if ctx.input.pressed("interact"):
            ctx.session.pause()

    def while_paused(self, ctx):
        if ctx.input.pressed("interact"):
            ctx.session.resume()

    def on_event(self, ctx, name, data):
        self.heard += 1


def in_a_tick(game, action):
    """Run one tick, in which game code calls `action`."""
    calls = count()
    game.add_system(lambda game, dt: next(calls) or action(), "input")
    game.step()


@pytest.fixture
def levels(project):
    project.scene(project.entity("one", mesh={}), hud={"score": {"value": 7}})
    project.scene(project.entity("two", mesh={}), name="two")
    return project


def test_a_pause_counts_frames_and_hears_events_while_time_and_the_world_stand_still(game):
    ball = game.spawn(Collider(), RigidBody(), Menu())
    game.after(0.5, "late")
    game.tween(ball, "scale", 2, 1)
    game.step(9)
    game.input.press("interact")
    game.step()
    still = game.time, ball.position, ball.scale
    game.events.emit("knock")
    game.step(100)
    assert game.session.paused and (game.time, ball.position, ball.scale) == still
    assert (game.frame, ball[Menu].updates, ball[Menu].heard) == (110, 10, 1)
    game.input.press("interact")
    game.step(21)
    assert [record.time for record in game.events.named("late")] == [approx(0.5)] == [game.time]


def test_a_pause_leaves_no_mark_on_the_world(yard):
    with talos.load(yard) as paused, talos.load(yard) as unbroken:
        paused.step(100)
        paused.session.pause()
        paused.step(33)
        paused.session.resume()
        paused.step(100)
        unbroken.step(200)
        assert paused.world.save() == unbroken.world.save()


def test_the_time_scale_sets_how_many_ticks_a_real_second_holds(game):
    runner = Runner(game, clock=(tick / 60 for tick in count()).__next__)
    runner._pump()
    game.session.time_scale = 0.25
    for _ in range(60):
        runner._pump()
    assert game.frame == 15
    game.session.pause()
    for _ in range(60):
        runner._pump()
    assert (game.frame, game.time) == (75, approx(0.25))


@pytest.mark.parametrize("scale", [0, -1, 11, float("nan"), "fast"])
def test_an_impossible_time_scale_is_refused(game, scale):
    with pytest.raises(TalosError, match=r"0\.1 to 10"):
        game.session.time_scale = scale


def test_a_restart_repeats_a_fresh_load_exactly(yard):
    with talos.load(yard, strict=True) as game, talos.load(yard, strict=True) as fresh:
        game.input.axis("move", (0, 1), frames=999)
        game.after(9, "late")
        game.step(300)
        game.session.time_scale = 2
        game.session.pause()
        in_a_tick(game, game.session.restart)
        for _ in range(2):
            assert game.state_hash() == fresh.state_hash()
            assert game.step(300) == fresh.step(300)


def test_a_restart_after_a_change_of_scene_repeats_a_fresh_load_of_that_scene(levels):
    game = levels.load()
    game.session.load_scene(TWO, fade=0)
    game.session.restart()
    assert game.state_hash() == levels.load(TWO).state_hash()


def test_a_game_that_a_function_set_up_restarts_as_the_function_left_it():
    with talos.load(lambda game: game.spawn(Collider(), RigidBody(), Menu(), id="ball")) as game:
        opening = game.state_hash()
        game.step(30)
        in_a_tick(game, game.session.restart)
        assert game.state_hash() == opening


def test_a_game_with_no_beginning_says_how_to_get_one(game):
    with pytest.raises(TalosError, match=r"talos\.load\(setup\)"):
        game.session.restart()


def test_a_scene_comes_in_when_the_fade_is_darkest(levels):
    game = levels.load(strict=True)
    game.input.key("W")
    game.session.load_scene(TWO, fade=0.5)
    assert game.step(99, until=lambda: "two" in game) == 30 and (game.frame, game._darkness) == (0, 1)
    assert game.step(99, until=lambda: not game._darkness) == 30 and game.input.actions.held("move")
    assert game.events.named("scene-loaded")[0].data == {"scene": TWO, "from": "scenes/main.scene.json"}


def test_asking_for_a_scene_in_every_tick_does_not_put_it_off(levels):
    game = levels.load(strict=True)
    game.add_system(lambda game, dt: "one" in game and game.session.load_scene(TWO, fade=0.1))
    game.step(20)
    assert "two" in game and not game._darkness


def test_a_fade_is_drawn_over_the_world_and_the_hud(levels, opengl):
    game = levels.load()
    bright = game.capture(160, 90).convert("L").getextrema()[1]
    game.session.load_scene(TWO, fade=0.5)
    brightest = [game.step(15) and game.capture(160, 90).convert("L").getextrema()[1] for _ in range(2)]
    assert brightest == [approx(bright / 2, abs=2), 0]


def test_the_game_plays_on_while_a_slow_disk_is_read_and_comes_out_the_same(levels, monkeypatch):
    quick, slow, ready, read = levels.load(), levels.load(), threading.Event(), Library.files_of
    quick.session.load_scene(TWO, fade=0.5)
    quick.step(40)
    monkeypatch.setattr(Library, "files_of", lambda *given: ready.wait(30) and read(*given))
    slow.session.load_scene(TWO, fade=0.5)
    slow.step(29)
    ready.set()
    slow.step(11)
    assert "two" in slow and slow.state_hash() == quick.state_hash()


def test_a_save_from_the_middle_of_a_fade_goes_on_to_the_scene(levels):
    game, other = levels.load(), levels.load()
    game.session.load_scene(TWO)
    game.step(5)
    other.restore(game.snapshot())
    assert game.step(20) == other.step(20) and "two" in other and other.state_hash() == game.state_hash()


@pytest.mark.parametrize(
    ("scene", "reason"),
    [("scenes/bad.scene.json", '"collider"'), ("scenes/too.scene.json", TWO), ("../two.json", "outside the project")],
)
def test_a_scene_with_a_mistake_is_reported_and_the_game_goes_on(levels, scene, reason):
    levels.scene(levels.entity("door", colider={}), name="bad")
    game = levels.load()
    game.session.load_scene(scene)
    game.step(60)
    assert "one" in game and (game.frame, game._darkness) == (60, 0)
    assert reason in game.events.named("scene-failed")[0].data["reason"]
    assert [record.code for record in game.events if record.type == "script_warning"] == ["scene-failed"]


def test_an_entry_that_fails_in_the_new_scene_leaves_the_old_one_running(levels):
    levels.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    levels.write("main.py", "def setup(game):\n    game['one']\n    game.add_system(lambda g, dt: g.events.emit('x'))")
    game = levels.load()
    game.hud["score"] = 9
    in_a_tick(game, lambda: game.session.load_scene(TWO, fade=0))
    game.step()
    assert (game.frame, game.hud["score"], len(game.events.named("x"))) == (2, 9, 2)
    assert "main.py:2" in game.events.named("scene-failed")[0].data["reason"]


def test_a_strict_game_raises_for_a_scene_with_a_mistake(levels):
    game = levels.load(strict=True)
    game.session.load_scene("nowhere.json")
    with pytest.raises(TalosError, match="nowhere"):
        game.step(30)

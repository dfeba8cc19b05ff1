"""Rewinds and replays across all that game code may ask of its session, in random order."""

from random import Random

import pytest

import talos
from talos.api.live import moments, restoring
from talos.api.live.numbers import Scrubber
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording, recent

SCRIPT = """
    import talos

    class Director(talos.Behavior):
        best: int = 0
        slots: int = 0

        def while_paused(self, ctx):
            self.update(ctx, 0)

        def update(self, ctx, dt):
            session, pressed = ctx.session, ctx.input.pressed
            if pressed("pause"):
                session.resume() if session.paused else session.pause()
            if pressed("slow"):
                session.time_scale = ctx.rng.uniform(0.5, 2)
            if pressed("restart"):
                session.restart(fade=ctx.rng.choice([0, 0.05]))
            if pressed("travel"):
                session.load_scene(f"scenes/{ctx.rng.choice(['main', 'two', 'none'])}.scene.json", fade=0.05)
            if pressed("save"):
                session.save_slot("quick")
            if pressed("load"):
                session.load_slot("quick")
            if pressed("erase"):
                session.delete_slot("quick")
            if pressed("rewind"):
                session.rewind(0.1)
            if pressed("score"):
                ctx.save["best"] = ctx.save.get("best", 0) + 1
                self.best, self.slots = ctx.save["best"], len(session.slots())
            if pressed("wait"):
                ctx.after(0.1, "rang")
                ctx.tween("position.x", ctx.rng.random(), 0.2, done="moved")
"""
ACTIONS = ["pause", "slow", "restart", "travel", "save", "load", "erase", "rewind", "score", "wait"]
KEYS = dict(zip(ACTIONS, "ABCDEFGHIJ", strict=True))


@pytest.fixture
def stage(project):
    project.write("director.py", SCRIPT)
    ball = project.entity("ball", (0, 2, 0), collider={"shape": "sphere"}, rigidbody={})
    floor = project.entity("floor", scale=(9, 1, 9), collider={"shape": "box"})
    director = project.entity("director", script={"module": "director.py"})
    actions = {name: {"kind": "button", "keys": [key]} for name, key in KEYS.items()}
    for name, entities in {"main": (ball, floor, director), "two": (director, ball)}.items():
        project.scene(*entities, name=name, input={"contexts": {"play": actions}, "active": "play"})
    return project


def meddle(game, rng, kept, seen):
    """Do what a player, a program or the API might between two ticks."""
    dice = rng.random()
    if dice < 0.05:
        game["ball"].teleport((0, 3, rng.random()))
    elif dice < 0.1:
        kept.append(moments.show(moments.Moment.of(game, Scrubber()), Scrubber(), lambda: None))
    elif dice < 0.13 and kept:
        restoring.prepare(rng.choice(kept))(game)
        seen.add(game.state_hash())
        return
    for action, key in KEYS.items():
        if rng.random() < 0.05:
            game.input.press(action) if rng.random() < 0.5 else game.input.key(key, rng.random() < 0.5)


def traces(game, folder):
    return game.events.seq, {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*.*")}


@pytest.mark.parametrize("seed", range(3))
def test_a_replay_matches_on_a_machine_with_no_saves_and_leaves_none(stage, seed, tmp_path, monkeypatch):
    game, rng, kept = stage.load(), Random(seed), []
    recording = Recording(game)
    for _ in range(100):
        meddle(game, rng, kept, set())
        game.step()
    game.step(10)  # what history holds ends with the last tick that led nowhere else
    monkeypatch.setenv("TALOS_DATA_DIR", str(tmp_path / "elsewhere"))
    for replay in (recording.finish(), recent(game)):
        with stage.load() as other:
            playback = Playback(other, replay)
            other.step(len(replay.ticks))
            assert (playback.divergence, other.state_hash()) == (None, game.state_hash())
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("seed", range(3))
def test_a_rewind_finds_the_frame_as_it_was_and_writes_and_publishes_nothing(stage, seed, data_folder):
    game, rng, kept = stage.load(), Random(seed), []
    seen = {game.state_hash()}
    for _ in range(100):
        meddle(game, rng, kept, seen)
        game.step()
        seen.add(game.state_hash())
        if rng.random() < 0.1:
            frame, before = rng.randint(*rng.choice(game.history._timeline.spans())), traces(game, data_folder)
            game.rewind(frame)
            assert (game.frame, traces(game, data_folder)) == (frame, before)
            assert game.state_hash() in seen


def test_the_rewind_key_does_not_undo_a_quick_load_of_the_same_tick(stage):
    game = stage.load()
    game.step(20)
    game.session.save_slot("quick")
    game.step(20)
    game.input.press("load")
    game.input.press("rewind")
    game.step()
    assert game.frame == 20


def test_a_rewind_that_goes_nowhere_keeps_the_past(game):
    game.add_system(lambda game, dt: game.session.rewind(0) if game.frame == 20 else None)
    game.step(30)
    assert game.history.earliest == 0


def test_rewinds_from_between_ticks_go_further_back_each_time(game):
    game.step(50)
    for frame in (44, 38):
        game.session.rewind(0.1)
        assert game.frame == frame
    game.step()
    assert game.history.earliest == 0


@pytest.mark.parametrize("from_a_key", [False, True])
def test_a_refused_save_of_another_scene_leaves_the_game_and_its_past(stage, from_a_key):
    game = stage.load("scenes/two.scene.json")
    game.session.save_slot("quick")
    (slot,) = game.save.path.parent.iterdir()
    talos.Snapshot.load(slot)._amended("session", time_scale=-1).save(slot)
    game = stage.load()
    game.step(20)
    if from_a_key:
        game.input.press("load")
    else:
        with pytest.raises(talos.TalosError, match="time_scale"):
            game.session.load_slot("quick")
    game.step(5)
    then = game.state_hash()
    game.step(5)
    assert (game.frame, game.history.earliest) == (30, 0)
    game.rewind(25)
    assert game.state_hash() == then

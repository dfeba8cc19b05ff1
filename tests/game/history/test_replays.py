from contextlib import suppress
from pathlib import Path

import pytest

import talos
from talos.errors import TalosError
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording, recent
from talos.game.history.replay import Replay

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format1" / "harbour.replay"


def eventful(game):
    game.input.key("W")
    game.step(20)
    saved = game.snapshot()
    game["ball"].teleport((1, 5, 1))
    game.step(20)
    game.hud["score"] = 7
    game.step(10)
    game.restore(saved)
    game.input.press("jump")
    game.step(25)
    game.rewind(30)
    game.step(5)


def recorded(what, play):
    with talos.load(what) as game:
        recording = Recording(game)
        play(game)
        return recording.finish(), game.state_hash()


def played(what, replay):
    with talos.load(what) as game:
        playback = Playback(game, replay)
        while not playback.done:
            game.input.key("S")  # a hand on the keyboard changes nothing
            game.step()
        return playback.divergence, game.state_hash()


def test_a_replay_holds_keys_teleports_writes_restores_and_rewinds(yard, tmp_path):
    replay, end = recorded(yard, eventful)
    replay.save(tmp_path / "run.replay")
    assert played(yard, Replay.load(tmp_path / "run.replay")) == (None, end)


def test_what_history_holds_plays_as_a_replay(yard):
    with talos.load(yard) as game:
        eventful(game)
        assert played(yard, recent(game)) == (None, game.state_hash())


def test_a_quick_load_and_a_rewind_key_play_back_where_there_is_no_save(tmp_path, monkeypatch):
    def keys(game, dt):
        if game.input.actions.pressed("jump"):
            game.session.load_slot("quick") if game.frame < 15 else game.session.rewind(0.1)

    def setup(game):
        game.spawn(talos.Collider("box"), talos.RigidBody())
        game.add_system(keys)

    def play(game):
        game.step(3)
        game.session.save_slot("quick")
        for ticks in (5, 20):
            game.step(ticks)
            game.input.press("jump")
        game.step(2)
        assert game.frame < 22

    monkeypatch.setenv("TALOS_DATA_DIR", str(tmp_path / "here"))
    replay, end = recorded(setup, play)
    monkeypatch.setenv("TALOS_DATA_DIR", str(tmp_path / "elsewhere"))
    assert played(setup, replay) == (None, end)
    assert not (tmp_path / "elsewhere").exists()


def row_of_posts(meddle):
    def setup(game):
        for number in range(5):
            game.spawn(id=f"post-{number}")
        game.add_system(lambda game, dt: meddle(game) if game.frame == 7 else None, name="meddle")
        game.add_system(lambda game, dt: setattr(game["post-3"], "scale", (1, 1, 1)), before="meddle")

    return setup


@pytest.mark.parametrize(
    ("meddle", "words"),
    [
        (lambda game: setattr(game["post-2"], "position", (0, 4, 0)), ['"post-2", transform.position: was (0, 0, 0)']),
        (lambda game: setattr(game["post-3"], "scale", (2, 2, 2)), ['"post-3", transform.scale']),  # for one tick only
        (lambda game: game.world.despawn(game["post-1"].handle), ['"post-1": was there']),
        (lambda game: game.hud.update(score=1), ['HUD field "score": was absent, and is now 1']),
        (lambda game: game.rng.random(), ["rng"]),
    ],
)
def test_a_divergence_names_its_first_frame_its_entity_and_its_field(meddle, words):
    replay, _ = recorded(row_of_posts(lambda game: None), lambda game: game.step(20))
    report = str(played(row_of_posts(meddle), replay)[0])
    assert [word for word in ["at frame 7", *words] if word not in report] == []


def test_a_run_that_went_on_after_an_error_plays_through_it():
    def setup(game):
        game.add_system(lambda game, dt: game.hud.update(share=1 / (game.frame - 3)))

    def play(game):
        for _ in range(6):
            with suppress(ZeroDivisionError):
                game.step()

    replay, end = recorded(setup, play)
    assert played(setup, replay) == (None, end)


def test_a_recording_keeps_the_ticks_before_something_unsaveable(game):
    class Hoarder(talos.Behavior):
        thing: object = None

        def update(self, ctx, dt):
            self.thing = object() if ctx.game.frame > 3 else None

    game.spawn(Hoarder())
    recording = Recording(game)
    game.step(10)
    assert len(recording.finish().ticks) == 3
    assert "Hoarder.thing" in recording.problem


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: data[:-9], "cut off"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "damaged"),
        (lambda data: data[:8] + b"\2" + data[9:], "format 2"),
        (lambda data: b"TALOSAVE" + data[8:], "not a Talos replay"),
    ],
)
def test_a_bad_file_is_refused_with_its_reason(tmp_path, spoil, reason):
    (tmp_path / "bad.replay").write_bytes(spoil(FIXTURE.read_bytes()))
    with pytest.raises(TalosError, match=reason):
        Replay.load(tmp_path / "bad.replay")

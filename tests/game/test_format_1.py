"""Files that the first release wrote. They are never written again: what stops them loading needs a migration."""

from pathlib import Path

import msgspec
import pytest
from pytest import approx

import talos
from talos.api.live import restoring
from talos.game.history.playback import Playback
from talos.game.history.replay import Replay
from talos.wire import WorldStateBody

KEPT = Path(__file__).parents[1] / "fixtures" / "format1"


def from_the_scene(game):
    game.input.axis("move", (0, 1), frames=130)
    game.step(100)


def from_the_file(game):
    game.restore(talos.Snapshot.load(KEPT / "harbour.snapshot"))


def from_the_file_without_its_solver(game):
    game.restore(talos.Snapshot.load(KEPT / "harbour.snapshot", solver=False))


def from_the_wire(game):
    body = msgspec.json.decode(msgspec.json.format((KEPT / "harbour.snapshot.json").read_bytes()), type=WorldStateBody)
    assert restoring.prepare(body)(game).skipped == 0


def from_the_replay(game):
    """It holds input, a teleport, a restore and a value read from outside. Its hashes hold only where it was made."""
    playback = Playback(game, Replay.load(KEPT / "harbour.replay"))
    game.step(110)
    assert playback.done and game["cart"].position.z == approx(9, abs=0.2)
    game.history._source = None


@pytest.mark.parametrize(
    "arrive", [from_the_scene, from_the_file, from_the_file_without_its_solver, from_the_wire, from_the_replay]
)
def test_what_was_saved_in_format_1_still_loads_and_plays_on(arrive):
    with talos.load(KEPT / "harbour", strict=True) as game:
        arrive(game)
        assert (game.frame, game.hud["crates"], game["lamp"][talos.Light].intensity) == (100, 3, 3)
        game.step(60)  # the timer, the tween and the held input are all still running
        keeper = game["crane"]["Keeper"]
        assert (game.hud["crates"], len(keeper.same_log), keeper.lamp.id) == (5, 5, "lamp")
        assert game["crate#1"][game._catalog.find("cargo")].tide.name == "HIGH"
        for id, place in {"player": (8, 0, -10.6), "crane": (0, 4, 5.3), "sign": (-6, 3, 0)}.items():
            assert game[id].position == approx(place, abs=0.2)


def test_settings_that_were_saved_in_format_1_are_still_read(game):
    game.save.path.parent.mkdir()
    game.save.path.write_bytes((KEPT / "save.json").read_bytes())
    assert dict(game.save) == {"best": 12, "keys": {"jump": ["Space"]}, "name": "café", "volume": 0.5}

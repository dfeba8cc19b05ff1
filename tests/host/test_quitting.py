"""`session.quit()`: what ends, and what plays on."""

from click.testing import CliRunner

from talos.cli import main
from talos.playtest.run import play_run
from talos.playtest.spec import RunSpec

GAME = """
import talos

class Leaver(talos.Behavior):
    def update(self, ctx, dt):
        if ctx.frame == 5:
            ctx.session.quit()

    def dispose(self, ctx):
        print("left at", ctx.frame)

def setup(game):
    game.spawn(Leaver())
"""


def test_quitting_ends_the_run_cleanly_after_that_tick_and_its_replay_matches(tmp_path):
    (game := tmp_path / "leaver.py").write_text(GAME)
    replay = str(tmp_path / "run.replay")
    ran = CliRunner().invoke(main, ["run", str(game), "--headless", "--frames", "99", "--save-replay", replay])
    assert ran.exit_code == 0 and "left at 5\n" in ran.output
    assert "matches: 5 ticks" in CliRunner().invoke(main, ["replay", str(game), replay]).output


def test_a_bot_that_quits_plays_on(tmp_path):
    (game := tmp_path / "leaver.py").write_text(GAME)
    result = play_run(RunSpec(str(game), 1, 1, 0, pictures=False))
    assert (result.ticks, result.findings) == (60, [])


def test_a_restore_does_not_take_back_a_quit_and_quitting_changes_no_state(game):
    start, before = game.snapshot(), game.state_hash()
    game.session.quit()
    assert game.state_hash() == before
    game.restore(start)
    assert game.session.quitting and game.step(3) == 3

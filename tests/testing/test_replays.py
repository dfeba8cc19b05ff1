import pytest

import talos
from talos.game.history.recording import Recording

COUNTER = """
import talos
class Counter(talos.Behavior):
    count: int = 0
    def update(self, ctx, dt):
        if ctx.input.held("jump"):
            self.count += {step}
"""


@pytest.fixture
def counting(suite):
    """Record a run into tests/, and give a function that changes the game's code."""

    def count_by(step):
        (suite.root / "counter.py").write_text(COUNTER.format(step=step))

    count_by(1)
    with talos.load(suite.root) as game:
        game.spawn(game._modules.load("counter.py").Counter(), id="counter")
        recording = Recording(game)
        game.step(4)
        game.input.press("jump", frames=3)
        game.step(6)
        recording.finish().save(suite.root / "tests/jump.replay")
    return count_by


def test_a_replay_among_the_tests_passes_until_the_game_plays_it_differently(suite, counting):
    assert "1 passed" in suite.run()[1]
    counting(20)
    status, said = suite.run()
    assert status == 1 and "jump.replay diverges at frame 5" in said and "was 3, and is now 60" in said


def test_an_update_records_the_same_input_on_the_new_game(suite, counting):
    counting(20)
    assert suite.run("--talos-update-replays")[0] == suite.run()[0] == 0
    counting(300)
    assert "was 60, and is now 900" in suite.run()[1]


def test_a_replay_in_which_a_behaviour_raises_fails_at_its_line_and_is_never_updated(suite, counting):
    before = (suite.root / "tests/jump.replay").read_bytes()
    counting("1 // 0")
    status, said = suite.run("--talos-update-replays")
    assert status == 1 and "counter.py:7: ZeroDivisionError" in said and "raises this at frame 5" in said
    assert (suite.root / "tests/jump.replay").read_bytes() == before


def test_a_replay_outside_the_tests_folder_runs_only_when_it_is_named(suite):
    (suite.root / "run.replay").write_text("not a replay")
    assert suite.run()[0] == pytest.ExitCode.NO_TESTS_COLLECTED
    status, said = suite.run("run.replay")
    assert status == 1 and "1 failed" in said and "talos/game" not in said

import subprocess
import sys

import pytest
from PIL import Image

from talos.testing import assert_replay

BROKEN = """
import talos
class Bomb(talos.Behavior):
    def update(self, ctx, dt):
        if ctx.frame == 3:
            raise ValueError("boom")
def setup(game):
    game.picture_size = (64, 36)
    game.spawn(Bomb())
"""


def test_a_test_that_wants_no_game_pays_for_no_engine_and_the_engine_is_not_rewritten(tmp_path):
    (tmp_path / "installed.py").write_text("import pytest; pytest.register_assert_rewrite('talos')")  # as for a wheel
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test(): assert 'talos.testing' in sys.modules and not {'numpy', 'talos.game'} & {*sys.modules}"
        "\ndef test_later(): import talos.wire; assert '@pytest_ar' not in vars(talos.wire)"
    )
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "installed", "-p", "talos.testing"]
    assert subprocess.run(command, cwd=tmp_path, check=False).returncode == 0


def test_the_game_is_the_project_around_the_test_and_markers_choose_otherwise(suite):
    (suite.root / "scenes/two.scene.json").write_text('{"format": 1, "entities": [{"id": "other"}]}')
    suite.write("""
        def test_plain(game):
            assert "player" in game and game.strict and (game.frame, game.seed) == (0, 11)

        @pytest.mark.talos("scenes/two.scene.json", seed=5)
        class TestTwo:
            def test_class(self, game):
                assert "other" in game and game.seed == 5

            @pytest.mark.talos(seed=0, strict=False)
            def test_function(self, game, load_game):
                assert "other" in game and game.seed == 0 and not game.strict
                assert load_game(seed=9).seed == 9 and "player" in load_game()
    """)
    status, said = suite.run("--talos-seed=11")
    assert status == 0 and "3 passed" in said


def test_each_test_starts_with_nothing_saved_and_the_players_saves_are_untouched(suite, data_folder):
    suite.write("""
        @pytest.mark.parametrize("again", range(2))
        def test_saving(game, load_game, again):
            assert "best" not in game.save
            game.save["best"] = 3
            assert load_game().save["best"] == 3
    """)
    assert suite.run()[0] == 0 and list(data_folder.iterdir()) == []


def test_a_misspelt_marker_and_a_test_outside_any_project_are_told_the_remedy(suite):
    suite.write("@pytest.mark.talos(sead=1)\ndef test_one(game): ...\ndef test_two(game): ...")
    (suite.root / "talos.toml").unlink()
    said = suite.run()[1]
    assert 'did you mean "seed"?' in said and "has a talos.toml; move the test" in said


def test_a_failure_leaves_a_screenshot_and_a_replay_that_runs_into_it_again(suite, opengl):
    (suite.root / "bomb.py").write_text(BROKEN)
    suite.write("""
        pytestmark = pytest.mark.talos("bomb.py")
        def test_bomb(game): game.step(5)
        def test_sound(game): game.step(2)
        @pytest.mark.xfail
        def test_known(game): game.step(5)
    """)
    status, said = suite.run()
    [folder] = (suite.root / ".talos/failures/tests/test_it").iterdir()
    assert status == 1 and f"screenshot: {folder / 'game.png'}" in said and folder.name == "test_bomb"
    with Image.open(folder / "game.png") as picture:
        assert picture.size == (64, 36)
    with pytest.raises(ValueError, match="boom"):
        assert_replay(suite.root / "bomb.py", folder / "game.replay")


def test_evidence_that_cannot_be_left_does_not_hide_the_failure(suite):
    suite.write("def test_it(game):\n    game.step()\n    game.close()\n    assert 1 == 2")
    status, said = suite.run("--talos-out=talos.toml")
    assert status == 1 and "assert 1 == 2" in said and "no replay: " in said and "no screenshot: " in said

"""Each mistake in a game's Python gets one message, with one place, and no traceback."""

import pytest

PLUGIN = "class P(talos.Plugin):\n  def {}\ndef setup(game): game.add_plugin(P())"
SYSTEM = "{}\ndef setup(game): game.add_system(s)"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def setup(): pass", "game.py: setup has the wrong parameters; it is called with (game)"),
        ("async def setup(game): pass", "game.py: setup would never run"),
        (SYSTEM.format("def s(game): pass"), "game.py:3: s has the wrong parameters; it is called with (game, dt)"),
        (SYSTEM.format("def s(game, dt): yield"), "game.py:3: s would never run"),
        (SYSTEM.format("def s(t: talos.Transform, dt): pass"), "game.py:3: s takes components"),
        (SYSTEM.format("@talos.system\ndef s(t: talos.Transform): t.postion"), "game.py:3: in s: Transform has no"),
        ("def setup(game): game.on_commit(lambda game: 0)", "game.py:2: <lambda> has the wrong parameters"),
        ("def setup(game): game.on_commit(print())", "game.py:2: None is not a function"),
        ("def setup(game): game.add_context('x', lambda: 0)", "game.py:2: <lambda> has the wrong parameters"),
        (PLUGIN.format("ready(self): 1 / 0"), "game.py:3: ZeroDivisionError"),
        (PLUGIN.format("close(self, game): pass"), "game.py:4: P.close has the wrong parameters"),
    ],
)
def test_a_mistake_in_code_is_told_with_its_place(cli, tmp_path, source, message):
    (tmp_path / "game.py").write_text(f"import talos\n{source}")
    result = cli("run", tmp_path / "game.py", "--headless", "--frames", 2)
    assert result.exit_code == 1 and f"Error: {message}" in result.stderr

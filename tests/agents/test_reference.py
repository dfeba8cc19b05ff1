"""`get_python_api`."""

import re
import runpy

import pytest

import talos
from talos.game.subsystems import SUBSYSTEMS


def test_every_name_in_the_overview_can_be_asked_about(call):
    names = call("get_python_api")["names"]
    assert {f"ctx.{name}" for each in SUBSYSTEMS for name in each.contexts} <= set(names)
    for name in names:
        assert call("get_python_api", name=name)["text"].startswith(("class ", "def ", f"{name} = ")), name


def test_a_class_shows_its_signatures_fields_and_inherited_methods(call):
    assert "def on_trigger(self, ctx" in call("get_python_api", name="talos.Behavior")["text"]
    assert "x: float" in call("get_python_api", name="Vec3.x")["text"]
    assert "jump_height: " in call("get_python_api", name="Controller")["text"]
    assert call("get_python_api", name="game.add_system")["text"].startswith("def add_system(")
    assert "# ctx.save" in call("get_python_api", search="settings scores")["text"].replace("Context", "ctx")


def test_a_misspelt_name_gets_the_nearest(call):
    with pytest.raises(talos.TalosError, match='did you mean "spawn"'):
        call("get_python_api", name="Game.spwan")


def test_the_primers_code_makes_a_game_that_passes_its_test(call, project):
    for path, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", call("get_python_api")["text"]):
        project.write(path, code)
    project.write("talos.toml", 'scene = "scenes/main.scene.json"\nentry = "main.py"')
    project.scene(
        project.entity("floor", (0, -0.5, 0), (20, 1, 20), collider={}),
        project.entity("player", controller={}),
        project.entity("coin", (0, 1, -3), trigger={}, script={"module": "behaviors/coin.py"}, rise={"speed": 0.1}),
    )
    runpy.run_path(project.root / "tests" / "test_game.py")["test_walking_forward_collects_a_coin"]()

import json
import re
from pathlib import Path
from runpy import run_path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "source",
    [
        s
        for page in (
            "cameras.md",
            "ecs.md",
            "game.md",
            "input.md",
            "labels.md",
            "maths.md",
            "navigation.md",
            "particles.md",
            "state.md",
            "sessions.md",
            "queries.md",
            "vehicles.md",
        )
        for s in examples(page, "python")
    ],
    ids=len,
)
def test_an_example_in_the_manual_runs_and_its_assertion_holds(project, source):
    assert "assert" in source
    run_path(project.write("example.py", source))


def test_the_documents_in_the_manual_make_a_game(project):
    scene = json.loads(*examples("scenes.md", "json"))
    scene["meta"]["input"] = json.loads(*examples("input.md", "json"))
    project.write("scenes/main.scene.json", scene)
    project.write("talos.toml", *examples("scenes.md", "toml"))
    project.write("main.py", "def setup(game): game.input.key('Space')")
    game = project.load()
    game.step()
    assert "porch.bulb#1" in game and game.input.actions.pressed("jump")


def test_the_game_in_the_readme_can_be_won(project):
    project.write("coins.py", *examples("../README.md", "python"))
    game = project.load("coins.py")
    game.input.axis("move", (0, 1), frames=120)
    game.step(120)
    assert game.hud["score"] == 2

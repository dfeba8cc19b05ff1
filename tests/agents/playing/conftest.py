"""One launched game that most of these tests share, since a launch costs seconds."""

import json
import shutil
from pathlib import Path

import pytest

from talos.agents.host import Host

FILES = {
    "main.py": 'def setup(game):\n    game.cvars.declare("lives", 3, min=0)\n    game.cvars.declare("god", False)\n',
    "ui/menu.html": '<screen><button id="ask" opens="dialog">Ask</button><button id="off" disabled>Off</button>'
    '<input id="name"></screen>',
    "ui/dialog.html": '<screen modal><p id="words">Sure?</p></screen>',
}


@pytest.fixture(scope="session")
def shared_game(tmp_path_factory, caller):
    root = Path(
        shutil.copytree(
            Path(__file__).parents[2] / "yard",
            tmp_path_factory.mktemp("play") / "ma cour é",
            ignore=shutil.ignore_patterns(".talos"),
        )
    )
    scene = json.loads((root / "scenes/main.scene.json").read_text())
    scene["meta"]["ui"] = {"screens": {"menu": "ui/menu.html", "dialog": "ui/dialog.html"}}
    manifest = 'scene = "scenes/main.scene.json"\nentry = "main.py"\n'
    (root / "ui").mkdir()
    for name, text in {**FILES, "scenes/main.scene.json": json.dumps(scene), "talos.toml": manifest}.items():
        (root / name).write_text(text)
    with Host(root) as host:
        call = caller(host)
        call("play")
        call("save_state", name="start")
        yield call


@pytest.fixture
def live(shared_game):
    """Calls the tools of a host that is playing the yard, paused at frame 0, with two screens and two cvars."""
    shared_game("pause")
    shared_game("restore_state", name="start")
    shared_game("step", ticks=0)
    return shared_game

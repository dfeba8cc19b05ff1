"""One launched game for all of these tests, and the same game in this process."""

import json
import shutil
from pathlib import Path

import pytest

import talos
from talos import client

ENTRY = """
import os
import talos

@talos.component
class Health:
    max_hp: float = 0.9
    foe: talos.Handle = 0

class Fuse(talos.Behavior):
    lit: bool = False

    def update(self, ctx, dt):
        if self.lit:
            print("the fuse burnt down")
            os._exit(3)

def setup(game):
    print("loading, with no end of line", end="")
    game.cvars.declare("difficulty", 1)
    if "player" in game:
        game.spawn(Health(foe=game["player"].handle), Fuse(), id="troll", position=(0, 50, 0))
"""


@pytest.fixture(scope="session")
def rich_yard(tmp_path_factory):
    """The yard, with a component and a console variable of its own, and a prefab that has a child."""
    root = Path(
        shutil.copytree(
            Path(__file__).parents[1] / "yard",
            tmp_path_factory.mktemp("client") / "mon café",
            ignore=shutil.ignore_patterns(".talos"),
        )
    )
    (root / "rules.py").write_text(ENTRY, encoding="utf-8")
    (root / "talos.toml").write_text('name = "yard"\nscene = "scenes/main.scene.json"\nentry = "rules.py"\n')
    scene = json.loads((root / "scenes/main.scene.json").read_text())
    scene["prefabs"]["chest"] = {"children": [{"name": "lid", "position": [0, 0.9, 0]}]}
    (root / "scenes/main.scene.json").write_text(json.dumps(scene))
    (root / "scenes/menu.scene.json").write_text('{"format": 1, "entities": []}')
    return root


@pytest.fixture(scope="session")
def launched(rich_yard, tmp_path_factory):
    token_file = tmp_path_factory.mktemp("secret") / "token"
    with client.launch(rich_yard, token_file=token_file) as game:
        yield game, game.snapshot(), token_file


@pytest.fixture
def remote(launched):
    """The launched game, paused and back at frame 0."""
    game, start, _ = launched
    game.pause()
    game.restore(start)
    return game


@pytest.fixture
def token_file(launched):
    return launched[2]


@pytest.fixture(scope="session")
def loaded(rich_yard):
    with talos.load(rich_yard) as game:
        yield game, game.snapshot()


@pytest.fixture
def local(loaded):
    game, start = loaded
    game.restore(start)
    return game


@pytest.fixture(params=["local", "remote"])
def either(request):
    """Runs a test twice: in this process, and against the launched one."""
    return request.getfixturevalue(request.param)

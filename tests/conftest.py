"""Fixtures that every package's tests may use."""

import json
import os
import runpy
import shutil
import subprocess
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from textwrap import dedent

import pytest

import talos


class Folder:
    """A project on disk, and short ways to fill it."""

    def __init__(self, root, games):
        self.root, self._games = root, games
        self.write("talos.toml", 'name = "test"\nscene = "scenes/main.scene.json"\n')

    @staticmethod
    def entity(id, position=(0, 0, 0), scale=(1, 1, 1), rotation=(0, 0, 0, 1), **components):
        """Return an entity as a scene has it: entity("ball", collider={"shape": "sphere"})."""
        parts = [{"type": kind, "props": props} for kind, props in components.items()]
        return {"id": id, "position": position, "scale": scale, "rotation": rotation, "components": parts}

    def write(self, name, content):
        """Write text, with its indentation taken off, or anything else as JSON."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(content) if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    def scene(self, *entities, prefabs=None, name="main", **meta):
        document = {"format": 1, "meta": meta, "prefabs": prefabs or {}, "entities": entities}
        return self.write(f"scenes/{name}.scene.json", document)

    def load(self, path="", **options):
        """Return a game that is closed when the test ends."""
        return self._games.enter_context(talos.load(self.root / path, **options))


@pytest.fixture
def project(tmp_path):
    """An empty project, in a folder whose name has a space and an accent."""
    with ExitStack() as games:
        yield Folder(tmp_path / "mon café", games)


@pytest.fixture
def yard(tmp_path):
    """A copy of tests/yard: a player, two coins, a goal, a ball, a blinking lamp and a chute that drops crates.

    What a run in the checkout has left in `.talos` is no part of it.
    """
    return Path(
        shutil.copytree(Path(__file__).parent / "yard", tmp_path / "my yard", ignore=shutil.ignore_patterns(".talos"))
    )


@pytest.fixture
def mannequin(project):
    """A function that writes the animated model of tests/mannequin.py into the project, and returns its name."""
    return partial(runpy.run_path(Path(__file__).parent / "mannequin.py")["write"], project.root)


@pytest.fixture(scope="session")
def opengl():
    """For a test that draws: without OpenGL it is skipped, but in CI it fails."""
    from talos.render.context import describe_opengl

    try:
        describe_opengl()
    except talos.TalosError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def display(opengl):
    """The name of an X server of the test's own."""
    if not shutil.which("Xvfb"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Xvfb not found: apt-get install xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.fixture(scope="module")
def chromium():
    """A browser that reaches for nothing by itself. It ends with the module, since it holds the thread's event loop."""
    program = shutil.which("chromium")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    without = ("background-networking", "component-update", "sync", "quic", "gpu")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[f"--disable-{each}" for each in without])
        yield browser
        browser.close()


@pytest.fixture
def game():
    """An empty game, in which a behaviour's exception fails the test."""
    with talos.Game(strict=True) as empty:
        yield empty

"""Every example in the README and in docs/, tried as a reader would try it."""

import os
import re
import shutil
from contextlib import ExitStack

import pytest

from talos import esper
from tests.manual.pages import PAGES, Example, examples, prose, shown
from tests.manual.reader import Reader


@pytest.fixture
def reader(tmp_path, monkeypatch, opengl):
    if not (shutil.which("curl") and shutil.which("bash")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the examples need curl and bash")
    with ExitStack() as closing:
        yield Reader(tmp_path, monkeypatch, closing)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_a_pages_examples_work_in_order(page, reader):
    for example in (each for each in examples(page) if not each.marks.get("skip")):
        esper.switch_world("example")  # its worlds are kept in a module
        try:
            reader.follow(example)
        except BaseException as error:
            error.add_note(f"in the example at {example.place}")
            raise
        finally:
            esper.switch_world("default")
            esper.delete_world("example")


@pytest.mark.parametrize(
    ("language", "mark", "text", "complaint"),
    [
        ("python", "", "game.spwan()", "spwan"),
        ("python", "", "class A(Behavior):\n    def update(self, ctx, dt): 1 / 0", "division"),
        ("python", "", "ctx.audio.play('nothing')", "nothing"),
        ("sh", "", "curl localhost:7700/entity/ghost | cat", "ghost"),
        ("sh", "", "talos run mygame --hedless", "hedless"),
        ("json", "component", '{"type": "colider"}', "check|colider"),
        ("css", "", "p { colour: red }", "check|colour"),
    ],
)
def test_a_wrong_example_is_caught(reader, language, mark, text, complaint):
    with pytest.raises(Exception, match=complaint):
        reader.follow(Example("", language, {mark: ""} if mark else {}, text))


def test_no_command_hides_in_an_indented_block():
    assert [page.name for page in PAGES if re.search(r"(?m)^    (talos|curl|python) ", prose(page))] == []


def test_the_game_in_the_readme_can_be_won(project):
    project.write("coins.py", shown("../README.md", "class Coin"))
    game = project.load("coins.py")
    game.input.axis("move", (0, 1), frames=120)
    game.step(120)
    assert game.hud["score"] == 2

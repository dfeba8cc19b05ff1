"""What the suite cannot run is still checked for names that do not exist."""

import re
import shlex

import click

from talos.cli import main
from tests.manual.pages import PAGES, ROOT, examples

SKIPPED = [example for page in PAGES for example in examples(page) if "skip" in example.marks]


def test_each_skipped_example_says_why():
    assert [example.place for example in SKIPPED if not example.marks["skip"]] == []


def test_the_commands_in_skipped_examples_have_those_flags():
    lines = [line for example in SKIPPED for line in re.findall(r"(?m)(?:^|-- )talos ([^&\n]*)", example.text)]
    assert lines
    for name, *words in (shlex.split(line, comments=True) for line in lines):
        command = main.commands[name]
        flags = {
            flag for each in command.get_params(click.Context(command)) for flag in each.opts + each.secondary_opts
        }
        assert {word for word in words if word.startswith("--")} <= flags, name


def test_every_benchmark_that_a_page_names_is_there():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    named = set(re.findall(r"(?:python -m benchmarks|dev\.py bench)[ .]([a-z_]+)", text))
    assert named and [name for name in named if not list((ROOT / "benchmarks").glob(f"{name}*"))] == []

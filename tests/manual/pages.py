"""The manual's pages, and the fenced examples on them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"(?ms)^```([^\n]*)\n(.*?)^```$")


@dataclass(frozen=True)
class Example:
    """A fenced block. `marks` are the words after its language: `file=main.py` is {"file": "main.py"}."""

    place: str
    language: str
    marks: dict[str, str]
    text: str


def examples(page):
    """Return a page's blocks in order, without those that are plain `text`, which show output."""
    text, found = page.read_text(encoding="utf-8"), []
    for match in FENCE.finditer(text):
        language, *words = shlex.split(match[1]) or [""]
        line = text.count("\n", 0, match.start()) + 1
        found.append(
            Example(f"{page.name}:{line}", language, dict(word.partition("=")[::2] for word in words), match[2])
        )
    return [each for each in found if each.language != "text" or each.marks]


def prose(page):
    """Return a page's text without its blocks."""
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def shown(name, containing):
    """Return the one example on a page of docs/ that has these words, for a test that goes on to play with it."""
    (found,) = (each.text for each in examples(ROOT / "docs" / name) if containing in each.text)
    return found

"""What is public stays for good, so it changes only on purpose."""

import re
from pathlib import Path

from tests.surface.census import PINNED, census

ROOT = Path(__file__).parents[2]
# These have the names of another library, and its manual. The wire's structs have the fields of the API's pages.
DOCUMENTED_ELSEWHERE = ("talos.esper", "talos.gym.GameEnv", "talos.wire")


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def test_no_public_name_has_gone_or_changed_its_signature():
    gone = sorted(pinned() - set(map(str, census())))
    assert gone == [], "keep these; if one has only gained an optional part, run `python -m tests.surface.census`"


def test_nothing_becomes_public_by_accident():
    new = sorted(set(map(str, census())) - pinned())
    assert new == [], "begin these with an underscore, or document them and run `python -m tests.surface.census`"


def test_the_manual_names_every_public_class_function_and_method():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`\n]+`", manual, re.DOTALL))))
    ours = (each for each in census() if not each.owner.startswith(DOCUMENTED_ELSEWHERE))
    assert [str(each) for each in ours if not (each.is_field or each.name[0] == "_" or each.name in words)] == []


def test_the_games_and_templates_use_nothing_private():
    private = re.compile(r"(?<!self)\._[a-z]\w*|(?:from|import) talos\.(?!testing|client|playtest|gym|esper)\w+")
    files = [file for folder in ("games", "talos/cli/templates") for file in (ROOT / folder).rglob("*.py")]
    assert [(file.name, use) for file in files for use in private.findall(file.read_text(encoding="utf-8"))] == []

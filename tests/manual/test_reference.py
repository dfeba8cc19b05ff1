from runpy import run_path

from tests.manual.pages import ROOT

WRITTEN = (ROOT / "docs" / "components.md").read_text(encoding="utf-8")


def test_the_component_reference_is_up_to_date():
    assert run_path(str(ROOT / "docs" / "components.py"))["page"]() == WRITTEN, "run: python dev.py docs"


def test_it_has_every_component_that_a_scene_can_name(game):
    assert [name for name in game._catalog.known() if f"## `{name}`\n" not in WRITTEN] == []

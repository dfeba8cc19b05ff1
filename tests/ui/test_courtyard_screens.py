"""The courtyard's screens, as a case of real menus that must fit however they are shown."""

from pathlib import Path

import pytest

COURTYARD = Path(__file__).parents[2] / "games/courtyard"


def test_every_control_can_be_reached_in_each_language_at_each_scale(load_game):
    game = load_game(COURTYARD)
    game.step(2)
    assert game.ui.activate("play")
    game.step(2)
    for screen in ("title", "pause", "settings", "victory"):
        game.ui.replace(screen, {"coins": 8, "time": "0:20", "best": "0:19"})
        game.step(2)
        controls = [node for node in game.ui._live.screens[0].nodes if node.role in ("button", "slider", "select")]
        for locale, scale in [(locale, scale) for locale in game.ui.locales for scale in (1, 1.5, 2)]:
            game.ui.set_locale(locale)
            game.ui.set_scale(scale)
            for node in controls:
                assert game.ui.focus(node.qualified)
                assert node.box.shown == pytest.approx(node.box.logical, abs=0.01), (node, locale, scale)
    assert game.ui._live.problems == []

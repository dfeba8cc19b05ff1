"""The checks that watch every run for faults which need no bot to judge them."""

from typing import TYPE_CHECKING

from talos.playtest.findings import Check

if TYPE_CHECKING:
    from talos.game.game import Game


def checks_for(game: "Game") -> list[Check]:
    """Return fresh checks for the scene that is running."""
    return []
